"""A strategy may read what its seat knows, and nothing else, by however long a way round."""

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile

GAME = """\
game "Peek"
players 2: red, blue
cards tile: trap+1 x 3, gold+2 x 6
pile deck, in order, seen by nobody
pile table
pile hand per player, seen by its owner
pile stash per player, seen by nobody
counter bid per player = 0, seen by its owner
counter fate = 0, seen by nobody
counter coins per player = 0
die d6: 1 to 6
board:
    path lane: 1 to 3
a tile is rich if it is gold
a tile is plainly_rich if it is known and it is gold
a tile is seen if it is known
a player's worth is the total number of tiles in its hand
a prize is a gold tile
setup:
    shuffle every tile
turn:
{before}
    choose one:
        "go":
            you win
        "stay":
            do nothing
strategy sly:
    in turn:
        prefer "go" if {test}
"""


def load(test, *before):
    lines = "\n".join(f"    {line}" for line in before or ["do nothing"])
    return RuleFile.from_text(GAME.format(test=test, before=lines), "mine.rules").rules()


TOP = "find the top tile in deck as peeked"
SECRET_ROLL = ["let far be 0", "choose an opponent", "acting as the opponent in secret:", "  roll d6 as pips"]

FAIR = [
    ["there is a gold tile in your hand"],
    ["there is a gold tile in table"],
    ["there is a known gold tile"],
    ["there is a gold faceup tile in deck"],
    ["there is a gold tile where it is known"],
    ["there is a tile where it is gold and it is known"],
    ["there is a tile where it is not known or it is gold"],
    ["there is a tile where it is rich and it is in your hand"],
    ["there is a gold tile of yours in your hand"],
    ["there is a seen rich tile"],
    ["there is a plainly_rich tile"],
    ["there is a known prize"],
    ["there is a prize in your hand"],
    ["(the count of tiles in an opponent's hand) > 2"],
    ["(the highest number of tiles in your hand) > 1"],
    ["your worth > 2"],
    ["your bid > 2"],
    ["there is a player where it is you and its bid > 2"],
    ["there is an opponent where its coins > 2"],
    ["peeked is known and peeked is gold", TOP],
    ["(peeked's number if peeked is known otherwise 0) > 1", TOP],
    ["peeked is gold", TOP, "show peeked to you"],
    ["peeked is gold", TOP, "move peeked to your hand"],
    ["the tile is gold", "choose a tile in your hand"],
    ["mine > 1", "let mine be your bid"],
    ["pips > 1", "roll d6 as pips"],
    ["far > 1", "let far be 0", "acting as you in secret:", "  roll d6 as pips", "  set far to pips"],
]

UNFAIR = [
    ["there is a gold tile in deck"],
    ["there is a gold tile in your stash"],
    ["there is a gold tile in an opponent's hand"],
    ["there is a tile where it is known or it is gold"],
    ["there is a tile where it is not known and it is gold"],
    ["there is a tile where it is gold and there is a known tile"],
    ["there is a tile where its face is gold"],
    ["there is a rich tile"],
    ["there is a prize"],
    ["(the total number of tiles in deck) > 1"],
    ["there is an opponent where its worth > 2"],
    ["there is an opponent where its bid > 2"],
    ["fate > 2"],
    ["peeked is gold", TOP],
    ["peeked is gold", TOP, "show peeked to every opponent"],
    ["peeked is gold", TOP, "show peeked to you", "shuffle deck"],
    ["peeked is gold", TOP, "move peeked to your stash"],
    ["value > 1", TOP, "let value be peeked's number + 1"],
    ["far > 1", "let far be 0", "if fate > 1:", "  set far to 2"],
    ["far > 1", "let far be 0", "for each gold tile in deck:", "  add 1 to far"],
    ["far > 1", "let far be 0", "let near be 0", "repeat 2 times:", "  set far to near", "  set near to fate"],
    ["far > 1", *SECRET_ROLL, "  set far to pips"],
    ["the tile is on lane.1", "find a trap tile where it is not spare"],
]


@pytest.mark.parametrize("case", FAIR, ids="; ".join)
def test_what_a_seat_knows_may_be_read(case):
    assert len(load(*case).strategies[0].preferences) == 1


@pytest.mark.parametrize("case", UNFAIR, ids="; ".join)
def test_a_secret_stops_the_game_from_loading(case):
    with pytest.raises(RulesError, match="the strategy `sly` reads a secret"):
        load(*case)


@pytest.mark.parametrize(("argument", "fair"), [("a tile in your hand", True), ("a tile in deck", False)])
def test_secrets_pass_into_procedures(argument, fair):
    text = GAME.format(test="yes", before=f"    choose {argument}\n    do weigh(the tile)") + (
        '    in weigh:\n        prefer "keep" if the tile is gold\n'
        'to weigh(a tile):\n    choose one:\n        "keep":\n            do nothing\n'
    )
    assert fair == all(each.severity == "warning" for each in RuleFile.from_text(text).check())


@pytest.mark.parametrize("case", [UNFAIR[0], UNFAIR[7], UNFAIR[11], UNFAIR[21]], ids="; ".join)
def test_the_messages(case, snapshot):
    with pytest.raises(RulesError) as raised:
        load(*case)
    assert render_diagnostics(raised.value.diagnostics, raised.value.sources) == snapshot
