"""What `harness.undefined` leaves to LLVM IR: stated ranges, unsigned steps and division by zero."""

import re

from harness.undefined import NOTE, alternating_bits

_DIVISION = re.compile(r"= ([us](?:div|rem)) (i\d+) ([^\s,]+), (%[^\s,]+|0|-1)$", re.MULTILINE)
_RANGED_CALL = re.compile(r"(%\S+) = (call [^@\n]*?)range\(i(\d+) (-?\d+), (-?\d+)\) (.*)")
_UNSIGNED_STEP = re.compile(
    r"(%\S+) = (getelementptr [a-z ]*nuw [^,\n]+, ptr \S+), i(\d+) (%\w+)\n"
)


def expose(ir: str) -> str:
    helpers: dict[str, str] = {}

    def call(name: str, type_: str, body: str, *operands: str) -> str:
        """Calls a helper whose parameters are `%p0`, `%p1`..., and whose `body` defines `%r`."""
        parameters = ", ".join(f"{type_} %p{i}" for i in range(len(operands)))
        helpers[name] = (
            f'define internal {type_} @"{name}"({parameters}) {{\n{body}\nret {type_} %r }}'
        )
        return f'call {type_} @"{name}"({", ".join(f"{type_} {x}" for x in operands)})'

    def division(match: re.Match[str]) -> str:
        # Out of line, `llc` cannot fold away a division that should trap, such as `x / x`.
        op, type_, a, b = match.groups()
        return "= " + call(f"{op} {type_}", type_, f"%r = {op} {type_} %p0, %p1", a, b)

    def within(value: str, bits: int, low: int, high: int) -> str:
        type_ = f"i{bits}"
        body = f"""%above = sub {type_} %p0, {low}
            %bad = icmp uge {type_} %above, {(high - low) % 2**bits}
            call void @{NOTE}(i1 %bad)
            %junk = xor {type_} %p0, {alternating_bits(bits)}
            %r = select i1 %bad, {type_} %junk, {type_} %p0"""
        return call(f"within {type_} {low} {high}", type_, body, value)

    def ranged_call(match: re.Match[str]) -> str:
        result, head, bits, low, high, tail = match.groups()
        raw = f"%raw.{match.start()}"
        return f"{raw} = {head}{tail}\n{result} = {within(raw, int(bits), int(low), int(high))}"

    def unsigned_step(match: re.Match[str]) -> str:
        result, head, bits, index = match.groups()
        step, checked = f"%step.{match.start()}", within(index, int(bits), 0, 2 ** (int(bits) - 1))
        return f"{step} = {checked}\n{result} = {head}, i{bits} {step}\n"

    ir = _UNSIGNED_STEP.sub(
        unsigned_step, _RANGED_CALL.sub(ranged_call, _DIVISION.sub(division, ir))
    )
    return "\n".join([ir, *helpers.values()])
