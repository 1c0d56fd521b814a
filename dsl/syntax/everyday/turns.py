"""Rewrites about turns, rolls and endings."""

import re

from ... import limits
from .context import Context, Match, UnclearError, bracketed, for_one, owned, repeated, unclear
from .line_text import BLOCK
from .vocabulary import ROLL

ON_YOUR_LEFT = "(the next player from you going clockwise)"
ON_YOUR_RIGHT = "(the next player from you going anticlockwise)"


def previous_player(match: Match, context: Context) -> str:
    """The neighbour who is not the next player, where the order of play can turn round."""
    if not context.game.can_reverse:
        return ON_YOUR_RIGHT
    return f"({ON_YOUR_RIGHT} if (the next player) is {ON_YOUR_LEFT} otherwise {ON_YOUR_LEFT})"


def says(player: str | None, verb: str, rest: str = "") -> str:
    """`you play next` or `red plays next`."""
    player = player or "you"
    ending = "" if player.lower() == "you" else "es" if verb.endswith("s") else "s"
    return f"{player} {verb}{ending} {rest}".rstrip()


def plays_next(match: Match, context: Context) -> str:
    """An extra turn."""
    return says(match["who"], "play", "next")


def misses(match: Match, context: Context) -> str:
    """Some turns are missed."""
    parts = match.groupdict()
    count = parts.get("n") or "1"
    in_this_turn = "when a turn starts" in context.declaration or (context.declaration == "turn:" and context.later)
    if parts.get("whose") and not parts.get("next") and (match["who"] or "you").lower() == "you" and in_this_turn:
        raise unclear(match, {"the rest of this turn": "end the turn", "your next turn": "you miss a turn"})
    return for_one(match["who"] or "you", "each_one", lambda one: repeated(count.lower(), says(one, "miss", "a turn")))


def goes_first(match: Match, context: Context) -> str | None:
    """Who has the first turn."""
    return says(match["who"], "play", "next") if context.declaration.startswith("setup") else None


def reroll(match: Match, context: Context) -> str | None:
    """New outcomes for the latest rolls, which stand in a row."""
    rolls: list[Match] = []
    for text in reversed(context.before):
        if roll := ROLL.match(text):
            rolls.insert(0, roll)
        elif rolls:
            break
    if not rolls:
        hint = "put it after the `roll` or `spin` in the turn; for an extra turn, write `you play next`"
        raise UnclearError("nothing has been rolled or spun in this script", {}, hint)
    return "\n".join(dict.fromkeys(f"{roll[0][:4]} {roll[1]} again as {roll[2]}" for roll in rolls))


def rolls_again(match: Match, context: Context) -> str | None:
    """An extra turn, unless the script has still to use the outcome."""
    roll, extra = context.latest_roll, says(match["who"], "play", "next")
    if roll is None or (match["who"] or "you").lower() != "you":
        return extra
    names = "|".join(name for each in map(ROLL.match, context.before) if each for name in each[2].split(", "))
    used_later = any(re.search(rf"\b(?:{names})\b", text) for text in context.later)
    if not used_later and not any(heading.startswith("repeat") for heading in context.headings):
        return extra
    again = reroll(match, context) or ""
    if used_later and any(heading.startswith('"') for heading in context.headings):
        return again
    raise unclear(match, {"a new outcome in place of this one": again, "an extra turn after this one": extra})


def roll_the_die(match: Match, context: Context) -> str | None:
    """A roll that leaves out the die's name, or the outcome's."""
    game, word = context.game, (match["die"] or "").lower()
    dice = [name for name in game.outcomes if game.first(rf"(?:die|spinner) ({name}):.*")]
    die = word if word in dice else dice[0] if len(dice) == 1 and word in ("", "die", "dice", "spinner") else ""
    if not die or (word == "dice" != die and len(game.rolls) > 1):
        return None
    if not match["names"] and game.outcomes[die]:
        return None
    return f"{match['verb']} {die} as {match['names'] or 'rolled'}"


