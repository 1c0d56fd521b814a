"""What a table shows beside a seat's view, and what it leaves out."""

import pytest

from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.viewpoint import Viewpoint
from support.tables import advance, answer, table_at


@pytest.fixture
def seated(tmp_path):
    def seated(text, seats):
        (tmp_path / "t.rules").write_text(f'game "T"\n{text}')
        advance(table := table_at(tmp_path / "t.rules", seats))
        return table, *(Viewpoint(table, ComponentStyles(table.game), seat) for seat in table.humans)

    return seated


def test_cards_shown_to_you_lie_faceup_for_you_alone_and_only_for_a_while(seated):
    table, first, second = seated(
        "players 2\ncards card: 1 to 4\npile hand per player, seen by its owner\ncounter shown = no\n"
        "setup:\n    shuffle every card\n    deal every card among every hand\n"
        "turn:\n    if not shown:\n        show your opponent's hand to you\n        set shown to yes\n"
        "    choose a player\n",
        "human,human",
    )

    def faceup(view, seat):
        return [cards.face is not None for cards in view.scene().mats[seat].piles[0][1]]

    assert (faceup(first, 2), faceup(second, 1)) == ([True, True], [False, False])
    for _ in range(3):
        answer(table, min)
    assert faceup(first, 2) == [False, False]


def test_counters_that_are_unspoken_or_never_seen_are_left_off_and_a_pot_is_on_the_table(seated):
    _, view = seated(
        "players 1\nboard:\n    spaces hole: 1 to 2\ncounter code per space = 3, seen by nobody\n"
        "counter guess per space = 0\ncounter tries = 0, unspoken\n"
        "turn:\n    let pot be 1\n    add 2 to pot\n    set hole.1's guess to 4\n    choose a space\n"
        "    add pot to tries\n",
        "human",
    )
    assert view.scene().counts == {0: ["g:4"]}
    assert view.scene().mats[0].notes == [("pot", "3")]


def test_the_score_is_on_each_mat():
    advance(table := table_at("othello", "human,human"))
    answer(table, min)
    view = Viewpoint(table, ComponentStyles(table.game), 1)
    assert [mat.notes for mat in view.scene().mats[1:]] == [[("discs", "4")], [("discs", "1")]]
    assert view.scoreboard().scores == [4, 1]
