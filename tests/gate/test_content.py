"""Content is known by its bytes, its picture and its look."""

import hashlib
import json
import os
import shutil
import time
import zipfile
from pathlib import Path

import mutagen.flac
import mutagen.id3
import pymupdf
import pytest
from making import PROSE, alto, encoded, item, manifest, pdf, saved, sound, write
from making_pictures import photograph, reduced, typed, with_a_tag
from PIL import Image, ImageEnhance, ImageOps

from classify_route.routing.formats.probe import fingerprint
from classify_route.routing.workers import dispatcher
from classify_route.routing.workers.pool import LocalPool

RUN = "runs/c/manifest.json"
WARD, MILL, QUAY = (f"About the {subject}. {PROSE}" for subject in ("patients", "mill", "old quay"))


def held(cr, *options):
    return sorted(name for name, hold in cr.outcomes("c", *options).items() if hold == "restricted")


def save(path, picture):
    return write(path, encoded(picture, Image.registered_extensions()[Path(path).suffix]))


def volume(name, *more, pages=3):
    pictures = [*more, *(photograph(f"{name} {n}") for n in range(pages))]
    for number, picture in enumerate(pictures, 1):
        save(f"c/{name}-diary/page-{number}.jpg", picture)


def held_volumes(cr):
    write("c/ann-diary/README.txt", "Access: Closed until 2060")
    return {name.partition("-")[0] for name in held(cr)}


# Bytes


@pytest.fixture
def twins(cr):
    """Three different letters with one fingerprint, of which one is closed."""
    letters = {"restricted/ward.tif": WARD, "letters/mill.tif": MILL, "letters/quay.tif": QUAY}
    paths = [save(f"c/{name}", typed(text)) for name, text in letters.items()]
    assert len(set(map(fingerprint, paths))) == 1
    assert held(cr) == ["restricted/ward.tif"]


def test_a_closed_letter_is_told_from_its_twins_wherever_it_goes(cr, twins):
    Path("c/letters/mill.tif").rename("c/letters/weir.tif")
    Path("c/restricted/ward.tif").rename("c/letters/mill.tif")
    assert held(cr) == held(cr) == ["letters/mill.tif"]


def test_a_twin_that_leaves_a_closed_folder_stays_closed(cr, twins):
    Path("c/letters/mill.tif").rename("c/restricted/mill.tif")
    assert held(cr) == ["restricted/mill.tif", "restricted/ward.tif"]
    Path("c/restricted/mill.tif").rename("c/letters/weir.tif")
    assert held(cr) == held(cr) == ["letters/weir.tif", "restricted/ward.tif"]


def test_a_closed_file_that_is_edited_stays_closed(cr, twins):
    Path("c/restricted/ward.tif").rename("c/letters/ward.tif")
    held(cr)
    for edit in ("One", "Two"):
        save("c/letters/ward.tif", typed(f"{edit}. {WARD}"))
        assert held(cr) == ["letters/ward.tif"]


def test_an_answer_is_told_from_its_twins(cr, twins):
    cr("decide", RUN, "letters/mill.tif", "--type", "artwork")
    Path("c/letters/mill.tif").rename("c/letters/weir.tif")
    Path("c/letters/quay.tif").rename("c/letters/mill.tif")
    outcomes = cr.outcomes("c")
    assert (outcomes["letters/weir.tif"], outcomes["letters/mill.tif"]) == ("artwork", "document")


def test_a_release_covers_those_bytes_alone(cr):
    redacted = save("c/restricted/ward.tif", typed(WARD, is_redacted=True)).read_bytes()
    held(cr), cr("release", RUN, "restricted/ward.tif", "--reason", "Redacted")
    assert held(cr) == [] and saved(RUN)["manifest_version"] == 3
    assert hashlib.sha256(redacted).hexdigest() in Path(RUN).read_text()
    save("c/restricted/ward.tif", typed(WARD))
    assert held(cr) == ["restricted/ward.tif"]
    assert "released, but not with this file" in cr.rows("c")["restricted/ward.tif"]["reason"]
    write("c/restricted/ward.tif", redacted)
    assert held(cr) == []
    cr("validate", RUN)


