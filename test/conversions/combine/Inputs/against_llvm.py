"""Checks `--gpu-combine` against LLVM, on LLVM IR and on kernels."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.combine import count, counts_left, imported
from harness import shift_programs
from harness.isa_cost import TRIPS, kernel_costs
from harness.tools import KERNELS, ToolError, run

TOLERANCE = 1.02
SHARE = 0.95


def execute_both(before: str, after: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as original:
        original.write(before)
        original.flush()
        run("gpu-verify", "sample", original.name, "-", text=after)


def functions(mlir: str) -> dict[str, str]:
    return dict(re.findall(r"llvm.func @(\w+)(.*?\n  }\n)", mlir, re.DOTALL))


def probes(path: Path) -> Iterator[str]:
    """All but the `@keep_*` functions change, none in meaning, and about as few ops are left."""
    source = path.read_text()
    before = run("gpu-opt", text=imported(source))
    after = run("gpu-opt", "--gpu-combine", text=before)
    same = functions(before).items() & functions(after).items()
    yield from (f"@{name} is not rewritten" for name, _ in same if not name.startswith("keep_"))
    execute_both(before, after)
    ours, theirs = counts_left(source)
    if ours > theirs * TOLERANCE:
        yield f"{ours} instructions are left, and InstCombine leaves {theirs}"


def shifts(function_count: int) -> Iterator[str]:
    """Functions that return a shift keep their meaning, and lose about as many ops."""
    source = shift_programs.module(0, function_count)
    before = imported(source)
    after = run("gpu-opt", "--gpu-combine", text=before)
    # The calls only give values another use.
    execute_both(*(re.sub(r".*llvm\.call @use.*\n", "", text) for text in (before, after)))
    if run("gpu-opt", "--gpu-combine", text=after) != after:
        yield "a second run changes the output"
    ours, theirs = (count(source) - left for left in counts_left(source))
    if ours < theirs * SHARE:
        yield f"{ours} instructions are removed, and InstCombine removes {theirs}"


def stress(seeds: int) -> Iterator[str]:
    """The output of `llvm-stress` comes out valid, and as a fixed point."""
    sources = (run("llvm-stress", f"--seed={seed}", "--size=300") for seed in range(seeds))
    modules = "// -----\n".join(map(imported, sources))
    combine = ("gpu-opt", "--split-input-file", "--gpu-combine=chipset=gfx942")
    after = run(*combine, text=modules, timeout=300)
    if run(*combine, text=after, timeout=300) != after:
        yield "a second run changes the output"


def costs(chip: str) -> Iterator[str]:
    """No kernel costs more than it did."""
    for path in sorted(KERNELS.glob("*.mlir")):
        combined = run("gpu-opt", f"--gpu-combine=chipset={chip}", path)
        before, after = (
            kernel_costs(text, chip, TRIPS, 64) for text in (path.read_text(), combined)
        )
        for name, stock in before.items():
            ratio = after[name].cycles_per_element / stock.cycles_per_element
            print(f"{path.stem} @{name}: {ratio:.3f}")
            if ratio > TOLERANCE:
                yield f"{path.name}: @{name} costs {ratio:.3f} times as much on {chip}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probes", type=Path, help=probes.__doc__)
    parser.add_argument("--shifts", type=int, metavar="COUNT", help=shifts.__doc__)
    parser.add_argument("--stress", type=int, metavar="SEEDS", help=stress.__doc__)
    parser.add_argument("--costs", metavar="CHIP", help=costs.__doc__)
    options = parser.parse_args()
    checks: list[tuple[Callable[..., Iterator[str]], object]] = [
        (probes, options.probes),
        (shifts, options.shifts),
        (stress, options.stress),
        (costs, options.costs),
    ]
    try:
        problems = [problem for check, given in checks if given for problem in check(given)]
    except ToolError as error:
        sys.exit(str(error))
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
