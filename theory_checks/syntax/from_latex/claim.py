"""Tells the claim of a display from the conditions that are written round it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .calls import holds_event
from .lists import DIRECTIONS, LISTED, names_in, subject, subscripts_in, written_out
from .names import lone_name
from .reader import Reader
from .relations import JOINS
from .syntax import Chain, Clause, Factor, Side, Token, outline, refusal, tokens
from .vocabulary import PUNCTUATION, WIDE

_MARKERS = ("if", "for", "where")
_MARK_IT = r"Write \text{ for } before a condition, and \text{ and } between claims."


@dataclass(frozen=True)
class Phrase:
    """Clauses that are joined by ``and``, ``or`` and ``iff``. A marked phrase is announced as a condition."""

    clauses: tuple[Clause, ...]
    is_marked: bool

    @property
    def head(self) -> Clause:
        return self.clauses[0]

    @property
    def is_range(self) -> bool:
        return all(_is_range(clause.chain) and not clause.led_by("iff") for clause in self.clauses)


def split(reader: Reader, clauses: tuple[Clause, ...]) -> tuple[list[Phrase], list[Phrase]]:
    """The claims, and the conditions of them all."""
    for clause in clauses:
        if clause.led_by("exists"):
            raise refusal(
                "An existential quantifier cannot stand here", 'Name a constant with exists="C in ...".', clause
            )
        if clause.led_by("otherwise"):
            raise refusal("This states several cases", "State each apart, with its condition.", clause)
    phrases = _phrases(_unbracketed(reader, clauses))
    if not phrases:
        raise refusal("There is no formula", "Write one.", clauses)
    listed = [clause for phrase in phrases for clause in phrase.clauses]
    _require_quantifiers(listed)
    start = _start_of_conclusion(phrases)
    before, phrases = phrases[:start], phrases[start:]
    continued = [phrase for phrase in phrases if _goes_on(phrase.head)]
    claims = _claims([phrase for phrase in phrases if not _goes_on(phrase.head)], is_conclusion=bool(before))
    conditions = [phrase for phrase in phrases if not _goes_on(phrase.head) and phrase not in claims]
    for phrase in continued:
        claims[-1] = _continued(claims[-1], phrase)
    return claims, [*_sorts(listed), *before, *conditions]


def _require_quantifiers(clauses: list[Clause]) -> None:
    r"""A lone name may stand only in the list after a ``\forall``."""
    is_listing = False
    for clause in clauses:
        is_lone = subject(clause.value) is not None
        is_listing = is_lone and (clause.led_by("for") or (is_listing and clause.led_by("comma", "and")))
        if is_lone and len(clauses) > 1 and not (is_listing and lone_name(clause.value)):
            raise refusal("This is a value, where a statement is needed", r"For a product, write \cdot.", clause.chain)


def _sorts(clauses: list[Clause]) -> Iterator[Phrase]:
    """``for positive integers m, n`` says two things of each name."""
    sorts: list[Token] = []
    for at, clause in enumerate(clauses):
        is_listed = any(token.value == LISTED for token in clause.lead) or (clauses[at - 1].value and clause.value)
        sorts = sorts * bool(is_listed) + [token for token in clause.lead if token.kind == "sort"]
        if not sorts:
            continue
        side = clause.chain.sides[len(clause.chain.sides) == 3]
        if not lone_name(side) or not (is_listed or clause.led_by("for")):
            raise refusal(f"It is not clear what is {sorts[0].value}", r"Write \text{ for integers } n.", sorts[0])
        for sort in sorts:
            chain = Chain((side, (Factor(None, sort),)), (replace(sort, kind="relation", value="in"),))
            yield Phrase((Clause((), chain),), is_marked=True)


def _goes_on(clause: Clause) -> bool:
    return bool(clause.chain.relations) and not clause.chain.sides[0] and clause.led_by("row")


def _continued(claim: Phrase, more: Phrase) -> Phrase:
    last, next_ = claim.clauses[-1], more.head
    if any(token.kind not in PUNCTUATION for token in next_.lead) or next_.lead[0].start < _start(claim):
        raise refusal("It is not clear what this row goes on from", "Give it its left side.", next_.chain)
    chain = Chain(last.chain.sides + next_.chain.sides[1:], last.chain.relations + next_.chain.relations)
    return replace(claim, clauses=(*claim.clauses[:-1], replace(last, chain=chain), *more.clauses[1:]))


def _start(phrase: Phrase) -> int:
    return phrase.clauses[-1].chain.sides[0][0].first.start if phrase.clauses[-1].chain.sides[0] else 0


def _unbracketed(reader: Reader, clauses: tuple[Clause, ...]) -> list[tuple[Clause, bool]]:
    r"""The clauses with their lists written out. ``A \quad (x > 0)`` is marked as a condition by its brackets."""
    parted: list[Clause] = []
    for clause in clauses:
        _require_no_number(reader, clause.chain)
        while (side := clause.chain.sides[0])[1:] and _is_quantifier(side[0]):
            parted.append(replace(clause, chain=Chain((side[:1],))))
            clause = Clause((), replace(clause.chain, sides=(side[1:], *clause.chain.sides[1:])))
        *others, side = clause.chain.sides
        if others and len(side) > 1 and _is_remark(side[-1:]) and not reader.is_function(side[-2]):
            is_indicator = outline(side[-2]) in (["1"], ["I"]) and not side[-1].first.space
            if not is_indicator and not side[-1].first.touches:
                parted += [
                    replace(clause, chain=replace(clause.chain, sides=(*others, side[:-1]))),
                    Clause((), Chain((side[-1:],))),
                ]
                continue
        parted.append(clause)
    found: list[tuple[Clause, bool]] = []
    listed = written_out(tuple(parted))
    for clause, after in zip(listed, [*listed[1:], None], strict=False):
        is_apart = len(listed) > 1 and not clause.led_by(*JOINS, "then") and not (after and after.led_by(*JOINS))
        if is_apart and _is_remark(clause.value) and (bracket := clause.value[0].bracket):
            first, *rest = written_out(bracket.clauses)
            found.append((replace(first, lead=clause.lead + first.lead), True))
            found += [(each, not each.led_by(*JOINS)) for each in rest]
            if stray := next((each for each in (first, *rest) if each.led_by("then", "exists", "colon")), None):
                raise refusal("This cannot stand in a condition", "State it apart.", stray)
        else:
            found.append((clause, False))
    return found


def _is_quantifier(factor: Factor) -> bool:
    r"""``(\forall x > 0)``."""
    return _is_remark((factor,)) and factor.bracket is not None and factor.bracket.clauses[0].led_by("for")


def _is_remark(side: Side) -> bool:
    bracket = side[0].bracket if len(side) == 1 and side[0].kind == "(" else None
    if not bracket or side[0].sign or side[0].scripts:
        return False
    return holds_event(bracket) or any(clause.led_by(*_MARKERS) for clause in bracket.clauses)


def _require_no_number(reader: Reader, chain: Chain) -> None:
    """``(2)`` after less than a quad may be the equation's number."""
    for position, side in enumerate(chain.sides):
        if len(side) < 2:
            continue
        at_start = position == 0 and side[1].first.space > 0
        is_apart = side[-1].first.space > 0 or (position == len(chain.relations) and not side[-1].first.touches)
        at_end = position > 0 and is_apart and not reader.is_function(side[-2])
        for factor, after in [(side[0], side[1])] * at_start + [(side[-1], side[-1])] * at_end:
            words = outline(factor)
            if factor.kind == "(" and len(words) == 3 and words[1][0].isdigit() and not after.sign:
                remedy = r"Write \tag{..} for a number, or \cdot for a product."
                raise refusal("This may be the equation's number or a factor", remedy, factor)


