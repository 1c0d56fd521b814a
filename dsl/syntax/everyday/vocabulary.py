"""What rewrites need to know of a game: its names, its paths, where its pieces start and what its turn rolls.

This is read from the syntax, since a game with a refused line has no IR.
"""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from ..lines import SourceLine, all_lines
from ..table_rows import row_names, words_in
from ..tree import Syntax
from .line_text import text_of

ROLL = re.compile(r"(?:roll|spin) (\w+)(?: again)? as (\w+(?:, \w+)*)$", re.IGNORECASE)


class Pieces(NamedTuple):
    names: tuple[str, ...]
    per_player: bool
    has_copies: bool


class Pile(NamedTuple):
    cards: str
    per_player: bool


def singular(word: str, known: Container[str]) -> str:
    """The known name that a word is, or is the plural or the singular of; else nothing."""
    word = word.lower()
    forms = (word, word[:-1] * word.endswith("s"), word.removesuffix("es"), re.sub("ies$", "y", word),
             re.sub("ves$", "f", word), word + "s", re.sub("y$", "ies", word))  # fmt: skip
    return next((form for form in forms if form in known), "")


def _names(node: Syntax | None) -> list[str]:
    if node and node.kind == "table":
        return row_names(node)
    return [each.text.lower() for each in node.walk() if each.kind == "NAME"] if node else []


