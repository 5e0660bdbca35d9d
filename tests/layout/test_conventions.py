"""Each case is a tree of files, and the works that a cataloguer would count in it."""

import random
from pathlib import Path

import pytest
from making import PROSE, files, pdf, picture, write
from making_trees import RUN, use_of, works

COPIES = [
    ("scans_tif/a.tif Access%JPEGs/a.jpg JPEG%300%dpi/a.jpg", "scans_tif/a.tif"),
    ("images/a.tif images/b.tif pdf/a.pdf pdf/b.pdf", "images/a.tif images/b.tif"),
    ("trip_tif/a.tif trip_jpg/a.jpg trip/a.png", "trip_tif/a.tif"),
    ("large/a.jpg medium/a.jpg thumbs/a.jpg", "large/a.jpg"),
    ("audio_masters/a.wav audio_access/a.mp3", "audio_masters/a.wav"),
    ("a.tif a.tif.service.jpg b.pdf b.pdf.thumbnail.png b.pdf.extracted.txt", "a.tif b.pdf"),
    ("a.jpg a.jpg.png", "a.jpg"),
    ("a.tif thumb_a.jpg a_800x600.jpg a_jpg.jpg", "a.tif"),
    ("a_m.wav a_a.mp3", "a_m.wav"),
    ("a_pm.wav a_i.wav a_a.mp3", "a_pm.wav"),
    ("a_large.jpg a_medium.jpg a_small.jpg", "a_large.jpg"),
    ("7-Original%File.tif 7-Service%File.jpg 7-Extracted%Text.txt", "7-Original%File.tif"),
    ("n_7_OBJ.tif n_7_TN.jpg n_7_JP2.jp2 n_7_MODS.xml", "n_7_OBJ.tif"),
    ("x/master.tif x/access.jpg x/thumbnail.jpg", "x/master.tif"),
    ("mp3/a.mp3 wav/a.wav vtt/a.vtt thumbnail.jpg content.txt metadata.yml", "wav/a.wav"),
    ("audio/a.wav text/a.txt", "audio/a.wav"),
    ("01_Master/a.tif 02_Derivative/a.jpg 03_OCR/a.txt", "01_Master/a.tif"),
    ("Originale/a.tif Derivate/a.jpg Vorschau/a.jpg", "Originale/a.tif"),
    ("MAX/1.jpg DEFAULT/1.jpg MIN/1.jpg THUMBS/1.jpg", "MAX/1.jpg"),
    ("original/a.jpg fullsize/a.jpg square_thumbnails/a.jpg", "original/a.jpg"),
    ("audio/a.mp3 whisper_output/a.txt whisper_output/a.vtt", "audio/a.mp3"),
    ("a.tif a_ocr.pdf b.tif b_transcript_final.pdf", "a.tif b.tif"),
]  # fmt: skip
NOT_COPIES = [
    "images/001.jpg audio/001.mp3", "audio/001.wav video/001.mp4", "tide_high.jpg tide_low.jpg",
    "boat.jpg small_boat.jpg", "sc_001.tif ac_001.jpg", "x.tif x_a.tif", "x_a.tif x_b.jpg",
    "north_tif/a.tif south_jpg/a.jpg", "arch.jpg bridge.jpg web.jpg", "a.jpg b.jpg thumbnail.jpg",
    "tape_01.wav tape_02.wav", "oh_001.wav oh_002.wav", "song_1.wav song_2.wav",
    "box1_01.wav box1_02.wav box2_01.wav box2_02.wav", "coll_001.wav coll_img_001.jpg",
    "ship_log.txt logs/endeavour.pdf deed_of_gift.tif press_release.pdf",
    "lake_view1.jpg lake_view2.jpg", "report.pdf report_1.pdf report_2.pdf",
    "01_tif/a.tif 02_tif/a.tif", "report.pdf report_summary.pdf", "mill.jpg mill_history.pdf",
    "f1/a.wav f2/a.wav", "part1/x.wav part1/y.wav part2/z.wav",
]  # fmt: skip
RECORDINGS = [
    ("t9_1_pm.wav t9_1_i.wav t9_1_a.mp3 t9_2_pm.wav t9_2_i.wav t9_2_a.mp3 t9.xml", "t9_1_pm.wav+t9_2_pm.wav"),
    ("t_a.wav t_b.wav t_access.mp3 t.jpg", "t_a.wav+t_b.wav"),
    ("t_01.wav t_02.wav t.mp3", "t_01.wav+t_02.wav"),
    ("t_01.wav t.mp3", "t_01.wav"),
    ("t_pres_side_a.wav t_pres_side_b.wav t_access_side_a.mp3 t_access_side_b.mp3", "t_pres_side_a.wav+t_pres_side_b.wav"),
    ("t_f01r01.wav t_f01r02.wav t_f02r01.wav", "t_f01r01.wav+t_f01r02.wav+t_f02r01.wav"),
    ("t_1of2.wav t_2of2.wav", "t_1of2.wav+t_2of2.wav"),
    ("oh12_01.wav oh12_02.wav oh13_01.wav", "oh12_01.wav+oh12_02.wav oh13_01.wav"),
    ("d7_1.mp4 d7_2.mp4 d7_1_thumb.jp2 d7_img_1.tif d7_img_2.tif d7_log.txt", "d7_1.mp4+d7_2.mp4"),
    ("t.wav t_label.jpg t_box_front.jpg t_release.pdf t_consent_form.jpg", "t.wav"),
    ("audio/t.wav transcripts/t.pdf", "audio/t.wav+transcripts/t.pdf"),
    ("x/t.wav x/t.txt x/t.vtt x/t.srt x/t.json x/t.tsv", "x/t.wav"),
    ("t1/side_a.wav t1/side_b.wav t1/label.jpg t1/t1.mp3 t1/transcript.txt", "t1/side_a.wav+t1/side_b.wav"),
    ("x/t.wav x/t.wav.qctools.xml.gz x/t.wav.qctools.mkv x/t_spectrogram.png forms/t_release.pdf", "x/t.wav"),
    ("f/dpx/f_1.dpx f/dpx/f_2.dpx f/audio/f.wav", "f/dpx/f_1.dpx"),
    ("t_side_a.wav t_side_b.wav t.mp3 t_transcript.pdf", "t_side_a.wav+t_side_b.wav+t_transcript.pdf"),
    ("t_1.wav t_2.wav t_full.mp3 t.pdf", "t_1.wav+t_2.wav+t.pdf"),
    ("t.wav t_summary.pdf t_transcript_v2.pdf t_J-card.jpg", "t.wav+t_summary.pdf+t_transcript_v2.pdf"),
    ("t/Side%1/master.wav t/Side%1/access.mp3 t/Side%2/master.wav", "t/Side%1/master.wav+t/Side%2/master.wav"),
    ("smith/smith_1.wav smith/smith_2.wav", "smith/smith_1.wav+smith/smith_2.wav?"),
]  # fmt: skip
VOLUMES = [
    ("v.pdf v.txt v/1.tif v/2.tif", "v/1.tif+v/2.tif"),
    ("v/v.pdf v/1.tif v/2.tif v/thumbnail.jpg", "v/1.tif+v/2.tif"),
    ("v/v.pdf v/images/1.tif v/images/2.tif", "v/images/1.tif+v/images/2.tif"),
    ("v/pdf/binder.pdf v/jpg/1.jpg v/jpg/2.jpg v/content.txt", "v/jpg/1.jpg+v/jpg/2.jpg"),
    ("v.pdf v_001.tif v_002.tif other.jpg", "other.jpg v_001.tif+v_002.tif"),
    ("a.pdf a_p1.tif a_p2.tif b.pdf b_p1.tif b_p2.tif", "a_p1.tif+a_p2.tif b_p1.tif+b_p2.tif"),
    ("n/1935080201/1935080201.pdf n/1935080201/0006.tif n/1935080201/0007.tif", "n/1935080201/0006.tif+n/1935080201/0007.tif"),
    ("v/page_1.jpg v/page_1.pdf v/page_2.jpg v/page_2.pdf w.pdf w.jpg", "v/page_1.jpg+v/page_2.jpg w.pdf"),
    ("r/0001.tif r/0002.tif r/1935080201/0003.tif r/1935080201/0004.tif", "r/1935080201/0003.tif+r/1935080201/0004.tif"),
    ("98.3_detail.jpg 98.3_back.jpg 98.3_front.jpg 98.4.jpg 98.4_view2.jpg", "98.3_front.jpg+98.3_back.jpg+98.3_detail.jpg 98.4.jpg+98.4_view2.jpg"),
    ("street_1950_view1.jpg street_1950_view2.jpg", "street_1950_view1.jpg+street_1950_view2.jpg?"),
    ("c_front.tif c_back.tif c.pdf c_transcript.txt", "c_front.tif+c_back.tif"),
    ("v/page1.tif v/page2.tif v/v_transcription.rtf v/page1_coords.txt", "v/page1.tif+v/page2.tif"),
    ("diary/diary%(2).jpg diary/diary%(10).jpg", "diary/diary%(2).jpg+diary/diary%(10).jpg"),
    ("ledger/1_L.tif ledger/1_R.tif ledger/2_L.tif", "ledger/1_L.tif+ledger/1_R.tif+ledger/2_L.tif"),
    ("ms5/ms5_1.tif ms5/ms5_2.tif ms5/ms5_3.tif ms5/ms5_spine.tif ms5/ms5_cover.tif",
     "ms5/ms5_cover.tif+ms5/ms5_1.tif+ms5/ms5_2.tif+ms5/ms5_3.tif+ms5/ms5_spine.tif"),
    ("v/pages/59.tif v/pages/60.tif", "v/pages/59.tif+v/pages/60.tif"),
    ("00000001.tif 00000002.tif checksum.md5", "00000001.tif+00000002.tif"),
    ("box1.pdf box1/1.jpg box1/2.jpg", "box1/1.jpg+box1/2.jpg?"),
    ("v/MODS.xml v/1.jpg v/2.jpg", "v/1.jpg+v/2.jpg?"),
    ("pages/1.tif pages/2.tif articles/1.pdf", "pages/1.tif+pages/2.tif articles/1.pdf"),
    ("b/page-1.jpg b/page-2.jpg b/back_cover.jpg b/inside_cover.jpg b/cover.jpg b/recovery.jpg",
     "b/cover.jpg+b/inside_cover.jpg+b/page-1.jpg+b/page-2.jpg+b/recovery.jpg+b/back_cover.jpg"),
]  # fmt: skip
ISLANDORA = [
    ("B/MODS.xml B/TN.jpg B/PDF.pdf B/OCR.txt B/1/OBJ.tif B/2/OBJ.tif", "B/1/OBJ.tif+B/2/OBJ.tif"),
    ("P/MODS.xml P/a/OBJ.jpg P/a/MODS.xml P/b/MODS.xml P/b/1/OBJ.tif P/b/2/OBJ.tif", "P/a/OBJ.jpg+P/b/1/OBJ.tif+P/b/2/OBJ.tif"),
    ("x/1/OBJ.wav x/1/MODS.xml x/1/PROXY_MP3.mp3 x/2/OBJ.jpg x/2/MODS.xml x/2/MEDIUM_SIZE.jpg", "x/1/OBJ.wav x/2/OBJ.jpg"),
    ("N/MODS.xml N/a/MODS.xml N/a/1/OBJ.tif N/b/MODS.xml N/b/1/OBJ.tif", "N/a/1/OBJ.tif N/b/1/OBJ.tif"),
]  # fmt: skip


