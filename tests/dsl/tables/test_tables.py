"""Tables in a rule file: their errors, their layout, and what a variant does to their rows."""

import pytest

from rulesrun import Game
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import format_text

BASE = """game "Shop"
players 1
kind shade: red, blue

cards ware:
    | name           copies  cost  shade
    | "Wheat Field"  6       1     blue
    | Inn            2       4     red

board:
    path ring:
        | name  rent
        | Quay  2, 10
        | Luck  -
        | Luck  -

counter coins = 0

turn:
    choose a ware
    add the ware's cost to coins
"""
READ = "add the ware's cost to coins"


def varied(lines):
    return RuleFile.from_chain([("base.rules", BASE), ("v.rules", f'variant "V" of "base"\n{lines}\n')])


def wares(source):
    rules = source.rules()
    costs = {entry.key: entry.values[0] for each in rules.columns if each.name == "cost" for entry in each.entries}
    return [(rules.words[face.word], face.copies, costs[face.word]) for face in rules.cards[0].faces]


def refusal(read):
    with pytest.raises(RulesError) as caught:
        read().rules()
    (found,) = caught.value.diagnostics
    line = caught.value.sources[found.at.file].split("\n")[found.at.line - 1]
    return line[found.at.column - 1 : found.at.end_column - 1].strip(), f"{found.message}; {found.hint}"


@pytest.mark.parametrize(
    ("old", "new", "marked", "said"),
    [
        ('"Wheat Field"', "Wheat Field", "Wheat Field  6       1     blue", "several words in quotes"),
        ("4     red", "4", "Inn            2       4", "write `-` for an empty cell"),
        ("4     red", "four  red", "four", "`four` is not a whole number"),
        ("4     red", "1,000 red", "1,000", "write `1000`, or `1, 000` for a list"),
        ("4     red", "99999999999 red", "99999999999", "is out of range"),
        ("4     red", "4     bleu", "bleu", "`bleu` is not a shade; did you mean `blue`?"),
        ("4     red", "4  |  red", "|", "a row has only one `|`"),
        ("2       4", "-2      4", "-2", "there cannot be -2 copies"),
        ("2       4", "600     4", "cards ware:", "more than 512 cards"),
        ("| Inn    ", "| Wheat_Field", "Wheat_Field", "is listed twice"),
        ("| name   ", "| title  ", "title          copies  cost  shade", "no column called `name`"),
        (READ, "add the ware's cots to coins", "cots", "did you mean `cost`?"),
        (READ, "add ring.1's rent to coins", "rent", "write it as in `its rent.1`"),
        (READ, "add ring.1's rent.3 to coins", "rent.3", "from `rent.1` to `rent.2`"),
        ("counter coins = 0", "counter coins = 0\na ware's cost is 3", "cost", "is declared twice"),
        ("counter coins = 0", "counter coins = 0\na size is:\n    1 if coins > 2", "1 if coins > 2", "`0 otherwise`"),
        ("counter coins = 0", "counter coins = 0\na size is:\n    1 otherwise\n    2 otherwise", "1 otherwise", "last"),
        ("counter coins = 0", "counter coins = 0\na size is:\n    1 if yes\n    no otherwise", "no", "a number is"),
    ],
)
def test_a_mistake_is_reported_once_at_its_cell(old, new, marked, said):
    found, message = refusal(lambda: RuleFile.from_text(BASE.replace(old, new)))
    assert said in message and (found == marked or marked == "cards ware:")


def test_rules_cannot_read_a_column_of_text():
    text = BASE.replace("1     blue", '"one, or so?"  blue').replace("4     red", "dear  red")
    assert "holds text, which is only shown" in refusal(lambda: RuleFile.from_text(text))[1]


def test_reading_past_the_end_of_a_list_is_a_fault_in_play():
    state = Game(RuleFile.from_text(BASE.replace(READ, "add ring.1's rent.(coins + 1) to coins"))).start()
    state = state.after(state.actions()[0])
    with pytest.raises(RulesError, match="the list in this `rent` has no such number"):
        state.after(state.actions()[0])


