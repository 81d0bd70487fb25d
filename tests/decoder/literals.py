"""Number instructions, in 32-bit floats."""

import math
import struct

import pages
from reader import Reader, require

HUNDREDTHS = pages.common_hundredths()
DIVISORS = [1, 10, 100, 1000, 10000, -1, -10, -100, -1000]
DEGREES = [1, -1, 5, -5]
LAST_NUMBER = 0x3D


def single(value: float) -> float:
    """Rounds to 32 bits. For one operation on such floats, going through 64 bits first changes nothing."""
    return float(struct.unpack("<f", struct.pack("<f", value))[0])


def number_after(opcode: int, reader: Reader) -> float:
    require(opcode <= LAST_NUMBER, "not a number instruction")
    if opcode < 0x30:
        return single(HUNDREDTHS[opcode] / 100)
    if opcode < 0x39:
        return single(single(reader.varint()) / DIVISORS[opcode - 0x30])
    if opcode < 0x3D:
        return single(single(single(reader.varint()) * DEGREES[opcode - 0x39]) * single(single(math.pi) / 180))
    value = float(struct.unpack("<f", reader.take(4))[0])
    require(math.isfinite(value), "a float that is not finite")
    return value


def number(reader: Reader) -> float:
    return number_after(reader.byte(), reader)
