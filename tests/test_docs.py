"""The manual's examples run, and its links lead somewhere."""

import re
import shutil

import pytest

import rulesrun
from support.games import ROOT
from support.pages import edit_rules, matches, run_page

PAGES = [ROOT / "README.md", *sorted({page.resolve() for page in (ROOT / "docs").glob("*.md")})]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture(autouse=True)
def folder_with_the_games(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "games", tmp_path / "games")
    monkeypatch.chdir(tmp_path)


@every_page
def test_examples(page):
    run_page(page)


@every_page
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    "block",
    [
        'rules\ngame "G"\nplayers 2\nturn:\n    roll nothing as pips',
        "rules-part\nmove move move move",
        "console\n$ rulesrun check no_such_game",
        "console\n$ rulesrun --version\nsomething else",
        "pycon\n>>> 1 + 1\n3",
        "klingon\nnuqneH",
    ],
)
def test_a_wrong_example_is_caught(block, tmp_path):
    (page := tmp_path / "page.md").write_text(f"```{block}\n```\n")
    with pytest.raises(Exception, match=r"page\.md:1"):
        run_page(page)


def test_only_the_dots_match_anything():
    assert matches("one ...\n  four", "one two\nthree four\n")
    assert not matches("one ... three", "one two three four")


def test_an_edit_replaces_namesakes_and_adds_the_rest():
    before = "turn:\n    you win\nrule a when x:\n    old\nrule b when x:\n    kept\n"
    after = edit_rules(before, "rule a when y:\n    new\nturn:\n    do nothing\ndie d6: 1 to 6\n")
    assert after == "turn:\n    do nothing\nrule a when y:\n    new\nrule b when x:\n    kept\n\ndie d6: 1 to 6\n"


PHRASE_USES = {
    "When": "rule mine {}:\n    add 1 to your stars",
    "If": "extend turn after roll:\n    if {}:\n        add 1 to your stars",
    **dict.fromkeys(["Move", "Count", "Turns", "End"], "extend turn after roll:\n    {}"),
}


@pytest.mark.parametrize("row", PHRASE_USES)
def test_each_phrase_in_the_readmes_table_loads(row):
    (cell,) = re.findall(rf"^\| {row} \| (.*) \|$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    head = 'variant "V" of "snakes"\nreplace players 2: green, yellow\ncounter stars per player = 0\n'
    phrases = re.findall("`(.*?)`", cell)
    assert (
        [rulesrun.loads(head + PHRASE_USES[row].format(each)).title for each in phrases] == ["V"] * len(phrases) != []
    )
