"""Says which card or action is too strong or too weak, and whether the leader runs away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...english import format_count, join_with_and
from ..statistics.action_strength import ActionEffect, ActionStrengths
from ..statistics.estimates import Method
from ..statistics.lead import Lead
from ..statistics.playing_on import PlayedOn
from .differences import SLIGHT_SHARE, significant_change
from .findings import ReportFinding
from .numbers import format_pair, format_percent, format_rate, format_share_bound, format_share_pair, format_upper_bound
from .players import describe_lineup

TOO_STRONG = 0.1  # A gain in the chance of winning.
_RUNAWAY, _OPEN, _MAX_DOUBT = 0.5, 0.75, 0.3  # Shares of a game.
_MAX_NAMED = 3


def actions_finding(played: PlayedOn | None) -> ReportFinding | None:
    if not (played and (strengths := played.actions)):
        return None
    effects, is_by_wins = strengths.effects, strengths.outcome == "win_share"
    real = [each for each in effects if each.effect.found and abs(each.effect.value) > SLIGHT_SHARE * is_by_wins]
    if not real:
        return _no_effect_found(strengths)
    best, worst = real[0], real[-1]
    named = [best] * (best.effect.value > 0) + [worst] * (worst.effect.value < 0)
    sentences = [_describe_effect(each, strengths) for each in named[: len(effects) - 1]]
    useless = [f"“{each.name}”" for each in reversed(real) if each.effect.value < 0 and each.at_best.interval[1] < 0]
    if useless:
        more = [f"{len(useless) - _MAX_NAMED} more"] * (len(useless) > _MAX_NAMED)
        names = join_with_and([*useless[:_MAX_NAMED], *more])
        sentences.append(f"Even in the positions that suit best, {names} did worse than another choice.")
    detail = " ".join(sentences)
    is_alone = best.effect.value > 0 and all(x.effect.interval[1] < best.effect.value for x in effects if x is not best)
    # Of only two choices, one may be merely better than a blunder.
    if is_by_wins and is_alone and best.effect.interval[0] > TOO_STRONG and len(effects) > 2:
        return ReportFinding("actions", f"“{best.name}” may be too strong", detail, True)
    if useless:
        return ReportFinding("actions", f"{useless[0]} is hardly ever worth taking", detail, True)
    answer = f"“{best.name}” is the strongest choice" if is_alone else "Some choices are better than others"
    return ReportFinding("actions", answer, detail)


def _no_effect_found(strengths: ActionStrengths) -> ReportFinding:
    bounds = [each.effect.bound for each in strengths.effects]
    if strengths.outcome == "payoff":
        detail = f"None was found to move the payoff: any effect is under {format_upper_bound(max(bounds), 'point')}."
        return ReportFinding("actions", "No choice was found to stand out", detail)
    if not (tight := [each for each in bounds if each < TOO_STRONG]):
        detail = "None was found to move the chance of winning, but a large effect could have been missed."
        return ReportFinding("actions", "Too few playouts to weigh the choices", detail)
    detail = f"None was found to move the chance of winning much: any effect is {format_share_bound(max(tight))}"
    if rare := len(bounds) - len(tight):
        detail += f", except for {format_count(rare, 'choice')} met too seldom to tell"
    return ReportFinding("actions", "No common choice stands out" if rare else "No choice stands out", f"{detail}.")


def lead_finding(played: PlayedOn | None) -> ReportFinding | None:
    if not (played and (lead := played.lead)):
        return None
    low, high = lead.settled.interval
    if high - low > _MAX_DOUBT and high > _RUNAWAY and low < _OPEN:
        answer = "Too few games to judge the lead"
    elif high <= _RUNAWAY:
        answer = "The leader runs away"
    else:
        answer = "Open until late" if lead.settled.value >= _OPEN else "Often settled well before the end"
    return ReportFinding("lead", answer, _describe_lead(lead), high <= _RUNAWAY)


def describe_played_on(all_played: Sequence[PlayedOn], actions: bool, lead: bool) -> list[str]:
    """A line for each question and game. Where there is nothing to say, it says why."""
    lines = []
    for played in all_played if actions else ():
        found = actions_finding(played)
        nothing = "No choice could be weighed: there is none, none comes up often, or nothing is at stake."
        lines.append(f"{played.name}: {f'{found.answer}. {found.detail}' if found else nothing}")
    for played in all_played if lead else ():
        found = lead_finding(played)
        nothing = "There is no lead to follow: the result is always the same, or too few games finish."
        lines.append(f"{played.name}: {f'{found.answer}. {found.detail}' if found else nothing}")
    return lines


def with_playouts(method: Method, all_played: Sequence[PlayedOn], flags: str = "") -> Method:
    """The method, with how the playouts went and the flags that repeat them."""
    if not all_played:
        return method
    playouts, who = all_played[-1].playouts, describe_lineup(all_played[-1].bots)
    text = f"{method.text} Strong choices and the lead are each judged by playing on about {playouts:,} times, {who}."
    seed = "" if " --seed " in method.command else f" --seed {method.seed}"
    return replace(method, text=text, command=f"{method.command}{seed}{flags} --playouts {playouts}")


def _describe_effect(action: ActionEffect, strengths: ActionStrengths) -> str:
    if strengths.outcome == "payoff":
        without, taken = format_pair(action.not_taken, action.taken)
        return f"Taking “{action.name}” leads to a payoff of {taken}, against {without} for the other choices."
    without, taken = format_share_pair(action.not_taken, action.taken)
    return f"Taking “{action.name}” wins {taken} of games, against {without} for the other choices."


def _describe_lead(lead: Lead) -> str:
    changes = f"changes hands {format_rate(lead.changes.value)}" if lead.changes.value else "never changed hands"
    subject = "To somebody who sees every player's secrets, the" if lead.has_secrets else "The"
    sentences = [
        f"{subject} result is settled {lead.settled.value:.0%} of the way through, on average.",
        f"A clear lead {changes}.",
        f"The favourite at half time goes on to win {format_percent(lead.halfway.value)} of games.",
    ]
    if change := significant_change(lead.settled):
        sentences.append(f"It is settled {'later' if change.value > 0 else 'sooner'} than in the base game.")
    return " ".join(sentences)
