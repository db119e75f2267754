"""Prints a function for each predicate in each form that a select can take."""

import itertools
import sys

FLOAT = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
INTEGER = "eq ne slt sle sgt sge ult ule ugt uge"
COMPARISONS = [("cmpf", p, "f32") for p in FLOAT.split()] + [
    ("cmpi", p, "i32") for p in INTEGER.split()
]
OPERANDS = {"ab": "%a, %b", "a0": "%a, %zero", "0a": "%zero, %a", "an": "%a, %sign"}
RESULTS = {
    "float": ("f32", "%t, %f"),
    "integer": ("i32", "%t, %f"),
    "one": ("f32", "%unit, %none"),
    "not_one": ("f32", "%none, %unit"),
    "mask": ("i32", "%unit, %none"),
    "not_mask": ("i32", "%none, %unit"),
    "negative_zero": ("f32", "%unit, %minus"),
}


def function(comparison: tuple[str, str, str], operands: str, results: str) -> str:
    op, predicate, compared = comparison
    ty, chosen = RESULTS[results]
    return f"""
func.func @{op}_{predicate}_{operands}_{results}(
    %a: {compared}, %b: {compared}, %t: {ty}, %f: {ty}) -> i32 {{
  %zero = arith.constant 0x0 : {compared}
  %sign = arith.constant 0x80000000 : {compared}
  %unit = arith.constant {"1.0" if ty == "f32" else "-1"} : {ty}
  %none = arith.constant 0x0 : {ty}
  %minus = arith.constant 0x80000000 : {ty}
  %holds = arith.{op} {predicate}, {OPERANDS[operands]} : {compared}
  %result = arith.select %holds, {chosen} : {ty}
  %bits = arith.bitcast %result : {ty} to i32
  return %bits : i32
}}"""


def grid(comparison: tuple[str, str, str]) -> str:
    """Calls that put NaN, infinity and both zeros on each side, with the answers IEEE 754 gives."""
    op, predicate, _ = comparison
    if op == "cmpi":
        numbers = {0: 0, 1: 1, 0x7FFFFFFF: 2**31 - 1, 0x80000000: -(2**31), 0xFFFFFFFF: -1}
        values = {bits: float(bits if "u" in predicate else n) for bits, n in numbers.items()}
    else:
        named = {0x7FC00000: "nan", 0: "0", 0x80000000: "-0", 0x7F800000: "inf", 0xFF800000: "-inf"}
        values = {bits: float(name) for bits, name in named.items()} | {0x3F800000: 1.0}
    lines = []
    for (a_bits, a), (b_bits, b) in itertools.product(values.items(), repeat=2):
        unordered = a != a or b != b  # noqa: PLR0124
        ordered = {"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b, "gt": a > b, "ge": a >= b}
        fixed = {"false": False, "true": True, "ord": not unordered, "uno": unordered}
        relation = predicate[0] == "u" if unordered else ordered.get(predicate[-2:])
        expected = 5 if fixed.get(predicate, relation) else 9
        forms = ["ab"] + ["a0"] * (b_bits == 0) + ["0a"] * (a_bits == 0)
        for form, results in itertools.product(forms, ["float", "integer"]):
            x = b_bits if form == "0a" else a_bits
            call = f"@{op}_{predicate}_{form}_{results}({x}, {b_bits}, 5, 9)"
            lines.append(f"// run: {call} == {expected}")
    return "\n".join(lines)


for each in COMPARISONS:
    for operand_form, result_form in itertools.product(OPERANDS, RESULTS):
        sys.stdout.write(function(each, operand_form, result_form) + "\n")
    sys.stdout.write(grid(each) + "\n")
