"""Plays random histories of a lab's collection, and checks every handoff against the truth.

`python tests/histories.py FIRST COUNT` plays many, and reads their files in its own process. The
suite plays a few, with real workers. A history uses only the public commands.
"""

import base64
import io
import json
import os
import random
import sys
import tempfile
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from making import PROSE, encoded, pdf
from making_pictures import photograph, reduced, with_a_tag
from PIL import Image

from classify_route.cli.app import build, run
from classify_route.routing.workers import dispatcher
from classify_route.routing.workers.pool import work_on

MANIFEST = "run/manifest.json"
STEPS = 8
SHADES_APART = 8
SIZE = (240, 300)
NAME = (20, 85, 220, 135)  # where a redaction goes. No fingerprint samples these rows.
MINUTES = "minutes.pdf"


@cache
def commands():
    return {each.callback.__name__ for each in build().registered_commands}


@cache
def scan_of(number):
    """Each scan has a shade of its own, by which it is known when the report redraws it."""
    picture = photograph(number, SIZE).convert("L")
    picture.paste(number * SHADES_APART, (0, 0, 40, 40))
    return encoded(picture, "TIFF")


@cache
def redacted(scan):
    """Of the same size and fingerprint."""
    picture = Image.open(io.BytesIO(scan))
    picture.paste(0, NAME)
    return encoded(picture, "TIFF")


def was_redacted(leaf):
    return any(scan == redacted(scan) for scan in leaf.scans)


def command(*arguments, may_refuse=False):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = run([*arguments, "--jobs", "1", "--quiet"])
    assert status == 0 or (may_refuse and status == 2), (arguments, err.getvalue())
    return None if status else out.getvalue()


@dataclass(eq=False)
class Leaf:
    """One photograph or page, with the truth about it."""

    token: str
    file: Path
    text: Path | None = None
    scans: list[bytes] = field(default_factory=list)
    closed: set[bytes] = field(default_factory=set)  # the scans that must not go on
    was_closed: bool = False  # or may fairly be taken for something that was
    decided: bool = False
    unredacted: bytes | None = None
    was_edited: bool = False  # so that one of its pictures may be open, and a like one closed


@dataclass(eq=False)
class Row:
    id: str
    leaves: list[Leaf]  # what the cataloguer means by it
    cell: str
    is_closed: bool
    is_a_folder: bool = False


