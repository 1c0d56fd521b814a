"""What a report says in words about a game: a short answer to each of a parent's questions, and the reason."""

from __future__ import annotations

from dataclasses import dataclass
from math import comb
from typing import Literal

from ...runtime.labels import capitalised, listed, many, spoken
from ..statistics.evenness import lead, spread
from ..statistics.profile import Portrait, Practised, Seating
from .numbers import amount, how_often, percent, seat_called, shares_apart, short, under
from .sentences import SLIGHT_GAP, SLIGHT_SHARE

Topic = Literal["change", "seats", "length", "skill", "choices", "pieces", "rules", "stalls"]
RARE = 0.05  # A rule that fires less often than this in a game will be met with surprise.
_UNFAIR, _UNSURE = 0.1, 0.05  # Gaps between seats.
_UNLIKE = 1.25  # A ratio of lengths.
_MOST_NAMED = 4


@dataclass(frozen=True)
class Finding:
    """`answer` is a few words. `warning` marks what a designer should look into."""

    topic: Topic
    answer: str
    detail: str
    warning: bool = False


def fairness(seating: Seating) -> Finding:
    shares, gap = [seat.win_share.value for seat in seating.seats], seating.gap
    if not any(shares) and seating.seats[0].payoff:
        return Finding("seats", "Played for points", "Nobody wins outright.")
    if not any(shares):
        return Finding("seats", "Nobody wins", "No game was won." if not seating.exact else "No game is won.", True)
    if gap is None:
        who = "There is no rival" if seating.players == 1 else "All win or lose together"
        if shares[0] > 1 - 1e-9:
            return Finding("seats", "Always won", f"{who}, and every game {'is' if seating.exact else 'was'} won.")
        return Finding("seats", f"Won {percent(shares[0])} of the time", f"{who}.")
    if not gap.found:
        if seating.exact:
            return Finding("seats", "Fair", f"Every seat wins {percent(shares[0], 1)} of games.")
        detail = f"No seat was found to win more than another: any gap is {under(gap.bound)}."
        doubtful = "Fair, as far as can be told" if gap.bound < _UNFAIR else "Too few games to judge the seats"
        return Finding("seats", "Fair" if gap.bound < _UNSURE else doubtful, detail)
    best, worst = shares.index(max(shares)), shares.index(min(shares))
    least, most = shares_apart(shares[worst], shares[best])
    detail = f"{capitalised(seat_called(best))} wins {most} of games, and {seat_called(worst)} {least}"
    if gap.value < SLIGHT_GAP:
        return Finding("seats", "Almost fair", f"{detail}: a real gap, but too small to notice.")
    return Finding(
        "seats", "Not fair" if gap.value >= _UNFAIR else "A little unfair", f"{detail}.", gap.value >= _UNFAIR
    )


def seats(portrait: Portrait) -> Finding:
    """At the table asked about, with a word on any other that is clearly worse."""
    own = next(each for each in portrait.seatings if each.players == portrait.side.players)
    finding, side = fairness(own), portrait.side
    more = [f"{capitalised(percent(side.draws.value))} of games are drawn."] if 0.005 <= side.draws.value < 1 else []
    if payoff := side.seats[0].payoff:
        whose = "The first seat's" if side.edge else "The"
        more.append(f"{whose} mean payoff is {short(payoff.value, 3)}.")
    floor = own.gap.value + SLIGHT_SHARE if own.gap else SLIGHT_SHARE
    rivalries = [each for each in portrait.seatings if each.gap]
    if rivalries and not own.gap:
        more.append(_at(f"With {many(rivalries[0].players, 'player')}", rivalries[0]))
    elif worse := [each.players for each in rivalries if each.gap and each.gap.interval[0] > floor]:
        more.append(f"The seats are less even with {_either(worse)} players.")
    answer, practised = finding.answer, portrait.practised
    if practised and practised.seating.gap and practised.seating.gap.interval[0] > floor:
        more.append(_at(all_follow(practised, side.players), practised.seating))
        if own.gap and own.gap.bound < _UNSURE:
            answer += " when players guess"
    return Finding("seats", answer, " ".join([finding.detail, *more]), finding.warning)


def length(portrait: Portrait) -> Finding:
    side, lengths = portrait.side, portrait.lengths
    if not (side.turns and lengths.percentiles):
        return Finding("length", "Length unknown", "Too few games finished to say how long one takes.", True)
    if lengths.min == lengths.max:
        return Finding("length", many(lengths.percentiles[50], "turn"), "Every finished game was just that long.")
    each = f"Each player has about {amount(side.turns.value / side.players, 'turn')}. " * (side.players > 1)
    low, high = lengths.percentiles[5], lengths.percentiles[95]
    span = f"from {low:,} to {many(high, 'turn')}" if low < high else many(low, "turn")
    games = "finished games" if side.unfinished.value else "games"
    usual = f"nine {games} in ten take {span}"
    answer, detail = f"About {amount(side.turns.value, 'turn')}", f"{each}{capitalised(usual)}."
    practised = portrait.practised
    if practised and practised.turns and practised.seating.unfinished.value < _UNSURE:
        low_ratio, high_ratio = (end / (side.turns.value or 1) for end in practised.turns.interval)
        if high_ratio < 1 / _UNLIKE or low_ratio > _UNLIKE:
            answer += f" by guessing, {short(practised.turns.value)} with a plan"
            detail = f"By guessing, {usual}. The plan is the “{spoken(practised.bot)}” strategy."
    return Finding("length", answer, detail)


