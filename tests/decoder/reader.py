"""Varints, names and runs of bytes."""

import re


class Refused(Exception):
    """The bytes break a rule of the format."""


def require(holds: object, rule: str) -> None:
    if not holds:
        raise Refused(rule)


class Reader:
    """A cursor over part of a buffer. Offsets count from the start of the whole buffer."""

    def __init__(self, data: bytes, at: int = 0, end: int | None = None) -> None:
        self.data = data
        self.at = at
        self.end = len(data) if end is None else end

    def more(self) -> bool:
        return self.at < self.end

    def take(self, count: int) -> bytes:
        require(self.at + count <= self.end, "cut short")
        self.at += count
        return self.data[self.at - count : self.at]

    def rest(self) -> bytes:
        return self.take(self.end - self.at)

    def byte(self) -> int:
        return self.take(1)[0]

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self, low: int = 0, high: int = 1 << 28) -> int:
        value = 0
        for shift in range(0, 28, 7):
            byte = self.byte()
            value |= (byte & 127) << shift
            if byte < 128:
                require(low <= value <= high, f"{value} is not from {low} to {high}")
                return value
        raise Refused("a varint of over four bytes")

    def name(self) -> str:
        text = ""
        while (byte := self.byte()) < 128:
            text += chr(byte)
        text += chr(byte - 128)
        require(re.fullmatch(r"[A-Za-z_]\w{0,63}", text), "not a name")
        return text

    def run(self) -> "Reader":
        """Steps over a varint and that many bytes, and gives a reader of those."""
        size = self.varint()
        self.take(size)
        return Reader(self.data, self.at - size, self.at)
