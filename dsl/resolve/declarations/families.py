"""Expands one declaration into a family: a pile or counter for each number or word, or a counter for each pile."""

from ... import ir, limits
from ...diagnostics import Diagnostic
from ...syntax.tree import Syntax
from ..errors import ErrorKind, ResolveError, make_error
from ..expressions.constants import resolve_amount
from ..names import fold_case, name_key
from ..scope import Context
from ..symbols import SymbolTable


def holder_names(per: Syntax | None) -> list[Syntax]:
    """The names after `per`."""
    return [each for each in (per.child("name"), per.optional("second")) if each] if per else []


def split_holders(per: Syntax | None, symbols: SymbolTable, piles: bool) -> tuple[Syntax | None, Syntax | None]:
    """The name that makes a family (a kind of word or, with `piles`, a pile), and the other name."""

    def makes_family(name: Syntax) -> bool:
        key = name_key(name)
        is_pile = piles and (key in symbols.piles or key in symbols.pile_families)
        is_thing = key in ("player", "space") or key in symbols.pieces or key in symbols.cards
        return not is_thing and (key in symbols.kinds or is_pile)

    names = holder_names(per)
    keys, others = [each for each in names if makes_family(each)], [each for each in names if not makes_family(each)]
    if len(keys) > 1 or len(others) > 1:
        hint = "of two `per`s, just one must be a kind of word, as in `per gem per player`"
        raise ResolveError(Diagnostic("error", names[1].at, "these two `per`s do not go together", hint))
    return next(iter(keys), None), next(iter(others), None)


def add_piles(pile: ir.Pile, copies: Syntax | None, key: Syntax | None, context: Context) -> None:
    symbols, name = context.symbols, pile.name
    if copies and key:
        hint = f"leave out the `x`, or `per {key.text}`"
        raise ResolveError(Diagnostic("error", copies.at, f"`{name}` cannot be both numbered and per word", hint))
    if key:
        words = symbols.kinds[name_key(key)].words
        members = [pile.model_copy(update={"name": f"{symbols.words[w]} {name}", "word": w}) for w in words]
    elif copies:
        numbers = range(1, min(resolve_amount(copies, context, least=1), limits.FAMILY + 1) + 1)
        members = [pile.model_copy(update={"name": f"{name} {n}", "number": n}) for n in numbers]
    else:
        symbols.piles[fold_case(name)] = pile
        return
    if len(members) > limits.FAMILY:
        raise make_error(pile.at, ErrorKind.TOO_MANY, limit=limits.FAMILY, what="piles of this name")
    members = symbols.pile_families[fold_case(name)] = [each.model_copy(update={"family": name}) for each in members]
    symbols.piles |= {fold_case(each.name): each for each in members}


def piles_called(name: Syntax, symbols: SymbolTable) -> list[ir.Pile]:
    """The pile, or the family of piles, of some name; none if it names something else."""
    pile = symbols.piles.get(name_key(name))
    return [pile] if pile else symbols.pile_families.get(name_key(name), [])


def add_counters(counter: ir.Counter, key: Syntax | None, symbols: SymbolTable) -> None:
    name = counter.name
    if key is None:
        symbols.counters[fold_case(name)] = counter
        return
    members = [
        counter.model_copy(update={"name": f"{pile.name} {name}", "pile": pile.name, "family": name})
        for pile in piles_called(key, symbols)
    ] or [
        counter.model_copy(update={"name": f"{symbols.words[word]} {name}", "word": word, "family": name})
        for word in symbols.kinds[name_key(key)].words
    ]
    if len(members) > limits.FAMILY:
        raise make_error(counter.at, ErrorKind.TOO_MANY, limit=limits.FAMILY, what="counters of this name")
    symbols.counter_families[fold_case(name)] = members
    symbols.counters |= {fold_case(each.name): each for each in members}
