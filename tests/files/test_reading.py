import io
import zipfile

import numpy as np
import openpyxl
import pytest
from support import AWKWARD

import tca_asp as tca
from tca_asp.base import limits

CLEAN = """name,size,colour,flies,class
robin,1.5,red,X,bird
dog,20.25,brown,,mammal
bat,0.5,brown,X,mammal
"""
CROSSES = ",a,b,c\np,X,,X\nq,,X,\nr,X,X,\n"


def content(context):
    return context.objects, context.attributes, context.has.tolist(), context.unknown.tolist()


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("20.25", '"20,25"')
    .replace("0.5", '"0,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "title": "Animals, 2026\n\n" + CLEAN,
    "padded title": "Animals,,,,\n,,,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("dog", "\n,,,,\ndog") + ",,,,\n\n",
    "trailing columns": each_line(CLEAN, lambda line: line + ",,"),
    "trailing separator on rows": CLEAN.replace("bird\n", "bird,\n").replace(
        "mammal\n", "mammal,\n"
    ),
    "leading column": each_line(CLEAN, lambda line: "," + line),
    "spaces": CLEAN.replace(",", " , "),
    "quotes and spaces": each_line(
        CLEAN, lambda line: " , ".join(f'"{cell}"' for cell in line.split(","))
    ),
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "markdown table with single dashes": "".join(
        f"|{line.replace(',', '|')}|\n" + (at == 0) * ("|-" * (line.count(",") + 1) + "|\n")
        for at, line in enumerate(CLEAN.splitlines())
    ),
    "markdown table": each_line(CLEAN, lambda line: f"| {line.replace(',', ' | ')} |").replace(
        "|\n", "|\n|---|:--|---|---|---|\n", 1
    ),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "spaces between fields": CLEAN.replace(",,", ',"",').replace(",", "  "),
    "some full-width commas": CLEAN.replace(",b", "，b"),
    "header one short": CLEAN.removeprefix("name,"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(form, file_of):
    wanted = content(tca.read_context(file_of(CLEAN, "clean.csv")))
    assert content(tca.read_context(file_of(SAVED[form]))) == wanted
    assert wanted[0] == ("robin", "dog", "bat") and "flies" in wanted[1]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        *((yes, "") for yes in ["x", "×", "✓", "1", "1.0", "true", "TRUE", "yes", "y"]),
        ("1", "0"),
        ("1.0", "0.0"),
        ("TRUE", "FALSE"),
        ("y", "n"),
        ("X", "."),
        ("X", "-"),
    ],
)
def test_every_spelling_of_a_cross(yes, no, file_of):
    text = f",a,b,c\np,{yes},{no},{yes}\nq,{no},{yes},{no}\nr,{yes},{yes},{no}\n"
    assert content(tca.read_context(file_of(text))) == content(
        tca.read_context(file_of(CROSSES, "clean.csv"))
    )


def test_a_title_above_two_columns(file_of):
    assert tca.read_table(file_of("Title\n\na,d\np,A\np,B\n")).attributes == ("a",)


def test_a_cross_table_may_leave_out_trailing_blanks_and_have_empty_objects(file_of):
    assert tca.read_context(file_of(",a,b\np,X\nq,,X\n")).has.tolist() == [
        [True, False],
        [False, True],
    ]
    assert tca.read_context(file_of("a,b\nX,\n,\n,X\n")).shape == (3, 2)


