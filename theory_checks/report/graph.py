"""The dependency graph, with a box for each result. Graphviz sees only numbers, and returns only places."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from math import ceil
from textwrap import wrap
from typing import Any

from .outline import Outline

WIDTH, HEIGHT = 118, 42
_PAGE = 1250
_LETTERS = 15
_ABREAST = 7
_MOST_ARROWS, _ARROWS_IN_A_CUT = 300, 60

Arrow = tuple[str, str]
Spot = tuple[int, int]


@dataclass(frozen=True)
class Box:
    name: str
    lines: list[str]
    x: int
    y: int


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    arrows: dict[Arrow, str]
    """The path from each result to each that uses it."""


def drawings(outline: Outline, paper: str) -> list[Drawing]:
    """One for each connected piece, largest first."""
    pieces = sorted(_components(_arrows(outline, paper)), key=len, reverse=True)
    return [_drawn(arrows, paper) for piece in pieces for arrows in _cuts(piece)]


def _cuts(piece: list[Arrow]) -> list[list[Arrow]]:
    """A huge piece is cut up, since the cost of a layout grows faster than its size."""
    size = len(piece) if len(piece) <= _MOST_ARROWS else _ARROWS_IN_A_CUT
    return [piece[start : start + size] for start in range(0, len(piece), size)]


def _arrows(outline: Outline, paper: str) -> list[Arrow]:
    pairs = ((used, row["id"]) for row in outline.claims(paper) for used in row["uses"] if used in outline.rows)
    folded = ((outline.result_of(used), outline.result_of(user)) for used, user in pairs)
    return [(used, user) for used, user in dict.fromkeys(folded) if used != user]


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


def _drawn(arrows: list[Arrow], paper: str) -> Drawing:
    numbers = {name: index for index, name in enumerate(dict.fromkeys(name for arrow in arrows for name in arrow))}
    edges = [(numbers[used], numbers[user]) for used, user in arrows]
    graph = _laid_out(dict.fromkeys(edges, 1))
    if ranks := _narrower_ranks([_spots(graph.get_node(index))[0] for index in numbers.values()]):
        graph = _laid_out({(used, user): abs(ranks[user] - ranks[used]) for used, user in edges})
    width, height = (round(float(end)) for end in graph.graph_attr["bb"].split(",")[2:])
    boxes, paths = [], {}
    for name, index in numbers.items():
        [(x, y)] = _spots(graph.get_node(index))
        boxes.append(Box(name, _label(name, paper), x - WIDTH // 2, height - y - HEIGHT // 2))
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


def _label(name: str, paper: str) -> list[str]:
    return wrap(name.removeprefix(f"{paper}.").replace("_", " "), _LETTERS, max_lines=3, placeholder="…")
