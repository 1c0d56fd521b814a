"""The declarations of a game by kind and name, and the errors for a variant that names one that is not there."""

from collections.abc import Mapping, Sequence

from .. import limits
from ..diagnostics import Diagnostic, Fix, Span
from ..syntax.tree import Syntax
from ..wording import backquote_all, closest_match, format_list
from .declarations import NAMED_KINDS, NAMELESS_KINDS, Declaration, folded_name, without_order

_SYNONYMS = {"piece": "pieces", "card": "cards", "dice": "die"}

Key = tuple[str, str]


class DeclarationIndex:
    """Declarations by key, each under its position: a pair that sorts it among the others."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.errors: list[Diagnostic] = []
        self.entries: dict[Key, dict[tuple[int, int], Declaration]] = {}

    def report_error(self, at: Span, message: str, hint: str, *fixes: Fix) -> None:
        self.errors.append(Diagnostic("error", at, message, hint, fixes))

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
                fixes = [Fix.replacing(first.at, f"{each} {first.text}") for each, _ in keys]
                ways = format_list(backquote_all(f"{verb} {each} {first.text}" for each, _ in keys))
                self.report_error(first.at, f"several things are called `{first.text}`", f"write {ways}", *fixes)
            elif kind in kinds:
                self.report_error(first.at, f"which {kind} is meant?", _name_hint("", self._names([kind]), kind))
            else:
                names = self._names(kinds) + [each for each in kinds if (each, "") in self.entries]
                self._report_unknown(first, f"there is no `{first.text}` to {verb}", names, "name")
        elif kind not in kinds:
            close = closest_match(kind, kinds)
            hint = f"did you mean `{close}`?" if close else f"it takes {format_list(backquote_all(kinds), most=24)}"
            hint = "under `change board:`, write `unmark` or `unlink`" if kind in ("mark", "link", "route") else hint
            self.report_error(
                first.at, f"`{verb}` cannot take `{first.text}`", hint, *_spelling_fixes(first.at, kind, kinds)
            )
        elif second and kind in NAMELESS_KINDS:
            self.report_error(second.at, f"`{kind}` has no name", f"write `{verb} {kind}`")
        elif self.require((kind, folded_name(second)), (second or first).at, verb, second.text if second else ""):
            return kind, folded_name(second)
        return None

    def _names(self, kinds: Sequence[str]) -> list[str]:
        declarations = (self.first(key)[1] for key in self.entries if key[0] in kinds)
        return [declaration.name.text for declaration in declarations if declaration.name]

    def _report_unknown(self, name: Syntax, message: str, names: Sequence[str], kind: str) -> None:
        self.report_error(
            name.at, message, _name_hint(name.text, names, kind), *_spelling_fixes(name.at, name.text, names)
        )

    def require(self, key: Key, at: Span, verb: str, name: str = "", *fixes: Fix) -> bool:
        """Whether the declaration exists. If not, an error is reported, with these fixes if it is no misspelling."""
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
        fixes = _spelling_fixes(at, name, self._names([kind])) or fixes
        self.report_error(at, f"the base has no {kind} called `{name}`", hint, *fixes)
        return False

    def order_rules(self, declarations: list[Declaration]) -> list[Declaration]:
        """Put each rule that says `before` or `after` another next to it."""
        rules = {declaration.key[1]: declaration for declaration in declarations if declaration.kind == "rule"}
        beside: dict[tuple[int, str], list[Declaration]] = {}
        moved: set[int] = set()
        for declaration in (each for each in declarations if each.kind == "rule"):
            for side in ("before", "after"):
                other = declaration.node.optional(side)
                if other and id(declaration) in moved:
                    self.report_error(other.at, "a rule has only one place", "keep either `before` or `after`")
                elif other and folded_name(other) in rules:
                    beside.setdefault((id(rules[folded_name(other)]), side), []).append(declaration)
                    moved.add(id(declaration))
                elif other and len(self.errors) < limits.ERRORS:
                    names = [each.name.text for each in rules.values() if each.name and each is not declaration]
                    self._report_unknown(other, f"no rule is called `{other.text}`", names, "rule")
        ordered: list[Declaration] = []
        waiting = [declaration for declaration in declarations if id(declaration) not in moved]
        while waiting:
            declaration = waiting.pop()
            if later := beside.pop((id(declaration), "after"), None):
                waiting += [declaration, *later]
                continue
            is_moved = id(declaration) in moved
            ordered.append(Declaration.of(without_order(declaration.line), self.sources) if is_moved else declaration)
            waiting += beside.pop((id(declaration), "before"), [])
        for (_, side), (in_cycle, *_) in list(beside.items())[:1]:
            message = f"{in_cycle.label} would have to come {side} itself"
            self.report_error(in_cycle.line.at, message, f"leave out one `{side}`")
        return ordered[::-1]


def _spelling_fixes(at: Span, name: str, names: Sequence[str]) -> tuple[Fix, ...]:
    close = closest_match(name, names)
    return (Fix.replacing(at, close),) if close else ()


def _name_hint(name: str, names: Sequence[str], kind: str) -> str:
    if close := closest_match(name, names):
        return f"did you mean `{close}`?"
    return f"it has {format_list(backquote_all(names), 'and')}" if names else f"it has no {kind} at all"
