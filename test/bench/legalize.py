"""Legalizing: compile time

Thousands of divisions and conversions on one thread, beside the Legalizer of LLVM's GlobalISel.
"""

from harness import measure, report
from harness.tools import run

CHIP = "gfx942"
FUNCTIONS, OPS_PER_FUNCTION = 100, 40
GLOBAL_ISEL = (
    *("-mtriple=amdgcn-amd-amdhsa", f"-mcpu={CHIP}", "-global-isel", "-stop-after=legalizer"),
    # Otherwise LLVM expands divisions before its Legalizer sees them.
    "-amdgpu-codegenprepare-disable-idiv-expansion",
)
DIVISIONS = ("udiv", "sdiv", "urem", "srem")
CONVERSIONS = ("uitofp f32", "sitofp f32", "uitofp f64", "sitofp f64")
NARROW = [(op, "i32") for op in DIVISIONS]
WIDE = [(op, "i64") for op in DIVISIONS]
TO_FLOAT = [(op, "i64") for op in CONVERSIONS]
WORKLOADS = {
    "32-bit divisions": NARROW,
    "64-bit divisions": WIDE,
    "i64 to float": TO_FLOAT,
    "all three": NARROW + WIDE + TO_FLOAT,
}


def function(name: str, ops: list[tuple[str, str]]) -> str:
    """Every op has operands of its own, so none can share work with another."""
    lines = [f"llvm.func @{name}(%p: !llvm.ptr<1>) {{"]
    for i in range(OPS_PER_FUNCTION):
        op, ty = ops[i % len(ops)]
        op, _, real = op.partition(" ")
        lines += [f"%{x}{i} = llvm.load volatile %p : !llvm.ptr<1> -> {ty}" for x in "nd"]
        operands = f"%n{i} : {ty} to {real}" if real else f"%n{i}, %d{i} : {ty}"
        lines.append(f"%r{i} = llvm.{op} {operands}")
        lines.append(f"llvm.store volatile %r{i}, %p : {real or ty}, !llvm.ptr<1>")
    return "\n".join([*lines, "llvm.return }\n"])


def row(name: str, ops: list[tuple[str, str]]) -> list[str]:
    source = "".join(function(f"f{i}", ops) for i in range(FUNCTIONS))
    ir = run("mlir-translate", "--mlir-to-llvmir", text=source)
    flag = f"--legalize-amdgpu=chipset={CHIP}"
    ours = measure.best_of(lambda: measure.mlir_pass_time(flag, text=source))
    peer = measure.best_of(
        lambda: measure.llvm_pass_time("Legalizer", "llc", *GLOBAL_ISEL, text=ir)
    )
    return [name, report.milliseconds(peer), report.milliseconds(ours), report.times(peer / ours)]


def main() -> None:
    report.paragraph(
        f"{FUNCTIONS * OPS_PER_FUNCTION:,} ops in each row, for {CHIP}, on one thread."
    )
    header = ["ops", "LLVM's Legalizer", "`--legalize-amdgpu`", "speed-up"]
    report.table(header, [row(name, ops) for name, ops in WORKLOADS.items()])
