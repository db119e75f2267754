"""Compiles a module, host and kernels, into a shared library by way of MLIR's stock lowerings."""

import hashlib
import os
import re
from enum import Enum
from pathlib import Path

from harness import undefined
from harness.launch import retarget
from harness.syntax import enclosed, llvm_type, split_list
from harness.tools import ToolError, run

_EXPAND = (
    "gpu-kernel-outlining,expand-strided-metadata,affine-expand-index-ops,lower-affine,"
    "convert-vector-to-scf,convert-scf-to-cf"
)
_GPU_MODULE = re.compile(
    r'^  gpu\.module @("[^"]*"|\S+) [^\n]*\n(.*?)^  }', re.MULTILINE | re.DOTALL
)
_MODULE_START = re.compile(r"^ *(?:gpu\.)?module .*\{\n", re.MULTILINE)
_INTRINSIC = re.compile(r"^declare .*?(\S+) @(amdgcn\.[\w.]+)(\(.*)", re.MULTILINE)
_MLIR_TYPES = {"half": "f16", "float": "f32", "double": "f64"}


class IndexWidth(Enum):
    """How wide `index` is on the host and on the device."""

    WIDE = "64"
    NARROW = "32"
    NARROW_DEVICE = "64/32"


def _stock(passes: str, source: str) -> str:
    pipeline = f"builtin.module({passes})"
    return run("mlir-opt", "-p", pipeline, "--mlir-print-local-scope", text=source)


def _lower(source: str, width: IndexWidth, chip: str) -> str:
    bits = 64 if width is IndexWidth.WIDE else 32
    device = f"gpu.module(convert-gpu-to-rocdl{{chipset={chip} index-bitwidth={bits}}})"
    first, host = f"{_EXPAND},{device}", "gpu-to-llvm,reconcile-unrealized-casts"
    if width is not IndexWidth.NARROW:
        return _stock(f"{first},{host}", source)
    # `gpu-to-llvm` knows only 64 bits, so the host's arithmetic is narrowed ahead of it.
    narrow = ",".join(f"convert-{d}-to-llvm{{index-bitwidth=32}}" for d in ("arith", "index"))
    source = _stock(f"{first},{narrow},reconcile-unrealized-casts", source)
    cast = r"builtin\.unrealized_conversion_cast( \S+ : (i32 to index|index to i32))"
    return _stock(host, re.sub(cast, r"arith.index_cast\1", source))


def _translate(source: str) -> str:
    # MLIR 22 exports these ops as 64-bit calls whatever their type.
    size = r"%(\w+) = (rocdl\.(?:grid|workgroup)\.dim\.\w).* : i32"
    source = re.sub(size, r"%wide\1 = \2 : i64\n%\1 = llvm.trunc %wide\1 : i64 to i32", source)
    return run("mlir-translate", "--mlir-to-llvmir", text=source)


def llvm_modules(
    source: str, width: IndexWidth, chip: str, exposes_poison: bool = False
) -> tuple[str, dict[str, str]]:
    """The LLVM IR of the host, and of each `gpu.module` by name."""
    lowered = _lower(source, width, chip)
    if exposes_poison:
        declared = _MODULE_START.sub(rf"\g<0>llvm.func @{undefined.NOTE}(i1)\n", lowered)
        lowered = undefined.scramble_poison(declared)

    def binary(module: re.Match[str]) -> str:
        name = module[1].strip('"')
        return f'gpu.binary @{module[1]} [#gpu.object<#rocdl.target, "{name}\\00">]'

    devices = {name.strip('"'): _translate(body) for name, body in _GPU_MODULE.findall(lowered)}
    return _translate(_GPU_MODULE.sub(binary, lowered)), devices


def _scalarize_masked_accesses(ir: str) -> str:
    if "@llvm.masked." not in ir:
        return ir
    return run("opt", "-S", "-passes=scalarize-masked-mem-intrin", text=ir)


def _emulate_intrinsics(ir: str, rcp: str) -> str:
    """Defines the intrinsics that are still only declared, by `--emulate-target-ops`.

    That pass does not see the module itself, since it would model the ids and the memory of a
    single thread.
    """
    functions = []
    for result, name, rest in _INTRINSIC.findall(ir):
        types = [_MLIR_TYPES.get(t, t) for t in map(llvm_type, split_list(enclosed(rest)))]
        result = _MLIR_TYPES.get(result, result)
        if not all(re.fullmatch(r"[if]\d+", type_) for type_ in [result, *types]):
            raise ToolError(f"llvm.{name} cannot run on a CPU")
        names = [f"%p{i}" for i in range(len(types))]
        parameters = ", ".join(map("{}: {}".format, names, types))
        functions.append(f"""llvm.func internal @{name}({parameters}) -> {result} {{
            %r = llvm.call_intrinsic "llvm.{name}"({", ".join(names)})
                : ({", ".join(types)}) -> {result}
            llvm.return %r : {result}
        }}""")
    if not functions:
        return ir
    emulated = run("gpu-opt", f"--emulate-target-ops=rcp={rcp}", text="\n".join(functions))
    bodies = re.findall(r"^define .*?^}", _translate(emulated), re.MULTILINE | re.DOTALL)
    return "\n".join([_INTRINSIC.sub("", ir), *bodies])


def library(source: str, width: IndexWidth, chip: str, rcp: str, path: Path) -> None:
    host, devices = llvm_modules(source, width, chip, exposes_poison=True)
    modules = [retarget.host(_scalarize_masked_accesses(host))]
    modules += [retarget.device(_scalarize_masked_accesses(ir), n) for n, ir in devices.items()]
    objects = [path.with_suffix(f".{i}.o") for i in range(len(modules))]
    for ir, output in zip(modules, objects, strict=True):
        ir = _emulate_intrinsics(ir, rcp)
        run("llc", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", output, text=ir)
    run("cc", "-shared", "-Wl,-Bsymbolic", "-o", path, *objects, "-lm")


def runtime() -> Path:
    """The compiled runtime, which is kept beside Python's own compiled files."""
    here = Path(__file__).parent
    digest = hashlib.sha256(b"".join(f.read_bytes() for f in sorted(here.glob("*.[ch]"))))
    path = here / "__pycache__" / f"runtime-{digest.hexdigest()[:16]}.so"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        run("cc", "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", partial, *here.glob("*.c"))
        partial.replace(path)
    return path
