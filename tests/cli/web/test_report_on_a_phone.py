"""The report's page, measured in a browser at the width of a phone."""

import rulesrun
from support.browser import PHONE

SMALLEST_LABEL = (
    "all => Math.min(...all.map((each) => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a))"
)


def test_the_labels_of_the_board_can_be_read_and_the_page_does_not_slide(browser):
    context = browser.new_context(**PHONE)
    page = context.new_page()
    page.set_content(rulesrun.report(rulesrun.load("snakes"), games=100, seed=1).html)
    assert 9.5 <= page.eval_on_selector_all(".pictures text", SMALLEST_LABEL) < 12
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.check("#board input")
    assert page.locator("#board svg").bounding_box()["width"] == PHONE["viewport"]["width"]
    context.close()
