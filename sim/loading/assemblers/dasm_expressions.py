"""The value of one of dasm's expressions. A listing gives that of every directive but RORG."""

import ast
import operator
import re
from collections.abc import Callable, Mapping

_TOKEN = re.compile(
    r"\s*(?:\$(?P<hex>[0-9a-f]+)|(?P<name>[a-z_.][\w.]*)|(?P<decimal>\d+)|(?P<other><<|>>|\S))",
    re.IGNORECASE | re.ASCII,
)
_LONGEST = 500
_WORD = 0xFFFFFFFF
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: lambda value, bits: value << min(bits, 32),
    ast.RShift: operator.rshift,
}


def evaluate(text: str, values: Mapping[str, int]) -> int | None:
    """None unless it is arithmetic on numbers and `values`. Its operators bind as Python's do."""

    def in_python(token: re.Match[str]) -> str:
        if other := token["other"]:
            return {"[": "(", "]": ")"}.get(other, other)
        if name := token["name"]:
            return f" {values[name]} "
        digits = token["hex"] or token["decimal"]
        return f" {int(digits, 16 if token['hex'] else 8 if digits[0] == '0' else 10)} "

    if len(text) > _LONGEST:
        return None
    try:
        python = _TOKEN.sub(in_python, re.sub(r"^\s*\*", ".", text))
        return _value(ast.parse(python.strip(), mode="eval").body)
    except (SyntaxError, ValueError, LookupError, ArithmeticError):
        return None


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand)
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_value(left), _value(right)) & _WORD
    raise ValueError(node)
