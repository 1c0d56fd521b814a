"""Says which setting `balance` found, whether it meets the targets, and how sure that is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...english import format_count, join_with_and, without_underscores
from ...runtime.bot_specs import parse_bot
from ...simulation.jobs import Job
from ..search.candidates import Candidate
from ..search.goals import Goal
from ..search.optimiser import Optimiser
from ..search.results import NEAR_ENOUGH
from .numbers import describe_seat, format_amount, format_number, format_percent, format_upper_bound
from .targets import describe_value

_NOTABLE_SHARE = 0.005


def describe_balance(
    search: Optimiser, goals: Sequence[Goal], answer: Candidate, before: Candidate | None, reached: bool | None
) -> str:
    """`goals` are those that the user named."""
    aims = join_with_and(describe_value(goal.measure, goal.value, 6) for goal in goals)
    figures, is_own = _describe_figures(goals, answer), answer is before
    name = f"the game's own setting, {answer.name}" if is_own else answer.name
    if reached:
        sentences = [f"For {aims}, {'keep' if is_own else 'play with'} {name}. That gives {figures}."]
    else:
        is_certain = search.tried == search.space.size and all(
            each.nearest > NEAR_ENOUGH / 2 for each in search.ranked()
        )
        opening = (
            "Too few games were played to tell whether a setting reaches"
            if reached is None
            else "No setting reaches"
            if is_certain
            else "No setting was found that reaches"
        )
        together = " at once" * (len(goals) > 1)
        sentences = [f"{opening} {aims}{together}. The nearest is {name}, with {figures}."]
    if before and not is_own and before.distance < math.inf:
        sentences.append(f"As it stands, the game has {_describe_figures(goals, before)}.")
    sentences += _describe_outcome(goals, answer)
    if reached is False:
        sentences += _describe_way_out(search, goals)
    return " ".join(sentences)


def describe_players(job: Job) -> str:
    """Who played, in a parent's terms. Nothing for a mixture of kinds of bot, which the method names anyway."""
    specs = [parse_bot(job.game, bot) for bot in job.bots if isinstance(bot, str)]
    if len(specs) < len(job.bots) or len({each.name for each in specs}) > 1:
        return ""
    if specs[0].strategy is None:
        return "This is for players who only guess." * (specs[0].name == "random" and job.game.action_count > 0)
    faults = {
        describe_seat(seat) if len(set(specs)) > 1 else "everybody": join_with_and(
            [f"forgets {100 * each.forget:g}% of the cards"] * bool(each.forget)
            + [f"guesses at {100 * each.slip:g}% of the choices"] * bool(each.slip)
        )
        for seat, each in enumerate(specs)
        if each.forget or each.slip
    }
    but = ", except that " * bool(faults) + "; ".join(f"{who} {what}" for who, what in faults.items())
    return f"This is for sensible play (the “{without_underscores(specs[0].name)}” strategy){but}."


def describe_search(search: Optimiser, play: str, confirmed: Candidate | None) -> str:
    """How the answer was found. `play` says who played."""
    size, games = search.space.size, sum(each.games for each in search.candidates.values())
    tried = f"all {size:,}" if search.tried == size else f"{search.tried:,} of {size:,}"
    cut = f", cut short to fit in about {format_count(search.budget.seconds, 'second')}" * search.was_short_of_time
    sentences = [f"Tried {tried} settings in {games:,} games, with {play}{cut}."]
    if search.refused:
        point, fault = next(iter(search.refused.items()))
        example = f"{search.space.name(point)}: {fault.diagnostics[0].message}"
        sentences.append(f"The rules fail at {len(search.refused):,} of them, such as {example}.")
    if search.tried == size or search.shortfall() <= search.budget.precision:
        sentences.append(f"No setting is nearer by more than {_points(search.shortfall())}.")
    else:
        among = f"None of those is nearer by more than {_points(search.shortfall(among_tried=True))}"
        sentences.append(f"{among}, and no untried one by more than {_points(search.shortfall())}.")
    if confirmed:
        sentences.append(f"The answer's figures are from {confirmed.games:,} more games, on fresh dice.")
    else:
        sentences.append("The figures were not confirmed on fresh dice, so they may flatter the answer.")
    return " ".join(sentences)


def _points(distance: float) -> str:
    return format_upper_bound(max(100 * distance, 0.01), "point")


def _describe_figures(goals: Sequence[Goal], setting: Candidate) -> str:
    found = ((goal, goal.figure(setting.side)) for goal in goals)
    return join_with_and(
        describe_value(goal.measure, round(each.value, 3), 3) if each else f"no figure for {goal.measure}"
        for goal, each in found
    )


def _describe_outcome(goals: Sequence[Goal], answer: Candidate) -> Iterator[str]:
    """What an edge means at the table, and what the targets would hide."""
    side, named = answer.side, {goal.measure for goal in goals}
    if "edge" in named:
        first, *others = (seat.win_share.value for seat in side.seats)
        shares = join_with_and(map(format_percent, others))
        yield f"The first seat wins {format_percent(first)} of games, and the other{'s' * (len(others) > 1)} {shares}."
    if side.unfinished.value >= _NOTABLE_SHARE and "unfinished" not in named:
        yield f"But {format_percent(side.unfinished.value)} of games never end."


def _describe_way_out(search: Optimiser, goals: Sequence[Goal]) -> Iterator[str]:
    """Which goals lie beyond every setting tried, or else why the rest may not be met together."""
    ranked, beyond = search.ranked(), False
    for place, goal in enumerate(goals):
        misses = [each.misses[place] for each in ranked]
        if min(misses) > NEAR_ENOUGH or max(misses) < -NEAR_ENOUGH:
            values, beyond = [each.figures[place][0] for each in ranked], True
            low, high = (100 * end if goal.is_share else end for end in (min(values), max(values)))
            last = format_amount(high, "point") if goal.measure == "edge" else format_number(high) + "%" * goal.is_share
            yield f"In the settings tried, {goal.measure} runs only from about {format_number(low)} to {last}."
    if beyond:
        yield "Allow wider ranges, or add an option that moves it further."
    elif search.tried < search.space.size:
        yield "A longer search may come nearer."
    else:
        yield "A finer option, or one more, would let it come nearer."
