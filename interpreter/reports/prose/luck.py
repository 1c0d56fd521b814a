"""Says whether a game is luck or skill."""

from __future__ import annotations

from ...runtime.labels import capitalised, spoken
from ..statistics.profile import Portrait
from ..statistics.skill import SEARCH, Skill
from .findings import Finding
from .numbers import apart, percent, shares_apart, under
from .sentences import found

# How much of the way from a random player's share to always winning the best bot gets.
_SOME, _MUCH = 0.2, 0.7


def player_called(bot: str) -> str:
    return {"random": "random play", SEARCH: "a bot that looks ahead"}.get(bot, f"the “{spoken(bot)}” strategy")


def luck(portrait: Portrait) -> Finding:
    if not portrait.skills:
        if portrait.choices:
            return Finding("skill", "Almost all luck", "There is very seldom anything to choose.")
        if portrait.has_luck:
            return Finding("skill", "All luck", "There is nothing to choose, so a beginner does as well as anybody.")
        return Finding("skill", "Neither luck nor skill", "There is nothing to choose, and nothing is left to chance.")
    random, *bots = portrait.skills
    certain = " Nothing is left to chance in the rules." * (not portrait.has_luck)
    if not bots:
        return Finding(
            "skill", "Skill was not measured", f"The file has no strategy, and search did not play.{certain}"
        )
    answer, detail = _by_wins(portrait, random, bots) or _otherwise(portrait, random, bots) or _no_gain(bots)
    return Finding("skill", answer if portrait.has_luck else "No luck in the rules", detail)


def _by_wins(portrait: Portrait, random: Skill, bots: list[Skill]) -> tuple[str, str] | None:
    better = [bot for bot in bots if (change := found(bot.win_share)) and change.value > 0]
    if not better:
        return None
    best, usual = max(better, key=lambda bot: bot.win_share.interval[0]), random.win_share.value
    gain = (best.win_share.value - usual) / (1 - usual)
    answer = (
        "Mostly luck" if gain < _SOME else "Luck and skill both count" if gain < _MUCH else "Skill counts for a lot"
    )
    before, after = shares_apart(usual, best.win_share.value)
    where = " against players who guess" * bool(portrait.side.edge)
    return answer, f"{capitalised(player_called(best.bot))} wins {after} of games{where}; guessing wins {before}."


def _otherwise(portrait: Portrait, random: Skill, bots: list[Skill]) -> tuple[str, str] | None:
    """Skill may show in the score, or, with nobody to beat, in winning sooner."""
    for bot in sorted(bots, key=lambda bot: -bot.payoff.interval[0] if bot.payoff else 0):
        if bot.payoff and random.payoff and (change := found(bot.payoff)) and change.value > 0:
            before, after = apart(random.payoff.value, bot.payoff.value)
            who = capitalised(player_called(bot.bot))
            return "Skill shows in the score", f"{who} has a mean payoff of {after}; guessing gets {before}."
    for bot in sorted(bots, key=lambda bot: bot.turns.interval[1] if bot.turns else 0):
        is_race = not portrait.side.edge and bot.win_share.value > 0.99
        if is_race and bot.turns and random.turns and (change := found(bot.turns)) and change.value < 0:
            before, after = apart(random.turns.value, bot.turns.value)
            return (
                "Skill wins sooner",
                f"{capitalised(player_called(bot.bot))} needs {after} turns; guessing, {before}.",
            )
    return None


def _no_gain(bots: list[Skill]) -> tuple[str, str]:
    best = max(bots, key=lambda bot: bot.win_share.change.interval[1] if bot.win_share.change else 0)
    most = best.win_share.change.interval[1] if best.win_share.change else 0
    if most <= 0:
        share = percent(best.win_share.value)
        return "No gain from skill found", f"Every bot did worse than guessing: the best won {share} of games."
    return "No gain from skill found", f"No bot was found to beat guessing: any gain is {under(most)}."
