"""IR nodes refuse misspelt and missing fields, and each statement, value and description is in its closed union."""

from typing import get_args

import pytest

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

AT = Span("pond.rules", 1, 1, 1, 4)
YOU = ir.You(at=AT, type=ir.PLAYER)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"thing": YOU, "to": YOU, "typo": 1}, "ir.Move has no field `typo`"),
        ({"thing": YOU}, "ir.Move needs the field `to`"),
        ({"thing": YOU, "too": YOU}, "ir.Move has no field `too`, needs the field `to`"),
    ],
)
def test_a_misspelt_or_missing_field_fails(fields, message):
    with pytest.raises(TypeError) as caught:
        ir.Move(at=AT, **fields)
    assert str(caught.value) == message


def test_a_copy_changes_only_fields_that_exist():
    move = ir.Move(at=AT, thing=YOU, to=YOU)
    assert (move.landing, move.model_copy(update={"landing": False}).landing) == (True, False)
    with pytest.raises(TypeError, match="has no field `lands`"):
        move.model_copy(update={"lands": False})


def descendants(cls):
    return [each for child in cls.__subclasses__() for each in (child, *descendants(child))]


def test_every_tagged_or_typed_node_is_in_exactly_one_union():
    """Otherwise the type checker could not tell that a `match` leaves it out."""
    members = [member for union in (ir.Statement, ir.Value, ir.Things) for member in get_args(get_args(union)[0])]
    tagged = {each for each in descendants(ir.Node) if "node" in each.model_fields}
    assert sorted(members, key=repr) == sorted(tagged.union(ir.Typed.__subclasses__()), key=repr)
