"""An example of each kind of line, by its first word, for messages to show how it is written."""

DECLARATIONS = {
    "game": ['game "Title"'],
    "variant": ['variant "Title" of "base.rules"'],
    "about": ['about "One line."'],
    "players": ["players 2 to 4", "players 2: red, blue"],
    "limit": ["limit 500 turns"],
    "option": ["option goal = 100 from 1 to 1000"],
    "kind": ["kind colour: red, blue"],
    "pieces": ["pieces pawn x 4 per player", "pieces pet: Rex, Tom"],
    "cards": ["cards tile: plain x 20, trap x 8"],
    "pile": ["pile hand per player, in order, seen by its owner"],
    "counter": ["counter coins per player = 0"],
    "die": ["die d6: 1 to 6"],
    "dice": ["dice cube x 5: 1 to 6"],
    "spinner": ["spinner arrow: red, blue x 2"],
    "wheel": ["wheel weather: sun, rain"],
    "shape": ["shape ell:"],
    "board": ["board:"],
    "a": ["a space is safe if it is red", "a player's points is its coins"],
    "to": ["to push(a pawn, a number as far):"],
    "setup": ["setup:"],
    "turn": ["turn:"],
    "rule": ["rule NAME when a pawn lands on a red space:", "rule NAME when a turn ends:"],
    "strategy": ["strategy NAME:"],
    "drawing": ["drawing:"],
    "example": ['example "Title" with 3 players:'],
    "set": ["set OPTION to VALUE"],
    "replace": ["replace die d6: 1 to 3"],
    "remove": ["remove rule NAME"],
    "extend": ["extend setup:", "extend rule NAME:"],
    "change": ["change board:"],
}

BOARD = {
    "marks": ["marks: start, goal"],
    "path": ["path lane: start  red  blue x 3", "path track: 0 to 63"],
    "spaces": ["spaces yards: red  blue"],
    "grid": ["grid 6 by 7", "grid:"],
    "hex": ["hex 5 by 5", "hex:"],
    "legend": ["legend:"],
    "route": ["route forward: lane -> (left | right) -> hill"],
    "link": ["link forward: lane.3 -> lane.9"],
    "unlink": ["unlink forward: lane.3 -> lane.4"],
    "mark": ["mark lane.2, lane.5 with red"],
    "unmark": ["unmark lane.2 with red"],
}

SCRIPT = {
    "let": ["let NAME be VALUE"],
    "set": ["set COUNTER to VALUE"],
    "add": ["add 1 to your coins"],
    "subtract": ["subtract 1 from your coins"],
    "find": ["find a pawn on the space"],
    "roll": ["roll d6 as pips"],
    "spin": ["spin arrow as shade"],
    "dial": ["dial weather as sky"],
    "move": ["move THING to PLACE"],
    "take": ["take THING off the board", "take THING out of play"],
    "give": ["give PIECE to PLAYER"],
    "swap": ["swap THIS with THAT"],
    "shuffle": ["shuffle every tile"],
    "deal": ["deal 5 from deck to every hand", "deal CARDS among PLACES"],
    "show": ["show CARDS to PLAYERS"],
    "turn": ["turn CARD faceup"],
    "do": ["do NAME(THIS, THAT)", "do nothing"],
    "say": ['say "Home at last,", the pawn'],
    "explain": ['explain "Be first to", goal, "points."'],
    "end": ["end the turn", "end the rule"],
    "stop": ["stop repeating"],
    "reverse": ["reverse the order of play"],
    "if": ["if pips is 6:", "if there is a pawn on the space:"],
    "repeat": ["repeat 3 times:", "repeat:"],
    "for": ["for each pawn of yours:"],
    "quietly": ["quietly:"],
    "telling": ['telling "sows", handful, "seeds":'],
    "acting": ["acting as PLAYER:"],
    "choose": ["choose a space from your pawn going forward by 2", "choose one:"],
    "pick": ["pick a tile in your hand at random"],
    "you": ["you win", "you play next", "you miss a turn", "you score 1"],
}

