from pathlib import Path

import pytest
from making import files, manifest, mods, still, write
from PIL import Image

from classify_route.routing.outputs.outgoing import without_folders

GO = [
    "Title", "dc.title[en_US]", "Date of Original", "datecreated", "rightsstatement", "Subjects",
    "Subject 2", "Physical Description", "Addressee", "Place of publication", "Título", "Box",
    "People pictured", "Written on back", "Date from", "Where", "Ship name",
]  # fmt: skip
STAY = [
    "Donor contact", "Internal note", "Appraised value", "donorname", "Notes", "Scanned by",
    "dc.description.provenance", "Description (internal)", "Creator e-mail", "Storage location",
    "Date of last visit", "Patient name", "Prix d'achat",
]  # fmt: skip


def route(cr, **columns):
    files("c", "a.jpg")
    write("s.csv", f"file,genre,{','.join(columns)}\na.jpg,map,{','.join(columns.values())}")
    cr.rows("c", "--inventory", "s.csv", "-o", "m.json")


def sent(cr, path="m.json"):
    return cr.lines("handoff", path)[0]["record"]["collection_context"]["source_metadata"]


def test_only_columns_that_describe_go_and_the_rest_are_named_once(cr):
    route(cr, **dict.fromkeys(GO + STAY, "Quay"))
    assert list(sent(cr)) == ["genre", *GO]
    assert cr("handoff", "m.json").err.count("stay here") == 1
    rows = cr.lines("m.json", "--list", "fields", "--format", "jsonl")
    goes = {row["field"]: row["goes"] for row in rows}
    assert goes == dict.fromkeys(["genre", *GO], True) | dict.fromkeys(["file", *STAY], False)


def test_a_scans_technical_tags_are_not_named_among_the_fields_that_stay(cr):
    files("c", "maps/a.jpg")
    Image.new("RGB", (400, 400)).save("c/maps/a.jpg", comment="Platen two")
    write("s.csv", "file,Kiln,Glaze\nmaps/a.jpg,north,salt")
    cr.rows("c", "--inventory", "s.csv", "-o", "m.json")
    assert "stay here: Glaze and Kiln." in cr("handoff", "m.json").err
    assert "technical.comment" in cr("m.json", "--list", "fields").out


def test_a_column_is_let_through_by_a_rule_or_for_one_manifest(cr):
    write("overrides/a.toml", '[handoff]\nsend = ["Kiln"]\nkeep = ["title"]')
    route(cr, Kiln="north", Title="Jug", Notes="chipped")
    assert sent(cr) == {"genre": "map", "Kiln": "north"}
    cr("decide", "m.json", "notes", "--send-field")
    cr("decide", "m.json", "Kiln", "--keep-field")
    assert "gone" not in cr("m.json", "--rules-only").err
    assert sent(cr) == {"genre": "map", "Notes": "chipped"}
    cr("decide", "m.json", "Notes", "--undo")
    assert sent(cr) == {"genre": "map"}
    assert 'mean "Notes"' in cr("decide", "m.json", "Nots", "--send-field", status=2).err


def test_a_cell_that_is_edited_in_the_manifest_is_still_its_columns(cr):
    route(cr, Remarks="old")
    edited = Path("m.json").read_text().replace('"Remarks": "old"', '"Remarks": "new", "Kiln": "2"')
    write("m.json", edited)
    cr.rows("m.json")
    assert sent(cr) == {"genre": "map", "Kiln": "2"}


def test_stage_1s_fields_go_but_for_the_private_ones_at_any_depth(cr):
    pairs = [{"label": "Donor", "value": "ZZ"}, {"label": "Kiln", "value": "north"}]
    notes = [{"text": "ZZ", "audience": "internal"}, {"type": "staff", "text": "ZZ"}, "chipped"]
    given = {"donor": {"name": "ZZ"}, "maker": {"name": "Ash", "phone": "ZZ"}}
    entry = still(genre="map", pairs=pairs, notes=notes, scan="/srv/ZZ/a.tif", **given)
    entry["record"]["insurance_value"] = "ZZ"
    cr.rows(manifest(entry))
    assert "ZZ" not in cr("handoff", "manifest.json").out
    assert sent(cr, "manifest.json") == {
        "genre": "map", "pairs": pairs[1:], "notes": ["chipped"], "maker": {"name": "Ash"},
        "scan": "a.tif",
    }  # fmt: skip


