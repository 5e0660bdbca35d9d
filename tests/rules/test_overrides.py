import shutil

import pytest
from making import CHECKOUT, METS, PROSE, files, film, item, manifest, pdf, saved, still, write

MAPS = """
[[rule]]
name = "Drawer 4 is maps"
when = { folder = "drawer-4" }
type = "map"

[types.map]
target_schema = "MODS"
overlay = "modalities/visual"
terms = ["map", "plat"]
"""


def test_a_folder_rule_covers_all_below_and_skips_what_cannot_be_its_type(cr):
    write("overrides/maps.toml", MAPS)
    rows = cr.rows(files("c", "drawer-4/a.jpg drawer-4/x/b.jpg drawer-4/c.mp3 drawer-40/d.jpg"))
    for name in ("drawer-4/a.jpg", "drawer-4/x/b.jpg"):
        assert (rows[name]["target_schema"], rows[name]["decided_by"]) == ("MODS", "override")
    assert rows["drawer-4/c.mp3"]["content_type"] == "audio"
    assert "skipped" in rows["drawer-4/c.mp3"]["reason"]
    assert rows["drawer-40/d.jpg"]["hold"] == "form"


def test_a_new_type_takes_over_its_terms(cr):
    write("overrides/maps.toml", MAPS)
    manifest(still("a", genre="Plats"), still("b", genre="map"), still("c", genre="poster"))
    assert cr.outcomes() == {"a": "map", "b": "map", "c": "artwork"}


@pytest.mark.parametrize(
    ("when", "matches"),
    [
        ('accession = "1987.12*"', True),
        ('Accession = "1987.12*", filename = "*.MP3"', True),
        ('accession = "1987.12*", filename = "*.wav"', False),
        ('mime_type = ["video/*", "audio/*"]', True),
        ("duration = { min = 60, max = 120 }", True),
        ("duration = { max = 60 }", False),
        ('shelf = "[A]"', True),
    ],
)
def test_conditions(cr, when, matches):
    write("overrides/a.toml", f'[[rule]]\nname = "Ours"\nwhen = {{ {when} }}\ntype = "audio"')
    facts = {"mime_type": "audio/mpeg", "duration_seconds": 90}
    manifest(item("a.mp3", facts=facts, accession="1987.12.4", shelf="[A]"))
    assert (cr.row()["decided_by"] == "override") == matches
    assert ('"Ours" matches nothing' in cr("manifest.json").err) != matches


def test_a_type_that_is_switched_off_is_held_and_keeps_its_name(cr):
    write("overrides/a.toml", "[types.video]\nenabled = false")
    row = cr.row(film("a.mp4"))
    assert (row["hold"], row["content_type"], row["prompt_set"]) == ("unsupported", "video", [])


def test_whole_only_lists_no_pages(cr):
    write("overrides/a.toml", "[compounds]\nwhole_only = true")
    row = cr.row(pdf("book.pdf", *[PROSE] * 30))
    assert (row["target_schema"], row["ready"]) == (METS, True)
    assert row["prompt_set"][1:] == ["prompts/modalities/text.md"]
    assert cr.row(pdf("scans.pdf", "", "", scanned=True))["hold"] == "form"


def test_the_profile_sends_documents_to_mods(cr):
    write("application-profile.json", '{"target_schema": "MODS"}')
    rows = cr.rows(manifest(still("a", genre="letter"), still("b", genre="etching")))
    assert [row["target_schema"] for row in rows.values()] == ["MODS", "Dublin Core + VRA Core"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[rule]\n", "line 1"),
        ('[[rules]]\nname="a"', 'rules: there is no such key. Did you mean "rule"'),
        ('[[rule]]\nname="a"\nwhen={folder="x"}\ntype="fotograph"', 'Did you mean "photograph"'),
        ('[[rule]]\nname="a"\ntype="audio"', "rule[0].when: is missing"),
        ('[[rule]]\nname="a"\nwhen={duration=5}\ntype="audio"', "min = 60"),
        ('[types.video]\nenabled="no"', "types.video.enabled"),
        ("[types.vidoe]\nenabled=false", 'Did you mean "video"'),
        ('[types.map]\ntarget_schema="MODS"\noverlay="maps"', 'no overlay "maps"'),
        ('[types.map]\ntarget_schema="MODS"\noverlay="../../README"', "no overlay"),
        ('[[grouping]]\npattern="("', "no regular expression"),
        ('[folders]\ncolour_targets=["*_target"]', "no regular expression"),
    ],
)
def test_a_bad_override_is_named_and_nothing_changes(cr, text, words):
    write("overrides/ours.toml", text)
    before = manifest(still()).read_bytes()
    message = cr("manifest.json", status=2).err
    assert "ours.toml" in message and words in message
    assert manifest(still()).read_bytes() == before


def test_an_override_saved_on_windows_reads_the_same(cr):
    write("overrides/MAPS.TOML", "\ufeff" + MAPS.replace("\n", "\r\n"))
    assert cr.row(manifest(still(genre="plat")))["content_type"] == "map"


def test_the_folder_is_remembered_and_its_absence_is_an_error(cr):
    write("ours/maps.toml", MAPS)
    cr.rows(manifest(still(genre="plat")), "--overrides", "ours")
    assert saved()["overrides"] == "ours" and cr.row()["content_type"] == "map"
    shutil.rmtree("ours")
    assert "overrides folder" in cr("manifest.json", status=2).err


def test_the_shipped_examples_are_inert_and_valid(cr):
    assert not list((CHECKOUT / "overrides").glob("*.toml"))
    for example in (CHECKOUT / "overrides").glob("*.example"):
        cr("validate", write(f"overrides/{example.stem}", example.read_bytes()))
    assert "Drawer 4 is maps" in cr("rules").out
