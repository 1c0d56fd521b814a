"""The changes that a variant makes inside its base's scripts and strategies, without restating them."""

from collections.abc import Mapping, Sequence

from ..diagnostics import Diagnostic, Fix, Span
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine, plain_lines
from ..syntax.tree import Syntax
from .anchors import Side, insert_at_anchor, tokens_within
from .declaration_index import DeclarationIndex, Key
from .declarations import Declaration, folded_name, with_block

SCRIPT_KINDS = ("setup", "turn", "rule", "procedure")
_SIDES: dict[str, Side] = {"before_line": "before", "after_line": "after", "instead_of_line": "instead"}
_ENDS = {"start": True, "beginning": True, "top": True, "end": False, "bottom": False}


class ScriptEditor(DeclarationIndex):
    """Adds lines to scripts and strategies. One that is in `extended` has lines that its node does not yet have."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        super().__init__(sources)
        self.extended: set[Key] = set()
        self._lines_at_start: dict[Key, int] = {}
        self._own_lines: set[Span] = set()

    def extend_script(self, key: Key, declaration: Declaration) -> None:
        """Apply `extend`, at the end of the script unless it says where."""
        place, new = declaration.node.optional("place"), declaration.line.block
        if place and place.kind in _SIDES:
            heading = plain_lines(declaration.line)[0]
            anchor = tokens_within(heading, place.at)[2 if place.kind == "instead_of_line" else 1 :]
            self._insert(key, _SIDES[place.kind], anchor, new)
        else:
            self._add_at_end(key, self._is_at_start(place), new)

    def extend_strategy(self, declaration: Declaration) -> None:
        """The new advice only breaks the ties that the old leaves, unless it is put at the start."""
        name = declaration.node.child("name")
        key = "strategy", folded_name(name)
        if self.require(key, name.at, "extend", name.text):
            self._add_at_end(key, self._is_at_start(declaration.node.optional("place")), declaration.line.block)

    def insert_rule(self, declaration: Declaration) -> None:
        """Apply `rule NAME after X:`, which has no event of its own. X is a script, or else a line of the turn."""
        heading = plain_lines(declaration.line)[0]
        side: Side = "before" if heading.tokens[2].word == "before" else "after"
        other, new = declaration.node.child("other"), declaration.line.block
        if declaration.node.optional("condition"):
            start = next(index for index, token in enumerate(heading.tokens) if token.symbol == "IF")
            new = [SourceLine(heading.tokens[start:], heading.indent, new)]
        word = folded_name(other)
        keys = [("rule", word), ("procedure", word), *[(word, "")] * (word in ("setup", "turn"))]
        if key := next((each for each in keys if each in self.entries), None):
            self._add_at_end(key, side == "before", new)
        elif self.require(("turn", ""), other.at, "extend"):
            self._insert(("turn", ""), side, tokens_within(heading, other.at), new)

    def _is_at_start(self, place: Syntax | None) -> bool:
        if place is None:
            return False
        name = place.child("name")
        if folded_name(name) not in _ENDS:
            fixes = tuple(Fix.replacing(place.at, f"at the {end}") for end in ("start", "end"))
            self.report_error(name.at, f"`{name.text}` is no place to add lines", "write `start` or `end`", *fixes)
        return _ENDS.get(folded_name(name), False)

    def _add_at_end(self, key: Key, at_start: bool, new: list[SourceLine]) -> None:
        line = self.first(key)[1].line
        index = self._lines_at_start.get(key, 0) if at_start else len(line.block)
        if at_start:
            self._lines_at_start[key] = index + len(new)
        self._update(key, with_block(line, [*line.block[:index], *new, *line.block[index:]]), new)

    def _insert(self, key: Key, side: Side, anchor: Sequence[Token], new: list[SourceLine]) -> None:
        old = self.first(key)[1]
        result = insert_at_anchor(old.line, old.label, side, anchor, new, self._own_lines, self.sources)
        if isinstance(result, Diagnostic):
            self.errors.append(result)
        else:
            self._update(key, result, new)

    def _update(self, key: Key, line: SourceLine, new: list[SourceLine]) -> None:
        position, old = self.first(key)
        self.entries[key][position] = old._replace(line=line)
        self.extended.add(key)
        self._own_lines.update(each.at for each in new)
