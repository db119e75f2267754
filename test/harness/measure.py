"""Times passes and tools. Every figure is in seconds, on one thread."""

import os
import re
import resource
from collections.abc import Callable, Sequence

from harness.tools import ToolError, Word, capture

# A timing row: one or more `seconds (share%)` columns, of which wall time is the last, and a name.
_ROW = re.compile(r"^(?: +([\d.]+) \( *[\d.]+%\)| +-----)+ +(\S.*)$", re.MULTILINE)
# Rows of `--mlir-timing` that are not passes, or that a pass's own row already includes.
_NOT_A_PASS = re.compile(r"root|Parser|Output|Rest|Total|\(A\) .*|.*Pipeline( Collection.*)?")

# The verifier would count towards each pass.
TIME_PASSES = ("--mlir-timing", "--mlir-timing-display=list", "--verify-each=false")
TIME_PASSES_ALONE = (*TIME_PASSES, "--emit-bytecode", "-o", os.devnull)


def best_of(measure: Callable[[], float], runs: int = 3) -> float:
    """The least of several measurements, which is the one that other load disturbed least."""
    return min(measure() for _ in range(runs))


def best_of_each(measures: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """`best_of` for figures that are compared. Taking turns spreads other load over all alike."""
    turns = ([measure() for measure in measures] for _ in range(rounds))
    return [min(runs) for runs in zip(*turns, strict=True)]


def cpu_time(*command: Word, text: str = "") -> float:
    """User and system time of a whole command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    capture(*command, text=text)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


def _timing_rows(report: str) -> dict[str, float]:
    rows: dict[str, float] = {}
    for seconds, name in _ROW.findall(report):
        # LLVM numbers the later runs of one pass.
        name = re.sub(r" #\d+$", "", name)
        rows[name] = rows.get(name, 0.0) + float(seconds)
    return rows


def mlir_pass_time(*arguments: Word, text: str = "", tool: str = "gpu-opt") -> float:
    """Time spent in all passes, without parsing, verifying and printing."""
    command = (tool, *arguments, *TIME_PASSES_ALONE, "--mlir-disable-threading")
    return time_in_passes(capture(*command, text=text).stderr)


def time_in_passes(report: str) -> float:
    """The sum of the passes' rows in what `--mlir-timing-display=list` printed."""
    rows = _timing_rows(report)
    passes = [seconds for name, seconds in rows.items() if not _NOT_A_PASS.fullmatch(name)]
    if not passes:
        raise ToolError(f"no pass ran:\n{report}")
    return sum(passes)


def llvm_timing(tool: str, *arguments: Word, text: str = "") -> dict[str, float]:
    """The rows that `opt` or `llc` prints with `-time-passes`, by name."""
    return _timing_rows(
        capture(tool, *arguments, "-time-passes", "-o", os.devnull, text=text).stderr
    )


def llvm_pass_time(rows: str, tool: str, *arguments: Word, text: str = "") -> float:
    """The sum of the `-time-passes` rows whose whole name matches the regular expression `rows`."""
    timing = llvm_timing(tool, *arguments, text=text)
    chosen = [seconds for name, seconds in timing.items() if re.fullmatch(rows, name)]
    if not chosen:
        raise ToolError(f"{tool} has no timing row '{rows}', only: {', '.join(timing)}")
    return sum(chosen)
