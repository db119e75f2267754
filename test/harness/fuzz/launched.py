"""Modules of kernels, which run on the CPU as their `// CASE` lines say."""

from functools import cached_property

from harness import constant_kernels
from harness.fuzz.kernel import CHECK, Kernel
from harness.fuzz.pipelines import Family, Pipeline
from harness.fuzz.subject import Comparison, Subject
from harness.launch import cases
from harness.launch.build import IndexWidth
from harness.launch.outcome import Outcome, difference
from harness.launch.program import Program

THREADS = 512


class Launched(Subject):
    families = (Family.AMDGPU,)

    @property
    def index_width(self) -> IndexWidth:
        return IndexWidth.WIDE

    @cached_property
    def outcomes(self) -> list[tuple[cases.Case, Outcome]]:
        """The cases on which the original is defined."""
        original = Program(self.text.replace(CHECK, ""), self.index_width)
        runs = ((case, original.run(case, thread_limit=THREADS)) for case in cases.read(self.text))
        return [(case, run) for case, run in runs if not run.fault and not run.saw_poison]

    def compare(self, rewritten: str, pipeline: Pipeline) -> Comparison:
        program, found = Program(rewritten, self.index_width, rcp=pipeline.rcp), Comparison()
        for case, before in self.outcomes:
            if case.function not in self.functions:
                continue
            if how := difference(before, program.run(case, thread_limit=THREADS)):
                index = self.index_width.value
                found.different[case.function] = f"case {case.name} with --index={index}: {how}"
            elif before.bytes_stored:
                found.agreeing.add(case.function)
        found.agreeing -= found.different.keys()
        return found


class Kernels(Launched):
    size = 6

    @cached_property
    def index_width(self) -> IndexWidth:
        return self.chance.choice([IndexWidth.WIDE, *IndexWidth])

    def function(self, name: str) -> str:
        return Kernel(self.chance).text(name, self.index_width is IndexWidth.WIDE)

    def module(self, functions: list[str]) -> str:
        return f"module attributes {{gpu.container_module}} {{\n{''.join(functions)}}}\n"


class Addresses(Launched):
    size = 10

    def function(self, name: str) -> str:
        chance, shape = self.chance, self.chance.choice(constant_kernels.SHAPES)
        if chance.random() < 0.7:
            space = chance.choice(list(constant_kernels.SPACES))
            # Pointers have 64 bits on the CPU, so the narrow ones stay clear of wrapping.
            edges = [11, 12, 13, 16, 20, 23] + [31, 32, 40] * (space in ("flat", "global"))
            starts = [chance.choice([-1, 1]) << chance.choice(edges) for _ in range(2)]
            stride = chance.choice([4, 20, 200])
            offsets = [chance.choice(starts) + stride * chance.randint(-9, 30) for _ in range(10)]
            kernel = constant_kernels.accesses(name, space, offsets, shape, chance.random() < 0.2)
        else:
            bits = chance.choice([32, 32, 64])
            start = chance.choice([1 << bits - 1, 1 << 24, chance.getrandbits(bits)])
            literals = [(start + chance.choice([0, 0, -9, 5, 64])) % 2**bits for _ in range(6)]
            op = chance.choice(["add", "sub", "mul", "xor", "and", "or", "udiv", "srem", "urem"])
            kernel = constant_kernels.literals(name, op, literals, bits, shape)
        buffers = 'buffer([2**44], offset=2**43), buffer([64], element="i64")'
        return f"// CASE {name}: {name}[1, 64]({buffers}, {chance.randrange(2)})\n{kernel}"

    def module(self, functions: list[str]) -> str:
        return constant_kernels.module(functions)