def _phrases(clauses: list[tuple[Clause, bool]]) -> list[Phrase]:
    groups: list[tuple[list[Clause], bool]] = []
    for clause, is_bracketed in clauses:
        is_marked = is_bracketed or clause.led_by(*_MARKERS)
        if clause.led_by(*JOINS) and (not groups or (is_marked and (clause.led_by("or", "iff") or not groups[-1][1]))):
            raise refusal("It is not clear what this connective joins", "State each claim apart.", clause)
        if clause.led_by(*JOINS) and not is_marked and not clause.led_by("then", "colon"):
            groups[-1][0].append(clause)
        else:
            groups.append(([clause], is_marked))
    return [Phrase(tuple(group), is_marked) for group, is_marked in groups]


def _start_of_conclusion(phrases: list[Phrase]) -> int:
    """All that stands before ``then``, or before the colon of a quantifier, is assumed."""
    thens = [at for at, phrase in enumerate(phrases) if phrase.head.led_by("then")]
    if thens[1:] or thens[:1] == [0]:
        raise refusal("This is a chain of implications", "State each apart.", phrases[thens[-1]].head)
    colons = [at for at, phrase in enumerate(phrases) if phrase.head.led_by("colon") and phrases[0].is_marked]
    start = (thens or colons or [0])[-1]
    is_bounded = [phrase.is_marked or phrase.is_range for phrase in phrases[:start]]
    for at, phrase in enumerate(phrases[:start]):
        if phrase.head.led_by("if", "for") and not all(is_bounded[:at]):
            raise refusal("It is not clear what this is a condition of", "State each claim apart.", phrase.head)
    return start


