"""Runs straight-line kernels as `llc` compiled them, on a model of cayman.

    cayman.py SOURCE.mlir < ASSEMBLY

A line `// run: @kernel(1, 2) == 3` in the source gives the 32-bit arguments that follow the output
pointer, and the word that the kernel must leave there. Each byte of constant buffer 1 holds the low
bits of its own address.
"""

import re
import struct
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness.r600 import functions

WORD = 0xFFFFFFFF
ONE = 0x3F800000
OUTPUT = 0x1000
INLINE = {"0.0": 0, "0.5": 0x3F000000, "1.0": ONE, "1": 1}


def signed(x: int) -> int:
    return x - (x >> 31 << 32)


def real(x: int) -> float:
    return float(struct.unpack("<f", struct.pack("<I", x))[0])


def compare(name: str, a: int, b: int) -> bool:
    relation, _, kind = name.partition("_")
    view: Callable[[int], float] = {"INT": signed, "UINT": float}.get(kind, real)
    x, y = view(a), view(b)
    return {"E": x == y, "NE": x != y, "GT": x > y, "GE": x >= y}[relation]


OPERATIONS: dict[str, Callable[..., int]] = {
    "MOV": lambda a: a,
    "MOVA_INT": lambda a: a,
    "NOT_INT": lambda a: ~a,
    "ADD_INT": lambda a, b: a + b,
    "SUB_INT": lambda a, b: a - b,
    "AND_INT": lambda a, b: a & b,
    "OR_INT": lambda a, b: a | b,
    "XOR_INT": lambda a, b: a ^ b,
    "LSHL": lambda a, n: a << (n & 31),
    "LSHR": lambda a, n: a >> (n & 31),
    "ASHR": lambda a, n: signed(a) >> (n & 31),
    "MUL_UINT24": lambda a, b: (a & 0xFFFFFF) * (b & 0xFFFFFF),
    "BIT_ALIGN_INT": lambda high, low, n: (high << 32 | low) >> (n & 31),
    "BFE_UINT": lambda a, at, width: a >> (at & 31) & ((1 << (width & 31)) - 1),
    "BFI_INT": lambda mask, a, b: a & mask | b & ~mask,
}


def compute(name: str, operands: list[int]) -> int:
    if name.startswith("SET"):
        return compare(name[3:], *operands) * (WORD if "_" in name else ONE)
    if name.startswith("CND"):
        return operands[1] if compare(name[3:], operands[0], 0) else operands[2]
    return OPERATIONS[name](*operands) & WORD


class Machine:
    def __init__(self, arguments: list[int]) -> None:
        parameters = struct.pack(f"<{10 + len(arguments)}I", *[1] * 9, OUTPUT, *arguments)
        self.buffers = [parameters, bytes(range(256))]
        # Registers start as garbage, so a result that depends on an unwritten one shows.
        self.registers: dict[str, int] = defaultdict(lambda: 0xDEADBEEF)
        self.memory: dict[int, int] = defaultdict(int)

    def constant(self, buffer: int, address: int, size: int = 4) -> int:
        return int.from_bytes(self.buffers[buffer][address : address + size], "little")

    def register(self, name: str) -> str:
        if indexed := re.fullmatch(r"T\((\d+) \+ AR\.x\)(\..)\+", name):
            return f"T{int(indexed[1]) + self.registers['AR.x']}{indexed[2]}"
        return name

    def read(self, operand: str, literals: list[int], header: str) -> int:
        if cached := re.fullmatch(r"(KC\d)\[(\d+)\]\.(.)", operand):
            buffer, first = re.findall(rf"{cached[1]}\[CB(\d+):(\d+)", header)[0]
            row = int(first) + int(cached[2])
            return self.constant(int(buffer), 16 * row + 4 * "XYZW".index(cached[3]))
        if operand.startswith("literal."):
            return literals["xyzw".index(operand[-1])] & WORD
        if operand in INLINE:
            return INLINE[operand]
        if not re.match(r"T|PV", operand):
            sys.exit(f"the model has no operand {operand}")
        return self.registers[self.register(operand)]

    def alu_clause(self, clause: str, header: str) -> None:
        # A star ends a group of instructions that run at once; its literals follow it.
        for group, numbers in re.findall(r"((?:.*\n)*?.* \* .*\n)((?:\t-?\d.*\n)*)", clause):
            literals = [int(number) for number in re.findall(r"(-?\d+)\(", numbers)]
            writes = {}
            for name, rest in re.findall(r"(\w+) [ *] (.*)", group):
                target, *sources = [word.strip() for word in rest.split(",") if word.strip()]
                sources = [word for word in sources if not word.startswith("BS:")]
                value = compute(name, [self.read(word, literals, header) for word in sources])
                place = self.register(target.removesuffix(" (MASKED)"))
                writes[f"PV.{place[-1].upper()}"] = value
                if place == "AR.x" or "MASKED" not in target:
                    writes[place] = value
            self.registers.update(writes)

    def fetch_clause(self, clause: str) -> None:
        for kind, target, source, offset in re.findall(r"READ_(\w+) (\S+), (\S+), (\d+)", clause):
            address = self.registers[source] + int(offset)
            if kind == "eg":
                for lane, channel in enumerate("XYZW"):
                    self.registers[f"{target}.{channel}"] = self.constant(
                        1, 16 * address + 4 * lane
                    )
            else:
                self.registers[target] = self.constant(0, address, int(kind) // 8)

    def run(self, code: str) -> int:
        control, *rest = re.split(r"\t\w+ clause starting at (\d+):\n", code)
        clauses = dict(zip(rest[::2], rest[1::2], strict=True))
        for line in control.splitlines():
            if start := re.match(r"\t(ALU|TEX) \d+,? @(\d+)", line):
                if start[1] == "ALU":
                    self.alu_clause(clauses[start[2]], line)
                else:
                    self.fetch_clause(clauses[start[2]])
            elif store := re.search(r"(MSKOR|STORE_DWORD) (T\d+)(\.X)?\w*, (\S+)", line):
                index = self.registers[store[4]]
                mask = self.registers[f"{store[2]}.W"] if store[1] == "MSKOR" else WORD
                self.memory[index] = self.memory[index] & ~mask | self.registers[f"{store[2]}.X"]
        return self.memory[OUTPUT // 4]


def main() -> None:
    code = functions(sys.stdin.read())
    calls = re.findall(
        r"^// run: @(\w+)\((.*)\) == (\S+)$", Path(sys.argv[1]).read_text(), re.MULTILINE
    )
    wrong = []
    for name, arguments, expected in calls:
        got = Machine([int(word, 0) for word in re.findall(r"\w+", arguments)]).run(code[name])
        if got != int(expected, 0):
            wrong.append(f"@{name}({arguments}) gives {got:#x}, expected {expected}")
    if wrong or not calls:
        sys.exit("\n".join(wrong) or "there are no run lines")


main()
