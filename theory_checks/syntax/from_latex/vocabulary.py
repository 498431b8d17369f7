"""What each piece of LaTeX is, as a kind of token and a value. Spellings share a value only if they are one symbol."""

from ..latex import GREEK

THIN, MEDIUM, WIDE, QUAD = 3, 4, 10, 18
"""Widths of space, in TeX's mu."""

SPACES = {
    r"\,": THIN, r"\thinspace": THIN, r"\:": MEDIUM, r"\>": MEDIUM, r"\medspace": MEDIUM, r"\;": 5, r"\thickspace": 5,
    "\\ ": 6, "\\\n": 6, "\\\r": 6, "\\\t": 6, "~": 6, r"\enspace": 9, r"\enskip": 9, r"\quad": QUAD,
    r"\qquad": 2 * QUAD, r"\hfill": QUAD, r"\eqno": QUAD, r"\leqno": QUAD, "\u2003": QUAD, r"\!": -THIN,
    **dict.fromkeys([
        "\ufeff", "\u200b", r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\limits", r"\nolimits", r"\nonumber",
        r"\notag", r"\allowbreak", r"\displaybreak", r"\mathstrut", r"\strut", r"\qedhere", r"\MoveEqLeft", r"\mathop",
        r"\smash", r"\boxed", r"\mathclap", r"\ensuremath", r"\lefteqn",
    ], 0),
}  # fmt: skip
"""These only place what is round them. The last few leave their argument behind, as a group."""