@pytest.mark.parametrize(
    ("name", "charset"),
    [
        ("会飞,有羽毛", "gbk"),
        ("會飛,有羽毛", "big5"),
        ("température élevée,été à Nîmes", "cp1252"),
        ("летает,плавает", "cp1251"),
    ],
)
def test_code_pages(name, charset, file_of):
    path = file_of(f",{name}\np,X,\nq,,X\n".encode(charset))
    assert (
        tca.read_context(path).attributes
        == tca.read_context(path, charset=charset).attributes
        == tuple(name.split(","))
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "a,b,d\np,q,A\np,B\n", "line 3 has 2 fields"),
        ("t.csv", "a,b,d\np,q,A\np,q,B,r\nq,q,A\n", "line 3 has 4 fields"),
        ("t.csv", 'a,d\np,"A\nq,B\n', "line 2 opens a quote"),
        ("t.csv", 'a,d\n"1,234",A\n"2,500",B\n', "decimal="),
        ("t.csv", "a,d\n1.5,A\n2.5,B\n3.5,A\nn.a.,B\n", "na='n.a.'"),
        ("t.csv", "p,u,A\nq,u,A\np,v,B\n", "line 1 .* header=False"),
        ("t.csv", "a,b\nu,X,\nv,,\n", "line 1: the header is one field short"),
        ("t.csv", "\n\n", "no table"),
        ("t.csv", "name,a,b\np,x,,\nq,x,x,check this\n", "line 1: the header is one field short"),
        ("t.csv", "pop;w\n1.200;1,5\n950;2,5\n", "'1.200' can be a fraction or thousands"),
        ("t.csv", "name,a\np,#DIV/0!\nq,1\n", "the error '#DIV/0!'"),
        ("t.csv", "who,n\np,1\nq,2\nTotal,3\n", "line 4 looks like a row of totals"),
        ("t.cxt", "B\n\n2\n2\n\ng\nh\na\nb\nX.\nXo\n", "line 11: a cell must be"),
        ("t.cxt", "B\n\n3\n2\n\ng\nh\na\nb\nX.\nX.\n", "announces 3 objects"),
        ("t.cxt", "B\n\n1000000000\n5\n\n", "past the limit"),
        ("t.arff", "@attribute a {p,q}\n@data\np\nr\n", "line 4: 'r' is not a declared value"),
        ("t.dat", "1 2 3\n3 x\n", "line 2"),
        ("t.cex", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DTD"),
        ("t.json", "[" * 100_000, "not JSON"),
        ("t.xlsx", "PK\3\4xl/", "not a readable"),
        ("t.csv", f"a,{'b' * 2000}\np,q\n", "past the limit of 1,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_and_ambiguous_files_name_the_place_and_the_cause(name, text, cause, file_of):
    with pytest.raises(tca.TcaError, match=f"{name}: .*{cause}"):
        tca.read_context(file_of(text, name))


@pytest.mark.parametrize("last", ["7.25", "", "*"])
def test_a_long_column_of_measurements(last, file_of):
    path = file_of(
        "x,d\n" + "".join(f"{n / 4},{'AB'[n >= 4000]}\n" for n in range(8000)) + f"{last},A\n"
    )
    column = tca.read_table(path).conditions[0]
    assert (column.schema.cuts, column.codes[-2:].tolist()) == (
        (999.9,),
        [1, {"": -2, "*": -1}.get(last, 0)],
    )


def test_cxt_as_other_tools_write_it(file_of):
    for start in [
        "B\n\n2\n2\n\n",
        "B\nA name\n2\n2\n\n",
        "B\n2024\n2\n2\n\n",
        "B\n2\n2\n\n",
        "B\r\n\r\n2\r\n2\r\n",
    ]:
        context = tca.read_context(file_of(start + "g\ng\ng\n7\nx?\n.X", "t.ctx"))
        assert content(context) == (
            ("g", "g"),
            ("g", "7"),
            [[True, False], [False, True]],
            [[False, True], [False, False]],
        )


def test_arff_quotes_comments_and_sparse_rows(file_of):
    text = """% about\n@RELATION 'a b'\n@attribute 'x, y' {NA, 'it\\'s', "50%"} % why
@ATTRIBUTE n INTEGER [0,9]
@attribute d{A,B}\n@data\n'it\\'s',3,B % one\n{1 4}\n{0 "50%", 2 B}\n?,3,A\n"""
    table = tca.read_table(file_of(text, "t.arff"), id="none")
    assert (
        tca.render(table, "csv") == 'object,"x, y",n,d\n1,it\'s,3,B\n2,NA,4,A\n3,50%,0,B\n4,?,3,A\n'
    )


def test_headerless_data_pairs_and_fimi(file_of):
    assert tca.read_table(file_of("1,p,A\n2,q,B\n1,q,A\n", "t.data")).attributes == ("c1", "c2")
    pairs = tca.read_context(file_of("p,a\np,b\nq,b\n"), input_format="pairs")
    fimi = tca.read_context(file_of("3 7\n7\n \n\n", "t.dat"))
    assert pairs.has.tolist() == fimi.has.tolist() == [
        [True, True],
        [False, True],
    ] and fimi.attributes == ("3", "7")


def test_a_workbook_as_people_make_it(tmp_path, file_of):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("data")
    rows = [
        ["Animals"],
        [],
        CLEAN.split()[0].split(","),
        ["robin", 1.5, "red", True, "bird"],
        ["dog", 20.25, "brown", None, "mammal"],
        ["bat", 0.5, "brown", True, "mammal"],
    ]
    for row in rows:
        page.append([None, *row])
    book.save(tmp_path / "t.xlsx")
    assert content(tca.read_context(tmp_path / "t.xlsx")) == content(
        tca.read_context(file_of(CLEAN))
    )
    book.copy_worksheet(page)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(tca.TcaError, match="sheet="):
        tca.read_context(tmp_path / "t.xlsx")


def test_a_workbook_that_expands_too_far(file_of, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1 << 20)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2 << 20))
    with pytest.raises(tca.TooLarge, match="unpacks"):
        tca.read_context(file_of(buffer.getvalue(), "t.xlsx"))


