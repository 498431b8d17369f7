"""What the words round a formula say of it."""

import re

from .tex.outline import FORMULA, LOOKS_BACK, Formula

_DEFINES = (
    r"defin(?:e|ing|ed (?:as|by|to be))|denot\w+|let(?:ting)?|set(?:ting)?|where|with|put(?:ting)?|writ(?:e|ing)"
    r"|cho(?:os|ic|s)\w+|pick\w*|take|given by|updates?|introduc\w+|call|fix|consider|recall"
)
_ASSUMES = (
    r"assum\w+|suppos\w+|if|when(?:ever)?|provided|such that|s\.t\.|satisfying|requir\w+|subject to|given|as long as"
    r"|for|case|under"
)
_CONCLUDES = (
    r"then|so|thus|hence|therefore|impl(?:ies|y|ying)|ha(?:ve|s)|get|obtain\w*|yield\w*|giv(?:es|ing)|follows|holds?"
    r"|conclu\w+|deduce|see|find|becomes|reads|satisf(?:ies|y)|ensures|shows?|leads?|note|observe|i\.e\.|which|as well"
)
_EXPLAINS = r"since|because|as|us(?:e|es|ed|ing)|by|from|due to"
_CUE = re.compile(
    rf"\b(?:(?P<defines>{_DEFINES})|(?P<assumes>{_ASSUMES})|(?P<concludes>{_CONCLUDES})|(?P<explains>{_EXPLAINS}))(?![a-z])",
    re.IGNORECASE,
)
_ASIDE = re.compile(rf"\b(?:for|with|where|when|if|given)\b[^,{FORMULA}]*{FORMULA}[^,]{{0,12}},", re.IGNORECASE)
_FOR_ALL = re.compile(
    rf"(?:^ ?(?:when|if) [^,]*, )?\bfor (?:all|any|every|each)\b[^,{FORMULA}]{{0,25}}(?:{FORMULA},? ?)+$", re.IGNORECASE
)
_GOES_ON = r",? ?(?:we|then|it|there|the)\b"
_IS_A_GOAL = re.compile(
    r"\b(?:(?:want|need|wish|like|suffices|sufficient|enough|remains|going|aim|goal|order|try|left|have)"
    r"\b[^,]{0,12}? to|^ ?to|we|will|shall|us|must|and|^) (?!can )(?:\w+ )?"
    r"(?:show|prove|establish|verify|check|argue|ensure|guarantee)\b"
    r"|\b(?:we (?:\w+ )?(?:claim|want|need|hope)|whether|unless|only if|iff|not|never|cannot|false|would)\b"
    r"|\b(?:no longer|without|instead of|rather than|drop\w*|remov\w+|violat\w+)"
    r"(?: the)?(?: (?:assum|requir|impos|condition|constraint|hypothes|inequalit)\w*)?(?: that)? ?$"
    r"|\b(?:(?:claim|goal|aim) is|(?:might|may) (?:expect|hope|think|happen)|conjectured?|is it true|ideally"
    r"|(?:except|even) (?:if|when))(?: that)? ?$",
    re.IGNORECASE,
)
_IS_DENIED = re.compile(
    r" (?:(?:may |can |then )?fails?|(?:does|need|may|might) not|cannot|no longer"
    r"|is (?:false|wrong|violated|impossible|not (?:true|possible|satisfied|valid|guaranteed|needed|required)))\b"
)
_FOR_SOME = re.compile(
    r"\bfor some\b|\bexists?\b|\bthere (?:is|are)\b|\bfor (?:each|every|any) .*\b(?:choose|pick|find) "
    rf"|\b(?:at least one|eventually|infinitely (?:often|many)|for (?:\w+ )?large|mean value theorem)\b"
    rf"|\b(?:first|last|number of) \w+ {FORMULA} (?:such that|that|with|for which|at which|when)\b",
    re.IGNORECASE,
)
_DRAWS_A_CONSEQUENCE = re.compile(
    r"\b(?:so|thus|hence|therefore|then|which|impl\w+|giv\w+|yield\w*|get|obtain|conclu\w+|i\.e|that is|or|equival\w+"
    r"|mean\w*|show\w*|prov\w+|complet\w+)\b",
    re.IGNORECASE,
)
_JUSTIFIES = re.compile(
    r"\b(?:where|since|because|us(?:e|es|ed|ing)|for|with|as|from|due|when\w*|if|provided|by|assum\w+|recall\w*|noting)\b",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(?:not|neither|never|no longer)\b[^,]*|\w+ or concave|\bSchur-\w+|"
    r"\b(?:non(?![- ]?negative)|skew|anti|quasi|pseudo|star|log|weakly|locally|almost"
    r"|asymptotically|nearly|approximately|geodesically|piecewise)[- ]+\w+",
    re.IGNORECASE,
)


