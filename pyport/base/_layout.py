"""Check that the first lines of a file fit the way in which the user asked to read it."""

import csv
import re

_SEPARATORS = {",": "read_csv", ";": "read_csv2 or sep=';'", "\t": r"sep='\t'", "|": "sep='|'"}


def header_shortfall(
    lines: list[str], sep: str, quote: str, header: bool | None, skip: int, strip_white: bool
) -> tuple[list[str], int]:
    """The first line's fields, and by how many they fall short of the data's: 1 means row names."""
    if not lines[0].strip(" " if sep else " \t"):
        raise ValueError(f"file starts with an indented comment. Set skip, now {skip}, to pass over it.")
    rows = _split(lines, sep, quote, strip_white)
    filled = [row for row in rows if any(map(str.strip, row))] or rows
    first, width = rows[0], max(map(len, filled[:5]))
    _refuse_other_separators(lines, rows, sep, quote)
    _refuse_unread_quotes(lines, rows, sep, quote)
    # Between blanks an empty field is quoted, and so is no padding.
    named = sum(map(bool, map(str.strip, first))) if sep else len(first)
    # Spreadsheets pad every row with the empty columns that were once formatted.
    used = max(max((n for n, cell in enumerate(row, 1) if cell.strip()), default=0) for row in filled[:5])
    # A title has one field, padded or not. Over two columns it could also be the name of the second.
    title = named < used - 1 and (len(first) < used - 1 or named <= 1 or 2 * named < used)
    title |= len(first) < width - 1
    title |= len(first) < width and len(filled) > 2 and _looks_like_names(filled[1], filled[2:])
    title |= used == width == 2 and bool(sep) and not first[-1].strip()
    if title and header is not False:
        raise ValueError(
            f"file starts with {lines[0][:60]!r}, which names {named} of {width} columns, so it looks "
            f"like a title or an empty row. Set skip, now {skip}, to the number of lines above the header."
        )
    if len(first) < width and header is False:
        return [*first, *[""] * (width - len(first))], 0
    # Rows have names only if the first has one. Otherwise a longer row is a fault, which the reader names.
    return first, int(len(first) < width == len(filled[:2][-1]))


def _split(lines: list[str], sep: str, quote: str, strip_white: bool = False) -> list[list[str]]:
    spaced = lines if sep else [line.replace("\t", " ").strip(" ") for line in lines]
    rows = csv.reader(
        (f"{line}\n" for line in spaced),
        delimiter=sep or " ",
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=strip_white or not sep,
    )
    return list(rows)


def _refuse_other_separators(lines: list[str], rows: list[list[str]], sep: str, quote: str) -> None:
    if re.fullmatch(r"\ufeff?sep=.", lines[0]):
        raise ValueError(f"file starts with Excel's hint {lines[0]!r}. Pass skip=1 and sep={lines[0][-1]!r}.")
    if len(rows[0]) > 1 and len({len(row) for row in rows}) == 1:
        return
    for other, way_out in _SEPARATORS.items():
        widths = {len(row) for row in _split(lines, other, quote)}
        # Blanks inside tab-separated fields make only the data rows too wide.
        enough = max(2, len(rows[0]) + (bool(sep) or other != "\t"))
        if other != sep and len(widths) == 1 and min(widths) >= enough:
            raise ValueError(
                f"file is separated by {other!r}, not by {sep or 'blanks'!r}. Read it with {way_out}."
            )


def _refuse_unread_quotes(lines: list[str], rows: list[list[str]], sep: str, quote: str) -> None:
    """R also opens a quotation after blanks and, between blanks, with an apostrophe. pandas does not."""
    text = "\n".join(lines)
    if not sep and quote == '"' and "'" in text:
        for line in lines:
            if found := re.search(r"(?<!\S)'[^']*'(?!\S)", re.sub('"[^"]*"', '""', line)):
                raise ValueError(
                    f'file has text in single quotes, such as {found[0]}. Pass quote="\'" or, to keep '
                    "the apostrophes, quote=''."
                )
    if not sep or f" {quote}" not in text:
        return
    trimmed = _split(lines, sep, quote, strip_white=True)
    if [list(map(str.strip, row)) for row in rows] != [list(map(str.strip, row)) for row in trimmed]:
        raise ValueError("file has blanks between a separator and a quoted field. Pass strip_white=True.")


def _looks_like_names(row: list[str], later: list[list[str]]) -> bool:
    """Whether some column is text in `row` and numbers in all the later ones."""
    number = re.compile(r"\s*[-+]?\d[\d.,]*\s*").fullmatch
    columns = zip(row, *later, strict=False)
    return any(re.match(r"(?!NA$)\s*[^\W\d]", name) and all(map(number, cells)) for name, *cells in columns)
