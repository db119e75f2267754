"""Check that gpu-verify gives each op the results that LLVM's code for it computes.

Each op runs on the CPU on seeded edge and random inputs. The same op on those constants must then
refine LLVM's results and be refined by them. Where the instrumented code reports poison or undefined
behaviour, the op must be refined by poison.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness.execution import inputs
from harness.execution.program import Lanes, Program

INPUTS_PER_OP = 40
UNDEFINED_PER_OP = 4
WRAPS = ("", "overflow<nsw>", "overflow<nuw>")
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"


class Op(NamedTuple):
    """`text` gives `%r` from `%a`, `%b` and `%c`."""

    text: str
    operands: list[str]
    result: str


def intrinsic(name: str, operands: list[str], result: str, properties: str = "") -> Op:
    arguments = ", ".join(["%a", "%b", "%c"][: len(operands)])
    types = f"({', '.join(operands)}) -> {result}"
    return Op(f'%r = "llvm.intr.{name}"({arguments}) {properties} : {types}', operands, result)


def binary(names: str, ty: str, before: str = "", after: str = "") -> Iterator[Op]:
    for name in names.split():
        yield Op(f"%r = {name} {before} %a, %b {after} : {ty}", [ty, ty], ty)


def casts(names: str, source: str, result: str, before: str = "", after: str = "") -> Iterator[Op]:
    for name in names.split():
        yield Op(f"%r = {name} {before} %a {after} : {source} to {result}", [source], result)


def integer_ops(ty: str, wide: str) -> Iterator[Op]:
    for wrap in WRAPS:
        yield from binary("arith.addi arith.subi arith.muli arith.shli", ty, after=wrap)
        yield from binary("llvm.add llvm.sub llvm.mul llvm.shl", ty, after=wrap)
        yield from casts("arith.trunci llvm.trunc", wide, ty, after=wrap)
    for exact in "", "exact":
        yield from binary("arith.divui arith.divsi arith.shrui arith.shrsi", ty, after=exact)
        yield from binary("llvm.udiv llvm.sdiv llvm.lshr llvm.ashr", ty, before=exact)
    plain = "remui remsi andi ori xori minui maxui minsi maxsi ceildivui ceildivsi floordivsi"
    yield from binary(" ".join(f"arith.{name}" for name in plain.split()), ty)
    yield from binary("llvm.urem llvm.srem llvm.and llvm.or llvm.xor", ty)
    yield from binary("llvm.or", ty, before="disjoint")
    yield from casts("arith.extui arith.extsi llvm.zext llvm.sext", ty, wide)
    yield from casts("llvm.zext", ty, wide, before="nneg")
    yield Op(f"%r = arith.select %a, %b, %c : {ty}", ["i1", ty, ty], ty)
    for name in "absi", "ctlz", "cttz", "ctpop":
        yield Op(f"%r = math.{name} %a : {ty}", [ty], ty)
    for predicate in INTEGER_PREDICATES.split():
        yield Op(f"%r = arith.cmpi {predicate}, %a, %b : {ty}", [ty, ty], "i1")
        yield Op(f'%r = llvm.icmp "{predicate}" %a, %b : {ty}', [ty, ty], "i1")
    for sign in "us":
        for name in "min", "max", "add.sat", "sub.sat", "cmp":
            yield intrinsic(sign + name, [ty, ty], ty)
        yield Op(f"%low, %r = arith.mul{sign}i_extended %a, %b : {ty}", [ty, ty], ty)
        for name in "add", "sub", "mul":
            pair = f"!llvm.struct<({ty}, i1)>"
            both = intrinsic(f"{sign}{name}.with.overflow", [ty, ty], pair).text.replace("%r", "%p")
            yield Op(f"{both}\n%r = llvm.extractvalue %p[1] : {pair}", [ty, ty], "i1")
    yield Op(f"%sum, %r = arith.addui_extended %a, %b : {ty}, i1", [ty, ty], "i1")
    yield from (intrinsic(name, [ty] * 3, ty) for name in ("fshl", "fshr"))
    yield intrinsic("bitreverse", [ty], ty)
    yield intrinsic("bswap", [wide], wide)


def float_ops(ty: str, other: str) -> Iterator[Op]:
    yield from binary("arith.addf arith.subf arith.mulf arith.divf math.copysign", ty)
    yield from binary("arith.minnumf arith.maxnumf arith.minimumf arith.maximumf", ty)
    yield from binary("llvm.fadd llvm.fsub llvm.fmul llvm.fdiv", ty)
    for name in "arith.negf", "llvm.fneg", "math.absf", "math.trunc", "math.floor", "math.ceil":
        yield Op(f"%r = {name} %a : {ty}", [ty], ty)
    for predicate in FLOAT_PREDICATES.split():
        yield Op(f"%r = arith.cmpf {predicate}, %a, %b : {ty}", [ty, ty], "i1")
    for integer in "i8", "i32", "i64":
        yield from casts("arith.uitofp arith.sitofp", integer, ty)
        yield from casts("arith.fptoui arith.fptosi", ty, integer)
    widens = inputs.width(other) > inputs.width(ty)
    yield from casts("arith.extf llvm.fpext" if widens else "arith.truncf llvm.fptrunc", ty, other)
    # LLVM computes a half-precision fma in a wider type, which may round twice.
    if ty != "f16":
        yield Op(f"%r = math.fma %a, %b, %c : {ty}", [ty] * 3, ty)
        yield intrinsic("ldexp", [ty, "i32"], ty)


def constant(name: str, bits: int, ty: str) -> str:
    return f"{name} = arith.constant {f'0x{bits:X}' if ty != 'i1' else bits} : {ty}"


def function(name: str, body: list[str], ty: str, count: int) -> str:
    types, values = ", ".join([ty] * count), ", ".join(f"%r{row}" for row in range(count))
    return "\n".join(
        [f"func.func @{name}() -> ({types}) {{", *body, f"return {values} : {types} }}\n"]
    )


def applied(op: Op, row: int, arguments: Lanes) -> str:
    names = zip("abc", arguments, op.operands, strict=False)
    body = "\n".join([*(constant(f"%{n}", bits, ty) for n, bits, ty in names), op.text])
    return f"%r{row} = scf.execute_region -> {op.result} {{\n{body}\nscf.yield %r : {op.result} }}"


def is_free(op: Op, arguments: Lanes) -> bool:
    """Whether the op may give either of two zeros."""
    return "numf" in op.text and not any(x % (1 << inputs.width(op.result) - 1) for x in arguments)


def check(directory: Path, name: str, before: str, after: str) -> None:
    paths = [directory / f"{name}-{side}.mlir" for side in ("before", "after")]
    for path, text in zip(paths, (before, after), strict=True):
        path.write_text(text)
    done = subprocess.run(
        ["gpu-verify", "diff", *paths], capture_output=True, text=True, check=False
    )
    if done.returncode:
        failures = [line for line in done.stdout.splitlines() if not line.endswith(": proved")]
        sys.exit("\n".join([*failures, done.stderr, f"error: see {paths[0]} and {paths[1]}"]))


def main() -> None:
    directory, rng = Path(sys.argv[1]), random.Random(0)
    directory.mkdir(exist_ok=True)
    ops = [*integer_ops("i8", "i16"), *integer_ops("i32", "i64"), *integer_ops("i64", "i128")]
    ops += [*float_ops("f16", "f32"), *float_ops("f32", "f64"), *float_ops("f64", "f32")]
    module, calls = "", dict[str, list[Lanes]]()
    for number, op in enumerate(ops):
        arguments = ", ".join(f"%{n}: {ty}" for n, ty in zip("abc", op.operands, strict=False))
        body = f"{op.text}\nreturn %r : {op.result}"
        module += f"func.func @op{number}({arguments}) -> {op.result} {{\n{body} }}\n"
        rows = inputs.sample(op.operands, INPUTS_PER_OP, rng)
        calls[f"op{number}"] = [row for row in rows if not is_free(op, row)]
    results = Program(module, 64).call(calls, poison_is_undefined=True)

    computed = expected = undefined = poison = ""
    values = faults = 0
    for op, name in zip(ops, calls, strict=True):
        pairs = list(zip(calls[name], results[name], strict=True))
        rows_with_results = [(row, result[0]) for row, result in pairs if result is not None]
        numbered, ty = list(enumerate(rows_with_results)), op.result
        computed += function(
            name, [applied(op, n, row) for n, (row, _) in numbered], ty, len(numbered)
        )
        expected += function(
            name, [constant(f"%r{n}", r, ty) for n, (_, r) in numbered], ty, len(numbered)
        )
        values += len(numbered)
        for row in [row for row, result in pairs if result is None][:UNDEFINED_PER_OP]:
            faults += 1
            undefined += function(f"{name}_{faults}", [applied(op, 0, row)], ty, 1)
            poison += function(f"{name}_{faults}", [f"%r0 = ub.poison : {ty}"], ty, 1)
    check(directory, "values", computed, expected)
    check(directory, "defined", expected, computed)
    check(directory, "poison", undefined, poison)
    print(f"{len(ops)} ops agree with LLVM on {values} values and {faults} undefined inputs")


if __name__ == "__main__":
    main()
