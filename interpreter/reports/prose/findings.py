"""What a report says in words about a game: a short answer to each of a parent's questions, and the reason."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Literal

from ...english import capitalise, format_count, join_with_and, without_underscores
from ...simulation.results import LengthStatistics
from ..statistics.estimates import GameSummary
from ..statistics.game_profile import GameProfile, SeatBalance, StrategyPlay
from ..statistics.own_measures import SCORES
from ..statistics.significance import share_difference, share_range
from .differences import SLIGHT_GAP, SLIGHT_SHARE
from .minutes import format_minute_range
from .numbers import (
    describe_seat,
    format_amount,
    format_number,
    format_pair,
    format_percent,
    format_rate,
    format_share_bound,
    format_share_pair,
)
from .own_measures import describe_measure
from .players import WITH_GUESSING, played_by, with_sensible_play

Topic = Literal[
    "change", "seats", "length", "skill", "choices", "actions", "lead", "measures", "pieces", "rules", "stalls"
]
RARE_RATE = 0.05  # A rule that fires less often than this in a game will be met with surprise.
_UNFAIR_GAP, _FAIR_GAP = 0.1, 0.05  # Gaps between seats.
_MAX_STALLED = 0.05
_SENSIBLY, _GUESSING = " with sensible play", " when players guess"
_TOO_FEW = "Too few games to judge the seats"
_ENOUGH_TO_FINISH = 3000  # If so many games all end, fewer than one in 1,000 would not.
_MAX_NAMED = 4
_KIND_ANSWERS = ("Fair", "Fair, as far as can be told", "Almost fair")


@dataclass(frozen=True)
class ReportFinding:
    """`answer` is a few words. `warning` marks what a designer should look into."""

    topic: Topic
    answer: str
    detail: str
    warning: bool = False


def headline(findings: Sequence[ReportFinding]) -> str:
    """The answers on fairness, length and skill, in a line."""
    seats, length, skill = (each.answer for each in findings if each.topic in ("seats", "length", "skill"))
    if seats.endswith(_SENSIBLY) and length.endswith(_SENSIBLY):
        return f"With sensible play: {f'{seats}; {length}'.replace(_SENSIBLY, '').lower()}. {skill}."
    return f"{seats}. {length}. {skill}."


def fairness_finding(seating: SeatBalance) -> ReportFinding:
    """By the seats' shares of wins, and by their payoffs in a game that keeps score."""
    finding = _win_share_finding(seating)
    payoffs = sorted(
        ((seat.payoff, place) for place, seat in enumerate(seating.seats) if seat.payoff), key=lambda x: x[0].value
    )
    if not payoffs:
        return finding
    (low, worst), (high, best) = payoffs[0], payoffs[-1]
    if high.interval[0] - low.interval[1] <= SLIGHT_GAP * max(abs(high.value), abs(low.value)) + 1e-9:
        return finding
    least, most = format_pair(low.value, high.value)
    points = f"{capitalise(describe_seat(best))} averages {most} points, and {describe_seat(worst)} {least}."
    is_unfair = seating.gap and seating.gap.found and seating.gap.value >= SLIGHT_GAP
    return ReportFinding(
        "seats", finding.answer if is_unfair else "Not fair on points", f"{finding.detail} {points}", True
    )


def _win_share_finding(seating: SeatBalance) -> ReportFinding:
    shares, gap = [seat.win_share.value for seat in seating.seats], seating.gap
    if not any(shares) and seating.seats[0].payoff:
        return ReportFinding("seats", "Played for points", "Nobody wins outright.")
    if not any(shares):
        return ReportFinding(
            "seats", "Nobody wins", "No game was won." if not seating.exact else "No game is won.", True
        )
    if gap is None:
        who = "There is no rival" if seating.players == 1 else "All win or lose together"
        if shares[0] > 1 - 1e-9:
            return ReportFinding(
                "seats", "Always won", f"{who}, and every game {'is' if seating.exact else 'was'} won."
            )
        return ReportFinding("seats", f"Won {format_percent(shares[0])} of the time", f"{who}.")
    if not gap.found:
        if seating.exact:
            return ReportFinding("seats", "Fair", f"Every seat wins {format_percent(shares[0], 1)} of games.")
        detail = f"No seat was found to win more than another: any gap is {format_share_bound(gap.bound)}."
        doubtful = "Fair, as far as can be told" if gap.bound < _UNFAIR_GAP else _TOO_FEW
        return ReportFinding("seats", "Fair" if gap.bound < _FAIR_GAP else doubtful, detail)
    best, worst = shares.index(max(shares)), shares.index(min(shares))
    least, most = format_share_pair(shares[worst], shares[best])
    detail = f"{capitalise(describe_seat(best))} wins {most} of games, and {describe_seat(worst)} {least}"
    if gap.value < SLIGHT_GAP and gap.bound < _UNFAIR_GAP:
        return ReportFinding("seats", "Almost fair", f"{detail}: a real gap, but too small to notice.")
    return ReportFinding(
        "seats", "Not fair" if gap.value >= _UNFAIR_GAP else "A little unfair", f"{detail}.", gap.value >= _UNFAIR_GAP
    )


