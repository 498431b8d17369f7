"""The dependency graph. Graphviz sees only numbers, and returns only places."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from math import ceil
from textwrap import wrap
from typing import Any

from .contents import Result
from .reading import Reading

WIDTH, HEIGHT = 140, 46
_PAGE = 1250
_LETTERS = 18
_ABREAST = 7
_MOST_ARROWS, _ARROWS_IN_A_CUT = 300, 60

Arrow = tuple[str, str]
Spot = tuple[int, int]


@dataclass(frozen=True)
class Box:
    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    arrows: dict[Arrow, str]
    """The path from each result to each that uses it."""


def drawings(reading: Reading) -> list[Drawing]:
    """One for each connected piece, largest first."""
    pieces = sorted(_components(arrows_of(reading)), key=len, reverse=True)
    return [_drawn(arrows) for piece in pieces for arrows in _cuts(piece)]


def _cuts(piece: list[Arrow]) -> list[list[Arrow]]:
    """A huge piece is cut up, since the cost of a layout grows faster than its size."""
    size = len(piece) if len(piece) <= _MOST_ARROWS else _ARROWS_IN_A_CUT
    return [piece[start : start + size] for start in range(0, len(piece), size)]


def arrows_of(reading: Reading) -> list[Arrow]:
    """Each box is known by the id of a claim. The claims that state one numbered result share the box of the first."""
    outline = reading.outline
    boxes = {
        outline.head_of(row["id"]): outline.head_of(result.assertions[0].row["id"])
        for result in reading.contents.results.values()
        for each in result.assertions
        for row in (each.row, *each.evidence)
        if numbered(reading, result.assertions[0].row["id"]) is result
        and list(reading.contents.stated_by(row)) == [result.name]
    }

    def box(name: str) -> str:
        return boxes.get(outline.head_of(name), outline.head_of(name))

    pairs = ((box(used), box(row["id"])) for row in reading.claims for used in row["uses"] if used in outline.rows)
    return [(used, user) for used, user in dict.fromkeys(pairs) if used != user]


def numbered(reading: Reading, name: str) -> Result | None:
    """The numbered result for which a box stands."""
    head = reading.outline.head_of(name)
    result = reading.contents.results.get(reading.contents.homes.get(head, ""))
    is_first = result and result.assertions and reading.outline.head_of(result.assertions[0].row["id"]) == head
    return result if is_first else None


def caption(reading: Reading, name: str) -> list[str]:
    """Its place in the paper, and then what it is about."""
    row = reading.outline.rows[name]
    result = numbered(reading, name)
    place = result.name if result else reading.contents.label(name) if row["paper"] == reading.name else row["paper"]
    return [place, "" if result and len(result.assertions) > 1 else name.partition(".")[2].replace("_", " ")]


def lines(caption: list[str]) -> list[str]:
    place, subject = caption
    if len(place) > _LETTERS:
        place = place.replace("Theorem", "Thm.").replace("Proposition", "Prop.").replace("Corollary", "Cor.")
    first = wrap(place, _LETTERS, max_lines=1, placeholder="…") or [""]
    return [*first, *wrap(subject, _LETTERS, max_lines=2, placeholder="…")]


def _components(arrows: list[Arrow]) -> Iterator[list[Arrow]]:
    """The arrows of each connected piece, as nearly as may be in the order declared."""
    touching = defaultdict(list)
    for index, arrow in enumerate(arrows):
        for name in arrow:
            touching[name].append(index)
    seen = set()
    for first in range(len(arrows)):
        piece, pending = [], [first]
        while pending:
            if (index := heappop(pending)) not in seen:
                seen.add(index)
                piece.append(arrows[index])
                for neighbour in (other for name in arrows[index] for other in touching.pop(name, ())):
                    heappush(pending, neighbour)
        if piece:
            yield piece


def _drawn(arrows: list[Arrow]) -> Drawing:
    numbers = {name: index for index, name in enumerate(dict.fromkeys(name for arrow in arrows for name in arrow))}
    edges = [(numbers[used], numbers[user]) for used, user in arrows]
    graph = _laid_out(dict.fromkeys(edges, 1))
    if ranks := _narrower_ranks([_spots(graph.get_node(index))[0] for index in numbers.values()]):
        graph = _laid_out({(used, user): abs(ranks[user] - ranks[used]) for used, user in edges})
    width, height = (round(float(end)) for end in graph.graph_attr["bb"].split(",")[2:])
    boxes, paths = [], {}
    for name, index in numbers.items():
        [(x, y)] = _spots(graph.get_node(index))
        boxes.append(Box(name, x - WIDTH // 2, height - y - HEIGHT // 2))
    for arrow, edge in zip(arrows, edges, strict=True):
        start, *rest = (f"{x} {height - y}" for x, y in _spots(graph.get_edge(*edge)))
        paths[arrow] = f"M{start}C{' '.join(rest)}"
    return Drawing(width, height, sorted(boxes, key=lambda box: (box.y, box.x)), paths)


def _laid_out(lengths: dict[tuple[int, int], int]) -> Any:
    from pygraphviz import AGraph

    graph = AGraph(directed=True, nodesep=0.09, ranksep=0.36, nslimit=10, ratio="compress", size=f"{_PAGE / 72},10000")
    graph.node_attr.update(label="", shape="box", fixedsize=True, width=WIDTH / 72, height=HEIGHT / 72)
    for edge, length in lengths.items():
        graph.add_edge(*edge, minlen=length, arrowsize=0.6)
    graph.layout("dot")
    return graph


def _narrower_ranks(centres: list[Spot]) -> dict[int, int] | None:
    """Deal each row that is wider than a page into several. None if all fit."""
    crowds = Counter(y for _, y in centres)
    if max(crowds.values()) <= _ABREAST:
        return None
    top_down = sorted(range(len(centres)), key=lambda index: (-centres[index][1], centres[index][0]))
    ranks: dict[int, int] = {}
    first = 0
    for y in sorted(crowds, reverse=True):
        rows = ceil(crowds[y] / _ABREAST)
        for place, index in enumerate(top_down[len(ranks) : len(ranks) + crowds[y]]):
            ranks[index] = first + place % rows
        first += rows
    return ranks


def _spots(item: Any) -> list[Spot]:
    pairs = (spot.split(",") for spot in item.attr["pos"].split() if not spot.startswith("e,"))
    return [(round(float(x)), round(float(y))) for x, y in pairs]
