"""Compares a decoded program with the listing of `leaven inspect`."""

import re

import headers
import pages
from instructions import OPERATORS, Instruction, Program
from literals import single

FIELDS = pages.built_in_fields()
OPTIONAL = {row.name: row.optional for row in OPERATORS.values()}
LISTED_BARE = {"box", "choose", "group", "modified", "modifier", "part", "spread", "trigger", "whole_range"}
LINE = re.compile(r"^ *(\d+)  [0-9a-f]{2}[0-9a-f .]{17}  ( *)(\S.*)$", re.M)


def wording(made: Instruction, names: dict[int, str]) -> str:
    """Words an instruction as `normalised` leaves its line. `names` has each routine by its offset."""
    text = made.name
    match made.name, made.value:
        case _, list(given):
            text += "".join(f" {name}" for name in given if made.name not in LISTED_BARE)
        case "color", bytes(channels):
            text += f" #{channels.hex()}"
        case "number", float(value):
            text += f" {value + 0.0!r}"
        case "field", int(field):
            text += f" {FIELDS[field]}" if field < len(FIELDS) else f" #{field}"
        case "call" | "use", int(offset):
            text += f" {names[offset]}"
        case _, tuple(pair):
            text += f" {pair[0]} {pair[1]}"
        case _, int(count):
            text += f" {count}"
    return text if made.site is None else f"{text} @{made.site:04x}"


def normalised(line: str) -> str:
    """Drops the words that carry no value, and an operator's required operands."""
    text, at, site = line.partition(" @")
    name, *words = re.findall(r"[^\s(),]+", text)
    if name == "number":
        words = [repr(single(float(words[0])) + 0.0)]
    elif name in OPTIONAL and not text.endswith(" letters"):  # the operator `text` has an instruction's name
        words = [word for word in words if word in OPTIONAL[name]]
    elif name not in ("color", "field", "call", "use"):
        words = re.findall(r"\d+", text)[:2]
    return " ".join([name, *words]) + at + site


def describes(line: str, routine: headers.Routine) -> bool:
    facts = [routine.name]
    if routine.kind == headers.FUNCTION:
        facts.append(f", {routine.arity} argument")
    if routine.kind == headers.ASSET:
        facts += ["{}x{}".format(*routine.size), "out " + ", ".join(routine.outputs)]
    if routine.kind == headers.KEPT:
        facts.append(f"seed {routine.seed},")
    return all(fact in line for fact in facts)


def differences(program: Program, listing: str) -> list[str]:
    routines, instructions = {}, {}
    for offset, indent, line in LINE.findall(listing.split("\nBytes per")[0].split("\nEmbedded data")[0]):
        if not indent:
            routines[int(offset)] = line
        elif not re.fullmatch(r"else|case \d+", line):
            instructions[int(offset)] = normalised(line)
    names = {routine.offset: routine.name or f"#{number}" for number, routine in enumerate(program.routines)}
    decoded = {made.offset: wording(made, names) for made in program.instructions}
    found = [f"at {offset}, only one has a routine" for offset in sorted(routines.keys() ^ names.keys())]
    found += [
        f"at {routine.offset}, {routine} is listed as {routines[routine.offset]}"
        for routine in program.routines
        if routine.offset in routines and not describes(routines[routine.offset], routine)
    ]
    return found + [
        f"at {offset}, {decoded.get(offset)} is listed as {instructions.get(offset)}"
        for offset in sorted(decoded.keys() | instructions.keys())
        if decoded.get(offset) != instructions.get(offset)
    ]
