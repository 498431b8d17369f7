"""Takes sums, integrals and expectations apart, and takes factors out of them and out of norms."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import prod

from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call, rebuild
from ...terms.signatures import SIZED
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Number, Symbol, fresh, walk
from .opaque import (
    MATRIX,
    NUMBER,
    Operator,
    form_of,
    is_an_event,
    is_array,
    is_fixed,
    is_opaque,
    lag_of,
    name_of,
    outermost,
    sort_of,
    unknown,
)

LINEAR = ("sum", "int", "E", "derivative")
_FILTRATIONS = ("F_cal", "F_scr", "H_cal", "G_cal")
_DATA = ("x", "y", "z", "X", "Y", "Z", "x_bf", "x_bm")
"""A mean over the random signs alone holds the sample still."""
_MOST_TERMS = 80


@lru_cache(maxsize=1 << 14)
def linearised(tree: Expr) -> Expr:
    if not any(map(is_opaque, outermost(tree))) or tree.op in SIZED:
        return tree
    if operator := Operator.of(tree):
        operator = replace(operator, ranging=tuple(map(linearised, operator.ranging)))
        body = linearised(operator.body)
        if operator.name in LINEAR:
            return distributed(operator, body)
        if operator.name == "prod" and body.op == "exp":
            return call("exp", distributed(replace(operator, name="sum"), body.args[0]))
        return canonical(operator.over(body, sort_of(tree)))
    tree = rebuild(tree, [linearised(arg) for arg in tree.args])
    return _homogeneous(tree) if name_of(tree) == "norm" else canonical(tree) if is_opaque(tree) else tree


def distributed(operator: Operator, body: Expr) -> Expr:
    """The operator on each term of the body, with the factors that do not vary in front."""
    varies, form = variation(operator), normal_form(body)
    if len(form.terms) > _MOST_TERMS:
        return canonical(operator.over(body))
    terms = []
    for summand in (each.cancelled() for each in form.summands()):
        [(monomial, coefficient)] = summand.terms.items()
        array = next((atom.tree for atom, _ in monomial if is_array(atom.tree)), None)
        parts = [Form.term((power,)) for power in monomial if power[0].tree is not array]
        parts += [Form({(): coefficient**0}, {factor: power}) for factor, power in summand.bottom.items()]
        outside = prod((part for part in parts if not varies(part.tree)), start=Form.number(coefficient))
        inside = prod((part for part in parts if varies(part.tree)), start=Form.number(1))
        terms.append(multiply(outside.tree, _on_a_term(operator, inside, array)))
    return add(*terms) if terms else canonical(body)


def variation(operator: Operator) -> Callable[[Expr], bool]:
    """Tells what may not leave the operator. If its variable is not named, only numbers may."""
    if operator.form.endswith("?"):
        return lambda tree: bool(outermost(tree))
    if operator.name == "E":
        below = (each for each, sign in zip(operator.ranging, operator.form, strict=False) if sign == "_")
        drawn = {operator.index, *(x for each in below for x in outermost(each) if not _is_a_time(x))}
        return lambda tree: (
            not (
                drawn.isdisjoint(walk(tree))
                and drawn.isdisjoint(tree.free)
                and (is_fixed(tree) or _is_given(tree, operator))
            )
        )
    return lambda tree: operator.index in tree.free


def _is_given(tree: Expr, mean: Operator) -> bool:
    """Whether it is made of what is fixed, what the mean is conditioned on, and iterates that are known by its time."""
    if not mean.form or is_fixed(tree):
        return is_fixed(tree)
    conditions = [each for each, sign in zip(mean.ranging, mean.form, strict=False) if sign == "|"]
    if tree in conditions:
        return True
    if [*map(name_of, mean.ranging)] == ["sigma"] and name_of(tree) in _DATA and form_of(tree) in ("_", "^"):
        return mean.form == "_" and all(map(is_fixed, tree.args[1:]))
    if (lag := lag_of(tree)) is not None and tree.op == "apply" and (time := _time(mean)):
        limits = (time[0] - max(lag, 0), time[1] - min(lag, 0))
        return all((ahead := normal_form(tree.args[1] - each).rational) is not None and ahead <= 0 for each in limits)
    return bool(tree.args) and not Operator.of(tree) and all(_is_given(arg, mean) for arg in tree.args)


def _time(mean: Operator) -> tuple[Expr, Expr] | None:
    r"""The letter and the time of ``E_t``, ``E_{t-1}``, or a condition on ``\mathcal{F}_t`` or the like."""
    if _is_over_a_draw(mean):
        return mean.ranging[0].args[1], mean.ranging[0].args[1] - 1
    is_a_filtration = mean.form == "|" and name_of(mean.ranging[0]) in _FILTRATIONS and len(mean.ranging[0].args) == 2
    time = mean.ranging[0].args[1] if is_a_filtration else mean.ranging[0] if mean.form == "_" else ONE
    letters = [x for x in outermost(time) if _is_a_time(x) or (isinstance(x, Symbol) and x.kind is Kind.INTEGER)]
    return (letters[0], time) if len(letters) == 1 and normal_form(letters[0] - time).rational in (0, 1) else None


def _is_over_a_draw(mean: Operator) -> bool:
    r"""``E_{\xi_t}`` takes what came before the draw at time t as known."""
    draw = mean.ranging[0] if mean.form == "_" else ONE
    is_of_a_time = len(draw.args) == 2 and (_is_a_time(draw.args[1]) or draw.args[1].op == "symbol")
    return name_of(draw) in ("xi", "zeta", "i", "j") and form_of(draw) in ("_", "^") and is_of_a_time


def _is_a_time(subscript: Expr) -> bool:
    """Under an expectation it says what is known. Any other subscript may be what is drawn."""
    return name_of(subscript) in ("t", "k", "n")


def _factors(term: Form) -> list[Atom]:
    """The atoms whose own trees are factors of it. That of an exponential is its exponent, and so is not."""
    return [atom for atom, power in term.monomial or () if power == 1 and atom.role is Role.PLAIN]


def _on_a_term(operator: Operator, weight: Form, array: Expr | None) -> Expr:
    varies = variation(operator)
    if array:
        return _inwards(operator, weight.tree, array)
    products = [atom for atom in _factors(weight) if atom.tree.op in ("dot", "trace")]
    if len(products) == 1 and operator.name != "derivative":
        rest = weight / Form.term(((products[0], 1),))
        if (found := _inwards(operator, rest.tree, products[0].tree)).op != "Sum":
            return found
    if operator.name == "E" and (swapped := _through_a_sum(operator, weight)):
        return swapped
    if not varies(weight.tree):
        return multiply(weight.tree, measure(operator))
    return _elementary(operator, weight) or canonical(operator.over(weight.tree))


def _inwards(operator: Operator, weight: Expr, tree: Expr) -> Expr:
    """Moves the operator past each factor of a product of arrays that does not vary."""
    varies = variation(operator)
    moving = [k for k, arg in enumerate(tree.args) if varies(arg)]
    if not varies(tree) and is_array(tree):
        return multiply(_on_a_term(operator, normal_form(weight), None), tree)
    if tree.op in ("*", "dot", "outer", "trace", "transpose") and len(moving) == 1:
        return tree.with_children([_inwards(operator, weight, arg) if varies(arg) else arg for arg in tree.args])
    if tree.op == "*" and moving and moving[-1] - moving[0] < len(tree.args) - 1:
        first, last = moving[0], moving[-1] + 1
        middle = _inwards(operator, weight, multiply(*tree.args[first:last]))
        return multiply(*tree.args[:first], middle, *tree.args[last:])
    if tree.op == "dot" and tree.args[1].op == "*" and not any(map(varies, tree.args[1].args[:-1])):
        *matrices, column = tree.args[1].args
        return Call("trace", (multiply(*matrices, _inwards(operator, weight, Call("outer", (column, tree.args[0])))),))
    if operator.name == "E" and (inner := Operator.of(tree)) and (found := _swapped(operator, weight, inner)):
        return found
    return canonical(operator.over(canonical(multiply(weight, tree))))


def _through_a_sum(mean: Operator, weight: Form) -> Expr | None:
    inner = [(atom, found) for atom in _factors(weight) if (found := Operator.of(atom.tree))]
    if len(inner) != 1:
        return None
    return _swapped(mean, (weight / Form.term(((inner[0][0], 1),))).tree, inner[0][1])


def _swapped(mean: Operator, weight: Expr, inner: Operator) -> Expr | None:
    """An expectation goes inside a sum of a fixed range, and takes the place of a conditional one."""
    is_conditional = {*inner.form} == {"|"} or (inner.form == "_" and all(map(_is_a_time, outermost(inner.ranging[0]))))
    is_conditional = (is_conditional or _is_over_a_draw(inner)) and not any(map(is_an_event, inner.ranging))
    if inner.name == "E" and is_conditional and not mean.form and weight is ONE and inner.index not in inner.body.free:
        return distributed(mean, inner.body)
    if inner.name not in ("sum", "int") or any(map(variation(mean), inner.ranging if inner.form == ".." else ())):
        return None
    if inner.form.endswith("?") or not all(map(is_fixed, inner.ranging)):
        return None
    inner = inner.renamed(fresh("swapped", Kind.INTEGER, weight, inner.body, mean.index, *mean.ranging, *inner.ranging))
    return distributed(inner, distributed(mean, multiply(weight, inner.body)))


def measure(operator: Operator) -> Expr:
    """The operator's value on 1. A range is taken not to run backwards."""
    if operator.name in ("E", "lim", "derivative"):
        return ZERO if operator.name == "derivative" else ONE
    if operator.has_finite_ends:
        low, high = operator.ranging
        return high - low + int(operator.name == "sum")
    return canonical(operator.over(ONE))


