"""Says in a sentence how a game differs from its base."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...runtime.labels import capitalised, listed, many, spoken
from ..statistics.figures import Change, Contender, Figure, Side
from .numbers import amount, apart, at_most, how_often, seat_called, shares_apart, short

# Differences below these may be real, but nobody at the table would notice them. A gap is between two seats' shares.
SLIGHT_SHARE, SLIGHT_GAP, SLIGHT_LENGTH = 0.02, 0.04, 0.03
_VAGUE, _MOST_NAMED = 0.05, 3


def found(figure: Figure | None) -> Change | None:
    """A figure's change, if there is one beyond doubt."""
    return figure.change if figure and figure.change and figure.change.found else None


def within(bound: float, noun: str) -> str:
    """Nothing for an exact figure."""
    return f", to within {at_most(bound, noun)}" if bound else ""


def unchanged(share: str, bound: float) -> str:
    """Where too few games were played, nothing is known to be unchanged."""
    return (f"{share} is unchanged" if bound <= _VAGUE else f"no change was found in {share}") + within(
        100 * bound, "point"
    )


def gap(seats: Sequence[Contender]) -> float:
    """From the best seat's win share to the worst's."""
    shares = [seat.win_share.value for seat in seats]
    return max(shares) - min(shares)


def difference(base: Side, side: Side, more: Sequence[str] = ()) -> str:
    """Length and seats come first, changed or not; the rest only if it changed. `more` are further findings."""
    outcomes = [*_endings(base, side), *_payoffs(base, side), *_bots(base, side)]
    headline = [side.turns, side.edge, *(seat.win_share for seat in side.seats)]
    if outcomes or any(map(found, headline)) or side.players != base.players:
        clauses = [_length(base, side), *_seats(base, side), *outcomes]
        sentences = [capitalised("; ".join(clauses)) + ".", *more]
    else:
        sentences = [*more, _nothing(base, side, bool(more))]
    if side.players != base.players:
        sentences.append(f"That is for {many(side.players, 'player')} against {base.players}.")
    return " ".join(sentences)


def _nothing(base: Side, side: Side, has_more: bool) -> str:
    figures = (side.draws, side.losses, side.unfinished, *(seat.win_share for seat in side.seats))
    bound = max(figure.change.bound for figure in figures if figure.change)
    rules = [] if has_more else list(_rules(base, side))
    if len(rules) > _MOST_NAMED:
        rules[_MOST_NAMED:] = [f"{len(rules) - _MOST_NAMED} more differ"]
    subject = " in length or in the players' chances" if rules or has_more else ""
    but = f" Among the rules, {listed(rules)}." if rules else ""
    if not bound:
        return f"There is no difference{subject or ' in length, in results or in how often rules fire'}.{but}"
    points = f"{at_most(100 * bound, 'point')} of any share"
    if not (side.turns and side.turns.change):
        return f"No difference found, to within {points}; {_length(base, side)}.{but}"
    return f"No difference found{subject}, to within {at_most(side.turns.change.bound, 'turn')} and {points}.{but}"


def _length(base: Side, side: Side) -> str:
    if not (base.turns and side.turns and side.turns.change):
        return "too few games finish to compare their length"
    change, games = side.turns.change, "finished games" if base.unfinished.value or side.unfinished.value else "games"
    if not change.found:
        if change.bound > _VAGUE * side.turns.value:
            return f"no change was found in length{within(change.bound, 'turn')}"
        return f"{games} are as long as before ({amount(side.turns.value, 'turn')}{within(change.bound, 'turn')})"
    span = "({} to {} turns)".format(*apart(base.turns.value, side.turns.value))
    way, ratio = "longer" if change.value > 0 else "shorter", abs(change.value) / (base.turns.value or 1e-9)
    if ratio < SLIGHT_LENGTH or not base.turns.value:
        return f"{games} are {amount(abs(change.value), 'turn')} {way} {span}" + ", too little to notice" * (ratio < 1)
    if ratio >= 1 and change.value > 0:
        return f"{games} are {short(ratio + 1)} times as long {span}"
    return f"{games} are {min(ratio, 0.99):.0%} {way} {span}"


