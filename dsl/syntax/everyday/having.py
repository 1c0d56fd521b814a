"""Rewrites of having, gaining, paying and stealing, both of what counters count and of cards."""

import re

from .card_games import discard_line
from .context import Context, Match, UnclearError, bracketed, for_one, owned, repeated, unclear
from .moving import is_player
from .vocabulary import singular

SIGNS = {
    "at least": ">=", "at most": "<=", "more than": ">", "over": ">", "fewer than": "<", "less than": "<",
    "under": "<", "exactly": "is", "only": "is", "just": "is", "or more": ">=", "or fewer": "<=", "or less": "<=",
}  # fmt: skip


def counter_for(unit: str | None, context: Context) -> str:
    """The counter that counts something: by its name or its first word, or a player's only one for `points`."""
    game, unit = context.game, (unit or "points").lower().replace(" ", "_")
    if found := singular(unit, game.counters):
        return found
    own = [name for name in game.amounts if game.counters[name] == "player"]
    begun = [name for name in own if singular(unit, [name.partition("_")[0]])]
    if len(begun) == 1:
        return begun[0]
    if singular(unit, ["point"]) and "score" in own:
        return "score"
    # What a spinner calls the things that the turn adds to a counter: `if picture is cherries: add amount to …`.
    for test, then in zip(game.turn, game.turn[1:], strict=False):
        if singular(unit, re.findall(r"^if \w+ is (\w+):$", test)) and (added := re.match(r"add .* your (\w+)$", then)):
            return added[1]
    return own[0] if len(own) == 1 and singular(unit, ["point"]) else ""


def measure_named(unit: str, context: Context) -> str:
    """The number that a player is said to have: the author's attribute of that name, or else a counter."""
    return singular(unit.replace(" ", "_"), context.game.player_attributes) or counter_for(unit, context)


def _held(player: str, counter: str, context: Context) -> str:
    return counter if context.game.counters.get(counter) == "" else owned(player, counter)


def _holder(match: Match) -> str:
    """The pile or counter that a line names, as in `in your table`."""
    return (match.groupdict().get("holder") or "").lower()


def _counter(match: Match, context: Context) -> str:
    """The counter that a line names, or else the one that counts its unit."""
    holder, game = _holder(match), context.game
    if holder in game.piles:
        return ""
    return holder if game.counters.get(holder) == "player" else counter_for(match["unit"], context)


def _cards_held(match: Match, context: Context) -> tuple[str, str]:
    """Like `_cards`, but in the pile that the line names. Any other name leaves them in no pile."""
    (cards, hand), holder = _cards(match["unit"], context), _holder(match)
    if not cards or not holder or (holder == "hand" and not context.game.declares(holder)):
        return cards, hand
    return cards, holder * (context.game.piles.get(holder) == (cards.split()[-1], True))


def _cards(unit: str | None, context: Context) -> tuple[str, str]:
    """Some cards in the singular, as in `Animal token`, and the pile in which a player holds such cards."""
    game = context.game
    *adjectives, noun = (unit or "-").split()
    kind = game.card_kind(noun)
    if not kind:
        kinds = [kind for kind, faces in game.faces.items() if singular(noun, faces)]
        if len(kinds) != 1:
            return "", ""
        kind, adjectives = kinds[0], [*adjectives, singular(noun, game.faces[kinds[0]])]
    return " ".join([*adjectives, kind]), game.hand(kind)


def _amount(match: Match) -> str:
    return "1" if match["n"].lower() in ("a", "another", "the") else match["n"]


def _is_all(match: Match) -> bool:
    return match["n"].lower().startswith(("all", "every"))


def _part(match: Match, total: str) -> str:
    return total if _is_all(match) else f"{total} / 2" if match["n"].lower().startswith("half") else _amount(match)


