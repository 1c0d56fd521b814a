"""Merges a variant into its base, declaration by declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from .. import limits
from ..diagnostics import Diagnostic, Edit, Fix, Note, RulesError, Span
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine, join_spans
from ..syntax.parser import Document
from ..syntax.tree import Syntax
from ..wording import backquote_all, format_list
from .declaration_index import Key
from .declarations import (
    NAMED_KINDS,
    NAMELESS_KINDS,
    Declaration,
    apply_board_changes,
    folded_name,
    splice_tokens,
    with_block,
)
from .lists import LISTED_KINDS, items_of, with_items, without_word
from .marks import declare_new_marks
from .restating import explain_restating, meaning_of_restating
from .scripts import SCRIPT_KINDS, ScriptEditor
from .tables import apply_table_change

_CHANGES = {
    "setting": "set", "replace": "replace", "replace_script": "replace", "remove": "remove", "remove_items": "remove",
    "extend": "extend", "extend_list": "extend", "extend_strategy": "extend", "change": "change board",
    "change_table": "change", "set_cell": "set",
}  # fmt: skip
_BOARD = "board", ""
_DRAWING = "drawing", ""


def merge(document: Document, base: Sequence[Declaration] | None, sources: Mapping[str, str]) -> list[Declaration]:
    """The declarations of the game that a file describes, given those of its base if it is a variant."""
    own = [Declaration(*each) for each in zip(document.lines, document.declarations, strict=True)]
    merger = _VariantMerger(base or (), sources)
    for declaration in own:
        if len(merger.errors) >= limits.ERRORS:
            break
        if base is not None:
            merger.apply(declaration)
        elif declaration.kind == "inserted_rule":
            hint = "write it like `rule NAME when a turn ends:`, or put these lines in the script itself"
            merger.report_error(declaration.line.at, "outside a variant, a rule must say `when`", hint)
        elif declaration.kind in _CHANGES:
            hint = 'begin the file with `variant "Title" of "base"`, or change the declaration itself'
            hint = (
                "to set a counter at the start, indent this under `setup:`"
                if _CHANGES[declaration.kind] == "set"
                else hint
            )
            merger.report_error(
                declaration.line.tokens[0].at, f"only a variant can say `{_CHANGES[declaration.kind]}` here", hint
            )
    declarations = merger.order_rules(own if base is None else merger.declarations(document.file))
    if merger.errors:
        raise RulesError(sorted(merger.errors, key=lambda fault: fault.at), sources)
    return declarations


def _end_of_value(tokens: Sequence[Token], start: int) -> int:
    """Where an option's default or a counter's starting value ends: at an option's `from`, or a counter's traits."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += (tokens[index].word == "(") - (tokens[index].word == ")")
        if not depth and tokens[index].word == ("from" if tokens[0].word == "option" else ","):
            return index
    return len(tokens)


