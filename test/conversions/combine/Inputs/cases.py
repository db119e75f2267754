"""Runs one-line cases of `--gpu-combine` in every dialect that can spell them.

    rule:                    the cases below are about this rule
      i32: INPUT => OUTPUT   it fires, and the pass ends with OUTPUT
      i32: INPUT !! REASON   a near miss: it does not fire

See `harness.expressions` for the notation. After the type may come a chip, and a dialect if the
case is for one only. Every output is also executed against its input, and must be a fixed point.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import expressions
from harness.generic_ops import DIALECTS, Type, Writer
from harness.tools import ToolError, capture, run

CASE = re.compile(r"  (\S+)((?: \w+)*): (.*?) (=>|!!) ?(.*)")


@dataclass
class Case:
    path: Path
    line: int
    rule: str
    type: Type
    chip: str
    dialects: list[str]
    source: str
    fires: bool
    expected: str


def read_cases(path: Path) -> Iterator[Case]:
    rule = ""
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        if heading := re.fullmatch(r"(\w+):", line):
            rule = heading[1]
        elif match := CASE.fullmatch(line):
            ty, words, source, arrow, expected = match.groups()
            chip = next((word for word in words.split() if word not in DIALECTS), "")
            dialects = [word for word in words.split() if word in DIALECTS] or list(DIALECTS)
            fires = arrow == "=>"
            yield Case(path, number, rule, Type.parse(ty), chip, dialects, source, fires, expected)
        elif line and not line.startswith("#"):
            sys.exit(f"{path}:{number}: error: this is no case")


def combine(text: str, chip: str) -> tuple[str, dict[str, set[str]]]:
    """The output in generic syntax, and the rules that fired at each named location."""
    os.environ["RUST_LOG"] = "gpu-combine=debug"
    flags = ("--mlir-print-op-generic",)
    done = capture("gpu-opt", f"--gpu-combine=chipset={chip}", *flags, text=text, timeout=300)
    fired = defaultdict(set)
    for rule, name in re.findall(r'(\w+) at loc\("(\w+)"\)', done.stderr):
        fired[name].add(rule)
    return done.stdout, fired


def check(cases: list[Case], chip: str, update: bool) -> Iterator[str]:
    functions = {}
    for number, case in enumerate(cases):
        for dialect in case.dialects:
            writer = Writer(dialect, f' loc("{dialect}{number}")')
            function = expressions.Function(case.source, case.type, writer)
            functions[f"{dialect}{number}"] = (case, dialect, function)
    before = "".join(function.text(name) for name, (_, _, function) in functions.items())
    after, fired = combine(before, chip)
    bodies = after.split('"func.func"')[1:]
    for (name, (case, dialect, function)), body in zip(functions.items(), bodies, strict=True):
        where = f"{case.path}:{case.line}: in {dialect}"
        found = expressions.show(body, list(function.arguments), case.type)
        expected = case.expected.replace(".nneg", "") if dialect == "arith" else case.expected
        if (case.rule in fired[name]) != case.fires:
            verb = "does not fire" if case.fires else "fires"
            yield f"{where} {case.rule} {verb}: {sorted(fired[name])} give {found}"
        elif case.fires and update and dialect == case.dialects[-1]:
            lines = case.path.read_text().splitlines()
            lines[case.line - 1] = f"{lines[case.line - 1].split(' =>')[0]} => {found}"
            case.path.write_text("\n".join(lines) + "\n")
        elif case.fires and not update and found != expected:
            yield f"{where} the result is {found}"
    if combine(after, chip)[0] != after:
        yield "a second run changes the output"
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as original:
        original.write(before)
        original.flush()
        run("gpu-verify", "sample", original.name, "-", "--count=500", text=after)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--update", action="store_true", help="write each OUTPUT, to be reviewed")
    options = parser.parse_args()
    by_chip = defaultdict(list)
    for case in (case for path in options.files for case in read_cases(path)):
        by_chip[case.chip].append(case)
    status = 0
    try:
        for chip, cases in by_chip.items():
            for problem in check(cases, chip, options.update):
                print(problem, file=sys.stderr)
                status = 1
    except ToolError as error:
        sys.exit(str(error))
    return status


if __name__ == "__main__":
    sys.exit(main())