def _unknown(match: Match, context: Context) -> str | None:
    """No rewrite; and an error, if what is counted has never been declared."""
    unit = match["unit"]
    if unit and unit.isidentifier() and not context.game.declares(singular(unit, context.game.pieces) or unit):
        hint = f"declare it, as in `counter {unit} per player = 0`"
        raise UnclearError(f"nothing in this game counts `{unit}`", {}, hint)
    return None


def has(match: Match, context: Context) -> str | None:
    """The test of how many of something a player has."""
    who, unit, count = match["who"], match["unit"], match["n"].lower()
    general = who.lower().startswith(("a ", "every ", "no ")) or who.lower() == "nobody"
    player = "it" if general else who
    if match["of"]:  # The row for `of that rank` has not applied.
        return None
    place, holder = match["place"] or "", _holder(match)
    if kind := context.game.piece_kind(unit.split()[-1]):
        place = place or (f" on {owned(player, holder)} space" if holder in context.game.marks else "")
    counter = "" if place or holder in context.game.piles else measure_named(unit, context)
    counter, (cards, hand) = _counter(match, context) if holder and not place else counter, _cards_held(match, context)
    things = f"{cards} in {owned(player, hand)}" if hand and not place else ""
    if kind and not things and (place or not holder):
        things = f"{' '.join([*unit.split()[:-1], kind])} of {bracketed(player)}{place}"
    if not counter and not things:
        return None
    total = _held(player, counter, context) if counter else f"(the count of every {things})"
    bound = (match["bound"] or match["more"] or match["more_after"] or "").strip().lower()
    if count in ("the most", "the least"):
        measure = total.replace(owned(player, ""), "its ")
        test = f"{player} is (a player with {count} {measure})"
    elif count in ("no", "a", "any", "the", "some") and not bound:
        there = f"(there is {'no' if count == 'no' else 'a'} {things})"
        test = f"{total} {'is' if count == 'no' else '>'} 0" if counter else there
    elif bound or count == "0":
        test = f"{total} {SIGNS.get(bound, 'is')} {_amount(match)}"
    else:
        said = f"{who} {match['verb']}"
        rest = match.string[match.start("n") : match.end()]
        raise unclear(match, {"that many or more": f"{said} at least {rest}", "just so many": f"{said} exactly {rest}"})
    test = f"not {test}" if "not" in match["verb"].lower() else test
    if not general:
        return test
    article, _, noun = ("no player" if who.lower() == "nobody" else who).partition(" ")
    if article.lower() == "every":
        return f"(there is no {noun} where not {test})"
    return f"(there is {article} {noun} where {test})"


def measure(match: Match, context: Context) -> str | None:
    """What players are compared by, after `with the most`."""
    game, word = context.game, match[0].lower()
    counter, (cards, hand) = measure_named(word, context), _cards(word, context)
    if (
        word in game.own_words
        or context.is_local(word)
        or (game.declares(word) and not game.is_word(word) and not hand)
    ):
        return None
    if counter or not hand:
        return counter or None
    piles = [name for name, pile in game.piles.items() if pile == game.piles[hand]]
    if len(piles) > 1 and not game.card_kind(word):  # Cards of one face are as often collected as held.
        raise unclear(match, {f"those in the {pile}": f"(the count of every {cards} in its {pile})" for pile in piles})
    return f"(the count of every {cards} in its {hand})"


def has_more(match: Match, context: Context) -> str | None:
    """The test of which of two players has more."""
    counter, (cards, hand) = measure_named(match["unit"], context), _cards(match["unit"], context)
    if not counter and not hand:
        return None

    def total(player: str) -> str:
        return owned(player, counter) if counter else f"(the count of every {cards} in {owned(player, hand)})"

    sign, (article, _, noun) = ">" if match["more"].lower() == "more" else "<", match["other"].partition(" ")
    if article in ("every", "a"):
        test = f"{total(match['who'])} {sign} {total('it')}"
        return f"(there is a {noun} where {test})" if article == "a" else f"(there is no {noun} where not {test})"
    return f"{total(match['who'])} {sign} {total(match['other'])}"


