"""A one-line notation for straight-line functions, in Python's expression syntax.

`lshr.exact(x << 3, n) & ~y` has operators for the sign-agnostic ops and LLVM's names for the rest,
with flags after dots. `p` and `q` are `i1`, and other names have the line's type unless they end
in a width, as `x8` and `trunc16(x)` do. A list is a constant with differing lanes. Equal
subexpressions are one op, and a tuple is several results, which is how a value gets another use.
"""

import ast
import re

from harness.generic_ops import (
    FLOAT_PREDICATES,
    INT_PREDICATES,
    Op,
    Type,
    Value,
    Writer,
    read_op,
)

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "shl": "<<", "and": "&", "or": "|", "xor": "^"}
_BY_NODE = {
    type(ast.parse(f"a {symbol} b", mode="eval").body.op): name  # type: ignore[attr-defined]
    for name, symbol in OPERATORS.items()
}
_COMPARISONS = INT_PREDICATES + FLOAT_PREDICATES
_CONVERSIONS = ("zext", "sext", "trunc", "fpext", "indexcast", "indexcastu", "scmp", "ucmp")
_VALUE_OPS = ("poison", "undef")


def _split_width(name: str, default: Type) -> tuple[str, Type | None]:
    stem = name.rstrip("0123456789")
    kind = "f" if default.is_float else "i"
    return stem.rstrip("_"), default.of(kind + name[len(stem) :]) if stem != name else None


def _number(node: ast.expr) -> list[float] | None:
    try:
        value = ast.literal_eval(re.sub(r"\bnan\b", "None", ast.unparse(node)))
    except ValueError:
        return None
    lanes = value if isinstance(value, list) else [value]
    return [float("nan") if lane is None else lane for lane in lanes]


def _call(node: ast.expr) -> tuple[str, list[str], list[ast.expr]]:
    """The name, flags and operands of an op."""
    match node:
        case ast.BinOp(left, op, right):
            return _BY_NODE[type(op)], [], [left, right]
        case ast.UnaryOp(ast.Invert(), operand):
            return "xor", [], [operand, ast.Constant(-1)]
        case ast.UnaryOp(ast.USub(), operand):
            return "sub", [], [ast.Constant(0), operand]
        case ast.Call(function, operands):
            name, *flags = ast.unparse(function).split(".")
            return name, flags, operands
    return ast.unparse(node), [], []


class Function:
    """The function that a line stands for."""

    def __init__(self, text: str, default: Type, writer: Writer) -> None:
        self.default, self.writer = default, writer
        self.arguments: dict[str, Value] = {}
        self.built: dict[tuple[str, Type], Value] = {}
        root = ast.parse(text, mode="eval").body
        roots = root.elts if isinstance(root, ast.Tuple) else [root]
        self.results = [self.build(node, self.type_of([node])) for node in roots]

    def text(self, name: str) -> str:
        return self.writer.function(name, list(self.arguments.values()), self.results)

    def type_of(self, nodes: list[ast.expr]) -> Type:
        return next(filter(None, map(self.own_type, nodes)), self.default)

    def own_type(self, node: ast.expr) -> Type | None:
        if _number(node):
            return None
        written, _, operands = _call(node)
        name, stated = _split_width(written, self.default)
        if stated or name in _CONVERSIONS or name in _VALUE_OPS:
            return stated
        if name in _COMPARISONS or name in ("p", "q"):
            return self.default.of("i1")
        typed = map(self.own_type, operands[name == "select" :])
        return next(filter(None, typed), None) if operands else self.default

    def build(self, node: ast.expr, ty: Type) -> Value:
        key = (ast.dump(node), ty)
        if key not in self.built:
            self.built[key] = self.build_new(node, ty)
        return self.built[key]

    def build_new(self, node: ast.expr, ty: Type) -> Value:
        if lanes := _number(node):
            return self.writer.constant(lanes, ty)
        written, flags, operands = _call(node)
        name, _ = _split_width(written, self.default)
        if not operands and name not in _VALUE_OPS:
            return self.arguments.setdefault(written, Value(f"%{written}", ty))
        source = self.type_of(operands) if name in _COMPARISONS or name in _CONVERSIONS else ty
        types = [ty.of("i1"), ty, ty] if name == "select" else [source] * len(operands)
        values = [self.build(*pair) for pair in zip(operands, types, strict=True)]
        return self.writer.op(name, values, ty, flags)


def _literal(op: Op) -> str:
    text = op.literal.replace("true", "1").replace("false", "0")
    return re.sub(r"-?\d\.\d+e[-+]\d+", lambda number: repr(float(number[0])), text)


def show(body: str, arguments: list[str], default: Type) -> str:
    """The notation for a function's body in generic syntax."""
    shown = dict(zip(re.findall(r"%arg\d+(?=:)", body), arguments, strict=True))
    is_infix: set[str] = set()
    for op in filter(None, map(read_op, body.splitlines())):
        result, operands = op.result, [shown[name] for name in op.operands]
        if op.name in OPERATORS and not op.flags:
            left, right = (
                f"({shown[name]})" if name in is_infix else shown[name] for name in op.operands
            )
            shown[result.name] = f"{left} {OPERATORS[op.name]} {right}"
            is_infix.add(result.name)
        elif op.name == "constant" or op.name in _VALUE_OPS:
            shown[result.name] = _literal(op) if op.name == "constant" else op.name
        else:
            name = op.name + "_" * (op.name in ("and", "or"))
            name += str(result.type.width) * (name in _CONVERSIONS and result.type != default)
            shown[result.name] = f"{'.'.join([name, *op.flags])}({', '.join(operands)})"
    returned = re.findall(r"%\w+", body[body.index('"func.return"') :].split(":")[0])
    return ", ".join(shown[name] for name in returned)
