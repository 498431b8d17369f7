"""Turns terms into trees. Where shapes do not fit, the part becomes opaque, so nothing is guessed about it."""

import dataclasses
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from ...polynomial.normal import normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call, replace
from ...terms.logic import at_most, equal, less, unequal
from ...terms.tree import ONE, PI, ZERO, Call, E, Expr, Kind, Number, Sort, Symbol, as_integer
from . import shapes
from .arrays import alike, column_of, quotient, row_of, tested, times, transposed
from .conventions import ANY_NORM, OTHER, PLAIN_NORM, has_imaginary_unit, is_a_label, left_out_ranges
from .differentials import differentiated
from .fitting import fitted, has_own_shape
from .opaque import DIMENSION, MATRIX, NUMBER, VECTOR, Operator, is_array, marked, name_of, sort_of, unknown
from .randomness import is_customary, is_random, known_iterates, start_of
from .shapes import LOEWNER, NEAR, Shapes, slot
from .terms import POSITIVE_PART, Term, Unread

_SORTS = {shapes.SCALAR: NUMBER, shapes.VECTOR: VECTOR, shapes.MATRIX: MATRIX}
AT = "hidden index"
"""Shows an index that a name hides."""
_RELATIONS = {"==": equal, ":=": equal, "=:": equal, "!=": unequal, "<": less, "<=": at_most}
_RELATIONS |= {r"\prec": less, r"\preceq": at_most}
_REVERSED = {">": "<", ">=": "<=", r"\succ": r"\prec", r"\succeq": r"\preceq"}
SIGNS = (*_RELATIONS, *_REVERSED)
ROOT = "#^{1/2}"
_EXTREMA = ("sup", "inf", "max", "min", "argmin", "argmax")
_LARGEST_POWER = 64
_MOMENTS = (("var", "("), ("Var", "("), ("V_bb", "("), ("Cov", "(("), ("cov", "(("))
_DEVIATIONS = (("sd", "("), ("SD", "("), ("std", "("))
_COMPLEX = "it has a complex value, and only real ones are read"
_UNFORESEEN = ("noise", "independent", "centred")


