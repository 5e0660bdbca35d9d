"""Prints how many MB the screen reads in a processor second, at two sizes, on one core.

The texts are real ones from ../shared/own-words, where that is present, and some made to be slow.
"""

import gzip
import json
import random
import string
import time
from pathlib import Path

from harness import print_table

from classify_route.routing.manifest.rule_files import load_rules
from classify_route.routing.rules.noisy_phrases import phrases_in
from classify_route.routing.rules.screen import Screen, as_screened

REAL = Path(__file__).parents[3] / "shared/own-words/texts.jsonl.gz"
SIZES = (1_000_000, 4_000_000)
PAGE = 1500  # characters
RULES = load_rules(None, None).settings.screen


def repeated(piece):
    return lambda size: piece * (size // len(piece))


def drawn(word):
    """Words that `word` makes from a source of chance."""

    def make(size):
        chance = random.Random(0)
        return " ".join(word(chance) for _ in range(size // 5))[:size]

    return make


def texts():
    if REAL.exists():
        with gzip.open(REAL, "rt", encoding="utf-8") as lines:
            real = [json.loads(line)["text"] for line in lines]
        random.Random(0).shuffle(real)
        yield "real texts", lambda size: "\f".join(real)[:size]
    yield "one long word", repeated("a")
    yield "digits", repeated("4")
    yield "spaced digits", repeated("4 ")
    yield "dashes and line ends", repeated("a-\n")
    yield "no word twice", drawn(lambda c: "".join(c.choices(string.ascii_lowercase, k=9)))
    yield "one cue", repeated("he ")
    yield "a number's name, and no number", repeated("ssn ")
    yield "numbers that fail their checks", drawn(lambda c: f"card {c.randrange(10**15):016}")
    yield "a password's name, and no password", repeated("password ")
    yield "cancelled markings", repeated("SECRET\nDeclassified\n")
    phrases = [phrase for lines in RULES.words.values() for phrase in phrases_in(lines)]
    plain = [phrase for phrase in phrases if not set(phrase) & set("/?")]
    yield "nothing but cues", drawn(lambda chance: chance.choice(plain))


def rate(*texts):
    screen = Screen(RULES)
    screen.matches("This loads the libraries.")
    began = time.process_time()
    for text in texts:
        screen.matches(as_screened([text]))
    return f"{sum(map(len, texts)) / 1e6 / (time.process_time() - began):.1f}"


def as_pages(text):
    return [text[at : at + PAGE] for at in range(0, len(text), PAGE)]


def main():
    rows = []
    for name, make in texts():
        rows.append([name, *(rate(make(size)) for size in SIZES)])
        if name == "real texts":
            rows.append(["the same, page by page", *(rate(*as_pages(make(s))) for s in SIZES)])
    print_table(["Text", *(f"MB a second, at {size // 10**6} MB" for size in SIZES)], rows)


if __name__ == "__main__":
    main()
