"""Declares cards, spaces, pieces and words from the rows of a table, and its columns as their attributes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ... import ir, limits
from ...diagnostics import RulesError, Span
from ...syntax.table_rows import Cell, Table, identifier, read_table, words_of_row
from ...syntax.tree import Syntax
from ..errors import ErrorKind, ResolveError, make_error, suggest, with_article
from ..expressions.nouns import is_noun
from ..names import name_key
from ..scope import Context
from ..symbols import SymbolTable
from .table_cells import cell_error, column_type, declare_word, first_prose, read_cell, read_number


class _Row(NamedTuple):
    at: Span
    word: int | None
    copies: int
    number: int | None
    marks: tuple[int, ...]  # Its name, and then the words in its other cells.
    cells: dict[str, tuple[str, tuple[int, ...]]]  # The text and the values of those that are not empty.


class _TypedTable(NamedTuple):
    headings: dict[str, Cell]
    types: dict[str, ir.Type | None]  # Of the columns that become attributes.
    rows: list[_Row]


def declare_card_table(node: Syntax, context: Context) -> None:
    name = node.child("name")
    type = ir.Type(sort="card", of=name.text)
    with _reading(node.child("items"), type, context) as table:
        if sum(row.copies for row in table.rows) > limits.CARDS or len(table.rows) > limits.CARDS:
            raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.CARDS, what="cards of this kind")
        faces = tuple(
            ir.Face(at=row.at, word=word, marks=row.marks, number=row.number, copies=row.copies, named=True)
            for word, row in _by_name(table)
        )
        _add_columns(table, _by_name(table), type, context.symbols)
        context.symbols.cards[name_key(name)] = ir.Cards(at=node.at, name=name.text, faces=faces)


def declare_word_table(node: Syntax, type: ir.Type, context: Context) -> dict[int, int]:
    """The words of a kind, or the names of some pieces, each with its copies."""
    with _reading(node, type, context) as table:
        _add_columns(table, _by_name(table), type, context.symbols)
        if not any(row.copies for row in table.rows):
            raise cell_error(table.headings["name"], "no row of this table has any copies", "give it at least one")
        return {word: row.copies for word, row in _by_name(table) if row.copies}


def declare_space_table(line: Syntax, context: Context) -> None:
    symbols, name = context.symbols, line.child("name")
    with _reading(line.child("cells"), ir.SPACE, context) as table:
        start, count = len(symbols.spaces), sum(row.copies for row in table.rows)
        if start + count > limits.SPACES:
            raise make_error(line.at, ErrorKind.TOO_MANY, limit=limits.SPACES, what="spaces")
        if not count:
            raise make_error(line.at, ErrorKind.NO_SPACES, name=name.text)
        rows = [row for row in table.rows for _ in range(row.copies)]
        _add_columns(table, list(enumerate(rows, start)), ir.SPACE, symbols)
    symbols.marks.update(dict.fromkeys(mark for row in table.rows for mark in row.marks))
    symbols.spaces += [
        ir.Space(at=row.at, name=f"{name.text}.{index}", marks=row.marks, number=row.number, word=row.word)
        for index, row in enumerate(rows, 1)
    ]
    shape: Literal["path", "spaces"] = "path" if line.kind == "path" else "spaces"
    cells = tuple(range(start, start + count))
    symbols.areas[name_key(name)] = ir.Area(at=line.at, name=name.text, shape=shape, cells=cells)


def _by_name(table: _TypedTable) -> list[tuple[int, _Row]]:
    return [(row.word, row) for row in table.rows if row.word is not None]


@contextmanager
def _reading(node: Syntax, of: ir.Type, context: Context) -> Iterator[_TypedTable]:
    """A table's rows. After an error in it, no word of the table is reported as unknown anywhere else."""
    try:
        try:
            table = read_table(node)
        except RulesError as fault:
            raise ResolveError(fault.diagnostics[0]) from None
        yield _type_table(table, of, context.symbols)
    except ResolveError:
        words = (word for row in node.children("rows") for word, _, _ in words_of_row(row.text))
        context.diagnostics.failed_names.update(words)
        raise


def _type_table(table: Table, of: ir.Type, symbols: SymbolTable) -> _TypedTable:
    if not table.rows:
        raise cell_error(table.headings["name"], "this table has no rows", "list them under the names of the columns")
    is_marked = of.sort in ("card", "space")
    fixed = ("name", "copies", "number") if is_marked else ("name", "copies")
    columns = {key: [row[key] for row in table.rows] for key in table.headings if key not in fixed}
    types = {key: column_type(key, cells, symbols) for key, cells in columns.items()}
    for key in (key for key, type in types.items() if type is None):
        symbols.prose_cells.setdefault((of, key), first_prose(columns[key]) or table.headings[key])
    rows: list[_Row] = []
    names: set[int | None] = set()
    for cells in table.rows:
        rows.append(row := _type_row(cells, types, is_marked, symbols))
        if row.word is None and of != ir.SPACE:
            raise cell_error(cells["name"], "this row has no name", "give it one, or remove the row")
        if row.word in names and of != ir.SPACE:
            hint = "give each row a name of its own; the column `copies` says how many there are of it"
            raise cell_error(cells["name"], f"`{cells['name'].text}` is listed twice", hint)
        names.add(row.word)
    return _TypedTable(table.headings, types, rows)


