"""Integer literals, and the 32-bit range that all numbers must lie in."""

from .. import limits
from ..syntax.tree import Syntax
from .errors import ErrorKind, make_error


def in_range(number: int) -> bool:
    return -limits.LARGEST_NUMBER - 1 <= number <= limits.LARGEST_NUMBER


def parse_integer(node: Syntax) -> int:
    """A NUMBER, with or without a minus."""
    number = -int(node.child("number").text) if node.kind == "minus" else int(node.text)
    if not in_range(number):
        raise make_error(node.at, ErrorKind.NUMBER_RANGE)
    return number
