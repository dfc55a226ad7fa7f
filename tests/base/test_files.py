import csv
import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport.base import load, read_csv, read_csv2, read_table, readRDS
from pyport.rbridge._session import shared_session

CLEAN = "town,age,n\nKöln,41.5,3\nUlm,39,4\nBonn,40,5\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN + ",,\n\n",
        CLEAN.replace(",3\n", ", 3 \n"),
    ],
)
def test_ordinary_forms_give_the_clean_table(tmp_path, content):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(content.encode()))
    for file in tmp_path / "a.csv.gz", io.BytesIO(content.encode()):
        table = read_csv(file)
        assert table.to_dict("list") == {
            "town": ["Köln", "Ulm", "Bonn"],
            "age": [41.5, 39, 40],
            "n": [3, 4, 5],
        }


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_csv2, CLEAN, "separated by ','"),
        (read_table, CLEAN, "separated by ','"),
        (read_csv, CLEAN.replace(",", "\t"), r"separated by '\\t'"),
        (read_csv2, CLEAN.replace(",", ";"), "decimal mark '.'.* 'age'"),
        (read_csv, "Towns\n" + CLEAN, "looks like a title"),
        (read_csv, "Towns\ntown,n\nUlm,1\nBonn,2\n", "looks like a title"),
        (read_csv, "Towns, 2024\n" + CLEAN, "looks like a title"),
        (read_csv, "sep=,\n" + CLEAN, "Excel's hint"),
        (read_csv, CLEAN * 3 + "a,b,c,d\n", "line 13"),
        (read_csv, 'n,m\n"1,200.5",1\n', "thousands separator"),
        (read_table, "1 2\n3\n", "data row 2"),
        (read_csv, "", "no lines"),
        (read_csv, "x,y\na,1\nb,2,3\n", "Expected 2 fields in line 3, saw 3"),
        (read_csv, '\nx,y\r\n"a\nb",1\r\n' + "c,1\r\n" * 5 + "b,2,3", "line 10"),
        (read_csv, 'x,y\n1,"open\n2,b\n', "EOF inside string"),
        (read_csv, "x\0,\0y\0\n\0", "utf-16"),
        (read_table, "  # towns\n1 2\n", "indented comment"),
        (read_csv, 'id,town\n1, "Ulm, Donau"\n', "strip_white=True"),
        (read_table, "'New York' 2\n'San Diego' 4\n", "single quotes, such as 'New York'"),
        (read_table, "town\tn\nNew York\t2\nUlm\t3\n", r"separated by '\\t'"),
    ],
)
def test_a_misread_is_named(reader, content, message):
    with pytest.raises(ValueError, match=message):
        reader(text=content)


def test_the_way_out_reads_quoted_fields():
    assert read_csv(text='"id", "town"\n1, "Ulm, Donau"', strip_white=True).loc[1, "town"] == "Ulm, Donau"
    assert read_table(text="'New York' 2", quote="'").loc[1, "V1"] == "New York"
    assert read_table(text="\"a 'b' c\" O'Hara d'Or").loc[1].tolist() == ["a 'b' c", "O'Hara", "d'Or"]


def test_empty_columns_on_the_right_are_no_title():
    table = read_csv(text=CLEAN.replace("\n", ",,,,,\n"))
    assert list(table.columns) == ["town", "age", "n", "X", "X.1", "X.2", "X.3", "X.4"]
    assert table["n"].tolist() == [3, 4, 5]
    with pytest.raises(ValueError, match="looks like a title"):
        read_csv(text=("Towns,,\n" + CLEAN).replace("\n", ",,,,,\n"))


def test_pandas_header_0_is_refused():
    with pytest.raises(ValueError, match="True or False"):
        read_csv(text=CLEAN, header=0)


def test_another_encoding_is_named():
    with pytest.raises(ValueError, match="fileEncoding 'western'"):
        read_csv(io.BytesIO(CLEAN.encode()), fileEncoding="western")
    with pytest.raises(ValueError, match="fileEncoding"):
        read_csv(io.BytesIO(CLEAN.encode("cp1252")))
    assert read_csv(io.BytesIO(CLEAN.encode("cp1252")), fileEncoding="cp1252").loc[1, "town"] == "Köln"


