"""The LALR(1) table that Lark builds from grammar.lark, kept as JSON in the user's cache, since building is slow."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..disk_cache import cached

GRAMMAR = Path(__file__).with_name("grammar.lark")

ParserStack = tuple[int, ...]


class Production(NamedTuple):
    """A grammar rule that reduces `size` symbols to `symbol`.

    `kept` lists the indices of the symbols that go into the tree, with None for a part in `[...]` that this rule leaves
    out. `kind` names the node, and is empty if the children are inlined into the parent. `inline_single_child` is
    Lark's `?rule`: an only child takes the place of the node.
    """

    symbol: str
    size: int
    kept: list[int | None]
    kind: str
    inline_single_child: bool


class ParseTable(NamedTuple):
    """An action from 0 up shifts to that state, and `~n` reduces by production n.

    `symbols` maps the spelling of each keyword and sign to its terminal.
    """

    actions: list[dict[str, int]]
    productions: list[Production]
    symbols: dict[str, str]
    start: int
    end: int

    def feed(self, stack: ParserStack, symbol: str) -> ParserStack | None:
        """The stack once `symbol` is read, or None if it cannot stand here. LALR only tells after its reductions."""
        actions = self.actions
        while (action := actions[stack[-1]].get(symbol)) is not None:
            if action >= 0:
                return (*stack, action)
            production = self.productions[~action]
            stack = stack[: len(stack) - production.size]
            stack = (*stack, actions[stack[-1]][production.symbol])
        return None


@cache
def parse_table() -> ParseTable:
    """The grammar's table, from the cache if it is there."""
    grammar = GRAMMAR.read_bytes()

    def build() -> bytes:
        return json.dumps(_build_table(grammar.decode()), separators=(",", ":")).encode()

    actions, productions, *rest = json.loads(cached("grammar", grammar + Path(__file__).read_bytes(), build))
    return ParseTable(actions, [Production(*each) for each in productions], *rest)


def _build_table(grammar: str) -> ParseTable:
    # Imported here to save start-up time: with the table in the cache, Lark is never needed.
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark: Any = Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=True)
    # Private to Lark, which is why pyproject.toml allows only the versions that have been tested.
    lalr = lark.parser.parser._parse_table
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {symbol: to if action is Shift else ~numbers[to] for symbol, (action, to) in lalr.states[state].items()}
        for state in range(len(lalr.states))
    ]
    symbols = {each.pattern.value: each.name for each in lark.terminals if each.pattern.type == "str"}
    productions = [_production(rule) for rule in lark.rules]
    return ParseTable(actions, productions, symbols, lalr.start_states["start"], lalr.end_states["start"])


def _production(rule: Any) -> Production:
    parts = iter(enumerate(rule.expansion))
    kept: list[int | None] = []
    for missing in rule.options.empty_indices or [False] * len(rule.expansion):
        if missing:
            kept.append(None)
            continue
        index, part = next(parts)
        if not (part.is_term and part.filter_out):
            kept.append(index)
    name = str(rule.origin.name)
    kind = "" if name.startswith("_") else str(rule.alias or name)
    return Production(name, len(rule.expansion), kept, kind, rule.options.expand1 and not rule.alias)
