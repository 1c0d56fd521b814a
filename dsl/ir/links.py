"""The board's links as things that rules can name, and the two counters that hold how they stand."""

from __future__ import annotations

from .base import Node

# No name in a rule file has a blank in it, so these never clash with an author's counters.
CLOSED = "closed link"
LINK_OWNER = "link owner"
LINK_STATES = (CLOSED, LINK_OWNER)
MAP_ROUTE = "links"  # The route that holds the links of `link A - B` lines that no other route has.


class Link(Node):
    """What joins two spaces, whichever way it is taken. `first` is the space that was declared first.

    On the rim of a grid there is no `second`. `side` is the compass point at which a grid's link leaves `first`.
    """

    first: int
    second: int | None
    side: str = ""
    marks: tuple[int, ...] = ()
    number: int | None = None

    @property
    def ends(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)