class _VariantMerger(ScriptEditor):
    """A base's declarations, as the lines of a variant change them one by one."""

    def __init__(self, base: Sequence[Declaration], sources: Mapping[str, str]) -> None:
        super().__init__(sources)
        self.last_of_kind: dict[str, int] = {"about": 0}
        self.changed: dict[tuple[str, ...], Span] = {}
        self.board_changes: list[Declaration] = []
        self.count = len(base)
        for position, declaration in enumerate(base):
            # What the base says of itself need not hold for a variant.
            if declaration.kind not in ("example", "about"):
                self.entries.setdefault(declaration.key, {})[position, 0] = declaration
                self.last_of_kind[declaration.kind] = position

    def declarations(self, file: str) -> list[Declaration]:
        """The declarations once every line has been applied. What grew is parsed again only now, and only once."""
        for key in self.extended & self.entries.keys():
            position, old = self.first(key)
            self._put(position, old.line)
        if self.board_changes and _BOARD in self.entries:
            position, old = self.first(_BOARD)
            board = apply_board_changes(old, self.board_changes)
            merged = [each for entry in self.entries.values() for each in entry.values()]
            self._put(position, with_block(board, board.block + declare_new_marks(self.board_changes, merged, file)))
        by_position = {
            position: declaration for entry in self.entries.values() for position, declaration in entry.items()
        }
        return [by_position[position] for position in sorted(by_position)]

    def apply(self, declaration: Declaration) -> None:
        node = declaration.node
        if apply_table_change(self, declaration):
            return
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
            case "replace_script":
                self._replace_script(declaration, node.child("name"))
            case "remove_items":
                self._remove_items(node)
            case "extend":
                self._extend(declaration)
            case "extend_list":
                self._extend_list(declaration)
            case "extend_strategy":
                self.extend_strategy(declaration)
            case "inserted_rule":
                self.insert_rule(declaration)
            case "change":
                if _BOARD in self.entries:
                    self.board_changes.append(declaration)
                else:
                    self._add(Declaration.of(splice_tokens(declaration.line, 0, 1, []), self.sources))
            case "drawing" if _DRAWING in self.entries:
                if self._claim_change(_DRAWING[:1], declaration.line.at, "`drawing`"):
                    self._append_hints(declaration)
            case _:
                self._add(declaration)

    def _extend(self, declaration: Declaration) -> None:
        node, tokens = declaration.node, declaration.line.tokens
        category, name, place = node.child("category"), node.optional("name"), node.optional("place")
        is_at_an_end = place is None or place.kind == "at_end"
        if folded_name(category) == "setup" and not name and is_at_an_end and ("setup", "") not in self.entries:
            heading = [Token("WORD", "setup", category.at, "SETUP", tokens[0].comments_above), tokens[-1]]
            self._add(
                Declaration.of(SourceLine(heading, declaration.line.indent, declaration.line.block), self.sources)
            )
        elif key := self.resolve_target(category, name, "extend", SCRIPT_KINDS):
            self.extend_script(key, declaration)

    def _list_named(self, node: Syntax, verb: str) -> tuple[tuple[int, int], SourceLine] | None:
        """The position and the line of the list that a change names, or None after an error."""
        key = self.resolve_target(node.child("category"), node.optional("name"), verb, LISTED_KINDS)
        if key is None:
            return None
        position, old = self.first(key)
        if not items_of(old.line):
            message = f"{old.label} have no names of their own"
            self.report_error(node.at, message, f"write `replace pieces {key[1]} …`")
            return None
        return position, old.line

    def _extend_list(self, declaration: Declaration) -> None:
        if found := self._list_named(declaration.node, "extend"):
            position, line = found
            new = items_of(declaration.line)
            takes_only_names = line.tokens[0].word in ("kind", "pieces")
            wrong = next((item for item in new if len(item) > 1 or item[0].symbol != "NAME"), None)
            if wrong and takes_only_names:
                self.report_error(join_spans(wrong[0].at, wrong[-1].at), "this is not a name", "list only names")
            else:
                self._put(position, with_items(line, items_of(line) + new))

    def _remove_items(self, node: Syntax) -> None:
        if not (found := self._list_named(node.child("list"), "remove")):
            return
        position, line = found
        items = items_of(line)
        for word in node.children("words"):
            rest = without_word(items, folded_name(word))
            if len(rest) == len(items):
                hint = (
                    f"to change more than whole items, write `replace {line.tokens[0].text} {line.tokens[1].text}: …`"
                )
                note = Note(line.at, "this is the list")
                self.errors.append(
                    Diagnostic("error", word.at, f"`{word.text}` is no item of that list", hint, (), (note,))
                )
            elif not rest:
                self.report_error(word.at, "this would leave the list empty", f"write `remove {line.tokens[1].text}`")
            items = rest or items
        self._put(position, with_items(line, items))
        if line.tokens[0].word in ("pieces", "kind"):
            self._remove_pictures([folded_name(word) for word in node.children("words")])

    def _remove_pictures(self, words: Sequence[str]) -> None:
        """What is no longer in the game is no longer shown by its cards, dice, spinners and wheels."""
        for key in [key for key in self.entries if key[0] in ("cards", "die", "spinner", "wheel")]:
            position, old = self.first(key)
            if items := reduce(without_word, words, items_of(old.line)):
                self._put(position, with_items(old.line, items))

    def _replace_script(self, declaration: Declaration, name: Syntax) -> None:
        """`replace rule NAME:` keeps the rule's `when`."""
        key = "rule", folded_name(name)
        if self.require(key, name.at, "replace", name.text):
            line = with_block(self.first(key)[1].line, declaration.line.block)
            self._replace(Declaration.of(line, self.sources), declaration.line.at)

    def _append_hints(self, declaration: Declaration) -> None:
        """A variant's hints follow its base's, and so overrule them."""
        position, old = self.first(_DRAWING)
        self._put(position, with_block(old.line, old.line.block + declaration.line.block))

    def _put(self, position: tuple[int, int], line: SourceLine) -> None:
        declaration = Declaration.of(line, self.sources)
        self.entries[declaration.key][position] = declaration

    def _claim_change(self, what: tuple[str, ...], at: Span, label: str) -> bool:
        """Record a change, or report that the file has already changed this thing, since one would be lost."""
        earlier = self.changed.setdefault(what, at)
        if earlier != at:
            self.report_error(at, f"{label} was already changed on line {earlier.line}", "keep one of the two")
        return earlier == at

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
        word, line = folded_name(name), declaration.line
        value = line.tokens[3:]
        key = ("counter", word) if ("option", word) not in self.entries and ("counter", word) in self.entries else None
        if not key and ("option", word) not in self.entries and word in NAMELESS_KINDS:
            whole = f"replace {word} {value[0].text}" + " turns" * (word == "limit")
            fix = Fix.replacing(line.at, whole)
            self.report_error(name.at, f"`{name.text}` is not an option", f"write `replace {word} …`", fix)
            return
        key = key or ("option", word)
        if self.require(key, name.at, "set", name.text) and self._claim_change(
            ("set", word), line.at, f"`{name.text}`"
        ):
            position, old = self.first(key)
            start = next(index for index, token in enumerate(old.line.tokens) if token.word == "=") + 1
            stop = _end_of_value(old.line.tokens, start)
            self._put(position, splice_tokens(old.line, start, stop, value))

    def _restate(self, old: Declaration, declaration: Declaration) -> None:
        """Take a declaration that the base has too as a change to it, or offer each thing that it could mean."""
        is_own = old.line.at.file == declaration.line.at.file
        meaning = None if is_own else meaning_of_restating(old, declaration)
        if meaning == "replace":
            self._replace(declaration)
        elif meaning == "change":
            self.board_changes.append(declaration)
        else:
            self.errors.append(explain_restating(old, declaration))

    def _add(self, declaration: Declaration) -> None:
        same = [old for old in self.entries.get(declaration.key, {}).values() if old.subject == declaration.subject]
        if same and not (declaration.kind == "players" and same[0].line.at.file == declaration.line.at.file):
            self._restate(same[0], declaration)
            return
        self.count += 1
        after = self.last_of_kind.get(declaration.kind, len(self.sources) * limits.FILE_CHARACTERS)
        self.entries.setdefault(declaration.key, {})[after, self.count] = declaration

    def _replace(self, declaration: Declaration, written: Span | None = None) -> None:
        """`written` is the variant's line, if the declaration has kept the heading of the base's."""
        is_new = declaration.kind in NAMELESS_KINDS and declaration.key not in self.entries
        if is_new or (declaration.kind == "players" and ("players",) in self.changed):
            self._add(declaration)
            return
        at = written or (declaration.name.at if declaration.name else declaration.line.tokens[0].at)
        start = declaration.line.tokens[0].at
        row = self.sources[start.file].split("\n", start.line)[start.line - 1]
        word = start._replace(column=len(row) - len(row.lstrip()) + 1, end_column=start.column)
        adding = Fix("add it as a new one", (Edit(word, ""),))
        if not self.require(declaration.key, at, "replace", declaration.name.text if declaration.name else "", adding):
            return
        entry = self.entries[declaration.key]
        positions = [position for position, old in entry.items() if old.subject == declaration.subject]
        if not positions:
            subjects = format_list(backquote_all(old.subject for old in entry.values()), "and")
            self.report_error(
                at, f"{declaration.label} is said only of {subjects}", "leave out `replace` to add this one", adding
            )
        elif declaration.key in self.extended:
            self.report_error(
                at, f"this would undo the `extend` of {declaration.label} above", "move the `extend` below it"
            )
        elif self._claim_change(
            tuple(filter(None, (*declaration.key, declaration.subject))),
            written or declaration.line.at,
            declaration.label,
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
