"""Functions whose blocks branch to each other at random and share an array in private memory."""

import random
from functools import cached_property

from harness.execute import Case, Cases, failures
from harness.execution import inputs
from harness.execution.program import Program
from harness.fuzz.functions import Arithmetic
from harness.fuzz.pipelines import Pipeline
from harness.fuzz.subject import Comparison, Subject
from harness.generic_ops import Type, Value, declarations, names, types
from harness.tools import run

INPUTS = 24
WORD, LONG, POINTER = Type("i32"), Type("i64"), Type("!llvm.ptr<5>")
ACCESSED = [
    Type("i8"),
    Type("i16"),
    WORD,
    WORD,
    LONG,
    Type("i8", 4),
    Type("i16", 2),
    Type("i32", 2),
]


class Blocks(Arithmetic):
    """One function. Each block counts a budget down, so every loop ends."""

    def __init__(self, seed: str, dialect: str) -> None:
        super().__init__(seed, dialect, [32], floats=False)
        self.integers, self.bool = [WORD, LONG], Type("i1")
        self.avoid_poison()
        self.arguments = [self.writer.fresh(ty) for ty in (WORD, WORD, LONG, LONG, self.bool)]
        self.values = list(self.arguments)
        self.bytes = self.random.choice([8, 16, 32, 64])
        element = self.random.choice([8, 16, 32])
        array = f"!llvm.array<{self.bytes * 8 // element} x i{element}>"
        one, size = (self.writer.constant([n], WORD).name for n in (1, self.bytes))
        alloca = f"llvm.alloca {one} x {array} {{alignment = 8}} : (i32) -> {POINTER}"
        self.array = self.write(alloca, POINTER).name
        byte = self.writer.op("trunc", [self.value(WORD)], Type("i8")).name
        self.writer.lines.append(
            f'"llvm.intr.memset"({self.array}, {byte}, {size}) <{{isVolatile = false}}>'
            f" : ({POINTER}, i8, i32) -> ()"
        )

    def step(self, depth: int) -> None:
        if self.random.random() < 0.3:
            self.access(self.random.choice(ACCESSED))
        else:
            super().step(max(depth, 1))

    def access(self, ty: Type) -> None:
        rng, op = self.random, self.writer.op
        size = ty.width * (ty.lanes or 1) // 8
        alignment = rng.choice([size, size, size, 1])
        if rng.random() < 0.5:
            offset = self.writer.constant(
                [rng.randrange(0, self.bytes - size + 1, alignment)], WORD
            )
        else:
            reach = self.bytes - size if alignment == size else (self.bytes - size) // 2
            offset = op("and", [self.value(WORD), self.writer.constant([reach], WORD)], WORD)
        step = f"{self.array}[{offset.name}] : ({POINTER}, i32) -> {POINTER}, i8"
        place = self.write(f"llvm.getelementptr {step}", POINTER).name
        place, bits = f"{place} {{alignment = {alignment}}}", Type(f"i{8 * size}")
        if rng.random() < 0.5:
            value = self.write(f"llvm.load {place} : {POINTER} -> {ty}", ty)
            value = self.write(f"llvm.bitcast {value.name} : {ty} to {bits}", bits)
            if size < 4:
                self.emit(rng.choice(["zext", "sext"]), [value], WORD)
        else:
            value = op("trunc", [self.value(LONG)], bits) if size < 4 else self.value(bits)
            value = self.write(f"llvm.bitcast {value.name} : {bits} to {ty}", ty)
            self.writer.lines.append(f"llvm.store {value.name}, {place} : {ty}, {POINTER}")

    def edge(self, label: str, budget: Value) -> str:
        passed = [budget, self.operand(WORD, 0.1), self.operand(LONG, 0.1)]
        return f"^{label}({names(passed)} : {types(passed)})"

    def open(self, label: str) -> list[Value]:
        arguments = [self.writer.fresh(ty) for ty in (WORD, WORD, LONG)]
        self.writer.lines.append(f"^{label}({declarations(arguments)}):")
        self.values += arguments[1:]
        return arguments

    def text(self, name: str, length: int) -> str:
        rng, lines, op = self.random, self.writer.lines, self.writer.op
        branch = "llvm" if self.writer.dialect == "llvm" else "cf"
        labels = [f"b{number}" for number in range(rng.randint(1, 5))]

        def fork(budget: Value) -> None:
            edges = ", ".join(self.edge(rng.choice(labels), budget) for _ in range(2))
            lines.append(f"{branch}.cond_br {self.value(self.bool).name}, {edges}")

        self.step(depth=0)
        fork(self.writer.constant([rng.randint(1, 9)], WORD))
        from_entry = list(self.values)
        for label in labels:
            self.values = list(from_entry)
            budget = self.open(label)[0]
            for _ in range(rng.randint(1, length)):
                self.step(depth=0)
            one = self.writer.constant([1], WORD)
            left, more = op("sub", [budget, one], WORD), op("ugt", [budget, one], self.bool)
            lines.append(f"{branch}.cond_br {more.name}, ^{label}on, {self.edge('end', left)}")
            lines.append(f"^{label}on:")
            self.emit("slt", [self.value(WORD), self.operand(WORD, 0.5)], self.bool)
            fork(left)
        results = self.open("end")[1:]
        for offset in range(0, self.bytes, 8):
            step = f"llvm.getelementptr {self.array}[{offset}] : ({POINTER}) -> {POINTER}, i8"
            place = self.write(step, POINTER).name
            results.append(self.write(f"llvm.load {place} : {POINTER} -> i64", LONG))
        return self.writer.function(name, self.arguments, results)


class Flow(Subject):
    size = 12

    def function(self, name: str) -> str:
        generator = Blocks(str(self.chance.random()), self.chance.choice(["arith", "llvm", "llvm"]))
        return generator.text(name, 5)

    @cached_property
    def cases(self) -> Cases:
        original = Program(self.text, index_width=64)
        calls = {
            name: inputs.sample(signature.argument_lanes, INPUTS, random.Random(name))
            for name, signature in original.signatures.items()
        }
        results = original.call(calls, poison_is_undefined=True)
        cases = {
            name: [Case(a, b, listed=False) for a, b in zip(given, results[name], strict=True) if b]
            for name, given in calls.items()
        }
        return {name: defined for name, defined in cases.items() if defined}

    def compare(self, rewritten: str, pipeline: Pipeline) -> Comparison:
        program = Program(run("gpu-opt", pipeline.emulation, text=rewritten), index_width=64)
        cases = {name: each for name, each in self.cases.items() if name in self.functions}
        different = {how[1:].partition("(")[0]: how for how in failures(program, cases, ulps=0)}
        return Comparison(cases.keys() - different.keys(), different)
