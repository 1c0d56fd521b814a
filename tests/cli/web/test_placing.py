"""A shape is taken from a tray, turned, and placed by pointing."""

from support.browser import LAPTOP, PHONE, first_link, pieces_on, settled
from support.tables import serving, table_at


def space(row, column):
    return (row - 1) * 14 + column - 1


def preview_size(page):
    box = page.locator(".ghost").bounding_box()
    return round(box["width"] / box["height"], 1)


def test_the_preview_turns_and_follows_the_mouse(visit):
    table = table_at("blokus_duo", "human,human")
    with serving(table) as server:
        page = visit(first_link(server), LAPTOP)
        settled(page, "asking")
        assert page.locator(".tray button").count() == page.locator(".mat.own .shaped").count() == 21
        page.click('.tray [title="three"]')
        assert preview_size(page) > 2
        assert page.is_disabled("[data-name=Flip]")
        page.keyboard.press("r")
        assert preview_size(page) < 0.5
        page.click(f'[data-fits="{space(12, 10)}"]')
        page.wait_for_function("() => document.querySelectorAll('[data-piece]').length === 3")
        assert pieces_on(page) == [space(10, 10), space(11, 10), space(12, 10)]


def test_on_a_phone_one_tap_previews_and_the_next_places(visit):
    table = table_at("blokus_duo", "human,human")
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        settled(page, "asking")
        page.tap('.tray [title="elbow"]')
        page.tap("[data-name=Turn]")
        page.tap(f'[data-fits="{space(11, 10)}"]')
        assert table.state.turns == 1
        page.tap(f'[data-fits="{space(11, 10)}"]')
        page.wait_for_function("() => document.querySelectorAll('[data-piece]').length === 3")
        assert pieces_on(page) == [space(10, 10), space(10, 11), space(11, 10)]
