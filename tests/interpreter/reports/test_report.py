"""What a report finds, and the page that tells it."""

import json
import re
from collections import Counter
from html.parser import HTMLParser

import pytest

from rulesrun import load, report
from support.coins import one_turn
from support.games import BUNDLED, game_of


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)

    def check(self):
        """It stands alone, and every reference leads to one place inside it."""
        ids = Counter(value for name, value in self.attributes if name == "id")
        assert max(ids.values()) == 1
        links = [value for name, value in self.attributes if name in ("href", "xlink:href", "src")]
        links += re.findall(r"url\((.*?)\)", " ".join(value for _, value in self.attributes))
        assert [link for link in links if link != "data:," and not (link[0] == "#" and link[1:] in ids)] == []
        assert (self.tags["script"], self.tags["img"], self.tags["style"]) == (0, 0, 1)
        assert not re.search(r"\b(None|nan|inf)\b(?! was found)", self.text)
        return self


def answers(result):
    return {finding.topic: finding.answer for finding in result.findings}


@pytest.fixture(scope="module")
def snow_white():
    return report(load("snow_white"), games=20_000, search_games=2, playouts=0, seed=1, jobs=1)


def test_happy_wins_snow_white_most_often(snow_white):
    shares = {piece.name: piece.win_share.value for piece in snow_white.game.pieces}
    assert (shares["Happy"], shares["Sneezy"]) == pytest.approx((0.192, 0.117), abs=0.008)
    assert answers(snow_white)["pieces"] == "Happy wins most often"
    assert (
        snow_white.verdict
        == "With sensible play: fair, as far as can be told; about 48 turns. Luck and skill both count."
    )
    assert [skill.bot for skill in snow_white.game.skills] == ["random", "loyal", "search:200"]
    assert snow_white.game.skills[1].win_share.value == pytest.approx(0.66, abs=0.04)
    assert [len(seating.seats) for seating in snow_white.game.seatings] == [2, 3, 4]


def test_the_page_stands_alone_and_has_the_verdict_first(snow_white):
    page = Page(snow_white.html).check()
    assert page.tags["svg"] == 10  # Four tables, length, skill, pieces, the board, its heat and the wheels.
    assert page.text.index("Happy wins most often") < page.text.index("2 players, guessing Fair")
    assert "rulesrun report snow_white --players 2 --games 20000 --search-games 2 --seed 1" in page.text
    assert json.loads(json.dumps(snow_white.to_dict(), allow_nan=False))["game"]["pieces"][0]["name"] == "Happy"


HOSTILE = """
game "<script>alert(1)</script> {{ 7 * 7 }}"
about "</style><img src=x onerror=alert(1)> url(#x)"
players 2
pieces runner: Hare, Tortoise
die d4: 1 to 4
board:
    path lane: 1 to 2
turn:
    roll d4 as pips
    if pips is 1:
        move Hare to lane.2
    move Tortoise to lane.2
rule home when a runner lands on lane.2:
    you win
rule idle when a runner lands on lane.1:
    you win
"""


def test_the_users_words_stay_text():
    result = report(game_of(HOSTILE), games=2000, playouts=0, seed=1)
    page = Page(result.html).check()
    assert page.text.count("<script>alert(1)</script> {{ 7 * 7 }}") == 2  # The title and the heading.
    assert "</style><img src=x onerror=alert(1)>" in page.text
    assert answers(result) == {
        "seats": "Not fair",
        "length": "1 turn",
        "skill": "All luck",
        "choices": "No choices",
        "pieces": "Tortoise wins most often",
        "rules": "One rule is never used",
        "stalls": "Every game ends",
    }
    assert result.game.landings == {"lane.1": 0, "lane.2": 1}


GUESS = """choose one:
    "right":
        if pips <= {}:
            {}
    "wrong":
        if pips <= {}:
            {}
{}"""
WISE = 'strategy wise:\n    in turn:\n        prefer "right"'


@pytest.mark.parametrize(
    ("right", "wrong", "answer"),
    [
        (6, 5, "Mostly luck"),
        (8, 2, "Luck and skill both count"),
        (10, 0, "Skill counts for a lot"),
        (5, 5, "No gain from skill found"),
    ],
)
def test_luck_against_skill_for_players_on_one_side(right, wrong, answer):
    game = one_turn(GUESS.format(right, "every player wins", wrong, "every player wins", "nobody wins"), 2, WISE)
    result = report(game, games=50_000, search_games=0, playouts=0, seed=1)
    assert answers(result)["skill"] == answer
    assert answers(result)["seats"].endswith("with sensible play")
    assert result.findings[0].detail.endswith(f"only guess, {5 * (right + wrong)}% of games are won.")
    assert [skill.win_share.value for skill in result.game.skills] == pytest.approx(
        [(right + wrong) / 20, right / 10], abs=0.02
    )


def test_a_skilled_bot_takes_every_seat_in_turn():
    # Only the first seat ever chooses: the wise bot always wins there, and half the time in the other.
    game = one_turn(GUESS.format(10, "you win", 0, "you win", "player.2 wins"), 2, WISE)
    result = report(game, games=20_000, search_games=100, playouts=0, seed=1, jobs=1)
    assert [skill.win_share.value for skill in result.game.skills] == pytest.approx([0.5, 0.75, 0.75], abs=0.08)
    assert answers(result)["seats"] == "Not fair with sensible play"
    assert (result.game.decisions, result.game.choices) == (1, 1)


def test_stalls_come_with_a_way_to_watch_one():
    result = report(one_turn("if pips <= 3:\n    you win", head="limit 2 turns"), games=20_000, seed=1)
    assert answers(result)["stalls"] == "Some games never end" and result.game.side.draws.value == 0
    assert result.game.side.stalls[0].replay in Page(result.html).check().text


def test_a_game_that_never_ends_still_has_a_page():
    result = report(one_turn("if pips > 10:\n    you win", head="limit 2 turns"), games=50, seed=1)
    assert result.verdict == "Nobody wins. Length unknown. All luck."
    Page(result.html).check()


def test_a_variant_for_other_players_is_set_against_its_base():
    result = report(
        game_of('variant "For three" of "tic_tac_toe"\nreplace players 3'), games=500, search_games=0, seed=1
    )
    assert result.verdict.endswith("That is for 3 players against 2.")
    assert (result.base.side.players, result.game.side.players) == (2, 3)
    assert "Base game:" in Page(result.html).check().text


@pytest.mark.slow
def test_spinning_the_wheels_takes_away_happys_lead():
    result = report(load("snow_white_fair_wheels"), games=20_000, search_games=0, playouts=0, seed=1)
    assert "Happy makes the winning move less often (19% to 1" in result.verdict
    assert [piece.win_share.value for piece in result.game.pieces] == pytest.approx([1 / 7] * 7, abs=0.008)
    assert answers(result)["pieces"] == "No piece stands out"


@pytest.mark.slow
@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_bundled_game_has_a_page(path):
    Page(report(load(path), games=200, search_games=0, seed=1).html).check()
