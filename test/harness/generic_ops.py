"""Writes and reads ops of `arith` and `llvm` in MLIR's generic syntax, under LLVM's names."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

DIALECTS = ("arith", "llvm")
INT_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [
    f"f{name}"
    for name in [
        "false",
        "oeq",
        "ogt",
        "oge",
        "olt",
        "ole",
        "one",
        "ord",
        "ueq",
        "ugt",
        "uge",
        "ult",
        "ule",
        "une",
        "uno",
        "true",
    ]
]
FAST_MATH = ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"]

# An op's name in `arith` (or in `math`, with a dot), then in `llvm`; a dash where there is none.
_SPELLINGS = """
    add addi add, sub subi sub, mul muli mul, udiv divui udiv, sdiv divsi sdiv, urem remui urem,
    srem remsi srem, floorsdiv floordivsi -, and andi and, or ori or, xor xori xor, shl shli shl,
    lshr shrui lshr, ashr shrsi ashr, umin minui intr.umin, umax maxui intr.umax,
    smin minsi intr.smin, smax maxsi intr.smax, abs math.absi intr.abs, ctlz math.ctlz intr.ctlz,
    cttz math.cttz intr.cttz, ctpop math.ctpop intr.ctpop, bswap - intr.bswap, fshl - intr.fshl,
    fshr - intr.fshr, scmp - intr.scmp, ucmp - intr.ucmp, icmp cmpi icmp, fcmp cmpf fcmp,
    select select select, zext extui zext, sext extsi sext, trunc trunci trunc,
    indexcast index_cast -, indexcastu index_castui -, fadd addf fadd, fsub subf fsub,
    fmul mulf fmul, fdiv divf fdiv, fneg negf fneg, fma math.fma intr.fma, fpext extf fpext,
    minnum minnumf intr.minnum, maxnum maxnumf intr.maxnum, minimum minimumf intr.minimum,
    maximum maximumf intr.maximum, poison ub.poison mlir.poison, undef - mlir.undef,
    constant constant mlir.constant
