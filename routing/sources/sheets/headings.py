"""Tells headings and notes from the rows of items, and gives each to the rows that it covers."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product
from pathlib import PurePosixPath
from typing import NamedTuple

from classify_route.routing.files.tables import Cells, Line, Table
from classify_route.routing.rules.fields import flatten
from classify_route.routing.rules.words import Phrases, words
from classify_route.routing.sources.sheets.cells import FOOTNOTE_SIGNS, is_file_name, pages_named
from classify_route.routing.sources.sheets.columns import Columns
from classify_route.routing.sources.sheets.row import Row, Tab
from classify_route.routing.values.names import is_url
from classify_route.routing.values.record import Record, Values

# Saved releases quote this name.
HEADING = ("the sheet's heading note",)

_DIGITS = re.compile(r"\d+")
_CODE = re.compile(r"\S*[\d_/]\S*")
_NUMBERED_NAME = re.compile(r"[^\W\d]\S*\d(\.\w+)?|0\d+")  # and no date
_SIGNS = re.compile(f"[{FOOTNOTE_SIGNS}]+")
_MOSTLY = 0.75
_MOST_CELLS = 3
_MOST_LEVELS = 8
_WORDS_IN_A_NAME = 4
_WORDS_IN_A_SENTENCE = 4

# Whether a row names something that is here. It is also given the row below.
IsHere = Callable[[Row, Row | None], bool]


class _Section(NamedTuple):
    kind: str  # the word that its heading opens with, such as "box"
    heading: Record


def notes_on_table(table: Table, tab: Tab, columns: Columns) -> tuple[Record, ...]:
    """What speaks for every row: the tab's name, and all that stands above the header."""
    texts = [tab.name, *(cell for line in table.above for cell in line.cells)]
    texts += _beside_the_header(table, columns)
    closing = set(map(words, columns.words.closed_lists))
    terms = set(map(words, columns.words.lists_of_terms))
    if columns.has_access_column(table.header):
        texts = [text for text in texts if _subject_of(text, columns) not in terms]
    else:
        closing |= terms
    values: Values = [(HEADING, text) for text in dict.fromkeys(texts) if text]
    for _, cells in table.above:
        # "Access: | Staff only"
        filled = list(dict.fromkeys(filter(None, cells)))
        if len(filled) == 2 and (filled[0].endswith(":") or filled[0] == cells[0]):
            values.append(((filled[0].rstrip(": "),), filled[1]))
    numbers = {line.number for line in table.rows}
    for number, comments in table.comments.items():
        if number not in numbers:
            values += [(("the header's hint",), text) for text in comments]
    for name in (tab.name, PurePosixPath(tab.source).stem):
        if _subject_of(name, columns) in closing:
            values.append((("restrictions",), f"listed in {name}"))
    return (Record(tab.source, values, place=tab.name),) if values else ()


def notes_on_workbook(table: Table, tab: Tab, columns: Columns) -> tuple[Record, ...]:
    """A sentence or a legend on a tab of notes speaks for the others. A list of terms does not."""
    texts = []
    for _, cells in (*table.above, (table.header_number, table.header), *table.rows):
        filled = list(dict.fromkeys(filter(None, cells)))
        text = " = ".join(filled)
        is_a_sentence = len(filled) == 1 and len(text.split()) >= _WORDS_IN_A_SENTENCE
        if is_a_sentence or (len(filled) <= 2 and _is_a_legend(text, columns)):
            texts.append(text)
    values: Values = [(HEADING, text) for text in texts]
    return (Record(tab.source, values, place=tab.name),) if values else ()


def _beside_the_header(table: Table, columns: Columns) -> Iterator[str]:
    """A legend, or a sentence that is set apart and heads no cells."""
    for at, text in enumerate(table.header):
        is_apart = at and not table.header[at - 1] and len(text.split()) >= _WORDS_IN_A_SENTENCE
        is_a_note = is_apart and not any(any(cells[at : at + 1]) for _, cells in table.rows)
        if is_a_note or _is_a_legend(text, columns):
            yield text


def _is_a_legend(text: str, columns: Columns) -> bool:
    """Whether it says what a colour or a sign means, as "Rows in yellow are closed" does."""
    said = words(text)
    names_a_look = not columns.looks.isdisjoint(said[:_WORDS_IN_A_NAME])
    return bool(_SIGNS.match(text) and "=" in text) or (names_a_look and len(said) > 1)


