"""Keeps `highlight` hints from giving secrets away."""

from .. import ir
from ..ir.drawing import Unused
from .secret_reads import SecretReads
from .visibility import Knowledge

_YOU = "you"


def guard_highlights(rules: ir.Rules) -> ir.Drawing:
    """The drawing without the highlights that read what the player in turn may not know, and with the public ones
    marked as such.
    """
    kept, unused = [], list(rules.drawing.unused)
    for highlight in rules.drawing.highlights:
        secrets = SecretReads(rules).of(highlight.spaces, Knowledge(_YOU, {}))
        if secret := next((secret for seat, secret in secrets.items() if seat != _YOU), None):
            message = f"this highlight is not drawn, as it would give away a hidden `{secret.name}`"
            unused.append(Unused(at=highlight.at, message=message, hint="use only what the player in turn knows"))
        else:
            kept.append(highlight.model_copy(update={"is_public": _is_public(rules, highlight.spaces)}))
    return rules.drawing.model_copy(update={"highlights": tuple(kept), "unused": tuple(unused)})


def _is_public(rules: ir.Rules, spaces: ir.Things) -> bool:
    """When in doubt it is not: any mention of a card may rest on what only one seat has seen."""
    private = {counter.name for counter in rules.counters if counter.seen_by != "all"}
    waiting: list[ir.Model] = [spaces]
    visited = set()
    while waiting:
        for node in waiting.pop().walk():
            if isinstance(node, ir.Type) and node.sort == "card":
                return False
            if isinstance(node, ir.Count) and node.counter in private:
                return False
            if isinstance(node, ir.Defined | ir.DefinedThings) and node.definition not in visited:
                visited.add(node.definition)
                waiting.append(rules.definitions[node.definition])
    return True
