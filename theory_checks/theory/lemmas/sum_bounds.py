"""Plain bounds on a sum or a product, from those on its terms. Linear arithmetic uses each wherever it applies."""

from . import Lemma


def _bound(name: str, operator: str, whole: str, term: str, end: str = "b", also: str = "") -> Lemma:
    node, ends = f"{operator}(f(k), (k, a, {end}))", "a, b" if end == "b" else "a"
    given = (
        [also] * bool(also) + [f"ForAll(k in a..{end}, {term.format('f(k)')})"] + [f"Defined({node})"] * (end != "b")
    )
    return Lemma(name, whole.format(node), f"f in partial(integers, complexes); {ends} in integers", "; ".join(given))


LEMMAS = [
    _bound("sums_nonnegative", "Sum", "0 <= {}", "0 <= {}"),
    _bound("sums_positive", "Sum", "0 < {}", "0 < {}", also="a <= b"),
    _bound("series_nonnegative", "Sum", "0 <= {}", "0 <= {}", "oo"),
    _bound("series_positive", "Sum", "0 < {}", "0 < {}", "oo"),
    _bound("products_nonnegative", "Product", "0 <= {}", "0 <= {}"),
    _bound("products_positive", "Product", "0 < {}", "0 < {}"),
    _bound("products_at_most_1", "Product", "{} <= 1", "0 <= {} <= 1"),
    _bound("products_at_least_1", "Product", "1 <= {}", "1 <= {}"),
]