def cue(formula: Formula, is_a_body: bool = False) -> str:
    """The last word of its kind before the formula: it ``defines``, ``assumes``, ``concludes`` or ``explains``.

    The "for all t," before the body of a quantifier does not count.
    """
    words = _FOR_ALL.sub("", formula.before) if is_a_body and not re.match(_GOES_ON, formula.after) else formula.before
    if formula.is_display:
        words = _ASIDE.sub("", words)
    if not (found := list(_CUE.finditer(words))):
        return ""
    kind, since = found[-1].lastgroup or "", words[found[-1].end() :]
    if formula.is_display and kind == "assumes" and found[-1][0].lower() in ("for", "case", "under", "given"):
        return ""
    is_past = re.search(rf"(?:,|{FORMULA}) ?:? ?$", since) and not re.search(r"\band ?$", since)
    return "" if formula.is_display and kind != "concludes" and is_past else kind


def is_asserted(formula: Formula) -> bool:
    """Not a goal, a denial, or one of two alternatives."""
    is_alternative = re.search(rf"{FORMULA},? or ?$|\beither\b", formula.before) or re.match(
        rf",? (?:or {FORMULA}|if and only if|iff|is equivalent)", formula.after
    )
    is_denied = not formula.is_display and _IS_DENIED.match(formula.after)
    return not is_alternative and not is_denied and not _IS_A_GOAL.search(_main_clause(formula))


def _main_clause(formula: Formula) -> str:
    """Its words without a first clause of purpose or of cause, as in "to show this, note that"."""
    clause = r"^ ?(?:\w+,? )?(?:(?:in order )?to|since|as|because|although|while) [^,]*,(?= \w)(?! for )"
    return re.sub(clause, "", formula.lead, flags=re.IGNORECASE)


def is_a_goal(formula: Formula) -> bool:
    """As in "we need to show that" and "it suffices that", with no consequence drawn since."""
    verbs = r"want|need|wish|like|remains|aim|goal|suffices?|sufficient|enough|will"
    aims = r"show|prove|establish|verify|check|ensure|have|that"
    words = rf"\b(?:{verbs})\b(?: is)?(?: to| now| first)? (?:{aims})\b|suffices? to"
    last = re.split(words, _main_clause(formula), flags=re.IGNORECASE)
    return (
        len(last) > 1
        and not _DRAWS_A_CONSEQUENCE.search(last[-1].replace("so that", ""))
        and "will have" not in formula.lead
    )


def is_a_requirement(formula: Formula) -> bool:
    """As in "choose n such that", "we call it small if for all x" and "one of these conditions holds"."""
    chooses = r"\b(?:choos|select|pick|determin)\w* .*\b(?:such that|so that|s\.t\.)"
    *earlier, last = re.split(
        rf"{chooses}|\w,? if (?:for (?:all|any|every|each)|there)\b|one of the following", formula.lead.lower()
    )
    return bool(earlier) and not _DRAWS_A_CONSEQUENCE.search(last)


def sets_to_zero(formula: Formula) -> bool:
    return bool(re.search(rf"\b(?:[sS]et|[eE]quat)\w* .* to (?:0|zero|{FORMULA})", formula.lead))


def restates(formula: Formula) -> bool:
    """Whether it says the formula before it in another way."""
    words = r"\b(?:equivalent(?:ly)?|rearrang\w+|that is|i\.e\.|in other words|amounts to|(?:re)?written as|same as)"
    return bool(re.search(rf"{words}[^{FORMULA}]{{0,30}}$", formula.lead, re.IGNORECASE))


def names_a_rule(formula: Formula) -> bool:
    return bool(
        re.search(r"\b(?:updates?|rule|iterations?|recursion|recurrence)\W*$", formula.before)
    ) and not re.search(r"\b(?:not|cannot|never|instead of|rather than|unlike)\b[^,]*$", formula.before, re.IGNORECASE)


def poses_a_problem(display: str) -> bool:
    """Whether it is an objective and its constraints, and not a condition inside a subscript or a set."""
    words = re.finditer(r"\b(?:m(?:in|ax)imi[sz]e|[sS]ubject[ ~]to)\b|\bs\. ?t\b", display)
    return any(display.count("{", 0, each.start()) - display.count("}", 0, each.start()) <= 1 for each in words)


