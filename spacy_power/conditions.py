"""Filters: conditions in Python's syntax, such as `party == 'd' and not in_quote`.

Studies store their filters, so a filter is never run as code. Its syntax tree is walked, and anything but columns,
constants, comparisons and logic is refused.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import reduce
from typing import Any

import pandas as pd
from pandas.api import types

from spacy_power.errors import PowerError, require

MAX_LENGTH = 100_000

Lookup = Callable[[str], pd.Series | pd.DataFrame]
"""Gives a column by name. The column `group` is a DataFrame, with a column of booleans for each group."""

_ORDER: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MIRROR: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_OPPOSITE = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
_LOGIC = {ast.And: operator.and_, ast.BitAnd: operator.and_, ast.Or: operator.or_, ast.BitOr: operator.or_}
_ALLOWED = (
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Load),
    *(ast.Not, ast.Invert, ast.USub, ast.UAdd, ast.cmpop, *_LOGIC),
)
_STRING_OR_BACKTICKS = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`([^`]*)`""")
_HELP = "Compare columns with ==, !=, <, >, `in` or `not in`, and join conditions with `and`, `or` and `not`."


def parse(text: str) -> list[ast.expr]:
    """Return a filter's conditions, all of which must hold."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise PowerError(f"A filter is a string of at most {MAX_LENGTH:,} characters, such as \"party == 'd'\".")
    quoted: dict[str, str] = {}

    def name_for(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        quoted[name := f"_quoted_{len(quoted)}"] = match[2]
        return name

    try:
        tree = ast.parse(f"({_STRING_OR_BACKTICKS.sub(name_for, text)}\n)", mode="eval").body
        ast.dump(tree)  # Raises here, and not in the middle of a table, if it is nested too deeply to walk.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise PowerError(f"Cannot read the filter {text!r}. {_HELP} Put text in quotes.") from None
    for node in ast.walk(tree):
        if not isinstance(node, _ALLOWED):
            raise PowerError(f"The filter {text!r} uses something that filters lack ({type(node).__name__}). {_HELP}")
        if isinstance(node, ast.Name):
            node.id = quoted.get(node.id, node.id)
    return tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]


def columns_in(condition: ast.expr) -> set[str]:
    """Return the names of the columns that a condition reads."""
    return {node.id for node in ast.walk(condition) if isinstance(node, ast.Name)}


def sought(condition: ast.expr) -> Iterator[tuple[str, str]]:
    """Yield each column with each text that a condition looks for, or rules out, as its whole value."""
    for node in ast.walk(condition):
        match node:
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [other]) | ast.Compare(
                other, [ast.Eq() | ast.NotEq()], [ast.Name(name)]
            ):
                values = (each.value for each in ast.walk(other) if isinstance(each, ast.Constant))
                yield from ((name, value) for value in values if isinstance(value, str))


def holds(node: ast.expr, lookup: Lookup) -> pd.Series:
    """Tell for each row whether the condition holds. A missing value equals nothing but None."""
    match node:
        case ast.BoolOp(op, values):
            return reduce(_LOGIC[type(op)], (holds(value, lookup) for value in values))
        case ast.BinOp(left, op, right):
            return _LOGIC[type(op)](holds(left, lookup), holds(right, lookup))
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            return ~holds(operand, lookup)
        case ast.Compare(left, ops, rights):
            steps = zip([left, *rights], ops, rights, strict=False)
            return reduce(operator.and_, (_compare(a, type(op), b, lookup) for a, op, b in steps))
        case ast.Name(name) if isinstance(column := lookup(name), pd.Series) and _kind(column) == "True or False":
            return column.eq(True).fillna(False).astype(bool)
    raise PowerError(f"{ast.unparse(node)!r} is not a condition. {_HELP}")


def holds_for_all(node: ast.expr, table: pd.DataFrame) -> pd.Series:
    """Tell for each row whether the condition holds, or NA if that depends on columns which the table lacks."""
    if columns_in(node) <= set(table):
        return holds(node, table.__getitem__).astype("boolean")
    match node:
        case ast.BoolOp(op, values):
            return reduce(_LOGIC[type(op)], (holds_for_all(value, table) for value in values))
        case ast.BinOp(left, op, right):
            return _LOGIC[type(op)](holds_for_all(left, table), holds_for_all(right, table))
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            return ~holds_for_all(operand, table)
    return pd.Series(pd.NA, table.index, dtype="boolean")


def _compare(left: ast.expr, op: type, right: ast.expr, lookup: Lookup) -> pd.Series:
    if op in _OPPOSITE:
        return ~_compare(left, _OPPOSITE[op], right, lookup)
    if not isinstance(left, ast.Name):
        if not isinstance(right, ast.Name):
            raise PowerError(f"Neither {ast.unparse(left)} nor {ast.unparse(right)} is a column. {_HELP}")
        if op is ast.In:
            return _contains(right.id, lookup(right.id), _constant(left))
        left, op, right = right, _MIRROR.get(op, op), left
    name, column = left.id, lookup(left.id)
    value = lookup(right.id) if isinstance(right, ast.Name) else _constant(right)
    if (op is ast.In) != isinstance(value, list | tuple):
        raise PowerError(f"Use `in` with a list and == with one value, as in: {name} in ['a', 'b']")
    values = list(value) if op is ast.In else [value]
    if isinstance(column, pd.DataFrame):
        return column[[require(each, list(column), "group") for each in values]].any(axis=1)
    if value is None and op not in _ORDER:
        return column.isna()
    if _kind(column) == "a date" and all(isinstance(each, str) and len(each) <= 10 for each in values):
        column = column.dt.normalize()  # So that `date <= '2019-06-30'` takes in the whole day.
    values = [_comparable(name, column, each) for each in values]
    result = column.isin(values) if op is ast.In else _ORDER.get(op, operator.eq)(column, values[0])
    return result.fillna(False).astype(bool)


def _contains(name: str, column: pd.Series | pd.DataFrame, value: Any) -> pd.Series:
    if isinstance(column, pd.DataFrame):
        return column[require(value, list(column), "group")]
    if not isinstance(value, str) or _kind(column) != "text in quotes":
        raise PowerError(f"`{value!r} in {name}` looks for text within text. Use == or `{name} in [...]`.")
    return column.astype("string").str.contains(value, regex=False).fillna(False).astype(bool)


def _constant(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise PowerError(f"{ast.unparse(node)!r} is not a value. Put text in quotes, and use `and` for &.") from None


def _comparable(name: str, column: pd.Series, value: Any) -> Any:
    kind = _kind(column)
    if kind == "a date" and isinstance(value, str):
        try:
            return datetime.fromisoformat(value).replace(tzinfo=None)
        except ValueError:
            raise PowerError(f"Write the date {value!r} as year-month-day, such as '2019-06-01'.") from None
    other = value if isinstance(value, pd.Series) else pd.Series([value], dtype=object)
    if _kind(other) != kind and column.notna().any():
        raise PowerError(f"Compare {name} with {kind}, not with {getattr(value, 'name', value)!r}.")
    return value


def _kind(column: pd.Series) -> str:
    inferred = types.infer_dtype(column, skipna=True)
    if inferred in ("integer", "floating"):
        return "a number"
    return {"boolean": "True or False", "datetime64": "a date", "string": "text in quotes"}.get(inferred, inferred)
