"""Decodes a plain payload's code, and holds it to the verifier's rules."""

from dataclasses import dataclass

import embedded
import headers
import pages
from literals import LAST_NUMBER, number_after
from reader import Reader, Refused, require

OPERATORS = pages.operators()
WITH_BODIES = {0x65: "if", 0x66: "repeat", 0x67: "collect", 0x68: "pin", 0x69: "offset", 0x70: "switch", 0x74: "share"}


@dataclass
class Instruction:
    offset: int
    name: str = ""
    value: float | bytes | tuple[int, int] | list[str] | None = None
    site: int | None = None


class Program:
    def __init__(self, payload: bytes) -> None:
        self.routines: list[headers.Routine] = []
        self.instructions: list[Instruction] = []
        self.nesting = 0
        reader = Reader(payload)
        while reader.more():
            require(len(self.routines) < 262_144, "too many routines")
            routine = headers.header(reader, self.routines)
            if routine.kind != headers.KEPT:
                self.body(reader, beneath=0, given=routine.arity, results=routine.results())
            self.routines.append(routine)

    def body(self, reader: Reader, beneath: int, given: int = 0, results: int = 1) -> None:
        """`beneath` counts the values that the body may copy but not pop."""
        require(self.nesting <= 200, "bodies nest too deeply")
        self.nesting += 1
        code, height = reader.run(), given
        while code.more():
            made = Instruction(code.at)
            self.instructions.append(made)
            pops = self.instruction(code, made, beneath + height)
            require(pops <= height, "a pop of what the body does not own")
            height += (made.name != "require") - pops
        require(height >= results, "a body without its results")
        self.nesting -= 1

    def instruction(self, code: Reader, made: Instruction, visible: int) -> int:
        """Fills in `made`, and gives the count of values that it pops."""
        opcode = code.byte()
        if opcode <= LAST_NUMBER:
            made.name, made.value = "number", number_after(opcode, code)
        elif opcode <= 0x3F:
            made.name, made.value = "color", code.take(3) + b"\xff" if opcode == 0x3E else code.take(4)
        elif opcode <= 0x57 or opcode == 0x60:
            back = code.varint() if opcode == 0x60 else opcode - 0x40
            require(back < visible, "a copy from outside the routine or block")
            made.name, made.value = "copy", back
        elif opcode <= 0x5D or opcode == 0x61:
            made.name, made.value = "field", code.varint(0, 65_535) if opcode == 0x61 else opcode - 0x58
            return 1
        elif opcode in (0x5E, 0x5F, 0x71, 0x72):
            carried(opcode, code.run(), made)
        elif opcode in WITH_BODIES:
            made.name = WITH_BODIES[opcode]
            return self.bodies(code, made.name, visible)
        elif opcode == 0x73 or opcode >= 0x75:
            return operator(256 + code.byte() if opcode == 0x73 else opcode, code, made)
        else:
            return self.structure(opcode, code, made)
        return 0

    def bodies(self, code: Reader, name: str, visible: int) -> int:
        pops = 2 if name == "repeat" else 1
        for _ in range(code.varint(1) if name == "switch" else 2 if name == "if" else 1):
            self.body(code, visible - pops, given={"repeat": 2, "collect": 1}.get(name, 0))
        return pops

    def structure(self, opcode: int, code: Reader, made: Instruction) -> int:
        match opcode:
            case 0x62:
                count = code.varint()
                made.name, made.value = "list", count
                return count
            case 0x63:
                count = field_ids(code)
                made.name, made.value = "record", count
                return count
            case 0x64:
                made.name = "index"
                return 2
            case 0x6A:
                made.name = "require"
                return 1
            case 0x6B | 0x6C:
                callee = headers.earlier(code, self.routines, *range(headers.ASSET))
                made.name, made.value = "call", callee.offset
                made.site = code.fixed(2) if opcode == 0x6C else None
                return callee.arity
            case 0x6D:
                used = headers.earlier(code, self.routines, headers.ASSET, headers.KEPT)
                require(used.is_usable(), "a use of a crowd")
                params = [headers.param(code, self.routines) for _ in range(code.varint())]
                require(field_ids(code) == len(used.outputs) + bool(used.flags & headers.MESH), "a use's fields")
                made.name, made.value = "use", used.offset
                return len(params)
            case 0x6E:
                captures, arity = code.varint(), code.varint()
                made.name, made.value = "block", (arity, captures)
                self.body(code, beneath=0, given=arity + captures)
                return captures
            case _:
                count = code.varint()
                made.name, made.value, made.site = "invoke", count, code.fixed(2)
                return count + 1


def field_ids(code: Reader) -> int:
    return len([code.varint(0, 65_535) for _ in range(code.varint())])


def carried(opcode: int, run: Reader, made: Instruction) -> None:
    made.value = run.end - run.at
    if opcode == 0x5E:
        made.name = "text"
    elif opcode == 0x5F:
        made.name, made.value = "picture", embedded.picture(run)
    elif opcode == 0x71:
        made.name = "layout"
        embedded.layout(run)
    else:
        made.name = "polygons"
        embedded.model(run)


def operator(opcode: int, code: Reader, made: Instruction) -> int:
    if opcode not in OPERATORS:
        raise Refused("an unknown operator")
    row = OPERATORS[opcode]
    mask = code.varint(0, (1 << len(row.optional)) - 1) if row.optional else 0
    made.name, made.value = row.name, [name for k, name in enumerate(row.optional) if mask >> k & 1]
    made.site = code.fixed(2) if row.draws else None
    return row.required + mask.bit_count()
