"""Mends the shapes of the names in one formula, where those of their nearest uses do not fit together.

A letter changes its meaning, and ``x_i`` may be a point or an entry. Of the readings that fit, the nearest is taken.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations

from .shapes import LOEWNER, MATRIX, NEAR, NUMBERS, ORDERS, ROW, SCALAR, VECTOR, Shapes, keeps_shape, slot
from .terms import Term

_ANY = ""
_MOST_CHANGES, _MOST_NAMES, _MOST_PAIRED = 3, 16, 12
_PRODUCTS = {
    (MATRIX, MATRIX): MATRIX, (MATRIX, VECTOR): VECTOR, (ROW, MATRIX): ROW, (ROW, VECTOR): SCALAR,
    (VECTOR, ROW): MATRIX,
}  # fmt: skip
_LIKE_ITS_PART = ("#^#", "#^+", "#prime", "#")


def has_own_shape(term: Term) -> bool:
    return term.op == "name" or (term.op == "opaque" and not (term.text in _LIKE_ITS_PART and term.args))


def fitted(known: Shapes, formula: Term, position: int, settled: Mapping[str, str]) -> dict[str, str]:
    """A shape for each of its names. Those that are ``settled`` keep theirs, and so do the arguments of functions."""
    names = {slot(term): term for term in formula.walk() if has_own_shape(term)}
    shapes = {key: known.final(term, position) for key, term in names.items() if key not in settled} | dict(settled)
    fit = _Fit(formula, shapes)
    if not fit.faults:
        return fit.arguments | shapes
    prices = {key: _price(known, term, position) for key, term in names.items() if key not in settled}
    free = [key for key in prices if prices[key] < 1][:_MOST_NAMES]

    def price(change: dict[str, str]) -> float:
        return sum(prices[key] + 0.2 * (shape == MATRIX and key[0].islower()) for key, shape in change.items())

    for _ in range(_MOST_CHANGES):
        singles = [
            {key: shape}
            for key in free
            for shape in (SCALAR, VECTOR, MATRIX)
            if shape != shapes[key] and not (shape == SCALAR and key in fit.ordered)
        ]
        likeliest = sorted(singles, key=price)[:_MOST_PAIRED]
        pairs = [one | other for one, other in combinations(likeliest, 2) if one.keys() != other.keys()]
        best, least = None, fit.faults
        for change in sorted(singles + pairs, key=price):
            if (
                price(change) < least
                and (cost := (other := _Fit(formula, shapes | change)).faults + price(change)) < least
            ):
                best, least = (other, change), cost
        if not best:
            break
        fit, change = best
        shapes, free = shapes | change, [key for key in free if key not in change]
    return fit.arguments | shapes


def note_fits(known: Shapes, formula: Term) -> None:
    """A name that a formula needs as a vector is one for the lines round it too."""
    shapes = fitted(known, formula, formula.start, {})
    for term in {slot(term): term for term in formula.walk() if term.op == "name"}.values():
        if (known.final(term, formula.start), shapes[slot(term)]) == (SCALAR, VECTOR):
            known.evidence.note(("shape", slot(term)), formula.start + 1, VECTOR)


def _price(known: Shapes, term: Term, position: int) -> float:
    """Of taking it for something else, as a share of one misfit."""
    words = term.text.split("_")
    if term.op == "opaque":
        return 0.1 if term.args else 1
    if term.text in NUMBERS or (term.is_bare and term.text in (*"ijkn",) and known.final(term, position) == SCALAR):
        return 1
    if words[0] in ("grad", "grad2", "infty") or known.evidence.nearest(("declared", term.key), position, NEAR // 4):
        return 0.9 if term.form[1:] and "(" not in term.form else 1
    if {"bf", "bm", "vec"} & {*words} and "(" not in term.form:
        return 0.9 if term.args and words[0].islower() else 1
    return (0.3 if known.found(term, position) else 0.2) + 0.15 * known.is_a_number(term)


def _values(term: Term) -> list[str]:
    """The names and opaque terms from which it takes its shape."""
    if has_own_shape(term):
        return [slot(term)]
    parts = term.args if term.op in ("+", "*") else term.args[:1] * (keeps_shape(term) or term.op == "transpose")
    return [key for part in parts for key in _values(part)]


class _Fit:
    """``faults`` weighs the misfits. ``ordered`` has the arrays that multiply others, and so are no numbers."""

    def __init__(self, formula: Term, shapes: Mapping[str, str]) -> None:
        self.shapes, self.faults, self.ordered = shapes, 0.0, set[str]()
        self.arguments: dict[str, str] = {}
        self._shape(formula)

    def _expect(self, shape: str, *allowed: str, weight: float = 1) -> None:
        self.faults += weight * (shape not in (_ANY, *allowed))

    def _common(self, shapes: list[str]) -> str:
        counts = Counter(filter(None, shapes)).most_common()
        self.faults += sum(count for _, count in counts[1:])
        return counts[0][0] if counts else _ANY

    def _shape(self, term: Term) -> str:
        parts = [self._shape(arg) for arg in term.args]
        first = parts[0] if parts else _ANY
        for end in parts[1:] if term.form == ".." and term.op == "operator" else ():
            self._expect(end, SCALAR)
        if term.op == "name" and term.form.count("(") == 1:
            self._argument(term, parts[-1])
        match term.op:
            case "number":
                return _ANY if term.text == "0" else SCALAR
            case "name" if term.text.startswith("grad") and term.form.count("(") == 1:
                self._expect(parts[-1], VECTOR, MATRIX, weight=0.5)
            case "+":
                return self._common(parts)
            case "*":
                return self._product(term, parts)
            case "**" if first == VECTOR and [arg.text for arg in term.args] == ["lambda", "T"]:
                return ROW
            case "/" | "**":
                self._expect(parts[1], SCALAR)
                if term.op == "**" and not (term.args[0].op == "name" and term.args[1].free):
                    self._expect(first, SCALAR, MATRIX, weight=1 if term.args[0].args else 0.1)
            case "transpose":
                self._expect(first, VECTOR, ROW, MATRIX)
                return {VECTOR: ROW, ROW: VECTOR, SCALAR: _ANY}.get(first, first)
            case "relation":
                self._relation(term, parts)
                return SCALAR
            case "norm" | "dot" | "trace":
                for part in parts[: 1 + (term.op == "dot")]:
                    self._expect(part, MATRIX, *(VECTOR, ROW) * (term.op != "trace"))
                self._common(parts[: 1 + (term.op == "dot")])
                return SCALAR
            case "abs" | "function":
                self._expect(first, SCALAR, MATRIX, weight=0.8)
            case "operator" if term.text.startswith("arg"):
                return self.shapes.get(slot(term.bound[0]), _ANY) if term.bound else _ANY
            case "operator" if not keeps_shape(term) and term.text != "derivative":
                self._expect(first, SCALAR)
            case "opaque" if term.text == "#" and term.args[0].text == "derivative":
                for variable, shape in zip(term.args[1:], parts[1:], strict=True):
                    self._expect(shape, SCALAR, weight=variable.form == "_" and variable.args[0].text in (*"ijklr",))
                return VECTOR if parts == [SCALAR, VECTOR] and term.args[0].form in ("d", "nabla") else _ANY
        return self.shapes[slot(term)] if has_own_shape(term) else first

    def _argument(self, function: Term, shape: str) -> None:
        """A letter that stands for any argument is a vector, if the step gives the function only vectors."""
        key = f"argument of {function.text}"
        self.arguments[key] = shape if self.arguments.get(key, shape) == shape else _ANY
        if function.args[-1].is_bare and self.shapes.get(key) == VECTOR:
            self._expect(shape, VECTOR, weight=0.6)

    def _relation(self, term: Term, sides: list[str]) -> None:
        if term.text in LOEWNER:
            self.faults += MATRIX not in sides
        elif term.text in ("==", ":=", "=:", "!=", *ORDERS):
            shape = self._common([VECTOR if side == ROW else side for side in sides])
            self._expect(shape, SCALAR, weight=0.4 * (term.text in ORDERS))

    def _product(self, term: Term, factors: list[str]) -> str:
        arrays = [k for k, shape in enumerate(factors) if shape not in (SCALAR, _ANY)]
        inner = [[key for key in _values(factor) if self.shapes[key] != SCALAR] for factor in term.args]
        if sum(map(bool, inner)) > 1:
            self.ordered |= {key for keys in inner for key in keys if self.shapes[key] == MATRIX or "." in term.form}
        whole = SCALAR
        for k in arrays:
            if (whole, factors[k]) == (VECTOR, VECTOR) and term.form[:k].strip():
                whole = SCALAR if "." in term.form[:k] else _ANY
            elif whole == SCALAR:
                whole = factors[k]
            elif whole:
                whole = _PRODUCTS.get((whole, factors[k]), _ANY)
                self.faults += not whole
        return _ANY if _ANY in factors else whole
