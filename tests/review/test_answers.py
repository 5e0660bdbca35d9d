"""An answer does what it says and can be taken back, and what is asked about can be seen."""

import io
import re
import signal
import time
from pathlib import Path

import pytest
from making import (
    EXAMPLES,
    files,
    item,
    manifest,
    pdf,
    picture,
    saved,
    sound,
    still,
    write,
)
from making_pictures import with_a_tag
from PIL import Image
from playwright.sync_api import expect

KEY_DOWN = "event => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', event))"


def test_marks_win_over_a_selection_and_a_retyped_whole_changes_its_pages(cr, review):
    pdf("c/box/ant.pdf", "", "", "", "", scanned=True)
    cr.rows("c", "-o", "manifest.json")

    def pages():
        return [outcome for name, outcome in cr.outcomes().items() if "#page" in name]

    tab = review()
    tab.press("Shift+Digit2", "x", "a")
    tab.says("#answers", "The 2 selected and unmarked")
    tab.press("Digit1")
    assert pages() == ["artwork", "form", "photograph", "photograph"]
    tab.press("u"), tab.has(2, ".card.marked"), tab.press("Digit1")

    tab.press("e"), tab.click("Select ant.pdf"), tab.press("Digit4")
    assert pages() == ["document"] * 4
    tab.click("History")
    expect(tab("#given .fate")).to_have_text(["", "Overruled", "Taken back"])
    tab.audit()

    # To put an answer back is not to give it again, so the later one still wins.
    tab("#given li").nth(1).get_by_role("button").click(), tab.audit(), tab.click("Take back")
    tab.press("u")
    assert pages() == ["document"] * 4
    tab.press("u")
    assert pages() == ["artwork", "form", "photograph", "photograph"]
    tab("#given li").first.get_by_role("button").click(), tab.click("Put back")
    assert pages() == ["document"] * 4


