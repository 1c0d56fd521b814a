"""A grammar-based fuzzer: writes lines of rules that parse but mostly do not type-check, from the names in kit.py."""

NOUNS = [
    "space", "spaces", "player", "opponent", "pawn", "pawns", "dwarf", "card", "cards", "token", "deck", "hand",
    "hands", "bag", "suit", "lane", "grid", "wheel", "number", "coins", "pot", "crowned", "owner", "face", "name",
    "colour", "row", "picture", "count", "distance", "step", "target", "mirror", "Doc", "red", "apple", "hearts",
    "link", "links", "direction", "targets",
]  # fmt: skip
ADJECTIVES = [
    "apple", "red", "Doc", "hearts", "unoccupied", "spare", "top", "known", "empty", "other", "next", "out",
    "untried", "due", "shown", "total", "longest", "2", "pot", "numbered", "open",
]  # fmt: skip
NAMES = [
    "goal", "gentle", "pace", "pot", "pips", "shown", "nobody", "red", "Doc", "hearts", "apple", "deck", "mirror",
    "2", "yes", "lane.2", "grid.(pips, 1)", "player.2", "the pawn", "the card", "the space", "your hand", "b2",
]  # fmt: skip
ROUTES = ["forward", "backward", "around", "clockwise", "home", "either north or against home", "freely"]

PRELUDE = "roll d6 as pips\ndial mirror as shown\nchoose:\n    a pawn\n    a card\n    a space\n"
BOARD = "route home for red: lane\nroute home for blue: north"
WORDS = """\
a space is due if it is apple
a step is a space from your pawn going home by 1
a pawn's target is a space from it going forward
to probe(a pawn, a space):
    add 1 to pot
    move the pawn to the space
"""

STATEMENTS = [
    "choose {d}", "pick {c} at random", "find {d}", "let x be {v}", "set {s} to {v}", "add {c} to {s}",
    "move {s} to {d}", "move {s} under {s}", "take {d} out of play", "give {s} to {d}", "swap {c} with {c}",
    "shuffle {d}", "deal {c} among {d}", "deal {s} from {s} to {s}", "show {s} to {d}", "turn {d} faceup",
    "dial {s} as y", "say {c}", "{d} wins", "{d} plays next", "{c} is out",
    "{c} scores {c}", "{c} becomes {s}", "if {t}:\n    you win", "close {d}", "shift {d}",
    "for each {w} in {s}, {s}:\n    say it",
    "for each {d}:\n    say it", "acting as {s}:\n    you win", "repeat {c} times:\n    you win",
]  # fmt: skip


class RuleGenerator:
    def __init__(self, random):
        self.random, self.depth = random, 0

    def __getitem__(self, part):
        pick = self.random.choice
        if self.depth > 4 and part == "s":
            return pick(NAMES)
        if part == "w":
            return " ".join([*self.random.sample(ADJECTIVES, pick([0, 0, 0, 1, 1, 2])), pick(NOUNS)])
        forms = {
            "s": ["{w}", "a {w}", "a {w}", "the {w}", "the {w}", "every {w}", "your {w}", "its {w}", "it", "you",
                  "{s}'s {w}", "({v})", pick(NAMES), pick(NAMES), pick(NAMES)],
            "r": ["on {s}", "in {s}", "of {s}", "of yours", "from {s} to {s}", "through {s}", "along {s}", "in row 2",
                  f"from {{s}} going {pick(ROUTES)}", f"from {{s}} going {pick(ROUTES)} by {{s}} through {{s}}",
                  f"between {{s}} and {{s}} going {pick(ROUTES)}"],
            "c": ["{s}", "{s}", "{s}", "{s} {r}", "{s} {r}", "{s} {r} {r}", "the count of {s}"],
            "d": ["{c}", "{c}", "{c}", "{c} as z", "{c} where {t}", "{c} with the most {c}"],
            "t": ["{c} is {c}", "{c} is not {w}", "{c} is on {s}", "{c} is on {s} {r}",
                  "{c} is yours", "there is a {w} {r}", "{c} > {c}",
                  "({t}) after probe({c}, {c})", "this position has occurred 2 times"],
            "v": ["{d}", "{d}", "{t}", "{c} + {c}", "({c} after probe(your pawn, lane.2))",
                  "({c} if {t} otherwise {c})"],
        }[part]  # fmt: skip
        self.depth += 1
        try:
            return pick(forms).format_map(self)
        finally:
            self.depth -= 1

    def parts(self):
        """A turn, more declarations and more of the board, as `kit` takes them."""
        pick = self.random.choice
        more = pick([
            "", "", "", "a thing is {v}", "a card's worth is {v}", "pieces ant x ({v})", "counter odd = {c}",
            "a pawn's way is any of:\n    {c} if {t}",
            "rule r when a {w} lands on {d}:\n    say it", "strategy s:\n    in turn:\n        prefer {d}",
            'example "e":\n    then {c}\n    expect {t}',
        ])  # fmt: skip
        turn = "do nothing" if more else pick(STATEMENTS)
        return PRELUDE + turn.format_map(self), WORDS + more.format_map(self), BOARD
