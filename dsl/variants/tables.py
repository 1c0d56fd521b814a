"""A variant's changes to a table: rows that are changed, added or removed, each found by its name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..diagnostics import Diagnostic, Note, RulesError, Span
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.table_rows import Cell, Table, identifier, read_table, spelling_in_rules, write_row
from ..syntax.tree import Syntax
from ..wording import backquote_all, closest_match, format_list
from .declaration_index import DeclarationIndex
from .declarations import Declaration, folded_name, with_block

_TABLE_KINDS = ("cards", "pieces", "kind", "path", "spaces")
_SYNONYMS = {"card": "cards", "piece": "pieces"}


class _BaseTable:
    """A declaration with a table, or such a line of the board, and where it stands among the declarations."""

    def __init__(self, index: DeclarationIndex, position: tuple[int, int], declaration: Declaration, node: Syntax):
        self._index, self._position, self._declaration, self.node = index, position, declaration, node
        self.label = f"{node.kind} {node.child('name').text}"

    def read(self) -> Table:
        return read_table(next(each for each in self.node.walk() if each.kind == "table"))

    def has_row(self, name: str) -> bool:
        return any(identifier(row["name"].text) == identifier(name) for row in self.read().rows)

    def change(self, changes: Table, written: Sequence[Token]) -> None:
        """Applies the rows of a variant. `written` has a token for its header, and one for each row."""
        line = self._declaration.line
        if self.node is self._declaration.node:
            line = with_block(line, _changed_rows(line.block, self.read(), changes, written))
        else:
            nodes = self._declaration.node.children("lines")
            block = [
                with_block(each, _changed_rows(each.block, self.read(), changes, written))
                if node is self.node
                else each
                for each, node in zip(line.block, nodes, strict=True)
            ]
            line = with_block(line, block)
        self._index.entries[self._declaration.key][self._position] = Declaration.of(line, self._index.sources)


def _tables(index: DeclarationIndex) -> Iterator[_BaseTable]:
    for entry in index.entries.values():
        for position, declaration in entry.items():
            for node in declaration.node.children("lines") if declaration.kind == "board" else [declaration.node]:
                if node.kind in _TABLE_KINDS and any(part and part.kind == "table" for part in node.parts):
                    yield _BaseTable(index, position, declaration, node)


def _table_named(index: DeclarationIndex, category: Syntax | None, name: Syntax) -> _BaseTable | None:
    kind = _SYNONYMS.get(folded_name(category), folded_name(category))
    fitting = (each for each in _tables(index) if kind in ("", each.node.kind))
    return next((each for each in fitting if folded_name(each.node.child("name")) == folded_name(name)), None)


def apply_table_change(index: DeclarationIndex, declaration: Declaration) -> bool:
    """Applies a variant's line if it is about a table, and says whether it was."""
    node = declaration.node
    try:
        match node.kind:
            case "change_table":
                _change_rows(index, declaration)
            case "set_cell":
                _set_cell(index, node, "".join(token.text for token in declaration.line.tokens[5:]))
            case "remove_items" if table := _list_named(index, node.child("list")):
                for word in node.children("words"):
                    _set(_list_named(index, node.child("list")) or table, word, Cell("copies", word.at), "0")
            case "extend_list" if table := _list_named(index, node):
                hint = f"write `change {table.label}:`, and under it the header and the new rows"
                index.report_error(node.at, f"`{table.label}` is a table, and not a list", hint)
            case _:
                return False
    except RulesError as fault:
        index.errors += fault.diagnostics
    return True


def _list_named(index: DeclarationIndex, node: Syntax) -> _BaseTable | None:
    category, name = node.child("category"), node.optional("name")
    return _table_named(index, category if name else None, name or category)


def _change_rows(index: DeclarationIndex, declaration: Declaration) -> None:
    category, name = declaration.node.child("category"), declaration.node.child("name")
    if table := _table_named(index, category, name):
        table.change(read_table(declaration.node.child("rows")), [each.tokens[0] for each in declaration.line.block])
        return
    labels = [each.label for each in _tables(index)]
    hint = f"it has {format_list(backquote_all(labels), 'and')}" if labels else "it has no table: use `replace`"
    index.report_error(name.at, f"the base has no table called `{category.text} {name.text}`", hint)


