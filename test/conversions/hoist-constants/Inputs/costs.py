"""Compiles kernels of many shapes with and without the pass, and fails if one gets worse."""

import sys

from harness import constant_kernels
from harness.constant_kernels import SHAPES, SPACES, accesses, before_and_after, module

chip = sys.argv[1]
sweep = [
    accesses(f"{space}_{shape}_{i}", space, offsets, shape, uniform=i == 0)
    for space in SPACES
    for shape in SHAPES
    for i, offsets in enumerate(
        [range(70000, 71000, 200), range(-9000, -8200, 200), range(70000, 70032, 4)]
    )
]
for size, kernels in (False, sweep), (True, []):
    source = module([*constant_kernels.examples(), *kernels])
    for name, (before, after) in before_and_after(source, chip, size).items():
        saved = before.bytes - after.bytes if size else before.instructions - after.instructions
        assert saved >= 0, f"{name}: {before} became {after}"
        print(f"{name} saves {saved} {'bytes' if size else 'instructions'}")