def is_a_list_of_restrictions(table: Table, tab: Tab, columns: Columns) -> bool:
    """By its name or its columns. Such a list may mean any item, whether or not that has a row."""
    return is_named_as_a_list(tab, columns) or columns.is_about_access(table.header)


def with_ranges(table: Table, tab: Tab, columns: Columns) -> Table:
    """In a list of restrictions, such columns as "From" and "To" become one: "N101 to N105"."""
    if not is_a_list_of_restrictions(table, tab, columns):
        return table
    settings, names = columns.rules.settings.records, list(map(words, table.header))
    for (opening, ending), (first, name) in product(
        settings.range_columns.items(), enumerate(names)
    ):
        partner = tuple(ending if word == opening else word for word in name)
        if partner == name or partner not in names:
            continue
        last = names.index(partner)
        place = next((word for word in name if word in settings.places), None)
        firsts = ("".join(line.cells[first : first + 1]) for line in table.rows)
        if place or any(map(_NUMBERED_NAME.fullmatch, firsts)):
            header = list(table.header)
            header[first], header[last] = place or "item", ""
            rows = [Line(number, _joined_ends(cells, first, last)) for number, cells in table.rows]
            return table._replace(header=header, rows=rows)
    return table


def _joined_ends(cells: Cells, first: int, last: int) -> Cells:
    cells = cells + [""] * (max(first, last) + 1 - len(cells))
    ends = dict.fromkeys(filter(None, (cells[first], cells[last])))
    cells[first], cells[last] = " to ".join(ends), ""
    return cells


def is_named_as_a_list(tab: Tab, columns: Columns) -> bool:
    """Whether the tab or its file has such a name as "Closed items" or "Restrictions"."""
    known = set(map(words, (*columns.words.closed_lists, *columns.words.lists_of_terms)))
    names = (tab.name, PurePosixPath(tab.source).stem)
    return any(_subject_of(name, columns) in known for name in names)


def _subject_of(name: str, columns: Columns) -> tuple[str, ...]:
    """The words that matter in such a name as "Closed items 2024"."""
    of_lists = columns.rules.settings.records.list_fillers
    idle = {"record", "records", *of_lists, *columns.words.fillers}
    return tuple(word for word in words(name) if word not in idle and not word.isdigit())


