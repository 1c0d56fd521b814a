"""Finds the names that a file and its bases give. It goes by words, since a file being typed often has no tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.resolve.names import fold, singular
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import in_quotes
from rulesrun.dsl.syntax.lexer import Token
from rulesrun.dsl.syntax.lines import Line
from rulesrun.dsl.variants.declarations import NAMED

from .document import Page

_BOARD = ("path", "spaces", "grid", "hex", "route")
_WORD_LISTS = ("players", "kind", "pieces", "marks", "cards", "die", "spinner", "wheel", "option")

# Where only some sorts of name make sense, by the word before.
SORTS_AFTER = {
    "roll": ("die", "spinner"),
    "spin": ("spinner", "die"),
    "do": ("procedure",),
    "rule": ("rule",),
    "before": ("rule",),
    "going": ("route",),
    "against": ("route",),
    "either": ("route",),
    "link": ("route",),
    "unlink": ("route",),
}


class Name(NamedTuple):
    """Where a name is given. `sort` is the kind of declaration, or `word` for one in a list, or `local`."""

    token: Token
    sort: str
    line: Line


def all_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """Some lines and all those under them, in the order written."""
    for line in lines:
        yield line
        yield from all_lines(line.block)


def declared(line: Line) -> Iterator[Name]:
    """The names that an outermost line gives, its own first."""
    tokens = line.tokens[line.tokens[0].word == "replace" :]
    words = [token.word for token in tokens] + [""] * 5
    sort, place = {"to": "procedure"}.get(words[0], words[0]), 1
    if sort == "a":
        sort, place = ("attribute", 3) if words[2] == "'s" else ("adjective", 3) if words[4] == "if" else ("noun", 1)
    if sort in NAMED and place < len(tokens) and tokens[place].kind in ("WORD", "STRING"):
        yield Name(tokens[place], sort, line)
    yield from _listed(line, tokens)
    for inner in line.block if sort in ("board", "change") else ():
        first, second = inner.tokens[0], inner.tokens[min(1, len(inner.tokens) - 1)]
        if first.word in _BOARD:
            yield Name(second if second.kind == "WORD" and second.symbol == "NAME" else first, first.word, inner)
        yield from _listed(inner, inner.tokens)


def _listed(line: Line, tokens: Sequence[Token]) -> Iterator[Name]:
    if tokens and tokens[0].word in _WORD_LISTS:
        start = next((place for place, token in enumerate(tokens) if token.word in (":", "=")), len(tokens))
        yield from (Name(token, "word", line) for token in tokens[start:] if token.symbol == "NAME")


def _locals(line: Line) -> Iterator[Name]:
    naming = False
    for before, token in zip(line.tokens, line.tokens[1:], strict=False):
        listing = naming and "," in (before.word, token.word) and line.tokens[0].word in ("roll", "spin", "dial")
        naming = listing or before.symbol == "LET" or (before.word == "as" and line.tokens[0].word != "acting")
        if naming and token.kind == "WORD":
            yield Name(token, "local", line)


def base_of(page: Page, unsaved: Mapping[str, str]) -> RuleFile | None:
    """The game that the page is a variant of, if that can be read."""
    for line in page.lines:
        if line.tokens[0].word == "variant" and line.tokens[-1].kind == "STRING":
            try:
                return RuleFile.from_text(f'variant "" of {in_quotes(line.tokens[-1].text)}', page.file, unsaved).base
            except RulesError:
                return None
    return None


def in_scope(page: Page, base: RuleFile | None, line: int) -> list[Name]:
    """The names that can be meant on a line, the likeliest first."""
    around = [each for each in page.lines if each.at.line <= line][-1:]
    nearby = [name for each in all_lines(around) if each.at.line <= line for name in _locals(each)]
    lines = [*page.lines, *(part.line for part in (base.parts if base else ()))]
    names = [name for each in lines for name in declared(each) if name.sort != "example"]

    def rank(name: Name) -> int:
        # A word belongs first to the list that only declares it; dice, wheels and cards may just repeat it.
        head = name.line.tokens[name.line.tokens[0].word == "replace"].word
        return 0 if name.sort != "word" else 1 + _WORD_LISTS.index(head)

    return [*reversed(nearby), *sorted(names, key=rank)]


def token_at(page: Page, cursor: tuple[int, int]) -> tuple[Line, int] | None:
    """The line under the cursor, and the place in it of the word or text that the cursor touches."""
    row, column = cursor
    for line in all_lines(page.lines):
        for place, token in enumerate(line.tokens if line.at.line <= row <= line.at.end_line else ()):
            touches = token.at.line == row and token.at.column <= column <= token.at.end_column
            if touches and token.kind in ("WORD", "STRING"):
                return line, place
    return None


def meant(line: Line, place: int, names: Sequence[Name]) -> Name | None:
    """The name that a word stands for. A variant's `replace` leads on to what it replaces."""
    token = line.tokens[place]
    if token.kind != "WORD" or token.symbol not in ("NAME", ""):
        return None
    word = singular(fold(token.text), {fold(name.token.text) for name in names})
    fitting = [name for name in names if fold(name.token.text) == word]
    itself = [name for name in fitting if name.token is token]
    if itself and itself[0].sort != "word":
        inherited = [name for name in fitting if name.sort == itself[0].sort and name.token.at.file != token.at.file]
        return (inherited + itself)[0]
    sorts = SORTS_AFTER.get(line.tokens[place - 1].word, ()) if place else ()
    scripts = ("rule", "procedure", "strategy")
    return min(fitting, key=lambda name: (name.sort not in sorts, name.sort in scripts), default=None)
