"""The steps with which an author guides a proof. They are inert data, and are never trusted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Values = tuple[tuple[str, str], ...]
Texts = str | Iterable[str]


@dataclass(frozen=True)
class Have:
    statement: str
    over: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    proof: "Guidance" = ()
    name: str = ""


@dataclass(frozen=True)
class Use:
    claim: str
    values: Values


@dataclass(frozen=True)
class Apply:
    lemma: str
    values: Values


@dataclass(frozen=True)
class Let:
    values: Values


@dataclass(frozen=True)
class Take:
    values: Values


@dataclass(frozen=True)
class Obtain:
    variable: str
    name: str = ""


@dataclass(frozen=True)
class Induction:
    variable: str
    order: int
    base: "Guidance"


Hint = Have | Use | Apply | Let | Take | Obtain | Induction
Guidance = tuple[Hint, ...]
Steps = str | Hint | Iterable[str | Hint]
_HIGHEST_ORDER, _MOST_STEPS = 10, 100


def have(statement: str, over: Texts = (), given: Texts = (), *, proof: Steps = (), name: str = "") -> Have:
    """An intermediate claim, which may have its own variables, conditions and proof, and a name to ``use`` it by."""
    return Have(_text(statement, "have"), _texts(over), _texts(given), as_guidance(proof), _text(name, "have"))


def use(claim: Any, /, **values: object) -> Use:
    """An instance of another claim. A variable that is given no value stands for its namesake here."""
    return Use(_text(getattr(claim, "id", claim), "use"), _values(values))


def apply(lemma: str, /, **values: object) -> Apply:
    """An instance of a classical lemma of the table, by the name that ``--explain`` prints."""
    return Apply(_text(lemma, "apply"), _values(values))


def let(**values: object) -> Let:
    """Names for terms, in the steps that follow."""
    return Let(_values(values))


def take(**values: object) -> Take:
    """Values for what is to be shown to exist, outermost first."""
    return Take(_values(values))


def obtain(variable: str, *, name: str = "") -> Obtain:
    """A variable for what the step before shows to exist, and a name by which to ``use`` what is known of it."""
    return Obtain(_text(variable, "obtain"), _text(name, "obtain"))


def induction(variable: str, *, order: int = 1, base: Steps = ()) -> Induction:
    """The steps that follow go from ``order`` consecutive values to the next. ``base`` guides the first cases."""
    if type(order) is not int or not 1 <= order <= _HIGHEST_ORDER:
        raise ValueError(f"order={order!r} is not a number of earlier cases. Give one from 1 to {_HIGHEST_ORDER}.")
    return Induction(_text(variable, "induction"), order, as_guidance(base))


def as_guidance(steps: Steps) -> Guidance:
    items = list(steps) if isinstance(steps, Iterable) and not isinstance(steps, str) else [steps]
    if len(items) > _MOST_STEPS:
        raise ValueError(f"this proof has {len(items)} steps, and the limit is {_MOST_STEPS}. Make some of it a lemma.")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str | Hint):
            raise TypeError(
                f"step {number} of this proof is {item!r:.60}, which is no step. "
                "Write a relation in quotes, or call have, use, apply, let, take, obtain or induction."
            )
    return tuple(Have(item) if isinstance(item, str) else item for item in items)


def claims_named(guidance: Guidance, own: frozenset[str] = frozenset()) -> Iterator[str]:
    """The name of an earlier step hides a claim."""
    for step in guidance:
        match step:
            case Use(claim) if claim not in own:
                yield claim
            case Have(proof=inner) | Induction(base=inner):
                yield from claims_named(inner, own)
        own |= {step.name} if isinstance(step, Have | Obtain) and step.name else set()


def _text(value: object, call: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{call}(...) takes text, not {value!r:.60}. Put it in quotes.")
    return value


def _texts(texts: Texts) -> tuple[str, ...]:
    return tuple(_text(text, "have") for text in (texts if isinstance(texts, list | tuple) else [texts]))


def _values(values: dict[str, object]) -> Values:
    return tuple((name, str(value)) for name, value in values.items())
