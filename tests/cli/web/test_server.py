import json
import random
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from rulesrun.cli.output.saving import open_session
from rulesrun.cli.web.addresses import public_host
from rulesrun.cli.web.guard import MAX_BODY_BYTES, RequestGuard
from support.command import COMMAND, cli
from support.games import game_of
from support.tables import FAULTY, PATIENCE, SAFES, Seat, serving, table_at

SEED = 7_654_321_987_123


@pytest.fixture
def pair():
    """Two people at a game of Kuhn poker, with the first to move."""
    with serving(table_at("kuhn", "human,human")) as server:
        first, second = Seat(server.links["Player 1"]), Seat(server.links["Player 2"])
        first.until()
        second.until(lambda news: news["waiting"])
        yield first, second, server.hosted_game.session


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_serves_on_loopback_until_ctrl_c(tmp_path):
    words = [*COMMAND, "play", "pig", "--web", "--save", "game.json"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=-1, stderr=-1, text=True) as process:
        try:
            assert process.stdout.readline() == "Pig\n"
            seat = Seat(
                re.fullmatch(r"  Player 1: (http://127\.0\.0\.1:\d+/[\w-]{22}/)\n", process.stdout.readline())[1]
            )
            seat.choose()
            assert open_session(str(tmp_path / "game.json")).state.history
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, err) == (0, "")
    assert "To go on: rulesrun play --resume game.json --web" in out
    assert json.loads((tmp_path / "game.json").read_text())["seed"] > 10**6


def test_a_port_that_is_taken_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("play", "pig", "--web", "--port", taken.getsockname()[1])
    assert status == 1
    assert "try another --port" in err


def test_only_a_seats_own_link_opens_anything(pair):
    first, second, _ = pair
    assert first.path != second.path
    for path in ("/", "/1/", "/1/news", "/%C3%A9/box", f"{first.path[:-2]}/news", "page/..%2Fguard.py", "page/x.js"):
        assert first.request(path)[0] == 404
    assert not any(second.path[1:-1] in text for text in first.traffic)


def test_foreign_hosts_and_origins_are_turned_away(pair):
    first, _, table = pair
    before, port, move = table.state, first.address.rpartition(":")[2], {"ticket": first.news["ticket"], "action": 2}
    for host in (f"table.example:{port}", "localhost.example", "192.0.2.1", "x@localhost", "[", ""):
        assert first.request("news", host=host)[0] == 400
    for origin in ("http://table.example", "null", "http://127.0.0.1:1", f"https://{first.address}"):
        assert first.request("move", move, origin=origin)[0] == 403
    assert first.request("move", move, content_type="text/plain")[0] == 415
    assert first.request("move")[0] == 405
    assert table.state is before
    assert first.request("", host=f"localhost:{port}", origin=f"http://localhost:{port}")[0] == 200
    assert "default-src 'self'" in first.headers["content-security-policy"]
    assert first.headers["cache-control"] == "no-store"


def test_a_shared_table_takes_addresses_and_its_own_name_but_no_other_name():
    guard = RequestGuard(None, ["Den"], is_shared=True)
    hosts = ["192.168.1.9:80", "[fe80::1]:80", "den:80", "table.example:80"]
    assert [guard._is_allowed_host(host) for host in hosts] == [True, True, True, False]


def test_links_for_other_devices_have_the_home_networks_address(monkeypatch):
    ips = [SimpleNamespace(ip=ip, is_IPv4=True) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.9")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert [public_host(bound) for bound in ("0.0.0.0", "10.0.0.2", "::1")] == ["192.168.1.9", "10.0.0.2", "[::1]"]


def test_large_and_malformed_requests_change_nothing(pair):
    first, _, table = pair
    before, action = table.state, first.news["question"]["choices"][0]["action"]
    assert first.do("move", action=action, padding="x" * MAX_BODY_BYTES)[0] == 413
    assert first.request("move", b"x" * (MAX_BODY_BYTES + 1))[0] == 413
    for body in (b"", b"{", b"[]", b"\xff", b"[" * MAX_BODY_BYTES):
        assert first.request("move", body)[0] == 400
    for wrong in (None, 999, -1, str(action), float(action), [action], True):
        assert first.do("move", action=wrong)[0] == 409
    assert first.do("move")[0] == first.do("undo")[0] == first.do("restart")[0] == 409
    for seen in ("x", "-1", "9" * 5000):
        assert first.request(f"news?seen={seen}")[0] == 400
    assert table.state is before


def test_moves_out_of_turn_repeated_or_stale_are_refused(pair):
    first, second, table = pair
    check, start = first.news["question"]["choices"][0]["action"], table.state
    assert second.do("move", action=check) == (409, {"refused": "It is not your move."})
    assert second.do("hint")[0] == 409
    assert second.request("move", {"ticket": first.news["ticket"], "action": check})[0] == 409
    assert table.state is start
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda _: first.do("move", action=check)[0], range(4))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert second.do("move", action=check) == (409, {"refused": "The game has moved on since then."})
    old = first.news
    first.until(lambda news: news["waiting"] == 2)
    assert first.do("undo")[0] == 200
    assert first.do("undo")[0] == 409
    assert first.request("move", {"ticket": old["ticket"], "action": check})[0] == 409
    assert table.state is start
    assert second.until(lambda news: news["notes"])["notes"] == ["Player 1 took back a move in turn 1."]


