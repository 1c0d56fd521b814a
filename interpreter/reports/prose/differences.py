"""Says in a sentence how a game differs from its base."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...english import capitalise, format_count, join_with_and, without_underscores
from ..statistics.estimates import Contender, Difference, Estimate, GameSummary
from .numbers import (
    describe_seat,
    format_amount,
    format_number,
    format_pair,
    format_percent,
    format_rate,
    format_share_pair,
    format_upper_bound,
)
from .own_measures import measure_clauses

# Differences below these may be real, but nobody at the table would notice them. A gap is between two seats' shares.
SLIGHT_SHARE, SLIGHT_GAP, SLIGHT_LENGTH = 0.02, 0.04, 0.03
_NOTABLE_PACE = 1.2  # A ratio of the minutes that a turn takes.
_MAX_UNCHANGED_BOUND, _MAX_NAMED = 0.05, 3


def significant_change(estimate: Estimate | None) -> Difference | None:
    """An estimate's difference from the base, if it is statistically significant."""
    return estimate.change if estimate and estimate.change and estimate.change.found else None


def bound_clause(bound: float, noun: str) -> str:
    """`, to within 2 turns`; empty for an exact value."""
    return f", to within {format_upper_bound(bound, noun)}" if bound else ""


def describe_unchanged(share: str, bound: float) -> str:
    """Call a share unchanged only if the bound is tight; otherwise say that no change was found."""
    return (
        f"{share} is unchanged" if bound <= _MAX_UNCHANGED_BOUND else f"no change was found in {share}"
    ) + bound_clause(100 * bound, "point")


def win_share_gap(seats: Sequence[Contender]) -> float:
    """From the best seat's win share to the worst's."""
    shares = [seat.win_share.value for seat in seats]
    return max(shares) - min(shares)


def describe_difference(base: GameSummary, side: GameSummary, more: Sequence[str] = ()) -> str:
    """Length and seats come first, changed or not; the rest only if it changed. `more` are further findings."""
    outcomes = [*_ending_clauses(base, side), *_payoff_clauses(base, side), *_bot_clauses(base, side)]
    outcomes += [*_minutes_clauses(base, side), *measure_clauses(base, side, scores=False)]
    headline = [side.turns, side.edge, *(seat.win_share for seat in side.seats)]
    if not (outcomes or any(map(significant_change, headline))):  # Beside other changes, scores are left to the table.
        outcomes += measure_clauses(base, side, scores=True)
    if outcomes or any(map(significant_change, headline)) or side.players != base.players:
        clauses = [_length_clause(base, side), *_seat_clauses(base, side), *outcomes]
        sentences = [capitalise("; ".join(clauses)) + ".", *more]
    else:
        sentences = [*more, _describe_no_difference(base, side, bool(more))]
    if side.players != base.players:
        sentences.append(f"That is for {format_count(side.players, 'player')} against {base.players}.")
    return " ".join(sentences)


def _describe_no_difference(base: GameSummary, side: GameSummary, has_more: bool) -> str:
    figures = (side.draws, side.losses, side.unfinished, *(seat.win_share for seat in side.seats))
    bound = max(estimate.change.bound for estimate in figures if estimate.change)
    rules = [] if has_more else list(_rule_clauses(base, side))
    if len(rules) > _MAX_NAMED:
        rules[_MAX_NAMED:] = [f"{len(rules) - _MAX_NAMED} more differ"]
    subject = " in length or in the players' chances" if rules or has_more else ""
    but = f" Among the rules, {join_with_and(rules)}." if rules else ""
    if not bound:
        return f"There is no difference{subject or ' in length, in results or in how often rules fire'}.{but}"
    points = f"{format_upper_bound(100 * bound, 'point')} of any share"
    if not (side.turns and side.turns.change):
        return f"No difference found, to within {points}; {_length_clause(base, side)}.{but}"
    turns = format_upper_bound(side.turns.change.bound, "turn")
    return f"No difference found{subject}, to within {turns} and {points}.{but}"


def _length_clause(base: GameSummary, side: GameSummary) -> str:
    if not (base.turns and side.turns and side.turns.change):
        return "too few games finish to compare their length"
    change, games = side.turns.change, "finished games" if base.unfinished.value or side.unfinished.value else "games"
    if not change.found:
        if change.bound > _MAX_UNCHANGED_BOUND * side.turns.value:
            return f"no change was found in length{bound_clause(change.bound, 'turn')}"
        turns = format_amount(side.turns.value, "turn")
        return f"{games} are as long as before ({turns}{bound_clause(change.bound, 'turn')})"
    span = "({} to {} turns)".format(*format_pair(base.turns.value, side.turns.value))
    way, ratio = "longer" if change.value > 0 else "shorter", abs(change.value) / (base.turns.value or 1e-9)
    if ratio < SLIGHT_LENGTH or not base.turns.value:
        return f"{games} are {format_amount(abs(change.value), 'turn')} {way} {span}" + ", too little to notice" * (
            ratio < 1
        )
    if ratio >= 1 and change.value > 0:
        return f"{games} are {format_number(ratio + 1)} times as long {span}"
    return f"{games} are {min(ratio, 0.99):.0%} {way} {span}"


