"""Settles those tokens of the LaTeX reader that a paper uses more freely than a single claim may."""

import re
from dataclasses import replace

from ...syntax.from_latex.syntax import Token
from ...syntax.from_latex.vocabulary import KNOWN

_MACROS = {
    "preccurlyeq": ("relation", r"\preceq"), "succcurlyeq": ("relation", r"\succeq"), "coloneqq": ("relation", ":="),
    "colonequals": ("relation", ":="), "dotsm": ("mark", "dots"), "vdots": ("mark", "dots"), "ddots": ("mark", "dots"),
    "therefore": ("then", "then"), "because": ("if", "because"),
    "varlimsup": ("operator", "limsup"), "varliminf": ("operator", "liminf"),
    "llbracket": ("open", "["), "rrbracket": ("close", "["),
    **{name: ("accent", name) for name in ("acute", "grave", "mathring")},
    **{name: ("times", f"\\{name}") for name in ("bullet", "mod", "pmod", "backslash", "diamond", "ominus", "sqcup")},
    **{
        name: ("relation", f"\\{name}")
        for name in (
            "lessapprox", "gtrapprox", "approxeq", "precsim", "succsim", "ni", "subsetneq", "nleq", "ngeq", "parallel",
            "longmapsto", "rightsquigarrow", "leadsto", "Subset", "sqsubseteq", "vdash", "models", "hookrightarrow",
        )
    },
}  # fmt: skip
_AS_MARKS = (r"\odot", r"\otimes", r"\circ", r"\perp", r"\parallel", r"\bullet")
"""At the start of a script, these join nothing."""
_OPTIMA = {"min": "argmin", "inf": "argmin", "max": "argmax", "sup": "argmax"}
_BIG = {r"\cup": "bigcup", r"\cap": "bigcap"}
MARKED = "a sign with a subscript"
_BEFORE_A_VALUE = ("open", "sign", "relation", "times", "row", "column", "comma")
_SPELT_OUT = re.compile(r"argmin|argmax|Var|Cov|exp|log|ln|min|max|sup|inf|det|diag")
_WORD = re.compile(
    r"(?=.+[aeiou][^aeiou])(?!.*d[stuxyz]$)[A-Za-z][a-z]{3,}|[Rr]eg|[Gg]ap|[Ee]rr|[Vv]ol|OPT|ALG|MSE|[LU]CB|ELBO"
)
_IN_LAW = re.compile(r"\W*(?:math\w+|text\w*|rm)?\W*(?:[dDLpP]|law|dist|a\.?s|w\.?h\.?p|n\s*\\to)\W*(?:\{[^{}]*\}|=)")


def settled(tokens: list[Token]) -> list[Token]:
    tokens = [each for token in tokens if token.kind != "aside" for each in (*_before(token), _one(token))]
    return _with_bars(_without_scripts_on_relations(_joined(_with_words(tokens))))


def _with_words(tokens: list[Token]) -> list[Token]:
    """Letters that spell a word, such as ``Regret``, are one name."""
    done: list[Token] = []
    run: list[Token] = []
    for token in tokens:
        is_letter = token.kind == "letter" and token.end - token.start == 1
        if not (is_letter and token.touches):
            word = "".join(letter.value for letter in run)
            is_word = _WORD.fullmatch(word) and not _SPELT_OUT.search(word)
            done += [replace(run[0], kind="word", value=word, end=run[-1].end)] if is_word else run
            run = []
        is_script = not run and bool(done) and done[-1].kind == "script"
        (run if is_letter and not is_script else done).append(token)
    return done + run


def _without_scripts_on_relations(tokens: list[Token]) -> list[Token]:
    """A subscript makes another relation of it, whose meaning is not known."""
    done: list[Token] = []
    depth = None
    for token in tokens:
        if depth is not None and token.kind != "end":
            depth += (token.kind == "open") - (token.kind == "close")
            done[-1], depth = replace(done[-1], end=token.end), depth if depth > 0 else None
        elif token.kind == "script" and done and done[-1].kind == "relation":
            is_order = done[-1].value in ("==", "<", "<=", ">", ">=")
            done[-1], depth = replace(done[-1], value=MARKED if is_order else done[-1].value), 0
        else:
            done.append(token)
    return done


def _before(token: Token) -> list[Token]:
    """Double square brackets are those of an indicator."""
    return [replace(token, kind="word", value="indicator", end=token.start)] * (token.value == "llbracket")


def _one(token: Token) -> Token:
    if token.kind == "macro" and token.value in _MACROS:
        kind, value = _MACROS[token.value]
        return replace(token, kind=kind, value=value)
    annotated = re.fullmatch(
        r"\\(?:stackrel|overset|underset)(.*?\{?\s*(\\[a-z]+|[=<>])\s*\}?)", token.value, re.DOTALL
    )
    if token.kind == "relation" and annotated and annotated[2] in KNOWN:
        is_definition = annotated[2] == "=" and re.search(r"def|Delta|triangle|^\{?\s*(?:\.|\\cdot)", annotated[1])
        value = ":=" if is_definition else "~" if _IN_LAW.fullmatch(annotated[1]) else KNOWN[annotated[2]][1]
        return replace(token, value=value)
    return token