def starts_with(match: Match, context: Context) -> str | None:
    """What a counter holds at the start."""
    if not (counter := _counter(match, context)):
        return _unknown(match, context)
    return for_one(match["who"], "each_one", lambda one: f"set {_held(one, counter, context)} to {_amount(match)}")


def gains(match: Match, context: Context) -> str | None:
    """An addition to a counter, or cards drawn from the deck."""
    who = match["who"] or "you"
    if counter := counter_for(match["unit"], context):
        if match["source"] and not match["source"].lower().endswith("bank"):
            return None
        return for_one(who, "each_one", lambda one: f"add {_amount(match)} to {_held(one, counter, context)}")
    cards, hand = _cards(match["unit"], context)
    if not hand:
        return _unknown(match, context)
    source = match["source"] or _deck(cards, context)
    kind = cards.split()[-1]
    if source.startswith("every spare") and any(text.startswith(f"deal every {kind} ") for text in context.game.setup):
        hint = f"take one from a player, as in `steal a {kind} from an opponent`, or deal fewer in `setup`"
        raise UnclearError(f"setup deals every {kind}, so there is none left to draw", {}, hint)
    return for_one(who, "each_one", lambda one: f"deal {_amount(match)} from {source} to {owned(one, hand)}")


def draws(match: Match, context: Context) -> str | None:
    """A game that says how to draw, perhaps reshuffling first, has its own procedure used."""
    game = context.game
    own = game.first(r"to (draw) ?\(a player(?: as \w+)?, a number(?: as \w+)?\):")
    if not own or context.declaration.startswith("to draw") or len(game.faces) != 1:
        return None
    if not game.card_kind(match["unit"] or "card"):
        return None
    return for_one(match["who"] or "you", "each_one", lambda one: f"do draw({bracketed(one)}, {_amount(match)})")


def swaps_piles(match: Match, context: Context) -> str | None:
    """Two players exchange all the cards of a pile that each has."""
    name = singular(match["pile"], context.game.piles)
    if not name or not context.game.piles[name].per_player:
        return None
    other = re.sub(rf"(?i)'s {name}$", "", match["other"])
    if not is_player(other, context):
        return None
    mine = owned(match["who"] or "you", name)

    def lines(player: str) -> str:
        theirs = owned(player, name)
        return (
            f"for each {context.game.piles[name].cards} as swapped where (it is in {mine}) or (it is in {theirs}):\n"
            f"    if swapped is in {mine}:\n        move swapped to {theirs}\n"
            f"    otherwise:\n        move swapped to {mine}"
        )

    return for_one(other, "partner", lines)


def _deck(cards: str, context: Context) -> str:
    """Where new cards come from: the shared pile of them, or else the spare ones."""
    kind = cards.split()[-1]
    piles = [name for name, pile in context.game.piles.items() if pile == (kind, False) and "discard" not in name]
    decks = [name for name in piles if re.match("deck|draw|stock", name)] or piles
    if len(decks) > 1:
        raise UnclearError("this does not say which pile the cards come from", {}, f"add `from {decks[0]}`")
    if not decks:
        return f"every spare {cards}"
    return decks[0] if kind == cards else f"(every {cards} in {decks[0]})"


def deals(match: Match, context: Context) -> str | None:
    """A deal that names the cards, or goes to players."""
    game = context.game
    cards, hand = _cards(match["unit"] or next(iter(game.faces), ""), context)
    if not cards:
        return None
    to = match["to"]
    if hand and is_player(to, context):
        to = f"every {hand}" if to.lower() == "every player" else owned(to, hand)
    return f"deal {_amount(match)} from {match['source'] or _deck(cards, context)} to {to}"


def loses(match: Match, context: Context) -> str | None:
    """A subtraction that stops at 0, or cards given up."""
    counter, who = _counter(match, context), match["who"] or "you"
    if not counter:
        return discards(match, context) or _unknown(match, context)

    def lines(player: str) -> str:
        total = _held(player, counter, context)
        if _is_all(match):
            return f"set {total} to 0"
        return f"set {total} to {total} - {bracketed(_part(match, total))} but at least 0"

    return for_one(who, "each_one", lines)


