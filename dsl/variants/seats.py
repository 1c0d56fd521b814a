"""Fits a base that is written for its own colours to the seats of a variant.

- A `players` line with no colours keeps the base's.
- A colour of the base that has no seat stays known, as one does when fewer than the most play.
- A colour that the base has never heard of takes over all that belonged to an unseated one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from .declarations import Declaration
from .lists import items_of, with_items

_SPARE_COLOURS = (
    "red", "blue", "green", "yellow", "purple", "orange", "pink", "brown",
    "black", "white", "grey", "teal", "lime", "navy", "gold", "silver",
)  # fmt: skip


def fit_to_seats(
    merged: Sequence[Declaration], base: Sequence[Declaration], file: str, sources: Mapping[str, str]
) -> list[Declaration]:
    """The merged declarations with the colours put right. `file` is the variant's."""
    old_lines = [each for each in base if each.kind == "players" and _colours(each)]
    new_lines = [each for each in merged if each.kind == "players" and each.line.at.file == file]
    if not old_lines or not new_lines:
        return list(merged)
    fullest = max(old_lines, key=_most)
    known = list(dict.fromkeys(colour for each in (fullest, *old_lines) for colour in _colours(each)))
    named = list(dict.fromkeys(colour for each in new_lines for colour in _colours(each)))
    seated = _colours(next((each for each in old_lines if _most(each) >= _most(new_lines[0])), fullest))
    unseated = [colour for colour in dict.fromkeys([*seated, *known]) if colour not in named]
    renamed = dict(zip(unseated, (colour for colour in named if colour not in known), strict=False))
    taken = {token.text.casefold() for each in merged for token in _all_tokens(each.line) if token.symbol == "NAME"}

    def fit(declaration: Declaration) -> SourceLine:
        if not any(declaration is each for each in new_lines):
            return _rename(declaration.line, renamed, file) if renamed else declaration.line
        most = _most(declaration)
        usual = _colours(next((each for each in old_lines if _most(each) >= most), fullest))
        own = items_of(declaration.line)
        rest = [renamed.get(colour, colour) for colour in dict.fromkeys([*usual[:most], *known])]
        rest = [colour for colour in rest if colour not in _colours(declaration)]
        rest += [colour for colour in _SPARE_COLOURS if colour not in taken][: max(most - len(own) - len(rest), 0)]
        at = declaration.line.tokens[-1].at
        return with_items(declaration.line, own + [[Token("WORD", colour, at, "NAME")] for colour in rest])

    return [each if (line := fit(each)) is each.line else Declaration.of(line, sources) for each in merged]


def _colours(players: Declaration) -> list[str]:
    return [item[0].text.casefold() for item in items_of(players.line)]


def _most(players: Declaration) -> int:
    return int((players.node.optional("most") or players.node.child("fewest")).text)


def _all_tokens(line: SourceLine) -> list[Token]:
    return [*line.tokens, *(token for inner in line.block for token in _all_tokens(inner))]


def _rename(line: SourceLine, renamed: Mapping[str, str], file: str, heading: str = "") -> SourceLine:
    """The line with new colours for old, wherever a base wrote them."""

    def rename(index: int, token: Token) -> Token:
        if token.at.file == file:
            return token
        if token.kind == "ROW" and heading == "legend":
            # The first word is the character that the row explains.
            marks = re.compile(r"(?<=[\s+])\w+")
            start = len(token.text) - len(token.text.lstrip())
            text = marks.sub(lambda word: renamed.get(word[0].casefold(), word[0]), token.text[start:])
            return replace(token, text=token.text[:start] + text)
        is_paint = heading == "drawing" and any(each.word == ":" for each in line.tokens[:index])
        if token.kind == "WORD" and not is_paint:
            return replace(token, text=renamed.get(token.text.casefold(), token.text))
        return token

    block = [_rename(inner, renamed, file, line.tokens[0].word) for inner in line.block]
    plain = line.plain and [_rename(inner, renamed, file, heading) for inner in line.plain]
    return replace(line, tokens=[rename(*each) for each in enumerate(line.tokens)], block=block, plain=plain)