def _claims(phrases: list[Phrase], is_conclusion: bool) -> list[Phrase]:
    unmarked = [at for at, phrase in enumerate(phrases) if not phrase.is_marked and not _is_bare(phrase)]
    if not unmarked:
        at = phrases[-1].head if phrases else ()
        if all(phrase.is_marked for phrase in phrases):
            raise refusal("There is a condition, but no claim", "Put a comma between the two.", at)
        return [next(phrase for phrase in phrases if not phrase.is_marked)]
    marker = next((at for at, phrase in enumerate(phrases) if phrase.is_marked and at > unmarked[0]), len(phrases))
    _require_conditions(phrases[marker:])
    candidates = [phrases[at] for at in unmarked if at < marker]
    claims = [phrase for phrase in candidates if not phrase.is_range]
    if not claims:
        is_first = not _is_fixed_range(candidates[0]) and all(map(_is_fixed_range, candidates[1:]))
        indices = subscripts_in(*candidates[0].head.chain.sides)
        is_indexed = all(indices.intersection(map(subject, phrase.head.chain.sides)) for phrase in candidates[1:])
        claims = candidates[:1] if is_first or is_indexed else candidates
    others = [phrase for phrase in candidates if phrase not in claims]
    is_list = all(phrase.head.led_by("row") and not phrase.is_range for phrase in claims[1:])
    has_iff = any(clause.led_by("iff") for phrase in claims for clause in phrase.clauses)
    after_then = is_conclusion and phrases[0].head.led_by("then")
    on_own_row = any(phrase.head.led_by("row") or claims[0].head.led_by("row") for phrase in others)
    if not is_list or (others and (has_iff or after_then or on_own_row)):
        raise refusal("This may be a condition or a second claim", _MARK_IT, candidates[1].head.chain)
    if claims[1:] and (late := next((each for each in phrases[unmarked[0] :] if each not in claims), None)):
        raise refusal("It is not clear which claims this condition covers", "Put it in front of them all.", late.head)
    return claims


def _is_fixed_range(phrase: Phrase) -> bool:
    """Whether each relation is a membership, or holds one variable."""
    chains = [clause.chain for clause in phrase.clauses]
    return all(
        chain.signs == ["in"] or sum(bool(names_in(side) - {"pi"}) for side in chain.sides) == 1 for chain in chains
    )


def _is_bare(phrase: Phrase) -> bool:
    r"""The ``y`` of ``\forall x, y``."""
    return len(phrase.clauses) == 1 and subject(phrase.head.value) is not None


def _require_conditions(phrases: list[Phrase]) -> None:
    """After a condition, nothing may look like a second claim."""
    clauses = [(clause, phrase.is_marked and not at) for phrase in phrases for at, clause in enumerate(phrase.clauses)]
    for (clause, is_marked), after in zip(clauses, [*clauses[1:], None], strict=False):
        chain = clause.chain
        if is_marked or not chain.relations:
            continue
        has_own_condition = after is not None and after[0].led_by("if", "for")
        is_bound = _is_range(chain) and not (has_own_condition and "==" in chain.signs)
        is_joined = clause.led_by("and", "or") and not clause.led_by(*PUNCTUATION)
        is_constraint = not clause.led_by("stop", "row") and not all(map(names_in, chain.sides))
        is_constraint &= all(token.kind != "function" and token.space < WIDE for token in tokens(chain))
        if not is_bound and (has_own_condition or not (is_joined or is_constraint)):
            remedy = r"State each claim apart, or join conditions with \text{ and }."
            raise refusal("This may be a condition or a second claim", remedy, chain)


def _is_range(chain: Chain) -> bool:
    """Whether it says where a variable lies: some side is a name that the other sides do not hold."""
    if chain.signs in (["in"], ["notin"], ["~"], [":="]):
        return True
    if not chain.relations or not set(chain.signs) <= {*DIRECTIONS, "==", "!="}:
        return False
    held = [names_in(side) for side in chain.sides]
    counts = Counter(name for names in held for name in names)
    is_last_free = chain.signs != ["=="] and not any(held[:-1])
    names = map(subject, chain.sides if is_last_free else chain.sides[:-1])
    return any(name and counts[name] == 1 and name not in ("pi", "e") for name in names)
