"""The laws of the schema: a random table, written in many ways, reads back the same or is refused."""

import csv
import datetime
import io
import random
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest

import tca_asp as tca
from tca_asp.schema import separating_cuts

SEEDS = range(40)
WORDS = ["sunny", "rainy", "overcast", "high", "low", "normal", "红色", "蓝色", "café"]
CODES = ["Aa", "AA", "aa", "AaBb", "AABB", "1", "X", "0", "007", "7", "x²", "x2"]
PAIRS = [
    ("√", "×"),
    ("✓", "x"),
    ("X", ""),
    ("1", "0"),
    ("+", "−"),
    ("是", "否"),
    ("○", "×"),
    ("✗", ""),
]
PAIRS += [
    ("X", "."),
    ("Y", "N"),
    ("TRUE", "false"),
    ("✔️", "✘"),
    ("1", ""),
    ("×", ""),
    ("√", "－"),
    ("●", ""),
    ("●", "○"),
    ("1.000e+00", "0.000e+00"),
]


def random_table(seed):
    """A header and rows of words, small numbers and gaps, with the class last."""
    chance = random.Random(seed)
    pools = [
        chance.choice([chance.sample(WORDS, 3), ["0", "1", "2"], ["-3", "10", "25"]])
        for _ in range(chance.randint(2, 5))
    ]
    gaps = chance.choice([[], ["?"], ["?", "*"]])
    rows = [
        [chance.choice(pool * 3 + gaps) for pool in pools] + [chance.choice(["good", "poor"])]
        for _ in range(chance.randint(12, 25))
    ]
    return [*(f"m{at}" for at in range(len(pools))), "pet"], rows


def cells(table):
    """The table as read, with each word in one case."""
    columns = [*table.conditions, *table.decisions]
    texts = [
        [(*column.values, "?", "*")[code].lower() for code in column.codes] for column in columns
    ]
    return [list(row) for row in zip(*texts)]


def delimited(rows, delimiter=",", **dialect):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


def lines(rows, between):
    return "".join(between.join(row) + "\n" for row in rows)


def attribute_lines(header, rows):
    values = ({*column} - {"?", "*"} for column in zip(*rows))
    return "".join(
        f"@attribute {name} {{{','.join(each)}}}\n" for name, each in zip(header, values)
    )


def respelt(rows, change):
    chance = random.Random(0)
    return [[change(cell) if chance.random() < 0.3 else cell for cell in row] for row in rows]


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) if letter.isascii() else letter for letter in text)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None, *(int(cell) if cell.isdigit() else cell for cell in row)])
    book.save(data := io.BytesIO())
    return data.getvalue()


WAYS = {
    "t.csv": lambda header, rows: delimited([header, *rows]),
    "quoted.csv": lambda header, rows: delimited([header, *rows], ";", quoting=csv.QUOTE_ALL),
    "utf-16.txt": lambda header, rows: delimited([header, *rows], "\t").encode("utf-16"),
    "wide-commas.csv": lambda header, rows: lines([header, *rows], "，"),
    "spaces.txt": lambda header, rows: lines([header, *rows], "   "),
    "titled.csv": lambda header, rows: "Table 1\n\n" + delimited([header, *rows]),
    "counted.csv": lambda header, rows: delimited(
        [["U", *header], *([at, *row] for at, row in enumerate(rows, 1))]
    ),
    "upper.csv": lambda header, rows: delimited([header, *respelt(rows, str.upper)]),
    "title-case.csv": lambda header, rows: delimited([header, *respelt(rows, str.title)]),
    "padded.csv": lambda header, rows: delimited([header, *respelt(rows, "\xa0{} ".format)]),
    "typographic.csv": lambda header, rows: delimited(
        [header, *respelt(rows, lambda cell: cell.translate(str.maketrans("*?-", "∗？−")))]
    ),
    "full-width.csv": lambda header, rows: delimited(
        [header, *respelt(rows, lambda cell: cell if cell.isalpha() else full_width(cell))]
    ),
    "blanks.csv": lambda header, rows: delimited([header, *respelt(rows, lambda c: c.strip("?"))]),
    "t.data": lambda header, rows: lines(rows, ", "),
    "t.arff": lambda header, rows: (
        f"@relation t\n{attribute_lines(header, rows)}@data\n" + lines(rows, "\t")
    ),
    "keel.dat": lambda header, rows: (
        f"@relation t\n{attribute_lines(header, rows)}"
        + f"@inputs {', '.join(header[:-1])}\n@outputs pet\n@data\n"
        + lines(rows, ", ").replace("?", "<null>")
    ),
    "lers.txt": lambda header, rows: (
        f"< {'a ' * (len(header) - 1)}d >\n[ {' '.join(header)} ]\n" + lines(rows, " ")
    ),
    "orange.tab": lambda header, rows: lines(
        [header[::-1], ["d"] * len(header), ["class"], *(row[::-1] for row in rows)], "\t"
    ),
    "rseslib.dat": lambda header, rows: (
        "\\beginheader\n"
        + "".join(f"{name} conditional, nominal\n" for name in header[:-1])
        + "pet decision, nominal\n\\endheader\n"
        + lines(rows, ",")
    ),
    "t.xlsx": lambda header, rows: workbook([["Title"], [], header, *rows]),
}


