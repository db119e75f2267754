"""The command line of a script that prints seeded kernels, each with its host function."""

import argparse
import random
from collections.abc import Callable


def main(
    stem: str, kernel: Callable[[str, random.Random], str], host: Callable[[str], str]
) -> None:
    cli = argparse.ArgumentParser()
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument("--count", type=int, default=16)
    options = cli.parse_args()
    rng = random.Random(options.seed)
    names = [f"{stem}{number}" for number in range(options.count)]
    print("module attributes {gpu.container_module} { gpu.module @kernels {")
    print(*(kernel(name, rng) for name in names), "}", *map(host, names), "}", sep="\n")
