import json
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from course_lib import compare, report
from course_lib.cli import main
from course_lib.reading import prediction_file, sheets, workbook_file

ACTUAL, PREDICTED = [1250.5, 980, -20.25], [1190, 1010.75, 12.5]
EXPECTED = {"predicted": {"n": 3, **report(ACTUAL, PREDICTED)}}
CLEAN = "id,actual,predicted\n1,1250.5,1190\n2,980,1010.75\n3,-20.25,12.5\n"
GERMAN = "Größe;actual;predicted\r\n1;1.250,50 €;1.190\r\n2;980 €;1.010,75\r\n3;-20,25 €;12,5\r\n"
SHEET = [
    ["Prices"],
    [],
    ["id", "Actual ", "predicted"],
    *zip("abc", ACTUAL, PREDICTED, strict=True),
]


@pytest.fixture
def score(tmp_path, capsys):
    """Runs the command on a file's content; returns its exit code, output and messages."""

    def run(content, *options):
        path = tmp_path / "mes prévisions.csv"
        if isinstance(content, dict):
            write_workbook(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        code = main(
            ["score", str(path), "--actual", "actual", "--predicted", "predicted", *options]
        )
        return code, *capsys.readouterr()

    return run


def write_workbook(path, sheets):
    def cell(place, value):
        if str(value).startswith("#"):
            return f'<c r="{place}" t="e"><v>{value}</v></c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = links = ""
    with zipfile.ZipFile(path, "w") as book:
        for i, (title, rows) in enumerate(sheets.items(), 1):
            listed += f'<sheet name="{title}" sheetId="{i}" r:id="r{i}"/>'
            target = f'Target="worksheets/{i}.xml"'
            links += f'<Relationship Id="r{i}" Type="{relations}/worksheet" {target}/>'
            body = "".join(
                f'<row r="{r}">{"".join(map(cell, [f"{c}{r}" for c in "ABC"], row))}</row>'
                for r, row in enumerate(rows, 1)
            )
            size = f'<dimension ref="A1:C{len(rows)}"/>'
            sheet = f"<worksheet>{size}<sheetData>{body}</sheetData></worksheet>"
            book.writestr(f"xl/worksheets/{i}.xml", sheet)
        link = f'<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        index = f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>'
        book.writestr("xl/workbook.xml", index)


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeffactual,predicted\n1250.5,1190\n980,1010.75\n-20.25,12.5",
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "German Excel": GERMAN.encode("cp1252"),
    "sep line": "sep=;\n" + GERMAN,
    "title": '"Prices", 2024; draft\n\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n , \n"),
    "header in other case": CLEAN.replace("actual,predicted", " Actual , PREDICTED"),
    "trailing delimiter": CLEAN.replace("\n", ",\n").replace("predicted,", "predicted"),
    "dollars": 'actual,predicted\n"$1,250.50","1,190"\n$980,"1,010.75"\n($20.25),12.5\n',
    "a cell of two lines": CLEAN.replace("\n2,", '\n"two\nlines",'),
    "a header of two lines": CLEAN.replace("id,actual", 'id,"act\nual"'),
    "marks for inches": CLEAN.replace("\n1,", '\n5" pipe,').replace("\n3,", '\n6",'),
    "spaces around quotes": 'actual, predicted\n "1,250.5" , 1190\n980, "1,010.75"\n-20.25, 12.5',
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a NUL after a text": CLEAN.replace("\n2,", "\ntwo\0,"),
    "wide blank rows": CLEAN.replace("\n", "\r\n,,,,,\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "a first name like a compressed file": CLEAN.replace("id", "x^2"),
    "a grade called average": CLEAN.replace("\n2,", "\naverage,"),
    "workbook": {"Notes": [["Read me"]], "Data": SHEET},
    "workbook with text": {"Data": [*SHEET[:4], ["b", "980", "1.010,75"], SHEET[5]]},
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_gives_the_same_result(score, form):
    code, out, err = score(SAME[form], "--json")
    assert (code, err) == (0, "")
    assert json.loads(out) == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "note"),
    [
        (CLEAN + "Total,2210.25,2213.25\n", [], "row 5: a total"),
        (CLEAN + ",2210.25,2213.25\n", [], "row 5: a total"),
        (CLEAN + "Sum,2210,2213\nAverage,737,738\n", [], "rows 5, 6: a total"),
        (CLEAN.replace("\n1,", "\nTotal,2210.25,2213.25\n1,"), [], "row 2: a total"),
        (
            CLEAN.replace("\n3,", "\nNorth Total,2230.5,2200.75\n3,")
            + "South Total,-20.25,12.5\nGrand Total,2210.25,2213.25",
            [],
            "rows 4, 6, 7: a total",
        ),
        (CLEAN + "4,NA,7\nTotal,2210.25,2500\n", ["--skip-incomplete"], "row 6: a total"),
        ({"Data": [*SHEET, ["#N/A"] * 3]}, ["--skip-incomplete"], "row 7: a number is missing"),
        (CLEAN + "\nSource: sample data\n", [], "row 6: only text"),
        (CLEAN.replace("\n1,", "\n,(m),(m)\n1,"), [], "row 2: only text"),
        (CLEAN.replace("\n3,", "\nid,actual,predicted\n3,"), [], "row 4: the header again"),
        (CLEAN + "4,NA,7\n5,8,\n", ["--skip-incomplete"], "rows 5, 6: a number is missing"),
    ],
)
def test_no_row_is_left_out_silently(score, content, options, note):
    _, out, err = score(content, "--json", *options)
    assert json.loads(out) == EXPECTED
    assert f"Left out {note}" in err


