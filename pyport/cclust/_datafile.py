"""CClust's data file: whole numbers, one row on each line.

A kernel parses it, because pandas and numpy take longer to read such a file than k-modes takes to cluster it.
"""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.cclust._files import FilePath, reading

_BLOCK_CHARACTERS = 1 << 22
_MOST_DIGITS = 9
_FINE, _NOT_A_NUMBER, _MISSING, _RAGGED = range(4)
_NEWLINE, _BLANK, _TAB, _QUOTE, _MINUS, _ZERO = b'\n \t"-0'
_AS_TABLE = "For headers, text or other numbers, read the file with pandas and pass the DataFrame."


def read_integers(path: FilePath, argument: str) -> NDArray[np.int32]:
    """The numbers of a file, with a row for each line that has any."""
    blocks, lines_before, width, separator = [], 0, 0, _BLANK
    with reading(path, argument) as file:
        while text := file.read(_BLOCK_CHARACTERS):
            text += file.readline() + "\n"
            if not width:
                first_line = text.lstrip().partition("\n")[0].rstrip()
                separator = next((ord(mark) for mark in ";,|\t" if mark in first_line), _BLANK)
            characters = np.frombuffer(text.encode(), np.uint8)
            numbers = np.empty(len(characters) // 2, np.int32)
            problem, lines, count, width, found = _parse(characters, separator, width, numbers)
            if problem:
                line = text.split("\n", lines + 1)[lines]
                raise ValueError(_explain(argument, problem, lines_before + lines + 1, line, found, width))
            blocks.append(numbers[:count])
            lines_before += lines - 1
    if not width:
        raise ValueError(f"{argument} is empty. It needs one row of whole numbers on each line.")
    return (np.concatenate(blocks) if len(blocks) > 1 else blocks[0]).reshape(-1, width)


def _explain(argument: str, problem: int, number: int, line: str, found: int, width: int) -> str:
    where = f"line {number} ({line[:60] + '...' * (len(line) > 60)!r})"
    if problem == _RAGGED:
        return (
            f"{argument} has {found} value(s) on {where}, but {width} on the lines before it. "
            "Give every row a value in every column."
        )
    if problem == _MISSING:
        return (
            f"{argument} has a missing value in column {found + 1} of {where}. "
            f"Drop the row, or give missing values a number of their own. {_AS_TABLE}"
        )
    return (
        f"{argument} has something other than a whole number of up to {_MOST_DIGITS} digits on {where}. "
        f"Give missing values a number of their own, and save the file as UTF-8. {_AS_TABLE}"
    )


@kernel
def _parse(
    characters: NDArray[np.uint8], separator: int, width: int, numbers: NDArray[np.int32]
) -> tuple[int, int, int, int, int]:
    """Fill `numbers`. Returns the problem, the whole lines and numbers read, the width, and a column."""
    lines = count = found = separators = value = digits = 0
    negative = False
    for character in characters:
        if _ZERO <= character <= _ZERO + 9:
            value = 10 * value + (character - _ZERO)
            digits += 1
            continue
        if digits:
            if digits > _MOST_DIGITS or character == _MINUS:
                return _NOT_A_NUMBER, lines, count, width, found
            if separator != _BLANK and separators != found:
                return _MISSING if separators > found else _NOT_A_NUMBER, lines, count, width, found
            numbers[count] = -value if negative else value
            count, found, value, digits, negative = count + 1, found + 1, 0, 0, False
        elif negative:
            return _NOT_A_NUMBER, lines, count, width, found
        if character == separator:
            separators += 1
        elif character == _NEWLINE:
            if found and width and found != width:
                return _RAGGED, lines, count, width, found
            lines, width, found, separators = lines + 1, max(width, found), 0, 0
        elif character == _MINUS:
            negative = True
        elif character != _BLANK and character != _TAB and character != _QUOTE:
            return _NOT_A_NUMBER, lines, count, width, found
    return _FINE, lines, count, width, found