@pytest.mark.parametrize(
    "format", ["csv", "tsv", "xlsx", "arff", "json", "cxt", "cex", "fimi", "pairs"]
)
def test_round_trips_keep_order_and_names(format, tmp_path):
    names = [*AWKWARD, "=1+1", "'=x", "007", "NA", "@a"]
    has = np.random.default_rng(0).random((len(names), len(names))) < 0.4
    has[2], has[:, 3] = False, False
    unknown = ~has & np.eye(len(names), dtype=bool) & (format not in ("cex", "fimi", "pairs"))
    context = tca.Context.from_flags(names, names[::-1], has, unknown)
    tca.write_context(context, tmp_path / "saved", format)
    assert content(tca.read_context(tmp_path / "saved", input_format=format)) == content(context)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "arff", "json"])
@pytest.mark.parametrize("name", ["flu", "weather", "twelve", "decision-context"])
def test_a_table_converts_cell_for_cell(name, suffix, tmp_path):
    tca.convert(f"example:{name}", tmp_path / f"t.{suffix}")
    assert tca.render(tca.read_table(tmp_path / f"t.{suffix}")) == tca.render(
        tca.read_table(f"example:{name}")
    )


def test_a_conversion_that_would_drop_something_is_refused(tmp_path, file_of):
    for source, target, cause in [
        ("example:flu", "t.dat", "unknown cells"),
        (file_of(CLEAN), "t.cxt", "discretize="),
    ]:
        with pytest.raises(tca.TcaError, match=cause):
            tca.convert(source, tmp_path / target)
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]


def test_formulas_stay_text(tmp_path):
    context = tca.Context(np.eye(2, dtype=bool), ["=cmd()", "+a"], ["@b", "-c"])
    tca.write_context(context, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == ",'@b,'-c\n'=cmd(),X,\n'+a,,X\n"
    tca.write_context(context, tmp_path / "t.xlsx")
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"].data_type == "s"
    assert ",'=cmd()," in tca.render(tca.find_concepts(context, "classical"), "csv")


def workbook(path, rows, *merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    book.save(path)
    return path


def test_a_workbook_reads_as_it_shows(tmp_path):
    rows = [
        ["Title"],
        ["name", "a", "b"],
        ["p", "x", None, "a note"],
        ["q", None, "x", "more"],
        ["r", None, "x", "again"],
    ]
    context = tca.read_context(workbook(tmp_path / "t.xlsx", rows, "A1:C1", "B3:B4"))
    assert content(context)[:3] == (
        ("p", "q", "r"),
        ("a", "b"),
        [[True, False], [True, True], [False, True]],
    )
    with pytest.raises(tca.TcaError, match="B2:C2 is merged across"):
        tca.read_context(workbook(tmp_path / "t.xlsx", rows, "B2:C2"))
    with pytest.raises(tca.TcaError, match="B2 has no saved value"):
        tca.read_context(workbook(tmp_path / "t.xlsx", [["a", "b"], [1, "=1-A2"]]))


def test_a_converted_table_needs_no_options(tmp_path, file_of):
    source = file_of("pop;patient;n\n1.200;101;-99\n950;102;2,5\n")
    tca.convert(source, tmp_path / "out.csv", decimal="comma", na=["-99"], id="patient")
    assert (tmp_path / "out.csv").read_text() == ",pop,n\n101,1200,?\n102,950,2.5\n"


def test_a_table_is_written_as_its_context(tmp_path):
    tca.write_context(tca.read_table("example:weather"), tmp_path / "weather.cxt")
    assert tca.read_context(tmp_path / "weather.cxt").shape == (14, 11)


@pytest.mark.parametrize("skip", [-1, 1.5])
def test_the_lines_to_skip_are_a_whole_number(skip):
    with pytest.raises(tca.TcaError, match="skip must be a whole number, 0 or more"):
        tca.read_table(CLEAN.encode(), skip=skip)
