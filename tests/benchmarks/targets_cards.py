"""The rows of targets.py for card games, and for bots that forget."""

from functools import partial

from measuring import RULES, Row, against_release, openspiel, ours, race, ratio
from targets_boards import compiling, searching, telling

import rulesrun
from rulesrun.interpreter.runtime.tallies import TallySpec
from rulesrun.interpreter.simulation.jobs import Job

# OpenSpiel plays one deal of each. These are the floor and the goal.
PEERS = {"hearts": (3, 20), "gin_rummy": (5, 20)}
LARGE = ("blackjack", "farkle", "gin_rummy", "hanabi", "hearts", "last_card", "love_letter", "market", "yahtzee")
FORGETTING = {"memory": "remember", "forest": "careful"}
FEWEST_GAMES = {"memory": 60, "forest": 300}  # Enough to hold several that are left to Python.


def against_openspiel(name):
    return ratio(ours(rulesrun.load(name, options={"hands": 1})), openspiel(name))


def more_packs():
    """The dearer of two cases: the cards are moved in setup, which is played while compiling, or in a turn."""
    in_setup = (RULES / "many_cards.rules").read_text(encoding="utf-8")
    in_turn = in_setup.replace(
        "    move every card to shoe\nturn:\n", "    do nothing\nturn:\n    move every card to shoe\n"
    )
    return max(
        ratio(*(ours(rulesrun.loads(text, options={"decks": decks})) for decks in (1, 8)))
        for text in (in_setup, in_turn)
    )


def larger_pack():
    """The cost of a game, less that of a game cut short after one turn, divided by the other turns."""
    text, contenders, turns = (RULES / "shed_512.rules").read_text(encoding="utf-8"), {}, {}
    for top in (12, 120):
        sized = text.replace("1 to 128", f"1 to {top}")
        turns[top] = rulesrun.simulate(rulesrun.loads(sized), 5000, seed=1, jobs=1).turns.mean
        contenders[top, "whole"] = ours(rulesrun.loads(sized))
        contenders[top, "setup"] = ours(rulesrun.loads(f"{sized}limit 1 turns\n"))
    best = race(contenders)
    small, large = ((1 / best[top, "whole"] - 1 / best[top, "setup"]) / (turns[top] - 1) for top in turns)
    return large / small


def slowest(name, measure, of_game, floor):
    """A row for the most seconds over the larger bundled card and dice games."""
    return Row(name, measure, lambda: max(map(of_game, LARGE)), floor, at_most=True, unit=" s")


def forgetting(name, faults):
    """The cost of a decision, since a bot that forgets needs more of them to end a game.

    Some games may be left to Python, and cost far more than the rest. So a round is never just a few games.
    """
    game, fewest = rulesrun.load(name, 2), FEWEST_GAMES[name]

    def decisions(bots):
        games_a_second = ours(game, bots=bots)
        each = Job(game, 1, bots, watch=TallySpec(decisions=True)).play(1, fewest).tally.decisions / fewest
        return lambda count: games_a_second(max(fewest, round(count / each))) * each

    return ratio(decisions(FORGETTING[name]), decisions(f"{FORGETTING[name]}:{faults}"), rounds=3)


ROWS = [
    *(
        Row(f"openspiel-{name}", f"A random deal of `{name}`, against OpenSpiel", partial(against_openspiel, name), *to)
        for name, to in PEERS.items()
    ),
    *(
        Row(f"release-{name}", f"Random `{name}`, against the release", partial(against_release, path), 10, 50)
        for name, path in ((name, RULES / f"{name}.rules") for name in ("deck_builder", "shed_512"))
    ),
    Row("release-snow_white", "Random `snow_white`, against the release", partial(against_release, "snow_white"), 2, 5),
    Row("cards-moved", "Cost of moving eight times the cards", more_packs, 12, 8, at_most=True),
    Row("cards-turn", "Cost of a turn with ten times the cards", larger_pack, 3, 1, at_most=True),
    *(
        Row(
            f"{row}-{name}",
            f"Cost of a decision in `{name}` with `{faults}`",
            partial(forgetting, name, faults),
            3,
            1.2,
            True,
        )
        for row, faults in (("forget", "forget=0.3"), ("forget-slip", "forget=0.3:slip=0.1"))
        for name in FORGETTING
    ),
    slowest("cards-compile", "Compiling the slowest card or dice game", compiling, 2),
    slowest("cards-run", "`run --bots random` of the slowest card or dice game, from cold", telling, 3),
    slowest("cards-search", "A decision of `search` in the slowest card or dice game", searching, 0.25),
]
