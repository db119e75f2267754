"""Small kernels with chosen address offsets or literals, and what `llc` makes of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness import amdgpu
from harness.hot_path import FREE, parse
from harness.tools import run

SPACES = {"flat": 0, "global": 1, "lds": 3, "scratch": 5}
# Straight-line code, a branch for each access, branches that nest, and a loop around all.
SHAPES = ("line", "branches", "nested", "loop")


def _kernel(name: str, pointer: str, lines: Iterable[str], result: str, type_: str) -> str:
    """Each thread has `%id`, and leaves `result` in its own slot of `%out`."""
    return "\n".join(
        [
            f"llvm.func @{name}(%p: {pointer}, %out: !llvm.ptr<1>, %n: i32)",
            "    attributes {gpu.kernel, rocdl.kernel} {",
            "%id = rocdl.workitem.id.x range <i32, 0, 256> : i32",
            *lines,
            f"%slot = llvm.getelementptr %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, {type_}",
            f"llvm.store {result}, %slot : {type_}, !llvm.ptr<1>",
            "llvm.return\n}\n",
        ]
    )


def _guard(step: int, skip_to: str) -> list[str]:
    return [
        f"%bit{step} = llvm.mlir.constant({1 << step % 6} : i32) : i32",
        f"%key{step} = llvm.mlir.constant({step} : i32) : i32",
        f"%mixed{step} = llvm.add %id, %key{step} : i32",
        f"%has{step} = llvm.and %mixed{step}, %bit{step} : i32",
        f'%take{step} = llvm.icmp "sge" %has{step}, %n : i32',
        f"llvm.cond_br %take{step}, ^then{step}, {skip_to}",
        f"^then{step}:",
    ]


def accesses(
    name: str, space: str, offsets: Sequence[int], shape: str = "line", uniform: bool = False
) -> str:
    """Reads an i32 at each offset from a pointer. Under branches it updates each in place."""
    pointer = f"!llvm.ptr<{SPACES[space]}>"
    step = f"({pointer}, i32) -> {pointer}, i32"
    lines, index, total = [], "%n" if uniform else "%id", "%id"
    if shape == "loop":
        lines += ["llvm.br ^loop(%id, %id : i32, i32)", "^loop(%i: i32, %so_far: i32):"]
        index, total = "%i", "%so_far"
    lines += [f"%root = llvm.getelementptr inbounds %p[{index}] : {step}"]
    for i, offset in enumerate(offsets):
        if shape in ("branches", "nested"):
            lines += _guard(i, f"^after{i}" if shape == "branches" else "^end")
        lines += [
            f"%offset{i} = llvm.mlir.constant({offset} : i64) : i64",
            f"%at{i} = llvm.getelementptr inbounds %root[%offset{i}]",
            f"    : ({pointer}, i64) -> {pointer}, i8",
            f"%value{i} = llvm.load %at{i} : {pointer} -> i32",
            f"%sum{i} = llvm.xor {total}, %value{i} : i32",
        ]
        if shape in ("line", "loop"):
            total = f"%sum{i}"
        else:
            lines += [f"llvm.store %sum{i}, %at{i} : i32, {pointer}"]
            lines += [f"llvm.br ^after{i}", f"^after{i}:"]
    if shape == "loop":
        lines += ["%c64 = llvm.mlir.constant(64 : i32) : i32", "%next = llvm.add %i, %c64 : i32"]
        lines += ['%more = llvm.icmp "slt" %next, %n : i32']
        lines += [f"llvm.cond_br %more, ^loop(%next, {total} : i32, i32), ^end"]
    else:
        lines += ["llvm.br ^end"]
    return _kernel(name, pointer, [*lines, "^end:"], total, "i32")


def literals(
    name: str, op: str, constants: Sequence[int], bits: int = 32, shape: str = "line"
) -> str:
    """Applies `op` with each constant to a loaded value of its own."""
    type_, pointer = f"i{bits}", "!llvm.ptr<1>"
    lines = [f"%root = llvm.getelementptr %p[%id] : ({pointer}, i32) -> {pointer}, {type_}"]
    for i, constant in enumerate(constants):
        lines += _guard(i, f"^after{i}") if shape == "branches" else []
        lines += [
            f"%at{i} = llvm.getelementptr %root[{16 * i}] : ({pointer}) -> {pointer}, {type_}",
            f"%value{i} = llvm.load %at{i} : {pointer} -> {type_}",
            f"%literal{i} = llvm.mlir.constant({constant} : {type_}) : {type_}",
            f"%result{i} = llvm.{op} %value{i}, %literal{i} : {type_}",
            f"llvm.store %result{i}, %at{i} : {type_}, {pointer}",
            f"llvm.br ^after{i}",
            f"^after{i}:",
        ]
    return _kernel(name, pointer, lines, "%id", "i32")


def module(kernels: Iterable[str]) -> str:
    return "gpu.module @kernels {\n" + "".join(kernels) + "}\n"


@dataclass(frozen=True)
class Size:
    instructions: int
    """Without waits, no-ops and the return."""
    bytes: int
    vgprs: int


def sizes(source: str, chip: str) -> dict[str, Size]:
    """Each kernel after upstream's clean-up passes, `opt -O3` and `llc`."""
    assembly = "".join(amdgpu.assemble(ir, chip) for ir in amdgpu.lower(source, chip))
    found = {}
    for function in assembly.split("-- Begin function")[1:]:
        code = parse(function.partition(".amdhsa_kernel")[0])
        count = sum(not re.match(FREE, instruction.op) for instruction in code)
        size, vgprs = (
            re.findall(rf"{key} (\d+)", function)[0] for key in ("InByte =", "NumVgprs:")
        )
        found[function.split()[0]] = Size(count, int(size), int(vgprs))
    return found


def before_and_after(source: str, chip: str, size: bool) -> dict[str, tuple[Size, Size]]:
    hoisted = run("gpu-opt", f"--hoist-constants=chipset={chip} size={int(size)}", text=source)
    before, after = sizes(source, chip), sizes(hoisted, chip)
    return {name: (before[name], after[name]) for name in before}


def examples() -> list[str]:
    """One kernel for each situation that the documentation shows."""
    word, pair = 0x12345679, 0x123456789ABCDEF1
    return [
        accesses("lds_below_zero", "lds", range(-4000, -2400, 200)),
        accesses("lds_above_the_field", "lds", range(70000, 71600, 200)),
        accesses("scratch_above_the_field", "scratch", range(70000, 71600, 200)),
        accesses("global_in_eight_blocks", "global", range(1000000, 1004160, 520), "branches"),
        accesses("global_in_one_block", "global", range(1000000, 1004160, 520)),
        accesses("global_at_a_round_offset", "global", range(2**20, 2**20 + 1600, 200)),
        literals("one_literal_in_six_multiplies", "mul", [word] * 6),
        literals("six_nearby_literals_in_multiplies", "mul", range(word, word + 48, 8)),
        literals("one_wide_literal_in_four_blocks", "xor", [pair] * 4, 64, "branches"),
        literals("six_nearby_wide_literals", "xor", range(pair, pair + 48, 8), 64),
    ]
