"""Resolves the `highlight` hints, whose descriptions are in the language of scripts."""

from collections.abc import Iterator

from ... import ir
from ...ir.drawing import Highlight, Unused
from ...syntax.tree import Syntax
from ..errors import ResolveError
from ..expressions.subexpressions import resolve_description
from ..scope import Context, Scope

_EXAMPLE = 'write, for example, `highlight a goal space: "Go here"`'


def resolve_highlights(block: Syntax, context: Context) -> Iterator[Highlight | Unused]:
    """One that does not resolve is only a warning, since a variant may have removed a word that it uses."""
    for line in (each for each in block.children("hints") if each.kind == "highlight"):
        written = line.child("spaces")
        try:
            context.budget.reset_size()
            found = resolve_description(written, Scope(context, "example"))
            if found.type == ir.SPACE:
                yield Highlight(
                    at=written.at, spaces=found.to_things(context.symbols), caption=line.child("caption").text
                )
            else:
                yield Unused(at=written.at, message="only spaces can be highlighted", hint=_EXAMPLE)
        except ResolveError as error:
            if fault := error.diagnostic:
                yield Unused(at=written.at, message=fault.message, hint=fault.hint)
