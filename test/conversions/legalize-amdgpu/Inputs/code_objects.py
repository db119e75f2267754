"""Legalize MLIR files for one chip, and link their kernels into a code object.

    code_objects.py CHIP OUTPUT FILE...

It fails if device code still divides, host code has changed, or a second run changes anything.
Each tool runs once on all files, since starting it costs more than a kernel does.
"""

import re
import sys
from pathlib import Path

from harness import amdgpu
from harness.tools import run

SEPARATOR = "// -----\n"
DEVICE_CODE = re.compile(r"^  gpu\.module [^\n]*\n(.*?)^  }\n", re.MULTILINE | re.DOTALL)
DIVISION = re.compile(
    r"\b((arith|index)\.(ceil|floor)?(div|rem)[su]i?|llvm\.[su](div|rem)"
    r"|floordiv|ceildiv|mod|affine\.delinearize_index)\b"
)


def require(holds: bool, subject: str, claim: str) -> None:
    if not holds:
        sys.exit(f"{subject}: it is false that {claim}")


def gpu_opt(files: list[str], *flags: str) -> list[str]:
    flags += ("--split-input-file", "--mlir-print-local-scope")
    return run("gpu-opt", *flags, text=SEPARATOR.join(files)).split(SEPARATOR)


def legalize(paths: list[str], chip: str) -> list[str]:
    flag = f"--legalize-amdgpu=chipset={chip}"
    originals = gpu_opt([Path(path).read_text() for path in paths])
    results = gpu_opt(originals, flag)
    repeats = gpu_opt(results, flag)
    for path, original, result, repeat in zip(paths, originals, results, repeats, strict=True):
        host, device = DEVICE_CODE.sub("", result), "".join(DEVICE_CODE.findall(result))
        require(repeat == result, path, "a second run changes nothing")
        require(host == DEVICE_CODE.sub("", original), path, "the host code is unchanged")
        require(bool(re.search(r"[ .]kernel\b", device)), path, "there is a kernel")
        require(not DIVISION.search(device), path, "no division is left")
    return results


def main(chip: str, output: str, *paths: str) -> None:
    converted = "".join(gpu_opt(legalize(list(paths), chip), "--convert-amdgcn-to-llvm"))
    bodies = DEVICE_CODE.findall(converted)
    device = "".join(body.replace("@", f"@file{at}_") for at, body in enumerate(bodies))
    [llvm_ir] = amdgpu.lower(f"gpu.module @all {{\n{device}}}", chip)
    require(not re.search(r"= [su](div|rem) ", llvm_ir), chip, "lowering adds no division")

    flags = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-filetype=obj")
    run("llvm-mc", *flags, "-o", f"{output}.o", text=amdgpu.assemble(llvm_ir, chip))
    run("ld.lld", "-shared", "--no-undefined", f"{output}.o", "-o", output)
    notes = run("llvm-readelf", "--notes", output)
    require(f"amdhsa--{chip}" in notes, chip, "the code object is for this chip")
    for at in range(len(bodies)):
        require(bool(re.search(rf"file{at}_\w+\.kd", notes)), chip, f"module {at} has a kernel")


if __name__ == "__main__":
    main(*sys.argv[1:])