def _seats(base: Side, side: Side) -> Iterator[str]:
    if not (base.edge or side.edge):
        yield from _together(base, side)
        return
    moved = [seat for seat, each in enumerate(side.seats) if found(each.win_share)]
    edge = side.edge.change if side.edge else None
    # With two seats, shares that move together are a change in draws or stalls, which has its own clause.
    if moved and (side.players > 2 or not edge or edge.found):
        changes = [each.win_share.change for each in side.seats if each.win_share.change]
        # What one seat gains another often loses: name the first of two, or else a gainer, unless a loss is far larger.
        favoured = [0] if side.players == 2 else [seat for seat in moved if changes[seat].value > 0]
        seat = max(moved, key=lambda seat: abs(changes[seat].value) * (2 if seat in favoured else 1))
        clause = more_or_less(f"{seat_called(seat)} wins", base.seats[seat].win_share, side.seats[seat].win_share)
        doubt = max(each.interval[1] - each.interval[0] for each in changes)
        widened = gap(side.seats) - gap(base.seats)
        is_plain = abs(widened) > max(doubt, SLIGHT_GAP) and not found(side.unfinished)
        yield clause + f", which is {'less fair' if widened > 0 else 'fairer'}" * is_plain
    elif edge and edge.found and base.edge and side.edge:
        before, after = apart(100 * base.edge.value, 100 * side.edge.value)
        slight = ", too little to notice" * (abs(edge.value) < SLIGHT_GAP)
        yield f"the first seat's edge goes from {before} to {after} points{slight}"
    elif edge:
        yield unchanged("the first seat's edge", edge.bound)


def _together(base: Side, side: Side) -> Iterator[str]:
    """A game for one, or for all on one side."""
    before, after = base.seats[0].win_share, side.seats[0].win_share
    if found(after):
        yield more_or_less("the game is won", before, after)
    elif after.change and 1e-9 < after.value < 1 - 1e-9:
        yield unchanged("the chance of winning", after.change.bound)


def _endings(base: Side, side: Side) -> Iterator[str]:
    if found(side.draws):
        yield more_or_less("games are drawn", base.draws, side.draws)
    if found(side.losses) and (base.edge or side.edge or not found(side.seats[0].win_share)):
        yield more_or_less("everybody loses", base.losses, side.losses)
    if found(side.unfinished):
        before, after = shares_apart(base.unfinished.value, side.unfinished.value)
        yield f"{after} of games never finish ({before} before)"


def _payoffs(base: Side, side: Side) -> Iterator[str]:
    for seat, (before, after) in enumerate(zip(base.seats, side.seats, strict=False)):
        if before.payoff and after.payoff and found(after.payoff):
            yield "{}'s mean payoff goes from {} to {}".format(
                seat_called(seat), *apart(before.payoff.value, after.payoff.value)
            )
            return


def _bots(base: Side, side: Side) -> Iterator[str]:
    for before, after in zip(base.bots, side.bots, strict=False):
        if found(after.win_share) and len({bot.name for bot in side.bots}) > 1:
            yield more_or_less(f"{spoken(after.name)} wins", before.win_share, after.win_share)
            return


def _rules(base: Side, side: Side) -> Iterator[str]:
    before = {rule.name: rule.per_game.value for rule in base.rules}
    for rule in side.rules:
        name, rate, was = spoken(rule.name), rule.per_game.value, before.pop(rule.name, None)
        if was is None:
            yield f"“{name}” is new and {'fires ' + how_often(rate) if rate else 'never fired'}"
        elif found(rule.per_game):
            span = "({} to {} times a game)".format(*apart(was, rate))
            yield f"“{name}” fires {'more' if rate > was else 'less'} often {span}"
    yield from (f"“{spoken(name)}” is gone" for name in before)


def more_or_less(happens: str, before: Figure, after: Figure) -> str:
    step = after.value - before.value
    span = "({} to {} of games)".format(*shares_apart(before.value, after.value))
    return f"{happens} {'slightly ' * (abs(step) < SLIGHT_SHARE)}{'more' if step > 0 else 'less'} often {span}"
