"""A variant is the game that one would get by editing its base by hand, and its mistakes are explained."""

import pickle

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from support.pond import POND
from support.trees import ir_without_spans, syntax_without_spans

HEAD = 'variant "Mine" of "pond.rules"\n'
# What a variant that changes nothing amounts to.
PLAIN = 'game "Mine"\n' + POND[POND.index("players") : POND.index("example")]
WIN = "rule mine when a turn ends:\n    you win\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pond.rules").write_text(POND, encoding="utf-8")
    return tmp_path


CHANGES = {
    "nothing": ("", "", ""),
    "set": ("set Bonus to -2", "bonus = 1", "bonus = -2"),
    "about": ('about "Mine."', "players", 'about "Mine."\nplayers'),
    "add a counter": ("counter eggs = 2", "die ", "counter eggs = 2\ndie "),
    "add a rule": (WIN, "strategy", WIN + "strategy"),
    "add a rule before": (WIN.replace("mine", "mine before stuck"), "rule stuck", WIN + "rule stuck"),
    "replace a die": ("replace die würfel: 1 to 3", "1 to 6", "1 to 3"),
    "replace players": ("replace players 2\nreplace players 3", "2 to 3: red, blue, green", "2\nplayers 3"),
    "replace a word": ("replace a space is safe if it is lily", "it is not mud", "it is lily"),
    "replace a rule": (
        "replace rule stuck when a turn ends:\n  you win",
        "a frog lands on a mud space:\n    end the turn",
        "a turn ends:\n    you win",
    ),
    "remove": ("remove rule stuck", "rule stuck when a frog lands on a mud space:\n    end the turn", ""),
    "remove by name": ("remove careful", "strategy careful:\n    in turn:\n        prefer a safe space", ""),
    "extend setup": ("extend setup:\n\tadd 1 to your flies", "to bank.0", "to bank.0\n    add 1 to your flies"),
    "extend a rule": ("extend rule leap:\n  you win", "you play next", "you play next\n    you win"),
    "add a rule after": (WIN.replace("mine", "mine after leap"), "rule stuck", WIN + "rule stuck"),
    "restate a die": ("die würfel: 1 to 3", "1 to 6", "1 to 3"),
    "restate an option": ("option bonus = 7 from 0 to 9", "1 from -5 to 5", "7 from 0 to 9"),
    "restate a rule": ("rule pond when a frog lands on bank.20:\n say 1\n you win", "you win", "say 1\n    you win"),
    "restate the board": ("board:\n  mark 6 with mud", "7 with mud", "7 with mud\n    mark 6 with mud"),
    "set a counter": ("set flies to -2", "player = 0", "player = -2"),
    "replace a missing limit": ("replace limit 9 turns", "a safe space\n", "a safe space\nlimit 9 turns\n"),
    "replace a rule's script": ("replace rule stuck:\n  you win", "end the turn", "you win"),
    "add faces": ("extend die würfel: 6 x 2, 0", "1 to 6", "1 to 6, 6 x 2, 0"),
    "remove a face": ("replace die würfel: 1, 2 x 3, 3\nremove 2 from würfel", "1 to 6", "1, 3"),
    "at the start": ("extend turn at the start:\n say 1", "    roll", "    say 1\n    roll"),
    "after a line": ("extend turn after roll:\n add 1 to pips", "as pips", "as pips\n    add 1 to pips"),
    "twice after a line": (
        "extend turn after the roll:\n say 1\nextend turn after rolling:\n say 2",
        "as pips",
        "as pips\n    say 1\n    say 2",
    ),
    "before a line": ("extend turn before move your frog to the space:\n say 1", "move your", "say 1\n    move your"),
    "instead of a line": ("extend rule leap instead of you play:\n say 1", "you play next", "say 1"),
    "a rule after a line": (
        "rule six after roll if pips is 6:\n you win",
        "as pips",
        "as pips\n    if pips is 6:\n        you win",
    ),
    "extend a strategy": (
        "extend strategy careful:\n in turn:\n  prefer a lily space",
        "a safe space\n",
        "a safe space\n    in turn:\n        prefer a lily space\n",
    ),
    "marks": (
        "change board:\n  unmark 5\n  mark 6 with mud",
        "7 with mud",
        "7 with mud\n    unmark 5\n    mark 6 with mud",
    ),
    "links": ("change board:\n  link forward: 1 -> 9", "7 with mud", "7 with mud\n    link forward: 1 -> 9"),
    "restate a path": ("change board:\n  path bank: 0 to 30", "0 to 20", "0 to 30"),
    "add a path": (
        "change board:\n  route forward: bank -> reeds\n  path reeds: mud x 2",
        "route forward: bank",
        "path reeds: mud x 2\n    route forward: bank -> reeds",
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_variant_is_its_base_edited_by_hand(name):
    change, old, new = CHANGES[name]
    assert old in PLAIN
    variant, by_hand = RuleFile.from_text(HEAD + change), RuleFile.from_text(PLAIN.replace(old, new, 1))
    assert syntax_without_spans(variant.rulebook.declarations) == syntax_without_spans(by_hand.rulebook.declarations)
    assert (
        ir_without_spans(variant.rules())
        == ir_without_spans(by_hand.rules())
        == ir_without_spans(RuleFile.from_text(variant.text).rules())
    )


@pytest.mark.parametrize("name", [path.stem for path in (bundled.FOLDER / "variants").glob("*.rules")])
def test_the_merged_text_of_a_bundled_variant_is_the_same_game(name):
    variant = RuleFile.open(name)
    merged = RuleFile.from_text(variant.text)
    assert variant.base is not None and merged.base is None
    assert (
        ir_without_spans(merged.rules()) == ir_without_spans(variant.rules()) != ir_without_spans(variant.base.rules())
    )


def test_a_chain_finds_each_base_beside_its_own_file(folder):
    (folder / "house").mkdir()
    (folder / "house/first.rules").write_text('variant "First" of "../pond"\nset bonus to 2\n' + WIN)
    (folder / "second.rules").write_text('variant "Second" of "house/first.rules"\nremove mine\nremove leap')
    second = pickle.loads(pickle.dumps(RuleFile.open("second.rules")))
    rules = second.rules()
    assert (rules.title, rules.options[0].value) == ("Second", 2)
    assert [rule.name for rule in rules.rules] == ["stuck", "pond"]
    assert (second.base.base.file, second.base.base.base) == ("pond.rules", None)


def test_a_file_may_be_called_after_its_bundled_base(folder):
    (folder / "pig.rules").write_text('variant "Mine" of "pig"')
    assert RuleFile.open("pig.rules").base.file == str(bundled.find("pig"))


def test_rules_that_go_before_keep_their_own_order():
    heads = ["one before pond", "two before pond", "three before one", "four"]
    text = HEAD + "".join(WIN.replace("mine", head) for head in heads)
    names = [rule.name for rule in RuleFile.from_text(text).rules().rules]
    assert names == ["leap", "stuck", "three", "one", "two", "pond", "four"]


@pytest.mark.parametrize("change", ["remove rest", "replace rule rest when a turn ends:\n  do nothing"])
def test_advice_lapses_with_its_decision(change, folder):
    choice = 'rule rest when a turn ends:\n choose one:\n  "nap":\n   do nothing\n'
    (folder / "pond.rules").write_text(POND + choice + 'strategy lazy:\n in rest:\n  prefer "nap"', encoding="utf-8")
    variant = RuleFile.from_text(HEAD + change)
    assert [each.name for each in variant.rules().strategies] == ["careful"]
    assert ir_without_spans(RuleFile.from_text(variant.text).rules()) == ir_without_spans(variant.rules())


def test_errors_point_into_the_file_that_has_them():
    found = RuleFile.from_text(HEAD + "remove counter flies\nextend turn:\n  roll dee as far", "mine.rules").check()
    assert [(each.at.file, each.at.line) for each in found] == [("mine.rules", 2), ("mine.rules", 4)]
    assert [(note.at.file, note.at.line) for note in found[0].notes] == [("pond.rules", 30)]


MISTAKES = {
    "set a misspelt option": "set bouns to 2",
    "set an unknown option": "set goal to 2",
    "set players": "set players to 3",
    "set twice": "set bonus to 2\nset bonus to 3",
    "set out of range": "set bonus to 9",
    "add what exists": "die würfel: 6",
    "add a second turn": "turn:\n  you win",
    "add a second board": "board:\n  path bank: 0 to 30",
    "add twice": WIN + WIN,
    "replace what is not there": "replace " + WIN,
    "replace with another sort": "replace spinner würfel: 1, 2",
    "an anchor that fits no line": "extend turn after deal:\n  you win",
    "an anchor that fits two lines": "replace turn:\n say 1\n say 2\nextend turn after say:\n you win",
    "an unknown end": "extend turn at the middle:\n  you win",
    "remove what is not listed": "remove 9 from würfel",
    "extend pieces without names": "extend pieces frog: Fred",
    "replace a word of another noun": "replace a frog is safe if yes",
    "replace twice": "replace die würfel: 1\nreplace die würfel: 2",
    "replace what was extended": "extend turn:\n  you win\nreplace turn:\n  you win",
    "remove a misspelt rule": "remove rule laep",
    "remove an unknown name": "remove everything",
    "remove a misspelt sort": "remove rul leap",
    "remove a mark": "remove mark mud",
    "remove an example": 'remove example "a lily gives another turn"',
    "remove the turn": "remove turn",
    "remove without a name": "remove rule",
    "remove one of two": "counter leap = 0\nremove leap",
    "name the nameless": "extend setup more:\n  you win",
    "extend a die": "extend die würfel:\n  you win",
    "before nothing": WIN.replace("mine", "mine before pnod"),
    "before itself": WIN.replace("mine", "mine before mine"),
    "two titles": 'game "Mine"',
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes_in_a_variant(name, snapshot):
    with pytest.raises(RulesError) as raised:
        RuleFile.from_text(HEAD + MISTAKES[name], "mine.rules").rules()
    assert len(raised.value.diagnostics) == 1
    assert render_diagnostics(raised.value.diagnostics, raised.value.sources) == snapshot


CHAINS = {
    "a missing base": {"0": 'variant "V" of "pnod.rules"'},
    "a folder as base": {"0": 'variant "V" of "."'},
    "its own base": {"0": 'variant "V" of "0.rules"'},
    "a cycle": {"0": 'variant "V" of "1"', "1": 'variant "V" of "2"', "2": 'variant "V" of "./1.rules"'},
    "a faulty base": {"0": 'variant "V" of "1"', "1": "playres 2"},
    "too deep": {str(depth): f'variant "V" of "{depth + 1}"' for depth in range(40)},
    "too long together": {"0": 'variant "V" of "1"\n' + "#" * 150_000, "1": "#" * 150_000},
    "changes without a base": {"0": 'game "G"\nremove rule leap\nset coins to 3'},
}


@pytest.mark.parametrize("name", CHAINS)
def test_mistakes_in_a_chain(name, folder, snapshot):
    for file, text in CHAINS[name].items():
        (folder / f"{file}.rules").write_text(text)
    with pytest.raises(RulesError) as raised:
        RuleFile.open("0.rules")
    assert render_diagnostics(raised.value.diagnostics, raised.value.sources) == snapshot
