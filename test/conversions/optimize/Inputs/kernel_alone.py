"""Fails unless each kernel gains so much by guarding itself, and takes no more vector registers."""

import sys
from pathlib import Path

from harness.isa_cost import kernel_costs
from harness.tools import run

chip, least_gain, *paths = sys.argv[1:]
for path in paths:
    source = Path(path).read_text()
    optimized = run("gpu-opt", f"--optimize-amdgpu=keep-signatures chipset={chip}", text=source)
    (before,), (after,) = (kernel_costs(text, chip).values() for text in (source, optimized))
    gain = before.cycles_per_element / after.cycles_per_element
    if gain < float(least_gain) or after.vgprs > before.vgprs:
        sys.exit(f"{path}: gains {gain:.2f}x, and takes {after.vgprs} VGPRs for {before.vgprs}")
