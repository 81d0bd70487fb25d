"""Reads the format's tables out of the manual, so that a page that drifts from the product fails the check."""

import re
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def section(heading: str, page: str = "bytecode.md") -> str:
    """Gives the text under a heading, up to the next one."""
    _, rest = re.split(rf"^#+ {heading}\n", (DOCS / page).read_text(encoding="utf-8"), flags=re.M)
    return re.split(r"^#+ ", rest, flags=re.M)[0]


def blocks(text: str) -> list[str]:
    return re.findall(r"^```\w*\n(.*?)^```", text, flags=re.M | re.S)


def rows(text: str) -> list[list[str]]:
    """Gives the cells of a table, without its head and without code marks."""
    lines = [line for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in lines[2:]]


def dense_levels() -> dict[str, list[int]]:
    named = re.findall(r"^(\w+)((?:\s+[0-9a-f]{20,})+)", blocks(section("The dense form"))[-1], flags=re.M)
    return {name: [int(digit, 16) for digit in "".join(digits.split())] for name, digits in named}


def common_hundredths() -> list[int]:
    return [int(word) for word in blocks(section("Instructions"))[0].split()]


def built_in_fields() -> list[str]:
    return re.findall(r"`(\w+)`", section("Instructions").split("the built-in ones are")[1])


@dataclass(frozen=True)
class Operator:
    name: str
    required: int
    optional: list[str]
    draws: bool


def operators() -> dict[int, Operator]:
    found = {}
    for opcode, name, cell, site in rows(section("Opcodes", "operators.md")):
        operands = cell.split(", ") if cell else []
        optional = [operand[:-1] for operand in operands if operand.endswith("?")]
        found[int(opcode, 16)] = Operator(name, len(operands) - len(optional), optional, site == "yes")
    return found
