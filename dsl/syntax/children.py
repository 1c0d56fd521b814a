"""The names of each kind of syntax node's children, in the order of grammar.lark, to which a test holds them.

name         exactly one: `node.child("name")`
name?        one or none: `node.optional("name")`
name*        any number:  `node.children("name")`
name:kind?   as above (or with `*`), for a child that has no fixed position and is told by its kind
"""

from functools import cache
from typing import Literal, NamedTuple

CHILDREN = {
    "start": "declarations*",
    "title": "title",
    "variant": "title base",
    # Variants
    "setting": "name value",
    "replace": "declaration",
    "remove": "category name?",
    "replace_script": "name body",
    "remove_items": "words* list",
    "list_name": "category name?",
    "extend": "category name? place? body",
    "extend_list": "category name? items",
    "extend_strategy": "name place? advice*",
    "inserted_rule": "name other condition? body",
    "at_end": "name",
    "before_line": "words*",
    "after_line": "words*",
    "instead_of_line": "words*",
    "change": "lines*",
    "change_table": "category name rows",
    "set_cell": "row column value",
    "cell_value": "values*",
    # Components
    "about": "text",
    "players": "fewest most? names?",
    "limit": "turns",
    "option": "name default allowed?",
    "bounds": "low high",
    "kind": "name names",
    "pieces": "name copies? per? names?",
    "cards": "name items",
    "pile": "name of? per? traits",
    "counter": "name per? start traits",
    "die": "name items",
    "spinner": "name items",
    "wheel": "name items",
    "table": "rows*",
    "sheet": "path",
    "per": "name",
    "traits": "traits*",
    "ordered": "",
    "unspoken": "",
    "seen": "name",
    "names": "names*",
    "items": "items*",
    "item": "crossed copies?",
    "crossed": "groups*",
    "joined": "terms*",
    "run": "low high",
    "each": "name",
    "minus": "number",
    "yes": "",
    "no": "",
    # The board
    "board": "lines*",
    "marks": "names",
    "path": "name cells",
    "spaces": "name cells",
    "cells": "cells*",
    "cell": "content copies?",
    "grid": "name:NAME? shape",
    "hex": "name:NAME? shape",
    "size": "rows columns",
    "picture": "rows*",
    "legend": "picture",
    "route": "name seat? ways",
    "link": "name seat? ways",
    "unlink": "name seat? ways",
    "ways": "ways*",
    "reversal": "name",
    "way": "stretches*",
    "fork": "ways*",
    "spot": "name indices*",
    "slice": "name low high",
    "mark": "spots marks",
    "unmark": "spots marks?",
    "spots": "spots*",
    # The author's own words
    "adjective": "noun name condition",
    "noun": "name meaning",
    "attribute": "noun name meaning",
    "any_of": "values*",
    "cases": "cases*",
    "case": "value condition?",
    # Scripts
    "procedure": "name parameters? body",
    "parameters": "parameters*",
    "parameter": "noun alias?",
    "setup": "body",
    "turn": "body",
    "rule": "name before? after? event condition? body",
    "landing": "words alias? place",
    "turn_starts": "",
    "turn_ends": "",
    "block": "statements*",
    "if": "condition body otherwise?",
    "repeat": "times? body",
    "for_each": "description body",
    "acting": "player secret? body",
    "secret": "",
    "quiet": "body",
    "deed": "sayings* body",
    "choose": "choices* otherwise?",  # An `asking` stands among the choices, first or last.
    "choose_one": "asking? actions* otherwise?",
    "asking": "sayings*",
    "action": "label condition? body",
    "pick": "drawn otherwise?",
    "drawn": "chain alias? where? best?",
    "otherwise": "body",
    "let": "name value",
    "set": "target value",
    "add": "amount target",
    "subtract": "amount target",
    "find": "description",
    "roll": "name names",
    "spin": "name names",
    "roll_again": "name names",
    "dial": "wheel names?",
    "move": "thing destination quietly?",
    "onto": "place",
    "under": "place",
    "quietly": "",
    "take": "thing destination",
    "out_of_play": "",
    "off_the_board": "",
    "give": "thing player",
    "swap": "first second",
    "shuffle": "thing",
    "deal": "thing among?",
    "show": "thing audience?",
    "flip": "thing side",
    "faceup": "",
    "facedown": "",
    "do": "name arguments*",
    "say": "sayings*",
    "explain": "sayings*",
    "end": "name",
    "stop": "",
    "reverse": "",
    "wins": "player because?",
    "because": "sayings*",
    "plays_next": "player",
    "misses": "player",
    "scores": "player amount",
    "becomes": "thing name",
    # Strategies, drawing hints and examples
    "strategy": "name advice*",
    "advice": "name preferences*",
    "prefer": "choice condition?",
    "drawing": "hints*",
    "highlight": "spaces caption",
    "of_kind": "words*",
    "hint": "name spots? values",
    "hint_values": "values*",
    "point": "row column",
    "example": "title conditions? steps*",
    "conditions": "conditions*",
    "player_count": "number name",
    "option_value": "name value",
    "given": "body",
    "then": "operands",
    "expect": "condition",
    "expect_choices": "choices*",
    "operands": "sayings*",
    # Values
    "or": "left right",
    "and": "left right",
    "there_is": "quantity relations alias? where?",
    "compare": "left operator right",
    "is": "subject not? predicate",
    "negation": "operand",
    "not": "",
    "placed": "relations*",
    "another": "words",
    "none": "words",
    "at_least": "left right",
    "at_most": "left right",
    "plus": "left right",
    "less": "left right",
    "times": "left right",
    "over": "left right",
    "mod": "left right",
    "negative": "operand",
    # Descriptions
    "qualified": "chain alias:alias? where:where? best:best?",
    "alias": "name",
    "where": "condition",
    "best": "extreme measure",
    "most": "",
    "least": "",
    "chain": "head relations",
    "relations": "relations*",
    "on": "object",
    "in": "object",
    "of": "object",
    "reach": "source heading steps?",
    "span": "low high",
    "between": "first second",
    "going": "heading",
    "through": "object",
    "exactly": "amount",
    "steps_at_least": "amount",
    "steps_at_most": "amount",
    "heading": "directions:direction* freely:freely?",
    "freely": "",
    "direction": "against? name",
    "against": "",
    "bare": "words",
    "a": "words",
    "the": "words",
    "every": "words",
    "your": "words",
    "its": "words",
    "it": "",
    "you": "",
    "yours": "",
    "owned": "owner words",
    "entry": "owner spot",
    "its_entry": "spot",
    "bracket": "value",
    "conditional": "then condition otherwise",
    "words": "words*",
}

Arity = Literal["one", "optional", "repeated"]


class ChildSlot(NamedTuple):
    """Where a named child is: among `parts[within]`, and of this `kind` unless that is empty."""

    arity: Arity
    within: slice
    kind: str


@cache
def slots_of(kind: str) -> dict[str, ChildSlot]:
    """The children of a kind of node, by name. A token, whose kind is in capitals, has none."""
    entries = [] if kind.isupper() else CHILDREN[kind].split()
    slots = {}
    from_end = False  # Once the number of parts so far can vary, positions count from the end.
    for index, entry in enumerate(entries):
        name, _, child_kind = entry.rstrip("?*").partition(":")
        arity: Arity = "repeated" if entry.endswith("*") else "optional" if entry.endswith("?") else "one"
        after = index + 1 - len(entries) or None
        if child_kind:
            within = slice(None)
        elif arity == "repeated":
            within = slice(index, after)
        else:
            within = slice(index - len(entries), after) if from_end else slice(index, index + 1)
        from_end = from_end or bool(child_kind) or arity == "repeated"
        slots[name] = ChildSlot(arity, within, child_kind)
    return slots
