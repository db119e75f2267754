"""Loop-free functions, which `gpu-verify sample` executes with poison and all."""

import re
import subprocess
import tempfile

from harness.fuzz.pipelines import Family, Pipeline
from harness.fuzz.subject import Comparison, Subject
from harness.generic_ops import DIALECTS, Type, Value
from harness.random_programs import SHIFTS, WIDTHS, Generator
from harness.tools import ToolError, run

INPUTS = 150
WORD_WIDTHS = [32, 32, 32, 64, 64, 16, 8]
ROUNDED = {
    "arith": ["ceildivui", "ceildivsi", "floordivsi"],
    "index": ["divu", "remu", "divs", "rems", "ceildivu", "ceildivs", "floordivs"],
}


class Arithmetic(Generator):
    """Adds what the legalizers look for: divisions of bounded values, conversions and lanes."""

    makes_poison = True

    def avoid_poison(self) -> None:
        """Leaves more inputs on which there is a result to compare."""
        self.makes_poison, self.flag_rate = False, 0

    def shift(self, ty: Type) -> None:
        if self.makes_poison:
            super().shift(ty)
        else:
            mask = self.writer.constant([min(self.random.choice([7, 31, 127]), ty.width - 1)], ty)
            amount = self.writer.op("and", [self.operand(ty, 0.6), mask], ty)
            self.emit(self.random.choice(SHIFTS), [self.value(ty), amount], ty)

    def step(self, depth: int) -> None:
        if self.random.random() < 0.6:
            super().step(depth)
        else:
            steps = [self.division, self.conversion, self.lane, self.bounded, self.wide_product]
            self.random.choices(steps, [5, 2, 2, 2, 1])[0](self.random.choice(self.integers))

    def replace_float(self, element: str) -> None:
        assert self.float is not None
        self.float = self.float.of(element)
        self.arguments.append(self.writer.fresh(self.float))
        self.values.append(self.arguments[-1])

    def write(self, text: str, ty: Type) -> Value:
        self.values.append(self.writer.fresh(ty))
        self.writer.lines.append(f"{self.values[-1].name} = {text}")
        return self.values[-1]

    def bounded(self, ty: Type) -> Value:
        """A value that the analysis knows something about."""
        rng, value = self.random, self.value(ty)
        bits = rng.choice([8, 16, 20, 22, 23, 24, 25, 31, 32, 33, rng.randrange(64)]) % ty.width
        limit = self.writer.constant([(1 << bits) + rng.choice([-1, -1, 0, 1])], ty)
        match rng.randrange(5):
            case 0 if not ty.lanes:
                below = self.writer.op(rng.choice(["ult", "slt", "sgt"]), [value, limit], self.bool)
                self.writer.lines.append(f"llvm.intr.assume {below.name} : i1")
                return value
            case 1:
                amount = self.writer.constant([ty.width - 1 - bits], ty)
                return self.emit(rng.choice(["lshr", "ashr"]), [value, amount], ty)
            case _:
                op = rng.choice(["and", "and", "umin", "smax", "or"])
                return self.emit(op, [value, limit], ty)

    def division(self, ty: Type) -> None:
        rng = self.random
        n = rng.choice([self.value, self.bounded])(ty)
        d = rng.choice([self.value, self.bounded, self.constant])(ty)
        dialect = "index" if ty == Type("index") and rng.random() < 0.5 else self.writer.dialect
        for _ in range(rng.choice([1, 1, 2])):
            if dialect == "index":
                self.write(f"index.{rng.choice(ROUNDED[dialect])} {n.name}, {d.name}", ty)
            elif dialect == "arith" and rng.random() < 0.4:
                self.write(f"arith.{rng.choice(ROUNDED[dialect])} {n.name}, {d.name} : {ty}", ty)
            else:
                self.emit(rng.choice(["udiv", "urem", "sdiv", "srem"]), [n, d], ty)

    def conversion(self, ty: Type) -> None:
        if self.float and ty.element != "index":
            op = self.random.choice(["uitofp", "sitofp", "uitofp", "sitofp", "fptosi", "fptoui"])
            source, result = (self.float, ty) if op.startswith("fp") else (ty, self.float)
            operand = self.value(source).name
            self.write(f"{self.writer.dialect}.{op} {operand} : {source} to {result}", result)

    def lane(self, ty: Type) -> None:
        if not ty.lanes or ty.element == "index":
            return
        rng, element, word = self.random, Type(ty.element), Type("i32")
        vector = self.value(ty).name
        first, second = (
            self.writer.op("zext", [self.value(Type("i1"))], word)
            if rng.random() < 0.5
            else self.writer.constant([rng.randrange(ty.lanes)], word)
            for _ in range(2)
        )
        taken = self.write(f"llvm.extractelement {vector}[{first.name} : i32] : {ty}", element)
        into = self.operand(ty, 0.3).name
        self.write(f"llvm.insertelement {taken.name}, {into}[{second.name} : i32] : {ty}", ty)

    def wide_product(self, ty: Type) -> None:
        self.emit("mul", [self.bounded(ty), self.bounded(ty)], ty)


def sample(original: str, rewritten: str, count: int) -> Comparison:
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
        file.write(original)
        file.flush()
        command = ["gpu-verify", "sample", file.name, "-", f"--count={count}"]
        done = subprocess.run(command, input=rewritten, capture_output=True, text=True, check=False)
    findings = dict(re.findall(r"^@(\w+): (.*(?:\n[^@\n].*)*)", done.stdout, re.MULTILINE))
    if done.stderr or len(findings) != original.count("func.func @"):
        raise ToolError(f"gpu-verify left functions out\n{done.stderr}")
    return Comparison(
        {name for name, text in findings.items() if re.match("agrees on [1-9]", text)},
        {name: text for name, text in findings.items() if text.startswith("counterexample")},
    )


class Functions(Subject):
    size = 40

    def function(self, name: str) -> str:
        chance = self.chance
        widths = chance.choice([WIDTHS, WORD_WIDTHS])
        floats = chance.random() < 0.3
        generator = Arithmetic(str(chance.random()), chance.choice(DIALECTS), widths, floats)
        if floats and self.family is Family.AMDGPU and chance.random() < 0.3:
            generator.replace_float("f64")
        if chance.random() < 0.5:
            generator.avoid_poison()
        return generator.text(name, chance.choice([3, 6, 10, 16]))

    def compare(self, rewritten: str, pipeline: Pipeline) -> Comparison:
        portable = run("gpu-opt", pipeline.emulation, text=rewritten)
        return sample(self.text, portable, INPUTS)
