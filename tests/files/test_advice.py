"""The options that a refusal of reading names are followed, and must give the right table."""

import io

import openpyxl
import pytest

import tca_asp as tca


def workbook(*sheets, merged=None):
    book = openpyxl.Workbook()
    for at, rows in enumerate(sheets):
        page = book.create_sheet(f"s{at}")
        for row in rows:
            page.append(row)
        if merged:
            page.merge_cells(merged)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


BITS = "1,0,1\n0,1,1\n1,1,0\n0,0,1\n"
TABLE = [["a", "b", "c"], [1, 0, 1], [0, 1, 1]]
UNITS = "size,weight\ncm,kg\n1,2\n2,3\n1,3\n"
ORDERS = "order,item\n1,tea\n1,jam\n2,tea\n"
PAIRS = "who,what\n" + "".join(f"{who},{what}\n" for who in "pqrs" for what in "xyz")
STRAY = "a,b\n" + "".join(f"{at % 9}.5,{'xy'[at % 2]}\n" for at in range(30)) + "#DIV/0!,x\n"
DATES = "day,b\n" + "01/02/2020,x\n03/04/2020,y\n" * 2
CASES = [
    # The file, the options that are refused, those that the refusal names, and the objects then.
    ("my data\n" + BITS, "", "--skip 1 --no-header", 4),
    ("my data\n" + BITS, "", "--header", 3),
    ("my data\n" + BITS, "--no-header", "--skip 1", 4),
    ("my data,,\n\n" + BITS, "--no-header", "--skip 1", 4),
    ("g1\ng2,X,\ng3,,X\ng4,X,X\n", "--no-header", "--skip 0", 4),
    ("\n" + UNITS, "", "--skip 2", 3),
    (UNITS, "", "--header", 4),
    ("name,a,b\np,1,0\nq,0,1\nr,1,1\nTotal,2,2\n", "", "--id=name", 4),
    ("name,a,b\np,1,0\nq,0,1\nSource: us,,\n", "", "--id=name", 3),
    ("id,a\np,1,0\nq,0,1\n", "", "--id=id", 2),
    ("a & b\n1 & 0\n0 & 1\n", "", "--delimiter space", 2),
    ("a:b\n1:0\n0:1\n", "", "--delimiter=:", 2),
    ("tea,jam\ntea\njam,bun,tea\nbun\n", "", "--input-format=baskets", 4),
    ("Sales\n\ntea,jam\ntea\n", "--input-format baskets", "--skip 1", 2),
    ("# from: us\n# to: you\ntea,jam\ntea\n", "--input-format baskets", "--skip 2", 2),
    (ORDERS, "--input-format pairs", "--header", 2),
    (ORDERS.replace("\n", ",n\n"), "--input-format pairs", "--only order,item", 2),
    ("1,tea,2\n1,jam,1\n2,tea,1\n", "--input-format pairs --no-header", "--only c1,c2", 2),
    (PAIRS, "", "--header", 4),
    (PAIRS, "", "--no-header", 5),
    (PAIRS, "", "--input-format csv", 12),
    (STRAY, "", "--na=#DIV/0!", 31),
    (STRAY, "", "--categories=a", 31),
    ('a,b\n"1,234",x\n"2,345",y\n"1,234",y\n', "", "--decimal comma", 3),
    (DATES, "", "--dates day-first", 4),
    ("a,b\n中,x\n文,y\n中,y\n".encode("gbk"), "--charset utf-8", "--charset=gbk", 3),
    (workbook(TABLE, TABLE[:2]), "", "--sheet=s1", 1),
    (workbook([["x", None, "y"], *TABLE], merged="A1:B1"), "", "--skip 1", 2),
]


@pytest.mark.parametrize(("content", "given", "advice", "objects"), CASES, ids=range(len(CASES)))
def test_the_advice_works(tca_command, file_of, content, given, advice, objects):
    """After `=` stands a value that the user has to fill in."""
    command = "convert", file_of(content), "out.cxt", "--discretize=none", *given.split()
    refused = tca_command(*command)
    assert refused.status
    assert advice.split("=")[0] in refused.err.replace(" with --", " --")
    followed = tca_command(*command, *advice.split())
    assert not followed.status, followed.err
    assert file_of("").with_name("out.cxt").read_text().split()[1] == str(objects)


def test_only_names_the_columns_of_pairs_or_else_attributes():
    export = b"Sales\nitem,day,order\ntea,mon,1\njam,mon,1\ntea,,2\ntea,tue,2\n"
    context = tca.read_context(export, input_format="pairs", only="order,item")
    assert (context.objects, context.attributes) == (("1", "2"), ("tea", "jam"))
    assert context.has.tolist() == [[True, True], [True, False]]
    plain = tca.read_context(b"p,a\np,b\nq,c\n", input_format="pairs", only="a,c")
    assert plain.attributes == ("a", "c")