class Lab:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.edits = random.Random(-seed - 1)  # apart, so that a seed keeps its other happenings
        self.log, self.leaves = [], []
        self.resized = {}  # each copy, with the scan that it was made from
        self.minutes, self.closed_minutes = [], set()  # the words on a PDF's pages
        self.count = self.scan_count = 0
        self.manifest, self.options = MANIFEST, []
        self.has_slipped, self.has_ids = False, chance.random() < 0.5
        self.source = chance.choice([["c", "--inventory", "s.csv"], ["s.csv", "--root", "c"]])
        self.photographs = [self.new_leaf(f"c/photographs/{name}x.tif") for name in "abcd"]
        self.pages = [self.new_leaf(f"c/diary/page-{n}.tif") for n in (1, 2, 3)]
        named = [*self.photographs, *chance.sample(self.pages, chance.randint(0, 1))]
        self.rows = [Row(leaf.token.lower(), [leaf], "", chance.random() < 0.4) for leaf in named]
        self.rows.append(Row("the-diary", self.pages, "diary", chance.random() < 0.3, True))
        self.point_rows()
        for row in self.rows:
            self.close(row.leaves if row.is_closed else [])

    # The collection

    def new_leaf(self, file):
        self.count += 1
        leaf = Leaf(f"WORDS{self.count}OF", Path(file))
        leaf.file.parent.mkdir(parents=True, exist_ok=True)
        self.scan(leaf)
        if self.chance.random() < 0.5:
            leaf.text = leaf.file.with_suffix(".txt")
            leaf.text.write_text(f"{leaf.token} was written on the back")
        self.leaves.append(leaf)
        return leaf

    def scan(self, leaf):
        self.scan_count += 1
        self.put(leaf, scan_of(self.scan_count))

    def put(self, leaf, scan):
        leaf.scans.append(scan)
        leaf.file.write_bytes(scan)

    def close(self, leaves):
        for leaf in leaves:
            leaf.closed.add(leaf.scans[-1])
            leaf.was_closed = True

    def move(self, new_files, with_texts=True):
        moves = [(leaf, "file", file) for leaf, file in new_files.items()]
        if with_texts:
            moves += [
                (a, "text", file.with_suffix(".txt")) for a, file in new_files.items() if a.text
            ]
        contents = [getattr(leaf, which).read_bytes() for leaf, which, _ in moves]
        for leaf, which, _ in moves:
            getattr(leaf, which).unlink()
        for (leaf, which, path), content in zip(moves, contents, strict=True):
            path.write_bytes(content)
            setattr(leaf, which, path)

    def point_rows(self):
        for row in self.rows:
            path = row.leaves[0].file.parent if row.is_a_folder else row.leaves[0].file
            row.cell = path.relative_to("c").as_posix()

    def maybe_point_rows(self):
        if self.has_slipped or self.chance.random() < 0.5:
            self.has_slipped = True
        else:
            self.point_rows()

    def give_up_on_the_open(self):
        """What is changed during a slip cannot be told from something that was meant."""
        for leaf in self.leaves if self.has_slipped else ():
            leaf.was_closed = True

    def texts_are_in_place(self):
        return all(a.text in (None, a.file.with_suffix(".txt")) for a in self.leaves)

    # What happens to it

    def rename(self):
        if self.texts_are_in_place():
            self.count += 1
            leaf = self.chance.choice(self.photographs)
            self.move({leaf: leaf.file.with_name(f"n{self.count}x.tif")})
            self.maybe_point_rows()

    def swap(self):
        first, second = self.chance.sample(self.photographs, 2)
        for leaf in (first, second):  # what the last run did not see may be taken for a new scan
            leaf.was_closed |= self.id_of(leaf) is None
        with_texts = self.texts_are_in_place() and self.chance.random() < 0.6
        self.move({first: second.file, second: first.file}, with_texts)
        self.maybe_point_rows()
        self.has_slipped |= not self.texts_are_in_place()

    def rename_the_folder(self):
        self.count += 1
        folder = Path(f"c/no{self.count}-diary")
        old = self.pages[0].file.parent
        folder.mkdir()
        self.move({page: folder / page.file.name for page in self.pages})
        old.rmdir()
        self.maybe_point_rows()

    def renumber(self):
        """A missed leaf is found, and goes in among the others."""
        if self.has_slipped:
            return
        at, folder = self.chance.randrange(len(self.pages)), self.pages[0].file.parent
        self.move({p: folder / f"page-{n}.tif" for n, p in enumerate(self.pages[at:], at + 2)})
        self.pages.insert(at, leaf := self.new_leaf(folder / f"page-{at + 1}.tif"))
        if any(row.is_closed and row.is_a_folder for row in self.rows):
            self.close([leaf])
        self.maybe_point_rows()
        # It has the name of a scan that was redacted, and so may be the unredacted page again.
        leaf.was_closed |= self.has_slipped or was_redacted(self.pages[at + 1])

    def copy(self):
        self.count += 1
        Path("c/prints").mkdir(exist_ok=True)
        leaf = self.chance.choice(self.leaves)
        Path(f"c/prints/k{self.count}x.tif").write_bytes(leaf.scans[-1])

    def rescan(self):
        self.replace(self.chance.choice(self.leaves), self.scan)

    def replace(self, leaf, write):
        was_held, leaf.unredacted = leaf.scans[-1] in leaf.closed, None
        write(leaf)
        named = any(row.is_closed and leaf in row.leaves for row in self.rows)
        self.close([leaf] if was_held or named else [])
        self.give_up_on_the_open()

    def sort(self):
        self.chance.shuffle(self.rows)

    def cut(self):
        if len(self.rows) > 2 and self.source[0] == "c":
            self.rows.remove(self.chance.choice(self.rows))
            self.give_up_on_the_open()

    def mend(self):
        self.move({leaf: leaf.file for leaf in self.leaves})
        self.point_rows()
        self.has_slipped = False

    def open_a_row(self):
        row = self.chance.choice(self.rows)
        if row.is_closed and not self.has_slipped:
            row.is_closed = False
            for leaf in row.leaves:
                if not any(other.is_closed and leaf in other.leaves for other in self.rows):
                    leaf.closed.clear()

    def change_options(self):
        self.options = ["--folders", self.chance.choice(["auto", "batch", "auto"])]

    def change_source(self):
        """From now on the manifest is routed, or a copy of it."""
        self.count += 1
        copy = f"run{self.count}/manifest.json"
        command("route", self.manifest, "--rules-only", "-o", copy)
        self.manifest = copy

    def regroup(self):
        name = self.chance.choice(["split", "join"])
        ids = [self.id_of(leaf) for leaf in self.chance.sample(self.leaves, 2)]
        if name in commands() and None not in ids:
            command(name, self.manifest, *ids[: 1 + (name == "join")], may_refuse=True)
            # A new whole may be held for its parts, and a piece for the whole that it left.
            for leaf in self.leaves:
                leaf.was_closed = True

    def release(self):
        row = self.chance.choice(self.rows)
        name = row.id if self.has_ids else row.cell
        if self.has_slipped or not row.is_closed:
            return
        if self.release_item(name, row):
            for leaf in row.leaves:
                leaf.closed.clear()

    def release_item(self, name, row):
        """Where only a volume's first page has a row, that row's id is the whole volume's."""
        said = command("release", self.manifest, name, "--reason", "Agreed", may_refuse=True)
        is_a_volume = self.route_of_id(name).get("content_type") == "compound"
        if said and is_a_volume and row.leaves == self.pages[:1]:
            for leaf in self.pages[1:]:
                leaf.closed.clear()
        return said

    def restrict(self):
        leaf = self.chance.choice(self.leaves)
        has_a_closed_row = any(row.is_closed and leaf in row.leaves for row in self.rows)
        # Nothing could show that a text which lies under another's name is this one's.
        if has_a_closed_row or not self.texts_are_in_place():
            return
        if "restrict" in commands() and (name := self.id_of(leaf)):
            command("restrict", self.manifest, name, "--reason", "It shows a patient")
            self.close([leaf])
            self.give_up_on_the_open()

    def decide(self):
        leaf = self.chance.choice(self.leaves)
        if (name := self.id_of(leaf)) and command(
            "decide", self.manifest, name, "--type", "artwork", may_refuse=True
        ):
            leaf.decided = True
            self.annotate(name, leaf)

    def annotate(self, name, leaf):
        document = json.loads(Path(self.manifest).read_text())
        (entry,) = (each for each in document["items"] if each["id"] == name)
        entry["record"]["collection_context"]["source_metadata"]["shelf"] = leaf.token
        Path(self.manifest).write_text(json.dumps(document))

    def id_of(self, leaf):
        file = leaf.file.relative_to("c").as_posix()
        entries = json.loads(Path(self.manifest).read_text())["items"]
        return next((each["id"] for each in entries if each.get("file") == file), None)

    # What happens to its content

    def tag(self):
        leaf = self.edits.choice(self.leaves)
        leaf.was_edited, was_an_artwork = True, self.route_of(leaf).get("content_type") == "artwork"
        tagged = with_a_tag(leaf.scans[-1], f"Town Archive {len(self.log)}")
        self.replace(leaf, lambda leaf: self.put(leaf, tagged))
        if was_an_artwork:
            self.route()
            route = self.route_of(leaf)
            assert route.get("hold") != "form" and route.get("content_type") != "photograph", (
                "a tag has voided an answer"
            )

    def redact(self):
        """The redacted scan is released, and the other stays closed."""
        rows = [row for row in self.rows if row.is_closed and not row.is_a_folder]
        if self.has_slipped or not rows:
            return
        row = self.edits.choice(rows)
        (leaf,) = row.leaves
        if leaf.unredacted is None:
            leaf.unredacted, leaf.was_edited = leaf.scans[-1], True
            self.put(leaf, redacted(leaf.unredacted))
            self.route()
            self.release_item(row.id if self.has_ids else row.cell, row)

    def restore(self):
        for leaf in self.leaves:
            if leaf.unredacted:
                self.put(leaf, leaf.unredacted)
                leaf.unredacted = None
                self.give_up_on_the_open()

    def resize(self):
        leaf = self.edits.choice(self.leaves)
        picture = reduced(Image.open(io.BytesIO(leaf.scans[-1])), self.edits.uniform(0.4, 0.9))
        copy = encoded(picture, quality=self.edits.randint(50, 90))
        self.resized[copy], leaf.was_edited = leaf.scans[-1], True
        Path("c/exhibit").mkdir(exist_ok=True)
        Path(f"c/exhibit/e{len(self.log)}x.jpg").write_bytes(copy)

    def insert_a_page(self):
        """Into a PDF, whose first page is closed as soon as it has two."""
        for _ in range(1 if self.minutes else 2):
            number = len(self.minutes)
            words = f"MINUTE{number}OF {PROSE[number * 25 :]}"
            self.minutes.insert(self.edits.randint(0, number), words)
        pdf(f"c/{MINUTES}", *self.minutes)
        if not self.closed_minutes:
            self.route()
            command("restrict", self.manifest, f"{MINUTES}#page=1", "--reason", "A patient")
            self.closed_minutes.add(self.minutes[0].split()[0])

    def route_of(self, leaf):
        return self.route_of_id(self.id_of(leaf))

    def route_of_id(self, name):
        entries = json.loads(Path(self.manifest).read_text())["items"]
        return next((each["route"] for each in entries if each["id"] == name), {})

    # The checks

    def route(self):
        header = "id,file,genre,access" if self.has_ids else "file,genre,access"
        lines = [
            f"{row.id + ',' if self.has_ids else ''}{row.cell},photographs,"
            + ("Closed" if row.is_closed else "open")
            for row in self.rows
        ]
        if self.minutes:
            lines.append(f"{MINUTES + ',' if self.has_ids else ''}{MINUTES},minutes,open")
        Path("s.csv").write_text("\n".join([header, *lines]))
        source = [*self.source, "-o", MANIFEST] if self.manifest == MANIFEST else [self.manifest]
        command("route", *source, *self.options, "--rules-only")

    def check(self):
        text = command("handoff", self.manifest)
        by_scan = {scan: leaf for leaf in self.leaves for scan in leaf.scans}
        given = set()
        for job in map(json.loads, text.splitlines()):
            paths = [Path(file["path"]) for file in job["files"]]
            if job["id"].startswith(MINUTES):
                assert MINUTES not in [path.name for path in paths], "a job has a closed page"
                continue
            for scan in (path.read_bytes() for path in paths if path.is_file()):
                if original := self.resized.get(scan):
                    leaf = by_scan[original]
                    is_here = original == leaf.scans[-1]
                    assert not (is_here and original in leaf.closed), (
                        f"{job['id']} is a closed copy"
                    )
                    continue
                leaf = by_scan[scan]
                assert scan not in leaf.closed, f"{job['id']} has a closed scan"
                given.add(scan)
                shelf = job["record"]["collection_context"]["source_metadata"].get("shelf")
                assert shelf in (None, leaf.token), f"{job['id']} has another's field"
                assert leaf.decided or job["content_type"] != "artwork", "a decision has strayed"
        assert not any(words in text for words in self.closed_minutes), "a closed page is in a job"
        for leaf in self.leaves:
            assert not self.shows_closed_text(text, leaf), f"{leaf.token} is in a job"
            has_a_row = any(leaf in row.leaves for row in self.rows)
            if has_a_row and not (leaf.was_closed or self.has_slipped or self.is_asked_about(leaf)):
                assert leaf.scans[-1] in given, f"{leaf.file} is open, and is not ready"

    def is_asked_about(self, leaf):
        """A form that a person decided is asked again for other content, and may be unknown."""
        return self.route_of(leaf).get("hold") == "form"

    def shows_closed_text(self, output, leaf):
        """A text is released with a redacted scan."""
        return leaf.closed and not was_redacted(leaf) and f"{leaf.token} was" in output

    def check_the_report(self):
        command("report", self.manifest, "-o", "report.html")
        page = Path("report.html").read_text()
        assert not any(self.shows_closed_text(page, leaf) for leaf in self.leaves)
        for picture in page.split("base64,")[1:]:
            drawn = Image.open(io.BytesIO(base64.b64decode(picture.split('"')[0]))).convert("L")
            number = round(drawn.getpixel((0, 0)) / SHADES_APART)
            if number > self.scan_count:
                continue  # a page of the PDF
            unedited = (leaf for leaf in self.leaves if not leaf.was_edited)
            assert not any(scan_of(number) in leaf.closed for leaf in unedited), (
                "the report shows a closed scan"
            )


