"""Sheets as people save them give the same game as a clean one, and anything else a message that says where."""

import pickle

import pytest

import rulesrun
from rulesrun.cli.output.files import check_output
from rulesrun.cli.output.saving import open_session
from rulesrun.cli.web.rule_watcher import RuleWatcher
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from support.command import cli
from support.sheets import CSV, ROWS, RULES, ods, xlsx, zipped
from support.tables import table_at

FACES = [("Wheat_Field", 6), ("Café", 2), ("Fish,_Chips", 1)]
COLUMNS = {"cost": ["1", "10", "-4"], "colour": ["blue", "red", "blue"], "pays": ["1, 2", "3", "5, 6, 7"]}
HEADER, BODY = CSV.split("\n", 1)
SEMICOLONS = "".join(";".join(map(str, row)) + "\r\n" for row in ROWS)
NOTED = [[*row, note] for row, note in zip(ROWS, ["Notes", 'say "hi",\nthen go', 3.5, "#REF!"], strict=True)]


def costing(cell):
    return xlsx({"S": [*ROWS[:2], ["Café", 2, cell, "red", 3], ROWS[3]]})


SAME = {
    "clean": CSV,
    "semicolons": SEMICOLONS,
    "Excel's separator line": "sep=;\r\n" + SEMICOLONS,
    "tabs in UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "Windows-1252": CSV.encode("cp1252"),
    "a byte-order mark": CSV.encode("utf-8-sig"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "a title and a preamble": "My wares; draft 3\nName:,Shop\n\n" + CSV,
    "blank rows and a margin": "".join(f",{line},\n,,,\n\n" for line in CSV.splitlines()),
    "capitals and spaces": " Name , COPIES,Cost ($),Colour ,Pays\n" + BODY,
    "decimals": CSV.replace(",10,", ",10.0,").replace(",6,", ",6.00,"),
    "decimal commas": SEMICOLONS.replace(";10;", ";10,0;"),
    "exponents": CSV.replace(",10,", ",1.0E+01,"),
    "an accountant's minus": CSV.replace("-4", "(4)"),
    "a trailing minus": CSV.replace("-4", "4-"),
    "full-width letters": CSV.replace("10,red", "１０,ｒｅｄ"),
    "a stray full stop": CSV.replace("red", "red."),
    "colour codes": CSV.replace("Café", "\x1b[32mCafé\x1b[0m"),
    "money": CSV.replace(",10,", ",£10,").replace("-4", "−4 €"),
    "notes": "".join(f'{line},"{note}"\n' for line, note in zip(CSV.splitlines(), ["Notes", "a, b", "c\nd", "7"])),  # noqa: B905
    "the header again": CSV.replace("Café", HEADER + "\nCafé"),
    "a total and a comment": CSV + "Total,9,,,\n# Checked in May\n",
    "xlsx": xlsx({"Sheet1": ROWS}),
    "xlsx with a title and notes": xlsx({"About": [["Read me"]], "Sheet2": [["Wares"], [], *NOTED]}),
    "xlsx with a tab for each table": xlsx({"Streets": [["name"], ["Quay"]], "Wares": ROWS}),
    "xlsx with a formula": costing(b"><f>1/0.1</f><v>10.000000000000002</v>"),
    "ods": ods(ROWS),
}  # fmt: skip

REFUSED = {
    "a fraction": (CSV.replace(",10,", ",2.5,"), "wares.csv, row 3, column `cost`: `2.5` is not a whole number"),
    "a word among numbers": ("Title\n\n" + CSV.replace(",10,", ",ten,"), "wares.csv, row 5, column `cost`: `ten` is"),
    "a point for thousands": (CSV.replace(",10,", ",1.000,"), "row 3, column `cost`: the point in `1.000` could"),
    "thousands among lists": (CSV.replace("red,3", 'red,"1,200"'), "row 3, column `pays`: `1,200` could be one"),
    "a decimal comma": (SEMICOLONS.replace(";10;", ";2,5;"), "row 3, column `cost`: `2,5` is not a whole number"),
    "no name": (CSV.replace("Café", ""), "row 3, column `name`: this row has no name"),
    "a name twice": (CSV.replace("Café", "wheat field"), "row 3, column `name`: `wheat field` is listed twice"),
    "a column twice": (CSV.replace("pays", "Cost"), "wares.csv, row 1: two columns are called `Cost`"),
    "no header": (BODY, "has no column called `name`; it begins with `Wheat Field, 6"),
    "nothing": ("", "has no column called `name`; it is empty"),
    "only a header": (HEADER, "this table has no rows"),
    "unquoted commas": (CSV.replace('"1, 2"', "1, 2"), "row 2, column F: this row has more cells than the header"),
    "an open quote": (CSV + '"Inn,1,1,red,1\n', "has a quote in row 5 that is never closed"),
    "a footnote": (CSV + "Printed in May\n", "row 5, column `name`: `Printed in May` has nothing beside it"),
    "a failed formula": (costing(b't="e"><v>#DIV/0!</v>'), "row 3, column `cost`: its formula gives `#DIV/0!`"),
    "a formula with no value": (costing(b"><f>1+1</f><v/>"), "row 3, column `cost`: its formula"),
    "two likely tabs": (xlsx({"Old": ROWS, "New": ROWS}), "several tabs that could be meant: `Old` and `New`"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "is damaged, or is not plain text"),
    "another archive": (zipped({"a.txt": "b"}), "or not a workbook"),
    "half a workbook": (xlsx({"S": ROWS})[:300], "or not a workbook"),
    "too many bytes": (CSV + " " * 5_000_000, "is larger than the limit of 5 MB"),
    "too many rows": (CSV + "a,1,1,red,1\n" * 5_000, "more than the limit of 5,000 rows"),
    "too much text": ("name,text\n" + "".join(f"a{n},{'b' * 900}\n" for n in range(300)), "200,000 characters"),
    "a zip bomb": (xlsx({"S": ROWS}, " " * 20_000_000), "unpacks to more than the limit of 20 MB"),
    "a far cell": (xlsx({"S": ROWS}, '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "250,000 cells"),
    "a repeated cell": (
        ods(ROWS, '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
                  'office:value="1" table:number-columns-repeated="16000"/></table:table-row>'),
        "too large to open",
    ),
}  # fmt: skip


def shop(folder, sheet=CSV, rules=RULES):
    (folder / "wares.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    (folder / "shop.rules").write_text(rules)
    return folder / "shop.rules"


def contents(rules):
    faces = [(rules.words[face.word], face.copies) for face in rules.cards[0].faces]
    return faces, {column.name: [entry.text for entry in column.entries] for column in rules.columns}


def refusal(path):
    with pytest.raises(RulesError) as caught:
        RuleFile.open(path).rules()
    (found,) = caught.value.diagnostics
    assert found.at.file in caught.value.sources
    return found


@pytest.mark.parametrize("name", SAME)
def test_a_sheet_as_people_save_it_gives_the_same_game(tmp_path, name):
    assert contents(RuleFile.open(shop(tmp_path, SAME[name])).rules()) == (FACES, COLUMNS)


@pytest.mark.parametrize("name", REFUSED)
def test_anything_else_is_refused_at_the_line_that_names_the_sheet(tmp_path, name):
    sheet, message = REFUSED[name]
    found = refusal(shop(tmp_path, sheet))
    assert message in found.message and found.at.line == 3


def test_a_comma_marks_thousands_in_a_column_of_plain_numbers(tmp_path):
    rules = RuleFile.open(shop(tmp_path, CSV.replace(",10,", ',"1,200",'))).rules()
    assert contents(rules)[1]["cost"] == ["1", "1200", "-4"]


@pytest.mark.parametrize("name", ["../wares.csv", "link.csv", "{folder}/wares.csv", "file://wares.csv", "C:\\a.csv"])
def test_a_sheet_outside_the_folder_is_not_read(tmp_path, name):
    shop(tmp_path)
    (inner := tmp_path / "inner").mkdir()
    (inner / "link.csv").symlink_to(tmp_path / "wares.csv")
    (inner / "shop.rules").write_text(RULES.replace("wares.csv", name.format(folder=tmp_path)))
    assert "is not in the folder of this rule file" in refusal(inner / "shop.rules").message


def test_a_variant_reads_its_own_sheet_and_its_base_reads_another(tmp_path):
    (tmp_path / "base").mkdir()
    shop(tmp_path / "base")
    variant = shop(tmp_path, "Name;Cost\nCafé;7\n", 'variant "V" of "base/shop"\nchange cards ware from "wares.csv"\n')
    assert contents(RuleFile.open(variant).rules()) == (FACES, COLUMNS | {"cost": ["1", "7", "-4"]})


def test_spaces_pieces_and_words_come_from_tabs_of_one_workbook(tmp_path):
    tabs = {name: [["name", "size"], [f"a {name}", size]] for size, name in enumerate(["gem", "pet", "ring"], 1)}
    more = 'kind gem from "wares.csv"\npieces pet from "wares.csv"\nboard:\n    path ring from "wares.csv"\n'
    rules = RuleFile.open(shop(tmp_path, xlsx(tabs | {"ware": ROWS}), RULES + more)).rules()
    sizes = {each.of.sort: each.entries[0].values for each in rules.columns if each.name == "size"}
    assert sizes == {"word": (1,), "piece": (2,), "space": (3,)}


def test_cells_merged_down_a_column_all_have_the_value_of_the_first(tmp_path):
    def rules(second_colour, merged):
        rows = [*ROWS[:2], [*ROWS[2][:3], second_colour, ROWS[2][4]], ROWS[3]]
        return contents(RuleFile.open(shop(tmp_path, xlsx({"Sheet1": rows}, merged=merged))).rules())

    assert rules("", ["D2:D3"]) == rules("blue", []) != (FACES, COLUMNS)


def test_the_merged_text_and_a_pickle_carry_the_rows(tmp_path):
    game = rulesrun.load(shop(tmp_path))
    pickled = pickle.dumps(game)
    (tmp_path / "wares.csv").unlink()
    assert contents(pickle.loads(pickled).rules) == (FACES, COLUMNS)
    assert contents(RuleFile.from_text(game.source.text).rules()) == (FACES, COLUMNS)
    assert '    | "Wheat Field"  6       1     blue    1, 2\n' in game.source.text


def test_stored_rules_never_open_a_sheet(tmp_path):
    with pytest.raises(RulesError, match="was not saved with this game"):
        RuleFile.from_chain([(str(shop(tmp_path)), RULES)])


def test_a_saved_game_carries_the_rows(tmp_path):
    saved = tmp_path / "game.json"
    assert cli("run", shop(tmp_path), "--bots", "random", "--save", saved)[0] == 0
    (tmp_path / "wares.csv").write_text("name\nOther\n")
    assert contents(open_session(str(saved)).game.rules) == (FACES, COLUMNS)


def test_no_output_is_written_over_a_sheet(tmp_path):
    with pytest.raises(RulesError, match="one of the game's sheets"):
        check_output(tmp_path / "wares.csv", rulesrun.load(shop(tmp_path)))


def test_the_table_notices_a_sheet_that_is_broken_and_then_changed(tmp_path):
    rules = shop(tmp_path)
    session, watcher = table_at(rules), RuleWatcher(str(rules))
    watcher.reload(session)
    watcher.reload(session)
    assert not (watcher.has_changed() or watcher.game or watcher.error)
    for sheet, error in (("no header", "has no column called `name`"), (CSV.replace(",10,", ",700,"), "")):
        (tmp_path / "wares.csv").write_bytes(sheet.encode())
        assert watcher.has_changed()
        watcher.reload(session)
        assert error in watcher.error
    assert contents(watcher.game.rules)[1]["cost"] == ["1", "700", "-4"]


def test_a_column_that_was_meant_as_copies_gets_a_warning(tmp_path):
    (found,) = RuleFile.open(shop(tmp_path, CSV.replace("copies", "Qty"))).check()
    assert found.message == "there is one of each ware, whatever the column `Qty` says"