@pytest.mark.parametrize("is_modified_since", [False, True])
def test_a_release_by_version_2_gets_its_digests_and_is_not_rewritten(cr, is_modified_since):
    file = save("c/restricted/ward.tif", typed(WARD, is_redacted=True))
    held(cr), cr("release", RUN, "restricted/ward.tif", "--reason", "Redacted")
    document = saved(RUN) | {"manifest_version": 2}
    del document["decisions"][0]["digests"]
    write(RUN, json.dumps(document))
    os.utime(file, (time.time() + (60 if is_modified_since else -60),) * 2)
    assert held(cr) == ["restricted/ward.tif"] * is_modified_since
    assert (saved(RUN)["manifest_version"], saved(RUN)["decisions"]) == (3, document["decisions"])
    os.utime(file, (time.time() + 120,) * 2)  # from now on only the bytes count
    assert held(cr) == ["restricted/ward.tif"] * is_modified_since
    save(file, typed(WARD))
    assert held(cr) == ["restricted/ward.tif"]


# Pages


def minutes(*pages):
    pdf("c/minutes.pdf", *(f"{page}. {PROSE[at * 30 :]}" for at, page in pages))
    with pymupdf.open("c/minutes.pdf") as document:
        document.set_metadata({"title": "Minutes"})
        document.saveIncr()


@pytest.mark.parametrize("by_a_row", [False, True])
def test_a_closed_page_holds_its_whole_file_once_that_changes(cr, by_a_row):
    pages = list(enumerate(["One", "Two", "Three"], 1))
    sheet = ("--inventory", "s.csv") if by_a_row else ()

    def close(number):
        if by_a_row:
            write("s.csv", f"file,access\nminutes.pdf,\nminutes.pdf#page={number},Closed\n")
        else:
            cr("restrict", RUN, f"minutes.pdf#page={number}", "--reason", "A patient")

    minutes(*pages), write("s.csv", "file,access\nminutes.pdf,\n"), held(cr, *sheet), close(2)
    assert held(cr, *sheet) == ["minutes.pdf", "minutes.pdf#page=2"]
    minutes((5, "Cover"), *pages)
    assert len(held(cr, *sheet)) == len(held(cr, *sheet)) == 5
    assert "restrict the right page" in cr.rows("c", *sheet)["minutes.pdf"]["reason"]
    close(3), held(cr, *sheet), cr("release", RUN, "minutes.pdf", "--reason", "It is now page 3")
    assert "minutes.pdf#page=3" in held(cr, *sheet) and "minutes.pdf#page=4" not in held(cr, *sheet)


# Answers


def tag_a_picture(path):
    write(path, with_a_tag(Path(path).read_bytes(), "Town Archive"))


def tag_a_pdf(path):
    with pymupdf.open(path) as document:
        document.set_metadata({"author": "Town Archive"})
        document.saveIncr()


def tag_an_mp3(path):
    tags = mutagen.id3.ID3()
    tags.add(mutagen.id3.TCOP(text="Town Archive"))
    tags.save(path)


def tag_a_flac(path):
    recording = mutagen.flac.FLAC(path)
    recording["copyright"] = "Town Archive"
    recording.save()


def scan(path, number):
    picture = ImageEnhance.Brightness(photograph("mill")).enhance(1 + number / 50)
    return save(path, picture)


@pytest.mark.parametrize(
    ("name", "make", "tag"),
    [
        ("a.jpg", scan, tag_a_picture),
        ("a.tif", scan, tag_a_picture),
        ("a.pdf", lambda path, n: pdf(path, f"{n} {PROSE}", scanned=True), tag_a_pdf),
        ("a.mp3", lambda path, n: sound(path, 1 + n), tag_an_mp3),
        ("a.flac", lambda path, n: sound(path, 1 + n), tag_a_flac),
    ],
)
def test_an_answer_follows_the_picture_or_the_sound(cr, name, make, tag):
    file, renamed = make(Path("c", name), 0), Path("c", f"new-{name}")
    cr.rows("c"), cr("decide", RUN, name, "--type", "object")
    before = fingerprint(file)
    tag(file)
    assert fingerprint(file) != before and cr.outcomes("c") == {name: "object"}
    file.rename(renamed)
    assert cr.outcomes("c") == {renamed.name: "object"}
    make(renamed, 1)
    assert cr.outcomes("c") != {renamed.name: "object"}
    cr("validate", RUN)


def test_answers_outlast_tags_and_new_names_at_once(cr):
    names = [save(f"c/box/{name}.jpg", photograph(name)) for name in ("mill", "quay")]
    cr.rows("c"), cr("decide", RUN, "box/mill.jpg", "--type", "object")
    for path, new_name in zip(names, ("weir.jpg", "mill.jpg"), strict=True):
        tag_a_picture(path), path.rename(path.with_name(new_name))
    assert cr.outcomes("c") == {"box/weir.jpg": "object", "box/mill.jpg": "form"}


