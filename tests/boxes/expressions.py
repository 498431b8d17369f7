"""Random formulas over every function that a program can hold."""

from hypothesis import strategies as st

ELEMENTARY = "exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc Abs floor ceiling sign"
SHAPES = [f"{name}(@)" for name in ELEMENTARY.split()] + [
    *("gamma(@)", "loggamma(@)", "digamma(@)", "polygamma(2, @)", "legendre(5, @)", "besselj(1, @)"),
    *("(@)**2", "(@)**3", "(@)**-2", "(@)**(3/2)", "(@)**(-1/3)", "2**(@)", "-(@)/3"),
]
PAIRS = ["({}) + ({})", "({}) - 7*({})/10", "({})*({})", "({})/({})", "Max({}, {})", "Min({}, {})"]


def expressions(*names):
    def grown(parts):
        pairs = st.builds(str.format, st.sampled_from(PAIRS), parts, parts)
        return pairs | st.builds(str.replace, st.sampled_from(SHAPES), st.just("@"), parts)

    leaves = st.sampled_from([*names, *(f"{name}*{name}/3 + 1/5" for name in names), f"pi - {names[0]}"])
    return st.recursive(leaves, grown, max_leaves=3)
