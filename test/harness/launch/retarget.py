"""Turns LLVM IR for an AMD GPU, or for its host, into IR that runs on the runtime beside this."""

import re

from harness.launch import poison
from harness.syntax import enclosed, llvm_bytes, llvm_type, split_list

_RUNTIME = """
@rt_thread_id = external global [3 x i32]
@rt_block_id = external global [3 x i32]
@rt_block_dim = external global [3 x i32]
@rt_grid_dim = external global [3 x i32]
@rt_implicit_arguments = external global [256 x i8]
declare ptr @rt_stage(ptr, i64)
declare void @rt_commit(ptr, i64)
declare void @rt_barrier()
declare void @rt_assume(i1)
declare ptr @rt_new_descriptor(ptr, i64)
declare ptr @rt_descriptor_address(ptr, i32, i32, i64)
"""
_GPU_ONLY = re.compile(
    r"^(target |attributes #).*|,? addrspace\(\d+\)| syncscope\(\"[^\"]*\"\)|, !\S+ !\d+",
    re.MULTILINE,
)
_QUERIES = {
    "workitem.id": "thread_id",
    "workgroup.id": "block_id",
    "local_id": "thread_id",
    "group_id": "block_id",
    "local_size": "block_dim",
    "num_groups": "grid_dim",
}
_DECLARATION = re.compile(
    r"^declare .*?(<[^>]*>|\w+) @((?:amdgcn\.|__ockl_|__ocml_)[\w.]+)(\(.*)", re.MULTILINE
)
_ACCESS = re.compile(
    r"^ *(?:%\S+ = )?(load|store|atomicrmw|cmpxchg)(?: atomic| weak| volatile)* (.*)", re.MULTILINE
)
_LDS_BYTES = 65536


def _stand_in(name: str, result: str, types: list[str]) -> str | None:
    """The body of a device intrinsic or library function. Its parameters are `%p0`, `%p1`..."""
    query = re.fullmatch(r"amdgcn\.(work\w+\.id)\.([xyz])|__ockl_get_(\w+)", name)
    if query and (array := _QUERIES.get(query[1] or query[3])):
        axis = "xyz".index(query[2]) if query[2] else "%p0"
        return f"""%at = getelementptr i32, ptr @rt_{array}, i32 {axis}
            %id = load i32, ptr %at
            %r = {"bitcast" if result == "i32" else "zext"} i32 %id to {result}
            ret {result} %r"""
    if re.fullmatch(r"amdgcn\.s\.barrier(\.wait)?", name):
        return "call void @rt_barrier()\nret void"
    if re.match(r"amdgcn\.(s\.barrier\.signal|s\.wait|s\.setprio|sched\.)", name):
        return "ret void"
    if name == "amdgcn.implicitarg.ptr":
        return "ret ptr @rt_implicit_arguments"
    if name.startswith("amdgcn.readfirstlane"):
        return f"ret {result} %p0"
    if name.startswith("amdgcn.make.buffer.rsrc.p8"):
        return "%r = call ptr @rt_new_descriptor(ptr %p0, i64 %p2)\nret ptr %r"
    if access := re.match(r"amdgcn\.raw\.ptr\.buffer\.(load|store|atomic\.(\w+))\.", name):
        return _buffer_access(access[2] or access[1], result, types)
    if function := re.fullmatch(r"__ocml_(\w+)_f(16|32|64)", name):
        return _library_call(function[1], result, types)
    return None


def _buffer_access(kind: str, result: str, types: list[str]) -> str:
    type_, first = (result, 0) if kind == "load" else (types[0], 1)
    operands = f"ptr %p{first}, i32 %p{first + 1}, i32 %p{first + 2}, i64 {llvm_bytes(type_)}"
    locate = f"%at = call ptr @rt_descriptor_address({operands})\n"
    if kind == "store":
        return f"{locate}store {type_} %p0, ptr %at, align 1\nret void"
    if kind == "load":
        return f"{locate}%r = load {type_}, ptr %at, align 1\nret {type_} %r"
    operation = {"smax": "max", "smin": "min", "swap": "xchg"}.get(kind, kind)
    return f"{locate}%r = atomicrmw {operation} ptr %at, {type_} %p0 monotonic\nret {type_} %r"


def _library_call(function: str, type_: str, types: list[str]) -> str:
    """Calls the C library's function of the same name, in double precision."""
    widen, narrow = ("bitcast", "bitcast") if type_ == "double" else ("fpext", "fptrunc")
    lines = [f"%w{i} = {widen} {type_} %p{i} to double" for i in range(len(types))]
    operands = ", ".join(f"double %w{i}" for i in range(len(types)))
    if function == "rsqrt":
        lines += ["%root = call double @llvm.sqrt(double %w0)", "%wide = fdiv double 1.0, %root"]
    else:
        lines += [f"%wide = call double @{function}({operands})"]
    return "\n".join([*lines, f"%r = {narrow} double %wide to {type_}", f"ret {type_} %r"])


