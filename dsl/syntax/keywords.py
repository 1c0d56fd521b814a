"""Settles which words of a line are keywords: those that can be, as long as the rest of the line then makes sense."""

from typing import NamedTuple

from .. import limits
from .lexer import Token
from .parse_table import Stack, table

RESERVED = frozenset(
    "the every your its it you yours is and or not if otherwise where yes no as of to from with".split()  # noqa: SIM905
)

# Trying the other readings of a line may cost this many steps for each of its tokens, which keeps parsing linear.
_PATIENCE = 8
DEEPEST = 4 * limits.NESTING


class Stuck(NamedTuple):
    """How far a line made sense: `place` counts its tokens, and `stacks` are the readings that got that far."""

    place: int
    stacks: list[Stack]

    def allows(self, symbol: str) -> bool:
        """Whether the line could have gone on with this symbol."""
        return any(table().after(stack, symbol) for stack in self.stacks[:4])


def readings(token: Token) -> list[str]:
    """The symbols that a token may be, the preferred one first."""
    word = token.word
    if not word:
        return [token.kind]
    keyword = table().symbols.get(word)
    if token.kind == "SIGN" or word in RESERVED:
        return [keyword or "ODD"]
    return [keyword, "NAME"] if keyword else ["NAME"]


def read_line(stack: Stack, tokens: list[Token]) -> Stack | Stuck:
    """Give each token its symbol, and return the parser's stack after the end of the line."""
    after = table().after
    choices = [*map(readings, tokens), ["_NL"]]
    stuck = Stuck(0, [])
    tried: set[tuple[int, Stack, str]] = set()
    waiting = [(0, stack, symbol) for symbol in reversed(choices[0])]
    while waiting and len(tried) < _PATIENCE * len(choices) + 200:
        step = place, before, symbol = waiting.pop()
        if step in tried:
            continue
        tried.add(step)
        now = after(before, symbol)
        if now is None:
            if place > stuck.place:
                stuck = Stuck(place, [])
            if place == stuck.place and before not in stuck.stacks[-3:]:
                stuck.stacks.append(before)
        elif place == len(tokens):
            return now
        elif len(now) > DEEPEST:
            return Stuck(place, [now])
        else:
            tokens[place].symbol = symbol
            waiting += [(place + 1, now, each) for each in reversed(choices[place + 1])]
    return stuck


def stack_under(stack: Stack, heading: list[Token]) -> Stack | None:
    """The parser's stack in the block under a heading, or None if that heading cannot stand here."""
    after = read_line(stack, heading)
    return None if isinstance(after, Stuck) else table().after(after, "_INDENT")
