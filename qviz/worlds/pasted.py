"""Finds a map's rows in pasted code or in a printed array. The code is parsed, and never run."""

import ast
import re
import warnings
from itertools import groupby

from qviz.errors import InputError

MARKS = "[({\"'"  # What rows in code can open with.

_BEFORE_THE_ROWS = re.compile(
    r"""
    \s*+ (?: (?: \# | import\ | from\ ) .*+ \s*+ )*+      # Comments and imports,
    (?: (?: [^=\n"'(]++ = | ["'][\w ]++["']: ) \s*+ )?    # then a name or a dictionary's key.
    (?= [\w.]*+ [\[({"'] )
    """,
    re.VERBOSE,
)
_QUOTED_CSV_CELL = re.compile(r'\s*" *[^"]? *"(?!")')
_VALUE = re.compile(
    r"""
    \#.* | [^\W\d]\w*                                     # Comments and names are passed over.
    | (?: "{3}(?s:.*?)"{3} | '{3}(?s:.*?)'{3} | "[^"\n]*" | '[^'\n]*' | \d[\d.]* | \] )
      (?P<another_follows> (?= (?:\s|\#.*)*+ (?: b?["'] | [-\[\d] ) ) )?
    """,
    re.VERBOSE,
)
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")


def is_code(text: str) -> bool:
    text = text.translate(_STRAIGHT_QUOTES)
    return bool(_BEFORE_THE_ROWS.match(text)) and not _QUOTED_CSV_CELL.match(text)


def pasted_map(code: str) -> object:
    """The list of rows, or the one string, that the code spells out."""
    code = code.translate(_STRAIGHT_QUOTES)
    before = found[0] if (found := _BEFORE_THE_ROWS.match(code)) else ""
    rows = _with_commas(code.removeprefix(before).rstrip().removesuffix(";"))
    same_lines = "\n" * before.count("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            listed = ast.parse(f"[{same_lines}{rows}\n]", mode="eval").body
    except (ValueError, SyntaxError, MemoryError, RecursionError) as error:
        line = getattr(error, "end_lineno", None) or 1
        raise _not_rows(min(line, len(code.splitlines()))) from None
    match listed:
        case ast.List([only]):
            return _rows(_unwrapped(only))
    return _rows(listed)


def _with_commas(code: str) -> str:
    """Insert the commas that a printed array lacks, or Python would join its rows into one."""
    return _VALUE.sub(lambda value: value[0] + "," * (value["another_follows"] is not None), code)


def _unwrapped(node: ast.expr) -> ast.expr:
    """What is inside np.array(…), list(…), gymnasium.make(…, desc=…) or {"4x4": …}."""
    match node:
        case ast.Dict(values=[only]):
            return _unwrapped(only)
        case ast.Call(args=given, keywords=named):
            arguments = [*given, *(keyword.value for keyword in named)]
            lists = [each for each in arguments if isinstance(each, ast.List | ast.Call)]
            if inside := lists or given:
                return _unwrapped(inside[0])
    return node


def _rows(node: ast.expr) -> object:
    """The map's rows. A flat list of single cells is split into rows at its line breaks."""
    value = _value(node)
    if isinstance(value, list) and all(len(str(cell)) <= 1 for cell in value):
        cells = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        lines = [list(map(_value, line)) for _, line in groupby(cells, lambda cell: cell.lineno)]
        return lines if len(lines) > 1 else value
    return value


def _value(node: ast.expr) -> object:
    match _unwrapped(node):
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_value, items))
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
    raise _not_rows(node.lineno)


def _not_rows(line: int) -> InputError:
    return InputError(
        f"The map looks like code, but its rows cannot be read at line {line}. "
        'Keep only the rows, spelled out, such as ["S.#", "..G"].'
    )