def _outcomes(context: Context) -> list[str]:
    roll = context.latest_roll
    if not context.game.rolls and context.declaration == "turn:":  # Its rolls are themselves in everyday wording.
        return [name for each in map(ROLL.match, context.before) if each for name in each[2].split(", ")]
    return roll[2].split(", ") if roll and roll[2] not in context.game.rolls else list(context.game.rolls)


def the_roll(match: Match, context: Context) -> str | None:
    """The number that was rolled: with several dice, their total."""
    names = _outcomes(context)
    if not names or context.game.declares(match[0].split()[-1]) or context.is_local(match[0].split()[-1]):
        return None
    if any(context.game.outcomes.get(context.game.rolls.get(name, "")) for name in names):
        return None
    return bracketed(" + ".join(names))


def rolled(match: Match, context: Context) -> str | None:
    """The test of what was rolled or spun."""
    game, names, what = context.game, _outcomes(context), re.sub(r"\ba (?=\w+(?:,| or|$))", "", match["what"])
    if not names:
        return None
    dice = {game.rolls.get(name) for name in names}
    has_words = any(game.outcomes.get(die or "") for die in dice)
    if double := re.fullmatch(r"doubles?(?: (\d+))?", what.removeprefix("a ")):
        both = f" and {names[0]} is {double[1]}" * bool(double[1])
        return f"({names[0]} is {names[1]}{both})" if len(names) == 2 and not has_words else None
    if has_words:
        word = re.split(r"\W", what)[0].lower()
        # The outcome's part that the turn uses as an adjective is the one that holds the words of a kind.
        last = word.isdigit() or any(word in words for words in game.kinds.values())
        return f"{names[-1] if last else names[0]} is {what}" if len(names) <= 2 else None
    total = f"{' + '.join(names)} is {what.removeprefix('a total of ')}"
    highest = game.first(rf"die {game.rolls.get(names[0])}: \d+ to (\d+)")
    if len(names) > 1 and what.isdigit() and int(what) <= int(highest or what):
        either = " or ".join(f"{name} is {what}" for name in names)
        said = match[0].removesuffix(match["what"])
        raise unclear(match, {"the total": f"{said}a total of {what}", "either die": f"({either})"})
    return total


def remembered(match: Match, context: Context) -> str | None:
    """In a rule or a procedure, a number that the turn rolled is read from a counter."""
    game, name = context.game, match[0].lower()
    in_rule = (context.declaration or match.string.lower()).startswith(("rule ", "to "))
    if not in_rule or name not in game.rolls or context.is_local(name) or game.declares(name):
        return None
    if re.search(r"\b(?:as(?: \w+,)*|let|rule|the) $", match.string[: match.start()]) or context.additions.after_roll:
        return None
    if game.outcomes.get(game.rolls[name]):
        hint = "put these lines under `extend turn:`, which can use the turn's names"
        raise UnclearError(f"`{match[0]}` is known only in the turn", {}, hint)
    context.additions.remembered.add(name)
    return f"last_{name}"


def when_rolled(match: Match, context: Context) -> str | None:
    """A rule that runs straight after the turn's roll. Its first line becomes the `if` that is put there."""
    if not context.game.rolls:
        return None
    if match["what"]:
        try:
            inner = re.match(r"(?:you rolled )(?P<what>.*)", f"you rolled {match['what']}")
            assert inner
            rolled(inner, context)
        except UnclearError as error:
            start = f"{match['rule']} when the dice are rolled if"
            error.readings = {means: f"{start} {test}:" for means, test in error.readings.items()}
            raise
    tests = [f"you rolled {match['what']}"] * bool(match["what"]) + [f"({match['test']})"] * bool(match["test"])
    context.additions.after_roll = match["rule"]
    return f"if {' and '.join(tests) or 'yes'}:"


def when_true(match: Match, context: Context) -> str:
    """A test is no event, so the author must say when it is made."""
    events = {"after each turn": "a turn ends", "before each turn": "a turn starts"}
    readings = {
        f"a test {means}": f"{match['lead']} when {event} if {match['test']}:" for means, event in events.items()
    }
    raise UnclearError("this does not say when the test is made", readings)


