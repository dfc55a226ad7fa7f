import gzip

import pytest

from pyport.cclust import _datafile, _reads, kmodes, read_fasta, read_fastq

FASTQ = "@one first\nACGTN\n+\n@I5#!\n@two\nTTGCA\n+two\n+IIII\n"
FASTA = ">one first\nACGTN\n>two\nTTGCA\n"
SPELLINGS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "trailing blanks": lambda text: text.replace("\n", " \n"),
    "no last line end": str.rstrip,
}


@pytest.fixture
def save(tmp_path):
    def write(text, name="data"):
        (tmp_path / name).write_bytes(
            gzip.compress(text.encode()) if ".gz" in name.lower() else text.encode()
        )
        return tmp_path / name

    return write


@pytest.fixture(autouse=True, params=["whole", "in pieces"])
def _pieces(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(_datafile, "_BLOCK_CHARACTERS", 3)
        monkeypatch.setattr(_reads, "_RECORDS_AT_ONCE", 1)


@pytest.mark.parametrize("name", ["data.txt", "DATA.GZ"])
@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=list(SPELLINGS))
def test_files_as_they_are_saved(save, spell, name):
    found = read_fastq(save(spell(FASTQ), name)).to_frame()
    assert found.reset_index().to_numpy().tolist() == [
        ["one first", "ACGTN", "@I5#!"],
        ["two", "TTGCA", "+IIII"],
    ]
    assert read_fasta(save(spell(FASTA), name)).reads.tolist() == [list("ACGTN"), list("TTGCA")]
    assert kmodes(1, save(spell("1 300 -2\n0 5 7\n"), name)).data.tolist() == [[1, 300, -2], [0, 5, 7]]


def test_wrapped_lower_case_and_rna(save):
    found = read_fastq(save("@one\nacg\nun\n+\nII5\n@!\n"))
    assert (found.reads.tolist(), found.quality.tolist()) == ([list("ACGTN")], [[73, 73, 53, 64, 33]])
    assert read_fasta(save(">one\nac\nu-\n")).reads.tolist() == [list("ACT-")]


@pytest.mark.parametrize(
    "text", ["1\t2\n3\t4", "  1   2\n3 4", "1,2\n,\n3, 4", "1;2;\n3;4;", '"1","2"\n"3","4"', "1|2\n3|4"]
)
def test_separators(save, text):
    assert kmodes(1, save(text)).data.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n\n3\n", r"1 value\(s\) on line 3 \('3'\), but 2"),
        ("1 2\n3 4\n5 6 7\n", r"3 value\(s\) on line 3"),
        ("1 2\n3 NA\n", r"whole number .* line 2 \('3 NA'\)"),
        ("1,2,3\n3,,4\n", "missing value in column 2 of line 2"),
        ("1\t2\t\t3\n3\t\t4\t5\n", "missing value in column 3 of line 1"),
        ("a b\n1 2\n", "line 1 .* pass the DataFrame"),
        ("1.5 2\n", "whole number"),
        ("1,5 2,5\n", "whole number"),
        ("1,5;2,5\n", "whole number"),
        ("1-2 3\n", "whole number"),
        ("1 - 3\n", "whole number"),
        ("4294967296 1\n", "up to 9 digits"),
        ("\n\n", "is empty"),
    ],
)
def test_bad_data_files(save, text, message):
    with pytest.raises(ValueError, match=message):
        kmodes(1, save(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((FASTQ[:-cut], "cut short or damaged in record 2, after 'one first'") for cut in (2, 7, 12, 19)),
        (FASTQ + "@three\nAC\n+\nII\n", r"record 3 \('three'\) has 2 bases, and those before it 5"),
        (FASTQ.replace("TTGCA", "TTéCA"), "'é', which is not a nucleotide symbol, at position 3 of record 2"),
        (FASTQ.replace("+IIII", "+I II"), "not a quality symbol, at position 3 of record 2"),
        ("@one\n\n+\n\n", "no bases in record 1"),
        ("\nMy reads\n" + FASTQ, r"line 2 \('My reads'\)"),
        (FASTA, "read_fasta"),
        ("", "is empty"),
    ],
)
def test_bad_reads(save, text, message):
    with pytest.raises(ValueError, match=message):
        read_fastq(save(text))


def test_missing_and_broken_files(save, tmp_path):
    with pytest.raises(FileNotFoundError, match="datafile names"):
        read_fasta(tmp_path / "absent.fasta")
    path = save(FASTQ, "reads.fastq.gz")
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(ValueError, match="not a whole gzip file"):
        read_fastq(path)
