"""Declares the components: kinds, pieces, cards, piles, counters, dice, spinners and wheels."""

from ... import ir, limits
from ...diagnostics import Diagnostic
from ...syntax.tree import Syntax
from ..errors import ErrorKind, ResolveError, make_error, with_article
from ..expressions.constants import evaluate_constant, resolve_amount
from ..expressions.families import is_nothing
from ..expressions.nouns import type_of_noun
from ..expressions.subexpressions import resolve_value
from ..link_table import board_links
from ..names import fold_case, name_key, singular
from ..scope import Context, Scope
from ..symbols import SymbolTable
from ..syntax_queries import children_of, first_of_kind, lone_name, words_of
from .families import add_counters, add_piles, holder_names, piles_called, split_holders
from .item_lists import declare_words, expand_items
from .tables import declare_card_table, declare_word_table


def declare_kind(node: Syntax, context: Context) -> None:
    name, names = node.child("name"), node.child("names")
    words = (
        tuple(declare_word_table(names, ir.WORD, context)) if names.kind == "table" else declare_words(names, context)
    )
    context.symbols.kinds[name_key(name)] = ir.Kind(at=node.at, name=name.text, words=words)


def declare_pieces(node: Syntax, context: Context) -> None:
    name = node.child("name")
    copies, per_player = resolve_amount(node.optional("copies"), context), _is_per_player(node.optional("per"), context)
    if (listed := node.optional("names")) and listed.kind == "table":
        by_name = declare_word_table(listed, ir.Type(sort="piece", of=name.text), context)
        names, each = tuple(by_name), list(by_name.values())
    else:
        names = declare_words(listed, context)
        amounts = (x.child("copies") if x.kind == "several" else None for x in children_of(listed, "names"))
        each = [resolve_amount(amount, context) for amount in amounts][: len(names)]
    counts = tuple(copies * count for count in each or [1])
    is_army = len(set(counts)) > 1 or any(x.kind == "several" for x in node.walk())
    if sum(max(count, 1) for count in counts) * (context.symbols.players if per_player else 1) > limits.PIECES:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.PIECES, what="pieces of this kind")
    context.symbols.pieces[name_key(name)] = ir.Pieces(
        at=node.at,
        name=name.text,
        names=names,
        copies=max(counts),
        per_player=per_player,
        copies_by_name=counts if is_army else (),
    )
    for noun in map(fold_case, context.symbols.spellings(names) if is_army else ()):
        if noun not in context.symbols.declared:
            context.symbols.piece_nouns.setdefault(noun, context.symbols.pieces[name_key(name)])


def _is_per_player(per: Syntax | None, context: Context) -> bool:
    for place, name in enumerate(holder_names(per)):
        if place or name_key(name) != "player":
            raise context.diagnostics.unknown_name(name, "owner", ["player"], "write `per player`, or leave it out")
    return per is not None


def declare_cards(node: Syntax, context: Context) -> None:
    if node.child("items").kind == "table":
        declare_card_table(node, context)
        return
    symbols = context.symbols
    faces: dict[tuple[frozenset[int], int | None], ir.Face] = {}
    items = expand_items(node.child("items"), context)
    if sum(item.copies for item in items) > limits.CARDS:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.CARDS, what="cards of this kind")
    for item in items:
        marks = tuple(dict.fromkeys(symbols.intern_word(term) for term in item.terms if isinstance(term, str)))
        numbers = [term for term in item.terms if isinstance(term, int)]
        if len(numbers) > 1:
            raise make_error(item.at, ErrorKind.TWO_NUMBERS, what="face")
        number = numbers[0] if numbers else None
        if same := faces.get((frozenset(marks), number)):
            face = same.model_copy(update={"copies": same.copies + item.copies})
        else:
            word = symbols.intern_word(" ".join([*symbols.spellings(marks), *map(str, numbers)]))
            face = ir.Face(at=item.at, word=word, marks=marks, number=number, copies=item.copies)
        faces[frozenset(marks), number] = face
    name = node.child("name")
    symbols.cards[name_key(name)] = ir.Cards(at=node.at, name=name.text, faces=tuple(faces.values()))


