"""The declarations of a game by kind and name, and the errors for a variant that names one that is not there."""

from collections.abc import Mapping, Sequence

from .. import limits
from ..diagnostics import Diagnostic, Span
from ..syntax.tree import Syntax
from ..wording import backquote_all, closest_match, format_list
from .declarations import NAMED_KINDS, NAMELESS_KINDS, Declaration, folded_name, splice_tokens

_SYNONYMS = {"piece": "pieces", "card": "cards", "dice": "die"}

Key = tuple[str, str]


class DeclarationIndex:
    """Declarations by key, each under its position: a pair that sorts it among the others."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.errors: list[Diagnostic] = []
        self.entries: dict[Key, dict[tuple[int, int], Declaration]] = {}

    def report_error(self, at: Span, message: str, hint: str) -> None:
        self.errors.append(Diagnostic("error", at, message, hint))

    def first(self, key: Key) -> tuple[tuple[int, int], Declaration]:
        return next(iter(self.entries[key].items()))

    def resolve_target(self, first: Syntax, second: Syntax | None, verb: str, kinds: Sequence[str]) -> Key | None:
        """The key that `remove rule magic`, `remove magic` or `remove setup` means, or None after an error."""
        kind = _SYNONYMS.get(folded_name(first), folded_name(first))
        if second is None and kind not in NAMELESS_KINDS:
            keys = [(each, folded_name(first)) for each in kinds if (each, folded_name(first)) in self.entries]
            if len(keys) == 1:
                return keys[0]
            if keys:
                ways = format_list(backquote_all(f"{verb} {each} {first.text}" for each, _ in keys))
                self.report_error(first.at, f"several things are called `{first.text}`", f"write {ways}")
            elif kind in kinds:
                self.report_error(first.at, f"which {kind} is meant?", _name_hint("", self._names([kind]), kind))
            else:
                names = self._names(kinds) + [each for each in kinds if (each, "") in self.entries]
                self.report_error(
                    first.at, f"there is no `{first.text}` to {verb}", _name_hint(first.text, names, "name")
                )
        elif kind not in kinds:
            close = closest_match(kind, kinds)
            hint = f"did you mean `{close}`?" if close else f"it takes {format_list(backquote_all(kinds), most=24)}"
            hint = "under `change board:`, write `unmark` or `unlink`" if kind in ("mark", "link") else hint
            self.report_error(first.at, f"`{verb}` cannot take `{first.text}`", hint)
        elif second and kind in NAMELESS_KINDS:
            self.report_error(second.at, f"`{kind}` has no name", f"write `{verb} {kind}`")
        elif self.require((kind, folded_name(second)), (second or first).at, verb, second.text if second else ""):
            return kind, folded_name(second)
        return None

    def _names(self, kinds: Sequence[str]) -> list[str]:
        declarations = (self.first(key)[1] for key in self.entries if key[0] in kinds)
        return [declaration.name.text for declaration in declarations if declaration.name]

    def require(self, key: Key, at: Span, verb: str, name: str = "") -> bool:
        """Whether the declaration exists. If not, an error is reported."""
        kind = key[0]
        if key in self.entries:
            return True
        if not name:
            hint = "leave this line out" if verb == "remove" else f"leave out `{verb}` to add one"
            self.report_error(at, f"the base has no `{kind}` to {verb}", hint)
            return False
        other = next((each for each in NAMED_KINDS if (each, key[1]) in self.entries), None)
        hint = _name_hint(name, self._names([kind]), kind)
        if other:
            hint = f"`{name}` is declared as `{other}`" + (f": `remove {other} {name}` first" * (verb == "replace"))
        elif kind == "example":
            hint = "a variant never keeps the examples of its base"
        elif verb == "replace" and not hint.endswith("?"):
            hint += "; leave out `replace` to add one"
        self.report_error(at, f"the base has no {kind} called `{name}`", hint)
        return False

    def order_rules(self, declarations: list[Declaration]) -> list[Declaration]:
        """Put each rule that says `before` another in front of it."""
        rules = {declaration.key[1]: declaration for declaration in declarations if declaration.kind == "rule"}
        ahead: dict[int, list[Declaration]] = {}
        moved = {
            id(declaration)
            for declaration in declarations
            if declaration.kind == "rule" and declaration.node.optional("before")
        }
        for declaration in declarations:
            if id(declaration) in moved and (other := declaration.node.optional("before")):
                if folded_name(other) in rules:
                    ahead.setdefault(id(rules[folded_name(other)]), []).append(declaration)
                elif len(self.errors) < limits.ERRORS:
                    names = [each.name.text for each in rules.values() if each.name and each is not declaration]
                    self.report_error(
                        other.at, f"no rule is called `{other.text}`", _name_hint(other.text, names, "rule")
                    )
                    moved.remove(id(declaration))
        ordered: list[Declaration] = []
        waiting = [declaration for declaration in declarations if id(declaration) not in moved]
        while waiting:
            declaration = waiting.pop()
            ordered.append(
                Declaration.of(splice_tokens(declaration.line, 2, 4, []), self.sources)
                if id(declaration) in moved
                else declaration
            )
            waiting += ahead.pop(id(declaration), [])
        for in_cycle, *_ in list(ahead.values())[:1]:
            message = f"{in_cycle.label} would have to come before itself"
            self.report_error(in_cycle.line.at, message, "leave out one `before`")
        return ordered[::-1]


def _name_hint(name: str, names: Sequence[str], kind: str) -> str:
    if close := closest_match(name, names):
        return f"did you mean `{close}`?"
    return f"it has {format_list(backquote_all(names), 'and')}" if names else f"it has no {kind} at all"
