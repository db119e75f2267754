"""Schedules each pass on each kind of op, and prints whether the module changes, or the error."""

import re
from pathlib import Path

from every_pass import gpu_opt, passes

SOURCE = Path(__file__).with_name("kernels.mlir").read_text(encoding="utf-8")
ANCHORS = {
    "module": "{}",
    "host": "func.func({})",
    "gpu.module": "gpu.module({})",
    "gpu.func": "gpu.module(gpu.func({}))",
    "llvm.func": "gpu.module(llvm.func({}))",
    "func.func": "gpu.module(func.func({}))",
}

original = gpu_opt(SOURCE).stdout
for name in passes():
    changed, errors = [], list[str]()
    for anchor, nesting in ANCHORS.items():
        done = gpu_opt(SOURCE, f"--pass-pipeline=builtin.module({nesting.format(name)})")
        if done.returncode:
            errors += [
                f"status {done.returncode} on {anchor}",
                *re.findall("error: (.*)", done.stderr),
            ]
        elif done.stdout != original:
            changed.append(anchor)
    print(f"{name} changes:", *changed)
    for error in errors:
        print(f"  {error}")