def declare_pile(node: Syntax, context: Context) -> None:
    symbols = context.symbols
    name, of, traits = node.child("name"), node.optional("of"), node.child("traits").children("traits")
    kind = singular(name_key(of), symbols.cards) if of else next(iter(symbols.cards), None)
    if kind is None:
        if of:
            raise context.diagnostics.unknown_name(of, "kind of card", symbols.cards, f"declare `cards {of.text}: …`")
        if context.diagnostics.failed_names:
            raise ResolveError
        raise make_error(
            node.at, ErrorKind.MISSING, what="cards", example="a line such as `cards card: 1 to 10` for this pile"
        )
    if unspoken := first_of_kind(traits, "unspoken"):
        example = "counter moved = no, unspoken"
        raise make_error(unspoken.at, ErrorKind.STRAY_RELATION, relation="unspoken", example=example)
    key, owner = split_holders(node.optional("per"), symbols, piles=False)
    if owner and name_key(owner) != "player":
        advice = "write `per player` or `per` a kind of word, or number the piles with `x`"
        raise context.diagnostics.unknown_name(owner, "owner", ["player", *symbols.kinds], advice)
    per_player = owner is not None
    pile = ir.Pile(
        at=node.at,
        name=name.text,
        cards=symbols.cards[kind].name,
        per_player=per_player,
        ordered=first_of_kind(traits, "ordered") is not None,
        seen_by=_resolve_audience(traits, name, per_player, context),
    )
    add_piles(pile, node.optional("copies"), key, context)


def _resolve_audience(traits: list[Syntax], name: Syntax, owned: bool, context: Context) -> ir.Audience:
    audiences: dict[str, ir.Audience] = {"everybody": "all", "owner": "owner", "nobody": "nobody"}
    clauses = [each for each in traits if each.kind in ("seen", "seen_but")]
    if not clauses:
        return "all"
    if len(clauses) > 1:
        raise make_error(clauses[1].at, ErrorKind.REPEATED, name="seen by")
    who = clauses[0].child("name")
    if clauses[0].kind == "seen_but":
        if (name_key(who), name_key(clauses[0].child("exception"))) != ("everybody", "owner"):
            raise make_error(clauses[0].at, ErrorKind.INCOMPLETE, name="but", example="seen by everybody but its owner")
        if not owned:
            raise make_error(clauses[0].at, ErrorKind.NO_OWNER, name=name.text)
        return "others"
    if name_key(who) not in audiences:
        raise context.diagnostics.unknown_name(who, "audience", audiences, "write `everybody`, `its owner` or `nobody`")
    if name_key(who) == "owner" and not owned:
        raise make_error(clauses[0].at, ErrorKind.NO_OWNER, name=name.text)
    return audiences[name_key(who)]


def declare_counter(node: Syntax, context: Context) -> None:
    name, traits = node.child("name"), node.child("traits").children("traits")
    key, holder = split_holders(node.optional("per"), context.symbols, piles=True)
    per, owned = _resolve_counter_holder(holder, context) if holder else (None, False)
    if key and (piles := piles_called(key, context.symbols)):
        if holder:
            raise make_error(
                holder.at, ErrorKind.STRAY_RELATION, relation="per", example=f"counter bet per {key.text} = 0"
            )
        per, owned = (ir.PLAYER, True) if piles[0].per_player else (None, False)
    holds_one = node.child("start").kind == "none"
    if holds_one:
        per = _resolve_held_type(node, context)
        start: ir.Value = ir.Constant(at=node.at, type=ir.TRUTH, value=0)
    else:
        if is_nothing(lone_name(node.child("start")), scope := Scope(context, "constant")):
            _declare_nothing(context.symbols)
        start = resolve_value(node.child("start"), scope)
    if start.type not in (ir.NUMBER, ir.TRUTH, ir.WORD, ir.PLAYER, ir.SPACE):
        raise make_error(start.at, ErrorKind.COUNTER_TYPE, found=with_article(start.type))
    if ordered := first_of_kind(traits, "ordered"):
        raise make_error(ordered.at, ErrorKind.STRAY_RELATION, relation="in order", example="pile deck, in order")
    seen_by = _resolve_audience(traits, name, owned or bool(per and per.sort == "card"), context)
    if per and per.sort == "card" and seen_by in ("owner", "others"):
        hint = "leave out `seen by`, or write `seen by nobody`"
        raise ResolveError(Diagnostic("error", node.at, "a card's counter is seen by all or by none", hint))
    counter = ir.Counter(
        at=node.at,
        name=name.text,
        type=start.type,
        initial=evaluate_constant(start, context.symbols),
        per=per,
        seen_by=seen_by,
        unspoken=first_of_kind(traits, "unspoken") is not None,
        holds_one=holds_one,
    )
    add_counters(counter, key, context.symbols)


