"""Pools of cards that were shuffled and not seen since: dealing them again, and listing their deals when few."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import factorial, prod

import numpy as np

from .lazy_shuffles import Deck
from .particles import Luck, Rows, Shape, Worlds

MOST_DEALS = 1000
Deal = tuple[list[int], int]  # A face for each card, and in how many ways that can be dealt.


def join(shape: Shape, rows: Rows) -> None:
    """Put each card that a shuffle has come to in that shuffle's pool, with all that it could be mistaken for."""
    for deck in shape.decks:
        joining, pool = shape.cells(rows, deck.joining)[:, 0], shape.cells(rows, deck.pool)
        if len(which := joining.nonzero()[0]):
            cards, latest = joining[which] - 1, shape.cells(rows, deck.shuffles)[which]
            former = pool[which, cards][:, None]
            pool[which] = np.where((pool[which] == former) & (former > 0), latest, pool[which])
            pool[which, cards], joining[:] = latest[:, 0], 0


def deal_again(shape: Shape, rows: Rows, luck: Luck) -> None:
    """Shuffle the faces within each pool of each row."""
    for deck in shape.decks:
        pool, face = shape.cells(rows, deck.pool), shape.cells(rows, deck.store.face)
        if pool.any():
            anew = (pool + luck.random(pool.shape) * (pool > 0)).argsort(axis=1, kind="stable")
            np.put_along_axis(face, pool.argsort(axis=1, kind="stable"), np.take_along_axis(face, anew, 1), 1)


def spelt_out(worlds: Worlds) -> Worlds:
    """A world for each deal of a kind's pools, if they are few. From then on all that is seen is weighed exactly."""
    shape = worlds.shape
    for deck in shape.decks:
        if not shape.cells(worlds.rows, deck.pool).any():
            continue
        deals: list[list[Deal]] = []
        room = MOST_DEALS
        for row in worlds.rows:
            deals.append(_deals(shape, row[None], deck, room))
            room -= len(deals[-1])
            if not deals[-1]:
                break
        else:
            spelt = worlds[np.arange(len(worlds)).repeat([len(each) for each in deals])]
            shape.cells(spelt.rows, deck.store.face)[:] = [faces for each in deals for faces, _ in each]
            shape.cells(spelt.rows, deck.pool)[:] = 0
            totals = [sum(ways for _, ways in each) for each in deals]
            spelt.weights[:] *= [ways / total for each, total in zip(deals, totals, strict=True) for _, ways in each]
            worlds = spelt.merged()
    return worlds


def _deals(shape: Shape, row: Rows, deck: Deck, most: int) -> list[Deal]:
    """Every deal of one world's pools; none if there are more than `most`."""
    store = deck.store
    faces, *spots = (shape.cells(row, f)[0].tolist() for f in (store.face, deck.pool, store.place, store.height))
    pools: dict[int, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
    apart = shape.pointing[shape.blocks(row)[0]]
    for card, (pool, place, height) in enumerate(zip(*spots, strict=True)):
        if pool:
            pools[pool][place, card if apart else height].append(card)
    hands = [list(pool.values()) for pool in pools.values()]
    cards = [card for pool in hands for hand in pool for card in hand]
    stocks = [Counter(faces[card] for hand in pool for card in hand) for pool in hands]
    orders = prod(_orders(list(stock.values())) for stock in stocks)
    if orders > most * prod(factorial(len(hand)) for pool in hands for hand in pool):
        return []
    shares = [list(islice(_shares(s, [*map(len, pool)]), most + 1)) for s, pool in zip(stocks, hands, strict=True)]
    if prod(map(len, shares)) > most:
        return []
    deals = []
    for each in product(*shares):
        dealt = dict(zip(cards, (face for shared, _ in each for face in shared), strict=True))
        deals.append(([dealt.get(card, face) for card, face in enumerate(faces)], prod(ways for _, ways in each)))
    return deals


def _shares(stock: Counter[int], sizes: Sequence[int]) -> Iterator[Deal]:
    """Each way to share some faces out among hands of these sizes, in which order does not matter."""
    if len(stock) < 2:
        yield list(stock.elements()), 1
        return
    for hand in _hands(sorted(stock.items()), sizes[0]):
        for rest, ways in _shares(stock - Counter(hand), sizes[1:]):
            yield hand + rest, ways * _orders(list(Counter(hand).values()))


def _hands(stock: list[tuple[int, int]], size: int) -> Iterator[list[int]]:
    if not size:
        yield []
    for n, (face, copies) in enumerate(stock if size and size <= sum(copies for _, copies in stock) else ()):
        for taken in range(1, min(copies, size) + 1):
            yield from ([face] * taken + rest for rest in _hands(stock[n + 1 :], size - taken))


def _orders(copies: list[int]) -> int:
    return factorial(sum(copies)) // prod(map(factorial, copies))