@pytest.mark.parametrize("last", ["4,2210.25,2213.25", "Total,5,6"])
def test_a_row_is_a_total_only_by_both_name_and_value(score, last):
    assert json.loads(score(CLEAN + last, "--json")[1])["predicted"]["n"] == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("actual,predicted\n", "no numbers under the header"),
        ("Title\nid,price,predicted\n1,2,3", "no column 'actual'. .* 'id', 'price', 'predicted'"),
        ("actual,actual,predicted\n1,2,3", "both called 'actual'"),
        (CLEAN + "4,,7\n", "'actual', row 5 is empty"),
        (CLEAN + "4,,\n", "row 5 is empty"),
        (CLEAN + "4,7\n", "'predicted', row 5 is empty"),
        (CLEAN + "4,nan,7\n", "row 5 has 'nan'"),
        (CLEAN + "4,1,234,7\n", "Row 5 has 4 cells"),
        ("actual,predicted,note\n5,6,\n1,234,7,\n", "Row 3 has 4 cells"),
        ("actual,predicted\n1,5,2,5\n", "Row 2 has 4 cells"),
        ('actual,predicted,note\n1,2,"open\n3,4,x\n', "Row 2 .* quotation mark"),
        ("actual;predicted\n950;1\n1.234;2\n", "row 3 has '1.234'.* --decimal"),
        ('actual,predicted\n"1,234",2\n', "row 2 has '1,234'.* --decimal"),
        ("actual,predicted\n€1.234,2\n", "--decimal"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "neither text nor a workbook"),
        (b"PK\x03\x04 cut short", "cannot be opened"),
        ({"May": SHEET, "June": SHEET}, "'May', 'June'. Give --sheet"),
        ({"Data": [*SHEET, ["#N/A"] * 3]}, "row 7 has '#N/A'"),
        ({"Data": [*SHEET[:3], ["#N/A"] * 3, *SHEET[3:]]}, "row 4 has '#N/A'"),
        ("actual,predicted\nNA,NA\n1,2\n", "row 2 has 'NA'"),
        (CLEAN + ",#DIV/0!,\n", "row 5 has '#DIV/0!'"),
        (CLEAN + "4,1e999,7\n", "row 5 is too large"),
        (CLEAN + "Total,9999,9999\n", "Row 5 is labelled 'Total'"),
        ("actual,predicted,note\n1,234,7,\n5,6,\n", "Row 2 has 4 cells"),
        ("actual,predicted\n5,6,\n1,234,7\n", "Row 3 has 3 cells"),
        ({"Data": [*SHEET, ["d", 5]]}, "row 7 is empty"),
    ],
)
def test_a_refusal_names_the_cause(score, content, message):
    code, out, err = score(content)
    assert (code, out) == (2, "")
    assert re.search(message, err)


@pytest.mark.parametrize(
    ("content", "options", "mae"),
    [
        ("actual;predicted\n1.234;0\n", ["--decimal", "comma"], 1234),
        ("actual;predicted\n1.234;0\n", ["--decimal", "point"], 1.234),
        ("actual,predicted\n1.234,0\n", [], 1.234),
        ("actual,predicted\n1.234,0\n", ["--decimal", "comma"], 1234),
        ("actual;predicted\n1.234;0,5\n", [], 1233.5),
        ({"Data": [["actual", "predicted"], [1.234, "0,5"]]}, [], 0.734),
        ({"May": SHEET, "June": [*SHEET[:3], ["a", 1, 3]]}, ["--sheet", "june"], 2),
    ],
)
def test_what_settles_a_doubt(score, content, options, mae):
    assert json.loads(score(content, "--json", *options)[1])["predicted"]["mae"] == mae


