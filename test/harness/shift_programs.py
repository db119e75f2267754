"""Seeded small functions in LLVM IR that return a shift.

Each draws its amounts and masks from two numbers, and reuses its values, so that ops relate to each
other about as often as in code that was written for a purpose.
"""

import argparse
import random
from typing import NamedTuple

SHIFTS = ["shl", "lshr", "ashr"]
WIDTHS = [8, 8, 16, 32, 32, 32, 32, 64, 64, 5, 19, 37, 128]
FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl"], ("nuw", "nsw", "nuw nsw")),
    **dict.fromkeys(["lshr", "ashr", "udiv", "sdiv"], ("exact",)),
    "or": ("disjoint",),
}
PREDICATES = ["eq", "ne", "slt", "sgt", "ult", "ugt"]


class Value(NamedTuple):
    text: str
    width: int


class Function:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.width = rng.choice(WIDTHS)
        self.other_width = rng.choice([width for width in WIDTHS if width != self.width])
        self.lanes = rng.choice([0, 0, 0, 2, 3])
        self.lane_style = rng.choice(["splat", "splat", "poison", "varied"])
        self.amounts = [rng.randrange(1, self.width) for _ in range(2)]
        self.arguments: dict[str, Value] = {}
        self.values: list[Value] = []
        self.lines: list[str] = []
        self.result = self.shift(self.width, rng.choice([1, 1, 2, 2, 2, 3]))

    def type(self, width: int) -> str:
        return f"<{self.lanes} x i{width}>" if self.lanes else f"i{width}"

    def typed(self, value: Value) -> str:
        return f"{self.type(value.width)} {value.text}"

    def text(self, name: str) -> tuple[str, set[str]]:
        """The definition, and the declarations that it needs."""
        arguments = ", ".join(map(self.typed, self.arguments.values()))
        lines, declarations = [], set()
        for line, value in zip(self.lines, self.values, strict=True):
            lines.append(line)
            if value != self.result and self.rng.random() < 0.08:
                callee = f"@use{self.lanes}x{value.width}"
                lines.append(f"call void {callee}({self.typed(value)})")
                declarations.add(f"declare void {callee}({self.type(value.width)})\n")
        body = "".join(f"  {line}\n" for line in [*lines, f"ret {self.typed(self.result)}"])
        return f"define {self.type(self.width)} @{name}({arguments}) {{\n{body}}}\n", declarations

    def emit(self, text: str, width: int) -> Value:
        self.values.append(Value(f"%v{len(self.values)}", width))
        self.lines.append(f"{self.values[-1].text} = {text}")
        return self.values[-1]

    def argument(self, name: str, width: int) -> Value:
        return self.arguments.setdefault(f"{name}{width}", Value(f"%{name}{width}", width))

    def constant(self, number: int, width: int) -> Value:
        def lane(number: int) -> str:
            half = 1 << (width - 1)
            return str((number + half) % (2 * half) - half)

        if not self.lanes:
            return Value(lane(number), width)
        lanes = [lane(number)] * self.lanes
        if self.lane_style == "poison" and self.rng.random() < 0.7:
            lanes[1] = "poison"
        elif self.lane_style == "varied" and 1 < number != width - 1:
            lanes[1] = lane(number - 1)
        return Value(f"<{', '.join(f'i{width} {text}' for text in lanes)}>", width)

    def count(self, width: int) -> int:
        gap = abs(self.width - self.other_width)
        options = [*self.amounts * 3, 1, width - 1, width - 1, width - self.amounts[0], gap]
        return self.rng.choice([n for n in options if 0 < n < width] or [1])

    def number(self, width: int) -> Value:
        power, small = 1 << self.count(width), self.rng.randrange(2, 100)
        options = [power, power - 1, -power, power + 1, small, -small, small * power, 1, -1]
        return self.constant(self.rng.choice([*options, 1 << (width - 1)]), width)

    def binary(self, op: str, left: Value, right: Value) -> Value:
        flags = self.rng.choice(FLAGS[op]) + " " if op in FLAGS and self.rng.random() < 0.3 else ""
        return self.emit(f"{op} {flags}{self.typed(left)}, {right.text}", left.width)

    def resized(self, value: Value, width: int) -> Value:
        cast = "trunc" if value.width > width else self.rng.choice(["zext", "sext"])
        return self.emit(f"{cast} {self.typed(value)} to {self.type(width)}", width)

    def amount(self, width: int) -> Value:
        if self.rng.random() < 0.62:
            return self.constant(self.count(width), width)
        n = self.argument(self.rng.choice("nnnm"), width)
        match self.rng.randrange(14):
            case 0:
                return self.binary("sub", self.constant(width - self.rng.randrange(2), width), n)
            case 1:
                step = self.rng.choice([-1, 1]) * self.count(width)
                return self.binary("add", n, self.constant(step, width))
            case 2:
                op = self.rng.choice(["and", "and", "or", "xor", "urem", "srem"])
                return self.binary(op, n, self.constant(self.count(width), width))
            case 3 if width > 8:
                return self.resized(self.argument("n", 8), width)
            case 4 if self.rng.random() < 0.5:
                return self.value(width, 1)
        return n

    def shift(self, width: int, depth: int) -> Value:
        shifted = self.number(width) if self.rng.random() < 0.12 else self.value(width, depth)
        is_constant = shifted.text[0] != "%"
        amount = self.amount(width)
        while is_constant and amount.text[0] != "%":
            amount = self.amount(width)
        return self.binary(self.rng.choice(SHIFTS), shifted, amount)

    def condition(self, width: int, depth: int) -> Value:
        if self.rng.random() < 0.5:
            return self.argument(self.rng.choice("pq"), 1)
        left = self.value(width, depth - 1)
        right = self.rng.choice([self.constant(0, width), self.operand(width, 0)])
        return self.emit(f"icmp {self.rng.choice(PREDICATES)} {self.typed(left)}, {right.text}", 1)

    def operand(self, width: int, depth: int) -> Value:
        if self.rng.random() < 0.55:
            return self.number(width)
        return self.value(width, self.rng.randrange(depth + 1))

    def value(self, width: int, depth: int) -> Value:
        rng = self.rng
        if depth <= 0:
            earlier = [value for value in self.values if value.width == width]
            is_reused = earlier and rng.random() < 0.15
            return rng.choice(earlier) if is_reused else self.argument(rng.choice("xxyz"), width)
        kinds = {"shift": 30, "logic": 22, "sum": 14, "product": 8, "cast": 14}
        kinds |= {"select": 5, "truth": 3, "unary": 4, "call": 4}
        match rng.choices(list(kinds), list(kinds.values()))[0]:
            case "shift":
                return self.shift(width, depth - 1)
            case "cast":
                source = self.other_width if width == self.width else self.width
                return self.resized(self.value(source, depth - 1), width)
            case "truth":
                return self.resized(self.condition(width, depth), width)
            case "select":
                parts = [self.condition(width, 1), *(self.operand(width, depth - 1) for _ in "ab")]
                return self.emit(f"select {', '.join(map(self.typed, parts))}", width)
            case "unary":
                x = self.value(width, depth - 1)
                if rng.random() < 0.5:
                    return self.binary("xor", x, self.constant(-1, width))
                return self.binary("sub", self.constant(0, width), x)
            case "call":
                return self.call(width, depth)
            case "logic":
                op = rng.choice(["and", "and", "or", "xor"])
            case "sum":
                op = rng.choice(["add", "add", "sub"])
            case _:
                op = rng.choice(["mul", "mul", "mul", "udiv", "sdiv", "urem", "srem"])
        operands = [self.value(width, depth - 1), self.operand(width, depth - 1)]
        return self.binary(op, *(operands[::-1] if rng.random() < 0.25 else operands))

    def call(self, width: int, depth: int) -> Value:
        names = ["ctlz", "cttz", "ctpop", "abs", "umin", "umax", "smin", "smax"]
        name = self.rng.choice(names + ["bswap"] * 2 * (width % 16 == 0))
        arguments = [self.typed(self.value(width, depth - 1))]
        if name in ("ctlz", "cttz", "abs"):
            arguments.append(f"i1 {self.rng.choice(['true', 'false'])}")
        elif name[1] == "m":
            arguments.append(self.typed(self.operand(width, depth - 1)))
        return self.emit(f"call {self.type(width)} @llvm.{name}({', '.join(arguments)})", width)


def module(seed: int, count: int) -> str:
    functions = [Function(random.Random(f"{seed} {n}")).text(f"f{n}") for n in range(count)]
    declarations = sorted(set().union(*(needed for _, needed in functions)))
    return "".join([*declarations, *(text for text, _ in functions)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    print(module(options.seed, options.count), end="")
