"""Merges a variant into its base, declaration by declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .. import limits
from ..diagnostics import RulesError, Span
from ..syntax.lexer import Token
from ..syntax.lines import Line
from ..syntax.parser import Document
from ..syntax.tree import Syntax
from ..wording import listed, quoted
from .declaration_index import Contents, Key
from .declarations import NAMED, NAMELESS, Part, changed_board, folded, spliced, with_block

_CHANGES = {"setting": "set", "replace": "replace", "remove": "remove", "extend": "extend", "change": "change board"}
_BOARD = "board", ""
_SCRIPTS = ("setup", "turn", "rule", "procedure")


def merge(document: Document, base: Sequence[Part] | None, sources: Mapping[str, str]) -> list[Part]:
    """The declarations of the game that a file describes, given those of its base if it is a variant."""
    own = [Part(*each) for each in zip(document.lines, document.declarations, strict=True)]
    book = _Book(base or (), sources)
    for part in own:
        if len(book.faults) >= limits.ERRORS:
            break
        if base is not None:
            book.apply(part)
        elif part.sort in _CHANGES:
            hint = 'begin the file with `variant "Title" of "base"`, or change the declaration itself'
            hint = "to set a counter at the start, indent this under `setup:`" if part.sort == "setting" else hint
            book.refuse(part.line.tokens[0].at, f"only a variant can say `{_CHANGES[part.sort]}` here", hint)
    parts = book.in_order(own if base is None else book.parts())
    if book.faults:
        raise RulesError(sorted(book.faults, key=lambda fault: fault.at), sources)
    return parts


class _Book(Contents):
    """A base's declarations, as the lines of a variant change them one by one."""

    def __init__(self, base: Sequence[Part], sources: Mapping[str, str]) -> None:
        super().__init__(sources)
        self.last_of_sort: dict[str, int] = {"about": 0}
        self.changed: dict[tuple[str, ...], Span] = {}
        self.extended: set[Key] = set()
        self.board_changes: list[Part] = []
        self.count = len(base)
        for place, part in enumerate(base):
            # What the base says of itself need not hold for a variant.
            if part.sort not in ("example", "about"):
                self.entries.setdefault(part.key, {})[place, 0] = part
                self.last_of_sort[part.sort] = place

    def parts(self) -> list[Part]:
        """The declarations once every line has been applied. What grew is parsed again only now, and only once."""
        for key in self.extended & self.entries.keys():
            place, old = self.first(key)
            self._put(place, old.line)
        if self.board_changes and _BOARD in self.entries:
            place, old = self.first(_BOARD)
            self._put(place, changed_board(old, self.board_changes))
        placed = {place: part for entry in self.entries.values() for place, part in entry.items()}
        return [placed[place] for place in sorted(placed)]

    def apply(self, part: Part) -> None:
        node = part.node
        match part.sort:
            case "variant" | "title":
                self._retitle(part)
            case "setting":
                self._set(part, node.child("name"))
            case "replace":
                self._replace(Part(spliced(part.line, 0, 1, []), node.child("declaration")))
            case "remove":
                if key := self.named(node.child("category"), node.optional("name"), "remove", (*NAMED, *NAMELESS)):
                    self._remove(key, part)
            case "extend":
                if key := self.named(node.child("category"), node.optional("name"), "extend", _SCRIPTS):
                    place, old = self.first(key)
                    self.entries[key][place] = old._replace(line=with_block(old.line, old.line.block + part.line.block))
                    self.extended.add(key)
            case "change":
                if self.exists(_BOARD, part.line.at, "change"):
                    self.board_changes.append(part)
            case _:
                self._add(part)

    def _put(self, place: tuple[int, int], line: Line) -> None:
        part = Part.of(line, self.sources)
        self.entries[part.key][place] = part

    def _once(self, what: tuple[str, ...], part: Part, called: str) -> bool:
        """Two changes of one thing in one file are a slip, since the first would be lost."""
        earlier = self.changed.setdefault(what, part.line.at)
        if earlier != part.line.at:
            self.refuse(part.line.at, f"{called} was already changed on line {earlier.line}", "keep one of the two")
        return earlier == part.line.at

    def _retitle(self, part: Part) -> None:
        word, title = part.line.tokens[:2]
        if part.sort == "title" or self.changed.setdefault(("title",), word.at) != word.at:
            self.refuse(part.line.at, "a variant has one title and one base", "keep only one `variant` line")
            return
        # The comments above the base's title stay, as they often say whose game it is.
        old = self.entries.get(("title", ""), {})
        above = (*word.above, *(remark for each in old.values() for remark in each.line.tokens[0].above))
        game = Token("WORD", "game", word.at, "GAME", above)
        self.entries["title", ""] = {(-1, 0): Part.of(replace(part.line, tokens=[game, title]), self.sources)}

    def _set(self, part: Part, name: Syntax) -> None:
        key = "option", folded(name)
        if key not in self.entries and ("counter", key[1]) in self.entries:
            hint = f"write `replace counter {name.text} …`, or set it under `extend setup:`"
            self.refuse(name.at, f"`{name.text}` is a counter, not an option", hint)
        elif key not in self.entries and (key[1], "") in self.entries:
            self.refuse(name.at, f"`{name.text}` is not an option", f"write `replace {key[1]} …`")
        elif self.exists(key, name.at, "set", name.text) and self._once(("set", key[1]), part, f"`{name.text}`"):
            place, old = self.first(key)
            stop = 5 if old.line.tokens[3].word == "-" else 4
            self._put(place, spliced(old.line, 3, stop, part.line.tokens[3:]))

    def _add(self, part: Part) -> None:
        same = [old for old in self.entries.get(part.key, {}).values() if old.subject == part.subject]
        if same and not (part.sort == "players" and same[0].line.at.file == part.line.at.file):
            at = same[0].line.at
            hint = "put `replace` in front of this one" + (", or choose another name" if part.name else "")
            hint += ", or `extend` to add to it" if part.sort in ("setup", "turn") else ""
            hint = "write `change board:` to add to it, or `replace board:`" if part.sort == "board" else hint
            hint = "keep one of the two" if at.file == part.line.at.file else hint
            message = f"the game already has {part.called}, from {at.file}:{at.line}"
            self.refuse(part.name.at if part.name else part.line.tokens[0].at, message, hint)
            return
        self.count += 1
        after = self.last_of_sort.get(part.sort, len(self.sources) * limits.FILE_LETTERS)
        self.entries.setdefault(part.key, {})[after, self.count] = part

    def _replace(self, part: Part) -> None:
        if part.sort == "about" or (part.sort == "players" and ("players",) in self.changed):
            self._add(part)
            return
        at = part.name.at if part.name else part.line.tokens[0].at
        if not self.exists(part.key, at, "replace", part.name.text if part.name else ""):
            return
        entry = self.entries[part.key]
        places = [place for place, old in entry.items() if old.subject == part.subject]
        if not places:
            subjects = listed(quoted(old.subject for old in entry.values()), "and")
            self.refuse(at, f"{part.called} is said only of {subjects}", "leave out `replace` to add this one")
        elif part.key in self.extended:
            self.refuse(at, f"this would undo the `extend` of {part.called} above", "move the `extend` below it")
        elif self._once(tuple(filter(None, (*part.key, part.subject))), part, part.called):
            for place in places:
                del entry[place]
            entry[places[0]] = part

    def _remove(self, key: Key, part: Part) -> None:
        if key[0] in ("players", "turn"):
            self.refuse(part.line.at, f"a game cannot do without `{key[0]}`", f"write `replace {key[0]} …`")
        else:
            del self.entries[key]