def seats_finding(profile: GameProfile) -> ReportFinding:
    """Fairness at the requested player count. Sensible play comes first, if enough of it was seen to judge."""
    practised = sensible_play(profile)
    if not practised or (lead := fairness_finding(practised.seating)).answer == _TOO_FEW:
        finding = _seats_as_played(profile)
        return replace(finding, answer=finding.answer.removesuffix(_GUESSING) + _GUESSING * bool(profile.practised))
    guessing = _seats_as_played(replace(profile, practised=None))
    if practised.seating.gap or not lead.answer.startswith(("Won", "Always")):
        sensible = played_by(with_sensible_play([practised.bot]), lead.detail)
        detail = f"{sensible} {played_by(WITH_GUESSING, guessing.detail)}"
    else:
        won = format_percent(profile.side.seats[0].win_share.value)
        detail = f"{lead.detail} {WITH_GUESSING}, {won} of games are won."
    return ReportFinding("seats", f"{lead.answer}{_SENSIBLY}", detail, lead.warning)


def _seats_as_played(profile: GameProfile) -> ReportFinding:
    """With a note on any other number of players that is clearly less fair."""
    own = next(each for each in profile.seatings if each.players == profile.side.players)
    finding, side = fairness_finding(own), profile.side
    more = (
        [f"{capitalise(format_percent(side.draws.value))} of games are drawn."] if 0.005 <= side.draws.value < 1 else []
    )
    if (payoff := side.seats[0].payoff) and finding == _win_share_finding(own):
        whose = "The first seat's" if side.edge else "The"
        more.append(f"{whose} mean payoff is {format_number(payoff.value, 3)}.")
    floor = own.gap.value + SLIGHT_SHARE if own.gap else SLIGHT_SHARE
    rivalries = [each for each in profile.seatings if each.gap]
    if rivalries and not own.gap:
        more.append(_fairness_when(f"With {format_count(rivalries[0].players, 'player')}", rivalries[0]))
    elif worse := [each.players for each in rivalries if each.gap and each.gap.interval[0] > floor]:
        more.append(f"The seats are less even with {_join_with_or(worse)} players.")
    answer, practised = finding.answer, profile.practised
    if practised and (planned := practised.seating.gap):
        when = describe_strategy_play(practised, side.players)
        # A kind verdict on random play must not stand alone unless sensible play is known to deserve it too.
        may_be_worse = answer in _KIND_ANSWERS and planned.bound >= _FAIR_GAP
        if planned.interval[0] > floor or (may_be_worse and planned.found):
            more.append(_fairness_when(when, practised.seating))
        elif may_be_worse:
            more.append(f"{when}, there were too few games to say: any gap is {format_share_bound(planned.bound)}.")
        if answer in _KIND_ANSWERS and (may_be_worse or planned.interval[0] > floor):
            answer += _GUESSING
    return ReportFinding("seats", answer, " ".join([finding.detail, *more]), finding.warning)


def length_finding(profile: GameProfile) -> ReportFinding:
    side, practised = profile.side, sensible_play(profile)
    if not (practised and practised.side and practised.lengths and practised.turns):
        return _length_of(side, profile.lengths)
    finding = _length_of(practised.side, practised.lengths)
    guessing = f"games take about {format_amount(side.turns.value, 'turn')}" if side.turns else "too few games finish"
    detail = f"{finding.detail} {WITH_GUESSING}, {guessing}."
    return ReportFinding("length", f"{finding.answer}{_SENSIBLY}", detail)


def _length_of(side: GameSummary, lengths: LengthStatistics) -> ReportFinding:
    if not (side.turns and lengths.percentiles):
        return ReportFinding("length", "Length unknown", "Too few games finished to say how long one takes.", True)
    minutes = f" At the table, allow {format_minute_range(side.minutes.value)}." if side.minutes else ""
    if lengths.min == lengths.max:
        answer = format_count(lengths.percentiles[50], "turn")
        return ReportFinding("length", answer, f"Every finished game was just that long.{minutes}")
    each = f"Each player has about {format_amount(side.turns.value / side.players, 'turn')}. " * (side.players > 1)
    low, high = lengths.percentiles[5], lengths.percentiles[95]
    span = f"from {low:,} to {format_count(high, 'turn')}" if low < high else format_count(low, "turn")
    games = "finished games" if side.unfinished.value else "games"
    answer = f"About {format_amount(side.turns.value, 'turn')}"
    return ReportFinding("length", answer, f"{each}Nine {games} in ten take {span}.{minutes}")


def sensible_play(profile: GameProfile) -> StrategyPlay | None:
    """Play by the file's first strategy, if enough of those games end for it to stand for how people play."""
    practised = profile.practised
    return practised if practised and practised.side and practised.side.unfinished.value < _MAX_STALLED else None


