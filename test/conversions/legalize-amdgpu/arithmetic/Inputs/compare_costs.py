"""Fail if legalizing leaves a division in a kernel, or makes it cost over 2% more than stock."""

import re
import sys
from pathlib import Path

from harness.isa_cost import kernel_costs
from harness.tools import run

chip, *paths = sys.argv[1:]
for path in paths:
    source = Path(path).read_text()
    passes = (f"--legalize-amdgpu=chipset={chip}", "--convert-amdgcn-to-llvm")
    legal = run("gpu-opt", *passes, text=source)
    lowered = run("mlir-opt", "--affine-expand-index-ops", "--lower-affine", text=legal)
    for module in re.findall(r"^  gpu\.module .*?^  }", lowered, re.MULTILINE | re.DOTALL):
        if found := re.search(r"arith\.\w*(div|rem)[su]i", module):
            sys.exit(f"{path}: {found[0]} is left in device code")
    stock = kernel_costs(source, chip)
    for name, cost in kernel_costs(legal, chip).items():
        ratio = cost.cycles_per_element / stock[name].cycles_per_element
        print(f"{name}: {ratio:.2f}")
        if ratio > 1.02:
            sys.exit(f"{path}: @{name} costs {ratio:.2f} times as much as with stock")
