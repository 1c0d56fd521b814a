"""Recognises links that are the same few leaps from everywhere on a grid, as a knight's are."""

from collections.abc import Collection

from rulesrun.dsl import ir


def leap_offsets(rules: ir.Rules, links: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """The rows down and columns right of each leap. Empty unless the links are all such leaps, and no others."""
    spaces = rules.board.spaces
    if not all(spaces[end].row for link in links for end in link):
        return set()
    offsets = {(spaces[b].row - spaces[a].row, spaces[b].column - spaces[a].column) for a, b in links}
    if len(links) <= 2 * len(offsets) or any(max(map(abs, offset)) < 2 for offset in offsets):
        return set()
    cells = {(space.row, space.column) for space in spaces if space.row}
    possible = sum((row + down, column + right) in cells for row, column in cells for down, right in offsets)
    return offsets if len(links) == possible else set()
