"""Many formulas, plots, lists and tooltips occur on a page more than once. The file need hold each only once."""

import re
from collections import Counter

_CLAIM = re.compile(r'(<details class="claim.*?</details>)', re.DOTALL)
_PIECE = re.compile(r'<(div(?= class="formula)|figure|dd|p)( class="[^"]*"|)>((?:(?!<div).)*?)</\1>', re.DOTALL)
_TOOLTIP = re.compile(r'(?<=<a class=")([^"]*" href="[^"]*") title="[^"]*"')
_NAMES = {"div": "formula", "figure": "plot"}
_SHORTEST = 150


def without_repeats(page: str) -> str:
    """The page's script puts back what is left out."""
    return _without_repeated_tooltips(_without_repeated_pieces(page))


def _without_repeated_pieces(page: str) -> str:
    """Inside a claim, a repeat becomes a link to a whole copy. What is seen before a claim is opened stays whole."""
    times, anchors = Counter(found[3] for found in _PIECE.finditer(page)), dict[str, str]()

    def written(found: re.Match[str], is_in_a_claim: bool) -> str:
        tag, classes, inside = found.groups()
        if times[inside] == 1 or len(inside) < _SHORTEST:
            return found[0]
        if inside not in anchors:
            anchors[inside] = f"copy:{len(anchors)}"
            return f'<{tag}{classes} id="{anchors[inside]}">{inside}</{tag}>'
        link = f'<a class="repeat" href="#{anchors[inside]}">See the same {_NAMES.get(tag, "text")}</a>'
        return f"<{tag}{classes}>{link}</{tag}>" if is_in_a_claim else found[0]

    parts = _CLAIM.split(page)
    parts[::2] = (_PIECE.sub(lambda found: written(found, False), part) for part in parts[::2])
    parts[1::2] = (_PIECE.sub(lambda found: written(found, True), part) for part in parts[1::2])
    return "".join(parts)


def _without_repeated_tooltips(page: str) -> str:
    """A link that has the same class, target and tooltip as an earlier one gets an empty tooltip."""
    first: dict[str, re.Match[str]] = {}

    def written(found: re.Match[str]) -> str:
        earlier = first.setdefault(found[1], found)
        return f"{found[1]} title" if earlier is not found and earlier[0] == found[0] else found[0]

    return _TOOLTIP.sub(written, page)
