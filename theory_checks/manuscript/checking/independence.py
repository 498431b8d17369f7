"""Laws of the means of variables that the paper calls independent, centred, sub-Gaussian or Rademacher."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import call, replace
from ...terms.logic import at_most, equal
from ...terms.tree import ONE, Call, Expr, Kind, Symbol, walk
from ..distributions import SubGaussian, independent_pairs, sub_gaussians
from ..meaning.linearity import linearised
from ..meaning.opaque import (
    MATRIX,
    Operator,
    is_array,
    is_closed,
    is_fixed,
    name_of,
    operators_among,
    outermost,
    sort_of,
)
from ..meaning.shapes import NEAR
from ..meaning.terms import Unread
from ..meaning.translation import Translator
from ..scope import Scope
from .laws import Law, gathered
from .means import mean_of, means_among

_INDEPENDENT = "they are said to be independent"
_DATA = ("x", "y", "z", "a", "v", "X", "Y", "Z")


@dataclass
class Independence:
    scope: Scope
    translator: Translator
    is_said: Callable[[str, Expr], bool]

    def instances(self, nodes: Sequence[Expr]) -> Iterator[Law]:
        for term, mean in means_among(nodes):
            if not mean.form and self._is_centred(mean.body):
                yield equal(term, canonical(0 * term)), "its mean is said to be 0"
            elif value := self._of_a_sign(mean, mean.body):
                yield equal(term, value), "it is said to be a Rademacher variable"
            yield from self._of_a_square(term, mean)
            yield from self._of_a_pair(term, mean)
            if not mean.form and mean.body.op == "exp":
                yield from self._of_an_exponential(term, mean.body.args[0])
        for term, factors in operators_among(nodes, "prod"):
            for _, mean in means_among([factors.body]) if not is_array(term) else ():
                is_apart = mean.index not in mean.body.free and factors.index not in mean.kind.free
                if is_apart and self._is_of_one_member(mean, factors, mean.body):
                    yield equal(term, mean.over(factors.over(mean.body))), _INDEPENDENT

    def _is_centred(self, tree: Expr) -> bool:
        return self.is_said("centred", tree) and all(map(is_fixed, tree.args[1:]))

    def _random_parts(self, mean: Operator, tree: Expr) -> set[Expr] | None:
        """A mean over the signs alone holds the data still. Of any other with a subscript, they are not known."""
        parts = set(_unknowns(tree))
        if not mean.form:
            return parts
        stems = {_stem(each) for each in mean.ranging} - {"dots"}
        signs = {x for x in parts if {_stem(x)} == stems and self._is_a_sign(x)}
        is_of_signs = {*mean.form} == {"_"} and all(self._is_data(x, min(stems, default="")) for x in parts - signs)
        is_plain = all(is_fixed(arg) for x in parts for arg in x.args[1:])
        return signs if is_of_signs and is_plain and all(_draws(mean, x) for x in signs) else None

    def _is_data(self, name: Expr, sign: str) -> bool:
        """Whether it has a letter that is kept for data, and is not defined from the signs."""
        mentions = self.scope.document.mentions(name_of(name), 0, self.scope.position)
        defined = (line.defines[1].free for line in mentions if line.defines and line.subject == name_of(name))
        return _stem(name) in _DATA and all(sign not in names for names in defined)

    def _is_a_sign(self, name: Expr) -> bool:
        """In a paper on Rademacher variables, a sigma that is drawn is one."""
        return self.is_said("rademacher", name) or (_stem(name) == "sigma" and self._is_about_signs)

    @cached_property
    def _is_about_signs(self) -> bool:
        words = self.scope.document.outline.text[max(0, self.scope.position - 2 * NEAR) : self.scope.position]
        return "Rademacher" in words and "Gaussian" not in words

    def _is_of_one_member(self, mean: Operator, family: Operator, tree: Expr) -> bool:
        parts = self._random_parts(mean, tree) or ()
        is_a_family = all(self.is_said("independent", x) or self.is_said("rademacher", x) or mean.form for x in parts)
        is_indexed = len(parts) == 1 and all(x.args[1:] == (family.index,) for x in parts)
        return is_a_family and is_indexed and all(map(is_fixed, family.ranging)) and "?" not in family.form

    def _of_a_sign(self, mean: Operator, tree: Expr) -> Expr | None:
        """The mean of a function of one Rademacher variable."""
        parts = self._random_parts(mean, tree) or ()
        signs = [x for x in parts if (mean.form or self.is_said("rademacher", x)) and not is_array(x)]
        for sign in signs if len(parts) == 1 else ():
            is_averaged = any(sign in walk(node) for node in walk(tree) if Operator.of(node))
            if all(map(is_fixed, sign.args[1:])) and not is_averaged:
                return (replace(tree, {sign: ONE}) + replace(tree, {sign: -ONE})) / 2
        return None

    def _mean(self, mean: Operator, tree: Expr) -> Expr:
        value = linearised(self._of_a_sign(mean, tree) or mean.over(tree))
        centred = (x for x, each in means_among(list(walk(value))) if not each.form and self._is_centred(each.body))
        return replace(value, {x: canonical(0 * x) for x in centred})

    def _of_a_square(self, term: Expr, mean: Operator) -> Iterator[Law]:
        """The variance of a sum is the sum of the variances."""
        body = mean.body
        base = body.args[0] if body.op == "dot" or (body.op == "**" and repr(body.args[1]) == "2") else None
        base = base.args[0] if base and base.op == "norm" and body.op == "**" else base
        if not base or sort_of(base) == MATRIX or is_array(term) or normal_form(body - _square(base)):
            return
        total = gathered(base)
        total = total and total.renamed(Symbol("member", Kind.INTEGER, "bound"))
        if total and total.name == "sum" and self._is_of_one_member(mean, total, total.body):
            first, second = self._mean(mean, total.body), self._mean(mean, _square(total.body))
            rest = _square(total.over(first)) - total.over(_square(first)) if normal_form(first) else 0
            yield equal(term, total.over(second) + rest), _INDEPENDENT

    def _of_a_pair(self, term: Expr, mean: Operator) -> Iterator[Law]:
        """The mean of a product is that of its factors, and the one variable is no condition on the other."""
        body = mean.body
        factors = body.args if body.op in ("*", "dot") and not mean.form else ()
        for pair in self._pairs if factors or mean.form == "_|" else ():
            groups = [[x for x in factors if {*map(_bare, _unknowns(x))} == {name}] for name in pair]
            if all(groups) and [*groups[0], *groups[1]] == [*factors]:
                means = [mean_of(multiply(*group)) for group in groups]
                yield equal(term, Call("dot", tuple(means)) if body.op == "dot" else multiply(*means)), _INDEPENDENT
            elif mean.form and {*map(_bare, mean.ranging)} == {*pair} and {*_unknowns(body)} <= {*mean.ranging}:
                yield equal(term, Operator("E", "_", mean.index, body, mean.ranging[:1]).over(body)), _INDEPENDENT

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        return list(independent_pairs(self.scope))

    @cached_property
    def _sub_gaussians(self) -> list[SubGaussian]:
        return list(sub_gaussians(self.scope))

    def _of_an_exponential(self, term: Expr, exponent: Expr) -> Iterator[Law]:
        """The exponent is a multiple of a sub-Gaussian variable, but for what is fixed."""
        for x, said in product({*_unknowns(exponent)}, self._sub_gaussians):
            with suppress(Unread):
                name, proxy = self.translator.tree(said.name), self.translator.tree(said.proxy)
                if x is name or (said.is_a_family and len(x.args) == 2 and x.args[:1] == name.args[:1]):
                    members = (node for node in walk(proxy) if node.op == "apply" and node.args[1:] == name.args[1:])
                    proxy = replace(proxy, {each: each.with_children([each.args[0], *x.args[1:]]) for each in members})
                    yield from _sub_gaussian_bound(term, exponent, x, proxy)


def _sub_gaussian_bound(term: Expr, exponent: Expr, x: Expr, proxy: Expr) -> Iterator[Law]:
    if is_array(x):
        return
    others = {each: each for each in outermost(exponent)}
    slope = canonical(replace(exponent, others | {x: x + 1}) - exponent)
    centre = canonical(exponent - slope * (x - mean_of(x)))
    if all(map(is_fixed, (slope, centre, *x.args[1:]))) and not is_array(proxy):
        yield at_most(term, call("exp", centre + slope**2 * proxy / 2)), "it is said to be sub-Gaussian"


def _square(tree: Expr) -> Expr:
    return Call("norm", (tree,)) ** 2 if is_array(tree) else tree**2


def _draws(mean: Operator, sign: Expr) -> bool:
    r"""``\sigma`` and ``\sigma_1, \dots, \sigma_n`` draw every sign. So does ``\sigma_i``, for a sum."""
    first, *others = mean.ranging
    is_of_a_sum = not is_closed(sign) and [*map(name_of, first.args[1:])] == ["i"] and not others
    is_listed = [*map(name_of, others[-2:-1])] == ["dots"] and first.args[1:] == (ONE,) and not is_closed(sign)
    return not first.args or sign in mean.ranging or is_of_a_sum or is_listed


def _bare(name: Expr) -> str:
    return "" if name.args else name_of(name)


def _stem(name: Expr) -> str:
    return name_of(name).removesuffix("_bf").removesuffix("_bm")


def _unknowns(tree: Expr) -> Iterator[Expr]:
    """The values in it that may be random."""
    if not is_fixed(tree):
        is_a_value = not tree.children or (tree.op == "apply" and not is_fixed(tree.args[0])) or tree.op == "Sum"
        yield from [tree] if is_a_value else (part for arg in tree.args for part in _unknowns(arg))
