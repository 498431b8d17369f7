"""Every rule of the kernel."""
# ruff: noqa: F401

from .algebra import combination, simplification, written_out
from .boxes import contact, cover
from .calculus import analyticity, continuity, differentiation, higher_derivative
from .definedness import (
    by_form,
    part_of_a_truth,
    readable,
    real_valued,
    selected_branch,
    some_branch,
    well_defined,
    whole_valued,
    within_domain,
)
from .extrema import extremum_is_a_bound, least_bound
from .general import almost_everywhere, folding, independent_parts, invariance, unfolding, where_defined
from .intervals import evaluation, in_scalars, intervals
from .lemmas import lemma, oracle
from .logic import (
    assumption,
    cases,
    choice,
    congruence,
    conjunct,
    conjunction,
    contradiction,
    disjunction,
    first_alternative,
    generalisation,
    implication,
    induction,
    instance,
    modus_ponens,
    remark,
    restatement,
    true_or_false,
    witness,
)
