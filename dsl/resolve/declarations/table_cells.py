"""Works out what a table's column holds (numbers, truths, words or prose), and reads its cells as that."""

import re
from collections.abc import Sequence

from ... import ir, limits
from ...syntax.table_rows import THOUSANDS, Cell, identifier
from ..errors import ResolveError
from ..literals import in_range
from ..names import fold_case
from ..symbols import SymbolTable

_NUMBERS = re.compile(r"-?[0-9]+(?:, -?[0-9]+)*")
_TRUTHS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_WORD = re.compile(r"(?![0-9])[^\x00-\x2f\x3a-\x40]+(?:[ '-][^\x00-\x2f\x3a-\x40]+){0,3}")
_WORD_SEPARATOR = re.compile(" *[,+] *")
_PROSE_HEADINGS = ("text", "description")


def cell_error(cell: Cell, message: str, hint: str) -> ResolveError:
    return ResolveError(cell.error(message, hint))


def column_type(name: str, cells: Sequence[Cell], symbols: SymbolTable) -> ir.Type | None:
    """None for prose. Most cells decide, so that one slip among numbers is an error and not a column of words."""
    filled = [cell for cell in cells if cell.text]
    numeric = [cell for cell in filled if _looks_numeric(cell.text) or _option_number(cell, symbols) is not None]
    if name in _PROSE_HEADINGS:
        return None
    if 2 * len(numeric) >= len(filled):
        return ir.NUMBER
    if 2 * sum(fold_case(cell.text) in _TRUTHS for cell in filled) > len(filled):
        return ir.TRUTH
    return None if first_prose(filled) else ir.WORD


def first_prose(cells: Sequence[Cell]) -> Cell | None:
    """The first cell that is more than a few words."""
    return next((cell for cell in cells if cell.text and not _are_words(cell.text)), None)


def _are_words(text: str) -> bool:
    parts = _WORD_SEPARATOR.split(text)
    return all(_WORD.fullmatch(part) and 0 < len(identifier(part)) <= limits.NAME_CHARACTERS for part in parts)


def _looks_numeric(text: str) -> bool:
    return any(map(str.isdigit, text)) and not any(map(str.isalpha, text))


def _option_number(cell: Cell, symbols: SymbolTable) -> int | None:
    option = symbols.options.get(fold_case(cell.text))
    return option.value if option and type(option.value) is int else None


def read_cell(cell: Cell, type: ir.Type | None, symbols: SymbolTable) -> tuple[int, ...]:
    """The values in a cell that is not empty."""
    if type == ir.NUMBER:
        return _read_numbers(cell, symbols)
    if type == ir.WORD:
        return tuple(dict.fromkeys(declare_word(part, symbols) for part in _WORD_SEPARATOR.split(cell.text)))
    if type == ir.TRUTH and fold_case(cell.text) not in _TRUTHS:
        raise cell_error(cell, f"`{cell.text}` is neither `yes` nor `no`", "the rest of its column is one or the other")
    return (_TRUTHS[fold_case(cell.text)],) if type else ()


def read_number(cell: Cell, symbols: SymbolTable) -> int:
    number, *more = _read_numbers(cell, symbols)
    if more:
        raise cell_error(cell, f"`{cell.text}` is several numbers", "this column takes one")
    return number


def _read_numbers(cell: Cell, symbols: SymbolTable) -> tuple[int, ...]:
    text = cell.text
    if (setting := _option_number(cell, symbols)) is not None:
        return (setting,)
    if THOUSANDS.fullmatch(text):
        hint = f"write `{text.replace(',', '')}`, or `{text.replace(',', ', ')}` for a list"
        raise cell_error(cell, f"`{text}` could be one number or several", hint)
    if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", text):
        hint = f"write `{text.replace('.', '')}`, or a whole number without the point"
        raise cell_error(cell, f"the point in `{text}` could mark thousands or a fraction", hint)
    if not _NUMBERS.fullmatch(text):
        hint = "this column holds whole numbers, such as `3`, or lists, such as `2, 5`"
        raise cell_error(cell, f"`{text}` is not a whole number", hint)
    if not all(len(part) < 12 and in_range(int(part)) for part in text.split(", ")):
        raise cell_error(cell, f"`{text}` is out of range", "numbers run from -2,147,483,648 to 2,147,483,647")
    return tuple(map(int, text.split(", ")))


def declare_word(text: str, symbols: SymbolTable) -> int:
    """A word that players see as the table spells it, and that rules name by its `identifier`."""
    spelling, key = "_".join(text.split()), fold_case(identifier(text))
    if key not in symbols.word_ids:
        symbols.word_ids[key] = symbols.intern_word(spelling)
    return symbols.word_ids[key]
