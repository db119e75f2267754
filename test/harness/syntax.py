"""The little of MLIR's and LLVM's syntax that is not regular."""

import re

# A function at the top of a printed module.
HOST_FUNCTION = re.compile(r"^  func\.func .*?^  }\n", re.MULTILINE | re.DOTALL)
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "ptr": 64}


def split_list(text: str) -> list[str]:
    """Splits at the commas outside brackets."""
    parts, depth, start = [], 0, 0
    for token in re.finditer(r'"[^"]*"|->|[][(){}<>,]', text):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if token[0] == "," and depth == 0:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def enclosed(text: str) -> str:
    """What lies between the first opening parenthesis and its partner."""
    depth, start = 0, text.index("(")
    for at in range(start, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth == 0:
            return text[start + 1 : at]
    raise ValueError(f"unbalanced parentheses in {text}")


def llvm_type(typed: str) -> str:
    """The type with which an LLVM parameter or operand starts."""
    depth = 0
    for at, character in enumerate(typed):
        depth += (character in "[{<") - (character in "]}>")
        if character == " " and depth == 0:
            return typed[:at]
    return typed


def llvm_bytes(type_: str) -> int | None:
    """The size in memory of a scalar or vector type."""
    shape = re.fullmatch(r"(?:<(\d+) x )?(?:i(\d+)|(half|bfloat|float|double|ptr))>?", type_)
    return shape and (int(shape[1] or 1) * int(shape[2] or _FLOAT_BITS[shape[3]]) + 7) // 8
