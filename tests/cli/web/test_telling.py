"""What the page says: its questions, the score, the ending and how to play."""

import random
import re
from collections import Counter

import pytest

import rulesrun
from support.browser import LAPTOP, PHONE, first_link, settled
from support.games import ROOT
from support.tables import advance, answer, serving, table_at

GAMES = ROOT / "games"


def played_until(game, is_ready, seats="human,random"):
    """The first table, over some seeds, at which the person's turn comes with something true."""
    for seed in range(1, 40):
        table, luck = table_at(game, seats, seed), random.Random(seed)
        advance(table)
        while not is_ready(table.state) and not table.state.is_over:
            answer(table, luck.choice)
        if is_ready(table.state):
            return table
    raise AssertionError("no game came to that")


def watch_captions(page):
    page.evaluate("""() => {
        window.captions = [];
        const note = (changes) => captions.push(...changes.flatMap((each) => [...each.addedNodes]).map((n) => n.data));
        new MutationObserver(note).observe(document.getElementById("caption"), { childList: true });
    }""")


def discs(table):
    owners = Counter(piece.owner for piece in table.state.view().pieces if piece.space is not None)
    return [owners[1], owners[2]]


def seeds(table):
    """Each side's store and pits."""
    held = [(table.game.spaces[each.holder], each.value) for each in table.state.view().counters]
    return [sum(value for space, value in held if side in space) for side in ("south", "north")]


def points(table):
    """The winner has the rolls of the last turn besides what was banked."""
    state = table.state
    steps = zip(table.states, state.history, strict=False)
    pot = sum(int(at.label(action)) for at, action in steps if at.is_chance and at.turns == state.turns)
    return [each.value + pot * (each.holder in state.winners) for each in state.view().counters]


@pytest.mark.parametrize(("name", "count"), [("othello", discs), ("kalah", seeds), ("pig", points)])
def test_the_ending_shows_the_true_score(name, count, visit):
    table = played_until(name, lambda state: state.is_over and state.winners)
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        settled(page, "over")
        for seat, score in enumerate(count(table), 1):
            assert page.inner_text(f".score[data-seat='{seat}'] b") == str(score)
            assert page.inner_text(f".mat:has([data-key='seat:{seat}']) .note b") == str(score)
        assert page.locator(".spare").count() == 0


def test_the_scoreboard_follows_the_game(visit):
    with serving(table_at("othello", "human,human")) as server:
        page = visit(server.links["All at one screen"], LAPTOP)
        settled(page)
        assert page.locator(".score").all_inner_texts() == ["Black 2", "White 2"]
        page.click(".choice")
        settled(page)
        assert page.locator(".score").all_inner_texts() == ["Black 4", "White 1"]


@pytest.mark.parametrize(
    ("script", "question"),
    [
        ("shove", r"shows (\w[\w ]+)\. To which free apple will you send \1\?"),
        ("magic_mirror", "Which token will you show to everybody"),
        ("poison_apple", "With whom will you swap a token"),
    ],
)
def test_snow_white_says_what_a_choice_does(script, question, visit):
    table = played_until(rulesrun.load("snow_white", players=3), lambda at: at.stop and at.stop.script == script)
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        settled(page, "asking")
        assert re.search(question, page.inner_text("#caption"))


def test_a_bots_target_is_named_as_its_move_is_acted_out(visit):
    table = table_at(rulesrun.load(GAMES / "love_letter.rules", players=4), seed=3)
    with serving(table) as server:
        page = visit(first_link(server), PHONE)
        watch_captions(page)
        while settled(page) == "asking":
            page.locator(".choice").first.dispatch_event("click")
        said = page.evaluate("captions")
    steps = zip(table.states, table.state.history, strict=False)
    targets = [(at.seat, at.label(action)) for at, action in steps if at.seat in (2, 3, 4)]
    targets = [(seat, label) for seat, label in targets if label.startswith("Player") and len(label) == 8]
    assert targets
    for seat, target in targets:
        assert any(re.search(f"Player {seat} .*{target}", text) for text in said)


def test_a_bid_is_asked_a_part_at_a_time_and_a_call_is_summed_up_once(visit):
    table = table_at(rulesrun.load(GAMES / "liars_dice.rules", players=3), "human,human")
    with serving(table) as server:
        first, second = visit(server.links["Player 1"], PHONE), visit(server.links["Player 2"], LAPTOP)
        settled(first, "asking")
        assert first.locator(".choice").all_inner_texts() == list("123456789")
        first.tap(".choice >> text=2")
        first.tap("button:text-is('Back')")
        first.tap(".choice >> text=9")
        assert first.locator(".choice").all_inner_texts() == list("123456")
        first.locator(".choice >> text=5").dispatch_event("click")
        settled(second, "asking")
        assert {each.name: each.value for each in table.state.view().counters}.items() >= {
            ("quantity", 9),
            ("value", 5),
        }
        watch_captions(second)
        second.click(".choice >> text=liar")
        second.wait_for_selector("text=Waiting for Player 1")
        said = [text for text in second.evaluate("captions") if not re.search("^Waiting|is playing", text)]
        called, summed_up, *next_turn = said
        assert "liar" in called
        assert "Player 1 loses a die" in summed_up
        assert next_turn == ['Player 1 chooses "raise"']


def test_the_card_and_the_rules_say_how_to_play_in_english(visit):
    with serving(table_at("forest")) as server:
        page = visit(first_link(server), LAPTOP)
        settled(page)
        assert {"The aim", "A turn"} <= set(page.locator("#card h3:visible").all_inner_texts())
        assert "win" in page.inner_text("#card")
        page.click("text=All the rules")
        assert "How it ends" in page.inner_text("#rulebook")
        assert "_" not in page.inner_text("#rulebook")
