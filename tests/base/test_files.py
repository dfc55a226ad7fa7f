import gzip
import io

import pandas as pd
import pytest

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
