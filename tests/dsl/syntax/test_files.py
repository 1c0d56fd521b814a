"""Files as people save them give the same game as a clean file, or a message that names the cause."""

import codecs
import re
import unicodedata
from collections import Counter

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl import limits
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.file_writing import write_atomically
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.lowering.action_sets import MAX_LEGAL_ACTIONS
from rulesrun.interpreter.lowering.arithmetic import MAX_NUMBERS
from rulesrun.interpreter.lowering.passes.cost_guards import MAX_EXPRESSION_COST
from rulesrun.interpreter.lowering.reach import MAX_WALK_LENGTH
from rulesrun.interpreter.lowering.scope import MAX_ACTION_NUMBERS
from support.games import ROOT
from support.pond import POND
from support.trees import ir_without_spans


def lines(change):
    return "".join(change(line) + "\n" for line in POND.splitlines()).encode()


def curly(text):
    return re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’")


SAVED = {
    "UTF-8 with a BOM": POND.encode("utf-8-sig"),
    "UTF-16": POND.encode("utf-16"),
    "UTF-16, big end first": codecs.BOM_UTF16_BE + POND.encode("utf-16-be"),
    "UTF-16 without a BOM": POND.encode("utf-16-le"),
    "UTF-16 without a BOM, big end first": POND.encode("utf-16-be"),
    "UTF-32": POND.encode("utf-32"),
    "Windows-1252": POND.encode("cp1252"),
    "Windows-1252 with curly quotes": curly(POND).encode("cp1252"),
    "CRLF": POND.replace("\n", "\r\n").encode(),
    "CR": POND.replace("\n", "\r").encode(),
    "CRLF converted twice": POND.replace("\n", "\r\r\n").encode(),
    "tabs": POND.replace("    ", "\t").encode(),
    "one space": POND.replace("    ", " ").encode(),
    "tabs in one block only": POND.replace("    move every", "\tmove every").encode(),
    "all indented": lines(lambda line: "   " + line),
    "all indented by a tab": lines(lambda line: "\t" + line),
    "only the title indented": POND.replace("game ", "  game ").encode(),
    "no-break spaces": POND.replace(" ", "\xa0").encode(),
    "curly quotes": curly(POND).encode(),
    "invisible marks": POND.replace("frog", "fr\xadog\u200b").encode(),
    "trailing spaces": lines(lambda line: line + " \t "),
    "trailing commas": lines(lambda line: line + ",,,"),
    "comments everywhere": lines(lambda line: f"# above\n\n          # far in\n{line} # after"),
    "no final newline": POND.rstrip().encode(),
    "a last comment without a newline": (POND + "   # the end").encode(),
    "an end-of-file mark": (POND + "\x1a").encode(),
    "capital keywords": lines(lambda line: re.sub(r"\w", lambda first: first[0].upper(), line, count=1)),
    "accents apart": unicodedata.normalize("NFD", POND).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_same_game_however_it_was_saved(how, tmp_path):
    (tmp_path / "pond.rules").write_bytes(SAVED[how])
    assert ir_without_spans(RuleFile.open(tmp_path / "pond.rules").rules()) == ir_without_spans(
        RuleFile.from_text(POND).rules()
    )


UNREADABLE = {
    "word processor": b"PK\x03\x04" + bytes(range(256)),
    "rich text": b'{\\rtf1\\ansi game "Pond"}',
    "picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "stray zero": b'game "Pond"\0\nplayers 2\n',
    "cut UTF-16": POND.encode("utf-16")[:-1],
    "two encodings": 'game "Grüße"\n'.encode() + 'about "Grün"\n'.encode("cp1252"),
    "too long": b"#" * 200_001,
    "far too long": b"#" * 2_000_000,
}


@pytest.mark.parametrize("what", UNREADABLE)
def test_what_is_not_text_is_named(what, tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.rules").write_bytes(UNREADABLE[what])
    with pytest.raises(RulesError) as raised:
        RuleFile.open("mine.rules")
    assert render_diagnostics(raised.value.diagnostics, raised.value.sources) == snapshot


@pytest.mark.parametrize("name", ["pnod.rules", "forrest", "nothing_like_it", "folder", ""])
def test_a_name_that_is_no_file(name, tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pond.rules").write_text(POND, encoding="utf-8")
    (tmp_path / "folder").mkdir()
    with pytest.raises(RulesError) as raised:
        RuleFile.open(name)
    assert render_diagnostics(raised.value.diagnostics, raised.value.sources) == snapshot


@pytest.mark.parametrize(("on_disk", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_base_is_found_however_its_accents_are_stored(on_disk, written, tmp_path):
    base = tmp_path / unicodedata.normalize(on_disk, "Bäche/Léa’s pond.rules")
    base.parent.mkdir()
    base.write_text(POND, encoding="utf-8")
    text = unicodedata.normalize(written, 'variant "V" of "Bäche\\Léa’s pond.rules"')
    assert RuleFile.from_text(text, str(tmp_path / "v.rules")).base.text == POND


def test_writing_keeps_links_and_rights(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link", "real"]


def test_the_manual_states_the_limits_that_hold():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = Counter(int(each.replace(",", "")) for each in re.findall(r"\| ([\d,]+) \|\n", page))
    held = [value for name, value in vars(limits).items() if name.isupper() and name != "LARGEST_NUMBER"]
    assert stated == Counter(
        [*held, MAX_NUMBERS, MAX_LEGAL_ACTIONS, MAX_ACTION_NUMBERS, MAX_EXPRESSION_COST, MAX_WALK_LENGTH]
    )
