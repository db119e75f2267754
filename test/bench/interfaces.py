"""Start-up, and each pass through every way in."""

import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import r600
from harness.measure import best_of_each, cpu_time, mlir_pass_time
from harness.report import milliseconds, paragraph, table, times
from harness.syntax import HOST_FUNCTION
from harness.tools import KERNELS, ROOT, TESTS, run

TARGET = Path(os.environ["CARGO_TARGET_DIR"])
DIST, HOSTS = TARGET / "dist", TARGET / "bench-hosts"
TOOL, PLUGIN = str(DIST / "bin" / "gpu-opt"), DIST / "lib" / "libGpuOptPlugin.so"

ROUNDS = 9

Measure = Callable[[], float]


def build() -> None:
    run(ROOT / "x", "build")
    sources = TESTS / "embedding" / "Inputs" / "hosts"
    run("cmake", "-S", sources, "-B", HOSTS, f"-DCMAKE_PREFIX_PATH={DIST}")
    run("cmake", "--build", HOSTS, "--target", "time-pass-static", "time-pass-shared")
    run("cargo", "build", "--release", "--package", "gpu-opt-melior", "--example", "time_pass")


def copies(sources: list[str], count: int) -> str:
    """One module with `count` renamed copies of what each of `sources` holds."""
    printed = [run(TOOL, "--mlir-print-local-scope", text=source) for source in sources]
    bodies = [text.strip().split("\n", 1)[1].removesuffix("}") for text in printed] * count
    renamed = (re.sub(r"@\w+", rf"\g<0>_{n}", body) for n, body in enumerate(bodies))
    return f"module attributes {{gpu.container_module}} {{\n{''.join(renamed)}}}"


def workloads() -> list[tuple[str, str, str]]:
    """Each pass, with its chip and an input on which it takes some tens of milliseconds or more."""
    paths = [*sorted(KERNELS.glob("div_*.mlir")), KERNELS / "misc_gelu_poly.mlir"]
    kernels = partial(copies, [path.read_text() for path in paths])

    # Without the hosts, since MLIR takes quadratic time to verify launches.
    devices = [
        HOST_FUNCTION.sub("", run(TOOL, "--legalize-amdgpu=chipset=gfx942", path)) for path in paths
    ]
    legal = partial(copies, devices)
    shaders = r600.copies(300)
    return [
        ("legalize-amdgpu", "gfx942", kernels(20)),
        ("gpu-combine", "gfx942", legal(10)),
        ("hoist-constants", "gfx942", legal(30)),
        ("specialize-index-math", "gfx942", kernels(5)),
        ("optimize-amdgpu", "gfx942", kernels(5)),
        ("convert-amdgcn-to-llvm", "", legal(10)),
        ("emulate-target-ops", "", legal(10)),
        ("legalize-r600", "cayman", shaders),
        ("convert-r600-to-llvm", "", run(TOOL, "--legalize-r600=chipset=cayman", text=shaders)),
    ]


def ways_in(name: str, chip: str, source: Path) -> list[Measure]:
    options = f"{{chipset={chip}}}" if chip else ""
    pipeline = f"--pass-pipeline=builtin.module({name}{options})"
    plugin = (f"--load-dialect-plugin={PLUGIN}", f"--load-pass-plugin={PLUGIN}")

    def through(host: Path) -> float:
        return float(run(host, source, name, *filter(None, [chip])))

    return [
        partial(mlir_pass_time, source, pipeline, tool=TOOL),
        partial(mlir_pass_time, source, *plugin, pipeline, tool="mlir-opt"),
        partial(through, HOSTS / "time-pass-static"),
        partial(through, HOSTS / "time-pass-shared"),
        partial(through, TARGET / "release" / "examples" / "time_pass"),
    ]


def pass_table() -> None:
    paragraph("Pass time on one thread, and the other ways in as a multiple of the tool's.")
    rows = []
    with tempfile.NamedTemporaryFile(suffix=".mlir") as file:
        for name, chip, text in workloads():
            Path(file.name).write_text(text)
            tool, *others = best_of_each(ways_in(name, chip, Path(file.name)), ROUNDS)
            rows.append([f"`--{name}`", milliseconds(tool), *(times(t / tool) for t in others)])
    table(["Pass", "Tool", "Plugin", "C, static MLIR", "C, shared MLIR", "Rust"], rows)


def start_up_table() -> None:
    paragraph("CPU time of the whole process on one small kernel.")
    commands = [
        ("mlir-opt", "--canonicalize"),
        *((TOOL, flag) for flag in ("--legalize-amdgpu", "--gpu-combine", "--optimize-amdgpu")),
    ]
    kernel = KERNELS / "div_rope.mlir"
    seconds = best_of_each([partial(cpu_time, *command, kernel) for command in commands], 20)
    rows = [
        [f"`{Path(tool).name} {flag}`", milliseconds(own), times(own / seconds[0])]
        for (tool, flag), own in zip(commands, seconds, strict=True)
    ]
    table(["Command", "Time", "Of `mlir-opt`'s"], rows)


def main() -> None:
    build()
    start_up_table()
    pass_table()
