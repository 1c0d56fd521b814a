"""What the table shows, measured on the page at the sizes of a phone and a laptop."""

import pytest

import rulesrun
from support.browser import LAPTOP, PHONE, first_link, settled
from support.games import ROOT
from support.tables import advance, answer, serving, table_at

# Whether the middle of each element is on the screen, with nothing over it.
ALL_IN_VIEW = """all => all.length > 0 && all.every((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


def table_of(name, players=2, seed=3, folder="games"):
    table = table_at(rulesrun.load(ROOT / f"{folder}/{name}.rules", players=players), seed=seed)
    advance(table)
    return table


def sizes(page, selector, side):
    return page.eval_on_selector_all(selector, f"all => all.map((each) => each.getBoundingClientRect().{side})")


def take(table, *labels):
    for label in labels:
        table.take(next(action for action in table.state.actions() if table.state.label(action) == label))


@pytest.mark.parametrize(("name", "dice"), [("cant_stop", 4), ("zombie_dice", 3)])
def test_a_second_roll_shows_its_own_dice_only(name, dice, visit):
    table = table_of(name, folder="tests/release/rules/v1/language/games")  # These roll single dice, not a handful.
    while "roll again" not in map(table.state.label, table.state.actions()):
        answer(table)
    with serving(table) as server:
        page, before = visit(first_link(server), PHONE), len(table.states)
        settled(page)
        page.evaluate("""() => {
            window.most = 0;
            const count = () => (most = Math.max(most, document.querySelectorAll(".dial:not([hidden]) svg").length));
            new MutationObserver(count).observe(document.getElementById("dials"), { childList: true, subtree: true });
        }""")
        page.tap(".choice >> text=roll again")
        settled(page)
        assert (table.state.turns, page.evaluate("most")) == (1, dice)
        steps = zip(table.states[before:], table.states[before + 1 :], strict=False)
        labels = [state.label(after.history[-1]) for state, after in steps if state.is_chance]
        shown = page.eval_on_selector_all(".dial:not([hidden]) > div", "all => all.map((each) => each.ariaLabel)")
        sides = [side for label in shown for side in label.partition(": ")[2].split(", ")]
        assert sorted(sides) == sorted(labels[-dice:])


def test_the_columns_of_cant_stop_are_numbered_by_their_sums(visit):
    table = table_of("cant_stop")
    take(table, "1", "1", "6", "6", "1, 1")
    with serving(table) as server:
        page = visit(first_link(server) + "board.svg")
        numbers = page.eval_on_selector_all("text", "all => all.map((each) => [each.getBBox().y, each.textContent])")
    top = min(y for y, _ in numbers)
    assert sorted(int(text) for y, text in numbers if y == top) == list(range(2, 13))
    runners = [table.game.spaces[piece.space] for piece in table.state.view().pieces if piece.space is not None]
    assert [name.replace(" ", "") for name in runners] == ["grid.(8,2)", "grid.(8,12)"]


def test_love_letter_for_four_is_in_view_and_legible_on_a_phone_up_to_the_showdown(visit):
    table = table_of("love_letter", 4)
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        while True:
            state = settled(page)
            prompt = "#caption" if state == "over" else "#choices button"
            assert page.eval_on_selector_all(f"#mats .card:visible, #mats h3, {prompt}", ALL_IN_VIEW)
            fonts = "all => all.map((each) => parseFloat(getComputedStyle(each).fontSize))"
            assert min(page.eval_on_selector_all("#mats .card span, #mats h3", fonts)) >= 11
            if state == "over":
                break
            page.locator(".choice").first.dispatch_event("click")
        view = table.state.omniscient_view()
        hands = {card.owner: card.face for card in view.cards if card.pile == "hand" and card.owner not in view.out}
        assert len(hands) > 1
        for seat, face in hands.items():
            hand = page.locator(f".mat:has([data-key='seat:{seat}']) .pile").first
            assert hand.locator(".card.face").get_attribute("title").startswith(face)
        assert page.locator(".common .card.face").count() == 0


def test_a_stack_of_discards_shows_its_top_card_until_it_is_spread(visit):
    table = table_of("last_card")
    while len(discards := [card.face for card in table.state.view().cards if card.pile == "discards"]) < 8:
        answer(table)
    with serving(table) as server:
        page = visit(first_link(server), LAPTOP)
        settled(page)
        assert page.locator(".stack .card.face:visible").get_attribute("title") == f"{discards[-1]} card"
        page.click(f"text=discards ({len(discards)})")
        assert page.locator(".stack .card.face:visible").count() > 4


def test_snow_whites_pawns_and_hand_are_large_enough_on_a_phone(visit):
    table = table_at("snow_white", seed=3)
    advance(table)
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        settled(page)
        assert min(sizes(page, "[data-piece]", "height")) >= 22
        assert min(sizes(page, ".own .card", "width")) >= 44
        assert page.eval_on_selector_all(".own .card, .choice", ALL_IN_VIEW)


def test_whites_turn_is_marked_in_a_dark_colour(visit):
    table = table_at("othello", "random,human")
    with serving(table) as server:
        page = visit(first_link(server), LAPTOP)
        settled(page)
        assert page.inner_text(".mat.active h3") == "White"
        assert page.eval_on_selector(".mat.active", "mat => getComputedStyle(mat).borderColor").startswith("rgb(38, 38")
