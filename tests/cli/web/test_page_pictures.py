"""Authors' pictures in the browser."""

from PIL import Image

import rulesrun
from support.browser import first_link, settled
from support.tables import serving, table_at

GAME = """\
game "Pond \u202elive"
players 1
pieces frog
counter flies = 1
board:
    path lane: 1 to 3
    route forward: lane
setup:
    move the frog to lane.1
turn:
    choose a space from the frog going forward by at most 2
    add 1 to flies
    you win
drawing:
    picture frog: "frog.png"
    picture lane.2, flies: "🪷"
    puzzle flies: 3
    highlight lane.3: "The bank"
    ending: "frog.png", "Splash <b>!"
"""


def test_images_puzzles_highlights_and_the_ending_are_shown(visit, tmp_path):
    Image.new("RGB", (12, 12), "green").save(tmp_path / "frog.png")
    (tmp_path / "pond.rules").write_text(GAME, encoding="utf-8")
    with serving(table_at(rulesrun.load(tmp_path / "pond.rules"), "human")) as server:
        page = visit(first_link(server))
        settled(page, "asking")
        assert page.inner_text("#title") == "Pond \ufffdlive"
        assert page.get_attribute("[data-piece] image", "href").startswith("data:image/png;base64,")
        assert page.get_attribute("[data-highlight]", "data-highlight") == "2"
        assert page.get_attribute(".choice .picture", "data-emoji") == "🪷"
        assert page.locator(".puzzle .cover").count() == 2 and not page.locator(".ending").count()
        page.click(".choice")
        settled(page, "over")
        assert page.locator(".puzzle .cover").count() == 1 and page.inner_text(".ending") == "Splash <b>!"
        assert page.evaluate("document.querySelector('.ending img').decode().then(() => true)")