def _define(declaration: re.Match[str]) -> str:
    result, name, rest = declaration.groups()
    types = [llvm_type(parameter) for parameter in split_list(enclosed(rest))]
    body = _stand_in(name, result, types)
    parameters = ", ".join(f"{type_} %p{i}" for i, type_ in enumerate(types))
    return (
        f"define internal {result} @{name}({parameters}) {{\n{body}\n}}" if body else declaration[0]
    )


def _stage(access: re.Match[str]) -> str:
    """Sends an access through the runtime's memory."""
    kind, operands = access[1], split_list(access[2])
    value, pointer = operands[:2] if kind in ("load", "store") else operands[1::-1]
    address = re.sub(r"^(\w+ )?ptr | (unordered|monotonic|acquire|release|seq_cst)$", "", pointer)
    type_ = llvm_type(value)
    size = llvm_bytes(type_) or f"ptrtoint (ptr getelementptr ({type_}, ptr null, i32 1) to i64)"
    staged, where = f"%staged.{access.start()}", f"ptr {address}, i64 {size}"
    before, _, after = access[0].rpartition(f"ptr {address}")
    commit = "" if kind == "load" else f"\ncall void @rt_commit({where})"
    return f"{staged} = call ptr @rt_stage({where})\n{before}ptr {staged}{after}{commit}"


def _entry(module: str, symbol: str, parameters: str, has_barriers: bool) -> str:
    """The runtime's `Kernel` record, with a function that unpacks the launch's arguments."""
    name = f"{module}::{symbol.strip(chr(34))}"
    types = [llvm_type(parameter) for parameter in split_list(parameters)]
    lines, size = [f'define internal void @"run {name}"(ptr %all) {{'], 0
    for i, type_ in enumerate(types):
        lines += [f"%slot{i} = getelementptr ptr, ptr %all, i32 {i}"]
        lines += [f"%at{i} = load ptr, ptr %slot{i}", f"%p{i} = load {type_}, ptr %at{i}, align 1"]
        width = llvm_bytes(type_) or 8
        size += -size % width + width
    arguments = ", ".join(f"{type_} %p{i}" for i, type_ in enumerate(types))
    lines += [f"call void @{symbol}({arguments})", "ret void", "}"]
    lines += [f'@"name {name}" = internal constant [{len(name) + 1} x i8] c"{name}\\00"']
    record = f'ptr @"run {name}", ptr @"name {name}", i64 {size}, i64 {int(has_barriers)}'
    return "\n".join([*lines, f'@"{name}" = constant {{ptr, ptr, i64, i64}} {{{record}}}'])


def host(ir: str) -> str:
    ir = _GPU_ONLY.sub("", ir).replace("addrspacecast", "bitcast")
    ir = ir.replace("@llvm.amdgcn.", "@amdgcn.")
    ir = re.sub(
        r"call void @llvm\.assume(\(i1 \S+\))$", r"call void @rt_assume\1", ir, flags=re.MULTILINE
    )
    ir = _ACCESS.sub(_stage, _DECLARATION.sub(_define, poison.expose(ir)))
    called = dict(re.findall(r"%wide = call double @(\w+)\((.*)\)", ir))
    return ir + _RUNTIME + "".join(f"declare double @{f}({p})\n" for f, p in called.items())


def device(ir: str, module: str) -> str:
    """Exports nothing but a record named `module::kernel` for each kernel."""
    # Dynamic workgroup memory is an array without elements.
    lds = f"internal global [{_LDS_BYTES} x i8] zeroinitializer"
    ir = re.sub(r"= [\w ]*addrspace\(3\) global \[0 x [^]]*\]( undef)?", f"= {lds}", ir)
    linkage = r"^define (?:(?:internal|private|protected|hidden|weak\w*|linkonce\w*|dso_local) )*"
    ir = host(re.sub(linkage, "define internal ", ir, flags=re.MULTILINE))
    has_barriers = "call void @rt_barrier()" in ir
    kernels = re.findall(r'^define .*amdgpu_kernel .*?@("[^"]*"|[^(]*)(\(.*)', ir, re.MULTILINE)
    entries = (_entry(module, symbol, enclosed(rest), has_barriers) for symbol, rest in kernels)
    return "\n".join([ir.replace(" amdgpu_kernel ", " "), *entries])
