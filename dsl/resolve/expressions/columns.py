"""Reads the columns of tables: as attributes (`its cost`, `its rent.(n)`) and as adjectives."""

from __future__ import annotations

from ... import ir
from ...diagnostics import Diagnostic, Note
from ...syntax.tree import Syntax
from .. import build
from ..description import Predicate
from ..errors import ErrorKind, ResolveError, make_error, suggest, with_article
from ..names import fold_case, name_key
from ..scope import Scope
from ..symbols import SymbolTable
from .subexpressions import resolve_it, resolve_value


def column_names(type: ir.Type, symbols: SymbolTable) -> list[str]:
    """The attributes that tables give to a type of thing."""
    names = [name for of, name in symbols.columns if of == type]
    if type.sort == "card":
        return names + ["name"] * any(face.named for face in symbols.cards[fold_case(type.of)].faces)
    return names + ["name"] * (type == ir.SPACE and any(space.word is not None for space in symbols.spaces))


def lookup_column(holder: ir.Value, name: Syntax, symbols: SymbolTable) -> ir.Value | None:
    """A thing's cell. None too for a column with several words in a cell, which is read as a kind is."""
    column = _find_column(holder, name_key(name), symbols)
    if column is None or (column.type == ir.WORD and column.holds_lists and column.name in symbols.kinds):
        return None
    if column.holds_lists:
        example = f"its {name.text}.1" if column.type == ir.NUMBER else "it is WORD"
        raise make_error(name.at, ErrorKind.INCOMPLETE, name=name.text, example=example)
    return _cell(holder, column, name, symbols)


def _find_column(holder: ir.Value, key: str, symbols: SymbolTable) -> ir.Column | None:
    """A word has the columns of the card that it names, as in `Smithy's cost`."""
    if holder.type != ir.WORD or (ir.WORD, key) in symbols.columns:
        return symbols.columns.get((holder.type, key))
    columns = [each for (of, name), each in symbols.columns.items() if name == key and of.sort == "card"]
    if isinstance(holder, ir.Constant):
        faces = ((each, face) for each in columns for face in symbols.cards[fold_case(each.of.of)].faces)
        columns = [each for each, face in faces if face.word == holder.value]
    return columns[0] if len(columns) == 1 else None


def _cell(
    holder: ir.Value, column: ir.Column, name: Syntax, symbols: SymbolTable, position: ir.Value | None = None
) -> ir.Value:
    if column.type is None:
        cell = symbols.prose_cells[column.of, column.name]
        note = Note(cell.at, f"{cell.origin or 'this'} is neither a whole number nor a few plain words")
        message = f"the column `{column.heading}` holds text, which is only shown to players"
        hint = "for rules to read it, put a number or a word in each of its cells"
        if cell.origin:
            hint += f" ({cell.origin} has `{cell.text[:40]}`)"
        raise ResolveError(Diagnostic("error", name.at, message, hint, (), () if cell.origin else (note,)))
    index = list(symbols.columns).index((column.of, column.name))
    return ir.Attribute(at=name.at, type=column.type, name="cell", of=holder, column=index, position=position)


def resolve_entry(node: Syntax, scope: Scope) -> ir.Value:
    """One number of a list in a cell: `its rent.2`, `the space's rent.(houses + 1)`."""
    symbols, spot, owner = scope.symbols, node.child("spot"), node.child("owner") if node.kind == "entry" else None
    name, indices = spot.child("name"), spot.children("indices")
    holder = resolve_value(owner, scope) if owner else resolve_it(node, scope)
    column = _find_column(holder, name_key(name), symbols)
    if column is None and owner and (ir.SPACE, name_key(name)) in symbols.columns and holder.type == ir.WORD:
        holder = resolve_value(owner, scope, ir.SPACE)
    elif column is None and holder.type.sort in ("piece", "card") and (ir.SPACE, name_key(name)) in symbols.columns:
        holder = build.attribute("space", holder, ir.SPACE, name.at)
    column = column or symbols.columns.get((holder.type, name_key(name)))
    if column is None or column.type not in (ir.NUMBER, None):
        if scope.diagnostics.has_failed(name):
            raise ResolveError
        advice = suggest(name.text, column_names(holder.type, symbols), "a dot reads a table's list of numbers")
        thing = with_article(holder.type)
        raise make_error(name.at, ErrorKind.NO_ATTRIBUTE, thing=thing, name=f"{name.text}.(…)", advice=advice)
    position = resolve_value(indices[0], scope, ir.NUMBER)
    longest = max((len(entry.values) for entry in column.entries), default=1)
    is_outside = isinstance(position, ir.Constant) and not position.name and not 1 <= position.value <= longest
    if column.type and (len(indices) > 1 or is_outside):
        hint = f"its numbers run from `{name.text}.1` to `{name.text}.{longest}`"
        raise ResolveError(Diagnostic("error", spot.at, f"`{name.text}` has no such number", hint))
    return _cell(holder, column, name, symbols, position).model_copy(update={"at": node.at})


def column_adjective(name: Syntax, type: ir.Type, symbols: SymbolTable) -> Predicate | None:
    """A column of yes and no; or a word in a column of pieces or of words, which have no marks to hold it."""
    column = symbols.columns.get((type, name_key(name)))
    if column and column.type == ir.TRUTH:
        return lambda thing: _cell(thing, column, name, symbols)
    word = symbols.word_ids.get(name_key(name))
    if word is None or type.sort not in ("piece", "word"):
        return None
    for each in symbols.columns.values():
        if each.of == type and each.type == ir.WORD and any(entry.values == (word,) for entry in each.entries):
            return _has_word(each, ir.Constant(at=name.at, type=ir.WORD, value=word), name, symbols)
    return None


def _has_word(column: ir.Column, word: ir.Value, name: Syntax, symbols: SymbolTable) -> Predicate:
    return lambda thing: build.boolean("is", name.at, _cell(thing, column, name, symbols), word)


def word_test(thing: ir.Value, name: Syntax, symbols: SymbolTable) -> ir.Value | None:
    """`the gem is red`, which holds of the word `red` itself and of a row that has it in a cell."""
    test = None if isinstance(thing, ir.Attribute) else column_adjective(name, ir.WORD, symbols)
    if test is None or name_key(name) not in symbols.word_ids:
        return test(thing) if test else None
    word = ir.Constant(at=name.at, type=ir.WORD, value=symbols.word_ids[name_key(name)])
    return build.boolean("or", name.at, test(thing), build.boolean("is", name.at, thing, word))
