"""Every pass on random programs.

The programs come from the generator of the random tests, and are the same for a pass and its peer.
"""

import functools
import itertools
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from harness import measure
from harness.generic_ops import DIALECTS, Type
from harness.random_programs import Generator
from harness.report import milliseconds, paragraph, table, times
from harness.tools import capture, run

from bench.hoisting import LLVM_ROWS
from bench.legalize import CHIP, GLOBAL_ISEL
from bench.r600 import LEGALIZATION

WIDTHS = [8, 16, 32, 32, 32, 64]
PIECE_LENGTH = 12
PIECES = 1000
# Threads need more work than the peers have time for.
THREADED_PIECES = 4000
LOWERING = "--convert-scf-to-cf", "--convert-to-llvm"
POINTER = "!llvm.ptr<1>"
FEW, MANY, HUGE = "small file", "many functions", "one function"


class Piece(Generator):
    """Random ops between loads and stores, so that pieces can follow each other in a function."""

    def branch(self, ty: Type, depth: int) -> None:
        """A branch on poison would let LLVM drop all the pieces after it."""
        self.values = [v for v in self.values if v.type != Type("i1") or v in self.arguments]
        super().branch(ty, depth)

    def body(self, number: int) -> str:
        lines, offsets = self.writer.lines, itertools.count(16 * 16 * number, 16)

        def address() -> str:
            offset = next(offsets)
            signature = f"({POINTER}) -> {POINTER}, i8"
            lines.append(f"%p{offset} = llvm.getelementptr %memory[{offset}] : {signature}")
            return f"%p{offset}"

        for name, ty in self.arguments:
            lines.append(f"{name} = llvm.load volatile {address()} : {POINTER} -> {ty}")
        for count in range(1, PIECE_LENGTH + 1):
            self.step(depth=0)
            if count % 4 == 0:
                name, ty = self.values[-1]
                lines.append(f"llvm.store volatile {name}, {address()} : {ty}, {POINTER}")
        return "\n".join([*lines, ""]).replace("%v", f"%n{number}v").replace("^v", f"^n{number}v")


def pieces(dialect: str) -> Iterator[Piece]:
    """Memory holds no `index`, and R600 has no vectors of booleans in it."""
    drawn = (Piece(f"wide {seed}", dialect, WIDTHS, seed % 7 == 0) for seed in itertools.count())
    return (p for p in drawn if not p.bool.lanes and Type("index") not in p.integers)


@functools.cache
def source(dialect: str, shape: str, count: int = PIECES) -> str:
    numbered = zip(range(2 if shape == FEW else count), pieces(dialect), strict=False)
    bodies = [piece.body(number) for number, piece in numbered]
    text = "".join(
        f"llvm.func amdgpu_kernelcc @k{number}(%memory: {POINTER}) {{\n{body}llvm.return\n}}\n"
        for number, body in enumerate(["".join(bodies)] if shape == HUGE else bodies)
    )
    return run("mlir-opt", *(LOWERING if dialect == "llvm" else ()), text=text)


@functools.cache
def llvm_ir(text: str) -> str:
    return run("mlir-translate", "--mlir-to-llvmir", text=run("mlir-opt", *LOWERING, text=text))


class Peer(NamedTuple):
    name: str
    command: tuple[str, ...]
    # The rows of `-time-passes` that count. Without them the peer is a pass of MLIR.
    rows: str = ""

    def time(self, text: str, whole_process: bool) -> float:
        tool, *flags = self.command
        text = llvm_ir(text) if self.rows else text
        if whole_process:
            return measure.cpu_time(*self.command, "-o", os.devnull, text=text)
        if self.rows:
            return measure.llvm_pass_time(self.rows, tool, *flags, text=text)
        return measure.mlir_pass_time(*flags, text=text, tool=tool)


CANONICALIZE = Peer("`--canonicalize`", ("mlir-opt", "--canonicalize"))
AMDGPU, R600 = f"--legalize-amdgpu=chipset={CHIP}", "--legalize-r600=chipset=cypress"


