"""A set is picked by tapping its things, and then confirmed."""

from support.browser import first_link, settled
from support.games import ROOT
from support.tables import serving, table_at


def test_cards_are_tapped_put_back_and_confirmed(visit):
    table = table_at(ROOT / "tests/language/sets_of_cards.rules")
    with serving(table) as server:
        page = visit(first_link(server))
        settled(page, "asking")
        assert page.inner_text("#caption") == "Choose 3 cards to put in the heap"
        for nth in (0, 1, 4):
            assert page.is_disabled(".confirm")
            page.locator(".pickable").nth(nth).click()
        page.locator(".pickable").nth(1).click()
        assert page.is_disabled(".confirm")
        page.locator(".pickable").nth(2).press("Enter")
        page.click(".confirm")
        settled(page, "over")
        assert [each.face for each in table.state.view().cards if each.pile == "heap"] == [
            "hearts 1",
            "hearts 3",
            "joker",
        ]


def test_dice_are_tapped_to_keep_them(visit):
    table = table_at("yahtzee", "human")
    with serving(table) as server:
        page = visit(first_link(server))
        settled(page, "asking")
        page.click(".choice")
        page.locator("#dials .pickable").nth(4).click()
        before, highest = table.state, table.state.view().dice[0][1][-1]
        page.click(".confirm")
        page.wait_for_selector(f"#story :text('chooses {highest}, then rolls')")
        assert len(table.state.history) - len(before.history) == 1 + 4
