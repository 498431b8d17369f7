"""Every tactic, in the order in which they are tried, and the search that deepens until one succeeds.

A row names its method, as in ``"folder.module.function"``. Import none here: each is loaded when it is first tried.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from ..budget import Budget
from ..kernel.theorem import Theorem
from ..terms.logic import ASYMPTOTICS, ORDERS, RELATIONS
from ..terms.signatures import KIND_CLAIMS
from ..terms.tree import Expr
from ..theory.operators import ON_FUNCTIONS
from .context import MATRICES, Context, Search, Tactic

_DEEPEST = 10
_beyond = partial(Tactic, beyond_scalars=True)
_RELATIONS, _KINDS, _ANY = tuple(RELATIONS), tuple(KIND_CLAIMS), ()
_on_matrices, _CONES = partial(_beyond, about=[MATRICES]), ("PSD", "PD")
_SUMS, _GAMMAS = ("Sum", "Product"), ("gamma", "loggamma", "digamma", "polygamma")
_WAVES = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "I")
_ON_THE_SIMPLEX = ("entropy", "KL", "TV", "Sum", "dot")

TACTICS = [
    Tactic("logic.each_part", ["and"], "conjunction"),
    Tactic("logic.under_the_hypothesis", ["Implies"]),
    Tactic("logic.for_an_arbitrary_member", ["ForAll"]),
    Tactic("signs.by_evaluation", [*_RELATIONS, "or", "Exists"], "evaluation", needs_values=False),
    Tactic("identities.poles.by_avoiding_the_integers", ["or"]),
    Tactic("sums.extreme_terms.by_the_best_index", ["Exists"], "the best index", depth=1, about=["apply", "index"]),
    Tactic("witnesses.by_a_witness", ["Exists"]),
    Tactic("logic.one_alternative", ["or"], "cases"),
    Tactic("functions.goals.by_definition", [op for op in ON_FUNCTIONS if op != "grad"], "the definition"),
    _beyond("random_variables.relations.between_means", _RELATIONS, needs_values=False, about=["Mean"]),
    _beyond("sums.extreme_terms.step_by_step", ORDERS, needs_values=False, given=["Increasing", "Decreasing"]),
    _beyond("functions.goals.on_functions", [*ORDERS, "=="], needs_values=False),
    _beyond("functions.goals.by_being_regular", ["Defined"], about=["grad", "proj"]),
    _beyond("random_variables.existence.by_the_assumptions", _KINDS, about=["Mean"]),
    _beyond("random_variables.conditioning.by_its_mean", ["Defined"], about=["Conditional"]),
    _beyond("random_variables.conditioning.at_almost_every_outcome", ["AlmostSurely"], "at each outcome"),
    Tactic("definedness.by_structure", _KINDS),
    Tactic("sums.operators.by_its_terms", _KINDS, about=_SUMS),
    _beyond("vectors.equations.by_its_entries", ["Defined"]),
    Tactic("calculus.convergence.by_continuity", ["Defined", "Real"]),
    Tactic("calculus.derivatives.by_being_analytic", ["Defined"]),
    Tactic(
        "calculus.derivatives.with_derivatives_taken", [*_RELATIONS, *_KINDS], "differentiation", needs_values=False
    ),
    Tactic("calculus.derivatives.analytic", ["Analytic"]),
    Tactic("calculus.derivatives.continuous", ["Continuous"]),
    Tactic("calculus.higher_derivatives.between_orders", ["=="], "induction on the order", 1, needs_values=False),
    _beyond("distributions.divergences.on_the_simplex", _RELATIONS, needs_values=False, about=_ON_THE_SIMPLEX),
    _beyond("probability.means.by_fubini", _RELATIONS, "Fubini's theorem", depth=1, needs_values=False),
    _beyond("pieces.by_a_guarded_divisor", _RELATIONS, "cases", depth=1, needs_values=False, about=["Piecewise"]),
    _beyond("probability.bounds.by_bounds", _RELATIONS, "expectation", depth=1, needs_values=False),
    Tactic("sums.lengths.for_any_length", ORDERS, "sums of any length", needs_values=False, about=["Sum"]),
    Tactic("sums.explicit_terms.with_explicit_terms", _RELATIONS, about=["apply"]),
    Tactic("sums.sequences.on_sequences", _RELATIONS, needs_values=False, about=["apply"]),
    Tactic("sums.unrolling.on_parameters", ORDERS, given=["apply"]),
    Tactic("sums.unrolling.at_a_far_index", ORDERS, about=["apply"], given=["ForAll"]),
    _beyond("sums.extreme_terms.by_their_places", _RELATIONS, "extremum", depth=1, about=["Sup", "Inf"]),
    _beyond("extrema.by_every_point", ORDERS, "extremum", depth=1, needs_values=False),
    Tactic("sums.zeilberger.by_a_recurrence", ["=="], "Zeilberger's recurrence", needs_values=False, about=_SUMS),
    _beyond("extrema.by_being_bounded", ["Defined"], depth=1, about=["apply"]),
    Tactic("closed_forms.by_closed_forms", [*_RELATIONS, *_KINDS], "closed form", depth=1, needs_values=False),
    _beyond("probability.means.by_domination", ["Defined", "Real"], depth=1),
    _beyond("probability.bounds.by_nothing_else", _RELATIONS, needs_values=False, about=["Expect"]),
    Tactic("inequalities.long_sums.by_cauchy_schwarz", ORDERS, "Cauchy-Schwarz", least_size=30),
    Tactic("inequalities.long_sums.with_rational_denominators", _RELATIONS, "algebra", least_size=70),
    Tactic("signs.by_normal_form", _RELATIONS, "algebra"),
    _beyond("vectors.equations.by_substitution", [*_RELATIONS, *_KINDS, *_CONES], needs_values=False),
    _on_matrices("matrices.entries.of_two_by_two", [*_RELATIONS, *_CONES]),
    _on_matrices("matrices.definite.by_its_form", _CONES),
    _on_matrices("matrices.definite.by_being_invertible", ["==", "!="]),
    _on_matrices("matrices.simplifier.by_rewriting", ["==", "!="], "matrix algebra"),
    _on_matrices("matrices.definite.by_signs", [*ORDERS, "!="]),
    _beyond(
        "matrices.blocks.by_blocks",
        [*_RELATIONS, "PSD"],
        "blocks",
        depth=1,
        needs_values=False,
        about=["block", "stack"],
    ),
    _on_matrices("matrices.blocks.with_complements", [*_RELATIONS, *_CONES]),
    _on_matrices("matrices.relations.by_matrix_methods", [*_RELATIONS, *_CONES]),
    _beyond("vectors.equations.with_scalar_facts", [*_RELATIONS, *_KINDS], needs_values=False),
    _beyond("vectors.equations.by_the_distance", ["==", "!="]),
    Tactic("calculus.branches.by_leaving_the_line", ["!="]),
    Tactic("signs.by_plain_ranges", _RELATIONS, "ranges"),
    Tactic("facts.with_plainer_facts", [*_RELATIONS, *_KINDS, "False"], needs_values=False),
    Tactic("definedness.by_a_plainer_value", ["Real", "Integer"]),
    Tactic("signs.by_ranges", _RELATIONS, "ranges"),
    Tactic("signs.by_linear_arithmetic", [*ORDERS, "False"], "linear arithmetic"),
    Tactic("signs.by_given_equations", ["=="], "linear arithmetic"),
    Tactic("identities.roots.by_the_conjugate", ["!="], "algebra"),
    Tactic("nonzero.by_a_reason", ["!="], "ranges"),
    Tactic("signs.by_factors", ["!="], "factors"),
    Tactic("inequalities.long_sums.by_the_geometric_mean", ORDERS, "AM-GM", least_size=15),
    Tactic("inequalities.algebraic.as_algebraic", ORDERS, "algebra"),
    Tactic("inequalities.both_sides.by_squaring_as_written", ORDERS, "squaring", depth=1, about=["sqrt"]),
    Tactic("rewriting.after_simplifying", _RELATIONS, "algebra"),
    Tactic("identities.equations.between_constants", ["==", "<="], "algebra"),
    Tactic("inequalities.monotonicity.as_a_quotient", ORDERS, "monotonicity", depth=1),
    Tactic("signs.by_factors", ORDERS, "factors"),
    Tactic("inequalities.arguments.by_arguments", ORDERS, "monotone function"),
    Tactic("inequalities.coefficients.by_few_coefficients", ORDERS, "coefficients"),
    Tactic("signs.by_strictness", ["<"], "ranges"),
    Tactic("instances.with_instances", [*_RELATIONS, *_KINDS, "False"], needs_values=False),
    Tactic("nonzero.by_contradiction", ["!="], "contradiction"),
    Tactic("logic.against_a_fact", ["False"]),
    Tactic("logic.from_a_contradiction", _ANY, needs_values=False),
    _beyond("vectors.gram.by_completing_squares", ORDERS, "Gram form", depth=1),
    _beyond("vectors.sums.by_the_triangle_inequality", ORDERS, depth=1, about=_SUMS),
    _beyond("vectors.norms.by_norm_inequalities", _RELATIONS, "norms", depth=1),
    Tactic("sums.holder.by_holder", ORDERS, depth=1, about=_SUMS),
    Tactic("sums.double.pair_by_pair", ["<="], "a symmetric double sum", depth=1, about=_SUMS),
    Tactic("sums.termwise.term_by_term", [*ORDERS, "=="], "term by term", depth=1, about=_SUMS),
    Tactic("sums.induction.on_sums", _RELATIONS, depth=1, about=_SUMS),
    Tactic("sums.linearity.by_normal_form", _RELATIONS, "algebra of sums", depth=1, about=_SUMS),
    Tactic("sums.summing.by_summing", ORDERS, depth=1, about=_SUMS),
    _beyond("random_variables.relations.over_indices", ORDERS, depth=2, about=["Sum"]),
    Tactic("sums.double.by_swapping", _RELATIONS, "swapping the order of summation", depth=1, about=_SUMS),
    Tactic("sums.estimates.by_an_estimate", ORDERS, "estimating a sum", depth=1, about=_SUMS),
    Tactic("sums.estimates.by_comparison", ["Defined"], "convergence", depth=1, about=_SUMS),
    Tactic("sums.termwise.on_common_ranges", _RELATIONS, "algebra of sums", depth=1, about=_SUMS),
    Tactic("sums.termwise.by_whether_empty", _RELATIONS, "cases", depth=1, about=_SUMS),
    Tactic("boxes.covering.on_a_box", [*ORDERS, "!="], depth=1, needs_values=False),
    Tactic("identities.equations.as_an_identity", ["=="], "algebra", depth=1),
    Tactic("limits.by_an_infinite_limit", ["=="], "limit", depth=1, needs_values=False),
    Tactic("limits.by_the_ratio", ASYMPTOTICS, "order of growth", depth=1),
    Tactic("calculus.convergence.by_comparison", ["Defined", "Real"], "convergence", depth=1),
    Tactic("enclosures.by_enclosures", [*_RELATIONS, *_KINDS], depth=3, needs_values=False),
    Tactic("calculus.integrals.by_divergence", ["=="], "antiderivative", depth=1, needs_values=False),
    Tactic("calculus.higher_derivatives.by_induction_on_the_order", ["=="], "induction on the order", depth=1),
    Tactic("calculus.comparison.term_by_term", [*ORDERS, "=="], "comparing the integrands", depth=1),
    Tactic("calculus.comparison.on_common_ranges", [*ORDERS, "=="], "cutting the range", depth=1),
    Tactic("calculus.comparison.by_bounding_a_factor", ORDERS, "bounding the integrand", depth=1),
    _beyond("extrema.by_being_bounded", ["Defined"], depth=1),
    _beyond("vectors.coordinates.by_coordinates", _RELATIONS, "coordinates", depth=1),
    _beyond("vectors.gram.in_a_frame", _RELATIONS, "Gram form", depth=1),
    _beyond("vectors.coordinates.by_one_sum", ORDERS, depth=1),
    _beyond("vectors.coordinates.by_the_tangent", ORDERS, "Jensen's inequality", depth=1),
    Tactic("calculus.branches.as_a_factor_in_disguise", ["!="], "algebra", depth=1, about=_WAVES),
    Tactic("nonzero.by_the_sign", ["!="], depth=1),
    Tactic("sums.integers.by_residues", _RELATIONS, "cases", depth=1),
    Tactic("inequalities.binomials.by_pascals_rule", ORDERS, "Pascal's rule", depth=1, about=["binomial"]),
    Tactic("pieces.by_pieces", _RELATIONS, "cases", depth=1),
    Tactic("inequalities.coefficients.by_coefficients", ORDERS, "coefficients", depth=1),
    Tactic("signs.by_the_sign_of_a_factor", ORDERS, "cases", depth=1),
    # The bounds on digamma are easier to work with than Stirling's.
    Tactic("inequalities.monotonicity.by_a_plainer_derivative", ORDERS, "monotonicity", depth=1, about=["loggamma"]),
    Tactic(
        "inequalities.estimates.by_classical_bounds", ORDERS, "estimates", depth=1, about=["binomial", *_GAMMAS[1:]]
    ),
    Tactic("inequalities.gaps.by_definitions", ORDERS, depth=1),
    Tactic("sums.descent.by_the_quotient", ORDERS, "a monotone quotient", depth=1, about=["gamma"]),
    Tactic("inequalities.both_sides.by_exponentials", ORDERS, "exponentiating", depth=1),
    Tactic("inequalities.both_sides.by_logarithms", ORDERS, "taking logarithms", depth=1),
    Tactic("inequalities.monotonicity.by_a_plainer_derivative", ORDERS, "monotonicity", depth=1),
    Tactic("inequalities.differences.by_differences", ORDERS, "ordering the variables", depth=1),
    Tactic("inequalities.products.by_products", [*ORDERS, "!=", "False"], "products of the facts", depth=1),
    Tactic("inequalities.both_sides.by_powers", ORDERS, "squaring", depth=1),
    Tactic("signs.between_integers", ["<="], "rounding", depth=1),
    Tactic("inequalities.substitution.by_naming", ORDERS, "a change of variable", depth=1),
    Tactic("inequalities.substitution.by_scaling", ORDERS, "scaling", depth=2),
    Tactic("inequalities.estimates.by_estimates", ORDERS, "estimates", depth=1),
    Tactic("inequalities.substitution.by_coordinates", [*ORDERS, "!="], "real and imaginary parts", depth=1),
    Tactic("inequalities.monotonicity.by_monotonicity", ORDERS, "monotonicity", depth=1),
    Tactic("sums.integers.by_each_value", _RELATIONS, "cases", depth=1, needs_values=False),
    Tactic("sums.induction.on_formulas", [*_RELATIONS, "and"], depth=1),
    Tactic("sums.descent.by_descent", ORDERS, "descent", depth=1, about=[*_GAMMAS, "harmonic", "zeta"]),
    Tactic("logic.by_given_alternatives", _ANY, "cases", depth=1, needs_values=False),
    Tactic("pieces.by_pieces_of_the_facts", _RELATIONS, "cases", depth=2),
    Tactic("logic.by_the_side_of_an_exception", [*ORDERS, "!="], "cases", depth=1),
    Tactic("inequalities.tails.by_cutting", ORDERS, "cutting off the tail", depth=2),
    Tactic("rewriting.simplifier.by_elimination", ORDERS, "elimination", depth=4),
    Tactic("instances.with_further_instances", _RELATIONS, depth=2),
    Tactic("inequalities.squares.by_sums_of_squares", [*ORDERS, "!="], "sums of squares", depth=4),
]


def start(hypotheses: Iterable[Expr], budget: Budget, tactics: Iterable[Tactic] = ()) -> Context:
    """A new search. Any further tactics are tried after the usual ones."""
    return Context(Search([*TACTICS, *tactics], budget)).assuming(*hypotheses)


def rounds(context: Context, goal: Expr) -> Iterator[Theorem | None]:
    """What each depth finds, from the context's on, while a longer proof might exist. May raise ``Exhausted``."""
    for depth in range(context.depth, _DEEPEST + 1):
        before = context.search.cutoffs
        yield (theorem := context.at_depth(depth).attempt(goal))
        if theorem or context.search.cutoffs == before:
            return


def deepening(context: Context, goal: Expr) -> Theorem | None:
    """Tries short proofs first. May raise ``Exhausted``."""
    return next(filter(None, rounds(context, goal)), None)