STRATEGY = {"in": ["in turn:"]}
ADVICE = {"prefer": ["prefer a red space", 'prefer "label" if pips is 6']}
EXAMPLE = {"given": ["given:"], "then": ["then 6"], "expect": ["expect your coins is 3", "expect choices:"]}

# Each kind of block: a keyword that can start a line only there, its lines, and where such a line belongs.
BLOCKS = (
    ("game", DECLARATIONS, "at the left margin, outside any block"),
    ("path", BOARD, "indented under `board:` or `change board:`"),
    ("roll", SCRIPT, "indented under `setup:`, `turn:`, a rule or a procedure"),
    ("prefer", ADVICE, "in a strategy, indented under a line such as `in turn:`"),
    ("expect", EXAMPLE, "indented under an `example`"),
    ("in", STRATEGY, "indented under a `strategy`"),
)

# What people bring from other languages, and how it is said here.
KEYWORD_SYNONYMS = {
    "else": "otherwise", "elif": "otherwise if", "elseif": "otherwise if", "=": "is", "equals": "is", "when": "if",
    "continue": "do nothing", "pass": "do nothing", "break": "stop repeating", "return": "end the rule",
    "put": "move", "place": "move", "print": "say", "deck": "cards", "delete": "remove",
    "select": "choose", "reveal": "show", "throw": "roll", "title": "game", "into": "to", "onto": "to", "all": "every",
    "loop": "repeat", "fewest": "least", "send": "move", "unless": "if not", "if": "where",
}  # fmt: skip

# Rulebook English that the language says another way: a pattern for a line's words, which marks the one at fault.
PHRASE_HINTS = {
    r"^choose .*[^,] (asking) ": 'put a comma before it, as in `choose a pawn, asking "Which one?"`',
    r"^(draw) ": "write `deal 1 from deck to your hand`, or `do draw` for a procedure of your own",
    r"^(put|place) .* (on|in) ": "write `move THING to PLACE`",
    r"^(discard|remove) ((the|an?|every|your)\b|\w+$)": "write `take THING out of play`, or `move THING to PILE`",
    r"^(?:repeat )?(while|until) ": "write `repeat:`, and under it `if …:` with `stop repeating`",
    r"^for (every) ": "write `for each`",
    r" is (?:not )?(at (least|most)|(more|greater|higher|less|fewer|lower) than) ": "write `<`, `<=`, `>` or `>=`",
    r"^(?:otherwise )?if .*\b(has|have) ": "write it like `your coins >= 3`, or `there is a card in your hand`",
    r"^rule (when) (a|the|your) ": "give the rule a name, as in `rule finish when …`",
    r"^rule .* when (the|your) ": "an event starts with `a`; narrow it at the end, as in `… if the pawn is yours`",
    r"^(?:choose|pick|find|move)\b.* by (?:\w+|.* 's \w+) ([-+*/]) ": "put the sum in brackets, as in `by (pips + 1)`",
    r"^(?:choose|pick|find|move)\b(?!.* (?:going|number) ).* (from) ": "write `in` for a pile, or `from X going ROUTE`",
    r"^(move) (?!.* (to|under) ).* (forward|backward|back)\b": "write `move X to a space from X going forward by 3`",
    r"^(?:choose|pick|move|take|give|show) (\d+) \w": "say it of one at a time, under `repeat 2 times:`",
    r"^deal \d+ (?!from )(\w+) ": "write it like `deal 5 from deck to every hand`",
    r" with the (highest|lowest|largest|smallest) ": "write `with the most` or `with the least`",
    r"\b(all) (of|the|your) ": "write it like `every pawn of yours`",
    r"^take (an?|another) .*turn": "write `you play next`",
    r" is (?:not )?(a) \d+ (:|and|or)": "write it like `is 8`, or `is an 8 card`",
    r"^(?:choose|pick)\b.* from \w+ ([-+*/]) ": "put the sum in brackets, as in `from (bid + 1)`",
    r"^cards .* (per) player": "write it like `cards disc: (rose x 3, skull) with each player`",
    r" (starting) with ": "`from you going clockwise` ends with you; add `by at least 0` to start there",
    r"^you (lose)$": "write `you are out`, or say who `wins`",
    r" (next) to ": "write `from X going around by 1`, or `going freely by 1` off a grid",
}
