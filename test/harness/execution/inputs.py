"""Seeded inputs that favour the edges of each type, and the comparison of results."""

import random

FRACTION_BITS = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52}


def width(ty: str) -> int:
    return int(ty.lstrip("ibf"))


def infinity(ty: str) -> int:
    return (1 << width(ty) - 1) - (1 << FRACTION_BITS[ty])


def agree(ty: str, a: int, b: int, ulps: int) -> bool:
    """Whether two bit patterns are the same number; all NaNs are."""
    if ty not in FRACTION_BITS:
        return a == b
    nans = [bits % (1 << width(ty) - 1) > infinity(ty) for bits in (a, b)]
    return all(nans) if any(nans) else abs(a - b) <= ulps


def integer(bits: int, rng: random.Random, earlier: list[int], negatives: float) -> int:
    length, nudge = rng.randint(1, bits), rng.choice((-1, 0, 0, 1))
    match rng.randrange(8):
        case 0:
            value = rng.randrange(4)
        case 1:
            value = (1 << rng.choice((bits, bits - 1, bits // 2, bits // 2 - 1 & 127))) + nudge
        case 2:
            value = (1 << length) + nudge
        case 3 if earlier:
            value = abs(rng.choice(earlier)) // rng.choice((1, 2, 3, 1 + length)) + nudge
        case 4:
            value = rng.getrandbits(bits)
        case 5:
            value = rng.randint(1, 2 * bits)
        case _:
            value = rng.getrandbits(length)
    return (-value if rng.random() < negatives else value) % (1 << bits)


def real(ty: str, rng: random.Random) -> int:
    fraction, top = FRACTION_BITS[ty], infinity(ty)
    one = top >> 1 >> fraction << fraction
    match rng.randrange(4):
        case 0:
            edges = (0, 1, 1 << fraction, one - 1, one, top - 1, top, top | 1 << fraction - 1)
            magnitude = rng.choice(edges)
        case 1:
            magnitude = rng.randrange(top)
        case _:
            scale = rng.randint(-3, fraction + 12) << fraction
            magnitude = min(one + scale + integer(fraction, rng, [], 0.5), top)
    return magnitude | rng.getrandbits(1) << width(ty) - 1


def sample(types: list[str], count: int, rng: random.Random) -> list[tuple[int, ...]]:
    calls = []
    for _ in range(count):
        lanes: list[int] = []
        # Some calls avoid zeros and signs, or few calls with many lanes would be defined.
        negatives, zeros = rng.choice((0, 0.3, 0.5)), rng.random() < 0.5
        for ty in types:
            if ty in FRACTION_BITS:
                lanes.append(real(ty, rng))
            else:
                lanes.append(integer(width(ty), rng, lanes, negatives) or int(not zeros))
        calls.append(tuple(lanes))
    return list(dict.fromkeys(calls))
