"""Prints a module of kernels that read through seeded random chains of views, with cases to run."""

import random

import generator

# The input's sizes, and how much smaller the output's last one is.
SHAPES = (((3, 4, 6), 0), ((5, 7, 10), 1), ((2, 3, 2**23 + 2), 0), ((2**11, 2**10, 2**10), 0))


def memref(rank: int, is_dense: bool) -> str:
    layout = "" if is_dense else f", strided<[{', '.join('?' * rank)}], offset: ?>"
    return f"memref<{'?x' * rank}i32{layout}>"


class Chain:
    """A view of `%in`, all of whose sizes, strides and offset are run-time values."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.lines = rng, list[str]()
        self.view, self.rank, self.is_dense = "%in", 3, True
        self.is_reversed = False

    @property
    def type(self) -> str:
        return memref(self.rank, self.is_dense)

    def define(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def constant(self, value: int) -> str:
        return self.define(f"arith.constant {value} : index")

    def apply(self, op: str, left: str, right: str | int) -> str:
        right = self.constant(right) if isinstance(right, int) else right
        return self.define(f"arith.{op} {left}, {right} : index")

    def sizes(self) -> list[str]:
        axes = map(self.constant, range(self.rank))
        return [self.define(f"memref.dim {self.view}, {axis} : {self.type}") for axis in axes]

    def become(self, text: str, rank: int, is_dense: bool, arrow: str = "to") -> None:
        self.view = self.define(f"{text} : {self.type} {arrow} {memref(rank, is_dense)}")
        self.rank, self.is_dense = rank, is_dense

    def subview(self) -> None:
        sizes, starts, steps = self.sizes(), [], []
        for axis, size in enumerate(sizes):
            step = self.rng.choice((1, 1, 2))
            start = self.apply("divui", size, 3) if self.rng.random() < 0.5 else self.constant(0)
            sizes[axis] = self.apply("ceildivui", self.apply("subi", size, start), step)
            starts.append(start)
            steps.append(self.constant(step))
        lists = " ".join(f"[{', '.join(entries)}]" for entries in (starts, sizes, steps))
        self.become(f"memref.subview {self.view}{lists}", self.rank, False)

    def reinterpret(self) -> None:
        """Permutes the axes, and may reverse one by a negative stride."""
        rank = self.rank
        name, types = f"%m{len(self.lines)}", ", ".join(["index"] * (1 + 2 * rank))
        self.lines.append(
            f"{name}:{2 + 2 * rank} = memref.extract_strided_metadata {self.view}"
            f" : {self.type} -> memref<i32>, {types}"
        )
        axes = self.rng.sample(range(rank), rank)
        offset, sizes = f"{name}#1", [f"{name}#{2 + axis}" for axis in axes]
        strides = [f"{name}#{2 + rank + axis}" for axis in axes]
        if self.rng.random() < 0.6:
            self.is_reversed = True
            last = self.apply("muli", self.apply("subi", sizes[0], 1), strides[0])
            offset, strides[0] = (
                self.apply("addi", offset, last),
                self.apply("muli", strides[0], -1),
            )
        layout = f"offset: [{offset}], sizes: [{', '.join(sizes)}], strides: [{', '.join(strides)}]"
        self.become(f"memref.reinterpret_cast {self.view} to {layout}", rank, False)

    def groups(self, rank: int, pair: int) -> str:
        """Each of `rank` axes alone, but for `pair` and the next."""
        groups = [[axis] for axis in range(rank) if axis != pair + 1]
        groups[pair].append(pair + 1)
        return str(groups)

    def collapse(self) -> None:
        if self.is_dense and self.rank > 1:
            groups = self.groups(self.rank, self.rng.randrange(self.rank - 1))
            self.become(f"memref.collapse_shape {self.view} {groups}", self.rank - 1, True, "into")

    def expand(self) -> None:
        """The last size of a dense view is even."""
        if self.is_dense:
            *sizes, last = self.sizes()
            shape = ", ".join([*sizes, self.apply("divui", last, 2), "2"])
            groups = self.groups(self.rank + 1, self.rank - 1)
            text = f"memref.expand_shape {self.view} {groups} output_shape [{shape}]"
            pairs, wider = f"memref<{'?x' * self.rank}2xi32>", memref(self.rank + 1, True)
            expanded = self.define(f"{text} : {self.type} into {pairs}")
            self.view = self.define(f"memref.cast {expanded} : {pairs} to {wider}")
            self.rank += 1

    def digits(self, sizes: list[str]) -> str:
        rest, digits = "%i", list[str]()
        for size in reversed(sizes):
            sign = self.rng.choice("su")
            digits.insert(0, self.apply(f"rem{sign}i", rest, size))
            rest = self.apply(f"div{sign}i", rest, size)
        return ", ".join(digits)


def kernel(name: str, rng: random.Random) -> str:
    chain, dense = Chain(rng), memref(3, True)
    steps = [chain.collapse, chain.expand, chain.subview, chain.reinterpret]
    for step in sorted(rng.sample(range(len(steps)), rng.randrange(4))):
        steps[step]()
    axes = map(chain.constant, range(3))
    place = chain.digits([chain.define(f"memref.dim %out, {axis} : {dense}") for axis in axes])
    source = place if chain.view == "%in" else chain.digits(chain.sizes())
    element = f"{chain.view}[{source}]"
    if chain.is_reversed:
        # The stock lowering of `memref.load` makes poison of a negative stride.
        zero = chain.define("arith.constant 0 : i32")
        value = chain.define(
            f"memref.atomic_rmw ori {zero}, {element} : (i32, {chain.type}) -> i32"
        )
    else:
        value = chain.define(f"memref.load {element} : {chain.type}")
    code = "\n".join(chain.lines)
    return f"""gpu.func @{name}(%in: {dense}, %out: {dense}, %total: index) kernel {{
      %i = gpu.global_id x
      %live = arith.cmpi ult, %i, %total : index
      scf.if %live {{
        {code}
        memref.store {value}, %out[{place}] : {dense}
      }}
      gpu.return
    }}"""


def host(name: str) -> str:
    cases = (
        f"// CASE {name}-{at}: run_{name}({[a, b, c]}, {[a, b, c - less]}, {a * b * (c - less)})"
        for at, ((a, b, c), less) in enumerate(SHAPES)
    )
    parameters = f"%in: {memref(3, True)}, %out: {memref(3, True)}, %total: index"
    function = f"""func.func @run_{name}({parameters}) {{
      %one = arith.constant 1 : index
      %threads = arith.constant 16 : index
      %blocks = arith.ceildivui %total, %threads : index
      gpu.launch_func @kernels::@{name} blocks in (%blocks, %one, %one)
          threads in (%threads, %one, %one) args({parameters})
      return
    }}"""
    return "\n".join([*cases, function])


if __name__ == "__main__":
    generator.main("views", kernel, host)
