"""The field's formats beyond their plainest form, and agreement with the programs that own them."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from openpyxl.worksheet.formula import ArrayFormula
from support import ROOT

import tca_asp as tca

CASES, SAVED = ROOT / "tests/cases", ROOT / "tests/saved"


def rows(table):
    return tca.render(table, "csv").splitlines()


def roles(table):
    return [(column.name, column.role.value, column.type.value) for column in table.schema.columns]


def test_arff_as_weka_reads_it(file_of):
    header = (
        "@relation t\n@attribute a {* '?' u}\n@attribute n numeric\n@attribute d {p,q}\n@data\n"
    )
    path = file_of(header + "* 007 p {1.0}\n'?',1e1,q,{1}\n?\t7\tp,\n{1 10, 2 q}, {3}\n", "t.arff")
    table = tca.read_table(path, id="none")
    assert rows(table)[1:] == [
        *("1,'*',7,p", "2,'?',10,q", "3,?,7,p"),
        *("4,'*',10,q", "5,'*',10,q", "6,'*',10,q"),
    ]
    assert not table.has_stars and "weight" in table.note
    for suffix in ("arff", "csv", "json"):
        tca.convert(path, copy := path.with_name(f"copy.{suffix}"), id="none")
        assert [row[:6] for row in rows(tca.read_table(copy, id="none"))[1:3]] == [
            "1,'*',",
            "2,'?',",
        ]
    with pytest.raises(tca.TcaError, match="numbers and also 'few'"):
        tca.read_table(file_of(header + "u,few,p\nu,1,q\n", "t.arff"))


def test_a_fault_in_a_column_that_is_left_out_is_none(file_of):
    text = "@relation t\n@attribute a {u}\n@attribute b {u,v}\n@attribute d {p}\n@data\nw,u,p\n"
    assert tca.read_table(file_of(text, "t.arff"), ignore="a").attributes == ("b",)
    assert len(tca.read_table(CASES / "formulas.xlsx", only="temp")) == 4


def test_listed_values_stay_apart(file_of):
    text = "@relation t\n@attribute a {yes,no,-}\n@attribute d {y,Y,n}\n@data\nyes,y\nno,Y\n-,n\n"
    assert rows(tca.read_table(file_of(text, "t.arff"), id="none"))[1:] == [
        "1,yes,y",
        "2,no,Y",
        "3,-,n",
    ]


def test_written_arff_has_no_empty_type(file_of, tmp_path):
    tca.convert(file_of("a,b,d\nu,?,p\nu,?,q\n"), tmp_path / "t.arff")
    data, _ = scipy.io.arff.loadarff(tmp_path / "t.arff")
    assert rows(tca.DecisionTable(data)) == ["object,a,b,d", "1,u,?,p", "2,u,?,q"]


def test_lers_gaps_roles_and_long_cases(file_of):
    text = "< x a a\n d >\n[ case t h ! names\n flu ]\nk1 1.5 ?\n yes\nk2 - u no\nk3 2.5 u no\n"
    table = tca.read_table(file_of(text, "t.txt"), discretize="none")
    assert rows(table) == ["object,t,h,flu", "k1,1.5,?,yes", "k2,?,u,no", "k3,2.5,u,no"]
    assert table.reading == "lost"


def test_orange_declares_types_and_roles(file_of):
    body = "".join(f"{at}\tn{at}\t{at % 2}\t{at}\t0\n" for at in range(30))
    wanted = [
        ("code", "condition", "category"),
        ("who", "names", "text"),
        ("pet", "decision", "yes/no"),
    ]
    wanted += [("x", "condition", "number"), ("w", "left out", "text")]
    for header in [
        "code\twho\tpet\tx\tw\nd\ts\t0 1\tc\tc\n\tmeta\tclass\t\ti\n",
        "D#code\tmS#who\tcD#pet\tC#x\ti#w\n",
    ]:
        found = roles(tca.read_table(file_of(header + body, "t.tab")))
        assert found == wanted


@pytest.mark.parametrize(
    "text",
    [
        "Title\n\npet;n\nd;d\n\nclass\nGood;1\ngood;2\n",
        '"n"\t"pet"\n"d"\t"d"\n\n1\tGood\n2\tgood\n',
    ],
)
def test_orange_under_a_title_or_without_flags(text, file_of):
    assert rows(tca.read_table(file_of(text, "t.tab"))) == ["object,n,pet", "1,1,Good", "2,2,Good"]


def test_pairs_as_people_type_them(file_of):
    context = tca.read_context(file_of("Shopping\nAttribute,Object\ntea,ann\nTEA,bo\ntea,Ann\n"))
    assert (context.objects, context.attributes) == (("ann", "bo"), ("tea",))
    assert tca.read_context(file_of("object,attribute\nann,tea\nAnn,tea\n")).shape == (2, 1)


def test_a_tab_file_without_those_lines_is_a_plain_table(file_of):
    assert len(tca.read_table(file_of("a\tb\nc\td\nc\tm\nc\td\n", "t.tab"))) == 3


def test_rseslib_with_its_header_beside_it(file_of):
    file_of("# two\nmissing_value none\npet d, nom\nn c, num\nk skip\n", "t.hdr")
    table = tca.read_table(file_of("p 1 z\nq none z\n", "t.dat"))
    assert rows(table) == ["object,n,pet", "1,1,p", "2,?,q"]


def test_c45_escapes_and_prose_in_names(file_of):
    file_of("p,\n q. | classes\nn: continuous. k: ignore.\nsize: a\\,b, 1.5\n", "t.names")
    path = file_of("1, z, a\\,b, p.\n?, z, 1.5, q\n", "t.data")
    assert rows(tca.read_table(path)) == ["object,n,size,class", '1,1,"a,b",p', "2,?,1.5,q"]
    file_of("1. Title: Pets\n\n2. Sources: none\n", "t.names")
    assert tca.read_table(file_of("u,1,p\nu,2,q\n", "t.data")).attributes == ("c1", "c2")


def test_a_dat_file_is_a_table_unless_its_lines_are_sets(file_of):
    assert tca.read_context(file_of("1 2\n2 5\n", "t.dat")).attributes == ("1", "2", "5")
    assert tca.read_table(file_of("1 2 2\n2 5 1\n1 1 2\n", "t.dat")).attributes == ("c1", "c2")
    assert tca.read_context(file_of("2 3\n1 0 0\n0 1 1\n", "t.dat")).shape == (2, 3)
    with pytest.raises(tca.TcaError, match="announces 3 by 3"):
        tca.read_context(file_of("3 3\n1 0 0\n0 1 1\n", "t.txt"))


def test_a_matrix_of_floats_as_numpy_writes_it(tmp_path):
    np.savetxt(tmp_path / "t.txt", np.eye(3))
    assert (tca.read_context(tmp_path / "t.txt").has == np.eye(3)).all()


def test_matlab_matrices(tmp_path):
    path, matrix = tmp_path / "t.mat", np.array([[1, 0, 2], [0, 0, 1], [1, 1, 2], [0, 1, 1]])
    scipy.io.savemat(path, {"fea": scipy.sparse.csc_array(matrix), "gnd": [1, 2, 3, 3]})
    assert rows(tca.read_table(path))[:2] == ["object,c1,c2,c3,gnd", "1,1,0,2,1"]
    scipy.io.savemat(path, {"X": matrix, "Y": np.array([["p"], ["q"], ["q"], ["p"]], object)})
    assert tca.read_table(path).classes == ("p", "q")
    scipy.io.savemat(path, {"a": matrix, "b": matrix.T})
    assert len(tca.read_table(path, sheet="b")) == 3
    with pytest.raises(tca.TcaError, match="sheet="):
        tca.read_table(path)


def test_baskets_from_files_and_from_python(file_of):
    sets = {"ann": {"milk", "tea"}, "bo": {"tea"}}
    named = tca.read_context(file_of("ann,milk,Tea\nbo, tea,\n", "t.basket"), id="c1")
    for context in (named, tca.Context(sets), tca.Context(list(sets.values()), sets)):
        assert (context.objects, context.has.tolist()) == (
            ("ann", "bo"),
            [[True, True], [False, True]],
        )
    assert tca.read_context(b"milk tea\ntea\n", input_format="baskets").attributes == (
        "milk",
        "tea",
    )


def test_bytes_open_files_and_compressed_files(file_of):
    data = (CASES / "keel.dat").read_bytes()
    wanted = rows(tca.read_table(CASES / "table.csv"))
    for source in (data, io.BytesIO(data), file_of(gzip.compress(data), "t.dat.gz")):
        assert rows(tca.read_table(source)) == wanted


def test_array_formulas_and_escapes_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "d"], ["u_x000D_", None, "p"], ["u", None, "q"]]:
        book.active.append(row)
    book.active["B2"] = ArrayFormula("B2:B3", "=LEN(A2:A3)")
    book.save(tmp_path / "t.xlsx")
    assert tca.read_table(tmp_path / "t.xlsx", ignore="b").conditions[0].values == ("u",)
    with pytest.raises(tca.TcaError, match="formula in B2"):
        tca.read_table(tmp_path / "t.xlsx")


def test_merged_cells_in_an_open_document(tmp_path):
    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    table = [
        cell("a") + cell("d"),
        cell("u", 'table:number-rows-spanned="2"') + cell("p"),
        "<table:covered-table-cell/>" + cell("q"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in table)
    with (
        zipfile.ZipFile(CASES / "open.ods") as source,
        zipfile.ZipFile(tmp_path / "t.ods", "w") as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            if name == "content.xml":
                start, end = data.index(b"<table:table-row"), data.index(b"</table:table>")
                data = data[:start] + body.encode() + data[end:]
            target.writestr(name, data)
    assert rows(tca.read_table(tmp_path / "t.ods"))[1:] == ["1,u,p", "2,u,q"]


def test_what_other_programs_need(tca_command, file_of, tmp_path):
    tca_command("convert", "example:mixed", "t.cex")
    assert "<Lattices />" in (tmp_path / "t.cex").read_text()
    assert "ConExp refuses" in tca_command("convert", CASES / "unknown.csv", "t.cxt").err
    chinese = file_of(",会飞\n鸟,X\n狗,\n")
    for line in (["convert", chinese, "out.csv"], ["concepts", chinese, "-o", "out.csv"]):
        tca_command(*line)
        assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    tca_command("reducts", "example:cars", "-o", "out.tsv")
    assert (tmp_path / "out.tsv").read_text().startswith("attributes\tpreserves\tminimal\n")


@pytest.mark.parametrize("charset", ["cp932", "gbk", "big5", "cp949", "cp1251"])
@pytest.mark.parametrize(
    "words", [("男", "女"), ("○", "×"), ("高", "低"), ("天", "雨"), ("はい", "いいえ")]
)
def test_a_code_page_is_read_rightly_or_refused(charset, words, file_of):
    text = "a,d\n" + f"{words[0]},p\n{words[1]},q\n" * 30
    if text.encode(charset, "replace").decode(charset) != text:
        pytest.skip("the code page lacks these characters")
    path = file_of(text.encode(charset))
    assert tca.read_table(path, charset=charset).conditions[0].values == words
    try:
        values = tca.read_table(path).conditions[0].values
    except tca.TcaError as error:
        assert "charset=" in str(error)
    else:
        assert values == words


@pytest.mark.parametrize("suffix", ["arff", "json", "csv", "xlsx"])
def test_version_1_tables_open_whole(suffix):
    assert rows(tca.read_table(SAVED / f"flu-v1.{suffix}")) == rows(tca.read_table("example:flu"))


def test_version_1_rules_read_new_rows_as_they_did():
    rules = tca.load_rules(SAVED / "mixed-types-rules-v1.json")
    answers = tca.predict(rules, SAVED / "mixed-types.csv")
    assert [each.decision for each in answers] == [
        row[-1] for row in rows(tca.read_table(SAVED / "mixed-types.csv"))[1:]
    ]
    assert {column.type.value for column in rules.schema} == {"yes/no", "number", "category"}


def test_inspect_says_what_why_and_how_to_change_it(tca_command):
    document = tca_command("inspect", CASES / "money.csv", "--format", "json").json()
    pay = document["columns"][1]
    assert (pay["role"], pay["type"], pay["cuts"]) == ("condition", "number", ["$39000"])
    assert "more than 7 values" in pay["why"] and "--cuts" in pay["options"]
    assert "✓=yes, ×=no" in tca_command("inspect", CASES / "ticks.csv").out
    assert [column.missing for column in tca.inspect("example:flu")] == [0, 1, 2, 1, 0]


WEIGHTED = "@relation r\n@attribute size {u,v}\n@attribute class {p,q}\n@data\n"


def test_a_whole_weight_is_that_many_rows(file_of):
    weighted = "u,p,{3}\n% none\nv,p\nu,q,{0}\n{0 v, 1 q}, {2.0}\nv,p {1e1} % ten\n"
    plain = "u,p\n" * 3 + "v,p\n" + "v,q\n" * 2 + "v,p\n" * 10
    tables = (tca.read_table(file_of(WEIGHTED + data, "t.arff")) for data in (weighted, plain))
    assert rows(next(tables)) == rows(next(tables))


@pytest.mark.parametrize("weight", ["0.5", "-1", "1e999", "1.2.3", "1e30", "200000000"])
def test_other_weights_are_refused(weight, file_of):
    with pytest.raises(tca.TcaError, match=r"line 5: the weight|past the limit"):
        tca.read_table(file_of(f"{WEIGHTED}u,p,{{{weight}}}\n", "t.arff"))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("flags.tab", ["object,size,colour,result", "1,u,x,p", "2,v,z,q", "3,v,x,p"]),
        ("types.tab", ["object,size,colour,result", "1,1,u,p", "2,2,v,q", "3,3,v,p"]),
        ("dots.tab", ["object,size,colour,result", "1,u,1,p", "2,?,2,q", "3,v,3,p"]),
        ("excluded.data", ["object,size,third,result", "1,30,N/A,p", "2,40,t,q", "3,41,f,q"]),
        ("spaces.dat", ["object,colour,size,result", "1,dark red,1,p", "2,blue,2,q", "3,blue,3,q"]),
        ("pattern.arff", ["object,day,class", "1,2001-02-03,p", "2,2004-05-06,q"]),
    ],
)
def test_as_the_formats_own_programs_read_it(name, wanted):
    assert rows(tca.read_table(CASES / name, discretize="none")) == wanted


@pytest.mark.parametrize(
    ("pattern", "cell", "wanted"),
    [
        ("yyyyMMdd", "20010203", "2001-02-03"),
        ("dd.MM.yy", "03.02.1901", "1901-02-03"),
        ("EEE, d MMM yyyy", "Sat, 3 February 2001", "2001-02-03"),
        ("yyyy-MM-dd'T'HH:mmZ", "2001-02-03T04:05+0100", "2001-02-03 03:05:00 UTC"),
        ("h 'o''clock' a", "4 o'clock PM", "16:00:00"),
    ],
)
def test_arff_date_patterns(pattern, cell, wanted, file_of):
    text = f'@relation t\n@attribute t date "{pattern}"\n@attribute d {{p}}\n@data\n'
    table = tca.read_table(file_of(f'{text}"{cell}",p % it\'s "so\n?,p\n'), discretize="none")
    assert table.conditions[0].values[0] == wanted
    with pytest.raises(tca.TcaError, match="line 5: '2001' is not a date in the pattern"):
        tca.read_table(file_of(f"{text}2001,p\n"))


@pytest.mark.parametrize("name", ["keel.dat", "lers.txt", "rseslib.dat", "houses.isf"])
def test_a_format_under_a_title_is_refused_with_advice_that_works(name, file_of):
    path = file_of("Pets, 2024\n\n" + (CASES / name).read_text(), "t.csv")
    with pytest.raises(tca.TcaError, match=r"skip=\d") as refusal:
        tca.read_table(path)
    skip = int(str(refusal.value).rpartition("=")[2])
    assert rows(tca.read_table(path, skip=skip)) == rows(tca.read_table(CASES / name))


@pytest.mark.parametrize(
    "header",
    [
        "d\td\td\nodd\t\tclass",
        "d\todd\td\n\t\tclass",
        "d\todd\td\n\todd\tclass",
        "d\td\td\n\t\todd",
    ],
)
def test_a_faulty_orange_header_is_not_two_rows(header, file_of):
    with pytest.raises(tca.TcaError, match="'odd' is not Orange's"):
        tca.read_table(file_of(f"a\tb\tk\n{header}\nu\tx\tp\nv\tx\tq\n", "t.tab"))


def test_orange_with_types_and_no_line_of_flags(file_of):
    assert len(tca.read_table(file_of("a\tk\nc\tp q\n1\tp\n2\tq\n", "t.tab"))) == 2


@pytest.mark.parametrize(
    "names",
    [
        "p, q.\na: continuous.\n",
        "p, q.\na continuous.\nb: u, v.\n",
        "typo.\na: continuous.\nb: u, v.\nk: p, q.\n",
        "k.\na: continuous.\nb: u, v.\nc: p, q.\nk := a > 1.\n",
        "a: 1, 2.\na: continuous.\nb: u, v.\nc: p, q.\n",
        "p, q.\na: continuous.\nb: u, v.\nattributes included: z.\n",
    ],
)
def test_declared_attributes_that_do_not_fit_are_refused(names, file_of):
    file_of(names, "t.names")
    path = file_of("1,u,p\n2,v,q\n2,u,q\n", "t.data")
    with pytest.raises(tca.TcaError, match=r"names file.*input_format=.data"):
        tca.read_table(path)
    assert len(tca.read_table(path, input_format="data")) == 3


def test_c50_says_what_it_does_not_compute():
    table = tca.read_table(CASES / "derived.data")
    assert table.attributes == ("size", "colour", "w") and "without half" in table.note
    assert len(tca.read_table(CASES / "prose.data")) == 4


PREFERRED = """**ATTRIBUTES
+ price: (continuous)
+ noise: [low, mid, high]
+ zone: [1, 2, 3]
+ damp: [yes, no]
+ grade: [poor, fair, good]
decision: grade
**PREFERENCES
price: cost
noise: cost
zone: none
damp: gain
grade: gain
**EXAMPLES
1.5 high 3 no good
2.5, low, 1, yes, poor
? mid 2 no fair
**END
"""


def preferences(table):
    return [(each.name, each.ordered, each.lower_is_better) for each in table.schema.columns]


def test_isf_keeps_orders_and_costs(file_of):
    table = tca.read_table(file_of(PREFERRED, "t.txt"))
    assert preferences(table) == [
        *(("price", True, True), ("noise", True, True), ("zone", False, False)),
        *(("damp", True, False), ("grade", True, False)),
    ]
    values = {each.name: each.values for each in table.schema.columns}
    assert (values["noise"], values["damp"]) == (("low", "mid", "high"), ("yes", "no"))
    assert values["grade"] == ("poor", "fair", "good")


NUMERIC = "@relation t\n@attribute n numeric\n@attribute d {p,q}\n@data\n1,p\n2,q\nfew,q\n"


@pytest.mark.parametrize(
    ("text", "name", "advice"),
    [
        (NUMERIC, "t.arff", {"na": "few"}),
        (NUMERIC, "t.arff", {"categories": "n"}),
        ("1 2 3\n4 5 x\n4 5\n", "t.dat", {"input_format": "csv"}),
    ],
)
def test_the_option_that_a_refusal_names_works(text, name, advice, file_of):
    path = file_of(text, name)
    with pytest.raises(tca.TcaError, match=f"{next(iter(advice))}="):
        tca.read_context(path)
    assert tca.read_context(path, **advice).shape[0] >= 2
