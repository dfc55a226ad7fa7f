"""Check that the first lines of a file fit the way in which the user asked to read it."""

import csv
import re

_SEPARATORS = {",": "read_csv", ";": "read_csv2 or sep=';'", "\t": r"sep='\t'", "|": "sep='|'"}


def header_shortfall(
    lines: list[str], sep: str, quote: str, header: bool | None, skip: int
) -> tuple[list[str], int]:
    """The first line's fields, and by how many they fall short of the data's: 1 means row names."""
    rows = _split(lines, sep, quote)
    filled = [row for row in rows if any(map(str.strip, row))] or rows
    first, width = rows[0], max(map(len, filled[:5]))
    _refuse_other_separators(lines, rows, sep, quote)
    named = sum(map(bool, map(str.strip, first)))
    # A title has one field, padded or not. Over two columns it could also be the name of the second.
    title = named < width - 1 and (len(first) < width - 1 or named <= 1 or 2 * named < width)
    title |= len(first) < width and len(filled) > 2 and _looks_like_names(filled[1], filled[2:])
    title |= width == 2 and not first[-1].strip()
    if title and header is not False:
        raise ValueError(
            f"file starts with {lines[0][:60]!r}, which names {named} of {width} columns, so it looks "
            f"like a title or an empty row. Set skip, now {skip}, to the number of lines above the header."
        )
    if len(first) < width and header is False:
        return [*first, *[""] * (width - len(first))], 0
    return first, width - len(first)


def _split(lines: list[str], sep: str, quote: str) -> list[list[str]]:
    spaced = lines if sep else [line.replace("\t", " ").strip() for line in lines]
    rows = csv.reader(
        (f"{line}\n" for line in spaced),
        delimiter=sep or " ",
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=not sep,
    )
    return list(rows)


def _refuse_other_separators(lines: list[str], rows: list[list[str]], sep: str, quote: str) -> None:
    if re.fullmatch(r"\ufeff?sep=.", lines[0]):
        raise ValueError(f"file starts with Excel's hint {lines[0]!r}. Pass skip=1 and sep={lines[0][-1]!r}.")
    if len(rows[0]) > 1 and len({len(row) for row in rows}) == 1:
        return
    for other, way_out in _SEPARATORS.items():
        widths = {len(row) for row in _split(lines, other, quote)}
        if other != sep and len(widths) == 1 and min(widths) > len(rows[0]):
            raise ValueError(
                f"file is separated by {other!r}, not by {sep or 'blanks'!r}. Read it with {way_out}."
            )


def _looks_like_names(row: list[str], later: list[list[str]]) -> bool:
    """Whether some column is text in `row` and numbers in all the later ones."""
    number = re.compile(r"\s*[-+]?\d[\d.,]*\s*").fullmatch
    columns = zip(row, *later, strict=False)
    return any(re.match(r"(?!NA$)\s*[^\W\d]", name) and all(map(number, cells)) for name, *cells in columns)