@pytest.mark.parametrize(("names", "expected"), [*COPIES, *RECORDINGS, *VOLUMES, *ISLANDORA])
def test_what_belongs_together(cr, names, expected):
    assert works(cr, names) == sorted(expected.split())


@pytest.mark.parametrize("names", NOT_COPIES)
def test_what_only_looks_alike(cr, names):
    assert works(cr, names) == sorted(names.split())


@pytest.mark.parametrize(
    ("use", "names"),
    [
        ("record", "README.md x/deep/list.csv x/RESTRICTED.txt x/b_metadata.txt x/dc.xml x/b.json"),
        ("paperwork", "x.xsd unit.dtd LICENSE scan.log logs/virus.txt Deed-of-Gift_2019.pdf "
         "metadata/submissionDocumentation/photo.jpg stream.ram stream.asx home.url"),
        ("sidecar", "a.xml a_metadata.txt a.csv a.tif.md5"),
        ("ignored", "a.tif:Zone.Identifier b.tmp RECYCLER/c.jpg Picasa.ini"),
    ],
)  # fmt: skip
def test_files_that_are_no_works(cr, use, names):
    assert works(cr, f"a.tif {names}") == ["a.tif"]
    assert use_of(cr) == {"a.tif": "content"} | dict.fromkeys(names.split(), use)