def _joined(tokens: list[Token]) -> list[Token]:
    """A sign in braces is that sign, and some runs of tokens are one word."""
    done: list[Token] = []
    for token in tokens:
        done.append(token)
        last = done[-3:]
        kinds = [each.kind for each in last]
        if kinds == ["open", "relation", "close"] and last[0].value == "group":
            done[-3:] = [last[1]]
        elif kinds == ["open", "macro", "close"] and done[-4:-3] and done[-4].kind == "font":
            done[-4:] = [replace(last[1], start=done[-4].start, end=token.end)]
        elif kinds[-2:] == ["font", "macro"] or (kinds[-2:] == ["empty", "script"] and kinds[0] not in _BEFORE_A_VALUE):
            del done[-2]
        elif kinds[-2:] == ["sign", "times"] or (
            kinds[:2] == ["script", "sign"] and token.kind != "number" and last[2:]
        ):
            done[-2] = replace(done[-2], kind="mark")
        elif token.value in _AS_MARKS and (kinds[-2:-1] == ["script"] or kinds[:2] == ["script", "open"]):
            done[-1] = replace(token, kind="mark")
        elif token.kind == "script" and token.value == "_" and last[-2:][0].value in _BIG:
            done[-2] = replace(done[-2], kind="macro", value=_BIG[done[-2].value])
        elif last[1:] and last[-2].value in ("bigvee", "bigwedge") and token.kind != "script":
            done[-2] = replace(done[-2], kind="lattice", value=done[-2].value.removeprefix("big"))
        elif [each.value for each in last[-2:]] == [r"\mid", r"\mid"]:
            done[-2:] = [replace(done[-2], value=r"\parallel", end=token.end)]
        elif token.value.lower() in _OPTIMA and done[1:] and done[-2].value == "arg":
            done[-2:] = [replace(done[-2], kind="word", value=_OPTIMA[token.value.lower()], end=token.end)]
        elif token.value in ("(", "[", "{", "_") and _spells_a_function(done[-4:-1]):
            done[-3:-1] = [replace(last[0], kind="word", value=last[0].value + last[1].value, end=last[1].end)]
        elif token.kind == "letter":
            _join_letters(done)
    return done


def _spells_a_function(tokens: list[Token]) -> bool:
    """``KL`` is one before a bracket. In ``KL^2`` it is a product."""
    word = "".join(token.value for token in tokens[-2:] if token.kind == "letter")
    is_a_script = len(tokens) == 3 and tokens[0].kind == "script"
    return word in ("KL", "Pr", "Tr") and tokens[-1].touches and not is_a_script


def _join_letters(done: list[Token]) -> None:
    run = ""
    for count, token in enumerate(done[:-7:-1], 1):
        if token.kind not in ("letter", "word") or token.end - token.start != len(token.value):
            return
        run = token.value + run
        is_argument = len(done) > count and done[-count - 1].kind == "script"
        if count > 1 and _SPELT_OUT.fullmatch(run) and not is_argument:
            is_of_arg = run in ("min", "max") and [each.value for each in done[-count - 3 : -count]] == [*"arg"]
            count, run = count + 3 * is_of_arg, "arg" * is_of_arg + run
            done[-count:] = [replace(done[-count], kind="word", value=run, end=done[-1].end)]
            return
        if not token.touches:
            return


def _with_bars(tokens: list[Token]) -> list[Token]:
    """Two bars are one of a norm. A bar with no partner conditions, or evaluates at a point."""
    doubled = [k for k in range(1, len(tokens)) if _is_bar(tokens[k - 1]) and _is_bar(tokens[k]) and tokens[k].touches]
    singles = sum(map(_is_bar, tokens)) - 2 * len(doubled)
    if len(doubled) % 2 == 0 or singles < 2:
        for k in reversed(doubled):
            if _is_bar(tokens[k]):
                tokens[k - 1 : k + 1] = [replace(tokens[k - 1], value="norm", end=tokens[k].end)]
    levels: list[tuple[int, list[int]]] = [(-1, [])]
    for k, token in enumerate(tokens):
        is_a_bar = token.value in ("Abs", "norm")
        if token.kind == "open":
            levels.append((k, []))
        elif token.kind == "bar":
            levels[-1][1].append(k)
        elif token.kind == "close" and is_a_bar and not (levels[1:] and tokens[levels[-1][0]].value == token.value):
            evaluates = token.value == "Abs" and tokens[k + 1].value == "_"
            tokens[k] = replace(token, kind="mark", value="at") if evaluates else replace(token, kind="bar")
            levels[-1][1].extend([k] * (not evaluates))
        elif token.kind == "end" or (token.kind == "close" and levels[1:]):
            while not is_a_bar and levels[1:] and tokens[levels[-1][0]].value in ("Abs", "norm"):
                opening, bars = levels.pop()
                tokens[opening] = replace(tokens[opening], kind="bar")
                levels[-1][1].extend([opening, *bars])
            _pair(tokens, levels.pop()[1])
    return tokens


def _is_bar(token: Token) -> bool:
    return token.kind == "bar" and token.value == "Abs"


def _pair(tokens: list[Token], bars: list[int]) -> None:
    for value in {tokens[k].value for k in bars}:
        same = [k for k in bars if tokens[k].value == value]
        may_be_alone = (k for k in same[::2] if k and tokens[k - 1].kind not in ("open", "sign", "relation", "times"))
        if len(same) % 2 and (k := next(may_be_alone, None)):
            kind, meaning = ("relation", r"\parallel" if value.startswith("norm") else r"\mid")
            kind, meaning = ("mark", "at") if tokens[k + 1].value in ("_", "^") else (kind, meaning)
            tokens[k] = replace(tokens[k], kind=kind, value=meaning)