class Translator:
    """Names have the shapes that they have near the step."""

    def __init__(self, known: Shapes, step: Term) -> None:
        self.shapes, self.evidence, self.position = known, known.evidence, step.start
        self._known, self._own = known_iterates(known.evidence, step), fitted(known, step, step.start, {})
        self._takes_a_mean = any(term.op == "operator" and term.text == "E" for term in step.walk())
        self._ranges = left_out_ranges(known.evidence, step)
        self.done: dict[Term, Expr] = {}
        self.weights: dict[Expr, None] = {}
        """The matrices that are written as the weight of a norm."""
        self._bound: list[tuple[Term, Expr]] = []
        self._outside = {term.outline for term in _outside_operators(step) if term.op == "name"}
        self._used_whole: set[Term] = set()
        self._size_matters = False
        """Inside a trace, the identities of two sizes must be told apart."""
        self._unsure: list[tuple[str, Expr]] = []

    def formula(self, relation: Term) -> Expr:
        """An order between arrays is read through one arbitrary vector, or one arbitrary linear form."""
        if has_imaginary_unit(relation) and self.evidence.nearest("imaginary unit", relation.start, NEAR):
            raise Unread(_COMPLEX)
        self._own |= fitted(self.shapes, relation, self.position, self._own)
        sides, sign = [self.tree(side) for side in relation.args], relation.text
        if sign in _REVERSED:
            sides, sign = sides[::-1], _REVERSED[sign]
        if sign in LOEWNER and {*map(sort_of, sides)} == {NUMBER, MATRIX}:
            sides = [side if is_array(side) or side is ZERO else side * Call("eye", (DIMENSION,)) for side in sides]
        left, right = alike(sides)
        if column_of(left) and column_of(right):
            left, right = left.args[1], right.args[1]
        if is_array(left) and _RELATIONS[sign] in (less, at_most):
            left, right = (tested(side, sign in LOEWNER) for side in (left, right))
        return _RELATIONS[sign](left, right)

    def tree(self, term: Term) -> Expr:
        if term not in self.done:
            outer = self._size_matters
            self._size_matters |= (
                term.op == "trace" or (term.op == "norm" and term.args[-1].text == "F") or term.text in ("det", "rank")
            )
            try:
                self.done[term] = self._translated(term)
            finally:
                self._size_matters = outer
        return self.done[term]

    def _translated(self, term: Term) -> Expr:
        if term.op == "number":
            return Number(Fraction(term.text))
        if term.op in ("name", "operator", "**", "norm", "dot"):
            return getattr(self, "_power" if term.op == "**" else f"_{term.op}")(term)
        args = [self.tree(arg) for arg in term.args]
        match term.op:
            case "+" | "*" | "-" | "/" if self._is_on_sets(term):
                raise Unread("it does arithmetic on a set")
            case "+" | "*" if any(arg.inner.text in ("dots", "infty") for arg in term.args):
                return unknown(f" {term.op} ".join("#" * len(args)), sort_of(args[0]), *args)
            case "+":
                args = alike(args)
                return row_of(add(*(arg.args[1] for arg in args))) if all(map(column_of, args)) else add(*args)
            case "-" if term.args[0].text == "infty":
                return unknown("-#", NUMBER, *args)
            case "-":
                return times(-ONE, args[0]) if column_of(args[0]) else -args[0]
            case "*" if any(self._is("map", _base(arg)) for arg in term.args[:-1]):
                return unknown(" ".join("#" * len(args)), sort_of(args[-1]), *args)
            case "*":
                return self._crossed(term, args) if term.form else reduce(times, args)
            case "/":
                return quotient(*args)
            case "plus" | "brackets":
                return args[0]
            case "transpose":
                return transposed(args[0])
            case "opaque" if term.text == POSITIVE_PART and not is_array(args[0]):
                return call("Max", args[0], ZERO)
            case "opaque" if (
                term.text == "binom{#}{#}" and term.args[1].text in ("1", "2", "3") and not is_array(args[0])
            ):
                return multiply(*((args[0] - k) / (k + 1) for k in range(int(term.args[1].text))))
            case "trace" if sort_of(args[0]) == MATRIX:
                return Call("trace", (args[0],))
            case "abs" if not is_array(args[0]):
                return call("Abs", args[0])
            case "function" if not any(map(is_array, args)):
                return call(term.text, *args)
            case "relation":
                return _event(term.text, *args)
            case "opaque":
                return unknown(term.text, self._sort(term, args), *args, is_fixed=bool(args))
        template = {"trace": r"\operatorname{tr}(#)", "abs": "|#|"}.get(term.op, rf"\{term.text.lower()}(#)")
        return unknown(template, NUMBER if term.op == "trace" else sort_of(args[0]), *args)

    def _is(self, kind: str, name: Term) -> bool:
        return name.op == "name" and bool(self.evidence.nearest((kind, name.key), self.position, NEAR))

    def _is_on_sets(self, term: Term) -> bool:
        """A letter that is bound here, or has a number added to it, has been taken for something else."""
        parts = [arg.inner for arg in term.args]
        names = [part for part in parts if all(variable.key != part.key for variable, _ in self._bound)]
        has_a_number = term.op == "+" and any(part.op == "number" for part in parts)
        is_listed = any(part.op == "opaque" and part.text.startswith(r"\{") and part.args[1:] for part in parts)
        return (is_listed and term.op != "*") or (not has_a_number and any(map(self._is_a_set, names)))

    def _is_a_set(self, name: Term) -> bool:
        return self._is("set", name) and not self.evidence.nearest(("measured", name.key), self.position, NEAR // 4)

    def _crossed(self, term: Term, args: list[Expr]) -> Expr:
        """A cross or a star multiplies if a number is on one side. Else it may be a cross product or a convolution."""
        cuts = [0, *(k for k, sign in enumerate(term.form, 1) if sign != " "), len(args)]
        tree, is_number = reduce(times, args[: cuts[1]]), all(map(self.shapes.is_a_number, term.args[: cuts[1]]))
        for start, end in pairwise(cuts[1:]):
            right, scales = reduce(times, args[start:end]), all(map(self.shapes.is_a_number, term.args[start:end]))
            if term.form[start - 1] == ".":
                is_inner = sort_of(tree) == sort_of(right) == VECTOR and not column_of(tree) and not column_of(right)
                tree, is_number = Call("dot", (tree, right)) if is_inner else times(tree, right), is_number and scales
                continue
            template = r"(#) \times (#)" if term.form[start - 1] == "x" else "(#) * (#)"
            tree = times(tree, right) if is_number or scales else unknown(template, sort_of(right), tree, right)
            is_number &= scales
        return tree

    def _sort(self, term: Term, args: list[Expr]) -> Sort:
        if term.text == "#" and term.args[0].form in ("nabla", "d") and [*map(sort_of, args)] == [NUMBER, VECTOR]:
            return VECTOR
        return _SORTS[self._shape(term)] if has_own_shape(term) else sort_of(args[0])

    def _shape(self, term: Term) -> str:
        return self._own.get(slot(term)) or self.shapes.final(term, self.position)

    def _name(self, term: Term, exponent: Expr | None = None) -> Expr:
        if self._is("complex", term):
            raise Unread(_COMPLEX)
        args = [*map(self.tree, term.args), *([exponent] if exponent else [])]
        if is_a_label(self.evidence, term):
            args[0] = unknown(term.args[0].text, NUMBER, form="label")
        sort = self._sort(term, args)
        is_bound = any(each.key == term.key and len(each.args) <= len(term.args) for each, _ in self._bound)
        if term.text.split("_")[0] in ("I", "Id") and sort == MATRIX and "(" not in term.form and not exponent:
            return (
                unknown("I", MATRIX, *args, form=term.form)
                if args and self._size_matters
                else Call("eye", (DIMENSION,))
            )
        if (
            term.is_bare
            and not is_bound
            and sort == NUMBER
            and self.evidence.nearest(("constant", term.text), self.position, 5 * NEAR)
            and not self._is("variable", term)
        ):
            return E if term.text == "e" else PI
        is_plain = not exponent and not any(is_array(arg) or "#" in name_of(arg) for arg in args)
        if is_plain and (term.text, term.form) in (*_MOMENTS, *_DEVIATIONS):
            mean = Operator("E", "", Symbol("outcome", Kind.INTEGER, "bound"), ZERO, ()).over
            centred = [arg - mean(arg) for arg in args]
            moment = mean(multiply(*centred) if centred[1:] else centred[0] ** 2)
            return call("sqrt", moment) if (term.text, term.form) in _DEVIATIONS else moment
        if is_plain and term.text in ("cosh", "sinh", "tanh") and term.form == "(":
            up, down = call("exp", args[0]), call("exp", -args[0])
            return {"cosh": (up + down) / 2, "sinh": (up - down) / 2, "tanh": (up - down) / (up + down)}[term.text]
        is_fixed = is_customary(term, sort == NUMBER) or (term.is_bare and self._is("fixed", term))
        is_fixed = (is_fixed or self._is("gaps", term)) and not is_random(self.evidence, term, self.position)
        form = term.form + "^" * bool(exponent)
        tree = unknown(term.text, sort, *args, form=form, is_fixed=is_fixed and not exponent)
        if len(args) == 1 and term.text in self._known and not any(self._is(each, term) for each in _UNFORESEEN):
            tree = marked(tree, "known", self._known[term.text])
        if len(args) == 1 and (start := self._start(term, form)) is not None:
            tree = marked(tree, "start", start)
        for variable, value in self._bound:
            if not is_bound and self.hides(term, variable):
                tree = unknown(AT, sort, tree, value)
        for name, value in self._unsure:
            if "(" not in term.form and term.text == name:
                tree = unknown(AT, sort, tree, value)
        return tree

    def _start(self, name: Term, form: str) -> int | None:
        """It matters only where the step takes a mean."""
        member = dataclasses.replace(name, form=form)
        return start_of(self.evidence, member, self.position) if self._takes_a_mean else None

    def hides(self, name: Term, variable: Term) -> bool:
        """``x_i`` varies with x. So does a name that is defined from x, or is elsewhere given x as an argument."""
        if name.text == variable.text and not self._is_an_iterate(name, variable):
            is_a_part = 0 < len(name.args) < len(variable.args)  # As x_1 is of x_{1:n}.
            return is_a_part or (name.key != variable.key and (variable.is_bare or bool(name.args)))
        if name.text in (f"change_{variable.text}", f"variation_{variable.text}"):
            return True
        if "(" in name.form or variable.text in name.free - {name.text}:
            return False
        key, is_numbered = ("hides", name.text, variable.text), name.form == "_" and name.args[0].op == "number"
        return any(
            at < self.position + NEAR // 2 if how == "yes" else not (is_numbered and how == "bare")
            for at, how in self.evidence.between(key, self.position - 2 * NEAR, self.position + 2 * NEAR)
        )

    def _is_an_iterate(self, name: Term, variable: Term) -> bool:
        """Whether it is another point, and neither an entry nor a block of the variable."""
        is_a_point = variable in self._used_whole and self._shape(name) == self._shape(variable) == shapes.VECTOR
        has_a_time = len(name.args) == 1 and bool(name.args[0].free & {"t", "T"})
        return (
            is_a_point
            and bool(name.args)
            and (has_a_time or self._is("updated", name) or name.outline in self._outside)
        )

    def _power(self, term: Term) -> Expr:
        written, exponent = term.args[0], self.tree(term.args[1])
        base, whole = self.tree(written), as_integer(exponent)
        if sort_of(base) == VECTOR and term.args[1].is_bare and term.args[1].text == "T" and written.text == "lambda":
            return transposed(base)
        is_bound = any(variable.key == written.key for variable, _ in self._bound)
        if written.op == "name" and not is_bound and _is_iterate(written, base, term.args[1], exponent):
            return self._name(written, exponent)
        if is_array(exponent) or (whole is not None and abs(whole) > _LARGEST_POWER):
            return unknown("#^{#}", sort_of(exponent), base, exponent)
        if sort_of(base) == MATRIX and whole:
            return Call("inv", (base,)) if whole == -1 else base**exponent
        if sort_of(base) == MATRIX and (half := normal_form(2 * exponent).rational) in (1, -1):
            return unknown(ROOT, MATRIX, base) if half == 1 else Call("inv", (unknown(ROOT, MATRIX, base),))
        if base is ZERO:
            raise Unread("it takes a power of 0")
        return unknown("#^{#}", sort_of(base), base, exponent) if is_array(base) else base**exponent

    def _weight(self, label: Term | None) -> Expr | None:
        if not label or label.op in ("number", "opaque") or label.text in ("F", "op"):
            return None
        tree = self.tree(label)
        is_known = all(
            self.shapes.found(part, self.position, 10 * NEAR) for part in label.walk() if shapes.is_capital(part)
        )
        return tree if is_known and sort_of(tree) == MATRIX else None

    def _norm(self, term: Term) -> Expr:
        inner, label = self.tree(term.args[0]), term.args[1] if term.args[1:] else None
        inner, order = column_of(inner) or inner, label.text if label else ""
        if sort_of(inner) == VECTOR and (weight := self._weight(label)):
            self.weights[weight] = None
            return call("sqrt", Call("dot", (inner, multiply(weight, inner))))
        if sort_of(inner) == VECTOR and (image := self._in_space(label, inner)):
            return Call("norm", (image,))
        has_dual = not label and self.evidence.nearest("dual norm", self.position, 3 * NEAR)
        if sort_of(inner) == VECTOR and order in ("", "2") and not has_dual and not (label and label.args):
            return Call("norm", (inner,))
        if sort_of(inner) == MATRIX and (kind := self._norm_of_a_matrix(label)):
            return unknown("norm", NUMBER, inner, *[unknown(kind, NUMBER)] * (kind != "plain"))
        if label and not label.free and isinstance(size := self.tree(label), Number) and size.value < 1:
            return unknown(r"\|#\|_{#}", NUMBER, inner, size)
        if label and label.op == "name" and label.is_bare and order not in ("p", "q", "r", "s"):
            return unknown("norm", NUMBER, inner, unknown(order, NUMBER))
        return unknown("norm", NUMBER, inner, *([self.tree(label)] if label else []))

    def _in_space(self, label: Term | None, vector: Expr) -> Expr | None:
        """A label on both a norm and an inner product names a Hilbert space. A linear map makes that Euclidean."""
        keys = [(op, label.outline) for op in ("norm", "dot")] if label and label.free else []
        if not label or not keys or not all(self.evidence.nearest(key, self.position, 5 * NEAR) for key in keys):
            return None
        return multiply(unknown("R_{#}", MATRIX, self.tree(label)), vector)

    def _norm_of_a_matrix(self, label: Term | None) -> str:
        """A plain norm is what the paper says. Beside ``op`` but with no ``F``, a 2 may stand for either."""
        kind = label.text if label else self.evidence.nearest(PLAIN_NORM, self.position)
        kind = kind or OTHER * bool(self.evidence.nearest(ANY_NORM, self.position, 3 * NEAR))
        if kind not in ("2", "op"):
            return "" if label else kind
        has_op, has_f = (
            self.evidence.nearest(("norm of a matrix", each), self.position, 5 * NEAR) for each in ("op", "F")
        )
        return "op" if kind == "op" or (has_op and has_f) else "plain" if has_op else ""

    def _dot(self, term: Term) -> Expr:
        left, right = (self.tree(arg) for arg in term.args[:2])
        weight = self._weight(term.args[2]) if term.args[2:] else None
        if sort_of(left) == sort_of(right) == VECTOR and (weight or not term.args[2:] or term.args[2].text == "2"):
            return Call("dot", (left, multiply(weight, right) if weight else right))
        label = term.args[2] if term.args[2:] else None
        if sort_of(left) == sort_of(right) == VECTOR and all(
            images := [self._in_space(label, x) for x in (left, right)]
        ):
            return Call("dot", tuple(filter(None, images)))
        if sort_of(left) == sort_of(right) == MATRIX and (not label or label.text == "F"):
            return Call("trace", (multiply(transposed(left), right),))
        return unknown(r"\langle #, # \rangle" + "_{#}" * len(term.args[2:]), NUMBER, *map(self.tree, term.args))

    def _with_range(self, term: Term) -> Term:
        r"""``\sum_i`` and ``\sum_{i \le n}`` take what they leave out from the sums round them."""
        if term.text not in ("sum", "prod") or len(term.bound) != 1:
            return term
        index = term.bound[0].text
        if term.form == "_" and term.args[1].is_bare and index in self._ranges:
            return dataclasses.replace(term, args=(term.args[0], *self._ranges[index]), form="..")
        starts = {low for _, low in self.evidence.between(("start", index), self.position - NEAR, self.position + NEAR)}
        if term.form == ".." and term.args[1].text == "first" and starts in ({"0"}, {"1"}):
            return term.with_part(term.args[1], dataclasses.replace(term.args[1], op="number", text=min(starts)))
        return term

    def _functions(self, operator: Term) -> list[str]:
        r"""The names that are written with no argument, as in ``\int_0^1 u v \, dx`` and ``\max_\theta L``."""
        body, variables = operator.args[0], {variable.text for variable in operator.bound}
        names = [x for x in body.walk() if x.op == "name" and "(" not in x.form and x.text in body.free - variables]
        lacks_it = variables.isdisjoint(body.free)
        if operator.text != "int":
            return [x.text for x in names if lacks_it and operator.text in _EXTREMA]
        letters = (*"fg", *"uvw" * (lacks_it or operator.form != ".."), *(*"hpqyF", "phi", "varphi", "psi") * lacks_it)
        stems = ((x, differentiated(x.text) or x.text) for x in names)
        return [x.text for x, stem in stems if stem in letters and (stem == "u" or self._shape(x) == shapes.SCALAR)]

    def _operator(self, term: Term) -> Expr:
        index = Symbol(term.bound[0].text if term.bound else "outcome", Kind.INTEGER, "bound")
        depth, unsure = len(self._bound), len(self._unsure)
        term = self._with_range(term)
        ends = [self.tree(end) for end in term.args[1:]] if term.form == ".." else []
        is_counted = term.text in ("sum", "prod") and ends and not any(map(is_array, ends))
        if is_counted and (normal_form(ends[1] - ends[0]).rational or 0) < -1:
            raise Unread("its range runs backwards")
        used = {part.text for part in term.args[0].walk() if part.is_bare}
        self._used_whole |= {variable for variable in term.bound if variable.is_bare and variable.text in used}
        self._bound += [(variable, ZERO) for variable in term.bound]
        values = [self.tree(variable) for variable in term.bound]
        self._bound[depth:] = zip(term.bound, values, strict=True)
        ranging = ends or [self.tree(each) for each in term.args[1:]]
        self._unsure += [(name, values[0]) for name in (*_may_be_bound(term), *self._functions(term)) if values]
        body = self.tree(term.args[0])
        del self._bound[depth:], self._unsure[unsure:]
        if term.text == "between" and not any(map(is_array, [*values, *ends])):
            low, high = (replace(body, {values[0]: end}) for end in ends)
            return high - low
        points = {
            value: index if term.text in ("sum", "prod") and not k and not is_array(value)
            else unknown("point", sort_of(value), index, Number(k), is_fixed=term.text != "E")
            for k, value in enumerate(values)
        }  # fmt: skip
        inside, column = replace(body, points), column_of(body)
        is_unnamed = term.text != "E" and (not points or (term.text == "int" and inside is body and term.form != ".."))
        form = term.form + "?" * (is_unnamed or term.text == "derivative")
        operator = Operator(term.text, form, index, inside, tuple(ends or (replace(each, points) for each in ranging)))
        if column and term.text in ("sum", "int", "E"):
            return row_of(operator.over(replace(column, points)))
        if term.text.startswith("arg"):
            return operator.over(inside, sort_of(values[0]) if values else NUMBER)
        return operator.over(inside)


def _outside_operators(term: Term) -> Iterator[Term]:
    if not term.bound:
        yield term
        yield from (part for arg in term.args for part in _outside_operators(arg))


def _base(term: Term) -> Term:
    return term.args[0] if term.op == "**" else term


def _may_be_bound(operator: Term) -> list[str]:
    r"""``\sum_{i \ne j}`` may run over j too."""
    signs = ("!=", *shapes.ORDERS, *("~", "to") * (operator.text == "sum"))
    pairs = (each for each in operator.args[1:] if each.op == "relation" and each.text in signs)
    return [
        pair.args[1].text
        for pair in pairs
        if pair.args[1].text in ("i", "j", "k", "l", "ell", "s", *"uvxy" * (pair.text not in shapes.ORDERS))
    ]


def _is_iterate(written: Term, base: Expr, above: Term, exponent: Expr) -> bool:
    """Whether what stands above a name may be an index, as in ``x^{k+1}`` and ``V^r``."""
    if sort_of(base) == VECTOR:
        return not (as_integer(exponent) == 2 and written.args)
    if base is E or not exponent.free or any(part.op == "/" for part in above.walk()) or above.op == "-":
        return False
    return (
        is_array(base)
        or (bool(written.args) and written.text in ("x", "y", "z", "w", "u", "v", "theta"))
        or (shapes.is_capital(written) and written.text not in ("T", "N", "K", "L", "C"))
    )


def _event(sign: str, left: Expr, right: Expr) -> Expr:
    """Terms may be moved across its sign."""
    if sign in _REVERSED:
        sign, left, right = _REVERSED[sign], right, left
    if sign in ("<", "<=") and not is_array(left) and not is_array(right):
        return unknown(f"0 {sign} #", NUMBER, right - left, form="event")
    return unknown(f"# {sign} #", NUMBER, left, right, form="event")
