"""Several people at one table: the curtain, undo, playing again, names, and coming back after a stop."""

import re
import subprocess

import pytest

from rulesrun.cli.output.saving import open_session
from rulesrun.cli.web.server import replay_server
from support.browser import LAPTOP, LIT, PHONE, first_link, pieces_on, settled
from support.command import COMMAND
from support.games import ROOT
from support.tables import LOOPBACK, Seat, advance, answer, running, serving, table_at

SHARED = "All at one screen"


def played(name, seats="human,human", moves=10_000, seed=1):
    table = table_at(name, seats, seed)
    advance(table)
    for _ in range(moves):
        if not answer(table):
            break
    return table


def hands_shown(page):
    return page.locator("#mats .card.face").count()


def play_until_passing(page):
    while settled(page) == "asking":
        page.locator(".choice").first.dispatch_event("click")
    assert settled(page) == "passing"


def test_playing_again_at_one_screen_draws_the_curtain(visit):
    with serving(played("snow_white")) as server:
        page = visit(server.links[SHARED])
        page.click("text=Play again")
        assert settled(page) == "curtain"
        assert hands_shown(page) == 0
        page.click("text=I am Player 1")
        play_until_passing(page)
        page.click("text=Hide my secrets")
        page.click("text=I am Player 2")
        assert settled(page) == "asking"


def test_new_rules_at_one_screen_draw_the_curtain(visit, tmp_path):
    rules = tmp_path / "mine.rules"
    rules.write_text('variant "Mine" of "snow_white"\n')
    with serving(table_at(rules, "human,human"), str(rules)) as server:
        page = visit(server.links[SHARED])
        page.click("text=I am Player 1")
        settled(page, "asking")
        rules.write_text('variant "Newer" of "snow_white"\n')
        page.click("text=Restart with the new rules")
        assert settled(page) == "curtain"
        assert (page.inner_text("h1"), hands_shown(page)) == ("Newer", 0)


def test_the_curtain_stays_under_double_taps_and_keys(visit):
    with serving(table_at("snow_white", "human,human")) as server:
        page = visit(server.links[SHARED], PHONE)
        page.tap("text=I am Player 1")
        play_until_passing(page)
        page.locator("text=Hide my secrets").scroll_into_view_if_needed()
        box = page.locator("text=Hide my secrets").bounding_box()
        spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.touchscreen.tap(*spot)
        page.touchscreen.tap(*spot)
        page.wait_for_selector("#lift:enabled:has-text('Player 2')")
        page.touchscreen.tap(*spot)
        for key in ("Escape", "Escape", "Escape", "Enter", "Space"):
            page.keyboard.press(key)
        page.evaluate("document.getElementById('curtain').close()")  # As a phone's Back gesture does.
        page.wait_for_selector("#curtain[open]")
        assert (settled(page), hands_shown(page)) == ("curtain", 0)
        page.tap("text=I am Player 2")
        assert settled(page) == "asking"
        assert hands_shown(page) > 0


def test_each_seat_at_one_screen_is_told_once_of_an_undo(visit):
    note = "Player 1 took back a move"
    with serving(table_at("kuhn", "human,human")) as server:
        page = visit(server.links[SHARED])
        page.click("text=I am Player 1")
        page.click(".choice >> text=bet")
        page.click("#undo")
        page.wait_for_selector(f".banner >> text={note}")
        page.click(".choice >> text=check")
        assert (settled(page), page.inner_text("#banners")) == ("passing", "")
        page.click("text=Hide my secrets")
        page.click("text=I am Player 2")
        settled(page, "asking")
        assert note in page.inner_text("#banners")
        page.click(".choice >> text=bet")
        page.click("text=Hide my secrets")
        page.click("text=I am Player 1")
        assert (settled(page, "asking"), page.inner_text("#banners")) == ("asking", "")


def test_an_undo_across_another_persons_turn_says_how_far_and_needs_their_consent(visit):
    table = played("tic_tac_toe", moves=2)
    with serving(table) as server:
        cross, nought = visit(server.links["Cross"], LAPTOP), visit(server.links["Nought"], PHONE)
        for reply, turn in (("No", 3), ("Agree", 1)):
            cross.click("#undo")
            assert "This goes back 2 turns, to turn 1. It undoes what Nought did." in cross.inner_text(".ask")
            cross.click("text=Ask the others")
            cross.wait_for_selector("text=Waiting for Nought to agree")
            assert table.state.turns == 3
            nought.tap(f".banner button:text-is('{reply}')")
            cross.wait_for_selector(".banner >> text=" + ("Nought said no" if reply == "No" else "Cross took back"))
            assert table.state.turns == turn


def test_an_undo_after_the_end_warns_even_against_a_bot(visit):
    table = played("tic_tac_toe", "human,random")
    with serving(table) as server:
        page = visit(first_link(server))
        page.click("#undo")
        assert "It undoes the result." in page.inner_text(".ask")
        page.click("text=Cancel")
        assert table.state.is_over
        page.click("#undo")
        page.click("button:text-is('Go back')")
        settled(page, "asking")
        assert not table.state.is_over