def named_rule(match: Match, context: Context) -> str:
    """A rule with no name is named after its event."""
    name = "_".join(re.findall(r"\w+", re.sub(r"\b(?:a|the)\b", "", match["event"].lower())))
    return f"rule {f'when_{name}'[: limits.NAME_CHARACTERS]} when {match['event']}:"


def loses_game(match: Match, context: Context) -> str:
    """The loser is out, and a player who is left alone wins."""
    who = match["who"]
    if context.game.first(r"(every ?(?:player|body|one)) wins\b.*"):
        raise unclear(match, {"all lose together": "nobody wins", "only that player is out": f"{who} is out"})
    ending = "\nend the turn" * (who.lower() == "you" and not context.declaration.startswith("setup"))
    return f"{who} is out\nif the count of players is 1:\n    every player wins{ending}"


def team_wins(match: Match, context: Context) -> str:
    """All who have the same `team` as a player."""
    team = f"{match['whose']} team"
    if not context.game.declares("team"):
        raise UnclearError("this game has no teams", {}, "declare them, as in `teams: red and green, blue and yellow`")
    if re.search(r"\bits?\b", team):
        return f"let winning_team be {team}\nevery player where its team is winning_team wins"
    return f"every player where its team is ({team}) wins"


def wins_for_team(match: Match, context: Context) -> str | None:
    """In a game with a `teams` line, whoever wins does so for their team."""
    who = match["who"]
    if not context.game.first(r"(teams)\b.*") or "team" in who or who.lower() in ("nobody", "every player"):
        return None
    if who.lower().startswith("every ") or " with the " in who:
        winners = bracketed(f"a {who.partition(' ')[2]}")
        mate = f"there is a player where it is {winners} and its team is member's team"
        return f"every player as member where ({mate}) wins"
    return f"{owned(who, 'team')} wins"


def teams(match: Match, context: Context) -> str | None:
    """The attribute `team`, which numbers the teams from 1."""
    text = match["teams"]
    separator = r" (?:vs\.?|versus|against) " if re.search(r" (?:vs\.?|versus|against) ", text) else ", "
    groups = [re.split(r" and | \+ |, ", group) for group in re.split(separator, text)]
    if len(groups) < 2:
        return None
    value = "0 - its number"  # A player in no team plays alone.
    for number, members in reversed(list(enumerate(groups, 1))):
        tests = " or ".join(f"it is {f'player.{each}' if each.isdigit() else each}" for each in members)
        value = f"({number} if {tests} otherwise {value})"
    return f"a player's team is {value}"


def repeats_up_to(match: Match, context: Context) -> str:
    """A limit on a loop may or may not let the player stop sooner."""
    loop = f"repeat {match['n']} times:"
    offer = '\n    choose one:\n        "go on":\n            do nothing\n        "stop":\n            stop repeating'
    raise unclear(match, {"going on until something ends it": loop, "a choice to stop sooner": loop + offer})


def may(match: Match, context: Context) -> str:
    """The block is offered under the words of its first line, if that says what is done."""
    first = context.first_in_block
    label = "yes" if not first or re.search(r'[:"`]|^(?:let|find|explain|pass$)\b', first, re.IGNORECASE) else first
    return f"choose one:\n    `{label}`:\n        {BLOCK}\n    `pass`:\n        do nothing"


def rolls_several(match: Match, context: Context) -> str | None:
    """A roll for each name."""
    names = re.split(r",? and |, ", match["names"])
    if len(names) != int(match["n"]):
        return None
    die = "the die" if match["die"].lower() == "dice" and not context.game.declares("dice") else match["die"]
    return "\n".join(f"roll {die} as {name}" for name in names)


def after_rounds(match: Match, _: Context) -> str:
    """A rule for the end of one round, with a counter of its own to tell which round that is."""
    name, count = match[1], match[2] or match[3] or match[4]
    return (
        f"counter {name}_rounds = 0\nrule {name} when a round ends:\n"
        f"    add 1 to {name}_rounds\n    if {name}_rounds is {count}:\n        ..."
    )
