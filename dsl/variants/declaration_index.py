"""The declarations of a game by sort and name, and what to say when a variant names one that is not there."""

from collections.abc import Mapping, Sequence

from .. import limits
from ..diagnostics import Diagnostic, Span
from ..syntax.tree import Syntax
from ..wording import closest, listed, quoted
from .declarations import NAMED, NAMELESS, Part, folded, spliced

_SYNONYMS = {"piece": "pieces", "card": "cards", "dice": "die"}

Key = tuple[str, str]


class Contents:
    """Each declaration has a place, a pair that sorts it among the others. `faults` gathers what was refused."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.faults: list[Diagnostic] = []
        self.entries: dict[Key, dict[tuple[int, int], Part]] = {}

    def refuse(self, at: Span, message: str, hint: str) -> None:
        self.faults.append(Diagnostic("error", at, message, hint))

    def first(self, key: Key) -> tuple[tuple[int, int], Part]:
        return next(iter(self.entries[key].items()))

    def named(self, first: Syntax, second: Syntax | None, verb: str, sorts: Sequence[str]) -> Key | None:
        """What `remove rule magic`, `remove magic` or `remove setup` means."""
        sort = _SYNONYMS.get(folded(first), folded(first))
        if second is None and sort not in NAMELESS:
            keys = [(each, folded(first)) for each in sorts if (each, folded(first)) in self.entries]
            if len(keys) == 1:
                return keys[0]
            if keys:
                ways = listed(quoted(f"{verb} {each} {first.text}" for each, _ in keys))
                self.refuse(first.at, f"several things are called `{first.text}`", f"write {ways}")
            elif sort in sorts:
                self.refuse(first.at, f"which {sort} is meant?", _hint("", self._names([sort]), sort))
            else:
                names = self._names(sorts) + [each for each in sorts if (each, "") in self.entries]
                self.refuse(first.at, f"there is no `{first.text}` to {verb}", _hint(first.text, names, "name"))
        elif sort not in sorts:
            close = closest(sort, sorts)
            hint = f"did you mean `{close}`?" if close else f"it takes {listed(quoted(sorts), most=24)}"
            hint = "under `change board:`, write `unmark` or `unlink`" if sort in ("mark", "link") else hint
            self.refuse(first.at, f"`{verb}` cannot take `{first.text}`", hint)
        elif second and sort in NAMELESS:
            self.refuse(second.at, f"`{sort}` has no name", f"write `{verb} {sort}`")
        elif self.exists((sort, folded(second)), (second or first).at, verb, second.text if second else ""):
            return sort, folded(second)
        return None

    def _names(self, sorts: Sequence[str]) -> list[str]:
        parts = (self.first(key)[1] for key in self.entries if key[0] in sorts)
        return [part.name.text for part in parts if part.name]

    def exists(self, key: Key, at: Span, verb: str, name: str = "") -> bool:
        sort = key[0]
        if key in self.entries:
            return True
        if not name:
            hint = "leave this line out" if verb == "remove" else f"leave out `{verb}` to add one"
            self.refuse(at, f"the base has no `{sort}` to {verb}", hint)
            return False
        other = next((each for each in NAMED if (each, key[1]) in self.entries), None)
        hint = _hint(name, self._names([sort]), sort)
        if other:
            hint = f"`{name}` is declared as `{other}`" + (f": `remove {other} {name}` first" * (verb == "replace"))
        elif sort == "example":
            hint = "a variant never keeps the examples of its base"
        elif verb == "replace" and not hint.endswith("?"):
            hint += "; leave out `replace` to add one"
        self.refuse(at, f"the base has no {sort} called `{name}`", hint)
        return False

    def in_order(self, parts: list[Part]) -> list[Part]:
        """Put each rule that says `before` another in front of it."""
        rules = {part.key[1]: part for part in parts if part.sort == "rule"}
        ahead: dict[int, list[Part]] = {}
        moved = {id(part) for part in parts if part.sort == "rule" and part.node.optional("before")}
        for part in parts:
            if id(part) in moved and (other := part.node.optional("before")):
                if folded(other) in rules:
                    ahead.setdefault(id(rules[folded(other)]), []).append(part)
                elif len(self.faults) < limits.ERRORS:
                    names = [each.name.text for each in rules.values() if each.name and each is not part]
                    self.refuse(other.at, f"no rule is called `{other.text}`", _hint(other.text, names, "rule"))
                    moved.remove(id(part))
        ordered: list[Part] = []
        waiting = [part for part in parts if id(part) not in moved]
        while waiting:
            part = waiting.pop()
            ordered.append(Part.of(spliced(part.line, 2, 4, []), self.sources) if id(part) in moved else part)
            waiting += ahead.pop(id(part), [])
        for circle, *_ in list(ahead.values())[:1]:
            message = f"{circle.called} would have to come before itself"
            self.refuse(circle.line.at, message, "leave out one `before`")
        return ordered[::-1]


def _hint(name: str, names: Sequence[str], sort: str) -> str:
    if close := closest(name, names):
        return f"did you mean `{close}`?"
    return f"it has {listed(quoted(names), 'and')}" if names else f"it has no {sort} at all"