def choices_finding(profile: GameProfile) -> ReportFinding:
    if not profile.choices:
        why = "Every move is forced" if profile.decisions else "Nobody is ever asked to decide anything"
        return ReportFinding("choices", "No choices", f"{why}.")
    share, each = profile.choices / profile.decisions, profile.choices / profile.side.players
    answer = f"About {format_amount(each, 'real choice')} a player"
    if share == 1:
        return ReportFinding("choices", answer, "Every decision in a game has more than one option.")
    decisions = format_amount(profile.decisions, "decision")
    total = f"Of {decisions} in a game, {format_percent(share)} have more than one option."
    return ReportFinding("choices", answer, f"{total} The rest are forced moves.")


def measures_finding(profile: GameProfile) -> ReportFinding | None:
    """The user's own measures and the final scores, with sensible play if there is any."""
    practised = sensible_play(profile)
    if not (measures := (practised.side if practised and practised.side else profile.side).measures):
        return None
    answer = "Final scores" if all(each.name in SCORES for each in measures) else "Your measures"
    return ReportFinding("measures", answer + _SENSIBLY * bool(practised), " ".join(map(describe_measure, measures)))


def pieces_finding(profile: GameProfile, games: int) -> ReportFinding | None:
    if len(profile.pieces) < 2:
        return None
    shares = [piece.win_share.value for piece in profile.pieces]
    tests, (best, *_, worst) = comb(len(shares), 2), profile.pieces
    gap = share_range(shares, games, tests)
    if not gap.found:
        detail = f"None was found to make the winning move more often: any gap is {format_share_bound(gap.bound)}."
        return ReportFinding("pieces", "No piece stands out", detail)
    least, most = format_share_pair(shares[-1], shares[0])
    detail = f"{capitalise(best.name)} makes the winning move in {most} of games, and {worst.name} in {least}"
    if gap.value < SLIGHT_SHARE:
        return ReportFinding("pieces", "The pieces are almost even", f"{detail}: a real gap, but too small to notice.")
    is_alone = share_difference(shares[0], shares[1], games, tests).found
    answer = f"{capitalise(best.name)} wins most often" if is_alone else "Some pieces win more often"
    return ReportFinding("pieces", answer, f"{detail}.", True)


def rules_finding(profile: GameProfile, games: int) -> ReportFinding | None:
    """How often the rules fire. `games` is 0 if the rates are exact."""
    rates = {f"“{without_underscores(rule.name)}”": rule.per_game.value for rule in profile.side.rules}
    if not rates:
        return None
    idle = [name for name, rate in rates.items() if rate < 1e-12]
    rare = [f"{name} fires {format_rate(rate)}" for name, rate in rates.items() if 1e-12 <= rate < RARE_RATE]
    if not idle and not rare:
        least = min(rates, key=rates.__getitem__)
        subject = f"The least used, {least}," if len(rates) > 1 else f"The only one, {least},"
        return ReportFinding("rules", "Every rule gets used", f"{subject} fires {format_rate(rates[least])}.")
    never = f"never fired in {format_count(games, 'game')}" if games else f"never fire{'s' * (len(idle) == 1)}"
    detail = "; ".join(
        [*([f"{_list_first_few(idle)} {never}"] if idle else []), *([_list_first_few(rare)] if rare else [])]
    )
    how = "never" if idle else "seldom"
    count = len(idle or rare)
    return ReportFinding(
        "rules", f"{'One rule is' if count == 1 else f'{count} rules are'} {how} used", f"{detail}.", True
    )


def stalls_finding(profile: GameProfile, games: int) -> ReportFinding:
    """Whether every game ends. `games` is 0 if the game was solved."""
    if share := profile.side.unfinished.value:
        detail = f"{format_percent(share)} of games were given up unfinished. They count as neither won nor drawn."
        return ReportFinding("stalls", "Some games never end" if share < 1 else "No game ended", detail, True)
    if profile.practised and (share := profile.practised.seating.unfinished.value):
        when = describe_strategy_play(profile.practised, profile.side.players)
        detail = f"{when}, {format_percent(share)} of games never finished."
        return ReportFinding("stalls", "Some games never end", detail, True)
    if stuck := [each.players for each in profile.seatings if each.unfinished.value]:
        detail = f"With {_join_with_or(stuck)} playing, some were given up unfinished."
        return ReportFinding("stalls", "Some games never end", detail, True)
    if games:
        answer = "Every game ends" if games >= _ENOUGH_TO_FINISH else "Every game tried ended"
        return ReportFinding("stalls", answer, f"All {games:,} games finished.")
    return ReportFinding("stalls", "Every game ends", "No position is a dead end.")


def describe_strategy_play(practised: StrategyPlay, players: int) -> str:
    return f"With {'everybody on ' * (players > 1)}the “{without_underscores(practised.bot)}” strategy"


def _fairness_when(when: str, seating: SeatBalance) -> str:
    detail = fairness_finding(seating).detail
    return f"{when}, {detail[0].lower()}{detail[1:]}"


def _join_with_or(counts: list[int]) -> str:
    return join_with_and(map(str, counts)).replace(" and ", " or ")


def _list_first_few(items: list[str]) -> str:
    return join_with_and(
        items if len(items) <= _MAX_NAMED else [*items[:_MAX_NAMED], f"{len(items) - _MAX_NAMED} more"]
    )
