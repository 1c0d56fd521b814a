import random

import pytest

import rulesrun
from rulesrun.cli.web.server import replay_server
from rulesrun.interpreter.narration.story import describe_ending
from support.browser import LIT, click_something, first_link, pieces_in, pieces_on, settled
from support.games import BUNDLED, game_of
from support.tables import FAULTY, HOSTILE, LOOPBACK, ORIGINALS, SAFES, advance, answer, running, serving, table_at


@pytest.mark.parametrize(
    "name", ["snow_white", "connect_four", *(pytest.param(x, marks=pytest.mark.slow) for x in ("forest", "ludo"))]
)
def test_a_whole_game(name, visit):
    game = rulesrun.load(name)
    table, luck = table_at(game, f"human,{(*game.strategies, 'search')[0]}"), random.Random(1)
    with serving(table) as server:
        page = visit(first_link(server))
        for _ in range(2000):
            if settled(page) == "over":
                break
            click_something(page, luck)
        assert table.state.winners
        assert describe_ending(table.state) in page.inner_text("#prompt")
        assert pieces_on(page) == pieces_in(table.state)
        assert page.locator("#story li").count() == len(table.state.view(1).story())
        page.click("text=Play again")
        settled(page, "asking")
        assert not server.hosted_game.session.state.is_over


@pytest.mark.parametrize(
    "path", [pytest.param(path, id=path.stem, marks=[] if path in BUNDLED else pytest.mark.slow) for path in ORIGINALS]
)
def test_every_game_is_opened_and_moved_in_on_a_phone(path, visit):
    table, luck = table_at(path), random.Random(1)
    with serving(table) as server:
        page = visit(first_link(server))
        page.set_viewport_size({"width": 360, "height": 740})
        assert settled(page) == "asking"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        before = table.state
        for _ in range(3):
            if table.state is before:
                click_something(page, luck)
                settled(page)
        assert table.state is not before


def test_a_piece_and_then_its_space_are_reached_by_keyboard(visit):
    table = table_at("breakthrough")
    with serving(table) as server:
        page = visit(first_link(server))
        settled(page)
        for _ in range(20):
            if not page.evaluate("document.activeElement.ariaLabel === 'pawn on row 7 column 2, 3 ways'"):
                page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert page.locator(LIT).count() == 3
        assert page.evaluate("document.activeElement.ariaLabel") == "pawn on row 7 column 2 to row 6 column 1"
        page.keyboard.press("Space")
        settled(page)
        assert "from row 7 column 2 to row 6 column 1" in page.inner_text("#story")
        assert page.evaluate(f"document.activeElement.matches('{LIT}')")


def test_a_space_may_be_picked_before_the_piece_that_goes_there(visit):
    rules = """
        game "Gather"
        players 1
        pieces hen: Ann, Bea
        board:
            path lane: 1 to 4
        setup:
            move Ann to lane.1
            move Bea to lane.2
        turn:
            choose:
                a hen
                an unoccupied space
            move the hen to the space
        """
    with serving(table_at(game_of(rules))) as server:
        page = visit(first_link(server))
        page.click("#board [aria-label='lane 4, 2 ways']")
        page.click("#board [aria-label='Bea to lane 4']")
        settled(page)
        assert pieces_on(page) == [0, 3]


def test_a_shown_tile_is_seen_and_goes_facedown_again(visit):
    table = table_at("forest", seed=7)  # A trap lies there; a plain tile would not be announced.
    with serving(table) as server:
        page = visit(first_link(server))
        settled(page)
        page.evaluate("""() => {
            window.shown = [];
            const note = (changes) => shown.push(...changes.flatMap((change) => [...change.addedNodes])
                .filter((node) => node.matches(".glimpse")).map((node) => node.textContent));
            new MutationObserver(note).observe(document.getElementById("board"), { childList: true, subtree: true });
        }""")
        page.select_option("#pace", "0.45")
        page.click("#board [aria-label='row 3 column 4']")
        settled(page)
        page.select_option("#pace", "0")
        face = next(card.face for card in table.state.omniscient_view().cards if card.space == 16)
        assert face in page.evaluate("shown")[0].casefold()
        page.wait_for_selector(".glimpse", state="detached")
        assert (page.locator(".tile.back").count(), page.locator(".tile.face").count()) == (32, 0)
        assert f"{face} tile" not in page.inner_text("#side")


