"""Fails if any version of a kernel is over 2% slower than stock, or takes more vector registers.

Also fails unless the `div_*` kernels gain as much as asked on average by guarding themselves.
"""

import re
import sys
from pathlib import Path

from harness.isa_cost import kernel_costs
from harness.report import geometric_mean
from harness.syntax import HOST_FUNCTION
from harness.tools import KERNELS, run

DEVICE = re.compile(r"^  gpu\.module @(\w+) [^\n]*\n(.*?)^  }\n", re.MULTILINE | re.DOTALL)


def merged(paths: list[Path]) -> str:
    """One module with each kernel named after its file. Starting the tools is most of their time."""
    kernels, hosts = "", ""
    for path in paths:
        text = run("gpu-opt", "--mlir-print-local-scope", path)
        ((module, name),) = set(re.findall(r"gpu\.launch_func .*?@(\w+)::@(\w+)", text))
        text = text.replace(f"@{module}::@{name} ", f"@kernels::@{path.stem} ")
        text = text.replace(f"gpu.func @{name}(", f"gpu.func @{path.stem}(")
        kernels += "".join(body for _, body in DEVICE.findall(text))
        hosts += "".join(HOST_FUNCTION.findall(text))
    device = f"gpu.module @kernels {{\n{kernels}}}\n"
    return f"module attributes {{gpu.container_module}} {{\n{device}{hosts}}}\n"


def main(chip: str, least_mean: str) -> None:
    source = merged(sorted(KERNELS.glob("*.mlir")))
    stock, faults = kernel_costs(source, chip), []
    for option in ("", "keep-signatures"):
        optimized = run("gpu-opt", f"--optimize-amdgpu=chipset={chip} {option}", text=source)
        gains = {}
        for name, after in kernel_costs(optimized, chip).items():
            before = stock[re.sub(r"_(tight|fast|either)$", "", name)]
            gains[name] = before.cycles_per_element / after.cycles_per_element
            if gains[name] < 1 / 1.02 or not 0 <= after.vgprs <= before.vgprs:
                figures = f"{gains[name]:.2f}x, {before.vgprs} -> {after.vgprs} VGPRs"
                faults.append(f"{name} {option}: {figures}")
        mean = geometric_mean(gain for name, gain in gains.items() if name.startswith("div_"))
        if option and mean < float(least_mean):
            faults.append(f"the mean with {option} is {mean:.2f}x")
    sys.exit("\n".join(faults) or None)


main(*sys.argv[1:])
