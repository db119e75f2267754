"""Prints seeded random loop-free functions on integers, floats and vectors.

Operands are mostly recent values and constants come from the edges, so that the shapes which
rewrites look for turn up often. A function may be poison or undefined on some inputs.
"""

import argparse
import random

from harness.generic_ops import (
    DIALECTS,
    FLOAT_PREDICATES,
    INT_PREDICATES,
    Type,
    Value,
    Writer,
    can_spell,
)

WIDTHS = [1, 2, 3, 4, 7, 8, 8, 16, 16, 19, 32, 32, 32, 64, 64, 128]
SHIFTS = ["shl", "lshr", "ashr"]
COMMON = ["add", "add", "sub", "and", "and", "or", "xor", "mul"]
RARE = ["umin", "umax", "smin", "smax", "udiv", "sdiv", "urem", "srem"]
FLOAT_BINARY = ["fadd", "fsub", "fmul", "fmul"]
FLOATS = [0.0, -0.0, 1.0, -2.5, 0.125, 1024.0, float("inf"), float("nan")]
FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl", "trunc"], ("nsw", "nuw")),
    **dict.fromkeys(["lshr", "ashr", "udiv", "sdiv"], ("exact",)),
    **dict.fromkeys([*FLOAT_BINARY, *FLOAT_PREDICATES], ("nnan", "nsz")),
    "or": ("disjoint",),
    "zext": ("nneg",),
}


