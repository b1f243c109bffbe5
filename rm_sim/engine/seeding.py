# cython: boundscheck=False, wraparound=False, initializedcheck=False, infer_types=True
"""Seeds numpy's generator quickly, for sensor noise and new matches, which need very many.

Most of the time that `default_rng` takes goes to its SeedSequence. This computes the same hash.
"""

from hashlib import sha256

import cython
import numpy as np
from numpy.typing import DTypeLike, NDArray

POOL_SIZE = cython.declare(cython.int, 4)
INIT_A = cython.declare(cython.uint, 0x43B0D7E5)
MULT_A = cython.declare(cython.uint, 0x931E8875)
INIT_B = cython.declare(cython.uint, 0x8B51F9DD)
MULT_B = cython.declare(cython.uint, 0x58F38DED)
MIX_LEFT = cython.declare(cython.uint, 0xCA01F9DD)
MIX_RIGHT = cython.declare(cython.uint, 0x4973F715)
PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


def digest_of(seed: int, name: str) -> bytes:
    """Hash a run's seed and the name of one of its streams of random numbers."""
    return sha256(f"{seed}/{name}".encode()).digest()


def quick_generator(digest: bytes) -> np.random.Generator:
    """Make the generator that `default_rng` makes from a digest as a little-endian integer.

    The digest has 32 bytes. The generator gives the same numbers, but cannot `spawn` others.
    """
    return np.random.Generator(np.random.PCG64(_Seed(digest)))  # type: ignore[arg-type]


def first_word(digest: bytes) -> int:
    """Return the first 64 bits that the generator of a digest draws, without making it."""
    seeds = cython.declare(cython.ulonglong[4])
    _expand(digest, seeds)
    state = int(seeds[0]) << 64 | seeds[1]
    increment = (int(seeds[2]) << 64 | seeds[3]) << 1 | 1
    state = ((state + increment) * PCG_MULTIPLIER + increment) * PCG_MULTIPLIER + increment
    high: cython.ulonglong = state >> 64 & 0xFFFF_FFFF_FFFF_FFFF
    low: cython.ulonglong = state & 0xFFFF_FFFF_FFFF_FFFF
    word, turn = high ^ low, high >> 58
    return word >> turn | word << ((64 - turn) & 63)


@cython.final
@cython.cclass
class _Seed:
    digest: bytes

    def __init__(self, digest: bytes) -> None:
        self.digest = digest

    def generate_state(self, count: int, dtype: DTypeLike) -> NDArray[np.uint64]:
        """Return the four 64-bit words that PCG64 asks for."""
        seeds = cython.declare(cython.ulonglong[4])
        _expand(self.digest, seeds)
        return np.frombuffer(cython.cast(cython.p_char, seeds)[:32], np.uint64)


np.random.bit_generator.ISeedSequence.register(_Seed)


@cython.cfunc
@cython.exceptval(check=False)
def _expand(digest: cython.p_uchar, seeds: cython.p_ulonglong) -> cython.void:
    """Turn 32 bytes into the four words that seed PCG64, as a SeedSequence does."""
    words, pool = cython.declare(cython.uint[8]), cython.declare(cython.uint[4])
    source: cython.int
    target: cython.int
    size: cython.int = POOL_SIZE
    for source in range(8):
        words[source] = 0
        for target in range(4):
            byte: cython.uint = digest[4 * source + target]
            words[source] |= byte << (8 * target)
        if words[source] and source >= size:  # an integer has no leading zeros
            size = source + 1
    constant: cython.uint = INIT_A
    for source in range(POOL_SIZE):
        pool[source] = _hash(words[source], cython.address(constant), MULT_A)
    for source in range(size):
        for target in range(POOL_SIZE):
            if source != target:
                word = pool[source] if source < POOL_SIZE else words[source]
                hashed = _hash(word, cython.address(constant), MULT_A)
                mixed: cython.uint = MIX_LEFT * pool[target] - MIX_RIGHT * hashed
                pool[target] = mixed ^ (mixed >> 16)
    constant = INIT_B
    for target in range(4):
        low: cython.ulonglong = _hash(pool[2 * target % 4], cython.address(constant), MULT_B)
        high: cython.ulonglong = _hash(pool[2 * target % 4 + 1], cython.address(constant), MULT_B)
        seeds[target] = high << 32 | low


@cython.cfunc
@cython.exceptval(check=False)
def _hash(value: cython.uint, constant: cython.p_uint, multiplier: cython.uint) -> cython.uint:
    value ^= constant[0]
    constant[0] *= multiplier
    value *= constant[0]
    return value ^ (value >> 16)