class Vocabulary:
    """All names are in lower case."""

    def __init__(self, lines: Sequence[SourceLine] = (), nodes: Sequence[Syntax] = (), players: int = 0) -> None:
        self.players = players
        self.pieces: dict[str, Pieces] = {}
        self.kinds: dict[str, list[str]] = {}
        self.faces: dict[str, set[str]] = {}  # By kind of card.
        self.piles: dict[str, Pile] = {}
        self.counters: dict[str, str] = {}  # What each is `per`, or nothing.
        self.amounts: set[str] = set()  # The counters that hold numbers.
        self.outcomes: dict[str, set[str]] = {}  # The words on each die, spinner and wheel.
        self.handfuls: set[str] = set()
        self.colours: set[str] = set()
        self.marks: set[str] = set()
        self.paths: dict[str, tuple[str, str] | None] = {}  # The first and last number, if it is a run of numbers.
        self.routes: dict[str, set[str]] = {}  # The whole paths along each.
        self.forked: set[str] = set()
        self.options: set[str] = set()
        self.own_words: set[str] = set()  # Adjectives, nouns and attributes.
        self.player_attributes: set[str] = set()
        self.texts = [text_of(line.tokens).lower() for line in all_lines(lines) if line.tokens[0].kind != "ROW"]
        self.setup, self.turn = (
            [text_of(each.tokens).lower() for line, node in zip(lines, nodes, strict=True) if node.kind == kind
             for each in all_lines(line.block)
             if each.tokens[0].word not in ("explain", "telling", "quietly")]
            for kind in ("setup", "turn")
        )  # fmt: skip
        for node in sorted(nodes, key=lambda node: (node.kind not in ("kind", "pieces", "players"), node.kind)):
            self._declare(node)
        self.marks |= self.colours
        self.grid = self.first(r"(grid|hex)\b(?!\.).*")
        for text in self.texts:
            if run := re.fullmatch(r"path (\w+): (\d+) to (\w+|\(.*\))", text):
                self.paths[run[1]] = run[2], run[3]
            elif route := re.fullmatch(r"(?:route|link) (\w+)(?: for \w+)?: (.*)", text):
                self.routes.setdefault(route[1], set()).update(
                    set(re.findall(r"\w+\b(?!\.)", route[2])) & {*self.paths}
                )
                if "|" in text or (text.startswith("link") and self.routes[route[1]]):
                    self.forked.add(route[1])

    def _declare(self, node: Syntax) -> None:
        name = next(iter(_names(node)), "")
        match node.kind:
            case "players":
                self.colours.update(_names(node))
            case "kind":
                self.kinds[name] = _names(node.child("names"))
            case "pieces":
                names = tuple(_names(node.optional("names")))
                copied = bool(node.optional("copies")) or any(each.kind == "several" for each in node.walk())
                self.pieces[name] = Pieces(names, bool(node.optional("per")), copied)
            case "cards":
                self.faces[name] = self._words(node.child("items"))
            case "die" | "spinner" | "wheel":
                self.outcomes[name] = self._words(node.child("items"))
                if node.kind == "die" and node.optional("copies"):
                    self.handfuls.add(name)
            case "pile":
                cards = next(iter([*_names(node.optional("of")), *self.faces]), "")
                self.piles[name] = Pile(singular(cards, self.faces), bool(node.optional("per")))
            case "counter":
                self.counters[name] = "".join(_names(node.optional("per")))
                if any(each.kind == "NUMBER" for each in node.child("start").walk()):
                    self.amounts.add(name)
            case "option":
                self.options.add(name)
            case "adjective" | "noun" | "attribute":
                self.own_words.add(node.child("name").text.lower())
                if node.kind == "attribute" and name == "player":
                    self.player_attributes.add(node.child("name").text.lower())
            case "board":
                for line in node.children("lines"):
                    if line.kind == "marks":
                        self.marks.update(word for each in _names(line) for word in self.kinds.get(each, [each]))
                    elif line.kind in ("path", "spaces"):
                        self.paths[_names(line)[0]] = None
                        self.marks.update(words_in(line))

    def _words(self, items: Syntax) -> set[str]:
        groups = {**self.kinds, **{name: each.names for name, each in self.pieces.items()}, "player": self.colours}
        listed = {word for each in items.walk() if each.kind == "joined" for word in _names(each)}
        return listed.union(
            words_in(items), *(groups.get(_names(each)[0], ()) for each in items.walk() if each.kind == "each")
        )

    def first(self, pattern: str) -> str:
        """The first group of the first line that a pattern matches whole; else nothing."""
        return next((match[1] for text in self.texts if (match := re.fullmatch(pattern, text))), "")

    @property
    def can_reverse(self) -> bool:
        """Whether some line turns the order of play round, alone or after a one-line `if`."""
        return bool(self.first(r"(?:.*(?::|,| then) )?(reverse)\b.*"))

    def declares(self, word: str) -> bool:
        """Whether the author has given a word a meaning."""
        tables = (self.pieces, self.kinds, self.faces, self.piles, self.counters, self.outcomes, self.paths,
                  self.options, self.own_words)  # fmt: skip
        return any(word.lower() in table for table in tables) or self.is_word(word)

    def is_word(self, word: str) -> bool:
        """Whether a name is a mark, a colour, a piece's name, or on a card, die, spinner or wheel."""
        names = (each.names for each in self.pieces.values())
        groups = (self.marks, *self.faces.values(), *self.outcomes.values(), *self.kinds.values(), *names)
        return any(word.lower() in group for group in groups)

    def piece_kind(self, phrase: str) -> str:
        """The kind of piece that a phrase speaks of, if it names one."""
        for word in re.findall(r"\w+", phrase.lower()):
            named = (kind for kind, each in self.pieces.items() if word in each.names)
            if kind := singular(word, self.pieces) or next(named, ""):
                return kind
        return ""

    @property
    def own_piece(self) -> str:
        """The one kind of piece that players own, if there is just one."""
        kinds = [kind for kind, each in self.pieces.items() if each.per_player]
        return kinds[0] if len(kinds) == 1 else ""

    @property
    def one_piece_each(self) -> bool:
        """Whether `your pawn` is one piece."""
        return bool(self.own_piece) and not any(self.pieces[self.own_piece][::2])

    @property
    def numbered_paths(self) -> list[str]:
        """The paths that are a run of numbers."""
        return [name for name, ends in self.paths.items() if ends]

    def start_of(self, kind: str) -> str:
        """Where setup first puts a kind of piece."""
        moves = (re.fullmatch(r"(?:move|put|place) (.+?) (?:to|on) (.+)", text) for text in self.setup)
        return next((move[2] for move in moves if move and self.piece_kind(move[1]) == kind), "")

    def hand(self, cards: str) -> str:
        """The pile in which each player holds a kind of card: the only one, or else the one called `hand`."""
        piles = [name for name, pile in self.piles.items() if pile == (cards, True)]
        return piles[0] if len(piles) == 1 else "hand" * ("hand" in piles)

    def card_kind(self, word: str) -> str:
        """The kind of card that a noun names."""
        if len(self.faces) == 1 and word.lower() in ("card", "cards"):
            return next(iter(self.faces))
        return singular(word, self.faces)

    @property
    def rolls(self) -> dict[str, str]:
        """The names that the turn gives to outcomes, each with its die or spinner."""
        found = filter(None, map(ROLL.match, self.turn))
        return {name: roll[1] for roll in found for name in roll[2].split(", ")}
