"""A draw's bits, and the value that `range` makes of them."""

from literals import single

WORD = (1 << 64) - 1


def scramble(x: int) -> int:
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & WORD
    x = (x ^ x >> 27) * 0x94D049BB133111EB & WORD
    return x ^ x >> 31


def combine(state: int, *values: int) -> int:
    for value in values:
        state = scramble(scramble(state + 0x9E3779B97F4A7C15 & WORD) ^ value & WORD)
    return state


def combine_name(state: int, name: str) -> int:
    return combine(state, *name.encode(), 0)


def bits(seed: int, path: int, site: int, attempt: int = 0) -> int:
    return combine(seed, path, site, attempt)


def ranged(drawn: int, a: float, b: float) -> float:
    t = (drawn >> 40) / (1 << 24)
    return single(single(a * (1 - t)) + single(b * t))