def test_a_strategy_may_not_read_the_cell_of_a_hidden_card():
    text = BASE + "pile deck, seen by nobody\nstrategy sly:\n    in turn:\n        prefer a ware with the most cost\n"
    with pytest.raises(RulesError, match="strategy"):
        RuleFile.from_text(text + "setup:\n    move every ware to deck\n    shuffle deck\n").rules()


def test_the_formatter_lines_up_the_columns():
    messy = BASE.replace("name           copies  cost  shade", "name copies\tcost   shade").replace("Inn     ", "Inn")
    assert format_text(messy) == BASE


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("set Inn's cost to 5", [("Wheat_Field", 6, 1), ("Inn", 2, 5)]),
        ("set wheat_field's copies to 1\nset Inn's cost to -1", [("Wheat_Field", 1, 1), ("Inn", 2, -1)]),
        ("remove Inn from cards ware", [("Wheat_Field", 6, 1), ("Inn", 0, 4)]),
        ("remove Inn, Wheat_Field from ware", [("Wheat_Field", 0, 1), ("Inn", 0, 4)]),
        ('change cards ware:\n | name cost\n | "wheat field" 9', [("Wheat_Field", 6, 9), ("Inn", 2, 4)]),
        ("change cards ware:\n | name cost shade\n | Mill 3 -", [("Wheat_Field", 6, 1), ("Inn", 2, 4), ("Mill", 1, 3)]),
        ("replace cards ware:\n | name cost shade\n | Mill 3 red", [("Mill", 1, 3)]),
    ],
)
def test_a_variant_changes_adds_and_removes_rows(lines, expected):
    assert wares(varied(lines)) == expected
    assert wares(RuleFile.from_text(varied(lines).text)) == expected


def test_a_variant_changes_every_space_of_a_name_and_adds_a_column():
    rules = varied("set Quay's rent to 3, 4, 5\nchange path ring:\n | name copies toll\n | Luck 2 7").rules()
    cells = {each.name: {entry.key: entry.values for entry in each.entries} for each in rules.columns}
    assert cells["rent"] == {0: (3, 4, 5)} and cells["toll"] == dict.fromkeys([1, 2, 3, 4], (7,))


@pytest.mark.parametrize(
    ("lines", "marked", "said"),
    [
        ("set Weat_Field's cost to 5", "Weat_Field", "did you mean `Wheat_Field`?"),
        ("set Inn's cots to 5", "cots", "did you mean `cost`?"),
        ("set Inn's cost to five", "five", "is not a whole number"),
        ("remove Mill from cards ware", "Mill", "`cards ware` does not have a row called `Mill`"),
        ("change cards ware:\n | name cost\n | Weat_Field 3", "Weat_Field", "did you mean `Wheat_Field`?"),
        ("change cards ware:\n | name cost\n | Smithy 3", "Smithy", "give it `shade` too"),
        ("change cards ware:\n | name cots\n | Inn 3", "cots", "did you mean `cost`?"),
        ("change cards ware:\n | name cost\n | Inn 2.5", "Inn 2.5", "is not a whole number"),
        ("change cards good:\n | name\n | Inn", "good", "it has `cards ware` and `path ring`"),
        ("extend cards ware: Mill", "extend cards ware: Mill", "write `change cards ware:`"),
    ],
)
def test_a_variant_s_mistake_is_reported_in_the_variant(lines, marked, said):
    found, message = refusal(lambda: varied(lines))
    assert found == marked and said in message


def test_rules_and_hints_write_a_name_without_its_punctuation():
    text = BASE.replace("| Quay ", '| "St. John\'s" ') + 'drawing:\n    picture St_Johns: "⛪"\n'
    assert RuleFile.from_text(text.replace(READ, "add St_Johns's rent.1 to coins")).rules().drawing.unused == ()
    slip = text.replace(READ, "add (the St_Jons space)'s rent.1 to coins")
    assert "did you mean `St_Johns`?" in refusal(lambda: RuleFile.from_text(slip))[1]