@pytest.mark.parametrize("answer", [["--set-aside"], ["--version-of", "quay.jpg"]])
@pytest.mark.parametrize(
    ("name", "make", "tag"),
    [
        ("mill.tif", scan, tag_a_picture),
        ("mill.flac", lambda path, n: sound(path, 1 + n), tag_a_flac),
    ],
)
def test_an_item_that_was_taken_out_stays_out_until_it_is_replaced(cr, answer, name, make, tag):
    file, other = make(Path("c", name), 0), save("c/quay.jpg", photograph("quay"))
    cr.rows("c"), cr("decide", RUN, name, *answer)
    tag(file), tag_a_picture(other)
    assert list(cr.rows("c")) == ["quay.jpg"]
    make(file, 1)
    assert list(cr.rows("c")) == [name, "quay.jpg"]


def test_answers_on_many_copies_are_read_by_one_set_of_workers(cr, monkeypatch):
    names = [
        f"{folder}/{name}.tif" for folder in ("one", "two") for name in ("mill", "weir", "inn")
    ]
    for name in names:
        save(f"c/{name}", photograph(Path(name).stem))
    cr.rows("c")
    pools = []

    def counted(size):
        pools.append(LocalPool(size))
        return pools[-1]

    monkeypatch.setattr(dispatcher, "LocalPool", counted)
    cr("decide", RUN, *names, "--type", "object")
    assert all(each["digests"] for each in saved(RUN)["decisions"])
    assert len(pools) == 2  # one for the digests, and one for the essences


def test_answers_on_a_folder_outlast_tags(cr):
    scans = [save(f"c/box/{number}.jpg", photograph(number)) for number in range(1, 4)]
    cr.rows("c"), cr("decide", RUN, "box", "--type", "compound")
    cr("decide", RUN, "box", "--type", "artwork")
    before = cr.outcomes("c")
    list(map(tag_a_picture, scans))
    assert cr.outcomes("c") == before and before["box/1.jpg"] == "artwork"


# Looks

COPIES = {
    "smaller.jpg": lambda picture: reduced(picture, 0.4),
    "brighter.jpg": lambda picture: ImageEnhance.Brightness(picture).enhance(1.15),
    "bordered.png": lambda picture: ImageOps.expand(picture, 40, "white"),
    "grey.png": lambda picture: picture.convert("L"),
    "turned.jpg": lambda picture: reduced(picture, 0.5).rotate(90, expand=True),
}


def test_copies_are_held_for_their_look(cr):
    save("c/restricted/ward.tif", photograph("ward")), save("c/mill.jpg", photograph("mill"))
    for name, change in COPIES.items():
        save(f"c/exhibit/{name}", change(photograph("ward")))
    copies = sorted(f"exhibit/{name}" for name in COPIES)
    assert held(cr) == [*copies, "restricted/ward.tif"]
    assert 'looks like "restricted/ward.tif"' in cr.rows("c")[copies[0]]["reason"]
    cr("release", RUN, copies[0], "--reason", "It is another picture")
    Path("c/restricted/ward.tif").unlink()
    assert held(cr) == copies[1:]


def test_a_release_of_the_original_frees_its_copies(cr):
    save("c/restricted/ward.tif", typed(WARD)), save("c/x.jpg", reduced(typed(WARD), 0.5))
    save("c/y.jpg", reduced(typed(MILL), 0.5))
    assert held(cr) == ["restricted/ward.tif", "x.jpg"]
    cr("release", RUN, "restricted/ward.tif", "--reason", "Agreed")
    assert held(cr) == []


@pytest.mark.parametrize("whole_only", [False, True])
def test_a_copy_is_found_among_a_pdf_s_pages(cr, whole_only):
    save("c/restricted/ward.jpg", photograph("ward"))
    with pymupdf.open() as album:
        for name in (*range(13), "ward"):
            page = album.new_page(width=200, height=150)
            page.insert_image(page.rect, stream=encoded(photograph(name)))
        write("c/album.pdf", album.tobytes())
    write("local/rules.toml", f"[compounds]\nwhole_only = {str(whole_only).lower()}")
    pages = [] if whole_only else ["album.pdf#page=14"]
    assert held(cr, "--overrides", "local") == ["album.pdf", *pages, "restricted/ward.jpg"]


def leaflet(path, *pictures):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((60, 50), f"A leaflet with {len(pictures)} pictures")
        for at, name in enumerate(pictures):
            place = (60, 80 + 340 * at, 460, 380 + 340 * at)
            page.insert_image(place, stream=encoded(photograph(name)))
        write(path, document.tobytes())


