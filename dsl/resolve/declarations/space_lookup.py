"""Finds the spaces that a line of the board names: `glade.2`, `grid.(4, 5)`, `e4`, `ring.(11 to 40)` or a number."""

from ...syntax.tree import Syntax
from ..areas import lettered_space, lookup_area, require_space, spaces_of
from ..errors import ErrorKind, ResolveError, make_error
from ..expressions.constants import resolve_amount
from ..literals import parse_integer
from ..scope import Context
from ..syntax_queries import indices_of


class SpaceLookup:
    """Indexes the spaces by their numbers, so it must be made after they are all declared."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.numbered: dict[int | None, list[int]] = {}
        for index, space in enumerate(context.symbols.spaces):
            self.numbered.setdefault(space.number, []).append(index)

    def spaces(self, node: Syntax) -> list[int]:
        symbols = self.context.symbols
        if node.kind == "NUMBER":
            found = self.numbered.get(parse_integer(node), [])
            if not found and self.context.diagnostics.failed_names:
                raise ResolveError
            if len(found) != 1:
                count = f"{len(found)} spaces have" if found else "no space has"
                raise make_error(node.at, ErrorKind.NUMBERED, count=count, number=node.text)
            return found
        if node.kind == "NAME":
            if (space := lettered_space(node, symbols)) is not None:
                return [space]
            return spaces_of(lookup_area(node, self.context))
        area = lookup_area(node.child("name"), self.context)
        indices = [resolve_amount(each, self.context, least=None) for each in indices_of(node)]
        if node.kind == "spot":
            return [require_space(area, indices, node, symbols)]
        start, end = (require_space(area, [index], node, symbols) for index in indices)
        return list(range(start, end + 1) if start <= end else range(start, end - 1, -1))
