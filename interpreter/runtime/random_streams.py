"""Random streams: one wyrand generator for each source of chance, seeded through SplitMix64's finaliser.

A draw depends only on the seed, the game's number, the source and how often that source has been drawn from. So any one
game of a run can be replayed alone, and variants can share common random numbers. The code generator must match this
bit for bit.
"""

import secrets
from hashlib import blake2b

MASK_64 = (1 << 64) - 1
GAME_STRIDE = 0x9E3779B97F4A7C15
WYRAND_INCREMENT = 0xA0761D6478BD642F
WYRAND_XOR = 0xE7037ED1A0B428DB
SPLITMIX_MULTIPLIERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
SLIP_BOUND = 1 << 32


def seed_or_new(seed: int | None) -> int:
    """A new one is short enough to type again."""
    return secrets.randbelow(1_000_000) if seed is None else seed


def source_key(seed: int, source: str) -> int:
    """64 bits that stand for one source of chance, such as a die or a seat's bot, under one seed."""
    return int.from_bytes(blake2b(f"{seed}:{source}".encode(), digest_size=8).digest(), "little")


def seat_source(seat: int) -> str:
    """The name of the source that the bot in a seat, counted from 0, draws from."""
    return f"seat {seat + 1}"


def slip_threshold(chance: float) -> int:
    """A bot slips when a draw below `SLIP_BOUND` is less than this."""
    return round(chance * SLIP_BOUND)


class RandomStreams:
    """The random streams of one game, each started when it is first drawn from."""

    def __init__(self, seed: int, game: int = 1) -> None:
        self.seed, self.game = seed, game
        self._states: dict[str, int] = {}

    def below(self, source: str, bound: int) -> int:
        """The source's next draw, from 0 to `bound` - 1."""
        state = self._states.get(source)
        if state is None:
            state = (source_key(self.seed, source) + self.game * GAME_STRIDE) & MASK_64
            state = (state ^ state >> 30) * SPLITMIX_MULTIPLIERS[0] & MASK_64
            state = (state ^ state >> 27) * SPLITMIX_MULTIPLIERS[1] & MASK_64
            state ^= state >> 31
        state = self._states[source] = (state + WYRAND_INCREMENT) & MASK_64
        product = state * (state ^ WYRAND_XOR)
        return ((product >> 64 ^ product) & MASK_64) * bound >> 64

    def slips(self, seat: int, chance: float) -> bool:
        """Whether the bot in a seat, counted from 0, plays at random this time. One that cannot slip draws nothing."""
        threshold = slip_threshold(chance)
        return threshold > 0 and self.below(seat_source(seat), SLIP_BOUND) < threshold

    def copy(self) -> "RandomStreams":
        """Streams that go on from here with the same draws as these."""
        copied = RandomStreams(self.seed, self.game)
        copied._states = dict(self._states)
        return copied
