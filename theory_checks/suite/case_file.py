"""Reading cases: the lines of a JSON Lines file, or dicts like them."""

import difflib
import json
import os
import reprlib
import select
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TextIO

from .declarations import Formula, as_tuple

MAX_LINE = 2**27
_LISTS = ("for", "given", "exists")
EXAMPLE = '{"id": "jordan", "statement": "2*x/pi <= sin(x)", "for": ["x in [0, pi/2]"]}'


@dataclass(frozen=True)
class Case:
    id: str | int | None
    formula: Formula
    fault: str = ""
    """Why the case could not be read."""


def read_cases(file: TextIO) -> Iterator[Case]:
    """Read JSON Lines. A line that is not a case becomes one with a ``fault``."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), start=1):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(2**20)
            yield _unreadable(number, None, f"it is longer than {MAX_LINE:,} characters")
        elif number == 1 and line.strip() == "[":
            yield _unreadable(number, None, "the file is a JSON array, which `jq -c '.[]'` turns into JSON Lines")
            return
        elif not line.isspace():
            yield _read_case(number, line)


def has_input(file: TextIO) -> bool:
    """Whether more has surely arrived. Windows cannot ask this of a pipe."""
    return file.seekable() or (os.name == "posix" and bool(select.select([file], [], [], 0)[0]))


def _read_case(number: int, line: str) -> Case:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        return _unreadable(number, None, f"it is not JSON ({error.msg}: column {error.pos + 1})")
    except (ValueError, RecursionError):
        return _unreadable(number, None, "its JSON is nested too deeply, or holds too long a number")
    return case_from(number, fields)


def case_from(number: int, fields: object) -> Case:
    if not isinstance(fields, Mapping):
        return _unreadable(number, None, f"{reprlib.repr(fields)} is not a JSON object")
    name = fields.get("id")
    if not isinstance(name, str | int | None):
        return _unreadable(number, None, f'"id" is {reprlib.repr(name)}, not a string')
    if not isinstance(fields.get("statement"), str):
        return _unreadable(number, name, 'it needs a "statement" that is a string')
    for key in fields:
        if (meant := _meant(str(key))) and meant not in fields:
            return _unreadable(number, name, f'{key!r} is not read, and looks like a slip for "{meant}"')
    for key in _LISTS:
        if isinstance(fields.get(key), dict) or not all(isinstance(item, str) for item in as_tuple(fields.get(key))):
            return _unreadable(number, name, f'"{key}" is {reprlib.repr(fields[key])}, not a list of strings')
    over, given, exists = (as_tuple(fields.get(key)) for key in _LISTS)
    return Case(_name(number, name), Formula(fields["statement"], over, given, exists))


@lru_cache
def _meant(key: str) -> str | None:
    """Other keys are ignored, but a condition that is lost through a slip would change the verdict."""
    key = key.strip().lower()
    return (
        "for" if key in ("for", "over") else next(iter(difflib.get_close_matches(key, _LISTS[1:], cutoff=0.85)), None)
    )


def _unreadable(number: int, name: str | int | None, cause: str) -> Case:
    return Case(_name(number, name), Formula(""), f"line {number}: {cause}. Write one case a line, as in {EXAMPLE}")


def _name(number: int, name: str | int | None) -> str | int:
    return f"line {number}" if name is None else name
