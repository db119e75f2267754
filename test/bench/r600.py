"""R600 code size and compile time."""

import itertools

from harness import r600
from harness.measure import best_of, llvm_pass_time, mlir_pass_time
from harness.report import geometric_mean, milliseconds, paragraph, table, times

COPIES = 300
# The pass that legalizes, combines and selects; it has no name of its own.
SELECTION = r"Unnamed pass.*|R600 DAG->DAG Pattern Instruction Selection"
# Its phases before it picks instructions, which are the work that gpu-opt mirrors.
LEGALIZATION = r"DAG Combining.*|(DAG|Type|Vector) Legalization.*"


def code_size() -> None:
    paragraph("Instructions from `llc -mtriple=r600` for `examples/r600`, alone / after gpu-opt.")
    rows, ratios = [], []
    for name, group in itertools.groupby(r600.examples(), key=lambda example: example.name):
        counts = [(len(example.alone), len(example.with_passes)) for example in group]
        rows.append([name, *(f"{alone} / {ours}" for alone, ours in counts)])
        ratios += [alone / ours for alone, ours in counts]
    table(["example", *r600.CHIPS], rows)
    paragraph(f"Geometric mean: {times(geometric_mean(ratios))} fewer.")


def compile_time() -> None:
    module = r600.copies(COPIES)
    llvm = r600.llvm_ir(module)
    llc = ("llc", "-mtriple=r600", "-mcpu=cypress")
    selection = best_of(lambda: llvm_pass_time(SELECTION, *llc, text=llvm))
    legalization = best_of(lambda: llvm_pass_time(LEGALIZATION, *llc, text=llvm))
    paragraph(
        f"Time on {COPIES} copies of each example. Instruction selection in `llc` takes "
        f"{milliseconds(selection)}, of which legalizing and combining take "
        f"{milliseconds(legalization)}."
    )
    both = r600.passes("cypress")

    def row(name: str, flags: list[str]) -> list[str]:
        ours = best_of(lambda: mlir_pass_time(*flags, text=module))
        return [name, milliseconds(ours), times(selection / ours), times(legalization / ours)]

    table(
        ["gpu-opt", "time", "against selection", "against legalizing and combining"],
        [row("`--legalize-r600`", both[:1]), row("with `--convert-r600-to-llvm`", both)],
    )


def main() -> None:
    code_size()
    compile_time()