def test_both_people_at_one_screen_agree_to_undo_the_result(visit):
    table = played("tic_tac_toe")
    with serving(table) as server:
        page = visit(server.links[SHARED])
        page.click("#undo")
        page.click("text=Ask the others")
        page.click("text=Nought agrees")
        settled(page, "asking")
        assert not table.state.is_over


def test_only_those_asked_can_agree_and_a_move_ends_the_request():
    table = played("tic_tac_toe", moves=3)
    with serving(table) as server:
        cross, nought = Seat(server.links["Cross"]), Seat(server.links["Nought"])
        cross.until(bool), nought.until()
        token = nought.do("undo")[1]["undoRequest"]["token"]
        assert nought.do("agree", token=token, agrees=True)[0] == 409
        assert cross.do("agree", token="other", agrees=True)[0] == 409
        assert cross.do("agree", token=token, agrees="no")[0] == 409
        assert nought.choose()["undoRequest"] is None
        assert cross.do("agree", token=token, agrees=True)[0] == 409
    assert (table.state.turns, table.undos) == (5, [])


def test_each_device_leaves_the_result_when_it_is_ready(visit):
    with serving(played("tic_tac_toe")) as server:
        cross, nought = visit(server.links["Cross"], PHONE), visit(server.links["Nought"], LAPTOP)
        settled(nought, "over")
        result = nought.inner_text("#caption"), pieces_on(nought)
        cross.tap("text=Play again")
        settled(cross, "asking")
        cross.locator(LIT).first.tap()
        cross.wait_for_selector("text=Nought is still looking at the last game")
        nought.reload()
        settled(nought, "over")
        assert (nought.inner_text("#caption"), pieces_on(nought)) == result
        nought.click("text=Join the next game")
        settled(nought, "asking")
        assert len(pieces_on(nought)) == 1


def test_a_name_typed_at_the_table_is_text_in_everybodys_story_and_is_saved(visit, tmp_path):
    with serving(played("tic_tac_toe", moves=1), save=str(tmp_path / "g.json")) as server:
        cross, nought = visit(server.links["Cross"], PHONE), visit(server.links["Nought"], LAPTOP)
        cross.tap("#name")
        for name, complaint in (("nought", "cannot both be called"), ("A\u202eb", "can be seen"), ("x" * 21, "20")):
            cross.fill(".ask input", name)
            cross.keyboard.press("Enter")
            cross.wait_for_selector(f".complaint >> text={complaint}")
        cross.fill(".ask input", "<i>Ann</i>")
        cross.keyboard.press("Enter")
        nought.wait_for_selector("#story >> text=<i>Ann</i> ")
        assert "<i>Ann</i>" in nought.inner_text("#mats")
        assert nought.locator("body i").count() == 0
    assert open_session(str(tmp_path / "g.json")).names == ["<i>Ann</i>", ""]


@pytest.mark.parametrize("save", [[], ["--save", "g.json"]], ids=["unnamed", "named"])
def test_after_a_kill_the_open_page_goes_on_with_the_game_in_progress(visit, tmp_path, monkeypatch, save):
    def start(*words):
        servers.append(subprocess.Popen([*COMMAND, "play", *words, "--web"], cwd=tmp_path, stdout=-1, text=True))
        said = "".join(iter(servers[-1].stdout.readline, "Press Ctrl-C to stop.\n"))
        return re.search(r"http\S+", said)[0], tmp_path / re.search(r"--resume (\S+) --web", said)[1]

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    servers = []
    try:
        link, path = start(str(ROOT / "games/tic_tac_toe.rules"), "--bots", "human,random", *save)
        assert open_session(str(path)).state.turns == 1
        page = visit(link)
        while settled(page) == "asking":
            page.click(LIT)
        page.click("text=Play again")
        page.click(LIT)
        settled(page, "asking")
        before = pieces_on(page)
        servers[0].kill()
        page.wait_for_selector("text=The table does not answer")
        assert start("--resume", *save[1:]) == (link, path)
        settled(page, "asking")
        assert pieces_on(page) == before
        assert open_session(str(path.with_stem(f"{path.stem}-2"))).state.is_over
        assert link.split("/")[3] not in path.read_text()
    finally:
        for server in servers:
            server.kill()
            server.communicate()


def test_a_replay_shows_each_step_as_it_was_going_back_and_after_a_reload(visit):
    def look():
        settled(page, "waiting")
        ring = page.eval_on_selector_all("[data-last]", "all => all.map(each => +each.dataset.last)")
        return page.inner_text("#turn"), ring, pieces_on(page), page.locator("#story li").count()

    # Both players take the first free space.
    steps = [("", [], [], 0), ("Turn 1", [0], [0], 1), ("Turn 2", [1], [0, 1], 2), ("Turn 3", [2], [0, 1, 2], 3)]
    with running(replay_server(played("tic_tac_toe"), None, LOOPBACK)) as server:
        page = visit(first_link(server))
        assert look() == steps[0]
        for button, number in (("#next", 1), ("#next", 2), ("#next", 3), ("#back", 2)):
            page.click(button)
            assert look() == steps[number]
        page.reload()
        assert look() == steps[2]
        for number in (1, 0):
            page.click("#back")
            assert look() == steps[number]