class Headings:
    def __init__(self, rows: Sequence[Row], columns: Columns, is_here: IsHere) -> None:
        self._rows, self._columns, self._is_here = rows, columns, is_here
        self._openings = Phrases({words(each): each for each in columns.words.headings})
        self._looking_back = Phrases(dict.fromkeys(map(words, columns.words.looking_back)))
        self._short = {row for row in rows if self._is_short(row)}
        # In a bare list of names, it is no sign of a heading to be alone on a line.
        self._is_list = len(self._short) > _MOSTLY * len(rows)
        self._shapes: set[str] = set()
        self._linked: set[object] = set()
        for row in rows if self._short else ():
            self._linked.update((row.parent, *row.other_parents, *row.children))
            if row not in self._short:
                self._shapes.update(map(_shape, _own_names(row)))

    def set_apart(self) -> tuple[list[Row], list[Record]]:
        """The rows of items, which now bear their headings, and any notes that cover no row."""
        following = dict(zip(self._rows, self._rows[1:], strict=False)) if self._short else {}
        notes = {row for row in self._short if self._is_note(row, following.get(row))}
        if not notes:
            return list(self._rows), []
        runs = [list(run) for _, run in groupby(self._rows, key=notes.__contains__)]
        items = [row for row in self._rows if row not in notes]
        if not items:
            return [], [self._record(runs[0])]
        beneath = runs.pop() if runs[-1][0] in notes else []
        footnotes = [row for run in runs for row in run if row in notes and _sign(row)]
        self._give_footnotes([*footnotes, *beneath], items)
        sections: list[_Section] = []
        above: list[Row] = []
        for run in runs:
            if run[0] in notes:
                self._look_back(run, above)
                sections = self._opened(sections, [r for r in run if not _sign(r)])
            else:
                above = run
                _give(run, tuple(section.heading for section in sections))
        return items, []

    def _is_short(self, row: Row) -> bool:
        """Whether it names no file, and is one cell or opens as a heading does."""
        if len(row.fields) > _MOST_CELLS or row.parent or row.children or row.level:
            return False
        if any(is_file_name(cell) or is_url(cell) or pages_named(cell) for cell in row.file_cells):
            return False
        first, *others = _texts(row)
        return not others or first.endswith(":") or bool(_sign(row) or self._kind(row))

    def _is_note(self, row: Row, below: Row | None) -> bool:
        texts, names = _texts(row), _own_names(row)
        if not self._linked.isdisjoint([row, *names]) or (names and self._is_here(row, below)):
            return False
        if texts[0] in names and _shape(texts[0]) in self._shapes:
            return False
        if len(texts) > 1:
            # "Album" may just as well open the title of an item that has an id.
            return not self._is_list and (texts[0] in names or not names)
        if not names or texts[0].startswith("#") or _sign(row):
            return True
        if self._columns.rules.gate.in_fields([(HEADING, texts[0])]):
            return True
        if self._is_list:
            return len(texts[0].split()) > _WORDS_IN_A_NAME
        return not _CODE.fullmatch(texts[0])

    def _kind(self, row: Row) -> str:
        start, _, kind = next(self._openings.every(words(_texts(row)[0])[:2]), (0, 0, ""))
        return "" if start else kind

    def _opened(self, sections: list[_Section], headings: list[Row]) -> list[_Section]:
        """A heading ends the last section of its own kind, and all that lie within that."""
        new = []
        for kind, same in groupby(headings, key=self._kind):
            rows = list(same)
            # Of "Closed" and "Letters", one over the other, the next heading ends only the second.
            new += [_Section(kind, self._record(part)) for part in (rows[:-1], rows[-1:]) if part]
        for section in reversed(new):
            kinds = [each.kind for each in sections]
            if section.kind in kinds:
                sections = sections[: len(kinds) - 1 - kinds[::-1].index(section.kind)]
        sections = [*sections, *new]
        if len(sections) > _MOST_LEVELS:
            outer, sections = sections[:-_MOST_LEVELS], sections[-_MOST_LEVELS:]
            values = dict.fromkeys(value for each in outer for value in each.heading.values)
            sections.insert(0, _Section("all", outer[0].heading._replace(values=list(values))))
        return sections

    def _look_back(self, notes: list[Row], above: list[Row]) -> None:
        """A note may speak of the rows above it, or be the rest of the last one."""
        backward = [
            row for row in notes if any(self._looking_back.every(words(" ".join(_texts(row)))))
        ]
        if backward:
            _give(above, (self._record(backward),))
        if not _own_names(notes[0]) and notes[0] not in backward:
            _give(above[-1:], (self._record(notes[:1]),))

    def _give_footnotes(self, notes: list[Row], items: list[Row]) -> None:
        """A footnote with a sign covers the rows that bear the sign. Any other covers them all."""
        marked: dict[str, list[Row]] = {}
        for row in items if any(map(_sign, notes)) else ():
            for sign in {sign for text in _texts(row) for sign in _SIGNS.findall(text)}:
                marked.setdefault(sign, []).append(row)
        by_sign: dict[str, list[Row]] = {}
        for note in notes:
            by_sign.setdefault(_sign(note) if _sign(note) in marked else "", []).append(note)
        for sign, same in by_sign.items():
            _give(marked.get(sign, items), (self._record(same),))

    def _record(self, notes: list[Row]) -> Record:
        values = dict.fromkeys(value for row in notes for value in self._values(row))
        first = notes[0]
        return Record(first.tab.source, list(values), place=first.tab.place(first.number))

    def _values(self, note: Row) -> Iterator[tuple[tuple[str, ...], str]]:
        texts = _texts(note)
        yield from ((HEADING, text) for text in texts)
        yield from (pair for pair in flatten(note.fields) if self._columns.is_on_rights(pair[0][0]))
        if len(texts) == 2 and texts[0].endswith(":"):
            yield (texts[0].rstrip(": "),), texts[1]
        for record in note.records:
            yield from record.values


def _give(rows: Sequence[Row], records: tuple[Record, ...]) -> None:
    for row in rows:
        row.records += records


def _texts(row: Row) -> list[str]:
    return list(dict.fromkeys(text for _, text in flatten(row.fields)))


def _own_names(row: Row) -> list[str]:
    return [*row.file_cells, *row.ids]


def _sign(row: Row) -> str:
    """The sign that a footnote opens with. A heading between stars is no footnote."""
    text = " ".join(_texts(row))
    match = _SIGNS.match(text)
    return match[0] if match and text[-1] not in FOOTNOTE_SIGNS else ""


def _shape(name: str) -> str:
    return _DIGITS.sub("9", name)
