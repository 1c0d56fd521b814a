"""A variant's rulebook says what is different, and keeps none of its base's sentences that it made untrue."""

from textwrap import dedent

import pytest

import rulesrun
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.rulebook.book import write_rulebook
from rulesrun.interpreter.rulebook.document import as_paragraph
from rulesrun.interpreter.rulebook.plain_text import as_text
from rulesrun.interpreter.session.rules_text import rules_for_players
from support.command import cli
from support.games import ROOT, states

BASE = """
game "Pond"
players 2
option bonus = 2
pieces frog per player
counter flies per player = 0
die d6: 1 to 6
board:
    marks: lily
    path bank: 0 to 9
    route forward: bank
    mark 3, 5 with lily
a space is far if its number > 7
setup:
    explain "Frogs wait on the bank. Mind the heron."
    move every frog to bank.0
turn:
    explain "Hop up to six spaces."
    roll d6 as pips
    choose a space from your frog going forward by pips
    move your frog to the space
    explain "Near the end you win."
    if the space is far:
        you win
rule heron when a frog lands on a lily space:
    explain "Eat two flies."
    add bonus to your flies
"""


def variant(lines):
    return RuleFile.from_chain([("pond.rules", BASE), ("v.rules", f'variant "V" of "pond.rules"\n{dedent(lines)}')])


def text_of(file):
    return as_text(write_rulebook(file.rules()), None)


def changes_of(lines):
    file = variant(lines)
    book = write_rulebook(file.rules(), file.base.rules())
    assert book.sections[0].key == "changes"
    return as_paragraph(book.sections[0].passages)


SENTENCES = ("Mind the heron", "Hop up to six", "Near the end", "Eat two flies")


@pytest.mark.parametrize(
    ("lines", "dropped"),
    [
        ("counter toads = 0", ()),
        ("replace rule heron when a frog lands on a lily space:\n    you miss a turn", ("Eat two flies",)),
        ("remove rule heron", ("Mind the heron", "Eat two flies")),
        ("extend turn instead of roll d6:\n    let pips be 1", ("Hop up to six",)),
        ("extend turn after roll d6:\n    add 1 to your flies", ("Hop up to six",)),
        ("extend turn after move your frog:\n    add 1 to your flies", ()),
        ("set bonus to 3", ("Eat two flies",)),
        ("replace die d6: 1 to 3", ("Hop up to six",)),
        ("replace a space is far if its number is 1", ("Near the end",)),
    ],
)
def test_only_the_sentences_that_a_change_touches_are_dropped(lines, dropped):
    text = text_of(variant(lines))
    assert tuple(each for each in SENTENCES if each not in text) == dropped


def test_added_lines_are_told_after_the_base_sentence_even_as_one_file():
    file = variant("""
        extend rule heron:
            explain "Croak."
            add 1 to your flies
        extend rule heron:
            you miss a turn
    """)
    for each in (file, RuleFile.from_text(file.text)):
        told = as_paragraph(write_rulebook(each.rules()).section("spaces").passages)
        assert told.endswith("Eat two flies. Croak. You miss your next turn.")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("set bonus to 3", "The setting “bonus” is 3 instead of 2."),
        ("change board:\n    mark 4 with lily", "Space 4 is now marked lily."),
        ("change board:\n    link forward: 2 -> 8", "The way forward now leads from space 2 to space 8."),
        (
            "extend setup:\n    add 1 to player.2's flies",
            "At the end of setting up, also do this: Add 1 to player 2's flies.",
        ),
        ("remove rule heron", "The usual rule for what happens when a frog lands on a lily space no longer applies."),
        ("replace die d6: 1 to 3", "This has changed: a die that shows 1 to 3, all equally likely."),
        ('about "The same."', "The same. Nothing: it plays the same."),
    ],
)
def test_a_variant_opens_with_what_is_different(lines, said):
    assert changes_of(lines) == said


def test_a_variant_for_more_players_than_its_base_is_explained():
    game = rulesrun.loads('variant "V" of "pig"\nreplace players 2 to 5\n', 5)
    assert "The number of players is 2 to 5 instead of 2." in rules_for_players(game)


@pytest.mark.parametrize("name", ["snow_white", "kalah"])
def test_explain_lines_change_nothing_in_play(name):
    game = rulesrun.load(ROOT / f"games/{name}.rules")
    lines, is_sentence = [], False
    for line in game.source.text.splitlines():
        is_sentence = line.lstrip().startswith("explain ") or (is_sentence and line.lstrip().startswith('"'))
        lines += [] if is_sentence else [line]
    bare = rulesrun.loads("\n".join(lines))
    assert game.rules.explanations
    assert not bare.rules.explanations
    assert game.action_count == bare.action_count
    assert [each.actions() for each in states(game)] == [each.actions() for each in states(bare)]


@pytest.mark.parametrize(
    ("base", "rule", "said"),
    [
        ("snow_white", "when you spin the hat:\n    take another turn", "another turn"),
        ("goose", "when you roll doubles:\n    take another turn", "another turn"),
        ("snakes", "when a pawn lands on another pawn:\n    move the other pawn back 5 spaces", "as it can go"),
    ],
)
def test_a_rule_in_everyday_wording_is_among_the_differences(base, rule, said, tmp_path):
    (tmp_path / "mine.rules").write_text(f'variant "Mine" of "{base}"\n{rule}\n')
    differences = " ".join(cli("explain", tmp_path / "mine.rules")[1].partition("The aim")[0].split())
    assert said in differences
    assert not set(differences) & {"\0", "␀"}


def test_a_sentence_about_a_case_does_not_outlive_new_lines_for_that_case():
    text = 'variant "V" of "snow_white"\nextend rule magic_mirror:\n    if face is Queen:\n        you miss a turn\n'
    base, mine = RuleFile.open("snow_white"), RuleFile.from_text(text)
    before, after = (as_paragraph(write_rulebook(each.rules()).section("spaces").passages) for each in (base, mine))
    assert "nothing happens" in before and "nothing happens" not in after and "miss" in after


def test_a_roll_in_an_inner_block_is_told_apart_from_the_one_around_it():
    told = changes_of("""
    extend turn after roll d6:
        if pips is 1:
            roll d6 as extra
            if extra > pips:
                you win
    """)
    assert "the second number rolled is more than the number rolled" in told


def test_a_second_spin_is_told_though_the_bases_sentence_speaks_for_the_first(tmp_path):
    path = tmp_path / "twice.rules"
    path.write_text('variant "V" of "snow_white"\nextend turn after spin:\n    spin arrow as picture2, shade2\n')
    assert "Spin the spinner again." in cli("explain", path)[1]
