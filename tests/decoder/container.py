"""The eight bytes before the payload."""

import zlib

import dense
from reader import Reader, require

PLAIN, ZSTD, DENSE = range(3)


def unwrap(pack: bytes) -> tuple[int, bytes]:
    """Gives the form, and the payload as it is stored."""
    reader = Reader(pack)
    require(reader.take(2) == b"\xb1\x4c", "not a pack")
    version, form, crc, stored = reader.byte(), reader.byte(), reader.fixed(4), reader.rest()
    require(version == 1, "another version")
    require(form in (PLAIN, ZSTD, DENSE), "an unknown form")
    require(zlib.crc32(bytes([version, form]) + stored) == crc, "a wrong CRC")
    return form, stored


def wrap(plain: bytes) -> bytes:
    covered = bytes([1, PLAIN])
    return b"\xb1\x4c" + covered + zlib.crc32(covered + plain).to_bytes(4, "little") + plain


def payload(pack: bytes) -> bytes:
    form, stored = unwrap(pack)
    if form == ZSTD:
        raise NotImplementedError("the standard library has no zstd")
    return dense.Decoder(stored).payload() if form == DENSE else stored
