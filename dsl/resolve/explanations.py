"""Places each `explain` line: in which block it stands, and which statements it speaks for.

The lines stay out of the scripts, so nothing that plays or checks a game can depend on them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Rulebook, Syntax
from ..wording import states_a_number
from .statements.telling import flatten_blocks
from .syntax_queries import all_children

Sentences = Mapping[Span, tuple[str | ir.Value, ...]]


def place_explanations(rulebook: Rulebook, sentences: Sentences) -> tuple[ir.Explanation, ...]:
    """`sentences` holds the resolved parts of each `explain` line, by the line's span."""
    found: list[ir.Explanation] = []
    for node in rulebook.declarations if sentences else ():
        if node.kind in ("setup", "turn"):
            found += _in_block(node.child("body"), node.kind, None, False, sentences)
        elif node.kind in ("rule", "procedure"):
            found += _in_block(node.child("body"), node.child("name").text, None, False, sentences)
    return tuple(found)


def _in_block(
    block: Syntax, script: str, within: Span | None, otherwise: bool, sentences: Sentences, later: Sequence[Syntax] = ()
) -> Iterator[ir.Explanation]:
    """`later` holds the lines after a block that is no statement of its own, such as `quietly:`."""
    lines = block.children("statements")
    for index, line in enumerate(lines):
        if line.kind == "explain" and (parts := sentences.get(line.at)):
            below = lines[index + 1 :]
            yield ir.Explanation(
                at=line.at,
                parts=parts,
                script=script,
                within=within,
                otherwise=otherwise,
                speaks_for=_spans(_spoken_for(line, below)),
                states_a_number=any(isinstance(each, str) and states_a_number(each) for each in parts),
                precedes=_spans([*below, *later]),
            )
        elif line.kind in ("quiet", "deed"):
            yield from _in_block(
                line.child("body"), script, within, otherwise, sentences, [*lines[index + 1 :], *later]
            )
        else:
            yield from _in_statement(line, script, sentences)


def _spoken_for(explain: Syntax, below: list[Syntax]) -> list[Syntax]:
    """The lines up to the next `explain`, but for any that a rule such as `when you roll a 6` has put among them."""
    own = [each for each in below if each.at.file == explain.at.file and each.at.line > explain.at.line]
    moved = [each for each, following in pairwise(own) if each.at.line > following.at.line]
    in_place = {each.at for each in own} - {each.at for each in moved}
    return [each for each in takewhile(lambda each: each.kind != "explain", below) if each.at in in_place]


def _spans(lines: list[Syntax]) -> tuple[Span, ...]:
    return tuple(line.at for line, _ in flatten_blocks(lines, "fully") if line.kind != "explain")


def _in_statement(node: Syntax, script: str, sentences: Sentences) -> Iterator[ir.Explanation]:
    for name, child in node.named_children():
        if child.kind == "block":
            yield from _in_block(child, script, node.at, name == "otherwise", sentences)
        elif child.kind == "otherwise":
            yield from _in_block(all_children(child)[0], script, node.at, True, sentences)
        elif child.kind in ("if", "action"):
            yield from _in_statement(child, script, sentences)