def test_evidence_far_down_a_file_settles_the_rows_above(score):
    content = "actual;predicted\n" + "1.234;1\n" * 9000 + "\n2,5;1\n"
    assert json.loads(score(content, "--json")[1])["predicted"]["medae"] == 1233
    assert "row 9004 has '2.5'" in score(content + "2.5;1\n")[2]


@pytest.mark.parametrize("delimiter", ",;")
def test_evidence_in_a_later_batch_settles_the_rows_above(score, delimiter):
    content = ("actual,predicted\n" + "1.234,1\n" * 600_000).replace(",", delimiter)
    scores = json.loads(score(content + f'"2,5"{delimiter}1\n', "--json")[1])["predicted"]
    assert (scores["n"], scores["medae"]) == (600_001, 1233)


TOWNS = "town,actual,predicted\nYork,10,8\nBath,20,21\n YORK ,30,26\n,5,5\nTotal,65,60\n"


def test_a_column_of_names_that_mention_a_mean_is_data(score):
    content = "id,actual,predicted\n" + "".join(f"mean {row},5,6\n" for row in range(9))
    assert json.loads(score(content + "last,5,6", "--json")[1])["predicted"]["n"] == 10


def test_scores_by_group(score):
    groups = json.loads(score(TOWNS, "--by", "Town", "--json")[1])["predicted"]["groups"]
    found = {name: (scores["n"], scores["mae"], scores["bias"]) for name, scores in groups.items()}
    assert found == {"York": (2, 3, 3), "Bath": (1, 1, -1), "(blank)": (1, 0, 0)}
    assert re.search(r"York +2 +3 ", score(TOWNS, "--by", "town")[1])
    assert "'YORK' as 'York'" in score(TOWNS, "--by", "town")[2]
    assert "no column 'shop'" in score(TOWNS, "--by", "shop")[2]


def test_the_ranking_resamples_whole_groups(score):
    rng = np.random.default_rng(0)
    shop = np.repeat(np.arange(12), 10)
    actual = rng.normal(100, 10, 120)
    models = {name: actual + rng.normal(0, 5, 12)[shop] for name in ("predicted", "other")}
    rows = zip(shop, actual, *models.values(), strict=True)
    content = "shop,actual,predicted,other\n" + "\n".join(",".join(map(str, row)) for row in rows)
    ranking = compare(actual, models, groups=shop)
    assert ranking.resampled == "groups"
    assert score(content, "--predicted", "other", "--by", "shop")[1].endswith(f"{ranking}\n")


def test_a_workbook_groups_by_its_numbers(score):
    book = {"Data": [["year", "actual", "predicted"], [2023, 1, 2], ["2023", 1, 4], [2024.5, 1, 1]]}
    groups = json.loads(score(book, "--by", "year", "--json")[1])["predicted"]["groups"]
    assert {name: scores["mae"] for name, scores in groups.items()} == {"2023": 2, "2024.5": 0}


def test_another_encoding(score):
    content = "actual,predicted,прогноз\n1,2,4\n".encode("cp1251")
    _, out, _ = score(content, "--predicted", "прогноз", "--encoding", "cp1251", "--json")
    assert json.loads(out)["прогноз"]["mae"] == 3


def test_rows_are_numbered_as_in_the_file(score):
    content = "Title\n\nactual,predicted\n5,6\n0,9\n"
    text = " ".join(score(content)[1].split())
    assert "0 in row 5. Use" in text
    assert "Actual - predicted 5 0 9 -9 4 5 6 -1" in text
    assert json.loads(score(content, "--json")[1])["predicted"]["mape"] is None


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MOST_BYTES", CLEAN),
        ("MOST_ROWS", CLEAN),
        ("MOST_WORKBOOK_CELLS", {"Data": SHEET}),
    ],
)
def test_limits(score, monkeypatch, limit, content):
    (module,) = (each for each in (prediction_file, sheets, workbook_file) if hasattr(each, limit))
    monkeypatch.setattr(module, limit, 2)
    assert "limit of" in score(content)[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "out.txt"], ".png"),
        (["--plot", "no-such-folder/out.png"], "no folder"),
        (["--metric", "mase"], "Use one of"),
        (["--encoding", "nope"], "no encoding"),
        (["--predicted", "Actual"], "named twice"),
    ],
)
def test_bad_options(score, options, message):
    assert message in score(CLEAN, *options)[2]


def test_the_example_in_the_docs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/score.md").read_text(encoding="utf-8")
    content, command, shown = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)[:3]
    monkeypatch.chdir(tmp_path)
    Path("houses.csv").write_text(content, encoding="utf-8")
    assert main(shlex.split(command)[1:]) == 0
    assert capsys.readouterr().out.endswith(shown)
    with Image.open("houses.png") as picture:
        assert picture.height > picture.width
