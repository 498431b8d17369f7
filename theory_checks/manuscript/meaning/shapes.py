"""Infers which names are scalars, vectors and matrices. Firm signs are weighed first, and hints fill the gaps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .terms import Term
from .usage import Evidence

SCALAR, VECTOR, ROW, MATRIX = "scalar", "vector", "row", "matrix"
NEAR = 6000
"""In characters: how far a finding keeps a weaker one out."""
ORDERS, LOEWNER = ("<", "<=", ">", ">="), (r"\prec", r"\preceq", r"\succ", r"\succeq")
_OF_MATRICES = ("det", "rank", "lambda_max", "lambda_min", "sigma_max", "sigma_min")
_COEFFICIENTS = ("eta", "gamma", "alpha", "lambda", "rho", "kappa", "tau", "n", "t", "k", "c", "N", "T")
NUMBERS = ("P_bb", "1_bb", "KL", "D_kl", "dim")
_PROJECTIONS = ("Pi", "Proj", "proj")
_KEEP_SHAPE = ("-", "plus", "brackets", "/", "**")


def is_capital(term: Term) -> bool:
    return term.op == "name" and term.text.removeprefix("change_").removeprefix("variation_")[0].isupper()


def slot(term: Term) -> str:
    """Terms with the same one have the same shape. ``x_{ij}`` may be an entry of ``x_i``."""
    return term.key + "_" * (term.op == "name" and term.form.count("_") > 1)


def keeps_shape(term: Term) -> bool:
    """Whether it has the shape of its first part."""
    if term.op == "operator":
        return term.text in ("sum", "int", "E", "lim", "prod", "between")
    return term.op in _KEEP_SHAPE or (term.op == "function" and term.text in ("exp", "log", "sqrt"))


class Shapes:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    def infer(self, roots: Sequence[Term]) -> None:
        nodes = [node for root in roots for node in root.walk()]
        passes: tuple[Callable[[Term], None], ...] = (
            self._firm,
            self._spread,
            self._placed,
            self._spread,
            self._hinted,
            self._spread,
            self._spread,
        )
        passes += self._hinted_capitals, self._spread
        for apply in (*passes, self._compared, self._spread, self._not_commuting, self._spread):
            for node in nodes:
                apply(node)

    def declare(self, term: Term, shape: str) -> None:
        if term.op == "name":
            self._note(term, shape)
            self.evidence.note(("declared", term.key), term.start, shape)
            self.evidence.note(("set", term.key), term.start, "")
        else:
            self.expect(term, shape)

    def found(self, term: Term, position: int, within: float = NEAR) -> str:
        return self.evidence.nearest(("shape", slot(term)), position, within)

    def final(self, term: Term, position: int) -> str:
        """With no finding of its own, a name is like the others that are written with its letter."""
        if shape := self.found(term, position, 10 * NEAR):
            return shape
        if term.form == "^" and (shape := self.found(replace(term, args=(), form=""), position)):
            return shape
        letter = "letter", term.text.partition("_")[0], "(" in term.form
        return (term.op == "name" and not term.args and self.evidence.nearest(letter, position, NEAR)) or SCALAR

    def _note(self, term: Term, shape: str) -> None:
        self.evidence.note(("shape", slot(term)), term.start, shape)
        if term.is_bare and "_b" not in term.text.replace("_bar", ""):
            self.evidence.note(("letter", term.text.partition("_")[0], False), term.start, shape)

    def of(self, term: Term) -> str:
        """Its shape, if that is known so far."""
        if term.op in ("name", "opaque"):
            return self.found(term, term.start)
        if term.op == "+":
            return next(filter(None, map(self.of, term.args)), "")
        if term.op == "*":
            shapes = [self.of(factor) for factor in term.args]
            is_inner = "." in term.form and shapes.count(VECTOR) == 2 and ROW not in shapes
            return SCALAR if is_inner else _product(shapes)
        if term.op == "transpose":
            return {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX}.get(self.of(term.args[0]), "")
        if term.op == "operator" and term.text.startswith("arg") and term.bound:
            return self.of(term.bound[0])
        if keeps_shape(term):
            return self.of(term.args[0])
        return "" if term.text in ("0", "derivative") or (term.op == "abs" and is_capital(term.args[0])) else SCALAR

    def is_a_number(self, term: Term) -> bool:
        """Whether it is plainly one, and not merely taken for one."""
        if term.op == "name":
            declared = self.evidence.nearest(("declared", term.key), term.start, NEAR)
            is_customary = term.text in _COEFFICIENTS or any(arg.op == "relation" for arg in term.args)
            return declared == SCALAR if declared else is_customary
        if term.op in ("+", "*"):
            return (any if term.op == "+" else all)(map(self.is_a_number, term.args))
        if keeps_shape(term) and term.op != "function":
            return self.is_a_number(term.args[0])
        return term.op in ("number", "norm", "abs", "dot", "trace", "function")

    def expect(self, term: Term, shape: str) -> None:
        if term.op in ("name", "opaque"):
            if shape != ROW and not self.found(term, term.start):
                self._note(term, shape)
        elif term.op == "+" or keeps_shape(term):
            for part in term.args if term.op == "+" else term.args[:1]:
                self.expect(part, shape)
        elif term.op == "transpose" and shape in (ROW, MATRIX):
            self.expect(term.args[0], VECTOR if shape == ROW else MATRIX)
        elif term.op == "*" and not (shape == SCALAR and "." in term.form and VECTOR in map(self.of, term.args)):
            self._expect_product(term.args, shape)

    def _expect_product(self, factors: Sequence[Term], shape: str) -> None:
        shapes = [self.of(factor) for factor in factors]
        unknown = [factor for factor, known in zip(factors, shapes, strict=True) if not known]
        turned = next((k for k, factor in enumerate(factors) if factor.op == "transpose"), None)
        open_to_arrays = [factor for factor in unknown if _core(factor).text not in _COEFFICIENTS] or unknown
        if shape in (SCALAR, ROW) and turned is not None:
            self.expect(factors[turned], ROW)
            later = [factor for factor in open_to_arrays if factor in factors[turned + 1 :]]
            if later and shape == SCALAR and VECTOR not in shapes[turned:]:
                self.expect(later.pop(), VECTOR)
            for factor in filter(lambda factor: is_capital(_core(factor)), later):
                self.expect(factor, MATRIX)
        elif shape == SCALAR and {*shapes} <= {"", SCALAR}:
            for factor in unknown:
                self.expect(factor, SCALAR)
        elif shape == VECTOR and VECTOR not in shapes and unknown:
            self.expect(open_to_arrays[-1], VECTOR)
        elif (
            shape == MATRIX
            and turned
            and not is_capital(_core(factors[turned]))
            and _core(factors[turned]).op == "name"
        ):
            self.expect(factors[turned], ROW)
            self.expect(factors[turned - 1], VECTOR)
        elif shape == MATRIX:
            capitals = [factor for factor in open_to_arrays if is_capital(_core(factor)) or factor.op == "brackets"]
            for factor in capitals or open_to_arrays[-1:] * ({*shapes} <= {"", SCALAR}):
                self.expect(factor, MATRIX)

    # The passes

    def _firm(self, term: Term) -> None:
        if (term.op == "trace" or term.text in _OF_MATRICES) and term.args and is_capital(term.args[-1]):
            self._note(term.args[-1], MATRIX)
        if term.op == "name":
            words = term.text.split("_")
            if words[0] in ("grad", "grad2"):
                self._note(term, VECTOR if words[0] == "grad" else MATRIX)
                if "(" in term.form and words[1] in ("f", "F", "ell", "L"):
                    self._note(replace(term, text="_".join(words[1:])), SCALAR)
            elif {"bf", "bm", "vec"} & {*words} and "(" not in term.form and words[0] not in ("P", "E"):
                self._note(term, MATRIX if is_capital(term) else VECTOR)
            if any(arg.op == "relation" for arg in term.args) or term.text in (*_OF_MATRICES, *NUMBERS):
                self._note(term, SCALAR)
        elif term.op == "/":
            for factor in term.args[1].args if term.args[1].op == "*" else term.args[1:]:
                if (base := factor.args[0] if factor.op == "**" else factor).op == "name":
                    declared = self.evidence.nearest(("declared", base.key), base.start, NEAR // 2)
                    self._note(base, declared if declared == MATRIX or (base.args and declared) else SCALAR)
        elif term.op == "relation" and term.text in LOEWNER:
            for side in term.args:
                self.expect(side, MATRIX)

    def _spread(self, term: Term) -> None:
        is_relation = term.op == "relation" and term.text in ("==", ":=", "=:", *ORDERS)
        if (term.op == "+" or is_relation) and (shape := next(filter(None, map(self.of, term.args)), "")):
            for part in term.args:
                self.expect(part, shape)
        elif term.text in _PROJECTIONS and term.form == "_(" and self.of(term.args[1]) == VECTOR:
            self.expect(term, VECTOR)
        elif term.op == "dot" and MATRIX in map(self.of, term.args[:2]):
            for part in term.args[:2]:
                self.expect(part, MATRIX)

    def _placed(self, term: Term) -> None:
        if term.op == "dot" and MATRIX not in map(self.of, term.args[:2]):
            for part in term.args[:2]:
                self.expect(part, VECTOR)
        elif term.op == "trace" or (term.op == "name" and term.text in _OF_MATRICES and term.args):
            self.expect(term.args[-1], MATRIX)
        elif term.op == "norm" and term.args[1:] and term.args[1].text in ("F", "op", "F_rm", "op_rm"):
            self.expect(term.args[0], MATRIX)
        elif term.op == "transpose" and (core := _core(term)).op == "name" and not is_capital(core):
            self.expect(term.args[0], VECTOR)
        if term.op in ("norm", "dot") and (label := term.args[-1]).op == "**" and label.args[1].op == "-":
            self.expect(label, MATRIX)
            self.expect(term.args[0], VECTOR)

    def _hinted_capitals(self, term: Term) -> None:
        self._hinted(term, may_be_matrix=True)

    def _hinted(self, term: Term, may_be_matrix: bool = False) -> None:
        if term.op in ("norm", "transpose"):
            inner = term.args[0].inner
            last = inner.args[0].inner if inner.op == "+" else inner
            while keeps_shape(last) or last.op == "*":
                last = last.args[-1 if last.op == "*" else 0]
            is_matrix = is_capital(_core(last)) and not (
                term.op == "norm" and term.args[1:] and term.args[1].op == "name"
            )
            if may_be_matrix or not is_matrix:
                self.expect(
                    inner, self.of(inner) if self.of(inner) in (VECTOR, MATRIX) else MATRIX if is_matrix else VECTOR
                )
        elif term.op == "**":
            self.expect(term.args[1], SCALAR)

    def _compared(self, term: Term) -> None:
        if term.op == "relation" and term.text in ORDERS and not any(map(self.of, term.args)):
            for side in term.args:
                self.expect(side, SCALAR)
        elif term.op == "function" and not self.of(term.args[0]):
            self.expect(term.args[0], SCALAR)

    def _not_commuting(self, term: Term) -> None:
        """A capital of which nothing is known may be a matrix, so it is never moved past another."""
        if term.op == "*":
            factors = [factor for factor in term.args if not self.of(factor)]
            capitals = [f for f in factors if any(is_capital(_core(part)) for part in _summands(f))]
            capitals = [f for f in capitals if _core(f).text not in _COEFFICIENTS]
            if capitals[1:] or {MATRIX, VECTOR} & {*map(self.of, term.args)}:
                for factor in capitals:
                    self.expect(factor, MATRIX)


def _core(term: Term) -> Term:
    """The name under a transpose, a power or a sign."""
    return _core(term.args[0]) if term.op in (*_KEEP_SHAPE, "transpose") else term


def _summands(term: Term) -> Sequence[Term]:
    return _core(term).args if _core(term).op == "+" else [term]


def _product(shapes: Sequence[str]) -> str:
    arrays = [shape for shape in shapes if shape != SCALAR]
    if not arrays:
        return SCALAR
    first, last = arrays[0], arrays[-1]
    if last == VECTOR:
        return SCALAR if ROW in arrays else VECTOR
    if last == ROW:
        return MATRIX if VECTOR in arrays else ROW
    return (
        ""
        if not last or (ROW in arrays and VECTOR in arrays)
        else ROW
        if first == ROW
        else MATRIX
        if last == MATRIX
        else ""
    )
