"""Makes poison visible in LLVM IR.

A CPU ignores a wrong `nsw`, though an optimizer will not. Here each scalar op that breaks its
promise gives a scrambled result, which is one of the values that poison may take, and is noted.
"""

import re

_FLAGGED = re.compile(
    r"= (add|sub|mul|shl|lshr|ashr|udiv|sdiv|urem|srem|or)((?: nuw| nsw| exact| disjoint)*) "
    r"i(\d+) ([^\s,]+), ([^\s,]+)$",
    re.MULTILINE,
)
_CAST = re.compile(r"= (trunc|zext)((?: nuw| nsw| nneg)+) i(\d+) (\S+) to i(\d+)$", re.MULTILINE)
_RANGED_CALL = re.compile(r"(%\S+) = (call [^@\n]*?)range\(i(\d+) (-?\d+), (-?\d+)\) (.*)")
_UNSIGNED_STEP = re.compile(
    r"(%\S+) = (getelementptr [a-z ]*nuw [^,\n]+, ptr \S+), i(\d+) (%\w+)\n"
)
_EXTENSION = {"nuw": "zext", "nsw": "sext"}


def _violations(op: str, flags: list[str], bits: int) -> dict[str, list[str]]:
    """For each promise of `%r = op %a, %b`, code whose last line tells whether it is broken."""
    narrow, wide = f"i{bits}", f"i{2 * bits}"
    checks = {}
    if op in ("shl", "lshr", "ashr"):
        checks["amount"] = [f"icmp uge {narrow} %b, {bits}"]
    for flag in flags:
        if flag == "disjoint":
            checks[flag] = [f"%both = and {narrow} %a, %b", f"icmp ne {narrow} %both, 0"]
        elif flag == "exact":
            undo = "mul" if op.endswith("div") else "shl"
            checks[flag] = [f"%back = {undo} {narrow} %r, %b", f"icmp ne {narrow} %back, %a"]
        else:
            checks[flag] = [
                *(f"%{v}.{flag} = {_EXTENSION[flag]} {narrow} %{v} to {wide}" for v in "abr"),
                f"%true.{flag} = {op} {wide} %a.{flag}, %b.{flag}",
                f"icmp ne {wide} %true.{flag}, %r.{flag}",
            ]
    return checks


def _cast_violations(flags: list[str], source: int, bits: int) -> dict[str, list[str]]:
    return {
        flag: [f"icmp slt i{source} %a, 0"]
        if flag == "nneg"
        else [
            f"%back.{flag} = {_EXTENSION[flag]} i{bits} %r to i{source}",
            f"icmp ne i{source} %back.{flag}, %a",
        ]
        for flag in flags
    }


def _checked(name: str, parameters: str, op: str, bits: int, checks: dict[str, list[str]]) -> str:
    lines = [f'define internal i{bits} @"{name}"({parameters}) {{', f"%r = {op}"]
    for label, (*steps, broken) in checks.items():
        lines += [*steps, f"%broke.{label} = {broken}"]
        lines += [f"br i1 %broke.{label}, label %poison, label %kept.{label}", f"kept.{label}:"]
    lines += [f"ret i{bits} %r", "poison:", "store i64 1, ptr @rt_saw_poison"]
    lines += [f"%junk = xor i{bits} %r, {(4**bits // 3) % 2**bits}", f"ret i{bits} %junk", "}"]
    return "\n".join(lines)


def expose(ir: str) -> str:
    helpers: dict[str, str] = {}

    def binary(match: re.Match[str]) -> str:
        op, flags, bits, a, b = match.groups()
        checks = _violations(op, flags.split(), int(bits))
        # Out of line, `llc` cannot fold away a division that should trap, such as `x / x`.
        may_trap = op.endswith(("div", "rem")) and not re.fullmatch(r"[1-9]\d*", b)
        if not checks and not may_trap:
            return match[0]
        name, type_ = f"{op}{flags} i{bits}", f"i{bits}"
        parameters = f"{type_} %a, {type_} %b"
        helpers[name] = _checked(name, parameters, f"{op} {type_} %a, %b", int(bits), checks)
        return f'= call {type_} @"{name}"({type_} {a}, {type_} {b})'

    def cast(match: re.Match[str]) -> str:
        op, flags, source, a, bits = match.groups()
        name, plain = f"{op}{flags} i{source} to i{bits}", f"{op} i{source} %a to i{bits}"
        checks = _cast_violations(flags.split(), int(source), int(bits))
        helpers[name] = _checked(name, f"i{source} %a", plain, int(bits), checks)
        return f'= call i{bits} @"{name}"(i{source} {a})'

    def within(value: str, bits: int, low: int, high: int) -> str:
        name, type_ = f"within i{bits} {low} {high}", f"i{bits}"
        outside = f"icmp uge {type_} %above, {(high - low) % 2**bits}"
        checks = {"range": [f"%above = sub {type_} %a, {low}", outside]}
        helpers[name] = _checked(name, f"{type_} %a", f"freeze {type_} %a", bits, checks)
        return f'call {type_} @"{name}"({type_} {value})'

    def ranged_call(match: re.Match[str]) -> str:
        result, head, bits, low, high, tail = match.groups()
        raw = f"%raw.{match.start()}"
        return f"{raw} = {head}{tail}\n{result} = {within(raw, int(bits), int(low), int(high))}"

    def unsigned_step(match: re.Match[str]) -> str:
        result, head, bits, index = match.groups()
        step, checked = f"%step.{match.start()}", within(index, int(bits), 0, 2 ** (int(bits) - 1))
        return f"{step} = {checked}\n{result} = {head}, i{bits} {step}\n"

    ir = _CAST.sub(cast, _FLAGGED.sub(binary, ir))
    ir = _UNSIGNED_STEP.sub(unsigned_step, _RANGED_CALL.sub(ranged_call, ir))
    return "\n".join([ir, "@rt_saw_poison = external global i64", *helpers.values()])