MARC = (
    '<record><leader>00000nkm</leader><datafield tag="245"><subfield code="a">Quay</subfield>'
    '</datafield><datafield tag="541" ind1="0"><subfield code="a">ZZ</subfield></datafield>'
    '<datafield tag="852"><subfield code="x">ZZ</subfield></datafield></record>'
)
DONOR = '"700"><subfield code="e">donor.</subfield><subfield code="a"'
TITLE = "<titleInfo><title>Quay</title></titleInfo>"


def named(name, *roles):
    terms = "".join(f"<role><roleTerm>{role}</roleTerm></role>" for role in roles)
    return f"<name><namePart>{name}</namePart>{terms}</name>"


def ead(notes):
    did = '<did><unittitle>Quay</unittitle><dao href="a.jpg"/></did>'
    return f"<ead><archdesc><dsc><c>{did}{notes}</c></dsc></archdesc></ead>"


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.xml", MARC),
        ("a.xml", mods(f'{TITLE}<abstract shareable="no">ZZ</abstract>')),
        ("a.xml", mods(f'{TITLE}<abstract type="internal">ZZ</abstract>')),
        ("a.xml", '<item><title>Quay</title><summary audience="internal">ZZ</summary></item>'),
        ("a.json", '{"title": "Quay", "description": [{"text": "ZZ", "audience": "internal"}]}'),
        ("a.json", '{"title": "Quay", "Donor details": {"place": "ZZ"}, "source": "D:/ZZ/a.tif"}'),
        ("a.json", '{"title": "Quay", "description": [{"value": "ZZ", "audience": "Staff"}]}'),
        ("a.json", '{"title": "Quay", "contributor": [{"name": "ZZ", "role": "donor"}]}'),
        ("a.xml", mods(f'{TITLE}<abstract displayLabel="Staff note">ZZ</abstract>')),
        ("a.xml", mods(named("ZZ", "Donor") + named("Quay", "dnr", "pht"))),
        ("a.xml", MARC.replace('"852"><subfield code="x"', DONOR)),
        ("a.xml", ead("<processinfo>ZZ</processinfo><odd><head>Staff only</head><p>ZZ</p></odd>")),
        ("a.txt", "Title: Quay\nDate: 1901\nDonor phone: ZZ\n  and ZZ\nScanned by: ZZ"),
        ("a.txt", "Donor: ZZ\nTitle: Quay\n\nBoats lie at the quay.\n\nInternal note: ZZ"),
    ],
    ids=range(14),
)
def test_what_a_record_keeps_for_staff_never_leaves(cr, name, record):
    files("c", "photographs/a.jpg"), write(f"c/photographs/{name}", record)
    write("overrides/a.toml", '[handoff]\nsend = ["abstract", "summary", "description"]')
    cr.rows("c", "-o", "m.json")
    said = cr("handoff", "m.json").out
    assert "Quay" in said and "ZZ" not in said


