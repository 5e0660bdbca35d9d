"""Reads a sheet that is not the run's inventory, as records."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from classify_route.routing.files.tables import Table, read_tables
from classify_route.routing.formats.text_files.transcripts import column_of_speech
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.words import spelt
from classify_route.routing.sources.records.levels import RecordWords
from classify_route.routing.sources.sheets.columns import Columns, Layout, Purpose
from classify_route.routing.sources.sheets.headers import (
    column_naming,
    with_cells_as_notes,
    with_whole_header,
)
from classify_route.routing.sources.sheets.headings import (
    Headings,
    is_a_list_of_restrictions,
    is_named_as_a_list,
    notes_on_table,
    notes_on_workbook,
    with_ranges,
)
from classify_route.routing.sources.sheets.row import Row, Tab
from classify_route.routing.sources.sheets.row_reader import RowReader
from classify_route.routing.sources.sheets.survey import SURVEY_NOTES, is_survey
from classify_route.routing.sources.sheets.wholes import inherit_from_wholes
from classify_route.routing.values.record import Record, SourceKind, Values

_OVER_ANY_ROW = 100


def records_of_sheet(
    path: Path, source: str, rules: Rulebook, encoding: str | None, has_inventory: bool = False
) -> list[Record]:
    """A record for each row, heading and note. Raises InputError if the file cannot be read."""
    columns = rules.compiled(Columns)

    def score(cells: list[str]) -> int:
        """A transcript's header has no column that we know, and a later row may seem to."""
        return columns.score(cells) + _OVER_ANY_ROW * bool(column_of_speech(cells))

    tables = read_tables(path, encoding, score)
    records: list[Record] = []
    notes: list[Record] = []
    for table in tables:
        tab = Tab(source, table.tab, shows_name=len(tables) > 1)
        whole = with_ranges(with_whole_header(table, columns), tab, columns)
        own = list(records_of_table(whole, tab, columns))
        records += own
        names_nothing = not any(record.names or record.kind is SourceKind.LIST for record in own)
        if names_nothing and len(tables) > 1:
            notes += notes_on_workbook(whole, tab, columns)
    if len(tables) > 1:
        records = _with_files_from_other_tabs(records, rules)
    if names := tuple(dict.fromkeys(name for record in records for name in record.names)):
        records += (note._replace(names=names) for note in notes)
    if any(table.is_returned for table in tables):
        return _restrictions_among(records, tables if has_inventory else [], source, rules)
    return records


def _with_files_from_other_tabs(records: list[Record], rules: Rulebook) -> list[Record]:
    """One tab may give an id its file, and another close that id, as they could in an inventory."""
    words = rules.compiled(RecordWords.of)
    files_of: dict[str, tuple[str, ...]] = {}
    for row in (record for record in records if record.describes):
        if files := tuple(filter(words.is_file_name, row.names)):
            for name in row.names:  # an id that several files have is left in doubt
                files_of[name] = files if files_of.get(name, files) == files else ()

    def with_files(record: Record) -> Record:
        files = [file for name in record.names for file in files_of.get(name, ())]
        if not files or any(map(words.is_file_name, record.names)):
            return record
        # A description goes to its files alone. A restriction also holds any whole with that id.
        describes = record.describes and not rules.gate.in_fields(record.values)
        return record._replace(names=(*files, *record.names), describes=describes)

    return list(map(with_files, records))


def _restrictions_among(
    records: list[Record], exported: list[Table], source: str, rules: Rulebook
) -> list[Record]:
    """A sheet that we returned describes nothing. But someone may have closed a row in it since.

    For a row that was closed when these tables were `exported`, the inventory has the say.
    """
    known_places: set[str] = set()
    known_names: set[str] = set()
    for table in exported:
        tab = Tab(source, table.tab, shows_name=len(exported) > 1)
        known_places.update(map(tab.place, table.closed_rows))
    for record in records:
        if record.describes and record.place in known_places:
            known_names.update(record.names)
    return [
        record._replace(describes=False)
        for record in records
        if not (record.names and known_names.issuperset(record.names))
        and rules.gate.in_fields(record.values)
    ]


