"""Scale: time and memory up to a million ops.

`python -m bench.scale OPS [SHAPE...]` measures at another size, with the tools on the PATH.
"""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from harness.large_programs import SHAPES, program
from harness.measure import TIME_PASSES, time_in_passes
from harness.report import paragraph, table, times
from harness.tools import ToolError, Word, run

OPS = 1_000_000
# The second and later passes of a group read what its first one wrote.
GROUPS = [
    ["gpu-combine"],
    ["hoist-constants"],
    ["specialize-index-math"],
    ["optimize-amdgpu"],
    ["legalize-amdgpu", "convert-amdgcn-to-llvm", "emulate-target-ops"],
    ["legalize-r600", "convert-r600-to-llvm"],
]
PASSES = [name for group in GROUPS for name in group]
HEADINGS = {
    "chain": "one chain",
    "loop": "one chain in a loop",
    "uses": "one value, a million uses",
    "blocks": "10,000 blocks",
    "kernels": "4,000 kernels and launches",
}


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


class Result(NamedTuple):
    seconds: float
    growth: float
    memory_ratio: float


def peak_memory(*command: Word) -> tuple[int, str]:
    """The most bytes that a command held, and its standard error."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise ToolError(f"{' '.join(map(str, command))}: wait status {status}\n{errors[:2000]}")
    return usage.ru_maxrss * 1024, errors


def apply(name: str, source: Path, output: Word) -> Cost:
    flags = (f"--{name}", *TIME_PASSES, "--mlir-disable-threading")
    peak, report = peak_memory("gpu-opt", *flags, source, "-o", output)
    return Cost(time_in_passes(report), peak)


@functools.cache
def memory_to_copy(source: Path) -> int:
    """What `mlir-opt` needs to read and print a file. The plugin only lends it the target dialects."""
    plugin = Path(shutil.which("gpu-opt") or "").with_name("libgpu_opt_plugin.so")
    flags = (f"--load-dialect-plugin={plugin}", "--mlir-disable-threading")
    return peak_memory("mlir-opt", *flags, source, "-o", os.devnull)[0]


@functools.cache
def op_count(path: Path) -> int:
    with path.open("rb") as lines:
        return sum(1 for _ in lines)


class Shape:
    """The measurements on one shape, whose files live in `directory`."""

    def __init__(self, name: str, directory: Path) -> None:
        self.name, self.directory = name, directory

    def source(self, ops: int) -> Path:
        path = self.directory / f"{ops}.mlir"
        if not path.exists():
            with path.open("w") as file:
                file.writelines(program(self.name, ops))
        return path

    def output(self, name: str, source: Path) -> Path:
        return source.with_stem(f"{source.stem}-{name}")

    def input_size(self, first: str, ops: int) -> int:
        """The size from which `first` makes about `ops` ops, if it expands its input."""
        sample = self.source(2400)
        apply(first, sample, self.output(first, sample))
        return ops // max(1, round(op_count(self.output(first, sample)) / op_count(sample)))

    def measure(self, group: list[str], ops: int) -> Iterator[Result]:
        size = self.input_size(group[0], ops)
        sources = [self.source(size // 10), self.source(size)]
        for name in group:
            outputs = [self.output(name, source) for source in sources]
            small, large = map(functools.partial(apply, name), sources, outputs)
            larger = max(sources[1], outputs[1], key=op_count)
            ratio = large.peak_bytes / memory_to_copy(larger)
            yield Result(large.seconds, large.seconds / small.seconds, ratio)
            if name == group[0]:
                sources = outputs


def results_on(shape: str, ops: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as directory:
        files = Shape(shape, Path(directory))
        return [result for group in GROUPS for result in files.measure(group, ops)]


def report(ops: int, shapes: list[str]) -> None:
    with ThreadPoolExecutor(2) as pool:
        columns = list(pool.map(functools.partial(results_on, ops=ops), shapes))
    header = ["pass", *(HEADINGS[shape] for shape in shapes)]
    rows = [(f"`--{name}`", results) for name, *results in zip(PASSES, *columns, strict=True)]
    paragraph(
        f"Pass time on {ops:,} ops, on one thread, and its growth from {ops // 10:,} (10x is "
        "linear). A pass that expands its input gets the input that expands to about that size."
    )
    table(header, ([n, *(f"{r.seconds:.2f} s, {r.growth:.0f}x" for r in row)] for n, row in rows))
    paragraph(
        "Peak memory of the process, against that of `mlir-opt` reading and printing the larger of "
        "input and output."
    )
    table(header, ([name, *(times(r.memory_ratio) for r in row)] for name, row in rows))


def main() -> None:
    run("cargo", "build", "--release", "--workspace", "--lib")
    report(OPS, list(SHAPES))


if __name__ == "__main__":
    report(int(sys.argv[1]), sys.argv[2:] or list(SHAPES))