"""
NAMES = {
    dialect: {
        row[0]: name if dialect == "arith" and "." in name else f"{dialect}.{name}"
        for row in map(str.split, _SPELLINGS.split(","))
        if (name := row[column]) != "-"
    }
    for column, dialect in enumerate(DIALECTS, start=1)
}
_NEUTRAL_NAMES = {name: op for names in NAMES.values() for op, name in names.items()}
_UNIT_FLAGS = {"exact": "isExact", "disjoint": "isDisjoint", "nneg": "nonNeg"}
_EDGE_PROPERTIES = {"ctlz": "is_zero_poison", "cttz": "is_zero_poison", "abs": "is_int_min_poison"}
_FLOAT_FORMATS = {"f16": "e", "f32": "f", "f64": "d"}


class Type(NamedTuple):
    """An element type such as `i19`, `index` or `f32`, and a number of lanes or 0."""

    element: str
    lanes: int = 0

    def __str__(self) -> str:
        return f"vector<{self.lanes}x{self.element}>" if self.lanes else self.element

    @staticmethod
    def parse(text: str) -> "Type":
        vector = re.fullmatch(r"vector<(\d+)x(\w+)>", text)
        return Type(vector[2], int(vector[1])) if vector else Type(text)

    @property
    def width(self) -> int:
        return 64 if self.element == "index" else int(self.element[1:])

    @property
    def is_float(self) -> bool:
        return self.element.startswith("f")

    def of(self, element: str) -> "Type":
        return Type(element, self.lanes)


class Value(NamedTuple):
    name: str
    type: Type


def can_hold(dialect: str, op: str, flag: str) -> bool:
    """Whether `dialect` has room on `op` for a flag that `llvm` has room for."""
    return dialect == "llvm" or (flag not in ("disjoint", "nneg") and op != "select")


def can_spell(dialect: str, op: str) -> bool:
    return op in NAMES[dialect] or op in INT_PREDICATES or op in FLOAT_PREDICATES


def _properties(dialect: str, op: str, flags: Sequence[str]) -> list[str]:
    entries = [_UNIT_FLAGS[flag] for flag in flags if flag in _UNIT_FLAGS]
    if wrap := [flag for flag in flags if flag in ("nsw", "nuw")]:
        bits = ("nsw" in wrap) + 2 * ("nuw" in wrap)
        value = f"{bits} : i32" if dialect == "llvm" else f"#arith.overflow<{', '.join(wrap)}>"
        entries.append(f"overflowFlags = {value}")
    if fast := [flag for flag in flags if flag in FAST_MATH]:
        key = "fastmathFlags" if dialect == "llvm" else "fastmath"
        entries.append(f"{key} = #{dialect}.fastmath<{', '.join(fast)}>")
    if dialect == "llvm" and op in _EDGE_PROPERTIES:
        entries.append(f"{_EDGE_PROPERTIES[op]} = false")
    return entries


def _literal(number: float, ty: Type) -> str:
    if ty.is_float:
        return "0x" + struct.pack(">" + _FLOAT_FORMATS[ty.element], number).hex().upper()
    if ty.width == 1:
        return "true" if int(number) % 2 else "false"
    half = 1 << (ty.width - 1)
    return str((int(number) + half) % (2 * half) - half)


@dataclass
class Writer:
    """The lines of one function's body."""

    dialect: str
    location: str = ""
    lines: list[str] = field(default_factory=list)
    count: int = 0

    def fresh(self, ty: Type) -> Value:
        self.count += 1
        return Value(f"%v{self.count}", ty)

    def op(self, op: str, operands: Sequence[Value], ty: Type, flags: Sequence[str] = ()) -> Value:
        """Writes an op, with those of `flags` that the dialect has room for."""
        held = [flag for flag in flags if can_hold(self.dialect, op, flag)]
        entries = _properties(self.dialect, op, held)
        for family, predicates in (("icmp", INT_PREDICATES), ("fcmp", FLOAT_PREDICATES)):
            if op in predicates:
                op, entries = family, [*entries, f"predicate = {predicates.index(op)} : i64"]
        return self._generic(op, operands, ty, entries)

    def constant(self, lanes: Sequence[float], ty: Type) -> Value:
        """Writes a constant with these lanes, or with this one in all."""
        text = ", ".join(_literal(lane, ty) for lane in lanes)
        if ty.lanes:
            text = f"dense<[{text}]>" if len(lanes) > 1 else f"dense<{text}>"
        typed = text if ty == Type("i1") else f"{text} : {ty}"
        return self._generic("constant", [], ty, [f"value = {typed}"])

    def _generic(self, op: str, operands: Sequence[Value], ty: Type, entries: list[str]) -> Value:
        result, properties = self.fresh(ty), f" <{{{', '.join(entries)}}}>" if entries else ""
        self.lines.append(
            f'{result.name} = "{NAMES[self.dialect][op]}"({names(operands)}){properties}'
            f" : ({types(operands)}) -> {ty}{self.location}"
        )
        return result

    def function(self, name: str, arguments: Sequence[Value], results: Sequence[Value]) -> str:
        """A `func.func` with the lines so far."""
        head = f"func.func @{name}({declarations(arguments)}) -> ({types(results)}) {{"
        body = [*self.lines, f"func.return {names(results)} : {types(results)}"]
        return "\n  ".join([head, *body]) + "\n}\n"


def names(values: Sequence[Value]) -> str:
    return ", ".join(value.name for value in values)


def types(values: Sequence[Value]) -> str:
    return ", ".join(str(value.type) for value in values)


def declarations(values: Sequence[Value]) -> str:
    return ", ".join(f"{value.name}: {value.type}" for value in values)


class Op(NamedTuple):
    result: Value
    name: str
    flags: list[str]
    operands: list[str]
    literal: str


_OP = re.compile(r'(%\w+) = "([\w.]+)"\((.*?)\)(?: <\{(.*)\}>)? : \(.*\) -> (\S+)')


def read_op(line: str) -> Op | None:
    """The op on a line that `--mlir-print-op-generic` printed, if it has one result."""
    if not (match := _OP.match(line.strip())):
        return None
    result, spelled, operands, properties, ty = match.groups("")
    name = _NEUTRAL_NAMES[spelled]
    if predicate := re.search(r"predicate = (\d+)", properties):
        name = (INT_PREDICATES if name == "icmp" else FLOAT_PREDICATES)[int(predicate[1])]
    bits = re.search(r"overflowFlags = (\d)", properties)
    words = re.findall(r"\w+", properties) + [
        flag for bit, flag in ((1, "nsw"), (2, "nuw")) if bits and int(bits[1]) & bit
    ]
    known = ["nuw", "nsw", *_UNIT_FLAGS, *FAST_MATH]
    flags = [flag for flag in known if _UNIT_FLAGS.get(flag, flag) in words]
    literal = re.search(r"value = (?:dense<(.*?)>|(\S+))", properties)
    text = (literal[1] or literal[2]) if literal else ""
    return Op(Value(result, Type.parse(ty)), name, flags, re.findall(r"%\w+", operands), text)
