"""Each file near the items is a kind of source, and the kind says what it may hold."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import iiif, item, manifest, mods, pdf, picture, sound, write
from workbooks import xlsx

from classify_route.routing.files.parsing import parse_loose_json

RUN = "runs/c/manifest.json"
WARD, MILL, BARN = (f"{name}.jpg" for name in ("one/ward", "one/mill", "two/barn"))
SENTENCE = "This collection is closed until 2071."
CLOSED = mods('<accessCondition type="restriction on access">Closed until 2071</accessCondition>')
UNAVAILABLE = "<availability><p>Closed until 2071</p></availability>"
DEPOSIT = "NON-EXCLUSIVE DISTRIBUTION LICENSE\n\n1. All authors must have approved and read it.\n"
MIT = (
    "Permission is hereby granted, free of charge, to any person.\n\n"
    "These files are not to be shared.\n\nOR OTHER DEALINGS IN\nTHE SOFTWARE.\n"
)


@pytest.fixture(autouse=True)
def scans(cr):
    for name in (WARD, MILL, BARN):
        picture(f"c/{name}")


def holds(cr, source="c", *options):
    """The pictures that are held for a restriction or a fault."""
    rows = cr.rows(source, *options)
    kept = {name: row["hold"] for name, row in rows.items() if name.endswith(".jpg")}
    return {name: hold for name, hold in kept.items() if hold in ("restricted", "fault")}


def closed_iiif(href):
    return iiif(href, metadata=[{"label": {"en": ["Access"]}, "value": {"en": ["Closed"]}}])


def put(name, text):
    if name.endswith(".pdf"):
        pdf(name, text)
    elif name.endswith(".docx"):
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in text.splitlines())
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("[Content_Types].xml", "<Types/>")
            document = f'<document xmlns="{space}"><body>{body}</body></document>'
            archive.writestr("word/document.xml", document)
    else:
        write(name, text)


@pytest.mark.parametrize(
    "name",
    [
        *("README.md", "notes.txt", ".notes.txt", "IMPORTANT.txt", "LICENSE", "Restrictions.docx"),
        *("finding_aid.pdf", "SmithFindingAid2019.docx", "deed of gift.pdf", "packing list.txt"),
        "finding aids/ms-12.pdf",
    ],
)
def test_prose_closes_its_folder_and_no_other(cr, name):
    put(f"c/one/{name}", SENTENCE)
    assert holds(cr) == {WARD: "restricted", MILL: "restricted"}
    assert f"one/{name}" in cr.rows("c")[WARD]["reason"]


@pytest.mark.parametrize("name", ["smith_papers.pdf", "MS12 guide.docx"])
@pytest.mark.parametrize(("opening", "closes"), [("Scope and Contents", True), ("Dear Ann", False)])
def test_a_finding_aid_is_also_known_by_its_opening(cr, name, opening, closes):
    put(f"c/two/{name}", f"{opening}\n\n{SENTENCE}")
    assert holds(cr) == ({BARN: "restricted"} if closes else {})


def test_the_inventory_cannot_be_set_aside(cr):
    write("c/s.csv", f"file,access\n{BARN},Closed\n")
    assert holds(cr, "c", "--inventory", "c/s.csv") == {BARN: "restricted"}
    assert "inventory" in cr("decide", RUN, "s.csv", "--set-aside", status=2).err


def test_prose_closes_items_that_have_rows_and_describes_none(cr):
    write("s.csv", f"file,title\n{WARD},A ward\n{MILL},A mill\n{BARN},A barn\n")
    write("c/one/donor agreement.txt", SENTENCE)
    write("c/two/donor agreement.txt", "Creator: A donor's name\n")
    assert set(holds(cr, "c", "--inventory", "s.csv")) == {WARD, MILL}
    assert "A donor's name" not in Path(RUN).read_text()


@pytest.mark.parametrize(
    ("text", "closes"),
    [
        ("Master: TIFF\nAccess: JPEG at quality 90\n", False),
        ("Access: 2000 px wide\n", False),
        ("The lab is closed on Fridays.\n", False),
        ("Words that cannot be read are left out of that portion of the text.\n", False),
        ("Un libraire classifie ce manuscrit avec deux autres.\n", False),
        ("Ce dossier est classifié.\n", True),
        ("Access: JPEG. These files are not to be shared.\n", True),
        ("Access: ask the donor's daughter\n", True),
        ("Embargo: 2071\n", True),
        ("The Institution may, if it hears nothing from the Donor, act at its discretion.", False),
        ("If a reader asks for these, the donor's permission is required.", True),
        (DEPOSIT, False),
        (f"{DEPOSIT}2. The thesis is embargoed until 2071.\n", True),
        (MIT, False),
        (f"{SENTENCE}\n\n{MIT}", True),
        (f"{MIT}\n{SENTENCE}", True),
    ],
)
def test_only_what_limits_access_to_the_material_closes_it(cr, text, closes):
    write("c/two/README.txt", text)
    assert holds(cr) == ({BARN: "restricted"} if closes else {})


@pytest.mark.parametrize("name", ["note_007.txt", "letter to Ann.txt", "folder 3.pdf"])
def test_a_work_that_tells_of_a_closure_closes_no_other(cr, name):
    put(f"c/one/{name}", SENTENCE)
    assert holds(cr) == {}


@pytest.mark.parametrize(
    ("name", "text", "hold"),
    [
        ("package.json", '{"name": "viewer", "private": true}', None),
        ("viewer.json", '{"private": true, "devDependencies": {}}', None),
        ("tsconfig.app.json", "{ not JSON", None),
        ("feed.xml", "---\nlayout: none\n---\n<access>{{ closed }}</access>", None),
        ("package.json", '{"name": "Box 1", "access": "Closed"}', "restricted"),
        ("barn.json", '{"width": NaN, /* px */ "title": "A barn",}', None),
        ("barn.json", '{"width": Infinity, "access": "Closed"} // until 2071', "restricted"),
        ("barn.json", '{"access": "Closed", "access": "Open"}', "restricted"),
        ("chart.json", '{"points": [1, 2', None),
        ("chart.json", "", None),
        ("chart.json", '{"points": [1], "access": "Staff only", "more": [', "restricted"),
        ("chart.xml", "<chart><x>1</x><access>Staff only</access><y", "restricted"),
        ("chart.xml", "<chart><title>Barns</title><y", None),
        ("README.txt", "", None),
        ("diary.xml", "<TEI><teiHeader/><text>", "fault"),
        ("diary.xml", "<TEI><teiHeader><title>A</title></teiHeader><text><p></text>", None),
        ("barn.xml", f"<TEI><teiHeader>{UNAVAILABLE}</teiHeader><text><p>", "restricted"),
        ("barn.xml", "", "fault"),
        ("barn.xml", "\0" * 512, "fault"),
        ("barn.json", '{"title": "A ba', "fault"),
        ("export.xml", "<modsCollection><mods><titleInfo>", "fault"),
        ("metadata/7.json", '{"title": "A ba', "fault"),
        ("restricted_files.txt", "", "fault"),
        ("restrictions.csv", "", "fault"),
        ("restrictions.xlsx", "PK\3\4", "fault"),
        ("batch_metadata.zip", "PK\3\4 cut short", "fault"),
        ("fonts.zip", "PK\3\4 cut short", None),
        ("README.doc", "\0\1", "fault"),
    ],
)
def test_what_a_file_holds_by_its_kind(cr, name, text, hold):
    write(f"c/two/{name}", text)
    assert holds(cr) == ({BARN: hold} if hold else {})
    assert not hold or f"two/{name}" in cr.rows("c")[BARN]["reason"]


@pytest.mark.parametrize(
    ("turn", "closes"),
    [
        ("Ann,I don't put them all together,", False),
        ("Ann,This interview is closed until 2070,", True),
        ("Ann,We had a farm,These are not to be shared", True),
    ],
)
def test_talk_in_a_spare_transcript_closes_only_by_plain_wording(cr, turn, closes):
    picture("c/photographs/a.jpg")
    write("c/typed/ann.csv", f"speaker,words,notes\nBo,Go on,files\n{turn}\n")
    assert (cr.outcomes("c")["photographs/a.jpg"] == "restricted") == closes


def test_a_lost_list_may_mean_an_item_that_has_a_row(cr):
    write("s.csv", f"file,title\n{BARN},A barn\n")
    write("c/two/restricted_files.txt")
    assert holds(cr, "c", "--inventory", "s.csv") == {BARN: "fault"}


def test_a_record_that_a_row_names_is_lost_if_it_is_absent(cr):
    write("c/two/b.xml", mods(""))
    write("s.csv", f"file,mods,ocr\n{WARD},one/w.xml,\n{MILL},,one/m.xml\n{BARN},two/b.xml,\n")
    assert holds(cr, "c", "--inventory", "s.csv") == {WARD: "fault"}
    assert len(cr.rows("c")) == 3


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs file permissions")
def test_a_folder_of_records_that_cannot_be_opened_is_lost(cr):
    Path("c/two/metadata").mkdir(mode=0)
    try:
        assert holds(cr) == {BARN: "fault"}
    finally:
        Path("c/two/metadata").chmod(0o700)


@pytest.mark.parametrize(("name", "text"), [("barn.xml", CLOSED), ("README.txt", SENTENCE)])
@pytest.mark.parametrize("left", [0, 7])
def test_a_lost_record_ends_nothing_even_when_it_is_set_aside(cr, name, text, left):
    write(f"c/two/{name}", text)
    assert holds(cr) == {BARN: "restricted"}
    write(f"c/two/{name}", text[:left] if name.endswith(".xml") else "\0" * left)
    assert holds(cr) == {BARN: "restricted"}
    cr("decide", RUN, f"two/{name}", "--set-aside")
    assert holds(cr) == {BARN: "restricted"}


def test_forms_with_no_text_are_one_question(cr):
    pdf("c/one/consent form.pdf", "", scanned=True)
    picture("c/two/release forms/signed.png")
    pdf("c/packing slip.pdf", "Three boxes", scanned=True)
    assert holds(cr) == dict.fromkeys((WARD, MILL, BARN), "fault")
    (cause,) = (c for c in cr.lines(RUN, "--list", "causes", "--format", "jsonl") if c["source"])
    assert cause["source"] == "one/consent form.pdf and two/release forms/signed.png"
    cr("decide", RUN, "--cause", cause["key"], "--set-aside")
    assert holds(cr) == {}


def test_a_scanned_release_holds_only_the_recording_that_it_is_named_for(cr):
    sound("c/two/lee.wav")
    pdf("c/two/lee_release.pdf", "", scanned=True)
    faulted = [name for name, hold in cr.outcomes("c").items() if hold == "fault"]
    assert faulted == ["two/lee.wav"]


def test_a_locked_finding_aid_is_lost(cr):
    pdf("c/two/finding aid.pdf", "Open", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    assert holds(cr) == {BARN: "fault"}


@pytest.mark.parametrize(
    ("name", "text", "closes"),
    [
        ("README.txt", SENTENCE, True),
        ("RESTRICTED", "", True),
        ("finding aid.docx", "Mills. " * 200 + f"\nAccess restrictions\n{SENTENCE}", True),
        ("README.txt", "How we scan. " * 100 + f"\n\n{SENTENCE}", True),
        ("README.txt", "How we scan. " * 100 + "\n\nPlease do not share these.", True),
        ("README.txt", "How we scan. " * 100 + "\n\nA key says whether it is restricted.", False),
        ("README.md", "| Field | Value |\n|--|--|\n| **Access** | Staff |\n", True),
        ("notes.txt", SENTENCE, True),
        ("deed of gift.txt", SENTENCE, True),
        ("metadata.json", '{"access": "closed"}', True),
        ("two.xml", CLOSED, True),
        ("one.xml", CLOSED, False),
        ("one.xml", "", False),
        ("metadata/barn.xml", CLOSED, True),
        ("metadata/ward.xml", CLOSED, False),
        ("Hale 2020.csv", "file,title,access\nbarn.jpg,Barn,Closed\n", True),
        ("Hale 2020.csv", "file,title,access\nward.jpg,Ward,Closed\n", False),
        ("restrictions.csv", f"file,reason\n{WARD},Medical\n", False),
        ("letter.txt", SENTENCE, False),
    ],
)
def test_a_readme_above_the_routed_folder_closes_it(cr, name, text, closes):
    put(f"c/{name}", text)
    assert holds(cr, "c/two") == ({"barn.jpg": "restricted"} if closes else {})
    if closes:
        cr("decide", "runs/two/manifest.json", f"../{name}", "--set-aside")
        assert holds(cr, "c/two") == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("restricted_files.txt", f"{WARD}\n"),
        ("inventory.csv", f"file,access\n{WARD},Closed\n{MILL},Open\n{BARN},Closed\n"),
        ("manifest.json", closed_iiif(WARD)),
        ("manifest.json", closed_iiif(f"https://example.org/{WARD}")),
    ],
)
def test_a_list_above_the_routed_folder_closes_what_it_names(cr, name, text):
    write(f"c/{name}", text)
    assert holds(cr, "c/one") == {"ward.jpg": "restricted"}


def test_a_package_above_finds_its_pictures_in_a_folder_of_scans(cr):
    os.rename("c/one", "c/scans"), write("c/manifest.json", closed_iiif("https://a.org/ward.jpg"))
    assert holds(cr, "c/scans") == {"ward.jpg": "restricted"}


@pytest.mark.parametrize("text", [closed_iiif(BARN), iiif(WARD), iiif(WARD)[:-9]])
def test_a_package_above_the_routed_folder_holds_no_other_work(cr, text):
    write("c/manifest.json", text)
    assert holds(cr, "c/one") == {}


@pytest.mark.parametrize("ending", ["txt", "docx", "pdf"])
def test_a_list_in_a_zip_closes_what_it_names(cr, ending):
    put(f"c/restricted files.{ending}", WARD), shutil.make_archive("c", "zip", "c")
    assert holds(cr, "c.zip") == {f"c.zip/{WARD}": "restricted"}


@pytest.mark.parametrize(
    ("source", "mills_id", "held"),
    [("c", "PH-2", {WARD}), ("c/one", "PH-2", {"ward.jpg"}), ("c", "PH-1", {WARD, MILL, BARN})],
)
def test_one_tab_closes_an_id_that_another_gives_a_file(cr, source, mills_id, held):
    items = [["id", "file"], ["PH-1", WARD], [mills_id, MILL], ["PH-3", BARN]]
    xlsx("c/items.xlsx", {"Items": items, "Access": [["id", "access"], ["PH-1", "Closed"]]})
    assert holds(cr, source).keys() == held
    xlsx("c/items.xlsx", {"Items": items, "Access": [["id", "access"], ["PH-1", "Open"]]})
    assert not holds(cr, source)


def test_a_tab_that_closes_a_wholes_id_closes_more_than_its_cover(cr):
    parts = [item(name, f"c/{name}", part_of="PH-1") for name in (WARD, MILL)]
    manifest({"id": "PH-1"}, *parts)
    access = [["id", "access"], ["PH-1", "Closed"]]
    xlsx("c/items.xlsx", {"Items": [["id", "file"], ["PH-1", WARD]], "Access": access})
    assert holds(cr, "manifest.json").keys() == {WARD, MILL}


@pytest.mark.parametrize("root", ["c", "c/bag", "c/bag/data/scans"])
@pytest.mark.parametrize("name", ["bag-info.txt", "aptrust-info.txt", "tags/transfer.txt"])
def test_any_tag_file_closes_its_bag_and_is_no_work(cr, name, root):
    write("c/bag/bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")
    picture("c/bag/data/scans/weir.jpg")
    write("c/bag/data/scans/weir.json", '{"title": "A weir"}')
    write(f"c/bag/{name}", "Title: Weirs\nAccess: Restricted\n")
    rows = cr.rows(root)
    held = [Path(each).name for each, row in rows.items() if row["hold"] == "restricted"]
    assert held == ["weir.jpg"]


def test_a_programs_readme_above_the_routed_folder_is_not_read(cr):
    write("README.md", SENTENCE)
    write("pyproject.toml")
    assert holds(cr) == {}


def test_a_finding_aid_closes_by_box_and_folder(cr):
    inside = ["Box 1/Folder 2/a.jpg", "Box 1/Folder 3/b.jpg", "box02_folder02/c.jpg"]
    for name in inside:
        picture(f"c/one/{name}")
    picture("c/two/Box 1/Folder 2/d.jpg")
    did = '<did><container type="Box">1</container><container type="folder">{}</container></did>'
    closed = "<accessrestrict><p>Closed until 2071</p></accessrestrict>"
    parts = f"<c>{closed}<c>{did.format(2)}</c></c><c>{did.format(3)}</c>"
    write("c/one/ms9.xml", f"<ead><archdesc><dsc>{parts}</dsc></archdesc></ead>")
    assert holds(cr) == {f"one/{inside[0]}": "restricted"}


def test_setting_a_record_aside_ends_what_it_alone_held(cr):
    write("c/one/README.txt", SENTENCE)
    write("c/one/ward.xml", CLOSED)
    assert set(holds(cr)) == {WARD, MILL}
    cr("decide", RUN, "one/README.txt", "--set-aside")
    assert set(holds(cr)) == {WARD}
    Path("c/one/README.txt").unlink()
    assert set(holds(cr)) == {WARD}
    cr("decide", RUN, "one/README.txt", "--undo")
    assert set(holds(cr)) == {WARD, MILL}


def test_a_record_that_changes_after_it_was_set_aside_is_read_again(cr):
    write("c/two/README.txt", SENTENCE)
    holds(cr)
    cr("decide", RUN, "two/README.txt", "--set-aside")
    write("c/two/README.txt", "Access: Staff only")
    assert holds(cr) == {BARN: "restricted"}


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=10,
)


@given(json_values)
def test_a_comment_changes_nothing_in_json(value):
    text = f"// saved by a program\n{json.dumps({'a': value})} /* end */"
    assert parse_loose_json(text.encode(), Path("a.json")) == {"a": value}


@pytest.mark.parametrize("is_the_inventory", [True, False])
@pytest.mark.parametrize("place", ["on a tab", "in two cells", "beside the header"])
@pytest.mark.parametrize(
    ("note", "closes"),
    [
        ("Yellow = closed", True),
        ("* = restricted", True),
        ("Highlighted rows are restricted", True),
        ("All of these items are closed until 2070", True),
        ("Yellow = needs rescanning", False),
        ("All of these items were scanned in March", False),
    ],
)
def test_a_workbooks_note_or_legend_speaks_for_its_rows(cr, note, closes, place, is_the_inventory):
    tabs = {"Items": [["file", "title"], [WARD, "A ward"], [MILL, "A mill"], [BARN, "A barn"]]}
    if place == "beside the header":
        tabs["Items"][0] += ["", note]
    else:
        tabs["Key"] = [note.split(" = ") if place == "in two cells" else [note]]
    xlsx("c/items.xlsx", tabs)
    held = holds(cr, "c", *(["--inventory", "c/items.xlsx"] if is_the_inventory else []))
    assert held == (dict.fromkeys((WARD, MILL, BARN), "restricted") if closes else {})


@pytest.mark.parametrize(
    ("name", "text", "is_lost"),
    [
        ("barn.xml", "<!DOCTYPE html><html><title>503 Service Unavailable</title></html>", True),
        ("barn.xml", "<Error><Code>NoSuchKey</Code><Message>No such key</Message></Error>", True),
        ("barn.xml", "<OAI-PMH><responseDate/><error code='idDoesNotExist'/></OAI-PMH>", True),
        ("barn.json", '{"error": "Not found", "status": 404}', True),
        ("barn.json", '{"title": "A barn", "message": "Greetings from the farm"}', False),
        ("barn.xml", "<html><body><div class='ocr_page'>Hay</div></body></html>", False),
        ("upload.json", '{"error": "Not found", "status": 404}', False),
    ],
)
def test_a_servers_error_in_place_of_a_record_is_a_lost_record(cr, name, text, is_lost):
    write(f"c/two/{name}", text)
    assert holds(cr) == ({BARN: "fault"} if is_lost else {})
