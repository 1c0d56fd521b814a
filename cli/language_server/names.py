"""Finds the names that a file and its bases declare. It reads tokens, since a file being typed often has no tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.resolve.names import fold_case, singular
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import in_quotes
from rulesrun.dsl.syntax.lexer import Token
from rulesrun.dsl.syntax.lines import SourceLine
from rulesrun.dsl.syntax.table_rows import words_of_row
from rulesrun.dsl.variants.declarations import NAMED_KINDS

from .document import EditorDocument

_NAMED_BOARD_LINES = ("path", "spaces", "grid", "hex", "route")
_WORD_LISTS = ("players", "kind", "pieces", "marks", "cards", "die", "spinner", "wheel", "option")

# Where only some kinds of name make sense, by the word before.
KINDS_AFTER = {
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


class DeclaredName(NamedTuple):
    """Where a name is declared. `kind` is that of the declaration, or `word` for one in a list, or `local`."""

    token: Token
    kind: str
    line: SourceLine


def all_lines(lines: Iterable[SourceLine]) -> Iterator[SourceLine]:
    """Some lines and all those under them, in the order written."""
    for line in lines:
        yield line
        yield from all_lines(line.block)


def names_declared_by(line: SourceLine) -> Iterator[DeclaredName]:
    """The names that an outermost line declares, its own first."""
    tokens = line.tokens[line.tokens[0].word == "replace" :]
    words = [token.word for token in tokens] + [""] * 5
    kind, index = {"to": "procedure"}.get(words[0], words[0]), 1
    if kind == "a":
        kind, index = ("attribute", 3) if words[2] == "'s" else ("adjective", 3) if words[4] == "if" else ("noun", 1)
    if kind in NAMED_KINDS and index < len(tokens) and tokens[index].kind in ("WORD", "STRING"):
        yield DeclaredName(tokens[index], kind, line)
    yield from _listed_words(line, tokens)
    yield from _table_words(line)
    for inner in line.block if kind in ("board", "change") else ():
        first, second = inner.tokens[0], inner.tokens[min(1, len(inner.tokens) - 1)]
        if first.word in _NAMED_BOARD_LINES:
            yield DeclaredName(
                second if second.kind == "WORD" and second.symbol == "NAME" else first, first.word, inner
            )
        yield from _listed_words(inner, inner.tokens)


def _listed_words(line: SourceLine, tokens: Sequence[Token]) -> Iterator[DeclaredName]:
    if tokens and tokens[0].word in _WORD_LISTS:
        start = next((index for index, token in enumerate(tokens) if token.word in (":", "=")), len(tokens))
        yield from (DeclaredName(token, "word", line) for token in tokens[start:] if token.symbol == "NAME")


def _table_words(line: SourceLine) -> Iterator[DeclaredName]:
    """The columns of each table at or under a line, and then its names and words."""
    for table in (each for each in all_lines([line]) if each.tokens[0].word not in ("grid", "hex", "legend")):
        for row in (each for each in table.block if each.tokens[0].kind == "ROW"):
            written, kind = row.tokens[0], "attribute" if row is table.block[0] else "word"
            for word, start, end in words_of_row(written.text):
                at = written.at._replace(column=written.at.column + start, end_column=written.at.column + end)
                yield DeclaredName(Token("WORD", word, written.at if written.origin else at, "NAME"), kind, row)


def _locals(line: SourceLine) -> Iterator[DeclaredName]:
    naming = False
    for before, token in zip(line.tokens, line.tokens[1:], strict=False):
        listing = naming and "," in (before.word, token.word) and line.tokens[0].word in ("roll", "spin", "dial")
        naming = listing or before.symbol == "LET" or (before.word == "as" and line.tokens[0].word != "acting")
        if naming and token.kind == "WORD":
            yield DeclaredName(token, "local", line)


def base_of(document: EditorDocument, unsaved: Mapping[str, str]) -> RuleFile | None:
    """The game that the document is a variant of, if that can be read."""
    for line in document.lines:
        if line.tokens[0].word == "variant" and line.tokens[-1].kind == "STRING":
            try:
                return RuleFile.from_text(
                    f'variant "" of {in_quotes(line.tokens[-1].text)}', document.file, unsaved
                ).base
            except RulesError:
                return None
    return None


def names_in_scope(document: EditorDocument, base: RuleFile | None, line: int) -> list[DeclaredName]:
    """The names that can be meant on a line, the likeliest first."""
    around = [each for each in document.lines if each.at.line <= line][-1:]
    nearby = [name for each in all_lines(around) if each.at.line <= line for name in _locals(each)]
    lines = [*document.lines, *(declaration.line for declaration in (base.declarations if base else ()))]
    names = [name for each in lines for name in names_declared_by(each) if name.kind != "example"]

    def rank(name: DeclaredName) -> int:
        # A word belongs first to the list that only declares it; dice, wheels and cards may just repeat it.
        head = name.line.tokens[name.line.tokens[0].word == "replace"].word
        return 0 if name.kind != "word" or head not in _WORD_LISTS else 1 + _WORD_LISTS.index(head)

    return [*reversed(nearby), *sorted(names, key=rank)]


def token_at(document: EditorDocument, cursor: tuple[int, int]) -> tuple[SourceLine, int] | None:
    """The line under the cursor, and the index in it of the word or string that the cursor touches."""
    row, column = cursor
    for line in all_lines(document.lines):
        for index, token in enumerate(line.tokens if line.at.line <= row <= line.at.end_line else ()):
            touches = token.at.line == row and token.at.column <= column <= token.at.end_column
            if touches and token.kind in ("WORD", "STRING"):
                return line, index
    return None


def resolve_name(line: SourceLine, index: int, names: Sequence[DeclaredName]) -> DeclaredName | None:
    """The declaration that a word refers to. The name in a variant's `replace` refers to what it replaces."""
    token = line.tokens[index]
    if token.kind != "WORD" or token.symbol not in ("NAME", ""):
        return None
    word = singular(fold_case(token.text), {fold_case(name.token.text) for name in names})
    fitting = [name for name in names if fold_case(name.token.text) == word]
    itself = [name for name in fitting if name.token is token]
    if itself and itself[0].kind != "word":
        inherited = [name for name in fitting if name.kind == itself[0].kind and name.token.at.file != token.at.file]
        return (inherited + itself)[0]
    kinds = KINDS_AFTER.get(line.tokens[index - 1].word, ()) if index else ()
    scripts = ("rule", "procedure", "strategy")
    return min(fitting, key=lambda name: (name.kind not in kinds, name.kind in scripts), default=None)
