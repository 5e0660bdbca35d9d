"""Reads the tables of the run's inventories, and keeps one row for each item."""

import re
from collections.abc import Iterator, Sequence

from classify_route.routing.linking.index import Match, repeated_file_names
from classify_route.routing.sources.sheets.account import SheetAccount
from classify_route.routing.sources.sheets.as_records import records_of_table
from classify_route.routing.sources.sheets.cells import pages_named, split_files
from classify_route.routing.sources.sheets.columns import Columns, Purpose
from classify_route.routing.sources.sheets.headings import (
    Headings,
    is_a_list_of_restrictions,
    notes_on_table,
    notes_on_workbook,
)
from classify_route.routing.sources.sheets.joining import Joiner, settle_ids
from classify_route.routing.sources.sheets.row import Level, Row, Tab
from classify_route.routing.sources.sheets.row_files import RowFiles
from classify_route.routing.sources.sheets.row_reader import RowReader
from classify_route.routing.sources.sheets.tabs import (
    NAMING_COLUMNS,
    Worksheet,
    find_file_column,
    find_id_columns,
    links_in,
    lists_of_works,
    with_naming_column,
)
from classify_route.routing.sources.sheets.wholes import (
    link_as_its_system_does,
    link_numbered_rows,
    with_keyed_works,
    without_collections,
)
from classify_route.routing.values.record import Record, SourceKind
from classify_route.routing.values.sentences import quoted

_ROUNDED_BY_EXCEL = re.compile(r"\d(\.\d+)?E\+\d+")


