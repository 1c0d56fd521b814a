"""Tables for tests: in this process, and behind a server on loopback."""

import http.client
import json
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import rulesrun
from rulesrun.cli.output.saving import SaveFile
from rulesrun.cli.web.options import Address
from rulesrun.cli.web.server import game_server
from rulesrun.interpreter.session.session import Session
from support.games import BUNDLED, ROOT

EVERY_GAME = [*BUNDLED, *sorted((ROOT / "tests/language/games").glob("*.rules"))]
ORIGINALS = [path for path in EVERY_GAME if path.parent.name != "variants"]
LOOPBACK = Address("127.0.0.1", 0)
PATIENCE = 120  # Seconds after which a test gives up. No test waits for time to pass.

# Each secret is a number that stands nowhere in the rules: 1009 times what was rolled, plus what was chosen.
SAFES = """
game "Safes"
players 2
die tumbler: 11 to 40
counter code per player = 0, seen by its owner
counter rounds = 0
turn:
    acting as you in secret:
        roll tumbler as pips
        choose a number from 1 to 3 as extra
        set your code to 1009 * pips + extra
    add 1 to rounds
    if rounds is 6:
        the game is drawn
"""
FAULTY = """
game "Brittle"
players 1
counter n = 0
turn:
    choose one:
        "rest":
            do nothing
        "divide":
            say 6 / n
"""
HOSTILE = """
game "<img src=x onerror=alert(1)> [red]\x1b[2J"
about "<script>alert(2)</script>"
players 1
pieces pawn
board:
    path lane: 1 to 3
setup:
    move the pawn to lane.1
turn:
    say "<b>said</b> [bold]\x1b]0;x\x07"
    choose one:
        "<i>left</i>\x1b[31m":
            do nothing
        "[/right]":
            you win
drawing:
    symbol pawn: "<u>"
    label lane.2: "</text><a>"
"""


def table_at(game, seats="human,random", seed=1):
    """A table for a game, a name or a path. Seats that are not named are `random`."""
    game = game if isinstance(game, rulesrun.Game) else rulesrun.load(game)
    return Session(game, [*seats.split(","), *["random"] * game.players][: game.players], seed)


def advance(table):
    """Let bots and chance play until a person is asked; gives that seat."""
    while not table.state.is_over and not table.waiting:
        table.step()
    return table.waiting


def answer(table, chooser=min):
    table.play(table.waiting, None if table.state.is_chance else chooser(table.state.actions()))
    return advance(table)


@contextmanager
def running(server):
    thread = threading.Thread(target=server.run, args=([server.listener],))
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join(PATIENCE)
        server.listener.close()


def serving(table, rule_file=None, save=None):
    return running(game_server(SaveFile(table, save), rule_file, LOOPBACK))


class Seat:
    """Talks to a table as the page does, and keeps every byte that comes back."""

    def __init__(self, link):
        self.address, self.path = urlsplit(link).netloc, urlsplit(link).path
        self.traffic, self.news = [], None

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        headers = {"content-type": "application/json"} | {name.replace("_", "-"): v for name, v in headers.items()}
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(
            "GET" if body is None else "POST", path if path[:1] == "/" else self.path + path, body, headers
        )
        response = connection.getresponse()
        text, self.headers = response.read().decode(), dict(response.getheaders())
        connection.close()
        self.traffic.append(f"{self.headers}\n{text}")
        return response.status, json.loads(text) if self.headers["content-type"] == "application/json" else text

    def until(self, is_ready=lambda news: news["question"] or news["ending"] or news["fault"]):
        news, deadline = self.request("news")[1], time.monotonic() + PATIENCE
        while not is_ready(news):
            asked = f"news?epoch={news['epoch']}&seen={news['frames'][-1]['seen']}&stamp={news['stamp']}"
            news = self.request(asked)[1]
            assert time.monotonic() < deadline
        self.news = news
        return news

    def do(self, deed, **asked):
        return self.request(deed, {"ticket": self.news["ticket"], **asked})

    def choose(self, place=0):
        choices = self.until()["question"]["choices"]
        status, news = self.do("move", action=choices[place % len(choices)]["action"])
        assert status == 200
        return news