def quotes_a_result(formula: Formula) -> bool:
    """As in "Taylor's theorem states that" and "it is shown in [1] that"."""
    named = r"(?:theorem|lemma|inequality|formula|identity)\b[^,]{0,60} (?:states|says|asserts) that"
    cited = r"\\cite[^,]{0,60} (?:states?|prove[sd]?|show(?:s|ed)?) that|(?:shown|proved) (?:in|by) \\cite"
    return bool(re.search(f"{named}|{cited}", formula.lead, re.IGNORECASE))


def is_conditional(formula: Formula) -> bool:
    return bool(re.match(r",? ?(?:if|when|whenever|provided|unless|as long as)\b", formula.after))


def is_a_case(formula: Formula) -> bool:
    return bool(re.search(r"\b(?:if|when|case|otherwise)\b[^,]*$", formula.before, re.IGNORECASE))


def ends_of_cases(text: str) -> list[int]:
    """Where the words leave one case for another, or give up a supposition."""
    words = (
        r"\b(?:Otherwise|Conversely|absurd|(?:This|which) (?:is (?:wrong|false|impossible)|cannot be(?=[.,]))"
        r"|(?:a|This) contradiction|contradict(?:s|ing)"
        r"|Case\W+(?:[2-9]|I[IV]|i[iv]|[bB]\b)"
        r"|(?:other|second|remaining) case|In the general case"
        r"|(?:Now|Next),? (?:suppose|assume)|(?:uppose|ssume) (?:now|instead))|; otherwise"
    )
    return [match.start() for match in re.finditer(words, text)]


def is_a_test(formula: Formula) -> bool:
    """The condition of a branch or a loop, in pseudocode."""
    return bool(re.search(r"\\[a-z]*(?:if|while|until)\W*$|\b(?:if|while|until)\W*$", formula.before, re.IGNORECASE))


def explains_a_term(formula: Formula) -> bool:
    """As in "we call f smooth if", which does not say that it is."""
    return bool(re.search(r"\b(?:if|iff|when\w*|provided|say|said|call\w*)\b", formula.before, re.IGNORECASE))


def may_open_a_case(text: str) -> bool:
    return bool(re.search(r"\b(?:if|case|suppos|assum|when|first|contra)", text, re.IGNORECASE))


def may_be_a_condition(formula: Formula) -> bool:
    """Whether the words ask for the values at which it holds."""
    words = r"\b(?:solv|root|satisf|condition|constraint|requir|fixed|equivalent|when|if\b|such that|s\.t|zero|choos)"
    return bool(re.search(words, formula.before + formula.after, re.IGNORECASE)) or not is_asserted(formula)


def is_supposed(formula: Formula) -> bool:
    return bool(re.search(r"\b(?:assum|suppos|if\b|hypothes)", formula.before, re.IGNORECASE))


def holds_by_chance(formula: Formula) -> bool:
    words = r"\bwith (?:\w+ )?probability|\bw\.h?\.?p\b|\b(?:on|under) th\w+ (?:\w+ )?event|^ ?On " + FORMULA
    is_an_event = re.search(r"\b(?:event(?: that| where)?|(?:probability|chance) (?:that|of)) ?$", formula.before)
    sentence = f"{formula.before}{formula.after} {formula.remarks}"
    return bool((is_an_event and not formula.is_display) or re.search(words, sentence, re.IGNORECASE))


def is_an_end(formula: Formula) -> bool:
    """As in "the sum from t = 1 to t = T"."""
    return bool(re.search(rf"\b(?:from|over)(?: {FORMULA} (?:up )?(?:to|through))? ?$", formula.before))


def is_an_analogy(formula: Formula) -> bool:
    words = r"\b(?:similar|likewise|analog|by symmetry|same (?:line|argument|way|reason|proof|comput))"
    return bool(re.search(words, formula.lead, re.IGNORECASE))


def is_chosen(formula: Formula) -> bool:
    """Whether a verb just before it gives the value, and not a mere "with"."""
    verbs = r"let(?:ting)?|set(?:ting)?|choos\w+|tak\w+|fix\w*|pick\w*|put|define|assum\w+|suppos\w+"
    return bool(re.search(rf"\b(?:{verbs})(?: \w+)?(?: ?{FORMULA},?(?: and)?)* ?$", formula.before, re.IGNORECASE))


def names_it(formula: Formula) -> bool:
    """Whether the words give a name to a value, and do not choose a value for a name."""
    return bool(re.search(r"\b(?:defin|denot|where|writ)", formula.before, re.IGNORECASE))


