"""The tree is the one that Lark would build, its spans are exact, and few words are kept from authors."""

import pytest
from lark import Lark, Token, Tree

from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.syntax.keywords import RESERVED
from rulesrun.dsl.syntax.parse_table import GRAMMAR, parse_table
from rulesrun.dsl.syntax.parser import parse, read_document
from rulesrun.dsl.syntax.tree_builder import grammar_symbols
from support.trees import syntax_without_spans


@pytest.fixture(scope="module")
def lark():
    return Lark(GRAMMAR.read_text(), parser="lalr", lexer="basic", maybe_placeholders=True, strict=True)


def lark_shape(node):
    if isinstance(node, Tree):
        text = node.children[0].value if node.data == "applied" else ""  # A word with brackets goes by its name.
        return (str(node.data), text, *map(lark_shape, node.children))
    return None if node is None else (node.type, node.value)


def test_every_bundled_tree_is_the_one_that_lark_builds(lark):
    assert bundled.games()
    for path in bundled.games().values():
        document = read_document(path.read_text(encoding="utf-8"), path.name)
        parser = lark.parse_interactive()
        for symbol, token in grammar_symbols(document.lines):
            parser.feed_token(Token(symbol, token.text if token else ""))
        assert tuple(map(lark_shape, parser.feed_eof().children)) == syntax_without_spans(document.declarations)


def test_spans_are_exact():
    text = 'game "Frogs"\nturn:\n    move  your frog to bank.(n + 1)  # far\nboard:\n    grid:\n        | a b\n'
    lines = text.split("\n")
    written = {
        node.kind: lines[node.at.line - 1][node.at.column - 1 : node.at.end_column - 1]
        for declaration in parse(text)
        for node in declaration.walk()
    }
    assert written["STRING"] == '"Frogs"'
    assert written["move"] == "move  your frog to bank.(n + 1)"
    assert written["your"] == "your frog"
    assert written["plus"] == "n + 1"
    assert written["ROW"] == " a b"


USES = """\
kind k: {0}, zed
counter {0} per player = 0
board:
    path p: {0}  zed+{0}
turn:
    let {0} be 1
    set {0} to {0} + 1
    add {0} to your {0}
    if {0} is 2 and its face is {0}:
        choose a {0} space
        move the {0} to the {0} space
"""


@pytest.mark.parametrize(
    "word", sorted(word for word in parse_table().symbols if word.isalpha() and word not in RESERVED)
)
def test_a_keyword_that_is_not_reserved_is_a_good_name(word):
    word = word.upper()
    names = [node for each in parse(USES.format(word)) for node in each.walk() if node.text == word]
    assert len(names) == USES.count("{0}")


def test_a_reserved_word_is_no_name():
    for word in RESERVED:
        with pytest.raises(RulesError, match="reserved word"):
            parse(f"kind k: red, {word}, blue")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("TURN:\n IF An Elf ARE here:\n  You Win", "turn:\n if a Elf is here:\n  you win"),
        ("kind k: red,\n    blue,  # more\n\n    green", "kind k: red, blue, green"),
        ("die d: (\n  1 to 3\n), 4", "die d: (1 to 3), 4"),
        ("board:\n route r: p -> (q\n   | s) ->\n   t", "board:\n route r: p -> (q | s) -> t"),
        ("turn:\n if p and\n   q:\n  you win", "turn:\n if p and q:\n  you win"),
        ("board:\n route r: p → q –> s", "board:\n route r: p -> q -> s"),
        ("cards c: red × 3", "cards c: red x 3"),
        ("turn:\n say James' hand, 3 – 1", "turn:\n say James's hand, 3 - 1"),
        ("game „Zwerge“", 'game "Zwerge"'),
        ("game «Nains»", 'game "Nains"'),
    ],
)
def test_other_ways_to_write_the_same(written, meant):
    assert syntax_without_spans(parse(written)) == syntax_without_spans(parse(meant))


@pytest.mark.parametrize("name", ["Würfel", "кубик", "骰子", "पासा", "♥", "d6", "_x"])
def test_names_in_any_script(name):
    assert parse(f"die {name}: 1 to 6")[0].child("name").text == name


@pytest.mark.parametrize("damage", [b"", b"junk", b"0" * 64 + b"\n[]", None])
def test_a_damaged_or_unwritable_cache_costs_only_time(damage, tmp_path, monkeypatch):
    good = parse_table()
    monkeypatch.setattr("rulesrun.dsl.syntax.parse_table._build_table", lambda grammar: good)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    if damage is None:
        (tmp_path / "rulesrun").write_text("a file where the folder should be")
    else:
        parse_table.__wrapped__()
        (cached,) = (tmp_path / "rulesrun").iterdir()
        cached.write_bytes(damage)
    assert parse_table.__wrapped__() == good
    if damage is not None:
        monkeypatch.setattr("rulesrun.dsl.syntax.parse_table._build_table", None)
        assert parse_table.__wrapped__() == good