def records_of_table(table: Table, tab: Tab, columns: Columns) -> Iterator[Record]:
    """The records of one worksheet. They have names only if it has a column of files or ids."""
    layout, has_header = _layout(table, columns), bool(table.header)
    if layout[Purpose.FILE]:
        table = with_cells_as_notes(table)
    rows = list(RowReader(table, tab, layout, columns).rows())
    written_by_a_tool = _columns_of_a_tool(table, columns)
    if written_by_a_tool is not None:
        yield from _added_by_people(rows, written_by_a_tool, columns)
        return
    on_table = notes_on_table(table, tab, columns)
    is_a_list = is_a_list_of_restrictions(table, tab, columns)
    if not any(row.file_cells or row.ids for row in rows):
        if is_a_list and rows and _has_entries(table, tab, columns):
            yield from (_as_an_entry(row, on_table) for row in rows)
            return
        yield from on_table
        if values := _of_one_work(table, columns):
            yield Record(tab.source, values, describes=True, place=table.tab or "")
            yield from (record for row in rows for record in row.records)
        else:
            yield from _as_paperwork(table, tab, rows, columns.rules)
        return
    rows, loose = Headings(rows, columns, is_here=lambda row, below: False).set_apart()
    inherit_from_wholes(rows)
    covered: dict[int, tuple[Record, list[str]]] = {}
    for row in rows:
        own = row.as_record(describes=has_header and not row.is_commented_out)
        if is_a_list:
            yield _as_an_entry(row, on_table)._replace(describes=own.describes)
            continue
        yield own
        for note in (*on_table, *row.records):
            covered.setdefault(id(note), (note, []))[1].extend(own.names)
    for note, names in covered.values():
        yield note._replace(names=tuple(dict.fromkeys(names)))
    yield from (*loose, *(() if rows else on_table))


def _as_an_entry(row: Row, on_table: Sequence[Record]) -> Record:
    """An entry of a list of restrictions bears the list's own wording, wherever it leads."""
    record = row.as_record(describes=False)
    notes = (value for note in (*on_table, *row.records) for value in note.values)
    return record._replace(values=[*record.values, *notes], kind=SourceKind.LIST)


def _has_entries(table: Table, tab: Tab, columns: Columns) -> bool:
    """For a list with no files or ids. One column of words may be the choices for a cell."""
    places = columns.rules.settings.records.places
    if any(word in places for name in table.header for word in spelt(name)[:1]):
        return True
    if not is_named_as_a_list(tab, columns):
        return False
    if table.header:
        return not all(map(columns.is_on_rights, filter(None, table.header)))
    return any(map(str.isdigit, "".join(cell for line in table.rows for cell in line.cells)))


def _layout(table: Table, columns: Columns) -> Layout:
    """A column of file names is one whatever it is called."""
    layout = columns.layout(table.header)
    if not layout[Purpose.FILE]:
        known = columns.rules.settings.extensions
        found = column_naming(table, lambda name: PurePosixPath(name).suffix[1:].lower() in known)
        if found is not None and not any(found in positions for positions in layout.values()):
            layout[Purpose.FILE] = [found]
    return layout


def _columns_of_a_tool(table: Table, columns: Columns) -> set[str] | None:
    """The columns that describe no work, if this is one of our exports, a key or a survey."""
    header = [name.lower() for name in table.header]
    for own in columns.words.own_headers:
        if header[: len(own)] == own:
            return set(own)
    if is_survey(list(map(columns.key, header))):
        return set(SURVEY_NOTES)
    if "label" in header and table.rows:
        at = header.index("label")
        labels = {"".join(line.cells[at : at + 1]).lower() for line in table.rows}
        if all(label == "held" or columns.rules.type_named(label) for label in labels):
            return set()
    return None


def _added_by_people(rows: list[Row], own: set[str], columns: Columns) -> Iterator[Record]:
    """Someone may have put a column on rights into such a sheet."""
    for row in rows:
        added = {
            name: value
            for name, value in row.fields.items()
            if name.lower() not in own and columns.is_on_rights(name)
        }
        if added:
            row.fields = added
            yield row.as_record(describes=False)


def _of_one_work(table: Table, columns: Columns) -> Values:
    """A sidecar's fields: one row under a header, or a column of names beside one of values."""
    lines = list(filter(any, [table.header, *(line.cells for line in table.rows)]))
    is_known = columns.rules.compiled(RecordWords.of).is_known
    readings = []
    if len(lines) == 2:
        readings.append(list(zip(*lines, strict=False)))
    if not any(any(cells[2:]) for cells in lines):
        readings.append([(cells[0], cells[1]) for cells in lines if len(cells) > 1])
    pairs = max(readings, key=lambda each: sum(is_known(name) for name, _ in each), default=[])
    cells_kept = 2 * len(pairs) >= sum(bool(cell) for cells in lines for cell in cells)
    if not cells_kept or 2 * sum(is_known(name) for name, _ in pairs) < len(pairs):
        return []
    # A name with no value may be a sentence that someone has added.
    return [
        ((name,), value) if name and value else (("note",), name or value)
        for name, value in pairs
        if name or value
    ]


def _as_paperwork(table: Table, tab: Tab, rows: list[Row], rules: Rulebook) -> Iterator[Record]:
    speech = column_of_speech(table.header)
    if table.header:
        cells: Values = [(("text",), name) for name in table.header if name]
        yield Record(tab.source, cells, place=tab.place(table.header_number))
    for row in rows:
        # People talk of their lives, so only wording that would stop in any field counts.
        if speech and not rules.gate.in_fields(
            [(("description",), str(row.fields.get(speech, "")))]
        ):
            row.fields = {name: cell for name, cell in row.fields.items() if name != speech}
        record = row.as_record(describes=False)
        if not table.header:
            record = record._replace(values=[(("text",), text) for _, text in record.values])
        yield record
        yield from row.records
