"""Two library functions in machine code, bit for bit: numpy's default generator, and `source_key`'s BLAKE2b.

A bot that forgets draws from both, so a kernel needs them to play the same game as that bot does in Python.
"""

from __future__ import annotations

from collections.abc import Sequence

from .builder import FunctionBuilder, IntType, Variable
from .values import Value

_BYTE, _WIDE = IntType(1), IntType(16)
_MASK_32 = (1 << 32) - 1

# numpy's SeedSequence: a starting constant and a multiplier for each of its two hashes, and those of its mix.
_POOL_HASH, _OUTPUT_HASH, _MIX = (0x43B0D7E5, 0x931E8875), (0x8B51F9DD, 0x58F38DED), (0xCA01F9DD, 0x4973F715)
_PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645

# BLAKE2b, as in RFC 7693.
_BLOCK_BYTES, _MAX_DIGITS = 128, 20
_IV = (
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
)  # fmt: skip
_SIGMA = (
    "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
    "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
)  # fmt: skip
_QUARTERS = ("048c", "159d", "26ae", "37bf", "05af", "16bc", "278d", "349e")
_PARAMETERS = 0x01010008  # No key, no tree, and a digest of 8 bytes.


def numpy_draw(builder: FunctionBuilder, seed: Value, skips: Sequence[int], which: Value) -> Value:
    """2**53 times what `numpy.random.default_rng(seed).random()` gives after `skips[which]` earlier calls."""
    jumps, modulus = [], 1 << 128
    for skip in skips:  # Seeding takes the generator one step, and each draw another.
        powers = [pow(_PCG_MULTIPLIER, n, modulus) for n in range(skip + 3)]
        jumps += [powers[-1], sum(powers) % modulus]
    jump = builder.address(builder.table(_WIDE.pack(jumps)), which, 2 * _WIDE.size)
    return builder.call_outlined("numpy_draw", _pcg64, seed, jump)


def _pcg64(builder: FunctionBuilder, seed: Value, jump: Value) -> Value:
    halves = _seed_sequence(builder, seed)
    words = [(low | high << 32).cast(128) for low, high in zip(halves[::2], halves[1::2], strict=True)]
    start, increment = words[0] << 64 | words[1], (words[2] << 64 | words[3]) << 1 | 1
    state = start * builder.load(jump, 0, _WIDE) + increment * builder.load(jump, 1, _WIDE)
    high = (state >> 64).cast(64)
    return _rotate_right(builder, high ^ state.cast(64), high >> 58) >> 11


def _seed_sequence(builder: FunctionBuilder, seed: Value) -> list[Value]:
    """The first eight 32-bit words of `SeedSequence(seed)`."""
    constant, multiplier = _POOL_HASH

    def folded(word: Value) -> Value:
        word = word.cast(32)
        return (word ^ builder.write_pure(f"lshr {word}, 16", 32)).cast(64)

    def hashed(word: Value) -> Value:
        nonlocal constant
        before, constant = constant, constant * multiplier & _MASK_32
        return folded((word ^ before) * constant)

    pool = [hashed(word) for word in (seed, seed >> 32, builder.constant(0), builder.constant(0))]
    for source in range(4):
        for target in range(4):
            if source != target:
                pool[target] = folded(pool[target] * _MIX[0] - hashed(pool[source]) * _MIX[1])
    constant, multiplier = _OUTPUT_HASH
    return [hashed(word) for word in pool * 2]


def source_key(builder: FunctionBuilder, seed: Value, source: str) -> Value:
    """As `runtime.random_streams.source_key`, for a seed that is not negative and a name that fits in one block."""
    ending = f":{source}".encode()
    text = bytes(_MAX_DIGITS) + ending.ljust(_BLOCK_BYTES, b"\0")
    return builder.call_outlined("source_key", _hash_number, seed, builder.table(text), builder.constant(len(ending)))


def _hash_number(builder: FunctionBuilder, number: Value, template: Value, ending_bytes: Value) -> Value:
    """Write a number's digits before the ending in a copy of the template, and hash the text."""
    text = builder.alloca(f"[{_MAX_DIGITS + _BLOCK_BYTES} x i8]")
    builder.copy(text, template, _MAX_DIGITS + _BLOCK_BYTES)
    left, start = Variable(builder, number), Variable(builder, _MAX_DIGITS)
    with builder.loop() as done:
        start.set(start.get() - 1)
        builder.store(text, start.get(), left.get() % 10 + ord("0"), _BYTE)
        left.set(left.get() // 10)
        builder.jump_if(left.get().equals(0), done)
    return _blake2b(builder, builder.address(text, start.get(), 1), ending_bytes + _MAX_DIGITS - start.get())


def _blake2b(builder: FunctionBuilder, block: Value, length: Value) -> Value:
    first = _IV[0] ^ _PARAMETERS
    state = [Variable(builder, word) for word in (first, *_IV[1:], *_IV)]
    state[12].set(length ^ _IV[4])
    state[14].set(~_IV[6])
    schedule = [int(digit, 16) for order in (*_SIGMA, *_SIGMA[:2]) for digit in order]
    with builder.for_range(len(schedule) // 16) as round:
        words = [each.get() for each in state]
        message = (builder.load(block, builder.look_up(schedule, round * 16 + n)) for n in range(16))
        for quarter in _QUARTERS:
            a, b, c, d = (int(digit, 16) for digit in quarter)
            for first_turn, second_turn in ((32, 24), (16, 63)):
                words[a] = words[a] + next(message) + words[b]
                words[d] = _rotate_right(builder, words[d] ^ words[a], builder.constant(first_turn))
                words[c] = words[c] + words[d]
                words[b] = _rotate_right(builder, words[b] ^ words[c], builder.constant(second_turn))
        for variable, word in zip(state, words, strict=True):
            variable.set(word)
    return state[0].get() ^ state[8].get() ^ first


def _rotate_right(builder: FunctionBuilder, word: Value, by: Value) -> Value:
    return builder.intrinsic("fshr.i64", 64, word, word, by)
