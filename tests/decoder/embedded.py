"""The structure of the pictures, layouts and models that instructions carry."""

from literals import number
from reader import Reader, require

PLANAR = 0x88


def picture(reader: Reader) -> tuple[int, int]:
    """Gives the width and the height."""
    width, height, channels, depth = reader.varint(1, 16_384), reader.varint(1, 16_384), reader.byte(), reader.byte()
    require(channels in (1, 3, 4) and depth in (1, 2, 4, 8, 16, PLANAR), "an unknown kind of picture")
    colours = reader.varint()
    require(not (colours and depth == PLANAR), "a planar picture with colours")
    reader.take(colours * channels)
    bits = width * height * (1 if colours else channels) * (8 if depth == PLANAR else depth)
    require(len(reader.rest()) == (bits + 7) // 8, "a picture of the wrong length")
    return width, height


def layout(reader: Reader) -> int:
    """Gives the count of points."""
    coordinates = 0
    while reader.more():
        token = reader.byte()
        if token in (0x7C, 0x9C):
            operand = reader.varint()
        if token >= 0xA0:
            reader.byte()
        if token in (0x7D, 0x99, 0x9A) or 0xA0 <= token <= 0xAF:
            number(reader)
        if 0x70 <= token <= 0x7C:
            back = operand + 1 if token == 0x7C else 2 * (token - 0x6F)
            require(back <= coordinates, "a coordinate from before the first")
        coordinates += token <= 0x7E
        require(coordinates or token in (0x9A, 0x9D, 0x9E, 0x9F), "a token before any coordinate")
    require(coordinates % 2 == 0 and coordinates <= 512, "not up to 256 whole points")
    return coordinates // 2


def shape(reader: Reader, materials: int) -> int:
    """Gives the count of faces."""
    flags = reader.byte()
    require(flags < 16, "unknown flags")
    axes = {flag: count for flag, count in ((1, 3), (2, 2), (4, 3)) if flags & flag}
    reader.take(len(axes))
    known = dict.fromkeys(axes, 0)
    faces = 0
    while reader.more():
        extra_corners, restyled = divmod(reader.varint(), 2)
        if restyled:
            require(reader.varint() // 3 < materials, "a face of an unknown material")
        for _ in range(3 + extra_corners):
            for flag, count in axes.items():
                if reader.varint(0, known[flag]) == 0:
                    known[flag] += 1
                    for _ in range(count):
                        reader.varint()
                    reader.take(3 if flag == 1 and flags & 8 else 0)
        faces += 1
    return faces


def model(reader: Reader) -> int:
    """Gives the count of faces."""
    pictures = [picture(reader.run()) for _ in range(reader.varint())]
    materials = reader.varint()
    for _ in range(materials):
        reader.take(8)
        reader.varint(0, len(pictures))
    parts = faces = 0
    while reader.more():
        require(reader.run().rest().isascii(), "a part's name is not ASCII")
        reader.varint(0, parts)
        if (run := reader.run()).more():
            faces += shape(run, materials)
        parts += 1
    return faces
