"""What the screen finds, and the look-alikes that it passes. Every person here is invented."""

import random
from pathlib import Path

import pytest

from classify_route.routing.manifest.rule_files import load_rules
from classify_route.routing.rules import screen
from classify_route.routing.rules.noisy_phrases import PhraseFinder
from classify_route.routing.rules.screen import Screen, as_screened, place_in, screen_problems

RULES = load_rules(None, None).settings.screen
SCREEN = Screen(RULES)
# Each line is a kind, or "open", and a text. " // " stands for the end of a line.
LINES = Path(__file__).with_name("wording").joinpath("own_words.txt").read_text("utf-8")
CASES = [line.replace(" // ", "\n").split(": ", 1) for line in LINES.splitlines() if line]


def kinds_in(text):
    return {match.kind for match in SCREEN.matches(as_screened([text]))}


@pytest.mark.parametrize(("kind", "text"), CASES)
def test_each_text(kind, text):
    found = kinds_in(text)
    assert not found if kind == "open" else kind in found


def test_every_kind_has_a_case_and_every_list_a_use():
    assert {kind for kind, _ in CASES} == {"open", *RULES.kinds}
    assert not list(screen_problems("the shipped rules", RULES, RULES))


def test_any_one_slip_in_a_long_phrase_is_borne():
    finder, phrase = PhraseFinder({"a": ["discharge summary"]}), "discharge summary"
    for at in set(range(len(phrase))) - {phrase.index(" ")}:
        for slip in ("", "x", phrase[at] + "x"):
            text = f"See the {phrase[:at]}{slip}{phrase[at + 1 :]}, below"
            ((start, end, _),) = finder.find(text).hits_of("a")
            assert (text[:start], text[end:]) == ("See the ", ", below")


def test_a_short_phrase_must_be_exact():
    finder = PhraseFinder({"a": ["patient"]})
    assert finder.find("PAT1ENT").lists and not finder.find("patent, patients, impatient").lists


@pytest.mark.parametrize(
    ("text", "lists"),
    [
        ("diagnostics", "a"),
        ("diagnosed", "a"),
        ("was diagnosed with", "ab"),
        ("was clischarged", "b"),
        ("a diagram", ""),
        ("rnofher", "b"),
        ("bother", ""),
    ],
)
def test_stems_and_worn_type(text, lists):
    finder = PhraseFinder({"a": ["diagnos*"], "b": ["diagnosed with, discharged, mother"]})
    assert "".join(sorted(finder.find(text).lists)) == lists


def test_a_passing_trouble_holds_a_note_and_not_a_book():
    note = "Mrs Ames says that her husband is off sick and cannot pay the rent."
    assert kinds_in(note) == {"private_life"}
    assert not kinds_in("The mill stood by the river. " * 200 + note)


def test_a_match_is_found_once_wherever_a_long_text_is_cut(monkeypatch):
    monkeypatch.setattr(screen, "_SECTION", 200)
    chance = random.Random(1)
    for _ in range(50):
        lines = chance.randrange(100)
        text = as_screened(["Cover", "mill\n" * lines + "My SSN is 536-90-4399"])
        (match,) = SCREEN.matches(text, most=5)
        assert place_in(text, match.start) == (2, lines + 1)