def test_a_picture_is_found_on_a_page_but_ties_no_two_pages(cr):
    save("c/restricted/ward.jpg", photograph("ward")), leaflet("c/show.pdf", "mill", "ward")
    leaflet("c/restricted/staff.pdf", "crest", "nurse"), leaflet("c/tour.pdf", "crest")
    save("c/x.jpg", photograph("nurse"))
    assert held(cr) == ["restricted/staff.pdf", "restricted/ward.jpg", "show.pdf", "x.jpg"]


def test_a_picture_that_cannot_be_compared_is_held_while_another_is_closed(cr):
    save("ward.jpg", photograph("ward")), save("mill.jpg", photograph("mill"))
    write("torn.jpg", encoded(photograph("ward"))[:900])
    facts = {"mime_type": "image/jpeg"}
    manifest(
        *(item(f"{n}.jpg", facts=facts, genre="photographs") for n in ("ward", "mill", "torn"))
    )
    assert set(cr.outcomes().values()) == {"photograph"}
    cr("restrict", "manifest.json", "ward.jpg", "--reason", "A patient")
    assert list(cr.outcomes().values()) == ["restricted", "photograph", "restricted"]
    cr("release", "manifest.json", "torn.jpg", "--reason", "It is another picture")
    assert cr.outcomes()["torn.jpg"] == "photograph"


# Stand-ins


@pytest.mark.parametrize(
    ("shared", "others", "closed"),
    [
        (Image.new("L", (64, 64), 255), "bo", "ann"),
        (photograph("a vendor's target"), "bo cy", "ann"),
        (photograph("a letter that is in two volumes"), "bo", "ann bo"),
    ],
)
def test_a_stand_in_passes_nothing_on(cr, shared, others, closed):
    for name in ("ann", *others.split()):
        volume(name, shared)
    assert held_volumes(cr) == set(closed.split())


def test_a_stand_in_that_is_closed_itself_does(cr):
    for name in ("ann", "bo", "cy"):
        volume(name, photograph("a portrait"))
    assert held_volumes(cr) == {"ann"}
    cr("restrict", RUN, "ann-diary/page-1.jpg", "--reason", "A patient")
    assert held_volumes(cr) == {"ann", "bo", "cy"}


def test_second_copies_of_a_volume_are_no_stand_ins(cr):
    volume("ann")
    for name in ("bo", "cy"):
        shutil.copytree("c/ann-diary", f"c/{name}-diary")
    held_volumes(cr)
    assert len(held(cr)) == 12


def test_an_empty_ocr_file_passes_nothing_on(cr):
    for name in ("ann", "bo"):
        volume(name), write(f"c/{name}-diary/page-2.xml", alto(""))
    assert held_volumes(cr) == {"ann"}


# What is left behind


def test_nothing_of_a_closed_item_stays_in_the_run_s_folder(cr):
    minutes(*enumerate(["One", "Two", "Three"]))
    with zipfile.ZipFile("c/box.zip", "w") as package:
        package.writestr("photographs/ward.jpg", encoded(photograph("ward")))
    held(cr), cr("restrict", RUN, "minutes.pdf#page=1", "--reason", "A patient")
    cr("handoff", RUN)
    assert len(list(Path("runs").rglob("*.jpg"))) == 3
    write("s.csv", "file,access\nminutes.pdf#page=2,Closed\nbox.zip/photographs/ward.jpg,Closed\n")
    held(cr, "--inventory", "s.csv")
    assert len(list(Path("runs").rglob("*.jpg"))) == 1


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("report", RUN, "-o", "sent.html"), "sent.html"),
        (("export", RUN, "--as", "mets", "-o", "mets"), "ann-diary.mets.xml"),
        (("export", RUN, "--as", "sheet", "-o", "back.csv"), "back.csv"),
    ],
)
def test_an_output_that_shows_a_closed_item_is_named_until_it_is_written_again(cr, command, name):
    volume("ann"), write("s.csv", "file,genre\nann-diary/page-2.jpg,diaries\n")
    route = ("c", "--rules-only", "--inventory", "s.csv")
    cr(*route), cr(*command)
    assert name not in cr(*route).err
    warning = f"{name} still shows "
    assert warning in cr("restrict", RUN, "ann-diary/page-2.jpg", "--reason", "A patient").err
    assert warning in cr(*route).err
    cr(*command)
    assert name not in cr(*route).err
