"""Looks for the records that lie near the items, whatever the source."""

import os
import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from classify_route.routing.files import disk
from classify_route.routing.files.bags import DECLARATION, PAYLOAD, bag_tagged_by, declared_encoding
from classify_route.routing.files.exported_mets import is_exported_mets
from classify_route.routing.files.tables import SHEETS, is_sheet
from classify_route.routing.formats.syntaxes import Syntax, Syntaxes
from classify_route.routing.layout.sites import is_a_sites_sheet
from classify_route.routing.linking.index import Index, folders_above
from classify_route.routing.rules.words import spelt
from classify_route.routing.sources.packages.declaring import records_of_package
from classify_route.routing.sources.packages.registry import structure_reader
from classify_route.routing.sources.packages.structure_files import StructureFiles
from classify_route.routing.sources.records.kinds import SourceKinds
from classify_route.routing.sources.records.levels import RecordWords, declare_records
from classify_route.routing.sources.records.reading import (
    HAS_NO_TEXT,
    NO_TEXT_REMEDY,
    RecordFile,
    lost_record,
    read_records,
)
from classify_route.routing.sources.restriction_lists import RestrictionLists
from classify_route.routing.values import limits
from classify_route.routing.values.declaration import Declaration, Use
from classify_route.routing.values.errors import InputError
from classify_route.routing.values.names import name_key, printable
from classify_route.routing.values.record import Record, SourceKind
from classify_route.routing.workers.dispatcher import Dispatcher

_BAG_INFO = "bag-info.txt"
_RUNS = "runs"
_NEAR_LEVELS = 2  # above the root, in which any record may be the collection's
_UNREAD_DOCUMENTS = (".doc", ".wpd", ".pages")


class Near(NamedTuple):
    """Where the items are, whatever the source."""

    folders: set[str]
    content: set[str]  # their own files and versions
    sidecars: set[str]
    uses: Mapping[str, Use]  # of the files that were walked or piped
    passed_over: Set[str]  # the run's own files, and those that a package has read
    has_inventory: bool
    encoding: str | None


def read_sidecars(
    near: Near, structure_files: StructureFiles, dispatcher: Dispatcher
) -> tuple[list[Declaration], list[str], list[str]]:
    """The records in and above these folders, the other files there, and any warnings.

    Of the folders that were not walked, only metadata and role folders are entered.
    """
    search = _Search(near, structure_files)
    for folder in search.folders():
        search.sort_files_in(folder)
    search.sort_files_above()
    declarations = list(search.declarations(dispatcher))
    return declarations, search.content, search.warnings


