"""Legalize MLIR files for one chip, and link each `gpu.module` into a code object.

    code_objects.py CHIP OUTPUT FILE...

It fails if device code still divides, if host code has changed, or if a second run changes anything.
"""

import re
import sys
from pathlib import Path

from harness import amdgpu
from harness.tools import run

DEVICE_CODE = re.compile(r"^  gpu\.module .*?^  }\n", re.MULTILINE | re.DOTALL)
DIVISION = re.compile(
    r"\b(arith\.(ceil|floor)?(div|rem)[su]i|index\.(ceil|floor)?(div|rem)[su]|llvm\.[su](div|rem)"
    r"|floordiv|ceildiv|mod|affine\.delinearize_index)\b"
)
PRINT = "--mlir-print-local-scope"


def require(holds: bool, path: str, claim: str) -> None:
    if not holds:
        sys.exit(f"{path}: it is false that {claim}")


def build(path: str, chip: str, output: str) -> None:
    legalize = f"--legalize-amdgpu=chipset={chip}"
    original = run("gpu-opt", path, PRINT)
    legal = run("gpu-opt", legalize, PRINT, text=original)
    again = run("gpu-opt", legalize, PRINT, text=legal)
    require(again == legal, path, "a second run changes nothing")
    host = DEVICE_CODE.sub("", legal)
    require(host == DEVICE_CODE.sub("", original), path, "the host code is unchanged")
    require("amdgcn." not in host, path, "the host code has no target op")
    divides = any(DIVISION.search(module) for module in DEVICE_CODE.findall(legal))
    require(not divides, path, "no division is left")

    modules = amdgpu.lower(run("gpu-opt", "--convert-amdgcn-to-llvm", text=legal), chip)
    require(bool(modules), path, "there is device code")
    for module in modules:
        require(not re.search(r"= [su](div|rem) ", module), path, "lowering adds no division")
        flags = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-filetype=obj")
        run("llvm-mc", *flags, "-o", f"{output}.o", text=amdgpu.assemble(module, chip))
        run("ld.lld", "-shared", "--no-undefined", f"{output}.o", "-o", output)
        notes = run("llvm-readelf", "--notes", output)
        require(f"amdhsa--{chip}" in notes and ".kd" in notes, path, "the object has a kernel")
    print(f"{Path(path).name}: linked")


if __name__ == "__main__":
    for source in sys.argv[3:]:
        build(source, sys.argv[1], sys.argv[2])