@pytest.mark.parametrize("name", WAYS)
def test_a_table_reads_the_same_however_it_is_written(name, file_of):
    for seed in SEEDS:
        header, rows = random_table(seed)
        table = tca.read_table(file_of(WAYS[name](header, rows), name))
        if name == "orange.tab":
            rows = [[*row[-2::-1], row[-1]] for row in rows]
        assert cells(table) == rows, seed


def test_without_a_header_no_row_is_lost(file_of):
    read = 0
    for seed in range(200):
        _, rows = random_table(seed)
        try:
            assert cells(tca.read_table(file_of(delimited(rows)))) == rows, seed
            read += 1
        except tca.TcaError as error:
            assert "header=False" in str(error)
    assert read > 100


@pytest.mark.parametrize(("yes", "no"), PAIRS)
def test_yes_and_no_come_as_a_pair(yes, no, file_of):
    pl = pytest.importorskip("polars")
    for seed in SEEDS:
        has = np.random.default_rng(seed).random((6, 5)) < 0.5
        has[:2, 0], has[:, 1], has[:, 2] = (True, False), True, False
        rows = [[f"o{at}", *(yes if cell else no for cell in row)] for at, row in enumerate(has)]
        path = file_of(delimited([["", *"abcde"], *rows]))
        frames = [
            pd.read_csv(path),
            pd.read_csv(path, index_col=0),
            pytest.importorskip("pyarrow.csv").read_csv(path),
        ]
        for context in [tca.read_context(path), *map(tca.Context, [*frames, pl.scan_csv(path)])]:
            assert context.objects == tuple(row[0] for row in rows)
            assert (context.has == has).all() and (context.lacks == ~has).all(), seed


def test_cells_are_one_value_only_if_they_spell_the_same():
    for seed in range(200):
        chance = random.Random(seed)
        column = chance.sample(CODES, 3) * 2
        (read,) = tca.DecisionTable({"a": column, "d": ["p"] * 6}, "d", id="none").conditions
        assert len(set(read.codes)) == 3 and min(read.codes) >= 0, column


@pytest.mark.parametrize("rows", [30, 5000])
def test_nothing_depends_on_the_size(rows, file_of):
    body = [[f"{at}.10", f"{at:05}", f"{at}.5", "AB"[at < rows / 2]] for at in range(1, rows + 1)]
    table = tca.read_table(file_of(delimited([["id", "code", "x", "d"], *body])), only="code, x")
    assert table.objects == tuple(row[0] for row in body)
    assert table.conditions[0].values == tuple(row[1] for row in body)
    assert len(table.conditions[1].values) == 2


def test_predict_answers_every_row_in_its_place(file_of):
    for seed in SEEDS:
        header, rows = random_table(seed)
        rules = tca.find_rules(tca.read_table(file_of(delimited([header, *rows]))))
        new = [row[:-1] for row in rows]
        new[3] = [""] * len(new[3])
        answers = tca.predict(rules, file_of(delimited([header[:-1], *new]), "new.csv"))
        one_by_one = [tca.predict(rules, dict(zip(header, zip(row))))[0] for row in new]
        assert [each.decision for each in answers] == [each.decision for each in one_by_one]
        assert [each.object for each in answers] == [str(at + 1) for at in range(len(new))]


