"""Prints a function of one awkward shape and any size."""

import sys
from collections.abc import Iterator


def chain(size: int) -> Iterator[str]:
    """Each op folds into the one before."""
    for i in range(size):
        yield f"%v{i + 1} = arith.addi %v{i}, %c : i32"


def tower(size: int) -> Iterator[str]:
    """Each shift could travel down the whole chain."""
    for i in range(size):
        yield f"%v{i + 1} = arith.{('xori', 'addi')[i % 2] if i < size // 2 else 'shli'} %v{i}, %c : i32"


def shared(size: int) -> Iterator[str]:
    """One value has all the uses, and each of its users waits for the others to go."""
    yield "%s = arith.shrui %v0, %c : i32"
    for i in range(size):
        yield f"%a{i} = arith.shli %s, %v{i} : i32"
        yield f"%v{i + 1} = arith.remui %a{i}, %s : i32"


def blocks(size: int) -> Iterator[str]:
    """Each block dominates the next, and all may leave for one."""
    for i in range(size):
        yield f"%a{i} = arith.addi %v{i}, %c : i32"
        yield f"cf.cond_br %p, ^b{i}(%a{i} : i32), ^exit(%a{i} : i32)\n^b{i}(%v{i + 1}: i32):"
    yield f"return %v{size} : i32\n^exit(%e: i32):"
    yield f"%v{size + 1} = arith.shli %e, %c : i32"


def main() -> None:
    shape, size = (
        {f.__name__: f for f in (chain, tower, shared, blocks)}[sys.argv[1]],
        int(sys.argv[2]),
    )
    print("func.func @f(%v0: i32, %p: i1) -> i32 {\n%c = arith.constant 3 : i32")
    print("\n".join(shape(size)))
    print(f"return %v{size + (shape is blocks)} : i32\n}}")


if __name__ == "__main__":
    main()
