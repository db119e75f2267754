import argparse
import copy
import difflib
import itertools
import random
import shlex
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from harness import fuzz
from harness.fuzz import pipelines
from harness.fuzz.compiled import Compiled
from harness.fuzz.flow import Flow
from harness.fuzz.functions import Functions
from harness.fuzz.launched import Addresses, Kernels
from harness.fuzz.pipelines import Pipeline
from harness.fuzz.subject import Subject
from harness.tools import ToolError, run

KINDS: dict[str, type[Subject]] = {
    "functions": Functions,
    "flow": Flow,
    "kernels": Kernels,
    "addresses": Addresses,
    "compiled": Compiled,
}
ROTATION = ["functions", "kernels", "flow", "addresses", "compiled", "functions", "kernels"]
COUNTED = ["programs", "functions", "pipelines", "compared", "not compared", "faults"]
PIPELINES_PER_PROGRAM = 3
TIME_LIMIT = 120


class Fault(NamedTuple):
    kind: str
    detail: str
    function: str | None = None


def broken_by_upstream(subject: Subject, pipeline: Pipeline) -> set[str]:
    """MLIR 22 moves a `floordivsi` that may trap out of a loop that never runs."""
    flags = [flag for flag in pipeline.flags if flag in pipelines.UPSTREAM]
    if not flags:
        return set()
    return set(subject.compare(run("gpu-opt", *flags, text=subject.text), pipeline).different)


def check(subject: Subject, pipeline: Pipeline) -> Fault | int:
    """The first fault, or else how many functions were executed and agree."""
    try:
        # The tool verifies after each pass, and again when it reads its own output.
        once = run("gpu-opt", *pipeline.flags, text=subject.text, timeout=TIME_LIMIT)
        again = run("gpu-opt", pipeline.flags[-1], text=once, timeout=TIME_LIMIT)
    except ToolError as error:
        return Fault("fails", str(error))
    try:
        comparison = subject.compare(once, pipeline)
    # `harness.execute` exits when a tool fails.
    except (ToolError, SystemExit) as error:
        return Fault("cannot run", str(error))
    excused = broken_by_upstream(subject, pipeline) if comparison.different else set()
    for function, how in comparison.different.items():
        if function not in excused:
            return Fault("changes a result", how, function)
    if once != again:
        changes = difflib.unified_diff(once.splitlines(), again.splitlines(), lineterm="")
        return Fault("is no fixed point", "\n".join(itertools.islice(changes, 30)))
    return len(comparison.agreeing)


def shrink(subject: Subject, pipeline: Pipeline, fault: Fault) -> tuple[Subject, Pipeline, Fault]:
    """Leaves out the functions and passes that the fault does not need."""

    def persists(smaller: Subject, shorter: Pipeline) -> bool:
        nonlocal subject, pipeline, fault
        found = check(smaller, shorter)
        if isinstance(found, Fault) and found.kind == fault.kind:
            subject, pipeline, fault = smaller, shorter, found
        return found is fault

    def only(names: list[str]) -> Subject:
        smaller = copy.copy(subject)
        smaller.functions = {name: subject.functions[name] for name in names}
        return smaller

    while len(names := list(subject.functions)) > 1:
        half = len(names) // 2
        parts = [[fault.function]] if fault.function else [names[:half], names[half:]]
        if not any(persists(only(part), pipeline) for part in parts):
            break
    for position in reversed(range(len(pipeline.flags))):
        shorter = pipeline.without(position)
        if shorter.flags and shorter.flags[-1] not in pipelines.UPSTREAM:
            persists(subject, shorter)
    return subject, pipeline, fault


def report(path: Path, subject: Subject, pipeline: Pipeline, fault: Fault) -> None:
    title = f"gpu-opt {shlex.join(pipeline.flags)} {fault.kind} (rcp={pipeline.rcp})"
    header = "".join(f"// {line}\n" for line in [title, *fault.detail.splitlines()[:40]])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + subject.text)
    print(f"{path}: {title}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="fuzz", description=fuzz.__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--count", type=int, default=len(ROTATION), help="how many programs")
    length.add_argument("--seconds", type=float, help="start programs for this long")
    parser.add_argument("--kind", choices=KINDS, help="by default they take turns")
    parser.add_argument("--save", type=Path, default=Path("faults"), help="where reproducers go")
    return parser.parse_args()


def main() -> int:
    options, start = parse_options(), time.monotonic()
    counts = {kind: Counter[str]() for kind in KINDS}
    for number in itertools.count() if options.seconds else range(options.count):
        if options.seconds and time.monotonic() - start >= options.seconds:
            break
        kind = options.kind or ROTATION[number % len(ROTATION)]
        chance = random.Random(f"{options.seed} {number}")
        subject, count = KINDS[kind](chance), counts[kind]
        count.update(programs=1, functions=subject.size)
        for attempt in range(PIPELINES_PER_PROGRAM):
            chip = chance.choice(pipelines.CHIPS[subject.family])
            pipeline = pipelines.draw(chance, subject.family, chip)
            found = check(subject, pipeline)
            compared = 0 if isinstance(found, Fault) else found
            count.update({"pipelines": 1, "compared": compared})
            count["not compared"] += subject.size - compared
            if isinstance(found, Fault):
                count["faults"] += 1
                path = options.save / f"{kind}-{options.seed}-{number}-{attempt}.mlir"
                report(path, *shrink(subject, pipeline, found))
    total = sum(counts.values(), Counter[str]())
    for kind, count in [*counts.items(), ("total", total)]:
        if count:
            print(f"{kind}: " + ", ".join(f"{count[name]} {name}" for name in COUNTED))
    print(f"{time.monotonic() - start:.0f} seconds")
    return 1 if total["faults"] or not total["compared"] else 0


sys.exit(main())
