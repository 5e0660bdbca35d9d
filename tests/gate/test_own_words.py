"""The screen in a run: what it reads, what it holds, and what it keeps to itself."""

import os
import shutil
from email.message import EmailMessage
from pathlib import Path

import pymupdf
import pytest
from making import PROSE, alto, item, manifest, pdf, picture, saved, sound, write
from making_texts import docx, mail, odt, paragraph, webvtt

from classify_route.routing.evidence import screening
from classify_route.routing.gate.own_words import words_in_context
from classify_route.routing.manifest.entry import Transcription
from classify_route.routing.outputs.handoff import Handoff
from classify_route.routing.session import Session, read_run
from classify_route.routing.values.options import Options
from classify_route.routing.values.reporter import Reporter

RUN = "runs/c/manifest.json"
SECRET = "Heron4471x"
PRIVATE = f"The password is {SECRET} for now"
RULES_ONLY = Options(rules_only=True)


def held(cr, source="c"):
    return {name for name, hold in cr.outcomes(source).items() if hold == "restricted"}


def scan(text=PRIVATE):
    picture("c/a.tif"), write("c/a.txt", f"{PROSE}\n{text}")


def edited_pdf(edit, text=PROSE, **options):
    """`edit` is given its only page."""
    with pymupdf.open(pdf("c/a.pdf", text, **options)) as document:
        edit(document[0])
        document.saveIncr()


def add_a_note(page):
    page.add_text_annot((50, 50), PRIVATE)


def message_with(*attachments, body=PROSE):
    """Each is a name and its content."""
    message = EmailMessage()
    message["Subject"] = "The list"
    message.set_content(body)
    for name, content in attachments:
        types = ("application", "octet-stream") if isinstance(content, bytes) else ()
        message.add_attachment(content, *types, filename=name)
    return message


def attached(*attachments):
    return lambda: write("c/a.eml", bytes(message_with(*attachments)))


def pdf_bytes(text):
    with pymupdf.open() as document:
        document.new_page().insert_textbox((40, 40, 555, 800), text)
        return document.tobytes(deflate=True)


