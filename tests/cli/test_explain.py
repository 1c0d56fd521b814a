"""`rulesrun explain`."""

from html.parser import HTMLParser

from support.command import cli

HOSTILE = """
game "<script>alert(1)</script> \u202eevil"
players 2
turn:
    explain "1. <img src=x onerror=y> [a](http://b) *c*"
    you win
"""


def test_it_follows_the_players_and_options():
    status, out, _ = cli("explain", "forest", "--players", 3, "--set", "clues=2")
    text = " ".join(out.split())
    assert status == 0
    assert all(each in text for each in ("for 3 players", "2-piece puzzle", "purple, red and then green"))


def test_a_space_has_its_picture_or_else_its_symbol(tmp_path):
    assert "🍎 Poison apple." in cli("explain", "snow_white")[1]
    rules = tmp_path / "v.rules"
    rules.write_text('variant "V" of "snow_white"\nreplace drawing:\n    symbol apple: heart\n', encoding="utf-8")
    assert "♥ Poison apple." in cli("explain", rules)[1]


def test_the_authors_text_stays_text(tmp_path):
    rules = tmp_path / "g.rules"
    rules.write_text(HOSTILE, encoding="utf-8")
    for name in ("g.html", "g.md", "g.txt"):
        assert cli("explain", rules, "-o", tmp_path / name)[0] == 0
        assert "\u202e" not in (tmp_path / name).read_text(encoding="utf-8")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((tmp_path / "g.html").read_text(encoding="utf-8"))
    assert not {"script", "img"} & set(tags)
    assert "1. <img src=x onerror=y> [a](http://b) *c*" in texts
    assert r"1\. \<img src=x onerror=y\> \[a\](http\://b) \*c\*" in (tmp_path / "g.md").read_text(encoding="utf-8")


def test_the_page_holds_its_board_and_fetches_nothing(tmp_path):
    assert cli("explain", "snow_white", "-o", tmp_path / "r.html")[0] == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert 'src="data:image/svg+xml;base64,' in page
    assert "http:" not in page
    assert "https:" not in page


def test_the_rules_are_not_overwritten_and_an_unknown_format_is_refused(tmp_path):
    rules = tmp_path / "g.txt"
    rules.write_text(HOSTILE, encoding="utf-8")
    assert cli("explain", rules, "-o", rules)[0] == 1
    assert rules.read_text(encoding="utf-8") == HOSTILE
    status, _, errors = cli("explain", "pig", "-o", tmp_path / "r.pdf")
    assert status == 2
    assert ".md or .html or .txt" in errors
