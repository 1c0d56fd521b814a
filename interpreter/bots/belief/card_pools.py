"""Pools of cards that were shuffled together and not seen since: joining, redealing and enumerating them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import factorial, prod

import numpy as np

from ...codegen.limits import MAX_DEALS
from ..rng import Rng
from .lazy_shuffles import TrackedDeck
from .particles import Particles, ParticleSchema, Rows

Deal = tuple[list[int], int]  # A face for each card, and in how many ways that can be dealt.


def join_pools(schema: ParticleSchema, rows: Rows) -> None:
    """Add each card that a shuffle has reached to that shuffle's pool, together with the rest of its former pool."""
    for deck in schema.decks:
        joining, pool = schema.cells(rows, deck.joining)[:, 0], schema.cells(rows, deck.pool)
        if len(which := joining.nonzero()[0]):
            cards, latest = joining[which] - 1, schema.cells(rows, deck.shuffles)[which]
            former = pool[which, cards][:, None]
            pool[which] = np.where((pool[which] == former) & (former > 0), latest, pool[which])
            pool[which, cards], joining[:] = latest[:, 0], 0


def redeal(schema: ParticleSchema, rows: Rows, rng: Rng) -> None:
    """Shuffle the faces within each pool of each row."""
    for deck in schema.decks:
        pool, face = schema.cells(rows, deck.pool), schema.cells(rows, deck.store.face)
        if pool.any():
            permutation = (pool + rng.random(pool.shape) * (pool > 0)).argsort(axis=1, kind="stable")
            np.put_along_axis(face, pool.argsort(axis=1, kind="stable"), np.take_along_axis(face, permutation, 1), 1)


def expand_pools(particles: Particles) -> Particles:
    """Replace each particle by one for every deal of its pools, if those are few. Weights are exact from then on."""
    schema = particles.schema
    for deck in schema.decks:
        if not schema.cells(particles.rows, deck.pool).any():
            continue
        deals: list[list[Deal]] = []
        budget = MAX_DEALS
        for row in particles.rows:
            deals.append(_enumerate_deals(schema, row[None], deck, budget))
            budget -= len(deals[-1])
            if not deals[-1]:
                break
        else:
            expanded = particles[np.arange(len(particles)).repeat([len(each) for each in deals])]
            schema.cells(expanded.rows, deck.store.face)[:] = [faces for each in deals for faces, _ in each]
            schema.cells(expanded.rows, deck.pool)[:] = 0
            totals = [sum(ways for _, ways in each) for each in deals]
            expanded.weights[:] *= [ways / total for each, total in zip(deals, totals, strict=True) for _, ways in each]
            particles = expanded.merge_duplicates()
    return particles


def _enumerate_deals(schema: ParticleSchema, row: Rows, deck: TrackedDeck, most: int) -> list[Deal]:
    """Every deal of one particle's pools; none if there are more than `most`."""
    store = deck.store
    faces, *spots = (schema.cells(row, f)[0].tolist() for f in (store.face, deck.pool, store.place, store.height))
    pools: dict[int, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
    apart = schema.has_card_local[schema.blocks(row)[0]]
    for card, (pool, place, height) in enumerate(zip(*spots, strict=True)):
        if pool:
            pools[pool][place, card if apart else height].append(card)
    hands = [list(pool.values()) for pool in pools.values()]
    cards = [card for pool in hands for hand in pool for card in hand]
    stocks = [Counter(faces[card] for hand in pool for card in hand) for pool in hands]
    orders = prod(_multinomial(list(stock.values())) for stock in stocks)
    if orders > most * prod(factorial(len(hand)) for pool in hands for hand in pool):
        return []
    shares = [list(islice(_partitions(s, [*map(len, pool)]), most + 1)) for s, pool in zip(stocks, hands, strict=True)]
    if prod(map(len, shares)) > most:
        return []
    deals = []
    for each in product(*shares):
        dealt = dict(zip(cards, (face for shared, _ in each for face in shared), strict=True))
        deals.append(([dealt.get(card, face) for card, face in enumerate(faces)], prod(ways for _, ways in each)))
    return deals


def _partitions(stock: Counter[int], sizes: Sequence[int]) -> Iterator[Deal]:
    """Each way to divide a multiset of faces among unordered hands of these sizes."""
    if len(stock) < 2:
        yield list(stock.elements()), 1
        return
    for hand in _multiset_combinations(sorted(stock.items()), sizes[0]):
        for rest, ways in _partitions(stock - Counter(hand), sizes[1:]):
            yield hand + rest, ways * _multinomial(list(Counter(hand).values()))


def _multiset_combinations(stock: list[tuple[int, int]], size: int) -> Iterator[list[int]]:
    if not size:
        yield []
    for n, (face, copies) in enumerate(stock if size and size <= sum(copies for _, copies in stock) else ()):
        for taken in range(1, min(copies, size) + 1):
            yield from ([face] * taken + rest for rest in _multiset_combinations(stock[n + 1 :], size - taken))


def _multinomial(copies: list[int]) -> int:
    return factorial(sum(copies)) // prod(map(factorial, copies))
