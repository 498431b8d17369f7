"""Laws of the means of variables that the paper calls independent, centred or Rademacher."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import replace
from ...terms.logic import equal
from ...terms.tree import ONE, Call, Expr, Kind, Symbol, walk
from .. import prose
from ..meaning.linearity import linearised
from ..meaning.opaque import MATRIX, Operator, is_array, is_closed, is_fixed, name_of, sort_of
from ..meaning.shapes import NEAR
from ..scope import Scope
from .laws import Law, gathered
from .means import mean_of, means_among

_LINES_BACK = 60
_INDEPENDENT = "they are said to be independent"
_DATA = ("x", "y", "z", "a", "v", "X", "Y", "Z")
_ALONE = r"(?! (?:\w+ )?(?:of (?!each|one an)|from|given|conditional))"


@dataclass
class Independence:
    scope: Scope
    is_said: Callable[[str, Expr], bool]

    def instances(self, nodes: Sequence[Expr]) -> Iterator[Law]:
        for term, mean in means_among(nodes):
            if not mean.form and self._is_centred(mean.body):
                yield equal(term, canonical(0 * term)), "its mean is said to be 0"
            elif value := self._of_a_sign(mean, mean.body):
                yield equal(term, value), "it is said to be a Rademacher variable"
            yield from self._of_a_square(term, mean)
            yield from self._of_a_pair(term, mean)
        for term, factors in [(x, each) for x in nodes if (each := Operator.of(x)) and each.name == "prod"]:
            inner = Operator.of(factors.body)
            if (
                (
                    inner
                    and inner.name == "E"
                    and not is_array(term)
                    and self._is_of_one_member(inner, factors, inner.body)
                )
                and inner.index not in inner.body.free
                and factors.index not in inner.kind.free
            ):
                yield equal(term, inner.over(factors.over(inner.body))), _INDEPENDENT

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
        for sign in (
            x for x in parts if len(parts) == 1 and (mean.form or self.is_said("rademacher", x)) and not is_array(x)
        ):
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
            is_centred = not normal_form(first)
            value = (
                total.over(second) if is_centred else total.over(second - _square(first)) + _square(total.over(first))
            )
            yield equal(term, value), _INDEPENDENT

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
        """The names that one sentence says are independent of each other."""
        scope, found = self.scope, []
        for one, other in pairwise(sorted(scope.document.latest(scope.position, _LINES_BACK), key=lambda x: x.start)):
            names = [each.relation.text for each in (one, other) if each.relation and each.relation.is_bare]
            before, after, mark = one.formula.before, one.formula.after, prose.FORMULA
            is_said = re.match(
                rf" and {mark} (?:be|are) independent\b{_ALONE}| (?:is|be) independent of {mark}[,.]", after
            )
            is_listed = re.search(r"(?:two|[Ff]or|[Ll]et) independent(?: random)? \w+ $", before)
            is_listed = is_listed and re.match(f" and {mark}(?! given| conditional)", after)
            is_in_force = scope.reaches(one) or one.formula.block in scope.claims
            if names[1:] and (is_said or is_listed) and is_in_force and prose.is_asserted(one.formula):
                found += [(names[0], names[1]), (names[1], names[0])] * (
                    not prose.is_a_case(one.formula) or one.formula.block in scope.claims
                )
        return found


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