def test_what_is_declared_wins(file_of):
    rows = [[at % 3, f"k{at}", at % 26, "#REF!"] for at in range(78)]
    path = file_of(delimited([["n", "code", "grade", "broken"], *rows]))
    options = {"decision": "grade", "ignore": "broken"}
    assert len(tca.read_table(path, **options, discretize="width:2").classes) == 26
    assert len(tca.read_table(path, **options, cuts={"grade": [12]}).classes) == 2
    assert len(tca.read_table(path, **options, discretize="width:2").conditions[0].values) == 2
    assert tca.read_table(path, **options).attributes == ("n",)
    assert tca.read_table(path, decision="grade", only="code").attributes == ("code",)
    assert tca.read_table(path, decision="none", ignore="broken").attributes == ("n", "grade")
    with pytest.raises(tca.TcaError, match="#REF!"):
        tca.read_table(path, decision="grade")


def test_ordered_categoricals_keep_their_order():
    pl = pytest.importorskip("polars")
    pyarrow = pytest.importorskip("pyarrow")
    order, column = ["low", "medium", "high"], ["high", "low", "medium"]
    frame = pd.DataFrame({"size": pd.Categorical(column, order, ordered=True)})
    for data in (
        frame,
        pl.DataFrame({"size": pl.Series(column, dtype=pl.Enum(order))}),
        pyarrow.table(frame),
    ):
        context = tca.Context(data, scale="ordinal", id="none")
        assert context.attributes == ("size>=medium", "size>=high")
        assert context.has.tolist() == [[True, True], [False, False], [True, False]]


def day(number):
    return datetime.date(2024, 1, 1) + datetime.timedelta(number)


NUMBERS = {
    "whole": str,
    "dollars": lambda number: f"${number * 1300:,}",
    "euros": lambda number: f"{number * 1300.5:,.2f} €".translate(str.maketrans(",.", ".,")),
    "debts": lambda number: f"({50 - number})" if number < 50 else str(number - 50),
    "percent": lambda number: f"{number}%",
    "iso": lambda number: str(day(number)),
    "american": lambda number: f"{day(number):%m/%d/%Y}",
    "british": lambda number: f"{day(number):%d/%m/%Y}",
    "named": lambda number: f"{day(number):%d %b %Y}",
    "chinese": lambda number: f"{day(number).year}年{day(number).month}月{day(number).day}日",
    "times": lambda number: f"{number // 10:02}:{number % 10:02}",
    "measures": lambda number: f"{number} mmHg",
    "moments": lambda number: f"2024-01-01T{number // 10:02}:{number % 10:02}:00Z",
}


