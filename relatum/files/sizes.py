"""Settings that are numbers of bytes."""

import os
import re

from relatum.errors import RelatumError


def size_setting(name: str, *, default: str, least: str) -> int:
    given = os.environ.get(name) or default
    if _bytes(given) < _bytes(least):
        raise RelatumError(f"{name} is {given}. Give {least} or more, as in 2GB.", code="bad_size")
    return _bytes(given)


def _bytes(size: str) -> int:
    found = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([MGT])i?B?", size.strip(), re.I)
    return int(float(found[1]) * 1000 ** ("MGT".index(found[2].upper()) + 2)) if found else 0