def _minutes_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    """Only where turns become quicker or slower, so that counting them misleads."""
    if not (base.minutes and side.minutes and base.turns and side.turns):
        return
    before, after = base.minutes.value * side.turns.value, side.minutes.value * base.turns.value
    is_real = significant_change(side.minutes) or significant_change(side.turns)
    is_long = max(base.minutes.value, side.minutes.value) >= 1
    if is_real and is_long and max(before, after) > _NOTABLE_PACE * min(before, after):
        span = "from {} to {} minutes".format(*format_pair(base.minutes.value, side.minutes.value))
        yield f"each turn takes {'longer' if after > before else 'less time'}, so a game goes {span}"


def _seat_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    if not (base.edge or side.edge):
        yield from _cooperative_clauses(base, side)
        return
    if side.players == base.players and not (base.edge and side.edge) and side.seats[0].win_share.value:
        won = format_percent((base if side.edge else side).seats[0].win_share.value)
        if not side.edge:
            yield f"all now win or lose together, and win {won} of games"
            return
        if base.seats[0].win_share.value:
            first = format_percent(side.seats[0].win_share.value)
            yield f"all no longer win or lose together ({won} of games were won), and the first seat wins {first}"
            return
    moved = [seat for seat, each in enumerate(side.seats) if significant_change(each.win_share)]
    edge = side.edge.change if side.edge else None
    # With two seats, shares that move together are a change in draws or stalls, which has its own clause.
    if moved and (side.players > 2 or not edge or edge.found):
        changes = [each.win_share.change for each in side.seats if each.win_share.change]
        # What one seat gains another often loses: name the first of two, or else a gainer, unless a loss is far larger.
        favoured = [0] if side.players == 2 else [seat for seat in moved if changes[seat].value > 0]
        seat = max(moved, key=lambda seat: abs(changes[seat].value) * (2 if seat in favoured else 1))
        clause = describe_share_change(
            f"{describe_seat(seat)} wins", base.seats[seat].win_share, side.seats[seat].win_share
        )
        doubt = max(each.interval[1] - each.interval[0] for each in changes)
        widened = win_share_gap(side.seats) - win_share_gap(base.seats)
        is_plain = abs(widened) > max(doubt, SLIGHT_GAP) and not significant_change(side.unfinished)
        yield clause + f", which is {'less fair' if widened > 0 else 'fairer'}" * is_plain
    elif edge and edge.found and base.edge and side.edge:
        before, after = format_pair(100 * base.edge.value, 100 * side.edge.value)
        slight = ", too little to notice" * (abs(edge.value) < SLIGHT_GAP)
        yield f"the first seat's edge goes from {before} to {after} points{slight}"
    elif edge:
        yield describe_unchanged("the first seat's edge", edge.bound)


def _cooperative_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    """A game for one, or for all on one side."""
    before, after = base.seats[0].win_share, side.seats[0].win_share
    if significant_change(after):
        yield describe_share_change("the game is won", before, after)
    elif after.change and 1e-9 < after.value < 1 - 1e-9:
        yield describe_unchanged("the chance of winning", after.change.bound)


def _ending_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    if significant_change(side.draws):
        yield describe_share_change("games are drawn", base.draws, side.draws)
    if significant_change(side.losses) and (base.edge or side.edge or not significant_change(side.seats[0].win_share)):
        yield describe_share_change("everybody loses", base.losses, side.losses)
    if significant_change(side.unfinished):
        before, after = format_share_pair(base.unfinished.value, side.unfinished.value)
        yield f"{after} of games never finish ({before} before)"


def _payoff_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    if base.turns and side.turns and bool(base.seats[0].payoff) != bool(side.seats[0].payoff):
        yield f"the game is {'now' if side.seats[0].payoff else 'no longer'} played for points"
    for seat, (before, after) in enumerate(zip(base.seats, side.seats, strict=False)):
        if before.payoff and after.payoff and significant_change(after.payoff):
            yield "{}'s mean payoff goes from {} to {}".format(
                describe_seat(seat), *format_pair(before.payoff.value, after.payoff.value)
            )
            return


def _bot_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    for before, after in zip(base.bots, side.bots, strict=False):
        if significant_change(after.win_share) and len({bot.name for bot in side.bots}) > 1:
            yield describe_share_change(f"{without_underscores(after.name)} wins", before.win_share, after.win_share)
            return


def _rule_clauses(base: GameSummary, side: GameSummary) -> Iterator[str]:
    before = {rule.name: rule.per_game.value for rule in base.rules}
    for rule in side.rules:
        name, rate, was = without_underscores(rule.name), rule.per_game.value, before.pop(rule.name, None)
        if was is None:
            yield f"“{name}” is new and {'fires ' + format_rate(rate) if rate else 'never fired'}"
        elif significant_change(rule.per_game):
            span = "({} to {} times a game)".format(*format_pair(was, rate))
            yield f"“{name}” fires {'more' if rate > was else 'less'} often {span}"
    yield from (f"“{without_underscores(name)}” is gone" for name in before)


def describe_share_change(happens: str, before: Estimate, after: Estimate) -> str:
    step = after.value - before.value
    span = "({} to {} of games)".format(*format_share_pair(before.value, after.value))
    return f"{happens} {'slightly ' * (abs(step) < SLIGHT_SHARE)}{'more' if step > 0 else 'less'} often {span}"