@pytest.mark.parametrize("style", NUMBERS)
@pytest.mark.parametrize("different", [4, 12, 40])
def test_an_unseen_number_falls_on_the_right_side(style, different, tmp_path):
    for seed in range(5):
        chance = random.Random(seed)
        low = [14, 40, *chance.sample(range(15, 40), different // 2 - 2)]
        high = [60, 90, *chance.sample(range(61, 90), different // 2 - 2)]
        column = [NUMBERS[style](number) for number in (low + high) * 3]
        classes = (["low"] * len(low) + ["high"] * len(high)) * 3
        tca.save(
            tca.find_rules(tca.DecisionTable({"x": column, "d": classes})), tmp_path / "r.json"
        )
        new = [NUMBERS[style](number) for number in (1, 33, 42, 58, 77, 99)]
        answers = tca.predict(tca.load_rules(tmp_path / "r.json"), {"x": new})
        assert [each.decision for each in answers] == ["low"] * 3 + ["high"] * 3


def rivals(table):
    """The pairs of objects of different classes that agree wherever both are known."""
    codes = np.array([column.codes for column in table.resolved]).T
    classes = table.labels if table.decisions else range(len(table))
    return {
        (one, other)
        for one, other in combinations(range(len(table)), 2)
        if classes[one] != classes[other]
        and ((codes[one] == codes[other]) | (codes[one] < 0) | (codes[other] < 0)).all()
    }


@pytest.mark.parametrize("gaps", [[], ["?"], ["*"], ["?", "*"]])
@pytest.mark.parametrize("decision", ["d", "none"])
def test_default_cuts_keep_apart_what_the_numbers_do(gaps, decision):
    for seed in range(12):
        chance = random.Random(seed)
        pools = [[str(n / 2) for n in range(30)] + gaps * 3] * chance.randint(1, 3) + [
            ["u", "v", *gaps]
        ]
        columns = {f"m{at}": chance.choices(pool, k=60) for at, pool in enumerate(pools)}
        columns["d"] = chance.choices("pqr", k=60)
        cut, uncut = (
            tca.DecisionTable(columns, decision, discretize=how) for how in (None, "none")
        )
        assert cut.conditions[0].schema.cuts is not None and rivals(cut) == rivals(uncut)


def test_past_the_budget_the_note_counts_who_stays_alike(monkeypatch):
    monkeypatch.setattr(separating_cuts, "_BUDGET", 5_000)
    chance = np.random.default_rng(0)
    table = tca.DecisionTable({"x": chance.random(200), "d": chance.choice(["p", "q"], 200)})
    alike = {row for pair in rivals(table) for row in pair}
    assert alike and f"so {len(alike)} objects look like" in tca.find_reducts(table).notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,class\n", "no rows"),
        ("Dear all\nthe table follows\nin my next message.\nRegards\n", "format"),
        ("<html>\n<body>\n<p>Not found</p>\n</body>\n</html>\n", "format"),
        ("name,class\n" + "".join(f"n{at},{'pq'[at % 2]}\n" for at in range(20)), "no attributes"),
        ("a,b,who\n" + "".join(f"u,{at % 3},n{at}\n" for at in range(20)), "decision="),
        (",a,b,c\np,*,,*\nq,,*,\nr,*,*,\n", "write a cross as X"),
        ("a,d\n01/02/2024,p\n03/04/2024,q\n01/02/2024,p\n", "dates="),
        ("height,weight,d\ncm,kg,\n1,2,p\n2,3,q\n1,3,p\n", "line 2 .* units"),
        (",a,b\np,X,\nq,,X\nSource: notes,,\n", "line 4 looks like a remark"),
        (",X,X,\n,X,,X\nX,X,,\n,,X,X\n", "header=False"),
        ("G,1,2,0.5,y\nH,2,1,0.7,n\nK,1,1,0.2,n\nH,2,2,0.1,y\n", "header=False"),
        ("x1,a,2,yes\nx2,b,?,no\nx3,c,1,no\nx4,b,1,no\n", "header=False"),
        ("U & a & d \\\\\n1 & u & p \\\\\n2 & v & q \\\\\n", "format"),
        ("1 1:0.5 2:1 3:2\n0 1:0.7 2:0 3:1\n", "format"),
        ("a b d\nString String String\nu v p\n", "types"),
        ("U,Conditions,,Decision\n,Size,Colour,Kind\n" + "x,big,red,p\n" * 4, "second header"),
        (",a,b\np,X,\nq,X,X\nCount:,2,1\n", "totals"),
        ("U,a,b,d\nx1,0.1,[1,2],y\nx2,0.2,[2,3],n\n", "brackets"),
        ("a,d,remark\nu,p,\nu,q,again\nv,q,\n", "decision="),
        ("user,item\n" + "".join(f"u{at // 3},i{at % 4}\n" for at in range(12)), "pairs"),
    ],
    ids=lambda value: value[:15],
)
def test_what_is_no_table_is_refused(text, cause, file_of):
    with pytest.raises(tca.TcaError, match=cause):
        tca.read_table(file_of(text))


@pytest.mark.parametrize(
    ("header", "decision"),
    [
        ("label a b", "label"),
        ("a y b", "b"),
        ("y a b", "y"),
        ("Outcome a b", "Outcome"),
        ("x y b", "b"),
        ("class a label", "label"),
        ("p y d", "d"),
    ],
)
def test_the_names_of_a_decision(header, decision):
    table = tca.DecisionTable({name: list("pqqp") for name in header.split()})
    assert table.decisions[0].name == decision


@pytest.mark.parametrize(("rows", "conditions"), [(8, ("a", "ticket")), (200, ("a",))])
def test_a_ticket_number_is_no_condition_in_a_large_table(rows, conditions):
    columns = {"a": ["u", "v"] * (rows // 2), "ticket": [f"T{at // 2}" for at in range(rows)]}
    assert tca.DecisionTable(columns | {"d": ["p"] * rows}, "d").attributes == conditions


def test_rules_from_a_reduct_cover_what_all_columns_cover():
    for seed in SEEDS:
        header, rows = random_table(seed)
        columns = {
            name: [cell.replace("*", "?") for cell in cells]
            for name, cells in zip(header, zip(*rows))
        }
        whole = tca.DecisionTable(columns)
        for reduct in tca.find_reducts(whole):
            part = tca.DecisionTable(columns, only=reduct.attributes)
            assert tca.find_rules(part).uncovered == tca.find_rules(whole).uncovered


def test_stars_count_in_columns_that_are_not_chosen_but_not_in_ignored_ones():
    columns = {"a": list("u*uv"), "b": list("u?uv"), "d": list("pqqp")}
    assert tca.DecisionTable(columns, only="b").reading == "lost"
    assert tca.DecisionTable(columns, ignore="a").reading == "value"


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        (["✓,,✗", ",✓,", "✓,✓,✗"], ["X..", ".X?", "XX."]),
        (["√,,×", ",√,×", "√,√,×"], ["X..", ".X.", "XX."]),
        (["X,x,", "×,,", ",x,X"], ["XX.", "X..", ".XX"]),
        (["√,×,√", "x,√,√", "×,√,"], ["X.X", ".XX", ".X?"]),
    ],
)
def test_marks_are_judged_with_the_whole_table_in_view(rows, wanted, file_of):
    text = ",a,b,c\n" + "".join(f"o{at},{row}\n" for at, row in enumerate(rows))
    context = tca.read_context(file_of(text))
    marks = np.where(context.has, "X", np.where(context.unknown, "?", "."))
    assert ["".join(row) for row in marks] == wanted


@pytest.mark.parametrize(
    ("text", "objects", "classes"),
    [
        ("a,b,d\n1,0,1\n0,1,\n1,1,1\n0,0,\n", "1 2 3 4", "yes no"),
        ("id,a,d\n1.1,u,y\n1.10,v,n\n1.2,u,y\n1.20,v,n\n", "1.1 1.10 1.2 1.20", "y n"),
        ("a,b,c,d\na,b,a,y\nb,a,c,n\nc,c,b,n\na,b,c,y\n", "1 2 3 4", "y n"),
        (",a,b\n口服药,x,\n外用药,,x\n注射液,,\n", "口服药 外用药 注射液", "no yes"),
        ("index,a,d\n0.5,u,p\n0.7,u,q\n0.2,v,q\n", "1 2 3", "p q"),
    ],
)
def test_rows_keep_their_place_and_name_also_as_arff(text, objects, classes, file_of):
    tca.convert(path := file_of(text), copy := path.with_suffix(".arff"))
    table = tca.read_table(path)
    assert (table.objects, table.classes) == (tuple(objects.split()), tuple(classes.split()))
    assert tca.read_table(copy).objects == table.objects


def test_new_rows_in_another_style(file_of):
    def decisions(columns, text):
        rules = tca.find_rules(tca.DecisionTable(columns | {"d": list("ppqq")}, id="none"))
        return "".join(each.decision for each in tca.predict(rules, file_of(text)))

    decimals, bits = {"r": ["1.5", "2.5", "17.5", "19.5"]}, {"r": list("1100")}
    assert decisions(decimals, "r;z\n1,250;a\n20,125;b\n") == "pq"
    assert decisions(bits, "r,z\n×,×\n×,√\n") == "qq"
    assert decisions(bits, "r\n5\n-1\n") == "pq"
    assert len(decisions(bits, "r,z\n1,u\n,\n")) == 2
    with pytest.raises(tca.TcaError, match="unit"):
        decisions(decimals, "r\n3%\n")
    with pytest.raises(tca.TcaError, match="cross says no"):
        decisions({"r": ["×", "×", "", ""]}, "r\n√\n×\n")


def test_padded_months_keep_their_order():
    columns = {"month": [f"{month:02}" for month in range(1, 13)], "d": list("ppppppqqqqqq")}
    rules = tca.find_rules(tca.DecisionTable(columns, only="month"))
    assert rules.schema[0].cuts == (6.5,)
    assert [each.decision for each in tca.predict(rules, {"month": ["03", "09"]})] == ["p", "q"]


def test_an_iterator_of_names_is_not_used_up():
    columns = {"a": list("uvuv"), "b": list("uuvv"), "c": list("uuuv"), "d": list("pqqp")}
    context = tca.Context(columns, decision=iter("d"), ignore=(name for name in "c"))
    assert [reduct.attributes for reduct in tca.find_reducts(context, require=iter("a"))] == [
        ("a", "b")
    ]
    assert len(tca.find_concepts(context, with_attributes=iter(["a=u", "b=u"]), min_support=1)) == 1


def test_a_column_of_lists_can_be_left_out():
    pyarrow = pytest.importorskip("pyarrow")
    batch = pyarrow.record_batch({"s": [[1, 2], [3, 4]], "a": ["u", "u"], "d": ["p", "q"]})
    assert tca.DecisionTable(batch, ignore="s").attributes == ("a",)
