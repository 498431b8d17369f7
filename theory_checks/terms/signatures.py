"""The forms of the language that are not functions: operators that bind a variable, laws, and vector operations."""

from .logic import ASYMPTOTICS
from .tree import GENERAL_BINDERS, GENERAL_CONDITIONS, Kind

RANGED = {"Sum": Kind.INTEGER, "Product": Kind.INTEGER, "Integral": Kind.REAL, "Vector": Kind.INTEGER}
"""Operators over ``(variable, low, high)``, with the kind of the variable."""
EXTREMA = ("Sup", "Inf")

USAGE = {
    **{name: f"{name}(f, (k, a, b))" for name in ("Sum", "Product")},
    **{name: f"{name}(f, t in (a, b))" for name in EXTREMA},
    "Integral": "Integral(f, (t, a, b))",
    **{name: f"{name}(f, g, (x, oo))" for name in ASYMPTOTICS},
    "Vector": "Vector(f, (i, 1, d))",
    "Derivative": "Derivative(f, x) or Derivative(f, (x, n))",
    "Limit": "Limit(f, x, a) or Limit(f, x, a, '+')",
    "Expect": "Expect(f, (g, Normal(0, 1)))",
    "Prob": "Prob(g > t, (g, Normal(0, 1)))",
}
"""Every operator that binds a variable, with how it is written."""

NAMED_LAWS = {
    "Normal": (("mean", "sd"), Kind.REAL),
    "Uniform": (("a", "b"), Kind.REAL),
    "ChiSquared": (("k",), Kind.REAL),
    "Bernoulli": (("p",), Kind.INTEGER),
    "Binomial": (("n", "p"), Kind.INTEGER),
    "Poisson": (("rate",), Kind.INTEGER),
    "Rademacher": ((), Kind.INTEGER),
    "RademacherVector": (("d",), Kind.VECTOR),
    "Sphere": (("d",), Kind.VECTOR),
    "StandardNormal": (("d",), Kind.VECTOR),
}
"""The parameters of each law, and the kind of what it draws. ``theory.laws`` has the rest."""
LAWS = NAMED_LAWS | {
    "Coordinate": (("d",), Kind.REAL),
    "BetaLaw": (("a", "b"), Kind.REAL),
    "GaussianMaximum": (("d",), Kind.REAL),
    "SignedSum": (("v",), Kind.REAL),
}
"""With those that only proofs speak of."""

OTHER_CALLS: dict[str, list[tuple[str, ...]]] = {
    "dot": [("x", "y")],
    "norm": [("x",), ("x", "p")],
    "Indicator": [("condition",)],
}

LINEAR_ALGEBRA: dict[str, list[tuple[tuple[str, ...], str]]] = {
    "dot": [(("n", "n"), "")],
    "norm": [(("n",), ""), (("n", ""), "")],
    "index": [(("n", ""), ""), (("mn", "", ""), "")],
    "transpose": [(("mn",), "nm")],
    "inv": [(("nn",), "nn")],
    "trace": [(("nn",), "")],
    "det": [(("nn",), "")],
    "outer": [(("m", "n"), "mn")],
}
"""The shapes of the operands and of the value, a letter a dimension. The numbers among them are real."""

GENERAL_CALLS = frozenset(["matrix", "block", "stack", "Table", "rank", "diag", "diagonal", "hadamard"]).union(
    ["frobenius", "opnorm", "nuclear", "eigenvalue", "singular_value", "lambda_min", "lambda_max"],
    ["expm", "sqrtm", "logm", "PSD", "PD", "entropy", "KL", "TV"],
)
GENERAL_FORMS = GENERAL_CALLS | GENERAL_BINDERS
ARRAY_SETS = frozenset(["matrices", "simplex", "symmetric", "psd", "pd", "orthogonal"])

SIZED = ARRAY_SETS.union(
    ["zeros", "eye", "unit", "vectors", *(name for name, (_, drawn) in LAWS.items() if drawn is Kind.VECTOR)]
)
"""The forms with a dimension among their operands. That is part of a sort, so it is kept just as it is written."""

QUANTIFIERS = ("ForAll", "Exists")
KIND_CLAIMS = {"Defined": Kind.COMPLEX, "Real": Kind.REAL, "Integer": Kind.INTEGER}
"""That a term has a value, and of which kind. These are true or false, and never undefined."""

TRUTH_OPS = frozenset(
    ["<", "<=", "==", "!=", ">", ">=", "chain", "and", "or", "not", "True", "False", "Implies"]
).union(ASYMPTOTICS, QUANTIFIERS, KIND_CLAIMS, GENERAL_CONDITIONS, ["Analytic", "Continuous", "PSD", "PD"])

NUMBER_SETS = {"integers": Kind.INTEGER, "reals": Kind.REAL, "complexes": Kind.COMPLEX}
INTERVALS = ("[]", "[)", "(]", "()")
SET_OPS = frozenset([*NUMBER_SETS, *INTERVALS, *ARRAY_SETS, "..", "vectors", "outcomes", "->", "partial"])
