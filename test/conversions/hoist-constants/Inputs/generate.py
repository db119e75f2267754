"""Prints a module of seeded kernels with a case for each, or one very large kernel."""

import random
import sys

from harness.constant_kernels import SHAPES, SPACES, accesses, literals, module

ARGUMENTS = 'buffer([2**44], offset=2**43), buffer([64], element="i64")'


def seeded() -> str:
    chance = random.Random(1)
    kernels = []
    for i in range(40):
        space = chance.choice(list(SPACES))
        # The harness has 64-bit pointers in every space, so narrow ones stay clear of wrapping.
        far = [-(2**31) - 400, 2**32 - 400, 2**40] if space in ("flat", "global") else []
        starts = chance.sample([-70000, -4400, -400, 3800, 65000, 70000, *far], 2)
        offsets = [chance.choice(starts) + 20 * chance.randrange(60) for _ in range(12)]
        offsets.sort(key=lambda offset: offset if i % 2 else 0)
        kernels.append(accesses(f"k{i}", space, offsets, chance.choice(SHAPES), i % 8 == 0))
    for i in range(40, 60):
        bits = chance.choice([32, 32, 64])
        # Some groups reach the largest or the smallest integer.
        start = chance.choice([2 ** (bits - 1) - 61, 5 - 2 ** (bits - 1), 0x1234567 << bits - 30])
        constants = [start + 11 * chance.randrange(chance.choice([1, 6])) for _ in range(6)]
        op, shape = chance.choice(["add", "sub", "mul", "xor"]), chance.choice(SHAPES[:2])
        kernels.append(literals(f"k{i}", op, constants, bits, shape))
    cases = (f"// CASE k{i}: k{i}[1, 64]({ARGUMENTS}, {i % 2})\n" for i in range(len(kernels)))
    return "".join(cases) + module(kernels)


def large(shape: str) -> str:
    return module([accesses("large", "lds", [-20 * (i % 3000 + 1) for i in range(6000)], shape)])


print(large(sys.argv[1]) if sys.argv[1:] else seeded())
