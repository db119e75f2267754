"""Prints a function for each type and alignment of an access to one kind of memory.

Each fills 32 bytes from its arguments, makes the access at an offset that it is given, and returns
what it loaded, or all 32 bytes after a store. So a neighbour that changes shows.
"""

import itertools
import sys

# A type, and the integer type in which a function takes or gives it.
TYPES = {
    "i1": "i1",
    "i8": "i8",
    "i16": "i16",
    "f16": "i16",
    "i24": "i24",
    "i32": "i32",
    "f32": "i32",
    "i64": "i64",
    "vector<2xi8>": "i16",
    "vector<3xi8>": "i24",
    "vector<4xi8>": "i32",
    "vector<2xi16>": "i32",
    "vector<2xf32>": "i64",
}
MEMORY = "vector<8xi32>"
# The address space, the accesses that it takes, and the ways to its address.
KINDS = {
    "private": (5, ["load", "store"], ["dynamic", "constant", "opaque"]),
    "global": (1, ["store"], ["dynamic"]),
    "buffer": (9, ["load"], ["dynamic"]),
}


def allocate(space: int) -> str:
    if space == 5:
        return (
            f"%base = llvm.alloca %one x {MEMORY} : (i32) -> !llvm.ptr<5>\n"
            f"  %view = llvm.getelementptr %base[0] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8\n"
            f"  llvm.store %fill, %view : {MEMORY}, !llvm.ptr<5>"
        )
    return (
        f"%view = llvm.alloca %one x {MEMORY} {{alignment = 32}} : (i32) -> !llvm.ptr\n"
        f"  %base = llvm.addrspacecast %view : !llvm.ptr to !llvm.ptr<{space}>\n"
        f"  llvm.store %fill, %view : {MEMORY}, !llvm.ptr"
    )


def function(space: int, access: str, way: str, ty: str, align: int) -> str:
    pointer, bits = f"!llvm.ptr<{space}>", TYPES[ty]
    name = f"{access}_{way}_{ty.replace('<', '').replace('>', '')}_align{align}"
    index = str(3 * align) if way == "constant" else "%offset"
    index_type = "" if way == "constant" else ", i32"
    address = f"llvm.getelementptr %base[{index}] : ({pointer}{index_type}) -> {pointer}, i8"
    if way == "opaque":
        address = f"llvm.freeze %near : {pointer}"
    if access == "store":
        result = MEMORY
        body = f"""%typed = llvm.bitcast %value : {bits} to {ty}
  llvm.store %typed, %p {{alignment = {align}}} : {ty}, {pointer}
  %result = llvm.load %view : {pointer if space == 5 else "!llvm.ptr"} -> {MEMORY}"""
    else:
        result = bits
        body = f"""%typed = llvm.load %p {{alignment = {align}}} : {pointer} -> {ty}
  %result = llvm.bitcast %typed : {ty} to {bits}"""
    return f"""
func.func @{name}(%fill: {MEMORY}, %where: i32, %value: {bits}) -> {result} {{
  %one = llvm.mlir.constant(1 : i32) : i32
  %mask = llvm.mlir.constant({15 & -align} : i32) : i32
  {allocate(space)}
  %offset = llvm.and %where, %mask : i32
  %near = llvm.getelementptr %base[%offset] : ({pointer}, i32) -> {pointer}, i8
  %p = {address}
  {body}
  return %result : {result}
}}"""


space, accesses, ways = KINDS[sys.argv[1]]
for access, way, ty, align in itertools.product(accesses, ways, TYPES, [1, 2, 4]):
    # Only 0 and 1 are an i1 in memory.
    if (access, ty) != ("load", "i1"):
        print(function(space, access, way, ty, align))