def traffic_of_the_second_seat(seed, place):
    """All that it is sent while the first seat rolls and chooses in secret, but for what is drawn at random."""
    with serving(table_at(game_of(SAFES), "human,human", seed)) as server:
        first, second = Seat(server.links["Player 1"]), Seat(server.links["Player 2"])
        for path in ("", "box", "legend.svg", "news"):
            second.request(path)
        for _ in range(2):
            first.choose(place)
            second.request("news")
        code = dict(first.until(bool)["frames"][-1]["scene"]["mats"][1]["notes"])["code"]
    return code, re.sub(r"'date': '.*?'|\"(epoch|stamp)\":\"\w+|\"ticket\":\"\w+", "", "\n".join(second.traffic))


def test_a_seats_traffic_is_the_same_whatever_the_secrets_and_the_seed():
    (code, traffic), (other_code, other_traffic) = traffic_of_the_second_seat(SEED, 0), traffic_of_the_second_seat(1, 2)
    assert int(code) // 1009 != int(other_code) // 1009
    assert traffic == other_traffic
    assert code not in traffic


def test_all_of_a_seats_traffic_in_snow_white_holds_no_secret():
    table, luck = table_at("snow_white", "human,loyal", SEED), random.Random(1)
    with serving(table) as server:
        seat = Seat(server.links["Player 1"])
        for path in ("", "box", "board.svg"):
            seat.request(path)
        while seat.until()["question"]:
            seat.choose(luck.randrange(99))
    assert not any(str(SEED) in text or "seed" in text for text in seat.traffic)
    bodies = [json.loads(text.partition("\n")[2]) for text in seat.traffic[3:]]
    frames = [frame for news in bodies for frame in news["frames"]]
    hands = [frame["scene"]["mats"][2]["piles"][0][1] for frame in frames if frame["seen"] < frames[-1]["seen"]]
    assert sum(map(len, hands)) > 100
    known = {card.face for state in table.states[:-1] for card in state.view(1).cards if card.owner == 2}
    shown = [[card["key"].rpartition("/")[2] for card in hand if card["face"]] for hand in hands]
    assert max(map(len, shown)) <= 1  # The token that was just shown to the mirror.
    assert {face for faces in shown for face in faces} <= known
    assert {card["key"] for hand in hands for card in hand if not card["face"]} == {"card:token/hand/2/"}
    setup = next(text for number, _, text in bodies[-1]["story"] if number == 0)
    dealt = next(state for state in table.states if state.turns).omniscient_view().cards
    assert {card.face for card in dealt if card.owner == 2 and card.face in setup} <= {"Animal"}


def test_a_card_that_was_shown_is_not_sent_again_after_the_next_move():
    with serving(table_at("memory")) as server:
        seat = Seat(server.links["Player 1"])
        seat.choose()
        assert '"kind":"show"' in json.dumps(seat.choose(), separators=(",", ":"))
        epoch = seat.choose(-1)["epoch"]
        for asked in ("news", f"news?epoch={epoch}&seen=0"):
            news = seat.request(asked)[1]
            assert [beat["space"] for frame in news["frames"] for beat in frame["beats"] if beat["face"]] == [15]
            faceup = {n for frame in news["frames"] for n, cards in frame["scene"]["cards"].items() if cards[0]["face"]}
            assert faceup == {"15"}
            assert "table" not in str(news["story"])


def test_a_changed_base_is_offered_and_the_old_game_is_kept(tmp_path):
    def write(name, text):
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / name)

    write("base.rules", FAULTY)
    write("mine.rules", 'variant "Mine" of "base.rules"\n')
    with serving(table_at(tmp_path / "mine.rules"), str(tmp_path / "mine.rules"), str(tmp_path / "g.json")) as server:
        seat = Seat(server.links["Player 1"])
        seat.choose()
        write("base.rules", FAULTY.replace("nothing", "nothin"))
        error = seat.until(lambda news: news["rulesError"])["rulesError"]
        assert "base.rules:8" in error
        assert str(tmp_path) not in error
        write("base.rules", FAULTY.replace("rest", "sleep"))
        assert not seat.until(lambda news: news["newRules"])["rulesError"]
        assert seat.do("restart")[0] == 200
        assert seat.until()["question"]["choices"][0]["label"] == "sleep"
        seat.choose()
    assert ['"sleep"' in (tmp_path / name).read_text() for name in ("g.json", "g-2.json")] == [True, False]


def test_a_fault_in_the_rules_is_shown_and_can_be_stepped_back_from():
    with serving(table_at(game_of(FAULTY))) as server:
        seat = Seat(server.links["Player 1"])
        assert "say 6 / n" in seat.choose(1)["fault"]
        assert seat.until()["question"] is None
        assert seat.do("undo")[1]["question"]


def test_a_table_of_bots_can_be_watched_from_its_start():
    table = table_at("pig", "random,random")
    with serving(table) as server:
        seat = Seat(server.links["Watch"])
        assert "wins" in seat.until()["ending"]
    beats = sum(text.count('"kind":"roll"') for text in seat.traffic)
    assert beats == sum(state.is_chance for state in table.states)
