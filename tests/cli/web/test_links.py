"""Links are chosen by pointing at them, and are drawn once they are closed."""

from support.browser import LAPTOP, PHONE, first_link, settled
from support.games import game_of
from support.tables import advance, serving, table_at

PAIRS = """
game "Pairs of walls"
players 1
board:
    grid 3 by 3
turn:
    choose an open link from (a space where its column is 1) going south
    close the link
    close every link from the link going east by 1
"""
FIRST = ".link.lit .reach >> nth=0"
SHOWN = "all => all.filter((each) => getComputedStyle(each).opacity > 0).length"


def test_pointing_shows_the_whole_wall_and_a_click_puts_it_up(visit):
    advance(table := table_at(game_of(PAIRS), seed=1))
    with serving(table) as server:
        page = visit(first_link(server), LAPTOP)
        settled(page)
        assert page.eval_on_selector_all(".preview", SHOWN) == 0
        page.hover(FIRST)
        assert page.eval_on_selector_all(".preview", SHOWN) == 2
        page.click(FIRST)
        page.wait_for_function("() => document.querySelectorAll('[data-link]').length >= 2")


def test_a_finger_taps_once_to_see_and_again_to_confirm(visit):
    advance(table := table_at(game_of(PAIRS), seed=1))
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        settled(page)
        page.tap(FIRST)
        assert page.eval_on_selector_all(".preview", SHOWN) == 2
        assert not table.state.history
        page.tap(FIRST)
        page.wait_for_function("() => document.querySelectorAll('[data-link]').length >= 2")
