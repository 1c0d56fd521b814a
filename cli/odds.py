"""Lays out the results of `solve`."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.text import Text

from ..interpreter.solver import Solution
from .standings import _many, _place, _table, _text

HEADROOM = 20  # With a limit of so many times the mean, hardly a game is given up.
WAYS = {"random": "random play", "perfect": "best play"}


def show(solution: Solution, turn_limit: int, simulate: str) -> None:
    console = Console(highlight=False)
    for number, section in enumerate(_sections(solution, turn_limit, simulate)):
        if number:
            console.line()
        console.print(section, soft_wrap=isinstance(section, Text))


def _sections(solution: Solution, turn_limit: int, simulate: str) -> Iterator[RenderableType]:
    bots, mean = list(dict.fromkeys(seat.bot for seat in solution.seats)), solution.turns.mean
    way = WAYS.get(bots[0], f"the strategy {bots[0]}") if len(bots) == 1 else " against ".join(bots)
    yield _text(f"{solution.title}: {way}, solved over {_many(solution.states, 'position')}", "bold")
    rows = [
        [
            f"{seat.name} ({seat.bot})" if len(bots) > 1 else seat.name,
            _percent(seat.win_share),
            "" if seat.payoff is None else f"{seat.payoff:+z,.7f}",
        ]
        for seat in solution.seats
    ]
    rows.append(["drawn", _percent(solution.draws)])
    others = {"all lost": solution.losses, "never ends": solution.endless}
    yield _table(["Seat", "Wins", "Payoff"], rows + [[name, _percent(p)] for name, p in others.items() if p])
    if mean is not None:
        yield _text(f"Turns: mean {_number(mean)}")
        if fired := [rule for rule in solution.rules if rule.per_game]:
            rows = [[rule.name, _place(rule.file, rule.line), _number(rule.per_game)] for rule in fired]
            yield _table(["Rule", "At", "A game"], rows, texts=2)
        if idle := [f"{rule.name} ({_place(rule.file, rule.line)})" for rule in solution.rules if not rule.per_game]:
            yield _text(f"Never fires: {', '.join(idle)}", "yellow")
    if solution.aim == "lead":
        yield _text("The payoffs do not always add up alike, so best play is for the greatest lead.", "yellow")
    if solution.endless:
        counted = "" if mean is None else " Payoffs, turns and rules are for those that do."
        said = f"{'No game ends' if mean is None else 'Some games never end'}.{counted}"
        yield _text(said if "perfect" in bots else f"{said} To find one:\n  {simulate}", "yellow")
    if mean is not None and mean * HEADROOM > turn_limit:
        limit = _many(turn_limit, "turn")
        yield _text(f"These figures ignore the limit of {limit}, at which other commands give a game up.", "yellow")


def _percent(chance: float) -> str:
    """Never rounded to look as if it never happens."""
    return f"{100 * chance:.1e}%" if 0 < chance < 5e-8 else f"{chance:.5%}"


def _number(number: float) -> str:
    """With no more digits than are sure."""
    return f"{number:,.7f}" if 5e-8 <= number < 1e4 else f"{number:,.10g}"
