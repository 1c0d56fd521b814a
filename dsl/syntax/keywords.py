"""Contextual keywords: decides which words of a line are keywords, by backtracking over the LALR table.

Takes the parser's stack and a line's tokens, and sets each token's symbol. A word is a keyword if the rest of the line
then parses, and otherwise a name. The search has a budget of steps, so parsing stays linear.
"""

from itertools import pairwise
from typing import NamedTuple

from .. import limits
from .lexer import Token
from .parse_table import ParserStack, parse_table

RESERVED = frozenset(
    "the every your its it you yours is and or not if otherwise where yes no as of to from with".split()  # noqa: SIM905
)

# Trying the other readings of a line may cost this many steps for each of its tokens, which keeps parsing linear.
_STEPS_PER_TOKEN = 8
MAX_STACK_DEPTH = 4 * limits.NESTING


class ParseFailure(NamedTuple):
    """The furthest token that a line parsed up to, and the stacks of the attempts that got there."""

    token_index: int
    stacks: list[ParserStack]

    def allows(self, symbol: str) -> bool:
        """Whether the line could have gone on with this symbol."""
        return any(parse_table().feed(stack, symbol) for stack in self.stacks[:4])


def candidate_symbols(token: Token) -> list[str]:
    """The symbols that a token may be, the preferred one first."""
    word = token.word
    if not word:
        return [token.kind]
    keyword = parse_table().symbols.get(word)
    if token.kind == "SIGN" or word in RESERVED:
        return [keyword or "INVALID"]
    return [keyword, "NAME"] if keyword else ["NAME"]


def parse_line(stack: ParserStack, tokens: list[Token]) -> ParserStack | ParseFailure:
    """Give each token its symbol, and return the parser's stack after the end of the line."""
    feed = parse_table().feed
    choices = [*map(candidate_symbols, tokens), ["_NL"]]
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token.word == "," and following.word == "then":
            choices[index].insert(0, "_COMMA_BEFORE_THEN")
        elif token.word == "or" and following.kind == "STRING":
            choices[index].insert(0, "_OR_BEFORE_LABEL")
    failure = ParseFailure(0, [])
    tried: set[tuple[int, ParserStack, str]] = set()
    pending = [(0, stack, symbol) for symbol in reversed(choices[0])]
    while pending and len(tried) < _STEPS_PER_TOKEN * len(choices) + 200:
        step = index, before, symbol = pending.pop()
        if step in tried:
            continue
        tried.add(step)
        after = feed(before, symbol)
        if after is None:
            if index > failure.token_index:
                failure = ParseFailure(index, [])
            if index == failure.token_index and before not in failure.stacks[-3:]:
                failure.stacks.append(before)
        elif index == len(tokens):
            return after
        elif len(after) > MAX_STACK_DEPTH:
            return ParseFailure(index, [after])
        else:
            tokens[index].symbol = symbol
            pending += [(index + 1, after, each) for each in reversed(choices[index + 1])]
    return failure


def stack_in_block(stack: ParserStack, heading: list[Token]) -> ParserStack | None:
    """The parser's stack in the block under a heading, or None if that heading cannot stand here."""
    after = parse_line(stack, heading)
    return None if isinstance(after, ParseFailure) else parse_table().feed(after, "_INDENT")
