"""Instruments the LLVM dialect to tell `@rt_note_undefined` when an op breaks a promise.

A CPU ignores a wrong `nsw`, though an optimizer will not.
"""

import functools
import itertools
import re

NOTE = "rt_note_undefined"
OP = re.compile(
    r"^ *(?P<result>%\w+) = llvm\.(?P<name>[a-z]+) (?P<flag>exact |disjoint |nneg )?(?P<a>%\w+)"
    r"(?:, (?P<b>%\w+))?(?: overflow<(?P<wrap>[^>]*)>)?(?: \{.*\})? : (?P<ty>\S+)(?: to (?P<to>\S+))?$",
    re.MULTILINE,
)
ASSUME = re.compile(r"^ *llvm\.intr\.assume (%\w+) .*$", re.MULTILINE)
ELEMENT = re.compile(r"(?:i|b?f)(\d+)(?=>?$)")
SHIFTS = ("shl", "lshr", "ashr")
DIVISIONS = ("udiv", "urem", "sdiv", "srem")


def width_of(ty: str) -> int:
    return int(ELEMENT.findall(ty)[0])


def alternating_bits(width: int) -> int:
    return ((1 << 2 * width) // 3) % (1 << width)


class Checks:
    """The ops that check one op."""

    numbers = itertools.count()

    def __init__(self, ty: str) -> None:
        self.lines: list[str] = []
        self.broken: list[str] = []
        self.ty, self.bools = ty, ELEMENT.sub("i1", ty)

    def op(self, text: str) -> str:
        name = f"%check{next(self.numbers)}"
        self.lines.append(f"{name} = llvm.{text}")
        return name

    def constant(self, value: float, ty: str = "") -> str:
        ty = ty or self.ty
        literal = f"{value:.17e}" if isinstance(value, float) else str(value)
        literal = f"dense<{literal}>" if ty.startswith("vector") else literal
        return self.op(f"mlir.constant({literal} : {ty}) : {ty}")

    def compare(self, predicate: str, a: str, b: str, ty: str = "") -> str:
        return self.op(f'icmp "{predicate}" {a}, {b} : {ty or self.ty}')

    def report(self, bad: str) -> None:
        self.broken.append(bad)
        if self.bools != "i1":
            bad = self.op(f'call_intrinsic "llvm.vector.reduce.or"({bad}) : ({self.bools}) -> i1')
        self.lines.append(f"llvm.call @{NOTE}({bad}) : (i1) -> ()")

    def safe_divisor(self, signed: bool, a: str, b: str) -> str:
        bad = self.compare("eq", b, self.constant(0))
        if signed:
            least = self.compare("eq", a, self.constant(1 << width_of(self.ty) - 1))
            minus_one = self.compare("eq", b, self.constant((1 << width_of(self.ty)) - 1))
            overflows = self.op(f"and {least}, {minus_one} : {self.bools}")
            bad = self.op(f"or {bad}, {overflows} : {self.bools}")
        self.report(bad)
        return self.op(f"select {bad}, {self.constant(1)}, {b} : {self.bools}, {self.ty}")

    def no_wrap(self, name: str, extend: str, a: str, b: str, to: str) -> None:
        if name == "trunc":
            narrow = self.op(f"trunc {a} : {self.ty} to {to}")
            self.report(self.compare("ne", a, self.op(f"{extend} {narrow} : {to} to {self.ty}")))
            return
        wide = ELEMENT.sub(f"i{2 * width_of(self.ty)}", self.ty)
        wrapped = self.op(f"{name} {a}, {b} : {self.ty}")
        a, b, wrapped = (self.op(f"{extend} {x} : {self.ty} to {wide}") for x in (a, b, wrapped))
        self.report(self.compare("ne", wrapped, self.op(f"{name} {a}, {b} : {wide}"), wide))

    def in_range(self, signed: bool, a: str, to: str) -> None:
        doubles, limit = ELEMENT.sub("f64", self.ty), 2.0 ** (width_of(to) - signed)
        a = a if doubles == self.ty else self.op(f"fpext {a} : {self.ty} to {doubles}")
        for predicate, end in ("uge", limit), (("ult", -limit) if signed else ("ule", -1.0)):
            self.report(
                self.op(f'fcmp "{predicate}" {a}, {self.constant(end, doubles)} : {doubles}')
            )

    def no_poison(self, op: re.Match[str], b: str) -> None:
        name, a, ty = op["name"], op["a"], self.ty
        if name in SHIFTS and width_of(ty) > 1:
            self.report(self.compare("uge", b, self.constant(width_of(ty))))
        if name in ("fptoui", "fptosi"):
            self.in_range(name == "fptosi", a, op["to"])
        for promise, extend in ("nsw", "sext"), ("nuw", "zext"):
            if promise in (op["wrap"] or ""):
                self.no_wrap(name, extend, a, b, op["to"])
        if op["flag"] == "nneg ":
            self.report(self.compare("slt", a, self.constant(0)))
        elif op["flag"] == "disjoint ":
            self.report(self.compare("ne", self.op(f"and {a}, {b} : {ty}"), self.constant(0)))
        elif op["flag"]:
            result = self.op(f"{name} {a}, {b} : {ty}")
            back = self.op(f"{'shl' if name in SHIFTS else 'mul'} {result}, {b} : {ty}")
            self.report(self.compare("ne", a, back))


def instrument(module: str, poison_is_undefined: bool) -> str:
    """Notes bad divisions, which then do not trap, and false assumptions; if asked, poison too."""

    def check(op: re.Match[str]) -> str:
        checks, line, b = Checks(op["ty"]), op[0], op["b"]
        if op["name"] in DIVISIONS:
            b = checks.safe_divisor(op["name"][0] == "s", op["a"], b)
            line = line.replace(f", {op['b']} ", f", {b} ")
        if poison_is_undefined:
            checks.no_poison(op, b)
        return "\n".join([*checks.lines, line])

    def check_assumption(op: re.Match[str]) -> str:
        checks = Checks("i1")
        checks.report(checks.compare("eq", op[1], checks.constant(0)))
        return "\n".join(checks.lines)

    return ASSUME.sub(check_assumption, OP.sub(check, module))


def scramble_poison(module: str) -> str:
    """Notes integer poison, and gives it a value other than the one that a CPU would compute."""

    def check(op: re.Match[str]) -> str:
        checks, ty = Checks(op["ty"]), op["to"] or op["ty"]
        checks.no_poison(op, op["b"])
        if not checks.broken:
            return op[0]
        operands = ", ".join(filter(None, [op["a"], op["b"]]))
        types = " to ".join(filter(None, [op["ty"], op["to"]]))
        value = checks.op(f"{op['name']} {operands} : {types}")
        alternating = checks.constant(alternating_bits(width_of(ty)), ty)
        junk = checks.op(f"xor {value}, {alternating} : {ty}")
        bad = functools.reduce(
            lambda a, b: checks.op(f"or {a}, {b} : {checks.bools}"), checks.broken
        )
        result = f"{op['result']} = llvm.select {bad}, {junk}, {value} : {checks.bools}, {ty}"
        return "\n".join([*checks.lines, result])

    return OP.sub(check, module)
