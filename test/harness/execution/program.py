"""Lowers a module with stock MLIR and calls its functions, all in one run of mlir-runner."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from harness import undefined
from harness.execution import inputs
from harness.syntax import split_list
from harness.tools import run

# The bit pattern of each scalar in a list of values.
Lanes = tuple[int, ...]

LOWERING = (
    "builtin.module(affine-expand-index-ops,lower-affine,arith-expand,convert-vector-to-scf,"
    "func.func(lower-vector-multi-reduction),expand-strided-metadata,lower-affine,"
    "convert-scf-to-cf,convert-to-llvm{dynamic=true},convert-vector-to-llvm,"
    "convert-to-llvm{dynamic=true},reconcile-unrealized-casts)"
)
FUNCTION = re.compile(
    r"^  llvm\.func @([\w$.]+)\((.*?)\) -> (.*?)( attributes .*)? \{$", re.MULTILINE
)
SLOT_BYTES = 16
FLAG = "__undefined"


def members(ty: str) -> list[str]:
    """The types directly inside a vector, array or struct; none for anything else."""
    if sized := re.fullmatch(r"(?:vector|(?:!llvm\.)?array)<(\d+) ?x ?(.*)>", ty):
        return [sized[2]] * int(sized[1])
    struct = re.fullmatch(r"(?:!llvm\.)?struct<\((.*)\)>", ty)
    return split_list(struct[1]) if struct else []


def leaves(ty: str) -> list[str]:
    return [leaf for member in members(ty) for leaf in leaves(member)] or [ty]


class Signature(NamedTuple):
    arguments: list[str]
    result: str

    @property
    def argument_lanes(self) -> list[str]:
        return [leaf for ty in self.arguments for leaf in leaves(ty)]

    @property
    def result_lanes(self) -> list[str]:
        return leaves(self.result)

    @property
    def row_bytes(self) -> int:
        """A call's row holds its arguments, then is overwritten by a flag and its results."""
        return SLOT_BYTES * max(len(self.argument_lanes), 1 + len(self.result_lanes))