def test_paperwork_that_is_known_only_by_its_name_is_mentioned(cr):
    assert "gift_agreement.pdf" in cr(files("c", "a.tif gift_agreement.pdf"), "--rules-only").err


@pytest.mark.parametrize("tag", [".en-US", ".pt", ".chr", "_pt_BR", ".English", ".zh-Hans.sdh"])
def test_captions_in_any_language_are_the_transcript(cr, tag):
    files("c", "t.wav")
    write(f"c/t{tag}.vtt", "WEBVTT\n\n00:00.000 --> 00:02.000\nWe moved that spring.\n")
    assert cr.row("c")["ready"]


@pytest.mark.parametrize("name", ["t_log.txt", "t_metadata.txt", "t.wav.md5.txt"])
def test_a_log_or_a_record_is_no_transcript(cr, name):
    assert cr.row(files("c", f"t.wav {name}"))["needs"] == ["transcript"]


def test_a_tei_description_makes_a_manuscript_of_its_images(cr):
    write("c/data/ms9_TEI.xml", f"<TEI><teiHeader><msDesc>{PROSE}</msDesc></teiHeader></TEI>")
    pages = "data/master/0311_0000.tif data/master/0311_0001.tif"
    assert works(cr, f"{pages} data/web/0311_0000_web.jpg version.txt") == [pages.replace(" ", "+")]


