"""Says why a game is unfinished and since when, and how much of its story is worth telling."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from rulesrun.dsl.diagnostics import Fix, Span

from ..core.program import EventSite, Stall
from ..english import join_with_and
from ..runtime import events as ev
from ..runtime.fault_details import without_landing
from ..runtime.labels import Labels
from ..runtime.observations import Observation

Turn = Sequence[Observation]

_MAX_PERIOD = 60  # Of a cycle, in turns or in events.
_MIN_CYCLES = 3
_MAX_TOLD_EVENTS = 24  # Of an endless turn that follows no pattern.
_IDLE = frozenset({"turn", "miss", "roll", "dial", "skip", "rule", "say", "next", "owe", "line", "why"})


class StallCause(NamedTuple):
    """Why a game does not end. The story is worth telling up to `last_turn`, and that turn for `last_events` events.

    `places` are the lines that take part, the likeliest to blame first. With none, no pattern was found.
    """

    text: str
    hint: str
    last_turn: int
    last_events: int | None = None
    places: tuple[Span, ...] = ()
    fixes: tuple[Fix, ...] = ()


def quiet_turns(players: int) -> int:
    """After so many turns with nothing new, a game is taken to be going round in circles."""
    return 12 * players + 16


def split_by_turn(labels: Labels, observations: Iterable[Observation]) -> list[list[Observation]]:
    """The observations of setup, then those of each turn."""
    turns: list[list[Observation]] = [[]]
    for each in observations:
        if labels.program.events[each.event].kind == "turn":
            turns.append([])
        turns[-1].append(each)
    return turns


def find_cause(labels: Labels, turns: Sequence[Turn], stall: Stall, last_new_turn: int | None = None) -> StallCause:
    """Look for the pattern that a game ends in, given setup and as many turns as were played.

    `last_new_turn` is the last to begin from a new position; if that is not known, the last with a new event is taken.
    """
    if stall.limit != "turns":
        return _endless_turn(labels, turns, stall)
    whole = turns[:-1]  # The last may have been cut short.
    if last_new_turn is None:
        first_seen = {each: number for number in reversed(range(len(whole))) for each in whole[number]}
        last_new_turn = max(first_seen.values(), default=0)
    cause = _standstill(labels, whole) or _cycle(labels, whole) or _circling(labels, whole, last_new_turn)
    return cause or StallCause(
        "No rule has ended the game",
        "check that a rule which ends it can always still fire, or raise `limit … turns`",
        len(turns) - 1,
    )


def _standstill(labels: Labels, turns: Sequence[Turn]) -> StallCause | None:
    players = labels.rules.players
    last = next((n for n in reversed(range(1, len(turns))) if not all(_is_idle(labels, e) for e in turns[n])), 0)
    if len(turns) - 1 - last < max(_MIN_CYCLES * players, 10):
        return None
    since = f"turn {last:,}" if last else "the start"
    skipped = _sites(labels, turns[last + 1 :], "skip")
    if not skipped:
        hint = "end the game when nothing more can happen, for example with `the game is drawn`"
        return StallCause(f"Nothing has changed since {since}", hint, last + players, places=(labels.rules.turn_at,))
    lines = join_with_and(dict.fromkeys(_line(site.at) for site in skipped[:3]))
    return StallCause(
        f"Nobody has been able to move since {since}: the choice at {lines} has no option",
        "end the game then, for example with `otherwise:` under the choice, and `the game is drawn` under that",
        last + players,
        places=tuple(site.at for site in skipped),
    )


def _is_idle(labels: Labels, observation: Observation) -> bool:
    site = labels.program.events[observation.event]
    return site.kind in _IDLE or (site.kind == "count" and observation.details[-1] == observation.details[-2])


def _cycle(labels: Labels, turns: Sequence[Turn]) -> StallCause | None:
    found = _periodic_end([tuple(turn) for turn in turns])
    if not found or len(turns) - found[0] < 10:
        return None
    first, last = found[0], found[0] + found[1] - 1
    span = f"Turns {first:,} {'and' if last == first + 1 else 'to'} {last:,} repeat"
    text = f"{span if last > first else f'Turn {first:,} repeats'} over and over"
    return _loop_of_turns(labels, text, turns, first, last)


def _circling(labels: Labels, turns: Sequence[Turn], last_new: int) -> StallCause | None:
    if len(turns) - last_new < quiet_turns(labels.rules.players):
        return None
    text = f"Since turn {last_new:,}, play has gone round in circles, with nothing that had not happened before"
    return _loop_of_turns(labels, text, turns, last_new + 1, last_new + 2 * labels.rules.players)


def _loop_of_turns(labels: Labels, text: str, turns: Sequence[Turn], first: int, last: int) -> StallCause:
    firing = _sites(labels, turns[first:], "rule")
    names = list(dict.fromkeys(site.name for site in firing))
    if names:
        text += f": {_quoted(names)} {'keep' if len(names) > 1 else 'keeps'} firing"
        lapsed = {site.name: n for n in range(1, first) for site in _sites(labels, [turns[n]], "rule")}
        if stopped := sorted((n, name) for name, n in lapsed.items() if name not in names):
            text += f", but `{stopped[-1][1]}` has not fired since turn {stopped[-1][0]:,}"
    hint = "give the players a way out of this loop, or a rule that ends the game in it"
    return StallCause(text, hint, last, places=(*(site.at for site in firing), labels.rules.turn_at))


def _endless_turn(labels: Labels, turns: Sequence[Turn], stall: Stall) -> StallCause:
    number, turn = len(turns) - 1, turns[-1]
    name = f"Turn {number:,}" if number else "Setup"
    # Numbers may grow from round to round, so it is the lines that are compared.
    found = _periodic_end([each.event for each in turn])
    start, period = found or (len(turn) // 2, 0)
    told = start + period if found else _MAX_TOLD_EVENTS
    loop = [turn[start:]]
    rules, moves = _sites(labels, loop, "rule"), _sites(labels, loop, "land")
    if not any(site.at == stall.at for site in moves):
        hint = "make sure that it comes to `stop repeating` or `end the turn`, or repeats fewer times"
        text = f"{name} never ends: the loop at {_line(stall.at)} goes round and round"
        if skipped := _sites(labels, loop, "skip"):
            text += f", since the choice at {_line(skipped[0].at)} has no option"
            hint = "write `otherwise:` under the choice, and `end the turn` under that"
        return StallCause(text, hint, number, told, (stall.at, *(site.at for site in (*skipped, *rules))))
    names = list(dict.fromkeys(site.name for site in rules))
    who = f"the rules {_quoted(names)} set each other" if len(names) > 1 else f"the rule {_quoted(names)} sets itself"
    # The story then ends with a move, and not with the name of a rule that has done nothing yet.
    while told < len(turn) and isinstance(_decode(labels, turn[told - 1]), ev.RuleFired):
        told += 1
    places = tuple(dict.fromkeys((stall.at, *(site.at for site in moves))))
    return StallCause(
        f"{name} never ends: {who if names else 'rules set each other'} off again and again",
        f"end the move at {_line(stall.at)} with `without landing`, so that it sets off no rule",
        number,
        told,
        places,
        (without_landing(stall.at),),
    )


def _periodic_end(items: Sequence[Hashable]) -> tuple[int, int] | None:
    """Where the longest stretch at the end that repeats itself begins, and its shortest period."""
    best: tuple[int, int] | None = None
    for period in range(1, min(_MAX_PERIOD, len(items) // _MIN_CYCLES) + 1):
        if best and period % best[1] == 0 and len(items) - best[0] > 2 * _MAX_PERIOD:
            continue
        start = len(items) - period
        while start and items[start - 1] == items[start - 1 + period]:
            start -= 1
        if len(items) - start >= _MIN_CYCLES * period and (best is None or start < best[0]):
            best = start, period
    return best


def _decode(labels: Labels, observation: Observation) -> ev.Event:
    return ev.decode_event(labels.program.events[observation.event], observation.details)


def _sites(labels: Labels, turns: Iterable[Turn], kind: str) -> list[EventSite]:
    """The sites of one kind that logged in some turns, in order of appearance."""
    sites = (labels.program.events[index] for index in dict.fromkeys(each.event for turn in turns for each in turn))
    return [site for site in sites if site.kind == kind]


def _quoted(names: Sequence[str]) -> str:
    return join_with_and(f"`{name}`" for name in names)


def _line(at: Span) -> str:
    return f"{PurePath(at.file).name}:{at.line}"