@pytest.mark.parametrize(
    ("said", "goes"),
    [
        ("Her card of 1936-11-24, SSN 536-90-4399", "Her card of 1936-11-24, SSN [withheld]"),
        ("Paid by Visa card 4539 1488 0343 6467", "Paid by Visa card [withheld]"),
        ("Negative no. 536-90-4399, 1914-1918", "Negative no. 536-90-4399, 1914-1918"),
    ],
)
@pytest.mark.parametrize("source", ["sheet", "sidecar", "manifest"])
def test_a_private_number_in_a_description_stays(cr, source, said, goes):
    files("c", "a.jpg")
    cell = said if source == "sheet" else ""
    write("s.csv", f'file,genre,description\na.jpg,photograph,"{cell}"')
    if source == "sidecar":
        write("c/a.xml", mods(f"<abstract>{said}</abstract>"))
    if source == "manifest":
        cr.rows(manifest(still("a", genre="photograph", description=said)))
    else:
        cr.rows("c", "--inventory", "s.csv", "-o", "manifest.json")
    (job,) = cr.lines("handoff", "manifest.json")
    assert goes in str(job) and (said == goes or said not in str(job))
    if said != goes:
        fields = cr.lines("manifest.json", "--rules-only", "--list", "fields", "--format", "jsonl")
        (name,) = (each["field"] for each in fields if each["field"].startswith("numbers in"))
        cr("decide", "manifest.json", name, "--send-field")
        assert said in str(cr.lines("handoff", "manifest.json"))


def test_a_pages_own_words_go_whole(cr):
    words = "Grand sale of boats at the quay\nPrice: five pounds\nAddress: Quay Street"
    files("c", "letters/a.jpg"), write("c/letters/a.txt", words)
    cr.rows("c", "-o", "m.json")
    assert cr.lines("handoff", "m.json")[0]["ocr_text"] == words


def test_an_id_that_is_a_path_leaves_without_its_folders(cr):
    files(".", "a.jpg")
    context = {"is_part_of": "/home/ZZ/diary", "source_metadata": {"genre": "map"}}
    part = {"id": "/home/ZZ/a.jpg", "file": "a.jpg", "record": {"collection_context": context}}
    cr.rows(manifest({"id": "/home/ZZ/diary"}, part))
    job = cr.lines("handoff", "manifest.json")[1]
    assert job["is_part_of"] == "/home/ZZ/diary" and "ZZ" not in str(job["record"])
    cr("handoff", "manifest.json", "--as", "openai", "--llm", "any", "-o", "out")
    cr("export", "manifest.json", "--as", "mets", "-o", "mets"), cr("report", "manifest.json")
    for name in ("out/requests-0001.jsonl", "mets/diary.mets.xml", "report.html"):
        assert "a.jpg" in Path(name).read_text() and "/ZZ" not in Path(name).read_text()


def test_a_report_quotes_no_field_that_stays(cr):
    (row,) = cr.rows(manifest(still(title="Quay", genre=["letter", "albumen print"]))).values()
    cr("decide", "manifest.json", "genre", "--keep-field")
    assert row["hold"] == "form" and "albumen" in row["reason"]
    cr("report", "manifest.json")
    page = Path("report.html").read_text()
    assert "Quay" in page and "albumen" not in page


def test_a_mets_file_has_what_a_job_has(cr):
    files("c", "diary/p1.jpg diary/p2.jpg")
    write("s.csv", "file,genre,Kiln,Internal title,Source\ndiary,diary,north,ZZ,C:\\ZZ\\scans")
    cr.rows("c", "--inventory", "s.csv", "-o", "m.json")
    cr("decide", "m.json", "Kiln", "--send-field")
    cr("export", "m.json", "--as", "mets", "-o", "mets")
    (text,) = (path.read_text() for path in Path("mets").glob("*.xml"))
    assert "Kiln: north" in text and "<dc:source>scans<" in text and "ZZ" not in text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("/Users/Pat Quill/scans/a.tif", "a.tif"),
        (r"Scanned to C:\Users\pat\a.tif in May", "Scanned to a.tif in May"),
        (r"\\server\share\a.tif|~/b/c.tif", "a.tif|c.tif"),
        ("file:///C:/scans/a.tif", "a.tif"),
        *((same, same) for same in (
            "https://example.org/a/b.jpg", "Poems / by A. Ash", "1/2/1901", "box-1/a.tif",
            "and/or", "the sound /b/ in Irish", "ark:/13030/tf5p30086k",
        )),
    ],
)  # fmt: skip
def test_an_absolute_path_keeps_only_its_last_name(text, left):
    assert without_folders(text) == left
