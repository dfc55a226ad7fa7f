"""The order of text in R under an English locale, which is the same for pyport on every machine."""

import unicodedata

# Blanks, punctuation and symbols come before digits, and digits before letters.
_MARKS = {
    mark: rank for rank, mark in enumerate("\t\n\v\f\r _-–—,;:!¡?¿.'‘’\"“”«»()[]{}§@*/\\&#%`^°+±÷×<=>|~")
}
_CURRENCIES = {sign: rank for rank, sign in enumerate("¢$£¥€")}
# Letters that Unicode does not decompose, as the letters that they sort with and an accent.
_STROKED = str.maketrans(
    {"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "ð": "d\u036f", "æ": "a\u036fe", "œ": "o\u036fe"}
)
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
_KATAKANA, _TO_HIRAGANA = range(0x30A1, 0x30F7), 0x60


class _Weights(dict[int, str]):
    """A table for ``str.translate`` that weighs each character when it first meets it."""

    def __init__(self, level: int) -> None:
        self.level = level

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _weights(chr(code))[self.level])


_BY_LETTER, _BY_ACCENT, _BY_CASE = map(_Weights, range(3))


def collation_key(text: str) -> tuple[str, str, str, str]:
    """Sort by letters first, then by accents, then with lower case first: ``a < A < á < B < c``."""
    return text.translate(_BY_LETTER), text.translate(_BY_ACCENT), text.translate(_BY_CASE), text


def _weights(original: str) -> tuple[str, str, str]:
    """One character's share of each part of the key, with characters standing for numbers."""
    letters = accents = capitals = ""
    for character in _decomposed(original):
        if unicodedata.combining(character):
            accents += chr(_ACCENTS.find(character) + 1 or ord(character))
        else:
            letters += "".join(map(chr, _rank(character)))
            accents += chr(0)
            capitals += chr(original.isupper())
    return letters, accents, capitals


def _decomposed(character: str) -> str:
    # Cyrillic short i is a letter of its own, not an accented one.
    folded = character.casefold().translate(_STROKED)
    return folded if folded == "й" else unicodedata.normalize("NFKD", folded)


def _rank(character: str) -> tuple[int, int]:
    code = ord(character)
    if character in _MARKS:
        return 0, _MARKS[character]
    if character in _CURRENCIES:
        return 2, _CURRENCIES[character]
    if not character.isalnum():
        return 1, code
    return 3, code - _TO_HIRAGANA if code in _KATAKANA else code
