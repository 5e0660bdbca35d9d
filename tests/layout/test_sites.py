"""A collection that lives in a web site or a repository."""

import pytest
from making import files, picture, write
from making_trees import RUN, expanded, make, use_of, works

OWN = (
    "Gemfile index.md pages/about.md _layouts/item.html _includes/nav.html assets/js/app.js "
    "assets/img/team.jpg assets/lib/icons/up.svg favicon.ico logo.png LICENSE"
)


def titles(cr):
    return sorted(str(job["record"]) for job in cr.lines("handoff", RUN) if not job["is_part_of"])


def test_a_sites_own_files_are_counted_as_clutter(cr):
    assert works(cr, f"{OWN} objects/{{mill,pier,quay}}.jpg") == expanded(
        "objects/{mill,pier,quay}.jpg"
    )
    uses = use_of(cr)
    assert {uses[name] for name in OWN.split()} == {"ignored"}


def test_a_page_that_has_the_name_of_a_sites_data_is_no_text(cr):
    scans = "objects/{mill,pier,quay}.jpg"
    assert works(cr, f"{OWN} pages/places.md data/places.json {scans}") == expanded(scans)


def test_on_a_donors_drive_the_same_formats_are_works(cr):
    names = "index.md pages/about.md assets/team.jpg logo.png"
    assert works(cr, names) == sorted(names.split())


@pytest.mark.parametrize(
    "names", ["assets/img/{mill,pier}.jpg", "letters/{ann,bo,cy}.md", "icons/saint{a,b,c}.tif"]
)
def test_what_a_site_was_made_to_show_is_kept_wherever_it_lies(cr, names):
    assert works(cr, f"Gemfile index.md {names}") == expanded(names)


def test_a_notice_in_a_site_still_closes_its_folder(cr):
    make(f"{OWN} objects/mill.jpg")
    write("c/objects/README.md", "These files are closed until 2090.")
    assert cr.outcomes("c")["objects/mill.jpg"] == "restricted"


def test_a_collectionbuilder_site_routes_as_it_comes(cr):
    make(f"{OWN} objects/{{a,b,c}}.jpg")
    write("c/_config.yml", "title: Farm\nmetadata: farm\n")
    rows = "".join(f"f{name},{name}.jpg,Barn {name},photograph\n" for name in "abc")
    write("c/_data/farm.csv", f"objectid,filename,title,genre\n{rows}")
    write("c/_data/config-browse.csv", "field,hidden\ndate,true\n")
    write("c/assets/data/all.csv", '---\n---\n{% assign a = "b %}\nc,"d\n')
    write("c/pages/about.md", "![Our team](objects/us.jpg)")
    picture("c/objects/us.jpg")
    assert cr.outcomes("c") == dict.fromkeys(["fa", "fb", "fc"], "photograph")
    assert all(f"Barn {name}" in record for name, record in zip("abc", titles(cr), strict=True))


@pytest.mark.parametrize("has_originals", [True, False])
@pytest.mark.parametrize("views", [("full/250,/0/default.jpg", "full/1140,/0/default.jpg"), ("thumbnail.jpg", "fullwidth.jpg")])  # fmt: skip
def test_a_wax_site_routes_as_it_comes(cr, has_originals, views):
    files("c", "Gemfile index.md _layouts/item.html _maps/obj1.md _maps/obj2.md")
    write("c/_config.yml", "collections:\n  maps:\n    metadata:\n      source: maps.csv\n")
    folder = "img/derivatives/" + ("iiif/images" if "/" in views[0] else "simple")
    rows = "pid,label,object_type,thumbnail,full\n"
    for name in ("obj1", "obj2"):
        small, large = (f"{folder}/{name}/{view}" for view in views)
        picture(f"c/{small}", (24, 16)), picture(f"c/{large}", (96, 64))
        if has_originals:
            picture(f"c/_data/raw_images/maps/{name}.jpg", (192, 128))
        rows += f'{name},Chart of {name},map,"/{small}","/{large}"\n'
    write("c/_data/maps.csv", rows)
    found = cr.rows("c")
    assert list(cr.parts("c")) == ["obj1", "obj2"] and all(row["ready"] for row in found.values())
    assert ("raw_images" in found["obj1"]["file"]) == has_originals
    assert "Chart of obj1" in titles(cr)[0]


def test_a_scan_that_a_sites_sheet_lacks_is_still_a_work(cr):
    make(f"{OWN} objects/{{a,b,c,late}}.jpg")
    write("c/_config.yml", "metadata: farm\n")
    write("c/_data/farm.csv", "objectid,filename\nfa,a.jpg\nfb,b.jpg\nfc,c.jpg\n")
    assert "objects/late.jpg" in cr.outcomes("c")
