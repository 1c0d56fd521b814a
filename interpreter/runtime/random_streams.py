"""Random numbers keyed by seed, game number, source and count of draws, so that any one game can be replayed."""

import secrets
from hashlib import blake2b

MASK = (1 << 64) - 1
GAME_STRIDE = 0x9E3779B97F4A7C15
DRAW_STRIDE = 0xA0761D6478BD642F
DRAW_TWIST = 0xE7037ED1A0B428DB
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)


def seed_or_new(seed: int | None) -> int:
    """A new one is short enough to type again."""
    return secrets.randbelow(1_000_000) if seed is None else seed


def source_key(seed: int, source: str) -> int:
    """64 bits that stand for one source of luck, such as a die or a seat's bot, under one seed."""
    return int.from_bytes(blake2b(f"{seed}:{source}".encode(), digest_size=8).digest(), "little")


def seat_source(seat: int) -> str:
    """The name of the source that the bot in a seat, counted from 0, draws from."""
    return f"seat {seat + 1}"


class Streams:
    """All the luck of one game: wyrand, started for each source at a point given by SplitMix64's finaliser."""

    def __init__(self, seed: int, game: int = 1) -> None:
        self.seed, self.game = seed, game
        self._points: dict[str, int] = {}

    def below(self, source: str, bound: int) -> int:
        """The source's next draw, from 0 to `bound` - 1."""
        point = self._points.get(source)
        if point is None:
            point = (source_key(self.seed, source) + self.game * GAME_STRIDE) & MASK
            point = (point ^ point >> 30) * MIXERS[0] & MASK
            point = (point ^ point >> 27) * MIXERS[1] & MASK
            point ^= point >> 31
        point = self._points[source] = (point + DRAW_STRIDE) & MASK
        product = point * (point ^ DRAW_TWIST)
        return ((product >> 64 ^ product) & MASK) * bound >> 64

    def copy(self) -> "Streams":
        """Streams that go on from here with the same draws as these."""
        twin = Streams(self.seed, self.game)
        twin._points = dict(self._points)
        return twin