def test_the_story_is_there_while_a_reloaded_page_catches_up(visit):
    table = table_at("connect_four")
    with serving(table) as server:
        page = visit(first_link(server))
        for _ in range(2):
            settled(page)
            page.click(LIT)
        settled(page)
        # As if the page had been left one move behind, and were now too slow to finish acting that out.
        page.add_init_script("window.setTimeout = () => {}")
        page.select_option("#pace", "1")
        page.evaluate("() => { const key = sessionStorage.key(0), [epoch, seen] = JSON.parse(sessionStorage[key]);"
                      " sessionStorage[key] = JSON.stringify([epoch, seen - 1]); }")  # fmt: skip
        page.reload()
        page.wait_for_selector("#mats *")
        page.select_option("#pace", "0")
        assert page.evaluate("document.body.dataset.state") == "acting"
        assert "Red drops a disc" in page.inner_text("#story")


def test_reloading_hints_and_undo(visit):
    table = table_at("connect_four")
    with serving(table) as server:
        page = visit(first_link(server))
        settled(page)
        page.click(LIT)
        settled(page)
        before = page.inner_text("#side")
        page.reload()
        settled(page)
        assert (page.inner_text("#side"), pieces_on(page)) == (before, pieces_in(table.state))
        page.click("#hint")
        assert page.get_attribute("#board .hinted", "aria-label") == table.state.label(table.hint(1))
        page.click("#undo")
        settled(page)
        assert pieces_on(page) == []
        assert page.inner_text("#banners") == "Red took back a move in turn 1."


def test_two_people_play_from_their_own_links(visit):
    table = table_at("kuhn", "human,human")
    with serving(table) as server:
        first, second = visit(server.links["Player 1"]), visit(server.links["Player 2"])
        second.wait_for_selector("text=Waiting for Player 1")
        assert second.locator(".card.face").count() == 1
        first.click(".choice >> text=bet")
        second.click(".choice >> text=call")
        for page in (first, second):
            settled(page, "over")
            assert page.locator("#mats .card.face").count() == 2


def test_one_screen_is_passed_behind_a_curtain(visit):
    table = table_at(game_of(SAFES), "human,human")
    with serving(table) as server:
        page = visit(server.links["All at one screen"])
        page.click("text=I am Player 1")
        for _ in range(2):
            settled(page, "asking")
            page.click(".choice")
        assert settled(page) == "passing"
        code = str(table.state.view(1).counters[0].value)
        assert code in page.inner_text("#mats")
        page.click("text=Hide my secrets")
        assert settled(page) == "curtain"
        assert code not in page.content()
        page.click("text=I am Player 2")
        assert settled(page) == "asking"
        assert page.inner_text("#caption").startswith("Player 2:")
        assert code not in page.content()


def test_one_screen_with_no_secrets_goes_round_by_itself_and_undoes_the_latest_move(visit):
    table = table_at("tic_tac_toe", "human,human")
    with serving(table) as server:
        page = visit(server.links["All at one screen"])
        for _ in range(3):
            assert settled(page) == "asking"
            page.click(LIT)
        settled(page)
        page.click("#undo")
        settled(page)
        assert (table.state.turns, len(pieces_on(page))) == (3, 2)


def test_the_page_shows_a_mistake_in_the_rule_file_and_offers_new_rules(visit, tmp_path):
    rules = tmp_path / "g.rules"
    rules.write_text(FAULTY)
    with serving(table_at(rules), str(rules)) as server:
        page = visit(first_link(server))
        settled(page)
        rules.write_text(FAULTY.replace("nothing", "nothin"))
        page.wait_for_selector(".banner pre >> text=g.rules:8")
        rules.write_text(FAULTY.replace("Brittle", "Mended"))
        page.click("text=Restart with the new rules")
        page.wait_for_selector("h1 >> text=Mended")
        settled(page)
        assert page.inner_text("#banners") == ""


def test_the_authors_text_stays_text(visit):
    with serving(table_at(game_of(HOSTILE))) as server:
        page = visit(first_link(server))
        settled(page)
        page.click(".choice >> text=<i>left</i>")
        settled(page)
        page.click("#read")
        page.wait_for_function("() => document.getElementById('legend').naturalWidth")
        text = page.text_content("body")
        assert all(each in text for each in ("<img src=x", "<script>alert(2)", "<b>said</b>", "<u>"))
        assert page.locator("body :is(script, i, u, a, img:not(#legend), #story span *)").count() == 0


def test_a_replay_steps_both_ways_and_plays_to_the_end(visit):
    table = table_at("connect_four")
    advance(table)
    while answer(table):
        pass
    with running(replay_server(table, None, LOOPBACK)) as server:
        page = visit(first_link(server))
        for button, pieces in (("#next", 1), ("#next", 2), ("#back", 1)):
            settled(page, "waiting")
            page.click(button)
            settled(page, "waiting")
            assert len(pieces_on(page)) == pieces
        page.click("#run")
        settled(page, "over")
        assert (page.inner_text("#caption"), pieces_on(page)) == (describe_ending(table.state), pieces_in(table.state))