def test_r_files_keep_dates_order_and_repeated_names(tmp_path, live_r):
    code = """table <- data.frame(day = as.Date("2020-01-02"), size = ordered("s", c("s", "l")))
              table$both <- cbind(a = 1, b = 2)
              saveRDS(list(table = table, twice = list(a = 1, a = 2)), path)"""
    shared_session().run(code, {"path": tmp_path / "x.rds"}).unwrap()
    found = readRDS(tmp_path / "x.rds")
    assert found["table"].loc[1].to_dict() == {
        "day": pd.Timestamp("2020-01-02"),
        "size": "s",
        "both.a": 1,
        "both.b": 2,
    }
    assert found["table"]["size"].dtype == pd.CategoricalDtype(["s", "l"], ordered=True)
    assert found["twice"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="Read it with readRDS"):
        load(tmp_path / "x.rds")


def test_a_text_file_is_not_an_r_file(tmp_path):
    (tmp_path / "x.rds").write_text(CLEAN, "utf-8")
    with pytest.raises(ValueError, match="not a complete R data file"):
        readRDS(tmp_path / "x.rds")


def test_a_quote_escaped_by_write_table_is_not_misread():
    with pytest.raises(ValueError, match="quote behind a backslash"):
        read_table(text='"a" "b"\n"1" "x\\"y" 2')
    assert read_table(text='a b\n1 "C:\\data" 2')["a"].tolist() == ["C:\\data"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.from_regex(r"[-+]?([0-9]{1,21}\.?[0-9]{0,21}|\.[0-9]{1,25})([eE][-+]?[0-9]{1,3})?", fullmatch=True)
    )
)
def test_each_number_is_the_nearest_float(words):
    words += [
        "9007199254740993",
        "9007199254740.993",
        "1e22",
        "1e23",
        "1e-23",
        "-Inf",
        "infinity",
        "4.9e-324",
    ]
    assert read_csv(text="\n".join(["x", *words]))["x"].tolist() == list(map(float, words))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text('ab,"\r\n é日#'), min_size=1), st.sampled_from(["\n", "\r\n", "\r"]))
def test_any_quoted_text_comes_back(words, newline):
    # The first lines are plain, so that the checks of the layout have nothing to say.
    words, file = ["plain"] * 30 + words, io.StringIO(newline="")
    csv.writer(file, lineterminator=newline, quoting=csv.QUOTE_NONNUMERIC).writerows(enumerate(words))
    assert read_csv(text=file.getvalue(), header=False)["V2"].tolist() == words


@pytest.mark.parametrize("word", ["1e", "1e+", ".", "-", "1.2.3x", "--1", "+T", "true", "in", "1_0", "T"])
def test_what_is_nearly_a_number_is_text(word):
    assert read_csv(text=f"x\n1\n{word}")["x"].tolist() == ["1", word]


def test_every_kind_of_blank_around_a_number_is_dropped():
    blanks = [blank for blank in map(chr, range(sys.maxunicode)) if blank.isspace()]
    table = read_csv(text="x\n" + "\n".join(f'"{blank}999999999999999999{blank}"' for blank in blanks))
    assert table["x"].tolist() == [10**18 - 1] * len(blanks)


def test_marks_need_not_be_ascii():
    table = read_csv(text='x§y\n1·5§"a§b·\x01"', sep="§", dec="·")
    assert table.to_dict("list") == {"x": [1.5], "y": ["a§b·\x01"]}


def test_an_empty_row_of_tabs_above_the_header_is_passed_over():
    table = read_table(text="\t\nx\ty\n1\t2", sep="\t", header=True)
    assert table.to_dict("list") == {"x": [1], "y": [2]}


def test_nrows_reads_only_the_start():
    rows = "".join(f'{row},"a\nb"\n' for row in range(20_000))
    table = read_csv(io.BytesIO(f"n,text\n{rows}".encode() + b"\xff"), nrows=500)
    assert table["n"].tolist() == list(range(500))
    assert set(table["text"]) == {"a\nb"}


def written_by_r(path, code):
    shared_session().run(f"{code}; NULL", {"path": path}).unwrap()
    return path


