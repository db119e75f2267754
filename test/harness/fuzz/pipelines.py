"""Random orders of passes, with random options."""

import random
from dataclasses import dataclass
from enum import Enum

from harness.execute import RCP_MODELS


class Family(Enum):
    AMDGPU = "amdgpu"
    R600 = "r600"


CHIPS = {
    Family.AMDGPU: [
        *["", "gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx90a:xnack+", "gfx942"],
        *["gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx11-generic", "gfx1200"],
    ],
    Family.R600: ["", "cedar", "cypress", "barts", "cayman"],
}

# Each pass with its weight and its flags.
PASSES: dict[Family, dict[str, tuple[int, list[str]]]] = {
    Family.AMDGPU: {
        "gpu-combine": (4, []),
        "legalize-amdgpu": (4, []),
        "hoist-constants": (2, ["size"]),
        "specialize-index-math": (3, ["keep-signatures", "remarks"]),
        "optimize-amdgpu": (3, ["keep-signatures", "remarks"]),
        "convert-amdgcn-to-llvm": (1, []),
    },
    Family.R600: {
        "gpu-combine": (2, []),
        "legalize-r600": (4, []),
        "convert-r600-to-llvm": (1, []),
    },
}

# These give the passes other shapes to work on. `canonicalize` is not among them, as some of its
# patterns change results.
UPSTREAM = ["--cse", "--convert-scf-to-cf", "--lower-affine", "--loop-invariant-code-motion"]


@dataclass(frozen=True)
class Pipeline:
    flags: tuple[str, ...]
    rcp: str
    chip: str

    @property
    def emulation(self) -> str:
        return f"--emulate-target-ops=rcp={self.rcp}"

    def without(self, position: int) -> "Pipeline":
        return Pipeline(self.flags[:position] + self.flags[position + 1 :], self.rcp, self.chip)


def draw(chance: random.Random, family: Family, chip: str) -> Pipeline:
    """One to four of the family's passes, some of them after an upstream one."""
    passes, flags = PASSES[family], []
    weights = [weight for weight, _ in passes.values()]
    for name in chance.choices(list(passes), weights, k=chance.choice([1, 2, 2, 3, 4])):
        if chance.random() < 0.25:
            flags.append(chance.choice(UPSTREAM))
        options = [flag for flag in passes[name][1] if chance.random() < 0.35]
        if chip and (family is Family.AMDGPU or name == "legalize-r600"):
            options.append(f"chipset={chip}")
        flags.append(f"--{name}={' '.join(options)}".removesuffix("="))
    return Pipeline(tuple(flags), chance.choice(RCP_MODELS), chip)
