"""Areas `per player`: each seat gets a copy, whose spaces bear its colour. So does each line that names the area."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error
from ..names import fold_case, name_key
from ..scope import Context
from .families import holder_names


def per_clause(line: Syntax) -> Syntax | None:
    shape = line.child("shape") if line.kind in ("grid", "hex") else None
    return line.optional("per") or (shape.optional("per") if shape and shape.kind == "size" else None)


def seat_copies(line: Syntax, name: Syntax, context: Context) -> Iterator[Syntax]:
    """An area's line under the name of each seat's copy, such as `red_wall`. The caller declares each in turn."""
    symbols = context.symbols
    for place, holder in enumerate(holder_names(per_clause(line))):
        if place or name_key(holder) != "player":
            raise context.diagnostics.unknown_name(holder, "owner", [], "write `per player`, or leave it out")
    if not symbols.seat_colours:
        raise make_error(line.at, ErrorKind.NO_COLOURS)
    members = []
    for colour in symbols.seat_colours:
        own = replace(name, text=f"{symbols.words[colour]}_{name.text}")
        symbols.declare(own)
        start = len(symbols.spaces)
        yield replace(line, parts=(own, *(part for part in line.parts if part and part.kind != "NAME")))
        for index, space in enumerate(symbols.spaces[start:], start):
            if symbols.colours.keys() & space.marks:
                raise make_error(space.at, ErrorKind.SEAT_MARK, name=name.text)
            symbols.spaces[index] = space.model_copy(update={"marks": (*space.marks, colour)})
        area = symbols.areas[name_key(own)] = symbols.areas[name_key(own)].model_copy(update={"family": name.text})
        members.append(area)
    symbols.area_families[fold_case(name.text)] = members


def for_every_seat(line: Syntax, context: Context) -> Syntax:
    """A line of marks or links, in which each spot or way that names an area `per player` is there for each seat."""
    families = context.symbols.area_families
    names = [{key: areas[seat].name for key, areas in families.items()} for seat in range(context.symbols.players)]

    def repeated(part: Syntax | None) -> Syntax | None:
        if part is None or part.kind not in ("ways", "spots"):
            return part
        copies = (dict.fromkeys(_renamed(each, own) for own in names) for each in part.parts if each)
        return replace(part, parts=tuple(copy for each in copies for copy in each))

    return replace(line, parts=tuple(map(repeated, line.parts))) if families else line


def _renamed(node: Syntax, names: Mapping[str, str]) -> Syntax:
    if node.kind == "NAME":
        return replace(node, text=names.get(name_key(node), node.text))
    return replace(node, parts=tuple(part and _renamed(part, names) for part in node.parts))
