"""Prints a module of kernels that store seeded random index expressions, with cases to run."""

import random

import generator

RING = ("addi", "addi", "subi", "muli")
EXTREMA = ("minsi", "maxsi", "minui", "maxui")
DIVISIONS = ("divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui")
PREDICATES = ("slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", "eq", "ne")
THREADS, OUTPUTS = 64, 3
# Two divisors, which are never 0 or -1, and two other numbers.
ARGUMENTS = (
    (7, 3, 5, 11),
    (1, 64, 0, 1000),
    (65537, 2, 30011, 46000),
    (5, 2**31 - 1, 2**31 - 40, 1),
    (-3, 9, -7, 2),
    (2**32 + 3, 2**31, 2**32 + 1, 3),
)


class Kernel:
    """Every value is an `index`. Each stays clear of undefined behaviour for all of `ARGUMENTS`."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.values = ["%i", "%i", "%d0", "%d1", "%a", "%b"]
        self.count = 0

    def define(self, text: str) -> str:
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def constant(self, *choices: int) -> str:
        return self.define(f"arith.constant {self.rng.choice(choices)} : index")

    def any(self) -> str:
        if self.rng.random() < 0.12:
            return self.constant(0, 1, 3, -1, -9, 100, 65536)
        return self.rng.choice(self.values + self.values[-3:] * 2)

    def positive(self) -> str:
        return self.define(f"arith.maxsi {self.any()}, {self.constant(1, 2)} : index")

    def divisor(self) -> str:
        kind = self.rng.random()
        if kind < 0.6:
            return self.rng.choice(("%d0", "%d1"))
        if kind < 0.8:
            return self.constant(1, 2, 7, 16, 1000)
        if kind < 0.9:
            return self.define(f"arith.minsi {self.positive()}, %d1 : index")
        return self.positive()

    def condition(self) -> str:
        predicate = self.rng.choice(PREDICATES)
        return self.define(f"arith.cmpi {predicate}, {self.any()}, {self.any()} : index")

    def region(self, *arguments: str) -> str:
        """Adds a few ops that only this region sees, and answers the last one's value."""
        outside = self.values
        self.values = [*outside, *arguments]
        for _ in range(3):
            self.grow(nest=False)
        last, self.values = self.values[-1], outside
        return last

    def branch(self) -> str:
        result = self.define(f"scf.if {self.condition()} -> index {{")
        self.lines.append(f"scf.yield {self.region()} : index }} else {{")
        self.lines.append(f"scf.yield {self.region()} : index }}")
        return result

    def loop(self) -> str:
        """At most three turns, from a start that may be near the limit of 32 bits."""
        start = self.rng.choice(("%i", "%a", "%b"))
        end = self.define(f"arith.addi {start}, {self.constant(1, 40)} : index")
        step, n = self.constant(17, 32), self.count
        header = f"scf.for %k{n} = {start} to {end} step {step} iter_args(%sum{n} = %i)"
        result = self.define(f"{header} -> index {{")
        total = self.define(f"arith.xori %sum{n}, {self.region(f'%k{n}', f'%k{n}')} : index")
        self.lines.append(f"scf.yield {total} : index }}")
        return result

    def in_32_bits(self) -> str:
        x = self.define(f"arith.index_cast {self.any()} : index to i32")
        d = self.define("arith.index_cast %d0 : index to i32")
        y = self.define(f"arith.{self.rng.choice(RING + DIVISIONS)} {x}, {d} : i32")
        cast = self.rng.choice(("index_cast", "index_castui"))
        return self.define(f"arith.{cast} {y} : i32 to index")

    def affine(self) -> str:
        word = self.rng.choice(("floordiv", "ceildiv", "mod"))
        size = self.define(f"arith.maxsi %d0, {self.constant(1)} : index")
        formula = f"affine_map<(x, y)[s] -> ((x * 2 - y) {word} s + y)>"
        return self.define(f"affine.apply {formula}({self.small()}, {self.small()})[{size}]")

    def small(self) -> str:
        """Affine arithmetic must not overflow."""
        return self.rng.choice(("%i", "%a", "%b"))

    def grow(self, nest: bool = True) -> None:
        def binary(names: tuple[str, ...], right: str) -> str:
            return self.define(f"arith.{self.rng.choice(names)} {self.any()}, {right} : index")

        def select() -> str:
            return self.define(
                f"arith.select {self.condition()}, {self.any()}, {self.any()} : index"
            )

        makers = [
            *[lambda: binary(RING, self.any())] * 4,
            *[lambda: binary(DIVISIONS, self.divisor())] * 5,
            lambda: binary(EXTREMA, self.any()),
            lambda: binary(("shli", "shrsi", "shrui", "andi"), self.constant(1, 3, 7)),
            select,
            self.in_32_bits,
            self.affine,
            *([self.branch, self.loop] if nest else []),
        ]
        self.values.append(self.rng.choice(makers)())


def kernel(name: str, rng: random.Random) -> str:
    body = Kernel(rng)
    for _ in range(7):
        body.grow()
    for row, value in enumerate(body.values[-OUTPUTS:]):
        wide = body.define(f"arith.index_cast {value} : index to i64")
        body.lines.append(f"memref.store {wide}, %out[{body.constant(row)}, %i] : memref<?x?xi64>")
    code = "\n".join(body.lines)
    return f"""gpu.func @{name}(%out: memref<?x?xi64>, %d0: index, %d1: index, %a: index, %b: index)
        kernel {{
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %size = gpu.block_dim x
      %first = arith.muli %block, %size : index
      %i = arith.addi %first, %thread : index
      {code}
      gpu.return
    }}"""


def host(name: str) -> str:
    cases = (
        f"// CASE {name}-{at}: run_{name}([{OUTPUTS}, {THREADS}], {', '.join(map(str, values))})"
        for at, values in enumerate(ARGUMENTS)
    )
    parameters = "%d0: index, %d1: index, %a: index, %b: index"
    function = f"""func.func @run_{name}(%out: memref<?x?xi64>, {parameters}) {{
      %one = arith.constant 1 : index
      %blocks = arith.constant 4 : index
      %threads = arith.constant {THREADS // 4} : index
      gpu.launch_func @kernels::@{name} blocks in (%blocks, %one, %one)
          threads in (%threads, %one, %one) args(%out: memref<?x?xi64>, {parameters})
      return
    }}"""
    return "\n".join([*cases, function])


if __name__ == "__main__":
    generator.main("random", kernel, host)