def is_a_substitution(formula: Formula) -> bool:
    verbs = (
        r"replac\w+|plug\w*|substitut\w+|insert\w*|evaluat\w+(?: \w+){0,2} at|(?:appl|us|invok)\w+ [^,]*ref\b[^,]* with"
    )
    return bool(re.search(rf"\b(?:{verbs})(?: in| back)?(?: ?{FORMULA},?(?: and)?)* ?$", formula.before, re.IGNORECASE))


def is_any_of_its_kind(formula: Formula) -> bool:
    """As in "let u and v be vectors"."""
    kinds = r"(?:an? |any |two )?(?:arbitrary |real )?(?:vectors?|matri\w+|points?|numbers?|scalars?)"
    return bool(re.match(rf"(?:(?:,| and|, and) {FORMULA})* be {kinds}(?:\W*$|,| and )", formula.after))


def description(formula: Formula) -> str:
    """What a name is said to be, to the end of the clause."""
    words = re.match(r" (?:be|is) ([^,]*?)(?: then\b|,|$)", formula.after)
    return words[1].replace(FORMULA, "...").strip() if words and not is_any_of_its_kind(formula) else ""


def is_described(formula: Formula) -> bool:
    """As in "let x be the output" and "x such that"."""
    return bool(re.match(r",? (?:be|is|are|denot\w+|such|s\.t|satisf\w+|with|that|which)\b", formula.after))


def picks(formula: Formula) -> bool:
    """As in "let j be an index with" and "choose t such that"."""
    which = r"(?: \w+){0,4}?,? (?:such that|with|\w+ which|satisfying|first|last|smallest|largest|best)\b"
    is_one = re.search(r"\b(?:[Cc]onsider|[Ff]ix|[Tt]ake) an? \w+ $", formula.before) or is_chosen(formula)
    is_the_last = re.search(r"\b(?:stops|terminates|halts) (?:at|in) \w+ $", formula.before)
    return bool(is_the_last or (is_one and re.match(which, formula.after)))


def restricts(formula: Formula) -> bool:
    """As in "for all t with ..", "whenever .." and "for .."."""
    each = "(?: all| any| every| each)"
    those = rf"for{each}\b[^,{FORMULA}]{{0,25}}{FORMULA},? (?:with|such that|satisfying|for which)"
    return bool(re.search(rf"\b(?:{those}|for{each}?|whenever) $", formula.before, re.IGNORECASE))


def narrows(formula: Formula) -> bool:
    """As in "for large t" and "a unit vector u"."""
    special = (
        r"even|odd|large|small|many|most|prime|unit|optim\w+|m(?:in|ax)imi[sz]er|stationary|eigenvector"
        r"|distinct|best \w+"
    )
    solves = r"solve|be (?:an?|the) (?:\w+ )?(?:fixed point|solution|root)"
    return bool(re.search(rf"\b(?:{special})(?: enough| vectors?| points?)?,? ?$", formula.before)) or bool(
        re.match(rf" (?:(?:sufficiently )?(?:even|odd|large|small)|{solves})\b", formula.after)
    )


def is_a_proviso(formula: Formula) -> bool:
    return bool(re.search(rf"\b(?:if|when(?:ever)?|for {FORMULA} with|such that) ?$", formula.before, re.IGNORECASE))


def is_an_example(formula: Formula) -> bool:
    words = (
        r"\b(?:for (?:example|instance)|as an example|alternatively|e\.g\.|such as|(?:for|in) the (?:special )?case)"
    )
    return bool(re.search(words, formula.before, re.IGNORECASE))


def is_a_special_case(formula: Formula) -> bool:
    return bool(
        re.search(
            r"\b(?:in particular|for (?:example|instance)|moreover|furthermore|in addition)\b",
            formula.before,
            re.IGNORECASE,
        )
    )


def is_inductive(formula: Formula) -> bool:
    """Or holds only for some values, or for one that is chosen anew for each."""
    sentence = formula.before + formula.after
    is_an_aim = formula.before.endswith("until ")
    return is_an_aim or "induct" in sentence.lower() or bool(_FOR_SOME.search(f"{sentence} {formula.remarks}"))


def condition_in_words(formula: Formula) -> str:
    """As in "if the step is accepted, then"."""
    words = re.match(rf" ?(?:If|When(?:ever)?) (?!we )([^,{FORMULA}]+),", formula.before)
    return words[1] if words else ""