@pytest.mark.parametrize(
    ("names", "whole", "as_one", "apart"),
    [
        ("box1.pdf box1/1.jpg box1/2.jpg", "box1", 1, 3),
        ("t42_1.wav t42_2.wav", "t42", 1, 2),
    ],
)
def test_a_likely_whole_is_one_question(cr, names, whole, as_one, apart):
    assert cr.rows(files("c", names))[whole]["candidates"] == ["compound", "batch"]
    assert cr("review", RUN, "--csv", "-").out.count("\n") == 2
    for answer, count in (("compound", as_one), ("batch", apart)):
        cr("decide", RUN, whole, "--type", answer)
        assert len(cr.parts("c")) == count and "structure" not in cr.outcomes("c").values()


def test_a_numbered_cover_keeps_its_place(cr):
    names = ["x/01-harbour.jpg", "x/02-cover.jpg", "x/03-discovery.jpg"]
    assert cr.parts(files("c", " ".join(names)), "--folders", "compound") == {"x": names}


@pytest.mark.parametrize("seed", range(4))
def test_every_file_has_one_use_in_any_tree(cr, seed):
    choose = random.Random(seed).choice
    folders = ["", "v/", "v/pages/", "v/articles/", "v_jpg/", "master/", "images/", "v/1/"]
    stems = ["v", "v_1", "v_2", "v_a", "v_b", "v_1_pm", "thumb_v", "OBJ", "TN", "v_front", "v_back"]
    picture("c/first.jpg")
    for _ in range(60):
        files(
            "c", choose(folders) + choose(stems) + choose([".tif", ".jpg", ".wav", ".pdf", ".txt"])
        )
    leaves = [
        row["file"] for row in cr.rows("c").values() if Path("c", row["file"] or "").is_file()
    ]
    content = [file for file, use in use_of(cr).items() if use == "content"]
    assert sorted(leaves) == sorted(content)


def test_a_picture_hands_on_its_transcript(cr):
    picture("c/letter.tif"), pdf("c/letter_transcript_v2.pdf", PROSE)
    cr.rows("c")
    (job,) = cr.lines("handoff", RUN)
    assert [file["role"] for file in job["files"]] == ["primary", "version"]
    assert job["ocr_text"].split()[:3] == PROSE.split()[:3]
