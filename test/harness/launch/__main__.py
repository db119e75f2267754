import argparse
import sys
from pathlib import Path

from harness import launch
from harness.launch import cases
from harness.launch.build import IndexWidth
from harness.launch.cases import Case, CaseError
from harness.launch.outcome import difference
from harness.launch.program import THREAD_LIMIT, Program
from harness.tools import ToolError, run


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="launch", description=launch.__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("file", type=Path)
    add("--against", type=Path, help="compare with this module, not with the file itself")
    add("--case", action="append", help="run only the cases so named")
    add("--index", default="64", choices=[w.value for w in IndexWidth], help="or HOST/DEVICE bits")
    add("--chip", default="gfx942", help="for the stock lowering")
    add("--rcp", default="nearest", choices=["nearest", "down", "up"])
    add("--seed", type=int, default=0)
    add("--threads", type=int, default=THREAD_LIMIT, help="sample launches larger than this")
    add("--tolerance", type=float, default=0.0, help="for floats, where contraction is allowed")
    add("--skip-undefined", action="store_true", help="pass over cases that fail the original")
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:split]), words[split + 1 :]


def check(case: Case, original: Program, rewritten: Program, options: argparse.Namespace) -> bool:
    before = original.run(case, options.seed, options.threads)
    undefined = before.fault
    if not undefined:
        after = rewritten.run(case, options.seed, options.threads)
        different = difference(before, after, options.tolerance)
        launched = ", ".join(map(str, after.launches)) or "nothing"
        if not different:
            summary = f"same after {after.bytes_stored} bytes stored; launched {launched}"
            returned = "" if after.result is None else f"; returned {after.result}"
            print(f"{case.name}: {summary}{returned}")
            return True
        if not before.saw_poison:
            ran = "" if after.fault else f"; launched {launched}"
            print(f"{case.name}: DIFFERENT: {different}{ran}")
            return False
        undefined = f"it computes poison, and {different}"
    print(f"{case.name}: the original is undefined: {undefined}")
    return bool(options.skip_undefined)


def main() -> int:
    options, flags = parse_options()
    source = options.file.read_text()
    chosen = cases.read(source)
    if unknown := set(options.case or []) - {case.name for case in chosen}:
        raise CaseError(f"there is no case {', '.join(sorted(unknown))}")
    chosen = [case for case in chosen if not options.case or case.name in options.case]
    if not chosen:
        raise CaseError(f"{options.file} has no CASE line")

    other = options.against.read_text() if options.against else source
    kernels_only = all(case.geometry for case in chosen)
    original, rewritten = (
        Program(text, IndexWidth(options.index), options.chip, options.rcp, kernels_only)
        for text in (source, run("gpu-opt", *flags, text=other) if flags else other)
    )
    passed = [check(case, original, rewritten, options) for case in chosen]
    return 0 if all(passed) else 1


try:
    sys.exit(main())
except (CaseError, OSError, ToolError) as error:
    sys.exit(f"launch: {error}")
