"""One record for each operator on vectors and matrices, and for each condition on a function.

An operator is defined just where its operands are and its condition holds. There it has the value that it ``means``.
"""

from typing import NamedTuple


class Operator(NamedTuple):
    """An operand is ``name:shape``, with a letter for each dimension. The shape ``#`` is that of an integer."""

    name: str
    operands: str
    value: str
    """A shape, or ``real``, ``integer`` or ``truth``."""
    latex: str
    defined: str = "True"
    means: str = ""

    @property
    def shapes(self) -> dict[str, str]:
        return {name: shape for name, _, shape in (operand.partition(":") for operand in self.operands.split())}


_SYMMETRIC = "transpose(A) == A"
_NOT_NEGATIVE = "ForAll(i in 1..d, 0 <= {}[i])".format
_GRAM = "transpose(A)*A"

OPERATORS = {
    entry.name: entry
    for entry in [
        # The normal form knows these six, and ``terms.signatures`` has their shapes.
        Operator("transpose", "A:mn", "nm", r"{#^1}^{\top}"),
        Operator("inv", "A:nn", "nn", r"{#^1}^{-1}", "det(A) != 0"),
        Operator("trace", "A:nn", "real", r"\operatorname{tr}\left(#1\right)"),
        Operator("det", "A:nn", "real", r"\det\left(#1\right)"),
        Operator("outer", "x:m y:n", "mn", r"#^1\, {#^2}^{\top}"),
        Operator("eye", "n:#", "nn", "I_{#1}"),
        Operator("rank", "A:mn", "integer", r"\operatorname{rank}\left(#1\right)"),
        Operator(
            "diag",
            "x:n",
            "nn",
            r"\operatorname{diag}\left(#1\right)",
            means="Matrix(Piecewise((x[i], i == j), (0, True)), (i, 1, n), (j, 1, n))",
        ),
        Operator("diagonal", "A:nn", "n", r"\operatorname{diag}\left(#1\right)", means="Vector(A[i, i], (i, 1, n))"),
        Operator(
            "hadamard",
            "A:mn B:mn",
            "mn",
            r"\left(#^1 \circ #^2\right)",
            means="Matrix(A[i, j]*B[i, j], (i, 1, m), (j, 1, n))",
        ),
        Operator("frobenius", "A:mn", "real", r"\left\|#1\right\|_{\mathrm{F}}", means=f"sqrt(trace({_GRAM}))"),
        Operator("opnorm", "A:mn", "real", r"\left\|#1\right\|_{\mathrm{op}}", "1 <= n", f"sqrt(lambda_max({_GRAM}))"),
        Operator("nuclear", "A:mn", "real", r"\left\|#1\right\|_{*}", means=f"trace(sqrtm({_GRAM}))"),
        Operator("eigenvalue", "A:nn k:#", "real", r"\lambda_{#2}\left(#1\right)", f"{_SYMMETRIC} and 1 <= k <= n"),
        Operator(
            "singular_value",
            "A:mn k:#",
            "real",
            r"\sigma_{#2}\left(#1\right)",
            "1 <= k <= n",
            f"sqrt(eigenvalue({_GRAM}, k))",
        ),
        *(
            Operator(
                f"lambda_{end}",
                "A:nn",
                "real",
                rf"\lambda_{{\{end}}}\left(#1\right)",
                f"{_SYMMETRIC} and 1 <= n",
                f"eigenvalue(A, {place})",
            )
            for end, place in [("max", "1"), ("min", "n")]
        ),
        Operator("expm", "A:nn", "nn", r"\exp\left(#1\right)", _SYMMETRIC),
        Operator("sqrtm", "A:nn", "nn", r"{#^1}^{1/2}", "PSD(A)"),
        Operator("logm", "A:nn", "nn", r"\log\left(#1\right)", "PD(A)"),
        Operator(
            "PSD", "A:nn", "truth", r"#1 \succeq 0", means=f"{_SYMMETRIC} and ForAll(x in reals^n, 0 <= dot(x, A*x))"
        ),
        Operator(
            "PD",
            "A:nn",
            "truth",
            r"#1 \succ 0",
            means=f"{_SYMMETRIC} and ForAll(x in reals^n, x == 0 or 0 < dot(x, A*x))",
        ),
        Operator(
            "entropy",
            "p:d",
            "real",
            r"H\left(#1\right)",
            _NOT_NEGATIVE("p"),
            "-Sum(Piecewise((0, p[i] == 0), (p[i]*log(p[i]), True)), (i, 1, d))",
        ),
        Operator(
            "KL",
            "p:d q:d",
            "real",
            r"\operatorname{KL}\left(#1 \,\middle\|\, #2\right)",
            f"{_NOT_NEGATIVE('p')} and {_NOT_NEGATIVE('q')} and ForAll(i in 1..d, 0 < q[i] or p[i] == 0)",
            "Sum(Piecewise((0, p[i] == 0), (p[i]*log(p[i]/q[i]), True)), (i, 1, d))",
        ),
        Operator("TV", "p:d q:d", "real", r"\operatorname{TV}\left(#1, #2\right)", means="norm(p - q, 1)/2"),
    ]
}


class OnAFunction(NamedTuple):
    """An operator on a function and its domain. ``semantics.definitions`` says what the conditions among them mean."""

    name: str
    operands: str
    """Those after the function. ``x`` and ``g`` have the shape of its argument, and the others are real numbers."""
    domains: str
    """``solid`` (convex, with room to move in every direction), ``convex``, ``ordered`` or ``any``."""
    latex: str
    """``#0`` is the function."""


ON_FUNCTIONS = {
    entry.name: entry
    for entry in [
        OnAFunction("grad", "x", "solid", r"\nabla #0\left(#1\right)"),
        OnAFunction("Subgradient", "x g", "convex", r"#2 \in \partial #0\left(#1\right)"),
        OnAFunction("Convex", "", "convex", r"#0 \text{ is convex}"),
        OnAFunction("Concave", "", "convex", r"#0 \text{ is concave}"),
        OnAFunction("StronglyConvex", "mu", "convex", r"#0 \text{ is } #^1\text{-strongly convex}"),
        OnAFunction("Smooth", "L", "solid", r"#0 \text{ is } #^1\text{-smooth}"),
        OnAFunction("Lipschitz", "G", "any", r"#0 \text{ is } #^1\text{-Lipschitz}"),
        OnAFunction("Increasing", "", "ordered", r"#0 \text{ is non-decreasing}"),
        OnAFunction("Decreasing", "", "ordered", r"#0 \text{ is non-increasing}"),
    ]
}
