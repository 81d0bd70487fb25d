"""The dense form: a range decoder, its adaptive tables, and the tokens."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

import pages
from reader import Reader, require


def starting_weights() -> dict[str, list[int]]:
    rows = pages.dense_levels()

    def padded(row: str) -> dict[int, int]:
        return dict(enumerate(rows[row] + rows[row][-1:] * (256 - len(rows[row]))))

    levels = {name: padded(name) for name in ("number", "count", "mask", "step")}
    for kind in range(16):
        levels[f"after {kind:X}"] = dict(enumerate(rows["after"][16 * kind : 16 * kind + 16]))
    for kind in range(14):
        levels[f"kind {kind:X}"] = {s: level for s, level in enumerate(rows["opcode"]) if rows["kind"][s] == kind}
    levels["kind E"] = padded("byte")
    levels["kind F"] = dict(enumerate(rows["letter"], start=95))
    levels["noise"] = dict.fromkeys(range(256), 5)
    return {name: [1 + given[s] ** 3 if s in given else 0 for s in range(256)] for name, given in levels.items()}


class Step(NamedTuple):
    """One symbol, with the decoder's state before it."""

    table: str
    range: int
    value: int
    total: int
    symbol: int
    before: int
    weight: int


class Decoder:
    def __init__(self, stored: bytes) -> None:
        reader = Reader(stored)
        self.size = reader.varint(1, 262_144)
        self.input = iter(reader.rest())
        self.tables = starting_weights()
        self.range = 0xFFFFFFFF
        self.value = int.from_bytes(bytes(next(self.input, 0) for _ in range(4)), "big")
        self.steps: list[Step] = []

    def symbol(self, table: str) -> int:
        weights = self.tables[table]
        sums = list(accumulate(weights))
        unit = self.range // sums[-1]
        symbol = bisect_right(sums, self.value // unit)
        require(symbol < 256, "no symbol fits")
        before = sums[symbol] - weights[symbol]
        self.steps.append(Step(table, self.range, self.value, sums[-1], symbol, before, weights[symbol]))
        self.value -= unit * before
        self.range = unit * weights[symbol]
        while self.range < 1 << 24:
            self.range *= 256
            self.value = self.value * 256 + next(self.input, 0)
        weights[symbol] += 64
        if sums[-1] + 64 > 60_000:
            self.tables[table] = [(weight + 1) // 2 for weight in weights]
        return symbol

    def varint(self, table: str) -> list[int]:
        found = [self.symbol(table)]
        while found[-1] >= 128 and len(found) < 4:
            found.append(self.symbol(table))
        return found

    def tail(self, kind: int) -> list[int]:
        match kind:
            case 2:
                return self.varint("number")
            case 9 | 0xA:
                return self.varint("count")
            case 0xB:
                return self.varint("mask")
            case 0xC:
                return [self.symbol("noise"), self.symbol("noise")]
            case 0xD:
                return self.tail(0xB) + self.tail(0xC)
            case 3:
                red = self.symbol("noise")
                green = (self.symbol("step") + red - 48) % 256
                return [red, green, (self.symbol("step") + green - 48) % 256]
        return []

    def payload(self) -> bytes:
        plain = bytearray()
        kind = 0xE
        while len(plain) < self.size:
            kind = self.symbol(f"after {kind:X}")
            plain.append(self.symbol(f"kind {kind:X}"))
            plain.extend(self.tail(kind))
        require(len(plain) == self.size, "a token runs past the size")
        return bytes(plain)
