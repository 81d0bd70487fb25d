"""The header of each kind of routine."""

from dataclasses import dataclass, field

from literals import number, single
from reader import Reader, Refused, require

FUNCTION, CONSTANT, NUMBER_PARAM, COLOUR_PARAM, ASSET, KEPT = range(6)
EXPORTS, ANIMATED, MESH, TURNED, CROWD = 4, 32, 64, 128, 256
OUTPUTS = ["color", "normal", "height", "roughness", "metallic", "occlusion", "emission"]
CHOICE, QUOTA, ANCHOR = 3, 4, 5


@dataclass
class Routine:
    offset: int
    kind: int
    name: str = ""
    arity: int = 0
    flags: int = 0
    size: tuple[int, int] = (0, 0)
    outputs: list[str] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)
    seed: int = 0

    def is_usable(self) -> bool:
        return self.kind in (ASSET, KEPT) and not self.flags & CROWD

    def results(self) -> int:
        return len(self.outputs) + len(self.exports) + bool(self.flags & MESH) if self.kind == ASSET else 1


def earlier(reader: Reader, routines: list[Routine], *kinds: int) -> Routine:
    routine = routines[reader.varint(0, len(routines) - 1)]
    require(routine.kind in kinds, "a routine of the wrong kind")
    return routine


def param(reader: Reader, routines: list[Routine]) -> Routine:
    return earlier(reader, routines, NUMBER_PARAM, COLOUR_PARAM)


def output(reader: Reader) -> str:
    index = reader.byte() // 2
    require(index <= len(OUTPUTS), "an unknown output")
    return OUTPUTS[index - 1] if index else reader.name()


def export(reader: Reader) -> str:
    kind = reader.byte()
    require(kind <= ANCHOR, "an unknown kind of export")
    name = "anchor" if kind == ANCHOR else reader.name()
    if kind == CHOICE:
        for _ in range(reader.varint(1, 256)):
            reader.name()
    if kind == QUOTA:
        require(0 <= number(reader) <= 1, "a share outside 0 to 1")
    return name


def animations(reader: Reader) -> None:
    for _ in range(reader.varint(1, 256)):
        reader.name()
        reader.varint(1, 1024)
        require(single(0.01) <= number(reader) <= 1000, "a rate outside its limits")
        require(reader.byte() <= 2, "an unknown way to play")


def cast(reader: Reader, routines: list[Routine]) -> None:
    for _ in range(reader.varint(0, 256)):
        if look := reader.varint(0, 4 * len(routines) + 3) // 4:
            require(routines[look - 1].is_usable(), "a look is no asset, or is a crowd")
        reader.name()


def asset(reader: Reader, routine: Routine, routines: list[Routine]) -> None:
    routine.name = reader.name()
    width, has_height = divmod(reader.varint(2, 2 * 16_384 + 1), 2)
    routine.size = (width, reader.varint(1, 16_384) if has_height else width)
    routine.outputs = [output(reader) for _ in range(reader.varint(1, 64))]
    for _ in range(reader.varint(0, len(routines))):
        param(reader, routines)
    if routine.flags & EXPORTS:
        routine.exports = [export(reader) for _ in range(reader.varint(1, 64))]
    if routine.flags & ANIMATED:
        animations(reader)
    if routine.flags & TURNED:
        reader.varint(1, 360)
    if routine.flags & CROWD:
        require(not routine.flags & (ANIMATED | MESH | TURNED), "a crowd that is animated, a mesh or turned")
        cast(reader, routines)


def kept_value(reader: Reader) -> None:
    match reader.byte():
        case 0 | 4:
            reader.varint()
        case 1:
            reader.take(8)
        case 2:
            number(reader)
        case 3:
            reader.take(4)
        case 5:
            for _ in range(reader.varint(0, 256)):
                reader.varint()
                reader.varint()
                reader.take(4)
        case _:
            raise Refused("an unknown kind of kept value")


def kept(reader: Reader, routine: Routine, routines: list[Routine]) -> None:
    routine.name = reader.name()
    source = earlier(reader, routines, ASSET)
    routine.flags, routine.size = source.flags, source.size
    routine.outputs, routine.exports = source.outputs, source.exports
    routine.seed = reader.fixed(8)
    for _ in range(reader.varint()):
        require(param(reader, routines).offset < source.offset, "a setting of a param after the source")
        kept_value(reader)
    last = -1
    for _ in range(reader.varint()):
        require(last < (last := reader.fixed(8)), "draws out of order")
        kept_value(reader)


def header(reader: Reader, routines: list[Routine]) -> Routine:
    offset = reader.at
    detail, kind = divmod(reader.varint(), 16)
    require(kind <= KEPT and detail <= (detail, 0, 2, 0, 511, 1)[kind], "an unknown kind of routine")
    routine = Routine(offset, kind)
    if kind == FUNCTION:
        routine.arity = detail
    elif kind in (NUMBER_PARAM, COLOUR_PARAM):
        routine.name = reader.name()
        require(not detail or number(reader) <= number(reader), "limits out of order")
    elif kind == ASSET:
        routine.flags = detail
        asset(reader, routine, routines)
    elif kind == KEPT:
        kept(reader, routine, routines)
    return routine