class Caller:
    """Writes a function that makes one call from a row of slots."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def op(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = llvm.{text}")
        return f"%v{len(self.lines) - 1}"

    def slots(self) -> Iterator[str]:
        for offset in range(0, sys.maxsize, SLOT_BYTES):
            yield self.op(f"getelementptr %row[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8")

    def position(self, ty: str, number: int) -> str:
        if not ty.startswith("vector"):
            return f"[{number}] : !llvm.{ty.removeprefix('!llvm.')}"
        return f"[{self.op(f'mlir.constant({number} : i32) : i32')} : i32] : {ty}"

    def load(self, ty: str, slots: Iterator[str]) -> str:
        if not members(ty):
            return self.op(f"load {next(slots)} : !llvm.ptr -> {ty}")
        is_vector = ty.startswith("vector")
        whole = self.op(
            f"mlir.poison : {ty if is_vector else '!llvm.' + ty.removeprefix('!llvm.')}"
        )
        for number, member in enumerate(members(ty)):
            part, at = self.load(member, slots), self.position(ty, number)
            whole = self.op(f"insert{'element' if is_vector else 'value'} {part}, {whole}{at}")
        return whole

    def store(self, value: str, ty: str, slots: Iterator[str]) -> None:
        if not members(ty):
            slot = next(slots)
            self.lines.append(f"llvm.store {value}, {slot} : {ty}, !llvm.ptr")
        extract = "extractelement" if ty.startswith("vector") else "extractvalue"
        for number, member in enumerate(members(ty)):
            self.store(self.op(f"{extract} {value}{self.position(ty, number)}"), member, slots)

    def function(self, name: str, signature: Signature) -> str:
        slots = self.slots()
        arguments = ", ".join(self.load(ty, slots) for ty in signature.arguments)
        flag = self.op(f"mlir.addressof @{FLAG} : !llvm.ptr")
        self.store(self.op("mlir.constant(false) : i1"), "i1", iter([flag]))
        types = f"({', '.join(signature.arguments)}) -> {signature.result}"
        result, slots = self.op(f"call @{name}({arguments}) : {types}"), self.slots()
        self.store(self.load("i1", iter([flag])), "i1", slots)
        self.store(result, signature.result, slots)
        body = "\n".join(self.lines)
        return f"llvm.func @__call_{name}(%row: !llvm.ptr) {{\n{body}\nllvm.return }}\n"


# Reads rows from standard input, calls a function on each, and writes them to standard output.
RUNTIME = f"""
llvm.mlir.global internal @{FLAG}(false) : i1
llvm.func @{undefined.NOTE}(%bad: i1) {{
  %flag = llvm.mlir.addressof @{FLAG} : !llvm.ptr
  %earlier = llvm.load %flag : !llvm.ptr -> i1
  %either = llvm.or %earlier, %bad : i1
  llvm.store %either, %flag : i1, !llvm.ptr
  llvm.return
}}
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @__each_row(%callee: !llvm.ptr, %bytes: i64, %rows: i64) {{
  %in = llvm.mlir.constant(0 : i32) : i32
  %out = llvm.mlir.constant(1 : i32) : i32
  %one = llvm.mlir.constant(1 : i64) : i64
  %row = llvm.alloca %bytes x i8 {{alignment = {SLOT_BYTES}}} : (i64) -> !llvm.ptr
  llvm.br ^next(%rows : i64)
^next(%left: i64):
  %0 = llvm.call @read(%in, %row, %bytes) : (i32, !llvm.ptr, i64) -> i64
  llvm.call %callee(%row) : !llvm.ptr, (!llvm.ptr) -> ()
  %1 = llvm.call @write(%out, %row, %bytes) : (i32, !llvm.ptr, i64) -> i64
  %more = llvm.icmp "ugt" %left, %one : i64
  %fewer = llvm.sub %left, %one : i64
  llvm.cond_br %more, ^next(%fewer : i64), ^done
^done:
  llvm.return
}}
"""


class Program:
    """A module of upstream ops, lowered with `index` at the given width."""

    def __init__(self, module: str, index_width: int) -> None:
        module = run("mlir-opt", "--mlir-print-local-scope", text=module).strip()
        layout = f"dlti.dl_spec = #dlti.dl_spec<index = {index_width} : i32>"
        body = module.partition("\n")[2]
        stated = f"module attributes {{{layout}}} {{\n{body}"
        lowered = run("mlir-opt", "-p", LOWERING, "--mlir-print-local-scope", text=stated)
        self.body = lowered.strip().partition("\n")[2].removesuffix("}")
        self.signatures: dict[str, Signature] = {}
        for name, arguments, result, attributes in FUNCTION.findall(lowered):
            types = [re.sub(r"^%\w+: | \{.*", "", each) for each in split_list(arguments)]
            signature = Signature(types, re.sub(r"^\((.*?) \{.*", r"\1", result))
            lanes = signature.argument_lanes + signature.result_lanes
            on_numbers = all(
                re.fullmatch(r"i\d+|b?f(16|32|64)", ty) and inputs.width(ty) <= 8 * SLOT_BYTES
                for ty in lanes
            )
            if on_numbers and '"private"' not in attributes:
                self.signatures[name] = signature

    def driver(self, calls: dict[str, list[Lanes]]) -> str:
        main, callers = Caller(), ""
        for name, rows in calls.items():
            callers += Caller().function(name, self.signatures[name])
            callee = main.op(f"mlir.addressof @__call_{name} : !llvm.ptr")
            size, count = (
                main.op(f"mlir.constant({number} : i64) : i64")
                for number in (self.signatures[name].row_bytes, len(rows))
            )
            call = f"llvm.call @__each_row({callee}, {size}, {count}) : (!llvm.ptr, i64, i64) -> ()"
            main.lines.append(call)
        body = "\n".join(main.lines)
        return f"{RUNTIME}{callers}llvm.func @__main() {{\n{body}\nllvm.return }}\n"

    def call(
        self, calls: dict[str, list[Lanes]], poison_is_undefined: bool
    ) -> dict[str, list[Lanes | None]]:
        """The results of each call; None where it met undefined behaviour."""
        with tempfile.NamedTemporaryFile("w") as code, tempfile.TemporaryFile() as table:
            code.write(undefined.instrument(self.body, poison_is_undefined) + self.driver(calls))
            code.flush()
            for name, rows in calls.items():
                size = self.signatures[name].row_bytes
                for lanes in rows:
                    row = b"".join(lane.to_bytes(SLOT_BYTES, "little") for lane in lanes)
                    table.write(row.ljust(size, b"\0"))
            table.seek(0)
            command = ["mlir-runner", "-O0", code.name, "-e=__main", "--entry-point-result=void"]
            done = subprocess.run(command, stdin=table, stdout=subprocess.PIPE, check=False)
        if done.returncode:
            sys.exit(f"error: mlir-runner failed with status {done.returncode}")
        results: dict[str, list[Lanes | None]] = {}
        start = 0
        for name, rows in calls.items():
            size, results[name] = self.signatures[name].row_bytes, []
            masks = [(1 << inputs.width(ty)) - 1 for ty in self.signatures[name].result_lanes]
            for _ in rows:
                whole = int.from_bytes(done.stdout[start : start + size], "little")
                lanes = tuple(whole >> 8 * SLOT_BYTES * i & mask for i, mask in enumerate(masks, 1))
                results[name].append(None if whole & 1 else lanes)
                start += size
        return results
