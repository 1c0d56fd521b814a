"""Says whether a game is luck or skill."""

from __future__ import annotations

from ...english import capitalise, format_count, without_underscores
from ..statistics.game_profile import GameProfile
from ..statistics.skill import SEARCH_BOT, Skill
from .differences import significant_change
from .findings import ReportFinding
from .numbers import format_pair, format_percent, format_share_bound, format_share_pair, format_upper_bound

# How much of the way from a random player's share to always winning the best bot gets.
_SOME_SKILL, _MUCH_SKILL = 0.2, 0.7
# A bot's failure to beat guessing counts only after so many games, and if any gain in its share is under this.
_ENOUGH_GAMES, _UNSEEN_GAIN = 30, 0.15


def describe_bot(bot: str) -> str:
    return {"random": "random play", SEARCH_BOT: "a bot that looks ahead"}.get(
        bot, f"the “{without_underscores(bot)}” strategy"
    )


def skill_finding(profile: GameProfile) -> ReportFinding:
    if not profile.skills:
        if profile.choices:
            return ReportFinding("skill", "Almost all luck", "There is very seldom anything to choose.")
        if profile.has_luck:
            return ReportFinding(
                "skill", "All luck", "There is nothing to choose, so a beginner does as well as anybody."
            )
        return ReportFinding(
            "skill", "Neither luck nor skill", "There is nothing to choose, and nothing is left to chance."
        )
    random, *bots = profile.skills
    certain = " Nothing is left to chance in the rules." * (not profile.has_luck)
    if not bots:
        return ReportFinding(
            "skill", "Skill was not measured", f"The file has no strategy, and search did not play.{certain}"
        )
    answer, detail = (
        _gain_in_wins(profile, random, bots) or _gain_in_score_or_speed(profile, random, bots) or _no_gain(bots)
    )
    return ReportFinding("skill", answer if profile.has_luck else "No luck in the rules", detail)


def _gain_in_wins(profile: GameProfile, random: Skill, bots: list[Skill]) -> tuple[str, str] | None:
    better = [bot for bot in bots if (change := significant_change(bot.win_share)) and change.value > 0]
    if not better:
        return None
    best, usual = max(better, key=lambda bot: bot.win_share.interval[0]), random.win_share.value
    gain = (best.win_share.value - usual) / (1 - usual)
    answer = (
        "Mostly luck"
        if gain < _SOME_SKILL
        else "Luck and skill both count"
        if gain < _MUCH_SKILL
        else "Skill counts for a lot"
    )
    if answer == "Mostly luck" and any((bot.win_share.interval[1] - usual) / (1 - usual) > _MUCH_SKILL for bot in bots):
        answer = "Too few games to say how much skill counts"
    before, after = format_share_pair(usual, best.win_share.value)
    where = " against players who guess" * bool(profile.side.edge)
    return answer, f"{capitalise(describe_bot(best.bot))} wins {after} of games{where}; guessing wins {before}."


def _gain_in_score_or_speed(profile: GameProfile, random: Skill, bots: list[Skill]) -> tuple[str, str] | None:
    """Skill may show in the score, or, with nobody to beat, in winning sooner."""
    for bot in sorted(bots, key=lambda bot: -bot.payoff.interval[0] if bot.payoff else 0):
        if bot.payoff and random.payoff and (change := significant_change(bot.payoff)) and change.value > 0:
            before, after = format_pair(random.payoff.value, bot.payoff.value)
            who = capitalise(describe_bot(bot.bot))
            return "Skill shows in the score", f"{who} has a mean payoff of {after}; guessing gets {before}."
    for bot in sorted(bots, key=lambda bot: bot.turns.interval[1] if bot.turns else 0):
        is_race = not profile.side.edge and bot.win_share.value > 0.99
        if is_race and bot.turns and random.turns and (change := significant_change(bot.turns)) and change.value < 0:
            before, after = format_pair(random.turns.value, bot.turns.value)
            return (
                "Skill wins sooner",
                f"{capitalise(describe_bot(bot.bot))} needs {after} turns; guessing, {before}.",
            )
    return None


def _no_gain(bots: list[Skill]) -> tuple[str, str]:
    best = max(bots, key=lambda bot: bot.win_share.change.interval[1] if bot.win_share.change else 0)
    most = best.win_share.change.interval[1] if best.win_share.change else 0
    if (fewest := min(bots, key=lambda bot: bot.games)).games < _ENOUGH_GAMES or most > _UNSEEN_GAIN:
        played = f"{describe_bot(fewest.bot)} played only {format_count(fewest.games, 'game')}"
        return "Too few games to judge skill", f"No bot was found to beat guessing, but {played}."
    if gains := [bot.payoff.change.interval[1] for bot in bots if bot.payoff and bot.payoff.change]:
        bounds = f"{format_upper_bound(max(*gains, 1e-9), 'point')} of payoff"
        wins = f", and {format_share_bound(most)}" if most > 0 else ""
        return "No gain from skill found", f"No bot was found to beat guessing: any gain is under {bounds}{wins}."
    if most <= 0:
        share = format_percent(best.win_share.value)
        return "No gain from skill found", f"Every bot did worse than guessing: the best won {share} of games."
    return "No gain from skill found", f"No bot was found to beat guessing: any gain is {format_share_bound(most)}."