class Generator:
    """One function."""

    def __init__(self, seed: str, dialect: str, widths: list[int], floats: bool) -> None:
        self.random = rng = random.Random(seed)
        self.writer = Writer(dialect)
        lanes = rng.choice([0, 0, 0, 2])
        elements = [f"i{rng.choice(widths)}" for _ in range(rng.choice([1, 1, 2, 3]))]
        if dialect == "arith" and rng.random() < 0.15:
            elements[0] = "index"
        self.integers = [Type(element, lanes) for element in elements]
        self.bool = Type("i1", lanes)
        self.float = Type(rng.choice(["f16", "f32"]), lanes) if floats else None
        self.flag_rate = rng.choice([0, 0.1, 0.3])
        self.amounts = [rng.randrange(1, 1 << rng.randint(1, 6)) for _ in range(2)]
        types = [*self.integers, *self.integers[:1] * 2, self.bool, Type("i1")]
        types += [self.float] * 2 if self.float else []
        self.arguments = [self.writer.fresh(ty) for ty in types]
        self.values = list(self.arguments)

    def text(self, name: str, length: int) -> str:
        for _ in range(length):
            self.step(depth=0)
        results = [self.values[-1], *self.random.sample(self.values, self.random.choice([0, 1, 2]))]
        return self.writer.function(name, self.arguments, results)

    def number(self, ty: Type) -> float:
        if ty.is_float:
            return self.random.choice(FLOATS)
        bit = 1 << self.amount(ty)
        edges = [0, 1, -1, 2, ty.width, ty.width - 1, 1 << (ty.width - 1), bit, bit - 1, bit + 1]
        return self.random.choice([*edges, -bit, self.random.getrandbits(ty.width)])

    def amount(self, ty: Type) -> int:
        first = self.amounts[0]
        near = [*self.amounts, first, ty.width - first, ty.width - 1, self.random.randrange(32)]
        return self.random.choice(near) % ty.width

    def constant(self, ty: Type, is_amount: bool = False) -> Value:
        count = ty.lanes if ty.lanes and self.random.random() < 0.3 else 1
        draw = self.amount if is_amount else self.number
        return self.writer.constant([draw(ty) for _ in range(count)], ty)

    def value(self, ty: Type) -> Value:
        """The latest value of a type, or with less and less chance an earlier one."""
        known = [value for value in reversed(self.values) if value.type == ty]
        return known[int(self.random.expovariate(0.8)) % len(known)]

    def operand(self, ty: Type, constant_rate: float) -> Value:
        return self.constant(ty) if self.random.random() < constant_rate else self.value(ty)

    def emit(self, op: str, operands: list[Value], ty: Type) -> Value:
        flags = [flag for flag in FLAGS.get(op, ()) if self.random.random() < self.flag_rate]
        self.values.append(self.writer.op(op, operands, ty, flags))
        return self.values[-1]

    def step(self, depth: int) -> None:
        rng, last = self.random, self.values[-1].type
        ty = last if last in self.integers and rng.random() < 0.8 else rng.choice(self.integers)
        steps = [self.shift, self.binary, self.cast, self.select, self.intrinsic, self.float_op]
        if depth < 2 and rng.random() < 0.04:
            self.branch(ty, depth)
        else:
            rng.choices(steps, [8, 8, 3, 2, 1, 3 if self.float else 0])[0](ty)

    def shift(self, ty: Type) -> None:
        rng, shifted = self.random, self.operand(ty, 0.15)
        amount = self.constant(ty, is_amount=True)
        if rng.random() < 0.35:
            source = rng.choice([value for value in self.arguments if value.type == ty])
            op = rng.choice(["", "", "and", "sub", "add"])
            amount = self.writer.op(op, [amount, source], ty) if op else source
        self.emit(rng.choice(SHIFTS), [shifted, amount], ty)

    def binary(self, ty: Type) -> None:
        op = self.random.choice(RARE if self.random.random() < 0.15 else COMMON)
        operands = [self.operand(ty, 0.1), self.operand(ty, 0.5)]
        self.emit(op, operands, ty)
        if op.endswith("div") and self.random.random() < 0.5:
            self.emit(op[0] + "rem", operands, ty)

    def cast(self, ty: Type) -> None:
        other = self.random.choice([*self.integers, self.bool])
        source, result = (ty, other) if self.random.random() < 0.5 else (other, ty)
        if source == result:
            return
        if "index" in (source.element, result.element):
            ops = ["indexcast", "indexcastu"]
        else:
            ops = ["trunc"] if source.width > result.width else ["zext", "sext"]
        self.emit(self.random.choice(ops), [self.value(source)], result)

    def select(self, ty: Type) -> None:
        arms = [self.operand(ty, 0.3), self.operand(ty, 0.6)]
        if self.random.random() < 0.5:
            self.emit(
                self.random.choice(FLOAT_PREDICATES if ty.is_float else INT_PREDICATES),
                arms,
                self.bool,
            )
        self.random.shuffle(arms)
        self.emit(
            "select", [self.value(self.random.choice([self.bool] * 7 + [Type("i1")])), *arms], ty
        )

    def intrinsic(self, ty: Type) -> None:
        op = self.random.choice(["ctlz", "cttz", "ctpop", "abs", "fshl", "fshr", "bswap"])
        if can_spell(self.writer.dialect, op) and (op != "bswap" or ty.width % 16 == 0):
            more = [self.value(ty), self.operand(ty, 0.7)] if op.startswith("fsh") else []
            self.emit(op, [self.value(ty), *more], ty)

    def float_op(self, _: Type) -> None:
        ty, op = self.float, self.random.choice([*FLOAT_BINARY, "fneg", "select", "select"])
        assert ty is not None
        if op == "select":
            self.select(ty)
        else:
            self.emit(op, [self.value(ty)] + [self.operand(ty, 0.4)] * (op != "fneg"), ty)

    def branch(self, ty: Type, depth: int) -> None:
        """An `scf.if`, or outside of one, maybe two blocks that meet in a third."""
        lines, condition = self.writer.lines, self.value(Type("i1")).name
        result, outside = self.writer.fresh(ty), list(self.values)
        label = result.name.replace("%", "^")
        if depth == 0 and self.random.random() < 0.5:
            opening = [f"cf.cond_br {condition}, {label}a, {label}b\n{label}a:", f"{label}b:"]
            leave, closing = f"cf.br {label}({{}} : {ty})", f"{label}({result.name}: {ty}):"
        else:
            opening = [f"{result.name} = scf.if {condition} -> {ty} {{", "} else {"]
            leave, closing = f"scf.yield {{}} : {ty}", "}"
        for line in opening:
            lines.append(line)
            for _ in range(self.random.randrange(3)):
                self.step(depth + 1)
            lines.append(leave.format(self.operand(ty, 0.5).name))
            self.values = list(outside)
        lines.append(closing)
        self.values.append(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="how many functions")
    parser.add_argument("--length", type=int, default=8, help="about how many ops in each")
    parser.add_argument("--dialect", choices=DIALECTS, help="by default they take turns")
    parser.add_argument("--max-width", type=int, default=128, help="narrow programs prove quickly")
    options = parser.parse_args()
    widths = [width for width in WIDTHS if width <= options.max_width]
    for number in range(options.count):
        dialect = options.dialect or DIALECTS[number % 2]
        generator = Generator(f"{options.seed} {number}", dialect, widths, floats=number % 7 == 0)
        print(generator.text(f"random{number}", options.length))


if __name__ == "__main__":
    main()
