import random

import pytest

from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.viewpoint import Viewpoint
from support.games import game_of
from support.tables import ORIGINALS, advance, answer, table_at


def seen_from(table, seat=1):
    advance(table)
    return Viewpoint(table, ComponentStyles(table.game), seat)


def keys_in(scene):
    piles = (cards for mat in scene.mats for _, pile in mat.piles for cards in pile)
    spare = (pieces for mat in scene.mats for pieces in mat.spare)
    return {each.key for each in (*scene.pieces, *spare, *piles)} | {f"seat:{mat.seat}" for mat in scene.mats}


@pytest.mark.parametrize("path", ORIGINALS, ids=lambda path: path.stem)
def test_choices_differ_in_their_words_and_point_at_things_on_the_table(path):
    table, luck = table_at(path, "human,human"), random.Random(1)
    views = {seat: seen_from(table, seat) for seat in table.humans}
    assert table.waiting
    while table.waiting and len(table.states) < 100:
        view = views[table.waiting]
        choices = view.question().choices
        assert len({choice.label for choice in choices}) == len(choices)
        assert {key for choice in choices for key in choice.keys if not key.startswith(("space:", "link:"))} <= keys_in(
            view.scene()
        )
        answer(table, luck.choice)
    assert all(beat.text for index in range(len(table.states)) for beat in views[1].animation_steps(index))


def test_the_story_of_the_forest_does_not_say_where_a_tile_lies():
    table, luck = table_at("forest"), random.Random(1)
    view = seen_from(table)
    while table.state.turns < 12:
        answer(table, luck.choice)
    assert "trap" in " ".join(table.state.view(1).story())
    story = [turn.text for turn in view.story()[1:]]
    assert any("uncovers" in text for text in story)
    assert not any(word in text for text in story for word in ("trap", "plain", "Magic"))
    assert not any("column" in text for text in story if "uncovers" in text)
    assert all(card.face is None for cards in view.scene().cards.values() for card in cards)


def test_a_card_is_news_for_one_round_and_the_whole_story_comes_back_at_the_end():
    table = table_at("memory")
    view, luck = seen_from(table), random.Random(1)
    answer(table)
    assert view.scene().cards[0][0].face
    answer(table)
    assert table.state.view(1).counters[0].value == 0
    assert view.scene().cards[0][0].face is None
    assert set(view.recently_shown_faces()) == {0, 1}
    assert "on table 1" in view.story(news=1)[1].text
    answer(table, max)
    assert view.recently_shown_faces() == {}
    assert view.story(news=2)[1].text == "Player 1 uncovers 2 cards."
    while answer(table, luck.choice):
        pass
    assert [str(turn) for turn in view.story()] == table.state.view(1).story()


def test_a_remembered_card_that_moves_is_not_named():
    rules = """
        game "Shells"
        players 1
        cards shell: pea, stone
        board:
            path row: 1 to 3
        setup:
            move the pea shell to row.1
            move the stone shell to row.2
        turn:
            choose a shell
            move the shell to row.3
        """
    table = table_at(game_of(rules))
    view = seen_from(table)
    answer(table)
    assert "pea" in table.state.view(1).story()[1]
    assert "pea" not in str(view.story())


@pytest.mark.parametrize(
    ("choice", "text"),
    [
        ("a number from 1 to 3", "Choose a number"),
        ("a number from 1 to 3 as high_bid", "Choose a number (high bid)"),
        ("a suit", "Choose a suit"),
        ("a player", "Choose a player"),
    ],
)
def test_a_question_is_in_the_authors_words(choice, text):
    game = game_of(f'game "G"\nplayers 2\nkind suit: cups, rods\nturn:\n  choose {choice}\n  you win')
    assert seen_from(table_at(game)).question().text == text
