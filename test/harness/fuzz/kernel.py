"""Writes a random kernel of index arithmetic, the host function that launches it, and cases."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

MATRIX, OUTPUT = "memref<?x?xi32>", "memref<?xi64>"
PARAMETERS = {"%in": MATRIX, "%out": OUTPUT, "%total": "index"} | {
    f"%{name}": ty for name, ty in zip("abcde", ["index"] * 3 + ["i32", "i64"], strict=True)
}
DIVISIONS = ["divui", "remui", "divsi", "remsi"] * 2 + ["ceildivui", "ceildivsi", "floordivsi"]
OTHERS = ["addi", "muli", "subi"] * 3 + ["minsi", "maxsi", "minui", "maxui", "andi", "ori", "xori"]
PREDICATES = ["slt", "ult", "sge", "uge", "sle", "ugt", "eq", "ne"]
# Stock MLIR folds some divisions by zero, which then do not trap. So the original runs with the code
# behind this comment, which the passes never see.
CHECK = "// In the reference:"
SMALL = [1, 1, 2, 3, 5, 7, 12, 64, 100, 641, 4096, 65537]
LARGE = [2**24 + 1, 2**30, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1]
WIDE = [2**32, 2**32 + 3, 2**40 + 1, 2**62, 2**63 - 1, -(2**63)]


class Kernel:
    """Each thread stores a digest of everything that it has computed."""

    def __init__(self, chance: random.Random) -> None:
        self.chance, self.lines = chance, list[str]()
        self.block, self.rounds = chance.choice([1, 8, 32, 48]), chance.choice([1, 1, 3])
        self.values: dict[str, list[str]] = {"index": [], "i32": ["%d"], "i64": ["%e"]}
        self.uniform = {"index": ["%a", "%b", "%c", "%rows", "%columns"], "i32": ["%d"]}
        self.uniform["i64"] = ["%e"]
        self.digest, self.depth = "%e", 0

    def fresh(self) -> str:
        self.lines.append("")
        return f"%v{len(self.lines)}"

    def op(self, text: str) -> str:
        name = self.fresh()
        self.lines[-1] = f"{name} = {text}"
        return name

    def constant(self, number: int, ty: str = "index") -> str:
        return self.op(f"arith.constant {number} : {ty}")

    def binary(self, op: str, a: str, b: str, ty: str = "index") -> str:
        if op in DIVISIONS:
            name = self.fresh()
            zero = f"{name}zero = arith.constant 0 : {ty}"
            test = f"{name} = arith.cmpi ne, {b}, {name}zero : {ty}"
            self.lines.append(f"{CHECK} {zero} {test} llvm.intr.assume {name} : i1")
        return self.op(f"arith.{op} {a}, {b} : {ty}")

    def varying(self, ty: str) -> str:
        known = self.values[ty]
        return known[-1 - int(self.chance.expovariate(0.5)) % len(known)]

    def invariant(self, ty: str) -> str:
        match self.chance.randrange(7):
            case 0:
                return self.constant(self.chance.choice([*SMALL, -1, -3, 2**31 - 1]), ty)
            case 1:
                op = self.chance.choice([*OTHERS, "divui", "ceildivsi"])
                return self.binary(op, self.invariant(ty), self.chance.choice(self.uniform[ty]), ty)
            case _:
                return self.chance.choice(self.uniform[ty])

    def operand(self, ty: str, varying_rate: float) -> str:
        return self.varying(ty) if self.chance.random() < varying_rate else self.invariant(ty)

    def keep(self, value: str, ty: str = "index") -> None:
        self.values[ty].append(value)
        if self.chance.random() < 0.7:
            wide = value if ty == "i64" else self.cast(value, ty, "i64")
            scaled = self.binary("muli", self.digest, self.constant(1000003, "i64"), "i64")
            self.digest = self.binary("xori", scaled, wide, "i64")

    def cast(self, value: str, source: str, result: str) -> str:
        if "index" in (source, result):
            op = self.chance.choice(["index_cast", "index_castui"])
        else:
            op = "trunci" if result == "i32" else self.chance.choice(["extsi", "extui"])
        return self.op(f"arith.{op} {value} : {source} to {result}")

    def condition(self, ty: str) -> str:
        a, b = self.operand(ty, 0.8), self.operand(ty, 0.3)
        return self.op(f"arith.cmpi {self.chance.choice(PREDICATES)}, {a}, {b} : {ty}")

    @contextmanager
    def region(self) -> Iterator[None]:
        """The body of an op whose result is the digest."""
        outside = {ty: list(known) for ty, known in self.values.items()}
        self.depth += 1
        yield
        self.steps(self.chance.randint(1, 3))
        self.lines += [f"scf.yield {self.digest} : i64", "}"]
        self.values, self.depth = outside, self.depth - 1

    def steps(self, count: int) -> None:
        nests = int(self.depth < 2)
        steps = [self.divide, self.combine, self.convert, self.select, self.load, self.delinearize]
        steps += [self.affine, self.split, self.guarded_division, self.branch, self.loop]
        weights = [6, 6, 2, 1, 2, 1, 1, 2, 1, nests, nests]
        for step in self.chance.choices(steps, weights, k=count):
            step(self.chance.choice(["index"] * 4 + ["i32", "i64"]))

    def divide(self, ty: str) -> None:
        n, d = self.operand(ty, 0.9), self.operand(ty, 0.05)
        for op in self.chance.sample(DIVISIONS, self.chance.choice([1, 2])):
            self.keep(self.binary(op, n, d, ty), ty)

    def combine(self, ty: str) -> None:
        operands = [self.varying(ty), self.operand(ty, 0.4)]
        op = self.chance.choice([*OTHERS, "shli", "shrui", "shrsi"])
        self.chance.shuffle(operands)
        if op.startswith("sh"):
            operands[1] = self.constant(self.chance.choice([1, 2, 5, 16, 31]), ty)
        self.keep(self.binary(op, operands[0], operands[1], ty), ty)

    def convert(self, ty: str) -> None:
        result = self.chance.choice([other for other in self.values if other != ty])
        self.keep(self.cast(self.operand(ty, 0.8), ty, result), result)

    def select(self, ty: str) -> None:
        arms = f"{self.varying(ty)}, {self.operand(ty, 0.5)}"
        self.keep(self.op(f"arith.select {self.condition(ty)}, {arms} : {ty}"), ty)

    def load(self, _: str) -> None:
        at = [self.binary("remui", self.varying("index"), size) for size in ("%rows", "%columns")]
        self.keep(self.op(f"memref.load %in[{', '.join(at)}] : {MATRIX}"), "i32")

    def delinearize(self, _: str) -> None:
        basis = [self.chance.choice(["%rows", "%columns", "3", "16"]) for _ in range(2)]
        name = self.fresh()
        into = f"into ({', '.join(basis)}) : index, index, index"
        self.lines.append(f"{name}:3 = affine.delinearize_index %i {into}")
        for number in range(3):
            self.keep(f"{name}#{number}")

    def affine(self, _: str) -> None:
        op, scale = self.chance.choice(["floordiv", "ceildiv", "mod"]), self.chance.randint(-3, 9)
        divisor = self.chance.choice(["s", "7", "64"])
        expression = f"affine_map<(i)[s] -> ((i * {scale} + 5) {op} {divisor})>"
        size = self.chance.choice(["%rows", "%columns"])
        self.keep(self.op(f"affine.apply {expression}({self.varying('index')})[{size}]"))

    def split(self, ty: str) -> None:
        """The usual way from a linear index to coordinates, and back with other strides."""
        sign, rest, place = self.chance.choice("su"), self.varying(ty), self.invariant(ty)
        for _ in range(self.chance.randint(1, 3)):
            size = self.chance.choice(self.uniform[ty])
            coordinate, rest = (
                self.binary(f"{op}{sign}i", rest, size, ty) for op in ("rem", "div")
            )
            place = self.binary(
                "addi", self.binary("muli", place, self.invariant(ty), ty), coordinate, ty
            )
        self.keep(rest, ty)
        self.keep(place, ty)

    def guarded_division(self, ty: str) -> None:
        """A division that must not run, on the host or early, where its condition fails."""
        divisor, limit = self.invariant(ty), self.constant(0, ty)
        is_safe = self.op(
            f"arith.cmpi {self.chance.choice(['ne', 'sgt'])}, {divisor}, {limit} : {ty}"
        )
        result = self.op(f"scf.if {is_safe} -> {ty} {{")
        quotient = self.binary(self.chance.choice(DIVISIONS), self.operand(ty, 0.5), divisor, ty)
        self.lines.append(f"scf.yield {quotient} : {ty} }} else {{ scf.yield {limit} : {ty} }}")
        self.keep(result, ty)

    def branch(self, ty: str) -> None:
        before, result = self.digest, self.op(f"scf.if {self.condition(ty)} -> i64 {{")
        for opening in "", "else {":
            self.lines.append(opening)
            with self.region():
                self.digest = before
        self.digest = result

    def loop(self, ty: str) -> None:
        start = self.operand(ty, 0.5) if self.chance.random() < 0.5 else self.constant(0, ty)
        start = self.binary("minsi", start, self.constant(2**31 - 9, ty), ty)
        length = self.binary("remui", self.operand(ty, 0.5), self.constant(5, ty), ty)
        end, step = (
            self.binary("addi", start, length, ty),
            self.constant(self.chance.randint(1, 2), ty),
        )
        counter, carried = self.fresh(), self.fresh()
        head = f"{counter} = {start} to {end} step {step} iter_args({carried} = {self.digest})"
        result = self.op(f"scf.for {head} -> i64 : {ty} {{")
        with self.region():
            self.digest = carried
            self.keep(counter, ty)
        self.digest = result

    def body(self) -> None:
        for axis, name in enumerate(["%rows", "%columns"]):
            self.lines.append(f"{name} = memref.dim %in, {self.constant(axis)} : {MATRIX}")
        thread, group = self.op("gpu.thread_id x"), self.op("gpu.block_id x")
        size = (
            self.constant(self.block) if self.chance.random() < 0.5 else self.op("gpu.block_dim x")
        )
        start = self.binary("muli", group, size)
        if self.rounds == 1:
            self.lines.append(f"%i = arith.addi {start}, {thread} : index")
            live = self.op(f"arith.cmpi {self.chance.choice(['slt', 'ult'])}, %i, %total : index")
            self.lines.append(f"scf.if {live} {{")
        else:
            first = self.binary("addi", start, thread)
            stride = self.binary("muli", self.op("gpu.grid_dim x"), size)
            self.lines.append(f"scf.for %i = {first} to %total step {stride} {{")
        self.values["index"] += [thread, group, "%i"]
        self.steps(self.chance.randint(2, 9))
        self.lines += [f"memref.store {self.digest}, %out[%i] : {OUTPUT}", "}"]

    def case(self, wide: bool) -> str:
        """The arguments of a call: all small, or some at the edges."""
        chance = self.chance
        edges = [*LARGE, 0, -1, -7, *WIDE * wide]
        rate = chance.choice([0, 0.15, 0.5])
        scalars = [chance.choice(edges if chance.random() < rate else SMALL) for _ in range(5)]
        totals = [2**24 + 5, *[2**31 - 3, 2**31 + 70, 2**32 + 70] * (wide and self.block > 2)]
        total = chance.choice(totals) if chance.random() < 0.3 else chance.randint(1, 200)
        sizes = [chance.choice(SMALL[: None if wide else -1]) for _ in range(2)]
        return ", ".join(map(str, [sizes, [total], total, *scalars]))

    def text(self, name: str, wide: bool) -> str:
        """With `wide`, the cases need an `index` of 64 bits."""
        self.body()
        body = "\n".join(filter(None, self.lines))
        parameters = ", ".join(f"{value}: {ty}" for value, ty in PARAMETERS.items())
        known = f"attributes {{known_block_size = array<i32: {self.block}, 1, 1>}}"
        cases = "".join(f"// CASE {name}-{n}: {name}({self.case(wide)})\n" for n in range(6))
        return f"""{cases}gpu.module @{name}_module {{
gpu.func @kernel({parameters}) kernel {known if self.chance.random() < 0.6 else ""} {{
{body}
gpu.return
}}
}}
func.func @{name}({parameters}) {{
%one = arith.constant 1 : index
%threads = arith.constant {self.block} : index
%share = arith.constant {self.block * self.rounds} : index
%blocks = arith.ceildivui %total, %share : index
gpu.launch_func @{name}_module::@kernel blocks in (%blocks, %one, %one)
    threads in (%threads, %one, %one) args({parameters})
return
}}
"""
