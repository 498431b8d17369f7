"""``-k``: words to look for in an id, joined as in pytest by ``not``, ``and``, ``or`` and brackets."""

import re
from collections import deque

from ..errors import Refusal


def matches(keyword: str, name: str) -> bool:
    tokens = deque(re.findall(r"[()]|[^\s()]+", keyword.lower()))
    malformed = Refusal(f"cannot read -k {keyword!r}. Join words as in '(legendre or john) and not corrected'.")

    def take(token: str) -> bool:
        return bool(tokens and tokens[0] == token and tokens.popleft())

    def either() -> bool:
        found = both()
        while take("or"):
            found |= both()
        return found

    def both() -> bool:
        found = single()
        while take("and"):
            found &= single()
        return found

    def single() -> bool:
        if take("not"):
            return not single()
        if take("("):
            found = either()
            if take(")"):
                return found
        elif tokens and tokens[0] not in ("and", "or", ")"):
            return tokens.popleft() in name.lower()
        raise malformed

    found = not tokens or either()
    if tokens:
        raise malformed
    return found
