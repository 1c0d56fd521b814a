"""Merges a variant into its base, declaration by declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .. import limits
from ..diagnostics import RulesError, Span
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.parser import Document
from ..syntax.tree import Syntax
from ..wording import backquote_all, format_list
from .declaration_index import DeclarationIndex, Key
from .declarations import (
    NAMED_KINDS,
    NAMELESS_KINDS,
    Declaration,
    apply_board_changes,
    folded_name,
    splice_tokens,
    with_block,
)

_CHANGES = {"setting": "set", "replace": "replace", "remove": "remove", "extend": "extend", "change": "change board"}
_BOARD = "board", ""
_DRAWING = "drawing", ""
_SCRIPTS = ("setup", "turn", "rule", "procedure")


def merge(document: Document, base: Sequence[Declaration] | None, sources: Mapping[str, str]) -> list[Declaration]:
    """The declarations of the game that a file describes, given those of its base if it is a variant."""
    own = [Declaration(*each) for each in zip(document.lines, document.declarations, strict=True)]
    merger = _VariantMerger(base or (), sources)
    for declaration in own:
        if len(merger.errors) >= limits.ERRORS:
            break
        if base is not None:
            merger.apply(declaration)
        elif declaration.kind in _CHANGES:
            hint = 'begin the file with `variant "Title" of "base"`, or change the declaration itself'
            hint = (
                "to set a counter at the start, indent this under `setup:`" if declaration.kind == "setting" else hint
            )
            merger.report_error(
                declaration.line.tokens[0].at, f"only a variant can say `{_CHANGES[declaration.kind]}` here", hint
            )
    declarations = merger.order_rules(own if base is None else merger.declarations())
    if merger.errors:
        raise RulesError(sorted(merger.errors, key=lambda fault: fault.at), sources)
    return declarations


class _VariantMerger(DeclarationIndex):
    """A base's declarations, as the lines of a variant change them one by one."""

    def __init__(self, base: Sequence[Declaration], sources: Mapping[str, str]) -> None:
        super().__init__(sources)
        self.last_of_kind: dict[str, int] = {"about": 0}
        self.changed: dict[tuple[str, ...], Span] = {}
        self.extended: set[Key] = set()
        self.board_changes: list[Declaration] = []
        self.count = len(base)
        for position, declaration in enumerate(base):
            # What the base says of itself need not hold for a variant.
            if declaration.kind not in ("example", "about"):
                self.entries.setdefault(declaration.key, {})[position, 0] = declaration
                self.last_of_kind[declaration.kind] = position

    def declarations(self) -> list[Declaration]:
        """The declarations once every line has been applied. What grew is parsed again only now, and only once."""
        for key in self.extended & self.entries.keys():
            position, old = self.first(key)
            self._put(position, old.line)
        if self.board_changes and _BOARD in self.entries:
            position, old = self.first(_BOARD)
            self._put(position, apply_board_changes(old, self.board_changes))
        by_position = {
            position: declaration for entry in self.entries.values() for position, declaration in entry.items()
        }
        return [by_position[position] for position in sorted(by_position)]

    def apply(self, declaration: Declaration) -> None:
        node = declaration.node
        match declaration.kind:
            case "variant" | "title":
                self._set_title(declaration)
            case "setting":
                self._set(declaration, node.child("name"))
            case "replace":
                self._replace(Declaration(splice_tokens(declaration.line, 0, 1, []), node.child("declaration")))
            case "remove":
                if key := self.resolve_target(
                    node.child("category"), node.optional("name"), "remove", (*NAMED_KINDS, *NAMELESS_KINDS)
                ):
                    self._remove(key, declaration)
            case "extend":
                if key := self.resolve_target(node.child("category"), node.optional("name"), "extend", _SCRIPTS):
                    position, old = self.first(key)
                    self.entries[key][position] = old._replace(
                        line=with_block(old.line, old.line.block + declaration.line.block)
                    )
                    self.extended.add(key)
            case "change":
                if self.require(_BOARD, declaration.line.at, "change"):
                    self.board_changes.append(declaration)
            case "drawing" if _DRAWING in self.entries:
                if self._claim_change(_DRAWING[:1], declaration, "`drawing`"):
                    self._append_hints(declaration)
            case _:
                self._add(declaration)

    def _append_hints(self, declaration: Declaration) -> None:
        """A variant's hints follow its base's, and so overrule them."""
        position, old = self.first(_DRAWING)
        self._put(position, with_block(old.line, old.line.block + declaration.line.block))

    def _put(self, position: tuple[int, int], line: SourceLine) -> None:
        declaration = Declaration.of(line, self.sources)
        self.entries[declaration.key][position] = declaration

    def _claim_change(self, what: tuple[str, ...], declaration: Declaration, label: str) -> bool:
        """Record a change, or report that the file has already changed this thing, since one would be lost."""
        earlier = self.changed.setdefault(what, declaration.line.at)
        if earlier != declaration.line.at:
            self.report_error(
                declaration.line.at, f"{label} was already changed on line {earlier.line}", "keep one of the two"
            )
        return earlier == declaration.line.at

    def _set_title(self, declaration: Declaration) -> None:
        word, title = declaration.line.tokens[:2]
        if declaration.kind == "title" or self.changed.setdefault(("title",), word.at) != word.at:
            self.report_error(
                declaration.line.at, "a variant has one title and one base", "keep only one `variant` line"
            )
            return
        # The comments above the base's title stay, as they often say whose game it is.
        old = self.entries.get(("title", ""), {})
        comments_above = (
            *word.comments_above,
            *(remark for each in old.values() for remark in each.line.tokens[0].comments_above),
        )
        game = Token("WORD", "game", word.at, "GAME", comments_above)
        self.entries["title", ""] = {
            (-1, 0): Declaration.of(replace(declaration.line, tokens=[game, title]), self.sources)
        }

    def _set(self, declaration: Declaration, name: Syntax) -> None:
        key = "option", folded_name(name)
        if key not in self.entries and ("counter", key[1]) in self.entries:
            hint = f"write `replace counter {name.text} …`, or set it under `extend setup:`"
            self.report_error(name.at, f"`{name.text}` is a counter, not an option", hint)
        elif key not in self.entries and (key[1], "") in self.entries:
            self.report_error(name.at, f"`{name.text}` is not an option", f"write `replace {key[1]} …`")
        elif self.require(key, name.at, "set", name.text) and self._claim_change(
            ("set", key[1]), declaration, f"`{name.text}`"
        ):
            position, old = self.first(key)
            stop = 5 if old.line.tokens[3].word == "-" else 4
            self._put(position, splice_tokens(old.line, 3, stop, declaration.line.tokens[3:]))

    def _add(self, declaration: Declaration) -> None:
        same = [old for old in self.entries.get(declaration.key, {}).values() if old.subject == declaration.subject]
        if same and not (declaration.kind == "players" and same[0].line.at.file == declaration.line.at.file):
            at = same[0].line.at
            hint = "put `replace` in front of this one" + (", or choose another name" if declaration.name else "")
            hint += ", or `extend` to add to it" if declaration.kind in ("setup", "turn") else ""
            hint = "write `change board:` to add to it, or `replace board:`" if declaration.kind == "board" else hint
            hint = "keep one of the two" if at.file == declaration.line.at.file else hint
            message = f"the game already has {declaration.label}, from {at.file}:{at.line}"
            self.report_error(declaration.name.at if declaration.name else declaration.line.tokens[0].at, message, hint)
            return
        self.count += 1
        after = self.last_of_kind.get(declaration.kind, len(self.sources) * limits.FILE_CHARACTERS)
        self.entries.setdefault(declaration.key, {})[after, self.count] = declaration

    def _replace(self, declaration: Declaration) -> None:
        if declaration.kind == "about" or (declaration.kind == "players" and ("players",) in self.changed):
            self._add(declaration)
            return
        at = declaration.name.at if declaration.name else declaration.line.tokens[0].at
        if not self.require(declaration.key, at, "replace", declaration.name.text if declaration.name else ""):
            return
        entry = self.entries[declaration.key]
        positions = [position for position, old in entry.items() if old.subject == declaration.subject]
        if not positions:
            subjects = format_list(backquote_all(old.subject for old in entry.values()), "and")
            self.report_error(
                at, f"{declaration.label} is said only of {subjects}", "leave out `replace` to add this one"
            )
        elif declaration.key in self.extended:
            self.report_error(
                at, f"this would undo the `extend` of {declaration.label} above", "move the `extend` below it"
            )
        elif self._claim_change(
            tuple(filter(None, (*declaration.key, declaration.subject))), declaration, declaration.label
        ):
            for position in positions:
                del entry[position]
            entry[positions[0]] = declaration

    def _remove(self, key: Key, declaration: Declaration) -> None:
        if key[0] in ("players", "turn"):
            self.report_error(
                declaration.line.at, f"a game cannot do without `{key[0]}`", f"write `replace {key[0]} …`"
            )
        else:
            del self.entries[key]
