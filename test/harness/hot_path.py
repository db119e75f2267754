"""Finds the path that a converged wave takes through AMD GPU assembly, and what it costs."""

import functools
import math
import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

# Instructions that take no issue slot, and the two markers.
FREE = r"label|header|s_(wait|nop|delay_alu|clause|endpgm|sendmsg|set_inst_prefetch)"
MEMORY = r"(?:global|flat|buffer)_"

_SLOTS = [(FREE, 0), (r"v_(rcp|rsq|sqrt|exp|log|sin|cos)_", 4)]
_SLOW_WIDE_SLOTS = [(r"v_(mul_(lo|hi)_[ui]32|mad_(co_)?[ui]64)", 4), (r"v_\w+_[biuf]64", 2)]
# LLVM's scheduling model runs wide multiplies and 64-bit ops at full rate on these chips.
_FULL_RATE_CHIPS = ("gfx90a", "gfx942", "gfx950")

_MASK_LOGIC: dict[str, Callable[[bool, bool], bool]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "mov": operator.and_,
    "andn2": operator.gt,
    "orn2": operator.ge,
}
# Stands beside loop headers in the set of what a path has visited, once it has loaded.
_LOADED = -1

# The registers known to hold all lanes (true) or no lane (false).
Masks = dict[str, bool]


class Instruction(NamedTuple):
    op: str
    """A mnemonic, "header" where a loop starts, or "label" where any other block does."""
    args: list[str]
    in_loop: bool

    @property
    def is_marker(self) -> bool:
        return self.op in ("label", "header")

    @property
    def stored_bytes(self) -> int:
        op = re.sub(r"dword(?:x(\d))?", lambda m: f"b{32 * int(m[1] or 1)}", self.op)
        store = re.match(rf"{MEMORY}(?:store|atomic)\D*(\d*)", op.replace("short", "b16"))
        return int(store[1] or 8) // 8 if store else 0


def parse(assembly: str) -> list[Instruction]:
    code, in_loop = [], False
    # A block's loop comment may continue on the lines after its label.
    for line in re.sub(r"\n {8,};", " ;", assembly).splitlines():
        if block := re.match(r"(\.LBB\w+|; %bb\.\d+):", line):
            in_loop = "Loop" in line
            marker = "header" if "Loop Header" in line else "label"
            code.append(Instruction(marker, [block[1]], in_loop))
        elif instruction := re.match(r"\t([a-z]\w+) ?([^;]*)", line):
            args = re.sub(r"\b(exec|vcc)_lo", r"\1", instruction[2]).strip().split(", ")
            code.append(Instruction(instruction[1].replace("_not1", "n2"), args, in_loop))
    return code


def issue_slots(path: Iterable[Instruction], chip: str) -> int:
    table = _SLOTS if chip in _FULL_RATE_CHIPS else _SLOTS + _SLOW_WIDE_SLOTS
    return sum(next((n for pattern, n in table if re.match(pattern, i.op)), 1) for i in path)


def _overlap(a: str, b: str) -> bool:
    x, y = ([int(n) for n in re.findall(r"\d+", r) if r[0] == "s"] for r in (a, b))
    return x[0] <= y[-1] and y[0] <= x[-1] if x and y else a == b != "exec"


def _masks_after(instruction: Instruction, masks: Masks) -> list[Masks]:
    """Every state that the lane masks can be in after one instruction."""
    op, args = instruction.op, instruction.args
    if op.startswith("v_cmpx"):
        return [masks | {"exec": lanes} for lanes in {masks["exec"], False}]

    has_carry_out = re.match(r"v_.*(_co_|mad_.64|div_scale)", op)
    written = args[: 2 if has_carry_out else int("s_cmp" not in op)]
    kept = {r: lanes for r, lanes in masks.items() if not any(_overlap(r, w) for w in written)}
    logic = re.fullmatch(rf"s_({'|'.join(_MASK_LOGIC)})(_saveexec)?_b(32|64)", op)
    if not logic:
        return [kept]

    known = masks | {"0": False, "-1": True}
    target, sources = ("exec", (args[1], "exec")) if logic[2] else (args[0], (args[1], args[-1]))
    if target != "exec" and not known.keys() & set(sources):
        return [kept]
    if logic[2]:
        kept[args[0]] = masks["exec"]
    xs, ys = ([known[source]] if source in known else [False, True] for source in sources)
    results = {_MASK_LOGIC[logic[1]](x, y) for x in xs for y in ys}
    return [kept | {target: lanes} for lanes in results]


def hot_path(code: list[Instruction], chip: str) -> list[Instruction]:
    """The cheapest feasible path that stores the most bytes, loads, and takes each loop once."""
    labels = {i.args[0]: pc for pc, i in enumerate(code) if i.is_marker}

    def successors(pc: int, masks: Masks) -> list[int]:
        jump = re.fullmatch(r"s_c?branch(_(exec|vcc)?(\w+))?", code[pc].op)
        if not jump:
            return [pc + 1]
        taken = [masks[jump[2]] == (jump[3] == "nz")] if jump[2] in masks else [True, False]
        return list({labels[code[pc].args[0]] if t or not jump[1] else pc + 1 for t in taken})

    def opens_if_without_else(pc: int) -> bool:
        has_else = any(i.op.startswith("s_xor") for i in code[pc + 1 : pc + 4])
        return bool(re.match("s_and_saveexec|v_cmpx", code[pc].op)) and not has_else

    @functools.cache
    def walk(
        pc: int, frozen: frozenset[tuple[str, bool]], visited: frozenset[int]
    ) -> tuple[float, int, list[Instruction]]:
        """The best path from `pc` on, as (negated work, issue slots, instructions)."""
        work, trail, ways = 0, list[Instruction](), [(pc, frozen)]
        while len(ways) == 1:
            pc, masks = ways[0][0], dict(ways[0][1])
            if pc in visited:
                return math.inf, issue_slots(trail, chip), trail
            if pc == len(code) or code[pc].op == "s_endpgm":
                return -work - len(visited), issue_slots(trail, chip), trail

            instruction = code[pc]
            trail.append(instruction)
            work += instruction.stored_bytes * masks["exec"]
            if instruction.op == "header":
                visited |= {pc}
            elif masks["exec"] and re.match(f"{MEMORY}load", instruction.op):
                visited |= {_LOADED}
            states = _masks_after(instruction, masks)
            if opens_if_without_else(pc):
                states = [max(states, key=lambda state: state["exec"])]
            ways = [(n, frozenset(s.items())) for n in successors(pc, masks) for s in states]
        score, slots, rest = min(walk(n, state, visited) for n, state in ways)
        return score - work, slots + issue_slots(trail, chip), trail + rest

    return walk(0, frozenset({("exec", True)}), frozenset())[2]
