"""Prints a module of any size, in a shape that is hard on a pass that is not linear.

Each shape repeats one step, in which every pass finds work.
"""

import argparse
import sys
from collections.abc import Callable, Iterator

Lines = Iterator[str]

OPS_PER_STEP = 12
STEPS_PER_BLOCK = 8
STEPS_PER_KERNEL = 20
ARGUMENTS = "%out: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %d: i32"


def step(n: int, source: str) -> str:
    """Defines `%x{n}`: two shifts that fold, a division, a select, a far offset and a byte store."""
    return f"""\
%a{n} = arith.shrui {source}, %one : i32
%b{n} = arith.shrui %a{n}, %two : i32
%q{n} = arith.divui %b{n}, %d : i32
%p{n} = llvm.getelementptr %lds[{-20 * (n % 3000 + 1)}] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
%v{n} = llvm.load %p{n} : !llvm.ptr<3> -> i32
%c{n} = arith.cmpi sgt, %v{n}, %zero : i32
%s{n} = arith.select %c{n}, %q{n}, {source} : i32
%m{n} = arith.muli %s{n}, %v{n} : i32
%x{n} = arith.addi %m{n}, %id : i32
%t{n} = arith.trunci %x{n} : i32 to i8
%o{n} = llvm.getelementptr %out[%v{n}] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
llvm.store %t{n}, %o{n} : i8, !llvm.ptr<1>
"""


def chain(steps: int) -> Lines:
    return (step(n + 1, f"%x{n}") for n in range(steps))


def uses(steps: int) -> Lines:
    """One value has as many uses as there are ops."""
    yield "%x = llvm.load %out : !llvm.ptr<1> -> i32\n"
    for n in range(steps):
        yield f"""\
%p{n} = llvm.getelementptr %lds[%x] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
%f{n} = llvm.getelementptr %p{n}[{-20 * (n % 3000 + 1)}] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
%v{n} = llvm.load %f{n} : !llvm.ptr<3> -> i32
%a{n} = arith.shrui %v{n}, %x : i32
%b{n} = arith.shli %a{n}, %x : i32
%e{n} = arith.ori %x, %x : i32
%m{n} = arith.muli %x, %x : i32
%n{n} = arith.maxsi %m{n}, %x : i32
%q{n} = arith.divui %b{n}, %x : i32
%r{n} = arith.remui %e{n}, %v{n} : i32
%c{n} = arith.cmpi sgt, %q{n}, %x : i32
%s{n} = arith.select %c{n}, %r{n}, %n{n} : i32
%o{n} = llvm.getelementptr %out[%s{n}] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
llvm.store %x, %o{n} : i32, !llvm.ptr<1>
"""


def straight(steps: int) -> Lines:
    yield "%x0 = arith.addi %id, %d : i32\n"
    yield from chain(steps)


def loop(steps: int) -> Lines:
    """The end of the chain feeds its start."""
    yield "cf.br ^loop(%id : i32)\n^loop(%x0: i32):\n"
    yield from chain(steps)
    yield f"cf.cond_br %c{steps}, ^loop(%x{steps} : i32), ^exit\n^exit:\n"


def blocks(steps: int) -> Lines:
    """Each block dominates the next, and may leave for the one exit."""
    for n, lines in enumerate(straight(steps)):
        yield lines
        if n and n % STEPS_PER_BLOCK == 0:
            yield f"cf.cond_br %c{n}, ^block{n}, ^exit(%x{n} : i32)\n^block{n}:\n"
    yield f"cf.br ^exit(%x{steps} : i32)\n^exit(%last: i32):\n"
    yield "%half = arith.divui %last, %two : i32\nllvm.store %half, %out : i32, !llvm.ptr<1>\n"


def module(body: Callable[[int], Lines], steps: int, kernels: int = 1) -> Lines:
    yield "module attributes {gpu.container_module} {\ngpu.module @device {\n"
    for k in range(kernels):
        yield f"gpu.func @k{k}({ARGUMENTS}) kernel {{\n"
        for value, name in enumerate(["zero", "one", "two"]):
            yield f"%{name} = arith.constant {value} : i32\n"
        yield "%thread = gpu.thread_id x\n%id = arith.index_castui %thread : index to i32\n"
        yield from body(steps)
        yield "gpu.return\n}\n"
    yield f"}}\nfunc.func @host(%n: index, {ARGUMENTS}) {{\n"
    for k in range(kernels):
        yield f"gpu.launch_func @device::@k{k} blocks in (%n, %n, %n) threads in (%n, %n, %n) "
        yield f"args({ARGUMENTS})\n"
    yield "return\n}\n}\n"


SHAPES: dict[str, Callable[[int], Lines]] = {
    "chain": lambda steps: module(straight, steps),
    "loop": lambda steps: module(loop, steps),
    "uses": lambda steps: module(uses, steps),
    "blocks": lambda steps: module(blocks, steps),
    "kernels": lambda steps: module(straight, STEPS_PER_KERNEL, max(1, steps // STEPS_PER_KERNEL)),
}


def program(shape: str, ops: int) -> Lines:
    return SHAPES[shape](max(1, ops // OPS_PER_STEP))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("ops", type=int, help="about how many")
    options = parser.parse_args()
    sys.stdout.writelines(program(options.shape, options.ops))


if __name__ == "__main__":
    main()