def choices(portrait: Portrait) -> Finding:
    if not portrait.choices:
        why = "Every move is forced" if portrait.decisions else "Nobody is ever asked to decide anything"
        return Finding("choices", "No choices", f"{why}.")
    share, each = portrait.choices / portrait.decisions, portrait.choices / portrait.side.players
    answer = f"About {amount(each, 'real choice')} a player"
    if share == 1:
        return Finding("choices", answer, "Every decision in a game has more than one option.")
    total = f"Of {amount(portrait.decisions, 'decision')} in a game, {percent(share)} have more than one option."
    return Finding("choices", answer, f"{total} The rest are forced moves.")


def pieces(portrait: Portrait, games: int) -> Finding | None:
    if len(portrait.pieces) < 2:
        return None
    shares = [piece.win_share.value for piece in portrait.pieces]
    tests, (best, *_, worst) = comb(len(shares), 2), portrait.pieces
    gap = spread(shares, games, tests)
    if not gap.found:
        detail = f"None was found to make the winning move more often: any gap is {under(gap.bound)}."
        return Finding("pieces", "No piece stands out", detail)
    least, most = shares_apart(shares[-1], shares[0])
    detail = f"{capitalised(best.name)} makes the winning move in {most} of games, and {worst.name} in {least}"
    if gap.value < SLIGHT_SHARE:
        return Finding("pieces", "The pieces are almost even", f"{detail}: a real gap, but too small to notice.")
    is_alone = lead(shares[0], shares[1], games, tests).found
    answer = f"{capitalised(best.name)} wins most often" if is_alone else "Some pieces win more often"
    return Finding("pieces", answer, f"{detail}.", True)


def rules(portrait: Portrait, games: int) -> Finding | None:
    """With no games, the rates are exact."""
    rates = {f"“{spoken(rule.name)}”": rule.per_game.value for rule in portrait.side.rules}
    if not rates:
        return None
    idle = [name for name, rate in rates.items() if rate < 1e-12]
    rare = [f"{name} fires {how_often(rate)}" for name, rate in rates.items() if 1e-12 <= rate < RARE]
    if not idle and not rare:
        least = min(rates, key=rates.__getitem__)
        subject = f"The least used, {least}," if len(rates) > 1 else f"The only one, {least},"
        return Finding("rules", "Every rule gets used", f"{subject} fires {how_often(rates[least])}.")
    never = f"never fired in {many(games, 'game')}" if games else f"never fire{'s' * (len(idle) == 1)}"
    detail = "; ".join([*([f"{_some(idle)} {never}"] if idle else []), *([_some(rare)] if rare else [])])
    how = "never" if idle else "seldom"
    count = len(idle or rare)
    return Finding("rules", f"{'One rule is' if count == 1 else f'{count} rules are'} {how} used", f"{detail}.", True)


def stalls(portrait: Portrait, games: int) -> Finding:
    """With no games, the game was solved."""
    if share := portrait.side.unfinished.value:
        detail = f"{percent(share)} of games were given up unfinished. They count as neither won nor drawn."
        return Finding("stalls", "Some games never end" if share < 1 else "No game ended", detail, True)
    if portrait.practised and (share := portrait.practised.seating.unfinished.value):
        detail = f"{all_follow(portrait.practised, portrait.side.players)}, {percent(share)} of games never finished."
        return Finding("stalls", "Some games never end", detail, True)
    if stuck := [each.players for each in portrait.seatings if each.unfinished.value]:
        detail = f"With {_either(stuck)} playing, some were given up unfinished."
        return Finding("stalls", "Some games never end", detail, True)
    return Finding(
        "stalls", "Every game ends", f"All {games:,} games finished." if games else "No position is a dead end."
    )


def all_follow(practised: Practised, players: int) -> str:
    return f"With {'everybody on ' * (players > 1)}the “{spoken(practised.bot)}” strategy"


def _at(when: str, seating: Seating) -> str:
    detail = fairness(seating).detail
    return f"{when}, {detail[0].lower()}{detail[1:]}"


def _either(counts: list[int]) -> str:
    return listed(map(str, counts)).replace(" and ", " or ")


def _some(items: list[str]) -> str:
    return listed(items if len(items) <= _MOST_NAMED else [*items[:_MOST_NAMED], f"{len(items) - _MOST_NAMED} more"])
