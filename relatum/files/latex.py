"""Any text as LaTeX that prints it, with pdfLaTeX and no further package."""

import re
import unicodedata

_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_CAPITAL_GREEK = (
    "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
)
_MATHEMATICS = {
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": r"\times",
    "\N{MICRO SIGN}": r"\mu",
    **{"±": r"\pm", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∞": r"\infty"},
    **{"→": r"\rightarrow", "←": r"\leftarrow", "↔": r"\leftrightarrow", "√": r"\surd"},
    **{
        chr(code): f"\\{name}" if len(name) > 1 else rf"\mathrm{{{name}}}"
        for first, names in ((0x3B1, _SMALL_GREEK), (0x391, _CAPITAL_GREEK))
        for code, name in enumerate(names.split(), first)
        if name != "-"
    },
}
_LETTERS = {
    **{"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l"},
    **{"Ł": "L", "\N{LATIN SMALL LETTER DOTLESS I}": "i"},
}
# LaTeX knows these, but stops at them unless the font's encoding is T1.
_ONLY_IN_T1 = {
    **{"ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "đ": "dj", "Đ": "DJ", "ŋ": "ng", "Ŋ": "NG"},
    **{"«": "guillemotleft", "»": "guillemotright", "„": "quotedblbase", '"': "textquotedbl"},
    **{"\u2039": "guilsinglleft", "\u203a": "guilsinglright", "\u201a": "quotesinglbase"},
}
_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # These could be taken for part of a row's end.
    # BibTeX counts even escaped braces.
    **{"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    **{"\N{EN DASH}": "{--}", "\N{EM DASH}": "{---}", "…": r"{\dots}"},
    "\N{OGONEK}": r"{\UseTextAccent{T1}{\k}{}}",
    **{"\u2018": "{`}", "\u2019": "{'}", "“": "{``}", "”": "{''}"},
    **{sign: f"{{${name}$}}" for sign, name in _MATHEMATICS.items()},
    **{sign: f"{{\\{name}}}" for sign, name in _LETTERS.items()},
    **{sign: rf"{{\UseTextSymbol{{T1}}{{\{name}}}}}" for sign, name in _ONLY_IN_T1.items()},
}
_ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d"},
    **{"\u0326": "textcommabelow", "\u0327": "c", "\u0331": "b"},
    "\u0328": r"UseTextAccent{T1}{\k}",
}
_JOINERS = "\u200c\u200d"  # Part of the spelling in Persian and in Indian scripts.
_STAND_IN = r"\expandafter\providecommand\csname u8:\detokenize{%s}\endcsname{{[U+%04X]}}"
_ABOVE = 230  # Unicode's class of the marks that stand over a letter.
_LIGATURE = re.compile(r"([-',])(?=\1)")


def as_latex(text: str) -> str:
    """On one line. Other scripts stay as they are, and need their `stand_ins`."""
    shown = "".join(c if c.isprintable() or c in _JOINERS else " " for c in text)
    shown = " ".join(unicodedata.normalize("NFC", shown).split())
    parts = (_character(c) + "{}" * bool(_LIGATURE.match(shown, at)) for at, c in enumerate(shown))
    return re.sub(r"^-(?=\d)", "$-$", "".join(parts))


def stand_ins(latex: str) -> list[str]:
    """Commands that make pdfLaTeX print `[U+732B]` for a character that it lacks, and go on.

    They change nothing where a package has set the character up, nor in XeLaTeX and LuaLaTeX.
    """
    return [_STAND_IN % (c, ord(c)) for c in sorted(set(latex)) if not c.isascii()]


def _character(sign: str) -> str:
    if sign in _SIGNS or sign.isascii():
        return _SIGNS.get(sign, sign)
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if not (letter.isascii() and letter.isalpha() and set(marks) <= _ACCENTS.keys()):
        return sign
    if letter in "ij" and any(unicodedata.combining(mark) == _ABOVE for mark in marks):
        letter = f"\\{letter}"  # Without its dot.
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
    return f"{{{letter}}}"  # BibTeX takes this for one letter.