def _type_row(cells: dict[str, Cell], types: dict[str, ir.Type | None], is_marked: bool, symbols: SymbolTable) -> _Row:
    filled = {key: cell for key, cell in cells.items() if cell.text}
    name = cells["name"]
    if name.text and not 0 < len(identifier(name.text)) <= limits.NAME_CHARACTERS:
        hint = f"a name has from 1 to {limits.NAME_CHARACTERS} letters or digits"
        raise cell_error(name, f"`{name.text[: limits.NAME_CHARACTERS]}` cannot be a name", hint)
    word = declare_word(name.text, symbols) if name.text else None
    copies = read_number(filled["copies"], symbols) if "copies" in filled else 1
    if copies < 0:
        raise cell_error(filled["copies"], f"there cannot be {copies} copies", "write 0 or more")
    number = read_number(filled["number"], symbols) if is_marked and "number" in filled else None
    marks = [] if word is None else [word]
    typed = {}
    for key, cell in ((key, cell) for key, cell in filled.items() if key in types):
        values = read_cell(cell, types[key], symbols)
        typed[key] = ", ".join(map(str, values)) if types[key] == ir.NUMBER else cell.text, values
        if types[key] == ir.WORD:
            _check_words(key, cell, values, is_marked, symbols)
            marks += values
    return _Row(name.at, word, copies, number, tuple(dict.fromkeys(marks)), typed)


def _check_words(key: str, cell: Cell, words: Sequence[int], is_marked: bool, symbols: SymbolTable) -> None:
    if len(words) > 1 and not is_marked:
        raise cell_error(cell, f"`{cell.text}` is several words", "only cards and spaces can have several in one cell")
    kind = symbols.kinds.get(key) if key in symbols.declared else None
    for word in words if kind else ():
        if kind and word not in kind.words:
            hint = suggest(symbols.words[word], symbols.spellings(kind.words), f"add it to `kind {kind.name}`")
            raise cell_error(cell, f"`{symbols.words[word]}` is not {with_article(kind.name)}", hint)


def _add_columns(table: _TypedTable, rows: Sequence[tuple[int, _Row]], of: ir.Type, symbols: SymbolTable) -> None:
    """Tables of spaces share their columns, and so do tables of words."""
    for key, type in table.types.items():
        heading = table.headings[key]
        cells = ((index, row.cells[key]) for index, row in rows if key in row.cells)
        entries = tuple(ir.Entry(key=index, text=text, values=values) for index, (text, values) in cells)
        earlier = symbols.columns.get((of, key))
        if earlier and earlier.entries and entries and earlier.type != type:
            message = f"`{heading.text}` holds another sort of value in the table on line {earlier.at.line}"
            raise cell_error(heading, message, "rename one of the two columns")
        if earlier and not entries:
            continue
        known = {entry.key: entry for entry in earlier.entries} if earlier else {}
        if clash := next((each for each in entries if known.get(each.key, each).values != each.values), None):
            message = f"`{symbols.words[clash.key]}` has another `{heading.text}` in an earlier table"
            raise cell_error(heading, message, "rename one of the two columns")
        merged = tuple((known | {entry.key: entry for entry in entries}).values())
        symbols.columns[of, key] = ir.Column(
            at=heading.at, name=key, heading=heading.text, of=of, type=type, entries=merged
        )
        if type == ir.WORD:
            _declare_as_kind(key, heading, (word for entry in entries for word in entry.values), symbols)


def _declare_as_kind(key: str, heading: Cell, words: Iterable[int], symbols: SymbolTable) -> None:
    """A column of words is a kind too, as in `choose a colour`, unless its name means something else."""
    earlier = symbols.kinds.get(key)
    if key not in symbols.declared and (earlier or not is_noun(Syntax("NAME", heading.at, text=key), symbols)):
        listed = dict.fromkeys((*(earlier.words if earlier else ()), *words))
        symbols.kinds[key] = ir.Kind(at=heading.at, name=key, words=tuple(listed))


def check_column_names(context: Context) -> None:
    """Reports each counter or word of the author's that is called as a column of the same things is."""
    symbols = context.symbols
    for (of, key), column in symbols.columns.items():
        counter, defined = symbols.counters.get(key), symbols.attributes.get((of, key))
        defined = defined or (symbols.adjectives.get((of, key)) if column.type == ir.TRUTH else None)
        if at := counter.at if counter and counter.per == of else defined and defined.name.at:
            context.diagnostics.report(make_error(at, ErrorKind.TWICE, what=f"`{key}`", line=column.at.line))