def _elementary(operator: Operator, weight: Form) -> Expr | None:
    """The integral of a power of the variable, and the sum of the index."""
    if not operator.has_finite_ends or len(weight.monomial or ()) != 1:
        return None
    [(atom, power)], (low, high) = weight.monomial or (), operator.ranging
    if atom.role is not Role.PLAIN:
        return None
    if operator.name == "int" and name_of(atom.tree) == "point" and power > 0 and power == int(power):
        return (high ** Number(power + 1) - low ** Number(power + 1)) / Number(power + 1)
    return (high + low) * (high - low + 1) / 2 if atom.tree is operator.index and power == 1 else None


def _homogeneous(norm: Expr) -> Expr:
    _, inner, *label = norm.args
    if not normal_form(inner):
        return ZERO
    if sort_of(inner) == MATRIX and [*map(name_of, label)] == ["F"]:
        return call("sqrt", Call("trace", (multiply(Call("transpose", (inner,)), inner),)))
    size, rest = _scaled(inner)
    return multiply(size, canonical(unknown("norm", NUMBER, rest, *label)))


def length(vector: Expr) -> Expr:
    """Its Euclidean norm, with the scalar factors taken out."""
    if not normal_form(vector):
        return ZERO
    size, rest = _scaled(vector)
    return multiply(size, Call("norm", (rest,)))


def _is_plainly_a_number(factor: Form) -> bool:
    atoms = (atom.tree for atom in factor.atoms)
    return all(tree.op in ("norm", "Abs") or name_of(tree) in ("norm", "n", "N") for tree in atoms)


def _scaled(tree: Expr) -> tuple[Expr, Expr]:
    """The size of its scalar factors, and what is left."""
    form = normal_form(tree)
    coefficient, monomial, factors = form.factored
    parts = [Form.term((power,)) for power in monomial] + [factor**power for factor, power in factors]
    scalars = [part for part in parts if is_array(tree) and not any(is_array(atom.tree) for atom in part.atoms)]
    if not is_array(tree):  # It may be an array of which nothing is known, but a count or a norm is a number.
        scalars = [part for part in parts if _is_plainly_a_number(part)]
    scale = prod(scalars, start=Form.number(1))
    size = ONE if scale.rational == 1 else call("Abs", scale.tree)
    return multiply(Number(abs(coefficient)), size), (form / scale / coefficient).cancelled().tree
