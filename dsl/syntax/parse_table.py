"""The LALR table that Lark makes of grammar.lark, kept as plain data in the user's cache, since making it is slow."""

import contextlib
import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from .files import write_whole

GRAMMAR = Path(__file__).with_name("grammar.lark")

Stack = tuple[int, ...]


class Production(NamedTuple):
    """One way to make `symbol` out of `size` others.

    `kept` lists the parts that go into the tree, with None for a part in `[...]` that this way leaves out.
    `kind` names the node. It is empty where the parts join their parent's, and `lone` says that one part needs no node.
    """

    symbol: str
    size: int
    kept: list[int | None]
    kind: str
    lone: bool


class Table(NamedTuple):
    """An action from 0 up shifts to that state, and `~n` reduces by production n. `symbols` go by their spelling."""

    actions: list[dict[str, int]]
    productions: list[Production]
    symbols: dict[str, str]
    start: int
    end: int

    def after(self, stack: Stack, symbol: str) -> Stack | None:
        """The stack once `symbol` is read, or None if it cannot stand here. LALR only tells after its reductions."""
        actions = self.actions
        while (action := actions[stack[-1]].get(symbol)) is not None:
            if action >= 0:
                return (*stack, action)
            made = self.productions[~action]
            stack = stack[: len(stack) - made.size]
            stack = (*stack, actions[stack[-1]][made.symbol])
        return None


@cache
def table() -> Table:
    """The grammar's table. A cache that is missing, damaged or read-only costs only time."""
    grammar = GRAMMAR.read_bytes()
    key = _digest(grammar + Path(__file__).read_bytes())
    path = platformdirs.user_cache_path("rulesrun") / f"grammar-{key[:20]}.json"
    data = _recall(path)
    if data is None:
        data = json.dumps(_make(grammar.decode()), separators=(",", ":")).encode()
        _remember(path, data)
    actions, productions, *rest = json.loads(data)
    return Table(actions, [Production(*each) for each in productions], *rest)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _recall(path: Path) -> bytes | None:
    try:
        digest, _, data = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return data if digest == _digest(data).encode() else None


def _remember(path: Path, data: bytes) -> None:
    with contextlib.suppress(OSError):
        os.makedirs(path.parent, exist_ok=True)
        write_whole(path, _digest(data).encode() + b"\n" + data)


def _make(grammar: str) -> Table:
    # Imported here to save start-up time: with the table in the cache, Lark is never needed.
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark: Any = Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=True)
    # Private to Lark, which is why pyproject.toml allows only the versions that have been tested.
    made = lark.parser.parser._parse_table
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {symbol: to if action is Shift else ~numbers[to] for symbol, (action, to) in made.states[state].items()}
        for state in range(len(made.states))
    ]
    symbols = {each.pattern.value: each.name for each in lark.terminals if each.pattern.type == "str"}
    productions = [_production(rule) for rule in lark.rules]
    return Table(actions, productions, symbols, made.start_states["start"], made.end_states["start"])


def _production(rule: Any) -> Production:
    parts = iter(enumerate(rule.expansion))
    kept: list[int | None] = []
    for missing in rule.options.empty_indices or [False] * len(rule.expansion):
        if missing:
            kept.append(None)
            continue
        place, part = next(parts)
        if not (part.is_term and part.filter_out):
            kept.append(place)
    name = str(rule.origin.name)
    kind = "" if name.startswith("_") else str(rule.alias or name)
    return Production(name, len(rule.expansion), kept, kind, rule.options.expand1 and not rule.alias)