def discards(match: Match, context: Context) -> str | None:
    """Cards go from a hand to the discard pile, or out of play if there is none. Their holder chooses which."""
    cards, hand = _cards_held(match, context)
    if not cards:
        return None
    kind = cards.split()[-1]

    def discard(card: str) -> str:
        return discard_line(card, kind, context)

    if match["n"].lower() == "the" and (context.introduces(kind) or not hand):
        return discard(f"the {cards}")
    if not hand:
        return None

    def lines(player: str) -> str:
        if _is_all(match):
            return discard(f"every {cards} in {owned(player, hand)}")
        held = f"{cards} in your {hand}"
        take = f"pick a {held} at random" if match.groupdict().get("random") else f"choose a {held}"
        script = repeated(_amount(match), f"if there is a {held}:\n    {take} as discarded\n    {discard('discarded')}")
        return (
            script if player.lower() == "you" else f"acting as {bracketed(player)}:\n" + re.sub("(?m)^", "    ", script)
        )

    return for_one(match["who"] or "you", "each_one", lines)


def steals(match: Match, context: Context) -> str | None:
    """From another player to the subject."""
    return _transfer(match, context, match["other"], match["who"] or "you", unseen=True)


def pays(match: Match, context: Context) -> str | None:
    """From the subject to another player, or to a shared counter."""
    other, counter = match["other"].lower().removeprefix("the "), counter_for(match["unit"], context)
    if counter and context.game.counters.get(other) == "":
        total = owned(match["who"] or "you", counter)
        return f"let paid be {_part(match, total)} but at most {total}\nsubtract paid from {total}\nadd paid to {other}"
    if other == "bank":
        return loses(match, context)
    if not match["who"] and match["verb"].lower() == "give" and context.declaration.startswith("setup") and counter:
        return f"{match['other']} gains {match['n']} {counter}"
    return _transfer(match, context, match["who"] or "you", match["other"], unseen=bool(match["random"]))


def _transfer(match: Match, context: Context, giver: str, taker: str, unseen: bool) -> str | None:
    """No more changes hands than the giver has."""
    counter, (cards, hand) = counter_for(match["unit"], context), _cards(match["unit"], context)
    if not (counter or hand) or not is_player(giver, context) or not is_player(taker, context):
        return None
    if counter and giver.lower() == taker.lower() == "you":
        return None

    def lines(one: str, other: str) -> str:
        if counter:
            total = owned(one, counter)
            let = f"let paid be {_part(match, total)} but at most {total}"
            return f"{let}\nsubtract paid from {total}\nadd paid to {owned(other, counter)}"
        held, to = f"{cards} in {owned(one, hand)}", owned(other, hand)
        if _is_all(match):
            return f"move every {held} to {to}"
        if match["n"].lower() == "the" and context.introduces(cards.split()[-1]):
            return f"move the {cards} to {to}"
        take = f"pick a {held} at random as passed" if unseen else f"choose a {held} as passed"
        if not unseen and one.lower() != "you":
            choice = f"choose a {cards} in your {hand} as passed\n        move passed to {owned('receiver', hand)}"
            script = f"if there is a {held}:\n    let receiver be {other}\n    acting as {bracketed(one)}:\n        "
            return repeated(_amount(match), script + choice)
        return repeated(_amount(match), f"if there is a {held}:\n    {take}\n    move passed to {to}")

    return for_one(giver, "giver", lambda one: for_one(taker, "taker", lambda other: lines(one, other)))


def bare_counter(match: Match, context: Context) -> str | None:
    """`add 2 cherries to your bucket`: the word after the number only says what is counted."""
    return None if match["unit"].lower() in ("mod", "but") else f"{match['verb']} {_amount(match)} {match['rest']}"
