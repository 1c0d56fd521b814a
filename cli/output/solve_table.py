"""Lays out the results of `solve`."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType

from rulesrun.interpreter.english import format_count
from rulesrun.interpreter.solver import Solution

from .tables import file_and_line, make_table, plain_text

TURN_LIMIT_HEADROOM = 20  # With a limit of so many times the mean, hardly a game is given up.


def sections(solution: Solution, turn_limit: int, simulate: str) -> Iterator[RenderableType]:
    """The parts of the answer, in order. `simulate` is the command that plays the same games."""
    bots, mean = list(dict.fromkeys(seat.bot for seat in solution.seats)), solution.turns.mean
    alike = "best play" if solution.aim else "random play" if bots == ["random"] else f"the strategy {bots[0]}"
    way = alike if len(bots) == 1 else " and ".join(bots)
    yield plain_text(f"{solution.title}: {way}, solved over {format_count(solution.states, 'position')}", "bold")
    rows = [
        [
            f"{seat.name} ({seat.bot})" if len(bots) > 1 else seat.name,
            _format_percent(seat.win_share),
            "" if seat.payoff is None else f"{seat.payoff:+z,.7f}",
        ]
        for seat in solution.seats
    ]
    rows.append(["drawn", _format_percent(solution.draws)])
    others = {"all lost": solution.losses, "never ends": solution.endless}
    yield make_table(["Seat", "Wins", "Payoff"], rows + [[name, _format_percent(p)] for name, p in others.items() if p])
    if mean is not None:
        yield plain_text(f"Turns: mean {_format_number(mean)}")
        if fired := [rule for rule in solution.rules if rule.per_game]:
            rows = [[rule.name, file_and_line(rule.file, rule.line), _format_number(rule.per_game)] for rule in fired]
            yield make_table(["Rule", "At", "Per game"], rows, text_columns=2)
        if idle := [
            f"{rule.name} ({file_and_line(rule.file, rule.line)})" for rule in solution.rules if not rule.per_game
        ]:
            yield plain_text(f"Never fires: {', '.join(idle)}", "yellow")
    if solution.aim == "lead":
        yield plain_text("The payoffs do not always add up alike, so best play is for the greatest lead.", "yellow")
    if solution.endless:
        counted = "" if mean is None else " Payoffs, turns and rules are for those that do."
        said = f"{'No game ends' if mean is None else 'Some games never end'}.{counted}"
        yield plain_text(said if solution.aim else f"{said} To find one:\n  {simulate}", "yellow")
    if mean is not None and mean * TURN_LIMIT_HEADROOM > turn_limit:
        limit = format_count(turn_limit, "turn")
        yield plain_text(
            f"These figures ignore the limit of {limit}, at which other commands give a game up.", "yellow"
        )


def _format_percent(chance: float) -> str:
    """Never rounded to look as if it never happens."""
    return f"{100 * chance:.1e}%" if 0 < chance < 5e-8 else f"{chance:.5%}"


def _format_number(number: float) -> str:
    """Shows only as many digits as are accurate."""
    return f"{number:,.7f}" if 5e-8 <= number < 1e4 else f"{number:,.10g}"