def _set_cell(index: DeclarationIndex, node: Syntax, value: str) -> None:
    """`set Smithy's cost to 5`."""
    row, column = node.child("row"), node.child("column")
    tables = [each for each in _tables(index) if each.has_row(row.text)]
    fitting = [each for each in tables if identifier(column.text) in (*each.read().headings, "copies")]
    if not tables:
        names = [each["name"].text for table in _tables(index) for each in table.read().rows]
        raise _no_row(Cell(row.text, row.at), names, "no table of the base has")
    if not fitting:
        headings = list(tables[0].read().headings)
        hint = _suggestion(column.text, headings) or f"it has {format_list(backquote_all(headings), 'and')}"
        index.report_error(column.at, f"`{tables[0].label}` has no column called `{column.text}`", hint)
    elif len(fitting) > 1:
        hint = f"say which, as in `change {fitting[0].label}:` with the row under it"
        index.report_error(row.at, f"several tables have a row called `{row.text}`", hint)
    else:
        _set(fitting[0], row, Cell(column.text, column.at), value.replace(",", ", "), node.child("value").at)


def _set(table: _BaseTable, row: Syntax, column: Cell, value: str, at: Span | None = None) -> None:
    name = Cell(row.text, row.at)
    if not table.has_row(row.text):
        raise _no_row(name, [each["name"].text for each in table.read().rows], f"`{table.label}` does not have")
    if identifier(column.text) == "name":
        raise RulesError([column.error("a row keeps its name", "remove the row, and add another")])
    key, token = identifier(column.text), Token("ROW", "", at or row.at, "ROW")
    table.change(Table({"name": name, key: column}, [{"name": name, key: Cell(value, token.at)}]), [token, token])


def _no_row(name: Cell, names: Sequence[str], subject: str) -> RulesError:
    hint = _suggestion(name.text, names) or "rows go by their `name`, with `_` for each blank"
    return RulesError([name.error(f"{subject} a row called `{name.text}`", hint)])


def _suggestion(text: str, known: Sequence[str]) -> str:
    spellings = {identifier(each): spelling_in_rules(each) for each in known}
    close = closest_match(identifier(text), spellings)
    return f"did you mean `{spellings[close]}`?" if close else ""


def _changed_rows(lines: list[SourceLine], base: Table, changes: Table, written: Sequence[Token]) -> list[SourceLine]:
    """A row that is changed or added stands at the variant's line, so that an error in it is reported there."""
    for key, heading in changes.headings.items():
        is_new = key not in base.headings and key != "copies"
        if is_new and (hint := _suggestion(key, [each for each in base.headings if each not in changes.headings])):
            message = f"the base's table has no column called `{heading.text}`"
            raise RulesError([heading.error(message, f"{hint} To add a column, list that one too")])
    headings = changes.headings | base.headings
    keys = list(base.headings | changes.headings)
    rows, tokens = [dict(row) for row in base.rows], [each.tokens[0] for each in lines]
    done: set[str] = set()
    for change, token in zip(changes.rows, written[1:], strict=True):
        name = change["name"]
        if identifier(name.text) in done:
            raise RulesError([name.error(f"`{name.text}` is listed twice", "remove one of them")])
        done.add(identifier(name.text))
        found = [index for index, row in enumerate(rows) if identifier(row["name"].text) == identifier(name.text)]
        for index in found:
            rows[index] |= change | {"name": rows[index]["name"]}
            tokens[index + 1] = replace(token, comments_above=tokens[index + 1].comments_above)
        if not found:
            _check_new_row(name, base, changes, lines[0].at)
            rows.append(change)
            tokens.append(token)
    texts = [[headings[key].text for key in keys]]
    texts += [[row[key].text if key in row else "1" * (key == "copies") for key in keys] for row in rows]
    # The blank at the end tells `read_table` that the cells no longer stand where they were written.
    return [
        SourceLine([replace(token, text=write_row(cells) + " ")], lines[0].indent)
        for token, cells in zip(tokens, texts, strict=True)
    ]


def _check_new_row(name: Cell, base: Table, changes: Table, at: Span) -> None:
    """A new row gives every column, so that a misspelt name cannot add one by accident."""
    if missing := [cell.text for key, cell in base.headings.items() if key not in (*changes.headings, "copies")]:
        hint = f"to add it, give it {format_list(backquote_all(missing), 'and')} too, with `-` for an empty cell"
        hint = _suggestion(name.text, [row["name"].text for row in base.rows]) or hint
        found = name.error(f"the base's table has no row called `{name.text}`", hint)
        raise RulesError([Diagnostic("error", found.at, found.message, hint, (), (Note(at, "this is the table"),))])
