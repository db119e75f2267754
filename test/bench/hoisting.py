"""Constant hoisting."""

import functools

from harness.constant_kernels import accesses, before_and_after, examples, literals, module
from harness.measure import best_of_each, llvm_pass_time, mlir_pass_time
from harness.report import milliseconds, paragraph, table, times
from harness.tools import run

CHIPS = ("gfx942", "gfx1100")
# gpu-opt's time includes its own dominator tree, so LLVM's includes the analyses that it asks for.
LLVM_ROWS = (
    "ConstantHoistingPass|(Post)?DominatorTreeAnalysis|LoopAnalysis"
    "|BlockFrequencyAnalysis|BranchProbabilityAnalysis"
)


def code_table() -> None:
    columns = []
    for size, figure in (False, "instructions"), (True, "bytes"):
        for chip in CHIPS:
            pairs = before_and_after(module(examples()), chip, size)
            cells = [" → ".join(str(getattr(s, figure)) for s in pair) for pair in pairs.values()]
            columns.append([f"{chip} {figure}", *cells])
    header, *rows = zip(["Kernel", *(n.replace("_", " ") for n in pairs)], *columns, strict=True)
    paragraph("After `opt -O3` and `llc`: instructions by default, and bytes with `size`.")
    table(header, rows)


def time_table() -> None:
    def kernels(shape: str) -> str:
        """Both tools hoist the literals. Only gpu-opt rebases the addresses.

        The kernels are large, since LLVM's timers add to its time for each function.
        """
        constants = [0x123456789ABCDEF1 + 2**40 * (i % 10) for i in range(240)]
        return "".join(
            literals(f"a{i}", "xor", constants, 64, shape)
            + accesses(f"b{i}", "lds", range(70000, 86000, 200), shape)
            for i in range(60)
        )

    rows = []
    for label, shape in ("Straight-line kernels", "line"), ("Branching kernels", "branches"):
        source = kernels(shape)
        llvm_ir = run("mlir-translate", "--mlir-to-llvmir", text=source)
        hoist = ("opt", "-passes=consthoist", "-mtriple=x86_64")
        flags = (f"--hoist-constants=chipset=gfx942{option}" for option in ("", " size"))
        measures = [functools.partial(mlir_pass_time, flag, text=source) for flag in flags]
        measures.append(functools.partial(llvm_pass_time, LLVM_ROWS, *hoist, text=llvm_ir))
        *owns, peer = best_of_each(measures, 5)
        for name, own in zip((label, f"{label}, with `size`"), owns, strict=True):
            rows.append([name, milliseconds(own), milliseconds(peer), times(peer / own)])
    table(["Pass time", "`--hoist-constants`", "`consthoist` for x86-64", "Ratio"], rows)


def main() -> None:
    code_table()
    time_table()
