"""Images that drawing hints name: what is embedded, what is refused, and what is stored with a game."""

import base64
import io
import json
import pickle

import pytest
from PIL import Image

import rulesrun
from rulesrun.dsl import limits
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.session.saved_games import SavedGameWriter, read_saved_game, restore_session
from rulesrun.interpreter.session.session import Session

GAME = 'game "G"\nplayers 2\npieces pawn\npieces king\nturn:\n    you win\ndrawing:\n    picture pawn: "{}"\n'
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 8 8">{}</svg>'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game/art").mkdir(parents=True)
    Image.new("RGBA", (600, 300), RED).save(tmp_path / "game/art/red.png")
    Image.new("RGBA", (8, 8), BLUE).save(tmp_path / "private.png")
    return tmp_path / "game"


def load(folder, picture):
    (folder / "game.rules").write_text(GAME.format(picture))
    return rulesrun.load(folder / "game.rules")


def image_of(game, word="pawn"):
    drawing = game.rules.drawing
    (png,) = (each.png for each in drawing.images if each.key == drawing.hint_for("picture", word))
    return Image.open(io.BytesIO(base64.b64decode(png)))


def refusal(game):
    drawing = game.rules.drawing
    (warning,) = drawing.unused
    assert not drawing.images and drawing.hint_for("picture", "pawn") == "" and warning.at.line == 8
    return warning.message


def reopened(game, change=lambda content: None):
    content = json.loads(SavedGameWriter(Session(game, ["random", "random"], 1)).to_bytes())
    before = json.dumps(content)
    change(content)
    if json.dumps(content) != before:
        content["checksum"] = None
    return restore_session(read_saved_game(json.dumps(content).encode(), "g.json"), "g.json", RuleFile.from_text).game


def test_an_image_is_shrunk_and_keeps_its_shape(folder):
    image = image_of(load(folder, "art/red.png"))
    assert (image.size, image.getpixel((9, 9))) == ((256, 128), RED)


def test_a_photograph_stands_upright_and_loses_its_metadata(folder):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "A. Parent"})
    Image.new("RGB", (40, 20)).save(folder / "photo.jpg", exif=exif)
    image = image_of(load(folder, "photo.jpg"))
    assert image.size == (20, 40) and not image.getexif()


@pytest.mark.parametrize(
    "path", ["../private.png", "art/../../private.png", "{}/private.png", "link.png", "up/private.png"]
)
def test_nothing_outside_the_folder_is_embedded(folder, path):
    (folder / "link.png").symlink_to(folder.parent / "private.png")
    (folder / "up").symlink_to(folder.parent)
    assert "is not in the folder" in refusal(load(folder, path.format(folder.parent)))


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("gone.png", None, "is missing"),
        ("text.png", b"hello", "is broken"),
        ("cut.svg", b"<svg", "is broken"),
        ("page.svg", b"<html/>", "cannot be drawn"),
        ("huge.png", limits.IMAGE_BYTES + 1, "larger than the limit of 10 MB"),
    ],
)
def test_a_bad_image_is_a_warning(folder, name, content, problem):
    if content:
        (folder / name).write_bytes(bytes(content))
    assert problem in refusal(load(folder, name))


def test_a_small_file_of_very_many_pixels_is_refused(folder):
    Image.new("1", (6000, 6000)).save(folder / "wide.png")
    assert "million pixels" in refusal(load(folder, "wide.png"))


def test_an_svg_becomes_pixels_and_reads_no_other_file(folder):
    links = "".join(
        f'<image {key}="{folder.parent}/private.png" width="8" height="8"/>' for key in ("href", "xlink:href")
    )
    (folder / "a.svg").write_text(
        SVG.format(f'<script>alert(1)</script><rect width="8" height="8" fill="red"/>{links}')
    )
    image = image_of(load(folder, "a.svg"))
    assert (image.format, image.getpixel((128, 128))) == ("PNG", RED)


def test_rules_that_are_not_in_a_file_have_no_images(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "has no folder" in refusal(rulesrun.loads(GAME.format("art/red.png")))


def test_each_file_has_its_own_folder_and_stored_games_keep_both_images(folder):
    load(folder, "art/red.png")
    (other := folder.parent / "other/art").mkdir(parents=True)
    Image.new("RGBA", (8, 8), BLUE).save(other / "red.png")
    variant = other.parent / "v.rules"
    variant.write_text('variant "V" of "../game/game.rules"\ndrawing:\n    picture king: "art/red.png"\n')
    game = rulesrun.load(variant)
    for art in (other, folder / "art"):
        (art / "red.png").unlink()
    for each in (game, reopened(game), pickle.loads(pickle.dumps(game)), reopened(reopened(game))):
        assert [image_of(each, word).getpixel((1, 1)) for word in ("pawn", "king")] == [RED, BLUE]


def test_a_saved_game_reads_no_file_and_its_images_are_checked(folder, monkeypatch):
    game = load(folder, "art/red.png")
    monkeypatch.chdir(folder)
    assert "was not saved" in refusal(reopened(game, lambda content: content.pop("images")))
    assert "is damaged" in refusal(reopened(game, lambda content: content.update(images={"art/red.png": '"><script>'})))