class Inventory:
    """With `rows_only`, a file that is in no row will be no item."""

    def __init__(
        self, columns: Columns, files: RowFiles, account: SheetAccount, rows_only: bool
    ) -> None:
        self._columns, self._files, self._account = columns, files, account
        self._rows_only = rows_only
        self._paged: dict[str, Row] = {}  # the first row for a page of each file
        self.loose_records: list[Record] = []  # of the rows that declare no item
        self._lists_of_restrictions: set[Tab] = set()

    def read(self, sheets: Sequence[Worksheet]) -> dict[Row, Match]:
        """The row of each item, with the files that it names. The account has the others."""
        for sheet in sheets:
            find_file_column(sheet, self._files)
        find_id_columns(sheets, self._files)
        self._files.repeated = repeated_file_names(links_in(sheets))
        lists = lists_of_works(sheets, self._columns)
        listing = {sheet.tab for sheet in lists}
        rows = [row for sheet in lists for row in self._rows_of(sheet)]
        if others := [sheet for sheet in sheets if sheet.tab not in listing]:
            rows += self._rows_that_add(others, rows)
        _keep_wholes_fileless(rows)
        joiner = Joiner(self._files, self._columns)
        for row in self._without_collections(rows):
            joiner.add(row, row.tab in listing)
        for row in joiner.loose:
            self._leave_loose(row, "adding to no row")
        for row in self._rows_for_paged_files(joiner.matches):
            joiner.add(row, lists_works=True)
        settle_ids(list(joiner.matches))
        self._count(sum(len(row.absorbed) for row in joiner.matches), "adding to another row")
        return joiner.matches

    def _rows_that_add(self, sheets: list[Worksheet], listed: list[Row]) -> list[Row]:
        ids = {name for row in listed for name in row.ids if not name.isdecimal()}
        rows = []
        for sheet in sheets:
            if is_a_list_of_restrictions(sheet.table, sheet.tab, self._columns):
                self._lists_of_restrictions.add(sheet.tab)
            if named := with_naming_column(sheet, ids, self._files):
                rows += self._rows_of(named)
            else:
                self._read_paperwork(sheet, listed)
        return rows

    def _rows_of(self, sheet: Worksheet) -> list[Row]:
        table, columns = sheet.table, self._columns
        rows = list(RowReader(table, sheet.tab, sheet.layout, columns).rows())
        self._count(len(table.rows) - len(rows), "repeating the header")
        self._account.warnings += _warnings(sheet, rows, columns)
        link_as_its_system_does(rows, table.header, columns)
        if sheet.has_names:
            items, notes = Headings(rows, columns, self._is_here).set_apart()
            self.loose_records += notes
            remarks = {row for row in rows if row.is_commented_out}.difference(items)
            self._account_for(list(remarks), "commented out")
            self._count(len(rows) - len(items) - len(remarks), "headings or notes")
            link_numbered_rows(rows, set(items))
            rows = items
        on_table = notes_on_table(table, sheet.tab, columns)
        kept = []
        for row in rows:
            row.records[:0] = on_table
            if row.is_commented_out:
                self._leave_loose(row, "commented out", describes=False)
            elif file := self._file_of_page(row):
                self._paged.setdefault(file, row)
                self._leave_loose(row, "for a page of a file")
            else:
                self._drop_absent_further_files(row)
                kept.append(row)
        return self._with_numbered_files(with_keyed_works(kept, self._files.naming))

    def _is_here(self, row: Row, below: Row | None) -> bool:
        """The name of a folder, over the rows of its files, is a heading."""
        match = self._files.match(row)
        if match.folder is None or below is None:
            return self._files.is_here(match)
        return not any(f.startswith(f"{match.folder}/") for f in self._files.match(below).files)

    def _drop_absent_further_files(self, row: Row) -> None:
        """The row's own file makes an item, even where its back was never scanned."""
        for name in row.further_files:
            if not any(self._files.exactly(each, row) for each in split_files(name)):
                first, *others = row.file_cells
                left = "|".join(cell for cell in first.split("|") if cell != name)
                row.file_cells = [left or first, *others]
                self._account.warnings.append(f"{row.place}: its further file {name} is not here.")

    def _file_of_page(self, row: Row) -> str | None:
        cell = next(iter(row.file_cells), row.id or "")
        paged = pages_named(cell)
        return paged[0] if paged and cell not in self._files.index.files else None

    def _rows_for_paged_files(self, matches: dict[Row, Match]) -> Iterator[Row]:
        """A file is in the inventory even if only its pages have rows."""
        if not (self._paged and self._rows_only):
            return
        named = {file for match in matches.values() for file in match.files}
        for file, page in self._paged.items():
            row = Row(page.tab, page.number, {}, file_cells=[file], is_implied=True)
            if named.isdisjoint(self._files.match(row).files):
                yield row

    def _with_numbered_files(self, rows: list[Row]) -> list[Row]:
        """In MIK's sheets, a child's row gives its whole's folder and its own file's number."""
        wholes = {row.folder for row in rows if row.file_cells == [row.folder] and not row.order}
        for row in rows if wholes else ():
            is_child = row.order and row.folder in wholes and row.file_cells == [row.folder]
            if is_child and (file := self._files.numbered(row.folder, row.order)):
                row.file_cells = [file]
        return rows

    def _without_collections(self, rows: list[Row]) -> list[Row]:
        for row in rows:
            if row.level is not Level.COLLECTION:
                continue
            if self._files.is_here(self._files.match(row)):
                self._leave_loose(row, "describing a collection", describes=False)
            else:
                self._account_for([row], "describing a collection")
        return without_collections(rows)

    def _read_paperwork(self, sheet: Worksheet, rows: list[Row]) -> None:
        table = sheet.table
        self._count(len(table.rows), "on a worksheet that is no inventory")
        self.loose_records += records_of_table(table, sheet.tab, self._columns)
        notes = notes_on_workbook(table, sheet.tab, self._columns)
        for row in rows:
            if row.tab.source == sheet.tab.source:
                row.records += notes

    def _leave_loose(self, row: Row, outcome: str, describes: bool = True) -> None:
        record = row.as_record(describes)
        notes = (note._replace(names=record.names) for note in row.records)
        kind = SourceKind.LIST if row.tab in self._lists_of_restrictions else SourceKind.RECORD
        self.loose_records += (r._replace(kind=kind) for r in (record, *notes))
        self._account_for(row.lines(), outcome)

    def _account_for(self, rows: Sequence[Row], outcome: str) -> None:
        self._count(len(rows), outcome)
        for row in rows:
            self._account.lines[row.tab.key].others[row.number] = outcome

    def _count(self, rows: int, outcome: str) -> None:
        if rows:
            self._account.outcomes[outcome] += rows


def _keep_wholes_fileless(rows: Sequence[Row]) -> None:
    """A PDF of a whole volume is a copy of its parts, and does not stand in for them."""
    parents = {row.parent for row in rows}
    for row in rows:
        if row.borrows_its_file and (row.children or not parents.isdisjoint((row, *row.ids))):
            row.file_cells, row.has_part_rows = (), True


def _warnings(sheet: Worksheet, rows: Sequence[Row], columns: Columns) -> Iterator[str]:
    name, header = sheet.path.name, sheet.table.header
    if not (sheet.has_names or sheet.layout[Purpose.ALIAS]):
        yield f"{name}: no column names a file or an id. {NAMING_COLUMNS}"
    for column in filter(None, header):
        if columns.rules.gate.is_misspelt_field(column):
            yield (
                f"{name}: the column {quoted(column)} is not one that the rules map. "
                "It is scanned as an access field."
            )
    for number, cells in sheet.table.rows:
        if len(cells) > len(header) and any(cells[len(header) :]):
            yield f"{name}, {sheet.tab.place(number)}: has more cells than the header has names."
    for row in rows:
        if row.id and _ROUNDED_BY_EXCEL.fullmatch(row.id):
            place = sheet.tab.place(row.number)
            yield f"{name}, {place}: a spreadsheet has rounded the id {row.id}."
