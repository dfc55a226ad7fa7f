"""The readers of delimited text. Both sides get the text as a value."""

import numpy as np
import pandas as pd

from parity.case import Case, Fault, Raises, Random
from pyport.base import read_csv, read_csv2, read_table

READERS = {"read.csv": read_csv, "read.csv2": read_csv2, "read.table": read_table}
SURVEY = 'id,mean age,2nd,ok,note,id,\nb,41.5,1,T,"x, ""y""",7,\nB,NA,,FALSE,,8,\na,1e3,3,NA,NA,9,\n'

_RARE = "rarely used; see `read_table` for what is there"
EXCUSED = {
    "utils::read.table": {
        "header": "None, which like R's missing argument looks at the first line",
        "quote": "one character, the double quote, so that apostrophes in text stay text",
        "fill": "False, which is what R's default comes to",
        **dict.fromkeys(
            [
                "numerals",
                "as.is",
                "tryLogical",
                "blank.lines.skip",
                "allowEscapes",
                "flush",
                "encoding",
                "skipNul",
            ],
            _RARE,
        ),
    },
    "base::readRDS": {"refhook": "it serves R's reference objects, which have no counterpart"},
    "base::load": dict.fromkeys(["envir", "verbose"], "the objects are returned as a dict"),
}


def arguments(reader, text, options):
    return {
        "r": f"names(options) <- chartr('_', '.', names(options)); "
        f"do.call({reader}, c(list(text = text), options))",
        "python": lambda text, options: READERS[reader](text=text, **options),
        "inputs": {"text": text, "options": options},
    }


def reading(name, reader, text, **options):
    return Case(f"utils/{reader}/{name}", **arguments(reader, text, options))


def refusal(name, text, in_r, r_shows, message):
    return Fault(
        f"utils/read.csv/{name}",
        in_r=in_r,
        in_pyport="An error names the cause and the argument that mends it.",
        r_shows=r_shows,
        right=Raises(message),
        **arguments("read.csv", text, {}),
    )


CASES = [
    reading("defaults", "read.csv", SURVEY),
    reading("factors", "read.csv", SURVEY, stringsAsFactors=True, na_strings=["NA", ""]),
    reading("row-names", "read.csv", SURVEY, row_names=1, nrows=2),
    reading("short-header", "read.csv", "x,y\nr1,1,2\nr2,3,4"),
    reading("short-rows", "read.csv", "x,y,z\n1,2,a\n3"),
    reading(
        "skip", "read.csv", "A title\n\nx y,é\n 1 , a \n2,b", skip=2, check_names=False, strip_white=True
    ),
    reading("classes", "read.csv", "zip,n\n007,1\n010,2", colClasses=["character", "numeric"]),
    reading("no-header", "read.csv", "1,a\n2,b", header=False, col_names=["n", "n"]),
    reading("commas", "read.csv2", "x;y\n1,5;a,b\n-,25;c"),
    reading("blanks", "read.table", '# note\n1  "a b"\t2.5\n\n2 c NA # more'),
    reading("written-by-r", "read.table", '"x" "y"\n"r1" 1 "a"\n"r2" 2 "b"'),
    reading("quoted-empty", "read.table", 'a "" ""\n"" "" ""\n""\nb 2 c'),
    reading("quoted-empty-first", "read.table", '1 ""\n2 3'),
    reading("quoted-hash", "read.table", '"a#b" "c"# note\n"#1" d'),
    reading("skipped-quote", "read.csv", '"A title\nx,y\n1,2', skip=1),
    reading("tabs", "read.table", "x\ty\n1\ta b\n\tc", header=True, sep="\t"),
    refusal(
        "semicolons",
        "x;y\n1,5;2\n2,5;3",
        "A file with semicolons is read as one column, and decimal commas then make row names.",
        lambda table: table.shape == (2, 1),
        "separated by ';'",
    ),
    refusal(
        "decimal-commas",
        'x,y\n"1,5",2\n"2,5",3',
        "Numbers with the other decimal mark become text.",
        lambda table: list(table["x"]) == ["1,5", "2,5"],
        "decimal mark ','.* 'x'",
    ),
    refusal(
        "title",
        "Survey 2024,,\nx,y,z\n1,2,3",
        "A title above the header becomes the header, and every column becomes text.",
        lambda table: table.columns[0] == "Survey.2024",
        "looks like a title",
    ),
    Fault(
        "utils/read.csv/blank-before-NA",
        in_r="A blank before `NA`, as typed after a comma, turns a column of numbers into text.",
        in_pyport="It is a missing number.",
        r_shows=lambda table: list(table["y"]) == [" 2", " NA"],
        right="read.csv(text = text, strip.white = TRUE)",
        **arguments("read.csv", "x, y\n1, 2\n3, NA", {}),
    ),
    Fault(
        "utils/read.csv/empty-rows",
        in_r="A spreadsheet's empty rows, which hold only separators, become rows of missing values.",
        in_pyport="They are left out, like blank lines.",
        r_shows=lambda table: len(table) == 3,
        right="read.csv(text = 'x,y\\n1,2\\n3,4')",
        **arguments("read.csv", "x,y\n1,2\n,\n3,4", {}),
    ),
]


def random_file(reader):
    def make(rng):
        size = rng.randint(3, 40)
        words = ["a", "B c", 'say "so"', "x,y;z", "é日本", "<b>", "it's", "#1", "two\nlines"]
        kinds = [
            rng.randn(size) * 10.0 ** rng.randint(-9, 9),
            rng.randint(-9, 9, size),
            rng.choice(["T", "FALSE"], size),
        ]
        kinds.append(rng.choice(words if reader != "read.table" else ["a", "B c", "é日本"], size))
        columns = [
            pd.Series(kinds[kind], dtype=object).mask(rng.rand(size) < 0.1) for kind in rng.randint(4, size=4)
        ]
        table = pd.concat([pd.Series(np.arange(size)), *columns], axis=1)
        table.columns = rng.choice(["a", "a b", "a.b", "1", "_x", "if", "é", "a-b", "X1"], 5)
        sep, dec = {"read.csv": ",.", "read.csv2": ";,", "read.table": " ."}[reader]
        spelt = table.map(lambda cell: str(cell).replace(".", dec), "ignore")
        text = spelt.to_csv(sep=sep, na_rep="NA", index=False)
        return reading("random", reader, text, header=True, stringsAsFactors=rng.rand() < 0.5)

    return Random(f"utils/{reader}", make, quick=15)


RANDOM = [random_file(reader) for reader in READERS]