@pytest.mark.parametrize(
    "writer",
    [
        "saveRDS(x, path)",
        "saveRDS(x, path, version = 2, compress = 'bzip2')",
        "saveRDS(x, path, ascii = TRUE, compress = 'xz')",
        "writeBin(serialize(x, NULL, xdr = FALSE), path)",
    ],
)
def test_every_spelling_of_an_r_file_gives_the_same_values(tmp_path, live_r, writer):
    code = r"""
        words <- c("a?\\\n'", "", NA, "NA", "\u65e5", iconv("K\u00f6ln", "UTF-8", "latin1"))
        held <- new.env(); held$self <- held; held$unread <- list(1i, as.raw(1))
        delayedAssign("p", 1, held, held)
        code <- compiler::cmpfun(function(x, ...) { g <- function(y) y ~ x; for (i in x) g(i) })
        x <- list(
          passed = list(held, code, sum, asNamespace("stats"), expression(a), new("externalptr"), held),
          fit = glm(am ~ wt, binomial, mtcars), slots = setClass("P", list(a = "numeric", b = "ANY"))(a = 1),
          few = words, many = data.frame(word = rep(words, 200), id = paste0("\u00e9", 1:1200)),
          down = 2:-2, real = as.numeric(1:3), sorted = sort(c(b = 2, a = 1)),
          integers = as.character(c(100000L, NA)), doubles = as.character(c(1e5, 1 / 3, 120, NA, NaN, -Inf))
        )"""
    found = readRDS(written_by_r(tmp_path / "x.rds", f"{code}; {writer}"))
    words = ["a?\\\n'", "", None, "NA", "日", "Köln"]
    assert found["passed"] == ["<env>", "<clo>", "<builtin>", "<namespace>", "<expr>", "<extptr>", "<env>"]
    assert (found["fit"]["formula"], found["fit"]["df.residual"]) == ("<lang>", 30)
    assert found["slots"] == {"a": 1, "b": None}
    assert found["few"].tolist() == words
    many = {"word": words * 200, "id": [f"é{row}" for row in range(1, 1201)]}
    pd.testing.assert_frame_equal(found["many"], pd.DataFrame(many, pd.RangeIndex(1, 1201)))
    assert (found["down"].tolist(), found["real"].tolist()) == ([2, 1, 0, -1, -2], [1, 2, 3])
    assert list(found["sorted"].items()) == [("a", 1), ("b", 2)]
    assert found["integers"].tolist() == ["100000", None]
    assert found["doubles"].tolist() == ["1e+05", "0.333333333333333", "120", None, "NaN", "-Inf"]


def test_r_files_that_hold_nothing_or_too_much(tmp_path, live_r):
    assert load(written_by_r(tmp_path / "x", "suppressWarnings(save(list = character(), file = path))")) == {}
    with pytest.raises(ValueError, match="Read it with load"):
        readRDS(tmp_path / "x")
    with pytest.raises(ValueError, match="holds complex or raw"):
        readRDS(written_by_r(tmp_path / "x", "saveRDS(list(1i), path)"))


def integers(*values):
    return np.array(values, ">i4").tobytes()


def text_vector(count, last=b"\xe9", length=1):
    """A file from a session in CP1252, whose strings are not marked with an encoding."""
    header = b"X\n" + integers(3, 0x40503, 0x30500, 6) + b"CP1252" + integers(16, count)
    return header + (integers(9, 1) + b"a") * (count - 1) + integers(9, length) + last


@pytest.mark.parametrize("count", [2, 2000])
def test_unmarked_text_is_in_the_encoding_of_its_session(tmp_path, count):
    (tmp_path / "x").write_bytes(text_vector(count))
    assert readRDS(tmp_path / "x").tolist() == ["a"] * (count - 1) + ["é"]


@pytest.mark.parametrize("count", [2, 2000])
def test_a_damaged_r_file_is_refused(tmp_path, count):
    whole = text_vector(count)
    damaged = [whole[:size] for size in [*range(40), *range(len(whole) - 12, len(whole))]]
    damaged += [text_vector(count, length=length) for length in (2, 2**31 - 1, -2, -(2**31))]
    damaged += [whole[:24] + integers(kind, 2**31 - 1) + whole[32:] for kind in (13, 14, 16, 19, 99, 255)]
    for content in *damaged, whole + b"more", gzip.compress(whole)[:-9]:
        (tmp_path / "x").write_bytes(content)
        with pytest.raises(ValueError, match="not a complete R data file"):
            readRDS(tmp_path / "x")


@pytest.mark.parametrize("sep", [",", "\t", ""])
def test_a_short_row_needs_fill_as_in_r(sep):
    text = "a b c\n1 2 3\n4 5\n".replace(" ", sep or " ")
    with pytest.raises(ValueError, match=r"under 3 fields in data row 2.*fill=True"):
        read_table(text=text, sep=sep, header=True)
    assert read_table(text=text, sep=sep, header=True, fill=True)["c"].isna().tolist() == [False, True]