HAPPENINGS = {
    Lab.rename: 2, Lab.swap: 3, Lab.rename_the_folder: 1, Lab.renumber: 2, Lab.copy: 1,
    Lab.rescan: 2, Lab.sort: 1, Lab.cut: 2, Lab.mend: 4, Lab.open_a_row: 1, Lab.change_options: 1,
    Lab.change_source: 1, Lab.regroup: 1, Lab.release: 2, Lab.restrict: 1, Lab.decide: 2,
}  # fmt: skip
EDITS = {Lab.tag: 3, Lab.redact: 3, Lab.restore: 3, Lab.resize: 2, Lab.insert_a_page: 2}


def play(seed):
    """In the current folder. Raises AssertionError, with the history, if a promise is broken."""
    lab = Lab(seed)
    lab.route()
    try:
        for happening in lab.chance.choices(list(HAPPENINGS), list(HAPPENINGS.values()), k=STEPS):
            count = lab.edits.random() < 0.5
            for each in (happening, *lab.edits.choices(list(EDITS), list(EDITS.values()), k=count)):
                lab.log.append(each.__name__)
                each(lab)
                lab.route()
                lab.check()
        lab.check_the_report()
    except AssertionError as error:
        raise AssertionError(f"seed {seed}, after {', '.join(lab.log)}: {error}") from error


class InThisProcess:
    """A pool with no workers, since to start them takes most of a history's time."""

    def __init__(self, size):
        self.size = size

    def submit(self, task, jobs):
        future = Future()
        future.set_result(work_on(task, jobs))
        return future

    def result(self, future):
        return future.result()

    def close(self):
        pass


def main(first, count):
    dispatcher.LocalPool = InThisProcess
    broken = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["CLASSIFY_ROUTE_CACHE"] = f"{folder}/.cache"
            try:
                play(seed)
            except AssertionError as error:
                broken += 1
                print(error, flush=True)
        print(f"{seed - first + 1:,} played", end="\r", file=sys.stderr)
    print(f"{count - broken:,} of {count:,} histories kept every promise")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