def test_a_scan_that_is_replaced_is_shown_again_before_it_is_answered(cr, review):
    picture("c/ant.jpg"), cr.rows("c", "-o", "manifest.json")
    tab = review()
    picture("c/ant.jpg", seed="again")
    tab.press("Digit2")
    tab.says("#refusal", "ant.jpg")
    assert saved()["decisions"] == []
    tab.press("Digit2")
    assert cr.outcomes() == {"ant.jpg": "artwork"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_an_answer_outlasts_a_tag_that_is_written_after_the_review(cr, serve, window, ending):
    picture("c/ant.jpg"), cr.rows("c", "-o", "manifest.json")
    server = serve()
    window(server.address).press("Digit2")
    for _ in range(600 if ending == signal.SIGKILL else 0):
        if "essences" in saved()["routing"]:
            break
        time.sleep(0.1)
    server.stop(ending)
    scan = Path("c/ant.jpg")
    scan.write_bytes(with_a_tag(scan.read_bytes(), "Town Archive"))
    assert cr.outcomes() == {"ant.jpg": "artwork"}


def test_signs_zoom_quick_clicks_mark_and_back_closes_the_viewer(holds, review):
    tab = review()
    tab.press("Enter")
    for count in (1, 2, 3):
        tab.button("artwork").dispatch_event("click", {"detail": count})
    tab.has(3, ".card.marked")
    tab.page.go_back(), tab.has(0, "#viewer"), tab.says("#question", "“big”")

    tab.press("e"), tab.fill("Search names", "small"), tab.shows("e.jpg")
    tab.click("Every item"), tab.has(5, ".card")
    expect(tab("input[type=search]")).to_have_value("")
    tab.page.go_back(), tab.shows("e.jpg")
    expect(tab("input[type=search]")).to_have_value("small")

    tab.page.set_viewport_size({"width": 683, "height": 384})
    tab.click("Enlarge e.jpg"), tab.loaded("img.light:not([hidden])")
    stage, tools = tab(".stage").bounding_box(), tab(".zoom-tools").bounding_box()
    assert tools["x"] >= stage["x"] + stage["width"]
    for is_swiss in (False, True):
        tab.press("0"), tab.has(0, ".stage.zoomed")
        plus = {"key": "+", "code": "Digit1", "shiftKey": is_swiss, "bubbles": True}
        tab.page.evaluate(KEY_DOWN, plus), tab.rest()
        tab.has(1, ".stage.zoomed")
    assert saved()["decisions"] == []
    tab.press("Escape"), tab.page.go_back(), tab.says("#question", "“big”")


def test_faults_show_the_file_and_set_aside_the_record(cr, review):
    scan = (EXAMPLES / "civil-war/box-1/cw-005.jpg").read_bytes()
    write("c/letters/cut.jpg", scan[:5000]), write("c/letters/unended.jpg", scan[:-2])
    picture("c/maps/good.jpg"), write("c/maps/good.xml", "<mods><titleInfo>")
    cr.rows("c", "-o", "manifest.json")
    tab = review()

    def ask_about(cause):
        tab("aside li button", has_text=cause).click(), tab.rest()
        assert not re.search(r"--\w|`", tab("body").inner_text())

    ask_about("is cut short")
    tab.says(".problem", "part of its picture is missing")
    assert tab.loaded(".card img")
    expect(tab.button("Accept as whole")).to_have_count(0)
    ask_about("seems cut short")
    tab.press("Enter")
    assert tab.loaded("img.light") == Image.open(io.BytesIO(scan)).width
    tab.says("#details", "its end mark is missing")
    assert "--" not in tab("#details").inner_text()
    tab.press("Escape")
    ask_about("maps")
    tab.click("Set the record aside"), tab.says("#confirm", "maps/good.xml"), tab.audit()
    tab.click("Set the record aside")
    assert cr.rows()["maps/good.jpg"]["ready"]
    tab.press("u")
    assert cr.outcomes()["maps/good.jpg"] == "fault"


def test_a_merge_with_a_closed_letter_is_undone_and_each_lifting_asks(cr, review):
    files("c", "letters/ant.jpg letters/bee.jpg")
    cr.rows("c", "-o", "manifest.json")
    cr("restrict", "manifest.json", "letters/ant.jpg", "--reason", "Names a patient")
    before = {"letters/ant.jpg": "restricted", "letters/bee.jpg": "document"}
    tab = review()
    tab.press("e", "a", "v", "Enter")
    assert cr.outcomes() == {"letters/ant.jpg": "restricted"}
    tab.press("u"), tab.says("#lifting", "bee.jpg"), tab.audit(), tab.click("Lift the restriction")
    assert cr.outcomes() == before

    tab.click("History"), tab.click("Take back: restricted"), tab.click("Take back")
    tab.says("#lifting", "ant.jpg"), tab.click("Keep it restricted")
    assert cr.outcomes() == before
    tab.click("Take back: restricted"), tab.click("Take back"), tab.click("Lift the restriction")
    assert len(cr.lines("handoff", "manifest.json", "--dry-run")) == 2
    tab.press("u")
    assert cr.outcomes() == before


def test_both_tabs_marks_outlast_a_restart_and_no_answer_is_called_lost(cr, serve, window):
    cr.rows(manifest(*map(still, "abcd")))
    server = serve()
    first, second = window(server.address), window(server.address)
    second.press("End", "Shift+Digit2")
    first.page.bring_to_front(), first.press("Shift+Digit4")
    server.stop()
    first.click("History"), first.says("#lost", "Every answer so far is saved")
    first.page.close(), second.page.close()
    window(serve().address).press("Digit1")
    assert list(cr.outcomes().values()) == ["document", "photograph", "photograph", "artwork"]


def test_a_spot_check_of_sound_in_any_container_is_stopped_and_resized(cr, review):
    sound("a.mp4"), sound("b.m4b", form="ipod"), sound("c.webm", codec="libopus")
    sound("d.wma", codec="wmav2")
    cr.rows(manifest(*map(item, ("a.mp4", "b.m4b", "c.webm", "d.wma"))))
    tab = review("--spot-check", "2")
    tab.click("audio"), tab.says("#guidance", "0 wrong routes in 1 checked")
    tab.click("Stop or resize"), tab.says("#question", "in 1 checked"), tab.audit()
    tab.fill("Items to draw", "4"), tab.click("Go on to that many")
    tab.says(".progress", "2 of 4")
    for _ in range(3):
        tab.has(1, "#answers button"), tab.click("audio")
    tab.says("#question", "0 wrong routes in 4 checked")


def test_scans_that_were_saved_as_one_work_are_called_one(cr, review):
    files("c", "box/ant.jpg box/bee.jpg box/cow.jpg"), cr.rows("c", "-o", "manifest.json")
    tab = review()
    tab.click("Regroup"), tab.says("#answers", "3 separate items")
    tab.click("Start a work at bee.jpg"), tab.click("Save as 2 works")
    tab.click("Start a work at bee.jpg"), tab.click("Save as 1 work")
    tab.says("#answers", "3 scans, saved as 1 work")
