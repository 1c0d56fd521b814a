"""`rulesrun kit`."""

import csv
import io
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

import rulesrun
from rulesrun.cli.main import rulesrun as command
from support.printed import read_pdf


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(command, line.split(), catch_exceptions=False)


def test_with_no_path_it_names_the_file_and_never_replaces_one():
    Path("pig_kit.pdf").write_text("mine")
    assert run("kit pig --paper Letter").stdout == "Wrote pig_kit-2.pdf (3 pages)\n"
    assert Path("pig_kit.pdf").read_text() == "mine"
    pages = read_pdf(Path("pig_kit-2.pdf").read_bytes())
    assert round(pages[0].height) == 279 and "player 2" in pages[-1].text


def test_the_function_writes_the_same_file():
    run("kit kuhn --low-ink -o command.pdf")
    rulesrun.kit(rulesrun.load("kuhn"), "function.pdf", low_ink=True)
    assert Path("command.pdf").read_bytes() == Path("function.pdf").read_bytes()


def test_draw_with_paper_writes_a_pdf():
    assert run("draw pig --paper a4").stdout == "Wrote pig.pdf\n"
    assert round(read_pdf(Path("pig.pdf").read_bytes())[0].height) == 297


@pytest.mark.parametrize("form", ["svg", "png"])
def test_parts_go_into_a_folder_with_their_list(form):
    assert run(f"kit kuhn --parts {form}").exit_code == 0
    rows = list(csv.DictReader(io.StringIO(Path("kuhn_kit/parts.csv").read_text())))
    cards = [row for row in rows if row["kind"] == "card"]
    assert [row["name"] for row in cards] == ["Jack", "Queen", "King"]
    assert {row[side] for row in rows for side in ("front", "back")} - {""} == {
        x.name for x in Path("kuhn_kit").glob(f"*.{form}")
    }
    file = Path("kuhn_kit", cards[0]["front"])
    if form == "png":
        with Image.open(file) as image:
            assert image.size == (744, 1039)  # 63 by 88 mm, at 300 pixels to the inch.
    else:
        assert ElementTree.parse(file).getroot().get("width") == "63mm"


def test_names_cannot_leave_the_folder_or_be_formulas():
    Path("odd.rules").write_text('variant "Odd" of "kuhn"\ndrawing:\n    label Jack 1 card: "=../../x"\n')
    run("kit odd.rules --parts svg -o parts")
    assert sorted(os.listdir()) == ["odd.rules", "parts"]
    assert ",'=../../x" in Path("parts/parts.csv").read_text()


def test_a_folder_with_files_in_it_is_left_alone():
    Path("parts").mkdir()
    Path("parts/parts.csv").write_text("mine")
    result = run("kit pig --parts svg -o parts")
    assert result.exit_code == 1 and "not a new or empty folder" in result.stderr
    assert os.listdir("parts") == ["parts.csv"] and Path("parts/parts.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("pig -o pig.svg", "must end in .pdf"),
        ("pig -o no/pig.pdf", "no such folder"),
        ("pig --space 2", "--space is in millimetres, from 10 to 80"),
        ("pig --space nan", "--space is in millimetres"),
        ("pig --changes", "not a variant"),
        ("pig --max-pages 2", "3 pages, and the limit is 2; raise --max-pages"),
        ("blokus_duo --space 70 --max-pages 999", "would not fit on a sheet"),
    ],
)
def test_what_cannot_be_made_is_refused(line, said):
    result = run(f"kit {line}")
    assert result.exit_code != 0 and said in result.stderr
    assert os.listdir() == []


@pytest.mark.slow
def test_hundreds_of_pages_need_the_flag():
    Path("thick.rules").write_text(
        'game "Thick"\nplayers 2\ncards card: 1 x 500\npile deck, seen by nobody\nturn:\n    you win\n'
    )
    assert "--max-pages" in run("kit thick.rules").stderr
    assert run("kit thick.rules --max-pages 200").stdout == f"Wrote thick_kit.pdf ({2 + 2 * 56} pages)\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("rulesrun.interpreter.extras.find_spec", lambda module: None)
    result = run("kit pig")
    assert result.exit_code == 1 and 'pip install "rulesrun[kit]"' in result.stderr