class Row(NamedTuple):
    flag: str
    peer: Peer
    # The pass that makes this one's input.
    after: str = ""

    @property
    def name(self) -> str:
        return f"`{self.flag.partition('=')[0]}`"

    def input(self, text: str) -> str:
        return run("gpu-opt", self.after, text=text) if self.after else text


ROWS = [
    Row(
        f"--gpu-combine=chipset={CHIP}",
        Peer("InstCombine", ("opt", "-passes=instcombine<no-verify-fixpoint>"), "InstCombinePass"),
    ),
    Row(
        f"--hoist-constants=chipset={CHIP}",
        Peer("`consthoist`", ("opt", "-passes=consthoist", "-mtriple=x86_64"), LLVM_ROWS),
    ),
    Row(AMDGPU, Peer("Legalizer", ("llc", *GLOBAL_ISEL), "Legalizer")),
    Row(R600, Peer("DAG legalizing", ("llc", "-mtriple=r600", "-mcpu=cypress"), LEGALIZATION)),
    Row(
        f"--specialize-index-math=chipset={CHIP}",
        Peer("`--int-range-optimizations`", ("mlir-opt", "--int-range-optimizations")),
    ),
    Row(f"--optimize-amdgpu=chipset={CHIP}", CANONICALIZE),
    Row("--convert-amdgcn-to-llvm", CANONICALIZE, AMDGPU),
    Row("--convert-r600-to-llvm", CANONICALIZE, R600),
    Row("--emulate-target-ops", CANONICALIZE, AMDGPU),
]


@functools.cache
def peer_time(peer: Peer, text: str, whole_process: bool) -> float:
    return measure.best_of(lambda: peer.time(text, whole_process), runs=3 if whole_process else 1)


def cell(row: Row, dialect: str, shape: str) -> str:
    text, whole_process = source(dialect, shape), shape == FEW
    given = row.input(text)
    own: Callable[[], float] = (
        functools.partial(measure.cpu_time, "gpu-opt", row.flag, "-o", os.devnull, text=given)
        if whole_process
        else functools.partial(measure.mlir_pass_time, row.flag, text=given)
    )
    seconds = measure.best_of(own)
    return f"{milliseconds(seconds)}, {peer_time(row.peer, text, whole_process) / seconds:.1f}x"


def against_peers() -> None:
    paragraph(
        "Each cell has gpu-opt's time and how many times as long the peer takes, on one thread. A "
        "small file counts the whole process; the others count the pass, on about "
        f"{source('arith', MANY).count(chr(10)):,} ops. LLVM's passes do more than their "
        "counterparts here. A pass that mirrors none stands beside one of upstream MLIR, on the "
        "program before legalizing."
    )
    shapes = FEW, MANY, HUGE
    for dialect in DIALECTS:
        rows = [[r.name, r.peer.name, *(cell(r, dialect, s) for s in shapes)] for r in ROWS]
        table([f"on `{dialect}`", "peer", *shapes], rows)


def two_threads(flag: str, text: str) -> float:
    """MLIR starts a thread for each core that it may use."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    command = ("taskset", "--cpu-list", cores, "gpu-opt", flag, *measure.TIME_PASSES_ALONE)
    return measure.time_in_passes(capture(*command, text=text).stderr)


def threads() -> None:
    paragraph(f"Pass time on {THREADED_PIECES:,} functions in `arith`.")
    rows = []
    for row in ROWS:
        text = row.input(source("arith", MANY, THREADED_PIECES))
        ways = measure.mlir_pass_time, two_threads
        measures = [functools.partial(way, row.flag, text=text) for way in ways]
        one, two = measure.best_of_each(measures, 11)
        rows.append([row.name, milliseconds(one), milliseconds(two), times(one / two)])
    table(["pass", "one thread", "two threads", "speed-up"], rows)


def main() -> None:
    against_peers()
    threads()
