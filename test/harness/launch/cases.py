"""Reads the `// CASE name: call` lines of a file. The package's docstring gives their syntax."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}


class CaseError(Exception):
    """A case is malformed or does not suit its function."""


@dataclass(frozen=True)
class Buffer:
    sizes: Sequence[int]
    strides: Sequence[int] | None = None
    """Row-major if not given."""
    offset: int = 0
    values: tuple[int, int] | None = None
    """The half-open range of an integer buffer's contents."""
    element: str = "i8"
    """For a pointer. A memref has its own element type."""


Argument = int | float | Buffer


@dataclass(frozen=True)
class Case:
    name: str
    function: str
    arguments: Sequence[Argument]
    geometry: tuple[Sequence[int], Sequence[int]] | None = None
    """The grid and block sizes, if `function` is a kernel and not a host function."""


def _evaluate(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items) | ast.Tuple(items):
            return tuple(map(_evaluate, items))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.Call(ast.Name("buffer"), [sizes], keywords):
            return Buffer(_evaluate(sizes), **{str(k.arg): _evaluate(k.value) for k in keywords})
    raise ValueError(f"cannot evaluate {ast.unparse(node)}")


def _three(sizes: int | Sequence[int]) -> Sequence[int]:
    return (sizes, 1, 1) if isinstance(sizes, int) else (*sizes, 1, 1)[:3]


def parse(name: str, call: str) -> Case:
    try:
        match ast.parse(call.strip(), mode="eval").body:
            case ast.Call(ast.Name(function), nodes, []):
                geometry = None
            case ast.Call(ast.Subscript(ast.Name(function), ast.Tuple([grid, block])), nodes, []):
                geometry = _three(_evaluate(grid)), _three(_evaluate(block))
            case _:
                raise ValueError("expected function(...) or kernel[grid, block](...)")
        arguments = [Buffer(a) if isinstance(a, tuple) else a for a in map(_evaluate, nodes)]
    except (SyntaxError, TypeError, ValueError) as error:
        raise CaseError(f"case {name}: {error}") from error
    return Case(name, function, arguments, geometry)


def read(source: str) -> list[Case]:
    lines = re.findall(r"^ *// CASE ([\w-]+):(.*(?:\n *//   .*)*)", source, re.MULTILINE)
    return [parse(name, re.sub(r"\n *//", "", call)) for name, call in lines]
