import os
import random
import re
import signal
import sys

import pytest

from rulesrun.cli.output.saving import open_session
from rulesrun.interpreter.narration.story import describe_ending
from support.command import COMMAND
from support.games import ROOT
from support.tables import PATIENCE, SAFES

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")

CLEAR, WIPE, PROMPT = "\x1b[2J", "\x1b[3J", "\r\n> "


@pytest.fixture
def sit(tmp_path):
    children = []

    def sit(*arguments, size=(45, 110), **settings):
        kept = {name: value for name, value in os.environ.items() if not re.search("COLOR|COLUMNS|LINES|TTY", name)}
        words = [*COMMAND[1:], "play", *map(str, arguments), "--seed", "1", "--save", "game.json"]
        child = pexpect.spawn(
            COMMAND[0], words, PATIENCE, cwd=tmp_path, encoding="utf-8", dimensions=size,
            env=kept | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | settings,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )  # fmt: skip
        child.delaybeforesend = None
        children.append(child)
        return child

    yield sit
    for child in children:
        child.close(force=True)


def text_of(output):
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", output)


def until(child, prompt=PROMPT):
    child.expect_exact(prompt)
    return child.before


@pytest.mark.parametrize("name", ["forest", "snow_white", "ludo", "connect_four"])
def test_a_whole_game(name, sit, tmp_path):
    child, luck, frames = sit(name), random.Random(1), 0
    while child.expect_exact([PROMPT, pexpect.EOF]) == 0:
        assert "48;5;" in child.before
        assert "is not a choice" not in child.before
        numbers = re.findall(r"\[(\d+)\] ", text_of(child.before).rpartition("quit help")[2])
        child.sendline(luck.choice(numbers or [""]))
        frames += 1
    state = open_session(str(tmp_path / "game.json")).state
    assert state.winners
    assert frames > 3
    assert describe_ending(state) in " ".join(text_of(child.before.rpartition("\x1b[?1049l")[2]).split())
    assert child.wait() == 0


@pytest.mark.parametrize("size", [(45, 110), (6, 40)], ids=["redrawn", "scrolling"])
def test_a_shared_screen_hides_one_persons_secrets_from_the_next(size, sit, tmp_path):
    (tmp_path / "safes.rules").write_text(SAFES)
    child = sit("safes.rules", "--bots", "human,human", size=size)
    for prompt in ("when you are Player 1. ", PROMPT, PROMPT):
        until(child, prompt)
        child.sendline("1")
    secret = re.search(r"code (\d{5})", text_of(until(child, "hide your secrets. ")))[1]
    child.sendline()
    curtain = until(child, "when you are Player 2. ")
    assert CLEAR in curtain
    assert (WIPE in curtain) == (size[0] == 6)
    child.sendline()
    theirs = text_of(curtain + until(child))
    assert "code ?" in theirs
    assert secret not in theirs


def test_a_shown_card_is_wiped_from_the_screen(sit):
    child = sit("memory")
    for number in ("1", "2"):
        until(child)
        child.sendline(number)
    assert re.search(r"number \d card on table 1\b", text_of(until(child)))
    child.sendline("16")
    frame = until(child)
    assert CLEAR in frame
    assert not re.search(r"number \d card on table 1\b", text_of(frame))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL] if sys.platform != "win32" else [])
def test_ctrl_c_or_a_kill_loses_nothing(how, sit, tmp_path):
    child = sit("connect_four")
    until(child)
    child.sendline("4")
    until(child)
    child.kill(how)
    child.expect(pexpect.EOF)
    assert open_session(str(tmp_path / "game.json")).state.turns == 3
    if how == signal.SIGINT:
        assert "To go on: rulesrun play --resume game.json" in child.before.rpartition("\x1b[?1049l")[2]


def test_no_color_is_respected(sit):
    frame = until(sit("forest", NO_COLOR="1"))
    assert not re.search(r"\x1b\[[\d;]*[34]\d[;m]", frame)
    assert "p purple" in frame


def test_a_dumb_ascii_terminal_gets_a_plain_board(sit):
    frame = until(sit("snow_white", TERM="dumb", PYTHONIOENCODING="ascii"))
    assert frame.isascii()
    assert not set(frame) & set("\x1b?")


def test_enter_pressed_twice_does_not_show_the_next_hand(sit):
    child = sit("kuhn", "--bots", "human,human")
    for prompt, typed in (("when you are Player 1. ", ""), (PROMPT, "1"), ("hide your secrets. ", "\n")):
        until(child, prompt)
        child.sendline(typed)
    until(child, "when you are Player 2. ")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert "Player 2:" not in child.before


def test_an_undo_of_the_other_persons_roll_asks_them(sit, tmp_path):
    (tmp_path / "g.rules").write_text(SAFES)
    child = sit("g.rules", "--bots", "human,human")
    while (asked := child.expect_exact(["Player 1: ", "Player 2: ", "your secrets. ", "when you are "])) or (
        open_session(str(tmp_path / "game.json")).state.turns < 3
    ):
        until(child, PROMPT if asked < 2 else "" if asked == 2 else ". ")
        child.sendline("1")
    for reply, undos in (("no", 0), ("yes", 1)):
        until(child)
        child.sendline("undo")
        assert "This goes back 2 turns, to turn 1." in until(child, "Player 2, do you agree? (yes/no) ")
        child.sendline(reply)
        until(child, "Player 1: ")
        assert len(open_session(str(tmp_path / "game.json")).undos) == undos


def test_a_bid_is_typed_a_part_at_a_time(sit, tmp_path):
    child = sit(ROOT / "games/liars_dice.rules", "--players", 3)
    assert sorted(re.findall(r"\[(\d+)\] many \1", text_of(until(child)))) == list("123456789")
    for typed in ("4", "5"):
        child.sendline(typed)
        until(child)
    assert '"label": "4, 5"' in (tmp_path / "game.json").read_text()
