"""What links are called in stories, choices and rulebooks."""

from collections import Counter
from collections.abc import Callable

from rulesrun.dsl import ir


def name_links(rules: ir.Rules, space: Callable[[int], str], word: Callable[[int], str]) -> list[str]:
    """A name for each link, with no article, given those of spaces and words. No two are alike."""
    names, seen = [], Counter[str]()
    for link in rules.board.links:
        marks = " ".join(map(word, link.marks))
        if link.second is None or link.side:
            name = f"{link.side} side of {space(link.first)}" + f" ({marks})" * bool(marks)
        else:
            name = f"{marks} link from {space(link.first)} to {space(link.second)}".strip()
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} (no. {seen[name]})")
    return names