def has_a_condition(formula: Formula, text: str) -> bool:
    """Whether words in it or round it make it one case of several. A value that is given by cases holds in all."""
    if formula.is_display:
        is_a_branch = re.search(r"\b(?:if|when|provided|otherwise)\b", formula.remarks)
        return bool(is_a_branch) and not re.search(r"cases|array", text)
    is_assumed = formula.block.kind == "assumption" or is_supposed(formula)
    leads = rf"{FORMULA} implies(?: that)? $|\b[Ii]f {FORMULA},? then $"
    is_implied = re.search(leads, formula.before) or re.search(r"\\(?:implies|Rightarrow)", text)
    return bool((is_assumed and is_implied) or is_conditional(formula) or formula.after.startswith(" implies"))


def is_for_some_values(formula: Formula) -> bool:
    """As in "for all feasible x" and "for all x near y"."""
    kinds = rf"(?:feasible|admissible|sub-?optimal|active) (?:\w+ )?{FORMULA}"
    places = rf"{FORMULA} (?:in|near|close to|except|outside)\b"
    words = rf"\b[Ff]or (?:all |any |every |each )?(?:{kinds}|{places})"
    return bool(re.search(words, f"{formula.before}{FORMULA}{formula.after}"))


def is_in_law(formula: Formula) -> bool:
    return bool(re.match(r",? ?in (?:distribution|law)\b", formula.after))


def is_loose(formula: Formula) -> bool:
    """Whether the words say that it holds only on average, or only roughly."""
    words = r"(?:in expectation|on average|up to (?:an? )?(?:constant|log|lower|higher|scal)\w*|to first order)"
    is_before = re.search(rf"\b{words},? ?$", formula.before, re.IGNORECASE)
    return not formula.is_display and bool(is_before or re.match(rf",? {words}", formula.after))


def is_by_hypothesis(formula: Formula) -> bool:
    return bool(re.search(r"induct|hypothes", formula.before + formula.after, re.IGNORECASE))


def puts_off(proof: str) -> bool:
    """Whether a proof only says where the real one is."""
    return len(proof) < 300 and bool(
        re.search(r"appendix|section|defer|postpon|later|supplement", proof, re.IGNORECASE)
    )


def is_for_all(formula: Formula) -> bool:
    return bool(re.search(r"\bfor (?:all|any|every|each)\b", formula.before + formula.after, re.IGNORECASE))


def is_quantified(formula: Formula) -> bool:
    return bool(
        re.search(
            rf"\b(?:for|at) (?:all|any|every|each)\b[^,{FORMULA}]{{0,25}}(?:{FORMULA}(?:,| and|, and) ?)*$",
            formula.before,
            re.IGNORECASE,
        )
    )


def justifies(sentences: list[str]) -> bool:
    """Whether a formula, after these sentences that follow a display, is a reason for it and not a consequence."""
    if not all(map(LOOKS_BACK.search, sentences[1:])):
        return False
    words = sentences[-1]
    return bool(_JUSTIFIES.search(words)) and not _DRAWS_A_CONSEQUENCE.search(words)


def nouns(formula: Formula) -> str:
    """What a name is said to be, as in "a random vector x" or "x is a convex function"."""
    before = re.search(rf"((?:[\w-]+,? ){{0,3}}[\w-]+) ?(?:{FORMULA}(?:,| and|, and) ?)*$", formula.before)
    after = re.match(
        rf"(?:(?:,| and|, and) {FORMULA})* (?:is|be|are|denotes?)\b"
        rf"((?:,? (?!(?:of|for|with|in|on|if|then|where|while|whose)\b|{FORMULA} (?:is|be|are|has|an?)\b)"
        rf"[\w{FORMULA}{{}}-]+){{1,6}})",
        formula.after,
    )
    last = re.split(r"\b(?:of|for|with|in|on|and|by|to|from|at|is|are|that|then|if)\b", before[1])[-1] if before else ""
    return f"{undenied(last)} {undenied(after[1]) if after and is_the_subject(formula) else ''}".lower()


def is_the_subject(formula: Formula) -> bool:
    """Not as in "the conjugate of f is convex"."""
    owner = re.search(
        r"\b(?:[Tt]he|[Ee]ach|[Ee]very|[Aa]ll) (?:[\w-]+ ){0,2}?([\w-]+) (?:of|at)(?: the)? ?$", formula.before
    )
    return not owner or owner[1] in ("each", "all", "both", "sequence", "family", "collection")


def undenied(words: str) -> str:
    """Without what they deny or weaken, as in "not symmetric" and "weakly convex"."""
    return _DENIED.sub("", words)