PRIVATE_DOCX = docx(paragraph(PRIVATE))
ODT_COMMENT = f"<office:annotation><text:p>{PRIVATE}</text:p></office:annotation>"
RTF_COMMENT = rf"{{\*\annotation {PRIVATE}}}"
DELETION = f"<w:p><w:del><w:r><w:delText>{PRIVATE}</w:delText></w:r></w:del></w:p>"
PLACES = {
    "OCR": scan,
    "ALTO": lambda: (picture("c/a.tif"), write("c/a.xml", alto(PRIVATE))),
    "text layer": lambda: pdf("c/a.pdf", PRIVATE),
    "a late page": lambda: pdf("c/a.pdf", *[PROSE] * 30, PRIVATE),
    "a version's text layer": lambda: (picture("c/a.tif"), pdf("c/a.pdf", PRIVATE, scanned=True)),
    "a volume's PDF": lambda: (
        [picture(f"c/v_p{n}.tif") for n in (1, 2)],
        pdf("c/v.pdf", PROSE, PRIVATE, scanned=True),
    ),
    "document": lambda: write("c/a.docx", docx(paragraph(PRIVATE))),
    "e-mail": lambda: write("c/a.eml", mail(PRIVATE)),
    "a note on a PDF": lambda: edited_pdf(add_a_note),
    "a note on a scan": lambda: edited_pdf(add_a_note, "", scanned=True),
    "a bookmark": lambda: edited_pdf(lambda page: page.parent.set_toc([[1, PRIVATE, 1]])),
    "a file in a PDF": lambda: edited_pdf(lambda p: p.parent.embfile_add("b.docx", PRIVATE_DOCX)),
    "a comment in an ODT": lambda: write("c/a.odt", odt(f"<text:p>{PROSE}{ODT_COMMENT}</text:p>")),
    "a comment in an RTF": lambda: write("c/a.rtf", rf"{{\rtf1 {PROSE}{RTF_COMMENT}}}"),
    "a tracked deletion": lambda: write("c/a.docx", docx(paragraph(PROSE) + DELETION)),
    "an attached text": attached(("b.txt", PRIVATE)),
    "a text that is attached as bytes": attached(("b.txt", PRIVATE.encode())),
    "an attached DOCX": attached(("b.docx", PRIVATE_DOCX)),
    "an attached PDF, misnamed": attached(("../b", pdf_bytes(PRIVATE))),
    "a deletion in an attachment": attached(("b.docx", docx(DELETION))),
    "an attachment after a damaged one": attached(("b.pdf", b"%PDF-1.4"), ("c.docx", PRIVATE_DOCX)),
    "an attached message": attached(("b.eml", message_with(body=PRIVATE))),
    "its attachment": attached(("b.eml", message_with(("c.docx", PRIVATE_DOCX)))),
    "captions": lambda: (sound("c/a.wav"), write("c/a.vtt", webvtt(PRIVATE))),
    "typed transcript": lambda: (
        sound("c/a.wav"),
        write("c/a_transcript.docx", docx(paragraph(PRIVATE))),
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_each_text_is_screened_and_its_words_are_kept_nowhere(cr, place):
    PLACES[place]()
    rows = cr.rows("c").values()
    assert {row["hold"] for row in rows} == {"restricted"}
    assert all("a password, at " in row["reason"] for row in rows)
    handoff = cr("handoff", RUN, status=None)
    assert not handoff.out
    assert SECRET not in repr([rows, handoff, cr("c", "--rules-only")])
    for file in (*Path("runs").rglob("*"), *Path(os.environ["CLASSIFY_ROUTE_CACHE"]).iterdir()):
        assert file.is_dir() or SECRET.encode() not in file.read_bytes()


def watermarked(word):
    header = f'<w:pict><v:textpath xmlns:v="urn:v" string="{word}"/></w:pict>'
    return lambda: write("c/a.docx", docx(paragraph(PROSE), header1=header))


@pytest.mark.parametrize(
    ("make", "is_held"),
    [
        (watermarked("CONFIDENTIAL"), True),
        (watermarked("DRAFT"), False),
        (attached(("CONFIDENTIAL.png", b"\xff" * 99)), True),
        (attached(("secret garden.pdf", pdf_bytes(PROSE)), ("b.docx", b"PK\3\4")), False),
    ],
)
def test_a_watermark_or_an_attachments_name_may_be_a_marking(cr, make, is_held):
    make()
    assert cr.row("c")["hold"] == ("restricted" if is_held else None)


BOX, BLACK, WHITE = (45, 585, 160, 606), (0, 0, 0), (1, 1, 1)
STEPS = {
    "name": lambda page: page.insert_text((50, 600), "Zebedee Quill"),
    "OCR": lambda page: page.insert_text((50, 600), "Zebedee Quill", render_mode=3),
    "heading": lambda page: page.insert_text((50, 600), "Zebedee Quill", color=WHITE),
    "box": lambda page: page.draw_rect(BOX, fill=BLACK),
    "panel": lambda page: page.draw_rect(BOX, fill=WHITE),
    "tint": lambda page: page.draw_rect(BOX, fill=BLACK, fill_opacity=0.3),
    "shape": lambda page: page.add_rect_annot(BOX).update(fill_color=BLACK),
    "mark": lambda page: page.add_redact_annot(BOX, fill=BLACK),
    "apply": lambda page: page.apply_redactions(),
    "turn": lambda page: page.set_rotation(90),
    "crop": lambda page: page.set_cropbox((30, 30, 570, 700)),
}


@pytest.mark.parametrize(
    ("steps", "is_held"),
    [
        ("name box", True),
        ("box name", True),
        ("OCR box", True),
        ("name shape", True),
        ("name box crop turn", True),
        ("name mark", True),
        ("mark", True),
        ("name mark apply", False),
        ("box heading", False),
        ("box panel name", False),
        ("name tint", False),
    ],
)
def test_a_redaction_that_took_nothing_out_holds_until_it_is_released(cr, steps, is_held):
    edited_pdf(lambda page: [STEPS[step](page) for step in steps.split()])
    row = cr.row("c")
    assert ("a redaction that took nothing out" in row["reason"]) == is_held
    assert bool(cr("handoff", RUN).out) != is_held and "Zebedee" not in repr(row)
    if is_held:
        cr("release", RUN, "a.pdf", "--reason", "The name is public")
        assert not held(cr)


def test_a_closed_pdf_that_is_made_into_pictures_stays_held(cr):
    pdf("c/a.pdf", PRIVATE)
    assert held(cr) == {"a.pdf"}
    pdf("c/a.pdf", "", scanned=True)
    assert held(cr) == {"a.pdf"}


def test_ocr_in_the_manifest_is_screened_once_and_is_not_in_the_cache(cr, monkeypatch):
    manifest(item("a.tif", facts={"mime_type": "image/tiff", "ocr_text": f"Notes\n{PRIVATE}"}))
    assert cr.row()["reason"].startswith("its OCR seems to have a password, at line 2")
    cache = Path(os.environ["CLASSIFY_ROUTE_CACHE"], "files.sqlite")
    assert SECRET.encode() not in cache.read_bytes()
    monkeypatch.setattr(screening, "as_screened", None)  # so a second screening would fail
    assert cr.row()["hold"] == "restricted"


def test_a_release_is_of_the_words_that_were_seen(cr):
    scan()
    assert held(cr) == {"a.tif"}
    cr("release", RUN, "a.tif", "--reason", "The system is long gone")
    assert not held(cr) and SECRET in cr("handoff", RUN).out
    write("c/a.txt", f"{PROSE}\nThe password is Otter5582y for now")
    assert "Otter" not in cr("handoff", RUN, status=2).out
    assert held(cr) == {"a.tif"}
    cr("release", RUN, "a.tif", "--reason", "So is that one")
    write("c/a.txt", PROSE)
    assert not held(cr)


def test_a_scan_stays_held_without_its_ocr_and_so_does_its_copy(cr):
    scan(), Path("c/web").mkdir(), shutil.copy("c/a.tif", "c/web/other.tif")
    assert held(cr) == {"a.tif", "web/other.tif"}
    write("c/a.txt", PROSE)
    assert held(cr) == {"a.tif", "web/other.tif"}
    os.remove("c/a.txt")
    assert held(cr) == {"a.tif", "web/other.tif"}
    cr("validate", RUN)


def test_a_document_that_is_edited_is_judged_afresh(cr):
    write("c/a.docx", docx(paragraph(PRIVATE)))
    assert held(cr) == {"a.docx"}
    write("c/a.docx", docx(paragraph(PROSE)))
    assert not held(cr) and not saved(RUN)["routing"].get("restrictions")


def test_text_that_changes_during_a_handoff_does_not_leave(cr):
    scan(PROSE), cr.rows("c")
    handoff = Handoff(read_run(Path(RUN), RULES_ONLY, Reporter()), Reporter())
    write("c/a.txt", PRIVATE)
    assert not list(handoff.jobs()) and handoff.withheld == {"unreadable": 1}


def test_a_transcript_is_screened_as_it_is_made(cr):
    sound("c/a.wav"), cr.rows("c")
    session = Session.of_manifest(Path(RUN), RULES_ONLY, Reporter())
    write("runs/c/transcripts/a.txt", PRIVATE)
    made = Transcription(status="transcribed", text_file="transcripts/a.txt", model="tiny")
    session.add_transcripts({session.result.item("a.wav"): made})
    assert [row.hold for row in session.save().rows.values()] == ["restricted"]
    assert held(cr) == {"a.wav"}


def test_a_reviewer_can_see_each_match_in_its_context(cr):
    pdf("c/a.pdf", PRIVATE, PROSE, f"Notes\n{PRIVATE}"), cr.rows("c")
    run = read_run(Path(RUN), RULES_ONLY, Reporter())
    first, second = words_in_context(run.item("a.pdf#page=2"), run.found)
    assert (first.kind, first.source, second.place) == ("a password", "a.pdf", "page 3, line 2")
    assert SECRET in second.text and second.text[slice(*second.cues[0])] == "password"


def test_a_kind_is_switched_off_and_another_added(cr):
    scan(), write("c/b.txt", f"{PROSE}\nFor the Elders' Council alone")
    assert held(cr) == {"a.tif"}
    write(
        "overrides/screen.toml",
        """
        [screen.kinds.password]
        enabled = false
        [screen.kinds.council]
        when = [{ needs = { council = 1 } }]
        [screen.words]
        council = ["for the? elders council alone/only"]
        """,
    )
    assert held(cr) == {"b.txt"}


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("[screen.kinds.pasword]\nenabled = false", '"password"'),
        ("[screen.kinds.x]\nwhen = [{ needs = { ilness = 1 } }]", '"illness"'),
        ('[screen.words]\ncaveats = ["x"]', '"caveat"'),
        ('[screen.words]\ncaveat = ["секретно"]', "Latin letters"),
        ('[screen.cues]\nid_number = [{ pattern = "x", check = "xx.no" }]', "has no check"),
        ('[screen.cues]\nid_number = [{ pattern = "(" }]', "no regular expression"),
    ],
)
def test_a_rule_that_would_find_nothing_is_refused(cr, rules, said):
    scan(), write("overrides/screen.toml", rules)
    assert said in " ".join(cr("c", "--rules-only", status=2).err.split())
