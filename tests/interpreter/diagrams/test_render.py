"""Both renderers, every format, and text that must stay text."""

import io
import os
import shutil

import pytest
from PIL import Image

import rulesrun
from rulesrun import draw
from support.games import game_of
from support.pictures import Read, board_game

ODD = ["<b>bold</b>", "a:b; c -> d", r"C:\N\l\G", "R&amp;D &#45; <!-- x -->", "🍎 ünï", 'x" font-family="y', "ends\\"]


@pytest.fixture(params=["path", "wheel"])
def renderer(request, monkeypatch, tmp_path):
    if request.param == "wheel":
        monkeypatch.setenv("PATH", str(tmp_path))
    elif shutil.which("dot"):
        monkeypatch.setattr("sys.executable", str(tmp_path / "no-python"))
    else:
        pytest.skip("there is no dot on PATH")


def test_every_format_is_made_in_silence(renderer, tmp_path, capfd):
    picture = draw(rulesrun.load("ur"))
    for ending, start in {"svg": b"<svg", "PNG": b"\x89PNG", "pdf": b"%PDF", "dot": b"digraph"}.items():
        picture.save(tmp_path / f"ur.{ending}")
        assert (tmp_path / f"ur.{ending}").read_bytes().startswith(start)
    assert capfd.readouterr() == ("", "")


def test_both_renderers_draw_the_same(monkeypatch, tmp_path):
    game = rulesrun.load("snow_white")
    first = Read(draw(game).svg)
    monkeypatch.setenv("PATH", str(tmp_path))
    second = Read(draw(game).svg)
    assert first.summary() == second.summary()
    assert all(first.centre(space) == pytest.approx(second.centre(space), abs=0.1) for space in first.spaces)


@pytest.mark.parametrize("text", ODD)
def test_text_stays_text(renderer, text):
    game = board_game("path lane: plain x 2", 'note lane.1: "Note"')
    (note,) = game.rules.drawing.hints
    drawing = game.rules.drawing.model_copy(update={"hints": (note.model_copy(update={"value": text}),)})
    game.rules = game.rules.model_copy(update={"title": text, "drawing": drawing})
    read = Read(draw(game, blank=True).svg)
    assert read.texts.count(text) == 2
    assert read.root.get("aria-label") == text


def test_control_characters_do_not_break_the_file():
    game = game_of('game "A"\nplayers 1\nturn:\n    you win\n')
    game.rules = game.rules.model_copy(update={"title": "a\x1b[31m\ufffe"})
    assert "a�[31m�" in Read(draw(game, what="turn").svg).texts


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for dot is a shell script")
def test_a_broken_dot_gives_way_to_the_wheel(monkeypatch, tmp_path):
    (tmp_path / "dot").write_text("#!/bin/sh\necho 'no layout engine' >&2\nexit 1\n")
    (tmp_path / "dot").chmod(0o755)
    (tmp_path / "pygraphviz.py").write_text("raise SystemExit('the working folder was searched')")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert len(Read(draw(rulesrun.load("tic_tac_toe")).svg).spaces) == 9


def test_a_machine_with_no_fonts_still_gets_letters(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "missing.conf"))

    def ink(title):
        picture = draw(game_of(f'game "{title}"\nplayers 1\nturn:\n    you win\n'), what="wheels")
        return sum(Image.open(io.BytesIO(picture.to_bytes("png"))).convert("L").histogram()[:60])

    # With no font, every letter is the same box.
    assert ink("MMMM") > 2 * ink("....")
