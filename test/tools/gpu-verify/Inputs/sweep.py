"""Run `gpu-verify diff` on the input and output of the lit tests under a directory.

It repeats each `gpu-opt %s FLAGS` of each RUN line, and fails on any counterexample. What the solver
cannot finish at once is only sampled, so that the outcome does not depend on the machine's speed.
"""

import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

RUN = re.compile(r"RUN: *(?:gpu-opt %s|%python -m harness\.execute %s(?:[^|]*? --)) ([^|&>]*)")
NOT_PASSES = re.compile(r" -o \S+|--(split-input-file|verify-diagnostics|emulate-target-ops\S*)")
TIMEOUT = "0.1"


def flag_sets(test: str) -> list[str]:
    lines = re.sub(r"\\\n\s*// RUN:", " ", test).splitlines()
    found = (match[1] for line in lines if (match := RUN.search(line)))
    flags = (NOT_PASSES.sub("", each).removesuffix(" 2").strip() for each in found)
    return sorted({each for each in flags if each and "%" not in each})


def findings(source: str, flags: str, scratch: Path) -> Iterator[str]:
    command = ["gpu-opt", *shlex.split(flags)]
    output = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    if output.returncode:
        return
    scratch.write_bytes(output.stdout)
    command = ["gpu-verify", "diff", "--timeout", TIMEOUT, "-", str(scratch)]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 2) or "cannot run" in done.stderr or "solver" in done.stderr:
        sys.exit(f"{done.stderr}error: gpu-verify failed after {flags}")
    yield from re.split(r"\n(?=@)", done.stdout.strip()) if done.stdout else ()


def main() -> None:
    scratch, *directories = map(Path, sys.argv[1:])
    counts = Counter[str]()
    tests = (path for each in directories for path in sorted(each.rglob("*.mlir")))
    for path in (path for path in tests if "Inputs" not in path.parts[-2:]):
        test = path.read_text()
        parts = test.split("// -----") if "split-input-file" in test else [test]
        for flags in flag_sets(test):
            for finding in (each for part in parts for each in findings(part, flags, scratch)):
                if ": counterexample" in finding:
                    counts["refuted"] += 1
                    print(f"{path} {flags}\n{finding}")
                elif finding.endswith(": proved"):
                    counts["proved"] += 1
                else:
                    counts["sampled" if "reached its limit" in finding else "inexpressible"] += 1
    kinds = ("proved", "sampled", "inexpressible", "refuted")
    print(", ".join(f"{counts[kind]} {kind}" for kind in kinds))
    sys.exit(1 if counts["refuted"] else 0)


if __name__ == "__main__":
    main()
