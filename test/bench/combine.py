"""The combiner beside InstCombine.

Both get the same functions, in which about half of the instructions belong to something that
folds. InstCombine has many more rules, and pays for trying them.
"""

import random
import re

from harness import measure, report
from harness.tools import TESTS, run

FUNCTIONS = 500
INSTRUCTIONS = 200_000
PEER = "-passes=instcombine<no-verify-fixpoint>"

# Runs of instructions. `$` is the previous result, `y` an earlier one, `I` and `J` are amounts and
# `C` is a constant.
FOLDABLE = [
    ["shl {T} $, {I}", "shl {T} $, {J}"],
    ["lshr {T} $, {I}", "lshr {T} $, {J}"],
    ["ashr {T} $, {I}", "ashr {T} $, {J}"],
    ["lshr {T} $, {I}", "shl {T} $, {I}"],
    ["shl {T} $, {I}", "lshr {T} $, {I}"],
    ["shl {T} $, {I}", "lshr {T} $, {J}"],
    ["shl nuw {T} $, %n", "lshr {T} $, %n"],
    ["shl nsw {T} $, {I}", "ashr {T} $, {J}"],
    ["lshr exact {T} $, {I}", "shl {T} $, {J}"],
    ["mul {T} $, {C}", "shl {T} $, {I}"],
    ["add {T} $, {C}", "add {T} $, {I}"],
    ["or {T} $, 1", "lshr {T} $, {I}"],
    ["trunc {T} $ to i16", "zext i16 $ to {T}"],
    ["xor {T} $, {C}", "shl {T} $, {I}", "lshr {T} $, {I}"],
]
PLAIN = ["add", "sub", "xor", "mul"]


# What stands before and after the instructions, which start from `%a` and end in `R`.
SHAPES = {
    "straight line": ("%a = add {T} %start, %n", ""),
    "after an assumption": (
        "%a = add {T} %start, %n\n%few = icmp ult {T} %b, 1000\ncall void @llvm.assume(i1 %few)",
        "",
    ),
    "in a loop of branches": (
        "entry:\nbr label %loop\nloop:\n%a = phi {T} [%start, %entry], [{R}, %loop]",
        "%more = icmp ult {T} {R}, %n\nbr i1 %more, label %loop, label %end\nend:",
    ),
}


def function(number: int, shape: str) -> str:
    rng = random.Random(number)
    ty, values, lines = rng.choice(["i32", "i32", "i64"]), ["%b", "%c", "%a"], list[str]()
    while len(lines) < INSTRUCTIONS // FUNCTIONS:
        fields = {
            "T": ty,
            "I": rng.randint(1, 12),
            "J": rng.randint(1, 12),
            "C": rng.randrange(3, 999, 2),
        }
        # The two plain ops make all bits unknown again.
        mixing = [
            f"{rng.choice(PLAIN)} {ty} $, {rng.choice(values[-9:-1])}",
            f"add {ty} $, %{rng.choice('abc')}",
        ]
        previous = values[-1]
        for step in [*rng.choice(FOLDABLE), *mixing][: INSTRUCTIONS // FUNCTIONS - len(lines)]:
            lines.append(f"  %v{len(lines)} = {step.format(**fields).replace('$', previous)}\n")
            previous = f"%v{len(lines) - 1}"
        values.append(previous)
    result = values[-2] if "trunc" in lines[-1] else values[-1]
    arguments = ", ".join(f"{ty} %{name}" for name in ("start", "b", "c", "n"))
    head, tail = (part.format(T=ty, R=result) for part in SHAPES[shape])
    body = f"{head}\n{''.join(lines)}{tail}\n  ret {ty} {result}"
    return f"define {ty} @f{number}({arguments}) {{\n{body}\n}}\n"


def count(llvm_ir: str) -> int:
    return len(re.findall(r"^ *%\S+ = ", llvm_ir, re.MULTILINE))


def counts_left(llvm_ir: str) -> tuple[int, int]:
    """How many instructions the combiner and InstCombine leave."""
    combined = run("gpu-opt", "--gpu-combine", text=imported(llvm_ir))
    peer = run("opt", PEER, "-S", text=llvm_ir)
    return count(run("mlir-translate", "--mlir-to-llvmir", text=combined)), count(peer)


def imported(llvm_ir: str) -> str:
    return run("mlir-translate", "--import-llvm", text=llvm_ir)


def row(shape: str) -> list[str]:
    source = "".join(function(number, shape) for number in range(FUNCTIONS))
    mlir = imported(source)
    measures = [
        lambda: measure.mlir_pass_time("--gpu-combine", text=mlir),
        lambda: measure.llvm_pass_time("InstCombinePass", "opt", PEER, text=source),
    ]
    ours, theirs = measure.best_of_each(measures, 11)
    removed, by_peer = (count(source) - left for left in counts_left(source))
    speed = [*map(report.milliseconds, (ours, theirs)), report.times(theirs / ours)]
    return [shape, *speed, f"{removed:,} and {by_peer:,}"]


def main() -> None:
    report.paragraph(
        f"{INSTRUCTIONS:,} instructions in {FUNCTIONS} functions, the pass alone on one thread. "
        "InstCombine has many more rules."
    )
    header = ["body", "`--gpu-combine`", "InstCombine", "speed-up", "instructions removed"]
    report.table(header, map(row, SHAPES))
    probes = (TESTS / "conversions/combine/Inputs/shifts.ll").read_text()
    left = counts_left(probes)
    report.table(
        ["shift probes", "input", "`--gpu-combine`", "InstCombine", "ratio"],
        [["instructions", count(probes), *left, report.times(left[0] / left[1])]],
    )