class SidecarsBeside:
    """Finds the sidecars of listed items, whose folders are not walked."""

    def __init__(self, index: Index, taken: Set[str]) -> None:
        self._collection, self._naming, self._taken = index.collection, index.naming, taken
        self._in_folder = lru_cache(maxsize=1024)(self._by_stem)

    def of(self, file: str) -> tuple[str, ...]:
        """Those in its folder that have its stem."""
        by_stem = self._in_folder(file.rpartition("/")[0])
        return tuple(by_stem.get(name_key(self._naming.parse(file).stem), ())) if by_stem else ()

    def _by_stem(self, folder: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for filename in sorted(self._collection.listing(folder)):
            if filename.rpartition(".")[2].lower() in self._naming.sidecar_extensions:
                path = posixpath.join(folder, filename)
                is_free = path not in self._taken and printable(path) == path
                if is_free and not structure_reader(self._collection.path(path)):
                    for stem in self._naming.partner_stems(self._naming.parse(path)):
                        found[stem].append(path)
        return found


class _Search:
    def __init__(self, near: Near, structure_files: StructureFiles) -> None:
        self._near, self._structure_files, self._index = (
            near,
            structure_files,
            structure_files.index,
        )
        self._collection, self._naming = self._index.collection, self._index.naming
        words = self._naming.rules.settings.records
        self._record_folders = {"".join(spelt(name)) for name in words.folders}
        self._syntaxes = self._naming.rules.compiled(Syntaxes)
        self._documents, self._keyed = set(words.documents), set(words.keyed)
        self._kinds = self._naming.rules.compiled(SourceKinds.of)
        self._texts = near.sidecars  # that may be an item's OCR or transcript
        self._unread: list[RecordFile] = []
        self._read: list[Record] = []  # from sheets and packages
        self._lost: list[Declaration] = []
        self._text_files: list[str] = []
        self._tags: set[str] = set()  # that speak for all of a folder
        self._strays: set[str] = set()  # above the root, and maybe about other collections
        self.content: list[str] = []
        self.warnings: list[str] = []

    def folders(self) -> list[str]:
        starts = {*self._near.folders, *self._folders_of_clutter()}
        near = {above for folder in starts for above in self._up_to_the_root(folder)}
        return sorted(near.union(*(self._record_folders_in(folder) for folder in near)))

    def sort_files_in(self, folder: str) -> None:
        for name, is_folder in sorted(self._collection.listing(folder).items()):
            file = posixpath.join(folder, name)
            use = self._near.uses.get(file)
            if use is Use.SET_ASIDE or file in self._near.passed_over:
                continue
            if is_folder:
                self._take_lost_folder(file)
            elif not (self._is_passed_over(file, name) or self._take_record(file, name)):
                self.content += [] if use in (Use.IGNORED, Use.PAPERWORK) else [file]

    def declarations(self, dispatcher: Dispatcher) -> Iterator[Declaration]:
        rules, lists = self._naming.rules, {}
        if self._text_files:
            self._index.add(self.content)
            reader = RestrictionLists(self._index)
            lists = {each.source.file: each for each in map(reader.read, self._text_files) if each}
            # restricted.txt closes its folder, unless all that it does is to name files.
            only_names = lists.keys() - reader.with_sentences
            self._read = [record for record in self._read if record.source not in only_names]
        unread = [each for each in self._unread if each.file not in lists]
        read = read_records(unread, self._collection, rules, dispatcher)
        yield from map(self._with_its_reach, chain(read, self._lost))
        yield from lists.values()
        rows = declare_records(self._read, rules.compiled(RecordWords.of))
        yield from (
            _as_a_stray(each) if each.source.file in self._strays else each for each in rows
        )

    def _with_its_reach(self, declaration: Declaration) -> Declaration:
        """A tag file, a lost list or lost paperwork may mean even an item that has a record."""
        file, fault, kinds = declaration.source.file, declaration.fault, self._kinds
        is_lost = fault and (self._is_a_memo(file) or kinds.is_agreement(file, is_paperwork=True))
        if file in self._strays:
            declaration = _as_a_stray(declaration)
        return declaration._replace(folder="") if is_lost or file in self._tags else declaration

    def sort_files_above(self) -> None:
        """Some files speak for all that is below them, wherever the root is put."""
        not_a_collections = (Path.home(), Path(tempfile.gettempdir()))
        for depth, folder in enumerate(self._collection.root.parents[:-1], 1):
            if folder in not_a_collections:
                return
            names = self._collection.listing(str(folder))
            is_a_programs = any(map(self._kinds.is_named_as_software, names))
            is_near = depth <= _NEAR_LEVELS and not is_a_programs
            for name in self._files_above(folder, names, is_near):
                file = "../" * depth + name
                is_set_aside = self._near.uses.get(file) is Use.SET_ASIDE
                if is_set_aside or file in self._near.passed_over:
                    continue
                is_for_all = "/" not in name or DECLARATION in names
                if not (is_for_all and self._take_above(file, is_a_programs)) and is_near:
                    self._take_stray(file, name, self._collection.root.parts[-depth])

    def _files_above(self, folder: Path, names: Mapping[str, bool], is_near: bool) -> Iterator[str]:
        """A folder's own files, and those in its folders of records or of a bag's tag files."""
        for name, is_folder in sorted(names.items()):
            if not is_folder:
                yield name
            elif (DECLARATION in names and name != PAYLOAD) or (
                is_near and "".join(spelt(name)) in self._record_folders
            ):
                inner = self._collection.listing(str(folder / name))
                is_walked = self._collection.root.is_relative_to(folder / name)
                files = (each for each in sorted(inner) if not (is_walked or inner[each]))
                yield from (f"{name}/{each}" for each in files)

    def _take_above(self, file: str, is_a_programs: bool) -> bool:
        """Whether it is a list, an inventory, a notice, a readme or a bag's tag file."""
        kinds, name = self._kinds, posixpath.basename(file)
        is_a_list = kinds.is_only_a_list(name)
        if name.lower().endswith(SHEETS) and kinds.is_named_as_a_record(name):
            return self._take_record(file, name)
        if not self._is_a_document(name):
            return False
        if kinds.is_notice(name):
            self._read.append(_notice(file))
        if is_a_list:
            self._text_files.append(file)
        if is_a_list or (kinds.is_guide(name) and not is_a_programs):
            self._read_as_prose(file)
        elif self._is_a_tag_file(file):
            self._read_as_a_record(file, Syntax.TEXT)
        else:
            return False
        return True

    def _take_stray(self, file: str, path: str, own_folder: str) -> None:
        """Just above the root, notes and gift forms are read too, and so is any other record."""
        kinds, name = self._kinds, posixpath.basename(file)
        if self._is_passed_over(file, name):
            return
        if self._is_a_document(name):
            if path == name and (kinds.is_note(name) or kinds.is_agreement(name, False)):
                self._read_as_prose(file)
            return
        syntax = self._syntaxes.of(posixpath.splitext(name.lower())[1][1:])
        is_the_folders = _stem_of(name) == name_key(own_folder)
        is_a_record = is_the_folders or path != name or kinds.is_named_as_a_record(name)
        if name.lower().endswith(SHEETS):
            if not self._near.has_inventory:  # beside which lie its earlier versions
                self._strays.add(file)
                self._take_record(file, name)
        elif syntax is Syntax.DATA and structure_reader(self._collection.path(file)):
            self._strays.add(file)
            self._take_record(file, name)
        elif syntax and (is_a_record or syntax is not Syntax.DATA):  # JSON may be a manifest
            self._strays.add(file)
            self._tags.update([file] if is_the_folders else [])
            self._text_files.append(file)
            self._unread.append(RecordFile(file, syntax))

    def _is_a_tag_file(self, file: str) -> bool:
        """A bag's lists of its files, its licence and an item's own text are none."""
        name = posixpath.basename(file).lower()
        if name != _BAG_INFO and (self._naming.is_package_file(name) or name[-4:] != ".txt"):
            return False
        return file not in self._texts and bag_tagged_by(file, self._collection) is not None

    def _folders_of_clutter(self) -> Iterator[str]:
        """To call a record clutter does not silence it. A system's own folders hold no records."""
        clutter = (file for file, use in self._near.uses.items() if use is Use.IGNORED)
        for folder in set(map(posixpath.dirname, clutter)):
            is_ours = any(each in self._near.passed_over for each in folders_above(f"{folder}/"))
            if not (is_ours or any(map(self._is_a_systems, folder.split("/")))):
                yield folder

    def _is_a_systems(self, name: str) -> bool:
        is_software = self._kinds.is_named_as_software(name)
        return name == _RUNS or is_software or bool(self._naming.is_clutter(name))

    def _up_to_the_root(self, folder: str) -> Iterator[str]:
        """A folder outside the root has no others above it that we know to be the collection's."""
        folder = posixpath.normpath(folder) if folder else ""
        if folder.count("/") > limits.NESTING:
            return
        root = self._collection.root
        top = str(root) if Path(folder).is_absolute() and Path(folder).is_relative_to(root) else ""
        if not top and folder.startswith(("/", "..")):
            yield folder
            return
        while folder not in ("", ".", top):
            yield folder
            folder = posixpath.dirname(folder)
        yield ""

    def _record_folders_in(self, folder: str, depth: int = 0) -> Iterator[str]:
        """A metadata folder is searched to its end, and a role folder for further such folders."""
        for name, is_folder in self._collection.listing(folder).items():
            if not is_folder or depth > 3 or self._naming.is_clutter(name):
                continue
            inner = posixpath.join(folder, name)
            holds_records = not self._record_folders.isdisjoint(
                "".join(spelt(each)) for each in inner.split("/")[-1 - depth :]
            )
            if holds_records or self._naming.folder_role(name) is not None:
                yield inner
                yield from self._record_folders_in(inner, depth + 1)

    def _is_passed_over(self, file: str, name: str) -> bool:
        if self._near.uses.get(file) not in (None, Use.IGNORED):
            return False
        if file in self._near.uses and is_a_sites_sheet(file, self._collection, self._naming):
            return True
        if self._naming.is_clutter(name):
            is_hidden = name.startswith(".") and not name.startswith("._")
            return not (is_hidden and self._is_a_document(name[1:]) and self._is_a_memo(name[1:]))
        return printable(file) != file or is_exported_mets(self._collection.path(file))

    def _is_a_memo(self, file: str) -> bool:
        kinds = self._kinds
        return kinds.is_note(file) or kinds.is_guide(file) or kinds.is_only_a_list(file)

    def _is_a_document(self, name: str) -> bool:
        """Whether it is text, or in a format that text is typed in."""
        extension = posixpath.splitext(name.lower())[1][1:]
        return extension in self._documents or self._syntaxes.of(extension) is Syntax.TEXT

    def _take_lost_folder(self, folder: str) -> None:
        """A folder or an archive of records that cannot be opened."""
        if not self._kinds.is_named_as_a_record(folder):
            return
        path = self._collection.path(folder)
        problem = None
        if refusal := disk.refusal_of(path):
            problem = f"{posixpath.basename(folder)}: {refusal}"
        elif os.path.isdir(path) and not os.access(path, os.R_OK | os.X_OK):
            problem = "the folder cannot be opened. Check its permissions"
        if problem:
            self._lost.append(lost_record(folder, problem)._replace(folder=""))

    def _take_record(self, file: str, name: str) -> bool:
        """Whether it is a record or prose, or may be one, and so is no content."""
        extension = posixpath.splitext(name.lower())[1]
        syntax = self._syntaxes.of(extension[1:])
        if extension[1:] in self._keyed:
            self._read_beside_an_item(file, Syntax.TEXT)
        may_be_a_list = extension in (".lst", ".list") or (
            syntax is Syntax.DATA and self._kinds.is_only_a_list(name)
        )
        if may_be_a_list or self._is_a_document(name):
            self._text_files.append(file)
        if not (syntax or extension in SHEETS or structure_reader(self._collection.path(file))):
            if disk.is_named_as_package(name):
                self._take_lost_folder(file)
            return self._take_prose(file, name)
        try:
            if (rows := self._read_by_intake(file, syntax)) is not None:
                self._read += rows
                return True
        except InputError as error:
            self._lost.append(lost_record(file, error.naming(name)))
            return True
        if syntax is Syntax.TEXT:
            return self._take_text(file, name)
        if syntax or not self._collection.size(file):
            self._read_as_a_record(file, syntax or Syntax.TEXT)
        return True

    def _take_text(self, file: str, name: str) -> bool:
        """A text may be a notice, prose, a record with `key: value` lines, OCR or a work."""
        if self._kinds.is_notice(name):
            self._read.append(_notice(file))
            self._read_as_prose(file)
        elif self._take_prose(file, name):
            pass
        elif self._is_a_written_record(file, name):
            self._read_as_a_record(file, Syntax.TEXT)
        elif file in self._texts:
            self._unread.append(RecordFile(file, Syntax.TEXT_OR_OCR))
        elif self._kinds.is_only_a_list(name):
            self._read_as_a_record(file, Syntax.TEXT)
        else:
            self._read_beside_an_item(file, Syntax.TEXT_OR_OCR)
            return False
        return True

    def _take_prose(self, file: str, name: str) -> bool:
        """Has it read if it is prose. Returns False for prose that is also a work."""
        kinds, use = self._kinds, self._near.uses.get(file)
        is_a_work = use in (Use.CONTENT, Use.VERSION) or file in self._near.content
        is_a_document, is_paperwork = self._is_a_document(name), use is Use.PAPERWORK
        if not (is_a_document or is_paperwork or name.lower().endswith(_UNREAD_DOCUMENTS)):
            return False
        is_an_agreement = not is_a_work and kinds.is_agreement(file, is_paperwork)
        is_needed = is_an_agreement or kinds.is_guide(file)
        if not is_a_document:
            is_lost = is_needed and self._naming.parse(file).medium is not None
            if is_lost:
                self._lost.append(lost_record(file, f"{name}: {NO_TEXT_REMEDY}", HAS_NO_TEXT))
            return is_lost and not is_a_work
        is_typed = name.lower().rpartition(".")[2] in self._documents
        is_prose = is_needed or is_paperwork or (kinds.is_note(file) and file not in self._texts)
        if is_typed and not is_prose:
            is_needed = kinds.is_only_a_list(file)
            is_prose = is_needed or self._is_a_written_record(file, name)
        if is_prose:
            self._read_as_prose(file, is_needed)
        elif is_typed and kinds.may_be_a_guide(file):
            self._unread.append(RecordFile(file, Syntax.TEXT_OR_OCR, None, SourceKind.PROSE))
        return is_prose and not is_a_work

    def _read_as_prose(self, file: str, is_needed: bool = False) -> None:
        self._unread.append(RecordFile(file, Syntax.TEXT, None, SourceKind.PROSE, is_needed))

    def _read_as_a_record(self, file: str, syntax: Syntax) -> None:
        kinds, encoding = self._kinds, None
        if self._is_a_tag_file(file):
            self._tags.add(file)
            bag = bag_tagged_by(file, self._collection) or ""
            encoding = declared_encoding(Path(self._collection.path(bag)))
        is_needed = kinds.is_named_as_a_record(file) or kinds.is_placed_as_a_record(file)
        self._unread.append(RecordFile(file, syntax, encoding, is_needed=is_needed))

    def _read_beside_an_item(self, file: str, syntax: Syntax) -> None:
        """A text with the stem of another file may describe it, whatever else it was taken for."""
        if self._files_by_stem.get(_stem_of(file), set()) - {file}:
            self._unread.append(RecordFile(file, syntax))

    @cached_property
    def _files_by_stem(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for file in self._near.content:
            found[_stem_of(file)].add(file)
        return found

    def _read_by_intake(self, file: str, syntax: Syntax | None) -> Iterable[Record] | None:
        """Sheets and packages have readers of their own."""
        path, use = Path(self._collection.path(file)), self._near.uses.get(file)
        is_text = file in self._texts
        if path.suffix.lower() in SHEETS and not self._collection.size(file):
            return None
        if not (is_text and syntax) and use is not Use.CONTENT and is_sheet(path):
            from classify_route.routing.sources.sheets.as_records import records_of_sheet

            rules, has_inventory = self._naming.rules, self._near.has_inventory
            rows = records_of_sheet(path, file, rules, self._near.encoding, has_inventory)
            if is_text and _is_timed_text(rows):
                return self._telling_cells(rows)
            if file.startswith("../"):  # by its name alone, a row there may mean another's file
                return [row._replace(describes=False) for row in rows]
            if (
                rows
                and not (is_text or use is Use.IGNORED)
                and not any(r.names or r.describes or r.is_listed_as_closed for r in rows)
            ):
                self.warnings.append(
                    f"{file} names no file or id, so it is paperwork: only the gate reads it."
                )
            return rows
        if use in (None, Use.IGNORED, Use.RECORD) and not is_text and structure_reader(str(path)):
            said = records_of_package(file, self._structure_files)
            return [each._replace(names=tuple(map(self._from_root, each.names))) for each in said]
        return None

    def _from_root(self, name: str) -> str:
        """A package above the root finds our a.jpg as ../scans/a.jpg."""
        if not name.startswith("../"):
            return name
        return self._collection.relative(Path(self._collection.path(name)))

    def _telling_cells(self, rows: Sequence[Record]) -> list[Record]:
        """Of a table of an item's own words, only such columns as `access` are a record."""
        is_telling = self._naming.rules.compiled(RecordWords.of).is_telling
        every = (cell for row in rows for cell in row.values)
        cells = dict.fromkeys((path, text) for path, text in every if is_telling(path[-1]))
        return [Record(rows[0].source, list(cells))] if cells else []

    def _is_a_written_record(self, file: str, name: str) -> bool:
        """A text that is an item's own words is no record, whatever it is called."""
        use = self._near.uses.get(file)
        if use in (Use.CONTENT, Use.VERSION) or file in self._near.content:
            return False
        if use in (Use.RECORD, Use.PAPERWORK):
            return True
        return bool(self._naming.is_record_file(name)) or self._is_a_tag_file(file)


def _as_a_stray(declaration: Declaration) -> Declaration:
    """It describes nothing, and what it names that is not here is taken to be elsewhere."""
    records = tuple(record._replace(describes=False) for record in declaration.records)
    parts = tuple(map(_as_a_stray, declaration.parts))
    return declaration._replace(records=records, parts=parts, is_optional=True)


def _notice(file: str) -> Record:
    name = posixpath.splitext(posixpath.basename(file))[0]
    return Record(file, [(("access",), name.lstrip("."))])


def _stem_of(file: str) -> str:
    return name_key(file.rpartition(".")[0] or file)


def _is_timed_text(rows: Sequence[Record]) -> bool:
    """Whisper and Tesseract also write an item's own words as a table."""
    columns = {path[-1] for row in rows[:5] for path, _ in row.values}
    return "text" in columns and bool(columns & {"start", "conf"})
