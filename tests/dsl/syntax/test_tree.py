"""The names of syntax nodes' children agree with grammar.lark, and the tree prints with them."""

from collections import defaultdict
from functools import cache
from itertools import chain, product

import pytest
from lark import Lark

from rulesrun.dsl.diagnostics import whole_file_span
from rulesrun.dsl.syntax.children import CHILDREN, slots_of
from rulesrun.dsl.syntax.parse_table import GRAMMAR
from rulesrun.dsl.syntax.parser import parse
from rulesrun.dsl.syntax.tree import Syntax
from rulesrun.dsl.syntax.tree_printer import format_tree


@pytest.fixture(scope="module")
def shapes():
    """For each kind of node, the sequences of symbols that the grammar can put under it, with lists cut short."""
    rules = defaultdict(list)
    for rule in Lark(GRAMMAR.read_text(), parser="lalr", lexer="basic", maybe_placeholders=True).rules:
        rules[rule.origin.name].append(rule)

    def of_rule(rule, enclosing):
        symbols = iter(rule.expansion)
        gaps = rule.options.empty_indices or [False] * len(rule.expansion)
        choices = [{(None,)} if gap else of_symbol(next(symbols), enclosing) for gap in gaps]
        return {tuple(chain(*choice)) for choice in product(*choices)}

    @cache
    def of_symbol(symbol, enclosing):
        if symbol.is_term:
            return {()} if symbol.filter_out or symbol.name.startswith("_") else {(symbol.name,)}
        if not symbol.name.startswith("_"):
            return {(symbol.name,)}
        if enclosing.count(symbol.name) == 2:
            return set()
        return {shape for rule in rules[symbol.name] for shape in of_rule(rule, (*enclosing, symbol.name))}

    found = defaultdict(set)
    for name in rules:
        for rule in [] if name.startswith("_") else rules[name]:
            for shape in of_rule(rule, ()):
                if rule.alias or not (rule.options.expand1 and len(shape) == 1):
                    found[str(rule.alias or name)].add(shape)
    return dict(found)


def test_every_kind_of_the_grammar_is_declared_and_no_other(shapes):
    assert set(CHILDREN) == set(shapes)


def test_the_names_cover_each_part_once_and_repeat_as_the_grammar_does(shapes):
    for kind in shapes:
        counts = defaultdict(set)
        for shape in shapes[kind]:
            parts = tuple(
                symbol and Syntax(symbol, whole_file_span(""), text=str(index)) for index, symbol in enumerate(shape)
            )
            named = list(Syntax(kind, whole_file_span(""), parts).named_children())
            assert [child for _, child in named] == [part for part in parts if part], (kind, shape)
            for name in slots_of(kind):
                counts[name].add(sum(each == name for each, _ in named))
        for name, slot in slots_of(kind).items():
            arity = "one" if counts[name] == {1} else "optional" if counts[name] == {0, 1} else "repeated"
            assert max(counts[name]) > 0 and slot.arity == arity, (kind, name)


def test_children_are_read_by_name():
    players, board = parse("players 2: red, blue\nboard:\n    grid 3 by 4\n")
    assert players.child("fewest").text == "2"
    assert players.optional("most") is None
    assert [name.text for name in players.optional("names").children("names")] == ["red", "blue"]
    (grid,) = board.children("lines")
    assert grid.optional("name") is None
    assert grid.child("shape").child("columns").text == "4"


@pytest.mark.parametrize(
    ("method", "name"), [("child", "typo"), ("optional", "typo"), ("child", "most"), ("children", "fewest")]
)
def test_a_wrong_name_or_method_fails(method, name):
    (players,) = parse("players 2 to 4\n")
    with pytest.raises(LookupError, match=r"its children are: fewest \(one\), most \(optional\)"):
        getattr(players, method)(name)


def test_the_tree_prints_with_the_names_of_children():
    assert format_tree(parse('game "Pond"\n\nturn:\n    you win\n', "pond.rules")).splitlines() == [
        "title  # pond.rules:1",
        '  title: STRING "Pond"',
        "turn  # pond.rules:3",
        "  body: block",
        "    statements: wins",
        "      player: you",
    ]
