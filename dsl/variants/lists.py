"""Edits to the list after a declaration's colon: the faces of cards, dice and wheels, and the names of pieces."""

from collections.abc import Sequence
from dataclasses import replace

from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.table_rows import row_names
from .declarations import Declaration, splice_tokens

LISTED_KINDS = ("kind", "pieces", "cards", "die", "spinner", "wheel")

Item = list[Token]


def items_of(line: SourceLine) -> list[Item]:
    """What stands between the outermost commas after the colon."""
    colon = next((index for index, token in enumerate(line.tokens) if token.word == ":"), None)
    if colon is None:
        return []
    items: list[Item] = [[]]
    depth = 0
    for token in line.tokens[colon + 1 :]:
        depth += (token.word == "(") - (token.word == ")")
        if token.word == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items


def with_items(line: SourceLine, items: Sequence[Item]) -> SourceLine:
    """The same declaration with another list."""
    colon = next((index for index, token in enumerate(line.tokens) if token.word == ":"), len(line.tokens))
    tokens: list[Token] = []
    for item in items:
        at = tokens[-1].at if tokens else line.tokens[min(colon, len(line.tokens) - 1)].at
        tokens.append(Token("SIGN", ",", at, "COMMA") if tokens else Token("SIGN", ":", at, "COLON"))
        tokens += (replace(token, comment="", starts_continuation=False) for token in item)
    return splice_tokens(line, colon, len(line.tokens), tokens)


def without_word(items: Sequence[Item], word: str) -> list[Item]:
    """The items other than those that start with a word or number, such as `Doc`, `Animal x 2` and `bird+2`."""

    def is_named(item: Item) -> bool:
        return item[0].text.casefold() == word and (len(item) == 1 or item[1].word in ("x", "+"))

    return [item for item in items if not is_named(item)]


def listed_words(declaration: Declaration) -> set[str]:
    """The names in a declaration's list or table, case-folded."""
    if table := next((each for each in declaration.node.parts if each and each.kind == "table"), None):
        return set(row_names(table))
    return {token.text.casefold() for item in items_of(declaration.line) for token in item if token.symbol == "NAME"}
