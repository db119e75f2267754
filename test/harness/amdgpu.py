"""Compiles the `gpu.module`s of an MLIR module to AMD GPU assembly with stock MLIR and LLVM."""

import functools
import re

from harness.tools import run

_SIMPLIFY = (
    "fold-memref-alias-ops,expand-strided-metadata,canonicalize,cse,affine-expand-index-ops,"
    "lower-affine,canonicalize,cse,int-range-optimizations,arith-unsigned-when-equivalent,"
    "arith-expand,int-range-optimizations"
)
_NARROW = "arith-int-range-narrowing{int-bitwidths-supported=32}"
_LOWER = "canonicalize,cse,loop-invariant-code-motion,convert-vector-to-scf,convert-scf-to-cf"

# The device library's size queries: their offset in the hidden kernel arguments, and their type.
_SIZE_QUERIES = {"__ockl_get_num_groups": (0, "i32"), "__ockl_get_local_size": (12, "i16")}
_SIZE_QUERY = """define internal i64 @{name}(i32 %dim) alwaysinline {{
  %args = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %base = getelementptr inbounds i8, ptr addrspace(4) %args, i32 {offset}
  %slot = getelementptr inbounds {type}, ptr addrspace(4) %base, i32 %dim
  %size = load {type}, ptr addrspace(4) %slot
  %wide = zext {type} %size to i64
  ret i64 %wide }}"""


def lower(source: str, chip: str, index_bits: int = 64, narrow: bool = False) -> list[str]:
    """The LLVM IR of each `gpu.module`. `narrow` adds upstream's integer range narrowing."""
    passes = [
        _SIMPLIFY,
        *([_NARROW] if narrow else []),
        _LOWER,
        f"convert-gpu-to-rocdl{{chipset={chip} index-bitwidth={index_bits}}}",
        "reconcile-unrealized-casts,cse",
    ]
    pipeline = f"builtin.module(gpu.module({','.join(passes)}))"
    lowered = run("mlir-opt", "-p", pipeline, "--mlir-print-local-scope", text=source)
    bodies = re.findall(r"^  gpu\.module [^\n]*\n(.*?)^  }", lowered, re.MULTILINE | re.DOTALL)
    return [run("mlir-translate", "--mlir-to-llvmir", text=body) for body in bodies]


@functools.cache
def assemble(llvm_ir: str, chip: str) -> str:
    """The assembly that `opt -O3` and `llc -O3` make of LLVM IR."""
    for name, (offset, type_) in _SIZE_QUERIES.items():
        definition = _SIZE_QUERY.format(name=name, offset=offset, type=type_)
        llvm_ir = re.sub(rf"^declare .*@{name}\(.*", definition, llvm_ir, flags=re.MULTILINE)
    flags = ("-O3", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={chip}")
    return run("llc", *flags, text=run("opt", "-S", *flags, text=llvm_ir))
