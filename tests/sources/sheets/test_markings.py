"""A row that is red, struck through or hidden is held, with one question for each marking."""

import zipfile

import openpyxl
import pytest
from making import picture
from openpyxl.styles import Color, Font, PatternFill

NAMES = [f"{word}.jpg" for word in ("ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew")]
RUN = "runs/c/manifest.json"


@pytest.fixture
def tab(cr):
    tab = openpyxl.Workbook().active
    tab.append(["file", "title"])
    for name in NAMES:
        picture(f"c/{name}")
        tab.append([name, "A tree"])
    return tab


def fill(colour):
    return PatternFill("solid", fgColor=colour)


def held(cr, *options):
    return [name for name, row in cr.rows("c", *options).items() if row["hold"] == "restricted"]


def held_by(cr, tab):
    tab.parent.save("s.xlsx")
    return held(cr, "--inventory", "s.xlsx")


@pytest.mark.parametrize(
    ("cells", "style", "expected"),
    [
        ("A2 B2", fill("FFFF0000"), NAMES[:1]),
        ("B3", fill("FFC7CE"), NAMES[1:2]),
        ("B3", fill(Color(indexed=10)), NAMES[1:2]),
        ("B3", fill(Color(theme=5)), NAMES[1:2]),
        ("A2", Font(color="C00000"), NAMES[:1]),
        ("A2", Font(strike=True), NAMES[:1]),
        ("A2 A4 A6 A8", fill("FF0000"), NAMES[::2]),
        ("A2 A4 A6 A8", fill("F2DCDB"), []),
        ("A1 B1", fill("FF0000"), []),
        ("B2 B3 B4 B5 B6 B7 B8 B9", Font(color="FF0000"), []),
        ("A2", fill("FFFF00"), []),
        ("A2", fill("FFC000"), []),
        ("A2", Font(bold=True, strike=False, color="0000FF"), []),
    ],
)
def test_what_is_a_marking(cr, tab, cells, style, expected):
    for cell in cells.split():
        setattr(tab[cell], "font" if isinstance(style, Font) else "fill", style)
    assert held_by(cr, tab) == expected


def test_each_marking_is_one_question_and_ends_when_it_is_taken_off(cr, tab):
    tab["A2"].fill = tab["A3"].fill = fill("FF0000")
    tab.row_dimensions[5].hidden = True
    assert held_by(cr, tab) == [*NAMES[:2], NAMES[3]]
    listed = cr.lines(RUN, "--rules-only", "--list", "causes", "--format", "jsonl")
    red, hidden = (cause for cause in listed if cause["hold"] == "restricted")
    assert (red["count"], hidden["count"], red["source"]) == (2, 1, "s.xlsx")
    cr("release", RUN, "--cause", red["key"], "--reason", "Red means that it was rescanned")
    assert held_by(cr, tab) == [NAMES[3]]
    tab.row_dimensions[5].hidden = False
    assert held_by(cr, tab) == []
    tab.row_dimensions[5].height = 0.5
    assert held_by(cr, tab) == [NAMES[3]]


def test_a_sheet_that_is_only_found_in_the_folder_holds_its_marked_rows(cr, tab):
    tab["A2"].font = Font(strike=True)
    tab.parent.save("c/list.xlsx")
    assert held(cr) == NAMES[:1]


def test_a_marked_row_whose_file_is_absent_says_so_on_what_it_could_mean(cr, tab):
    tab["A2"], tab["A2"].font = "gone.jpg", Font(color="FF0000")
    tab.parent.save("c/list.xlsx")
    assert held(cr) == NAMES[:1]
    assert cr.rows("c")[NAMES[0]]["reason"].startswith("the marking of a row in list.xlsx")


def test_a_marked_row_that_names_nothing_holds_nothing(cr, tab):
    costs = openpyxl.Workbook()
    for line in (["month", "spent"], ["May", "-40"], ["June", "12"]):
        costs.active.append(line)
    costs.active["B2"].font = Font(color="FF0000")
    costs.save("c/costs.xlsx")
    assert held(cr) == []


def test_markings_in_ods(cr, tab):
    spaces = {"office": "office", "table": "table", "text": "text", "style": "style"}
    spaces["fo"] = "xsl-fo-compatible"
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    declared = " ".join(f'xmlns:{name}="{urn}:{space}:1.0"' for name, space in spaces.items())
    styles = (
        '<style:style style:name="r"><style:table-cell-properties fo:background-color="#ff0000"/>'
        '</style:style><style:style style:name="s">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>'
    )
    rows = ""
    for text, style, shown in [
        ("file", "", "visible"),
        *zip(
            NAMES, ["r", "s", "", ""], ["visible", "visible", "collapse", "visible"], strict=False
        ),
    ]:
        cell = f'<table:table-cell table:style-name="{style}" office:value-type="string">'
        rows += f'<table:table-row table:visibility="{shown}">{cell}<text:p>{text}</text:p>'
        rows += "</table:table-cell></table:table-row>"
    table = (
        f'<office:spreadsheet><table:table table:name="T">{rows}</table:table></office:spreadsheet>'
    )
    with zipfile.ZipFile("s.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {declared}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body>{table}</office:body></office:document-content>",
        )
    assert held(cr, "--inventory", "s.ods") == NAMES[:3]
