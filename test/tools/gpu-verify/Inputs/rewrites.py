"""Runs `gpu-verify diff` on one-line rewrites, in the notation of `harness.expressions`.

    i32: BEFORE => AFTER    must be proved
    i32: BEFORE !! AFTER    must get a counterexample

After the type may come `llvm`, for a rewrite that `arith` cannot spell.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.expressions import Function
from harness.generic_ops import Type, Writer

REWRITE = re.compile(r"(\S+)( llvm)?: (.*) (=>|!!) (.*)")


def both_sides(name: str, line: str) -> tuple[str, str, str]:
    """The two functions, and what `diff` must say of them."""
    match = REWRITE.fullmatch(line)
    if not match:
        sys.exit(f"error: this is no rewrite: {line}")
    ty, dialect, before, arrow, after = match.groups()
    sides = [
        Function(text, Type.parse(ty), Writer("llvm" if dialect else "arith"))
        for text in (before, after)
    ]
    sides[0].arguments = sides[1].arguments = sides[0].arguments | sides[1].arguments
    return sides[0].text(name), sides[1].text(name), "proved" if arrow == "=>" else "counterexample"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    lines = enumerate(path.read_text().splitlines(), start=1)
    cases = {n: both_sides(f"line{n}", line) for n, line in lines if line and line[0] != "#"}
    with tempfile.TemporaryDirectory() as directory:
        files = [Path(directory, name) for name in ("before.mlir", "after.mlir")]
        for side, file in enumerate(files):
            file.write_text("".join(case[side] for case in cases.values()))
        command = ["gpu-verify", "diff", *map(str, files)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    found = dict(re.findall(r"^@line(\d+): (.*)", output, re.MULTILINE))
    problems = [
        f"{path}:{n}: error: {found.get(str(n), 'no answer')}"
        for n, (_, _, expected) in cases.items()
        if not found.get(str(n), "").startswith(expected)
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