DISPLAYS = (
    "equation", "displaymath", "math", "align", "aligned", "alignat", "alignedat", "flalign", "eqnarray", "gather",
    "gathered", "multline", "multlined", "split", "subequations",
)  # fmt: skip
TEXTS = (r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textit", r"\emph", r"\mbox", r"\hbox", r"\mathrm")
FONTS = {
    r"\mathbf": "bf", r"\textbf": "bf", r"\boldsymbol": "bm", r"\bm": "bm", r"\pmb": "bm", r"\mathcal": "cal",
    r"\mathscr": "scr", r"\mathbb": "bb", r"\mathbbm": "bb", r"\mathds": "bb", r"\mathfrak": "frak", r"\mathsf": "sf",
    r"\mathtt": "tt", r"\vec": "vec",
}  # fmt: skip
_ACCENTS = {
    **{rf"\{name}": name for name in ("hat", "bar", "tilde", "check", "breve", "dot", "ddot", "underline")},
    r"\widehat": "hat", r"\overline": "bar", r"\widetilde": "tilde",
}  # fmt: skip
_UNREAD_RELATIONS = (
    "approx", "simeq", "asymp", "lesssim", "gtrsim", "ll", "gg", "propto", "equiv", "cong", "prec", "preceq", "succ",
    "succeq", "subset", "subseteq", "supset", "supseteq", "mid", "perp", "mapsto", "gets", "leftarrow", "doteq",
)  # fmt: skip

_KINDS: dict[str, dict[str, str]] = {
    "relation": {
        "<": "<", ">": ">", "=": "==", "==": "==", "<=": "<=", ">=": ">=", r"\lt": "<", r"\gt": ">", r"\ne": "!=",
        r"\neq": "!=", r"\in": "in", r"\notin": "notin", r"\sim": "~", "=:": "=:", r"\eqqcolon": "=:",
        **{rf"\{side}e{rest}": f"{sign}=" for side, sign in ("l<", "g>") for rest in ("", "q", "qq", "qslant")},
        **dict.fromkeys([":=", r"\coloneqq", r"\coloneq", r"\triangleq", r"\eqdef", r"\defeq"], ":="),
        **dict.fromkeys([r"\to", r"\rightarrow", r"\longrightarrow"], "to"),
        **dict.fromkeys([r"\perp\!\!\!\perp", r"\Perp", r"\indep"], "independent"),
        r"\downarrow": "to+", r"\searrow": "to+", r"\uparrow": "to-", r"\nearrow": "to-",
        **{rf"\{name}": rf"\{name}" for name in _UNREAD_RELATIONS},
    },
    "sign": {"+": "+", "-": "-", r"\pm": r"\pm", r"\mp": r"\mp"},
    "times": {
        r"\cdot": "cdot", r"\times": "times", "*": "ast", r"\ast": "ast", "/": "/", r"\div": "/", r"\bmod": "%",
        **{rf"\{name}": rf"\{name}" for name in ("setminus", "cup", "cap", "circ", "otimes", "odot", "oplus")},
    },
    "lattice": {r"\vee": "vee", r"\wedge": "wedge", r"\lor": "or", r"\land": "and"},
    "script": {"^": "^", "_": "_"},
    "postfix": {"!": "factorial", "!!": "factorial2", "'": "prime"},
    "open": {
        "(": "(", "[": "[", r"\lbrack": "[", r"\{": "{", r"\lbrace": "{", r"\lfloor": "floor", r"\lceil": "ceiling",
        r"\lvert": "Abs", r"\lVert": "norm", r"\langle": "dot", "{": "group",
    },
    "close": {
        ")": "(", "]": "[", r"\rbrack": "[", r"\}": "{", r"\rbrace": "{", r"\rfloor": "floor", r"\rceil": "ceiling",
        r"\rvert": "Abs", r"\rVert": "norm", r"\rangle": "dot", "}": "group",
    },
    "bar": {"|": "Abs", r"\vert": "Abs", r"\|": "norm", r"\Vert": "norm"},
    "command": {
        **dict.fromkeys([r"\frac", r"\tfrac", r"\dfrac", r"\cfrac", r"\nicefrac", r"\sfrac"], "frac"),
        **dict.fromkeys([r"\binom", r"\tbinom", r"\dbinom"], "binom"),
        **{rf"\{name}": name for name in ("sqrt", "substack", "underbrace", "overbrace", "underset")},
    },
    "infix": {r"\choose": "binom", r"\over": "frac"},
    "accent": _ACCENTS,
    "font": FONTS,
    "operator": {rf"\{name}": name for name in ("sum", "prod", "int", "lim", "sup", "inf", "Pr")},
    "letter": {rf"\{name}": name for name in GREEK},
    "mark": {
        r"\infty": "infty", r"\partial": "partial", r"\prime": "prime", r"\star": "star", r"\dagger": "dagger",
        r"\top": "top", r"\intercal": "top", r"\lnot": "not", r"\neg": "not",
        **dict.fromkeys([r"\dots", r"\ldots", r"\cdots", r"\dotsc", r"\dotsb", "...", ".."], "dots"),
    },
    "row": {"\\\\": ""}, "column": {"&": ""}, "comma": {",": ","}, "stop": {".": ".", ";": ";"},
    "colon": {":": ":", r"\colon": ":"},
    "for": {r"\forall": "for"},
    "exists": {r"\exists": "exists"},
    "if": dict.fromkeys([r"\impliedby", r"\Leftarrow", r"\Longleftarrow"], "if"),
    "then": dict.fromkeys([r"\implies", r"\Rightarrow", r"\Longrightarrow"], "then"),
    "iff": dict.fromkeys([r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"], "iff"),
}  # fmt: skip
KNOWN = {written: (kind, value) for kind, table in _KINDS.items() for written, value in table.items()}

UNICODE = {
    "≤": r"\le", "⩽": r"\le", "≥": r"\ge", "⩾": r"\ge", "≠": r"\ne", "−": "-", "–": "-", "×": r"\times", "·": r"\cdot",
    "⋅": r"\cdot", "∗": "*", "÷": "/", "∕": "/", "∞": r"\infty", "∈": r"\in", "∧": r"\wedge", "∨": r"\vee",
    "¬": r"\neg", "…": r"\dots", "∣": "|", "‖": r"\|", "√": r"\sqrt", "′": "'", "’": "'", "∀": r"\forall",
    "→": r"\to", "⇒": r"\implies", "ℓ": r"\ell", "ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi",
    "ϕ": r"\phi", "ϑ": r"\vartheta", "ϱ": r"\varrho", "ς": r"\varsigma", "ϖ": r"\varpi", "ϰ": r"\varkappa",
}  # fmt: skip

_PHRASES = {
    "for": ("for", "for all", "for any", "for every", "for each"),
    "if": (
        "if", "when", "whenever", "provided", "provided that", "assuming", "assuming that", "given", "given that",
        "as long as", "so long as", "since", "because", "suppose", "suppose that", "assume", "assume that", "let",
    ),
    "where": ("where", "with", "such that", "s.t.", "satisfying"),
    "then": ("then", "implies", "implies that"),
    "iff": ("iff", "if and only if"),
    "colon": ("we have", "we have that", "one has", "it holds that"),
    "comma": ("holds", "valid"),
    "sort": (
        "real", "reals", "real number", "real numbers", "integer", "integers", "positive", "nonnegative",
        "non-negative",
    ),
    "exists": ("for some", "there is", "there exists"),
    "and": ("and",),
    "or": ("or",),
    "otherwise": ("otherwise", "else", "elsewhere", "o.w."),
}  # fmt: skip
PHRASES = {
    **{phrase: ((kind, phrase),) for kind, phrases in _PHRASES.items() for phrase in phrases},
    "in": (("relation", "in"),),
    **{f"{verb}{word}": (("relation", "in"), ("mark", word)) for verb in ("", "is ") for word in ("even", "odd")},
}
"""The tokens that words of running text stand for."""
INDEPENDENCE = {
    "Independent": ("independent", "mutually independent"),
    "IID": ("i.i.d.", "iid", "independent and identically distributed"),
}
PHRASES |= {
    f"are {phrase}": (("relation", "are"), ("mark", op)) for op, phrases in INDEPENDENCE.items() for phrase in phrases
}

LAYOUT = ("row", "column", "empty")
PUNCTUATION = (*LAYOUT, "comma", "stop")
SEPARATORS = (*PUNCTUATION, *_PHRASES)
