"""No command writes one format under the suffix of another."""

from pathlib import Path

import pytest

import tca_asp as tca


@pytest.mark.parametrize(
    "line",
    [
        *(f"report empty.csv -o out.{suffix}" for suffix in ("pdf", "PDF", "md", "txt", "json")),
        *(f"facts empty.csv -o out.{suffix}" for suffix in ("pdf", "json", "csv")),
        *(f"concepts empty.csv -o out.{suffix}" for suffix in ("pdf", "cxt", "xml", "csv.gz")),
        "lattice empty.csv --count -o out.svg",
        "reducts empty.csv --count -o out.pdf",
        "associations empty.csv -o out.parquet",
        "explore example:mixed -o out.csv",
        "encodings copy oe out.pdf",
    ],
)
def test_a_wrong_suffix_is_refused_before_the_work(line, tca_command, file_of):
    file_of("", "empty.csv")
    result = tca_command(*line.split())
    (message,) = result.err.splitlines()
    assert result.status == 2 and line.split()[-1] in message
    assert ("for a PDF" in message) == line.startswith("report")
    assert not list(Path().glob("out.*"))


@pytest.mark.parametrize(
    "line",
    [
        *(f"facts example:mixed -o {name}" for name in ("out.lp", "out.txt", "out.asp", "out")),
        *(f"report example:cars -o {name}" for name in ("out.HTM", "out")),
    ],
)
def test_a_suffix_that_claims_no_other_format_is_taken(line, tca_command, tmp_path):
    *words, name = line.split()
    assert tca_command(*words, tmp_path / name).status == 0
    assert (tmp_path / name).read_text("utf-8")


def test_a_report_is_saved_only_as_html(tmp_path):
    with pytest.raises(tca.TcaError, match="for a PDF"):
        tca.build_report(tca.read_table("example:cars")).save(tmp_path / "out.pdf")
    assert not list(tmp_path.iterdir())
