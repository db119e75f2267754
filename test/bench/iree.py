"""Kernels from IREE."""

import os
import re
import sys
import tempfile
from pathlib import Path

from harness import amdgpu
from harness.isa_cost import Cost, assembly_costs
from harness.report import geometric_mean, paragraph, table, times
from harness.tools import ROOT, run

VERSION, CHIP = "3.9.0", "gfx942"
MODELS = Path(__file__).with_name("iree_models.mlir")


def compiler() -> Path:
    """`iree-compile`, which only this benchmark needs, in an environment of its own."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    environment = Path(os.environ.get("GPU_OPT_TOOLS", target / "tools")) / f"iree-{VERSION}"
    executable, package = environment / "bin" / "iree-compile", f"iree-base-compiler=={VERSION}"
    if not executable.exists():
        print(f"bench: installing {package} into {environment}", file=sys.stderr)
        run(sys.executable, "-m", "venv", environment)
        run(environment / "bin" / "pip", "install", "--no-deps", package)
    return executable


def imported_kernels() -> str:
    with tempfile.TemporaryDirectory() as directory:
        target = ("--iree-hal-target-device=hip", f"--iree-hip-target={CHIP}")
        dump = f"--iree-hal-dump-executable-intermediates-to={directory}"
        run(compiler(), MODELS, *target, dump, "-o", os.devnull)
        (linked,) = Path(directory).glob("*.linked.ll")
        return run("mlir-translate", "--import-llvm", linked)


def costs(source: str) -> dict[str, Cost]:
    llvm_ir = run("mlir-translate", "--mlir-to-llvmir", text=source)
    return assembly_costs(amdgpu.assemble(llvm_ir, CHIP), CHIP)


def without_fallbacks(source: str) -> str:
    """Makes each kernel return where its guard fails.

    The model follows the path with the most loops, and LLVM often finds that a loop of the fast
    version runs only once. It would then measure the fallback.
    """

    def cut(function: re.Match[str]) -> str:
        body = function[1]
        if "llvm.sideeffect" in body:
            body = re.sub(r"(llvm\.cond_br %\w+, )\^\w+", r"\1^failed", body, count=1)
            body += "  ^failed:\n    llvm.return\n"
        return body + "  }\n"

    return re.sub(
        r"^(  llvm\.func [^\n]*\{\n.*?)^  }\n", cut, source, flags=re.MULTILINE | re.DOTALL
    )


def main() -> None:
    source = imported_kernels()
    stock = costs(source)
    rewritten = run("gpu-opt", f"--optimize-amdgpu=chipset={CHIP}", text=source)
    optimized, whole = costs(without_fallbacks(rewritten)), costs(rewritten)

    rows, ratios = [], []
    for name, before in stock.items():
        after = optimized[name]
        ratios.append(before.cycles_per_element / after.cycles_per_element)
        slots = f"{before.cycles_per_element:g} → {after.cycles_per_element:g}"
        model, _, dispatch = name.partition("_dispatch_")
        label = f"{model}, dispatch {dispatch.partition('_')[0]}"
        rows.append([label, slots, times(ratios[-1]), f"{before.vgprs} → {whole[name].vgprs}"])
    paragraph(
        f"The models of `test/bench/{MODELS.name}` through IREE {VERSION} for {CHIP}, whose kernels "
        "come without their launches. Modelled issue slots per element and vector registers, "
        "LLVM at `-O3` → after `--optimize-amdgpu`, on the path where the kernel's own guard holds."
    )
    mean = ["**Geometric mean**", "", times(geometric_mean(ratios)), ""]
    table(["Kernel", "Slots", "Ratio", "VGPRs"], [*rows, mean])