def _declare_nothing(symbols: SymbolTable) -> None:
    """`nothing` is a word like any other, which needs no `kind` line."""
    if "nothing" not in symbols.declared:
        symbols.intern_word("nothing")


def _resolve_held_type(node: Syntax, context: Context) -> ir.Type:
    """The kind of piece or card in `counter chosen = no pawn`."""
    *before, noun = words_of(node.child("start"))
    type = type_of_noun(noun, context.symbols)
    if before or type is None or type.sort not in ("piece", "card"):
        hint = "after `no`, name a kind of piece or card; for a space write `nowhere`, and for a player `nobody`"
        raise ResolveError(Diagnostic("error", node.child("start").at, "a counter cannot start at this", hint))
    if per := node.optional("per"):
        hint = f"give each {type.of} a counter instead, as in `counter chooser per {type.of} = nobody`"
        raise ResolveError(Diagnostic("error", per.at, f"only a shared counter can hold {with_article(type)}", hint))
    return type


def _resolve_counter_holder(name: Syntax, context: Context) -> tuple[ir.Type, bool]:
    """The type of thing that has a counter, and whether such things have owners."""
    symbols = context.symbols
    if kind := symbols.pieces.get(name_key(name)):
        return ir.Type(sort="piece", of=kind.name), kind.per_player
    if name_key(name) == "link" and not symbols.is_authors("link"):
        board_links(symbols, name.at)
        return ir.LINK, False
    if name_key(name) not in ("player", "space"):
        if (type := type_of_noun(name, symbols, plurals=False)) and type.sort == "card":
            return type, False
        known = ["player", "space", *symbols.pieces, *symbols.cards, *symbols.kinds]
        advice = "write `per player`, `per space`, `per link`, a pile, or a kind of piece, card or word"
        raise context.diagnostics.unknown_name(name, "holder of counters", known, advice)
    return (ir.PLAYER, True) if name_key(name) == "player" else (ir.SPACE, bool(symbols.seat_colours))


def declare_spinner(node: Syntax, context: Context) -> None:
    columns, listed = _resolve_outcomes(node, context)
    outcomes: dict[tuple[int, ...], ir.Outcome] = {}
    for outcome in listed:
        same = outcomes.get(outcome.values)
        outcomes[outcome.values] = same.model_copy(update={"weight": same.weight + outcome.weight}) if same else outcome
    if sum(outcome.weight for outcome in listed) > limits.LARGEST_NUMBER:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.LARGEST_NUMBER, what="shares in all")
    amount = node.optional("copies") if node.kind == "die" else None
    copies = resolve_amount(amount, context, least=1) if amount else None
    if copies and copies > limits.DICE:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.DICE, what="dice in this handful")
    spinner = context.symbols.spinners[name_key(node.child("name"))] = ir.Spinner(
        at=node.at,
        name=node.child("name").text,
        shape="die" if node.kind == "die" else "spinner",
        columns=columns,
        outcomes=tuple(outcomes.values()),
        copies=copies,
    )
    if copies:
        context.symbols.dice[name_key(node.child("name"))] = spinner


def declare_wheel(node: Syntax, context: Context) -> None:
    columns, listed = _resolve_outcomes(node, context)
    if sum(outcome.weight for outcome in listed) > limits.OUTCOMES:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.OUTCOMES, what="pictures on this wheel")
    pictures = tuple(ir.Outcome(at=each.at, values=each.values) for each in listed for _ in range(each.weight))
    name = node.child("name")
    context.symbols.wheels[name_key(name)] = ir.Wheel(at=node.at, name=name.text, columns=columns, pictures=pictures)


def _resolve_outcomes(node: Syntax, context: Context) -> tuple[tuple[ir.Type, ...], list[ir.Outcome]]:
    items = expand_items(node.child("items"), context)
    shapes = [tuple(ir.WORD if isinstance(term, str) else ir.NUMBER for term in item.terms) for item in items]
    outcomes = []
    for item, shape in zip(items, shapes, strict=True):
        if shape != shapes[0]:
            usual, odd = (" and ".join(map(with_article, each)) for each in (shapes[0], shape))
            raise make_error(item.at, ErrorKind.UNEVEN, name=node.child("name").text, first=usual, other=odd)
        values = tuple(context.symbols.intern_word(term) if isinstance(term, str) else term for term in item.terms)
        if item.copies:
            outcomes.append(ir.Outcome(at=item.at, values=values, weight=item.copies))
    if not outcomes:
        raise make_error(node.at, ErrorKind.NO_OUTCOMES, name=node.child("name").text)
    return shapes[0], outcomes
