"""Reads one record file in a worker, by its syntax and by the kind of source that it is."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from classify_route.routing.files.collection import Collection
from classify_route.routing.files.parsing import (
    decode,
    parse_loose_json,
    parse_xml,
    read_bytes,
    read_xml,
    tag,
    xml_root,
)
from classify_route.routing.formats.syntaxes import Syntax
from classify_route.routing.formats.text_files.sidecars import sidecars_version
from classify_route.routing.formats.versions import version_of
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.sources.records.data_fields import data_levels
from classify_route.routing.sources.records.kinds import SourceKinds
from classify_route.routing.sources.records.levels import Level, Levels, declare_levels
from classify_route.routing.sources.records.marc import (
    as_marcxml,
    is_marc_in_json,
    is_of_another_kind,
    json_as_marcxml,
)
from classify_route.routing.sources.records.prose import prose_in, without_syntax
from classify_route.routing.sources.records.text_fields import leading_fields, text_values
from classify_route.routing.sources.records.triples import triple_levels
from classify_route.routing.sources.records.xml_fields import XmlReader
from classify_route.routing.sources.records.yaml_data import parse_yaml
from classify_route.routing.values import limits
from classify_route.routing.values.declaration import Authority, Declaration, Source
from classify_route.routing.values.errors import InputError, PastLimit
from classify_route.routing.values.faults import Fault, FaultKind, FileFault
from classify_route.routing.values.record import SourceKind
from classify_route.routing.workers.dispatcher import CachedTask, Dispatcher
from classify_route.schemas.overrides import Overrides

CANNOT_BE_READ = "a record cannot be read"
HAS_NO_TEXT = "paperwork has no text that can be read"
NO_TEXT_REMEDY = "is a scan, or in a format that is not read. Save its words as text"

_YAML = (".yaml", ".yml")
_EMPTY = "is empty. Copy it again"
_AN_ERROR = "is a web page or a server's error, and no record. Download it again"
_WEB_PAGE, _HOCR = "html", b"ocr_page"
_BLANK = b" \t\r\n\0\xef\xbb\xbf"  # a failed copy may leave zeros, and an editor a byte order mark
_FIRST_PAGES = 3
_OPENING = 20_000  # characters of a text that may be OCR, in which its fields are looked for


class RecordFile(NamedTuple):
    file: str
    syntax: Syntax
    encoding: str | None = None  # that a bag declares
    kind: SourceKind = SourceKind.RECORD  # as far as its name tells
    is_needed: bool = False  # its name or place says that it may restrict, so it must be read


@dataclass
class ReadRecord(CachedTask):
    tables: str  # the rules that bear on reading, as JSON

    name, label, batch = "record", "Reading records", 32

    @classmethod
    def under(cls, tables: Mapping[str, Any]) -> "ReadRecord":
        names = ("handoff", "records", "standards", "fields", "extensions", "sheet")
        return cls(json.dumps({name: tables[name] for name in names}))

    @property
    def version(self) -> str:
        month = f"{date.today():%Y%m}"  # a grant of access may have run out since
        return f"{_readers_version()} {sha256(self.tables.encode()).hexdigest()[:16]} {month}"

    def work(self, path: str, detail: tuple[Syntax, str | None, SourceKind]) -> bytes:
        reader, file = _reader(self.tables), Path(path)
        try:
            found = _read_or_salvage(file, *detail, reader, _kinds(self.tables))
        except InputError as error:
            raise FileFault(FaultKind.BAD_RECORD, CANNOT_BE_READ, error.naming(file.name)) from None
        except (FileFault, ImportError):
            raise
        except Exception:  # a decoder can raise anything at a damaged file
            raise FileFault(FaultKind.BAD_RECORD, "it is damaged", "Save it again") from None
        if found.kind is not SourceKind.PLAIN_TEXT:
            for level in found.levels:
                reader.words.find_names(level)
        levels = [each.to_json() for each in found.levels]
        return json.dumps([levels, found.is_finding_aid, found.kind, found.problem]).encode()


def read_records(
    files: Sequence[RecordFile], collection: Collection, rules: Rulebook, dispatcher: Dispatcher
) -> Iterator[Declaration]:
    """Has the workers read these. One that is no record, such as a template, declares nothing."""
    jobs = {each.file: (collection.path(each.file), each[1:4]) for each in files}
    if not jobs:
        return
    # A mistake in a standard's table stops the run here. A worker would blame each record.
    rules.compiled(XmlReader.of)
    results = dispatcher.results(ReadRecord.under(rules.tables), list(jobs.values()))
    needed = {each.file for each in files if each.is_needed}
    for file, job in jobs.items():
        yield from _declared(file, job[1][2], file in needed, results.pop(job))


def lost_record(file: str, problem: str, cause: str = CANNOT_BE_READ) -> Declaration:
    """Says that this file may restrict something, and that we cannot tell."""
    fault = Fault(FaultKind.BAD_RECORD, cause, problem)
    return Declaration(Source(Authority.RECORD, file), use=None, fault=fault)


def _declared(
    file: str, kind: SourceKind, is_needed: bool, result: bytes | Fault
) -> Iterator[Declaration]:
    """A file that does not parse has both a fault and its plain text, unless it is surely lost.

    Which of the two counts is known only when it is seen whether the file is tied to an item.
    """
    if isinstance(result, Fault):
        if is_needed or kind is SourceKind.RECORD:
            problem = result.detail if result.cause == CANNOT_BE_READ else str(result)
            yield lost_record(file, problem)
        return
    levels, is_finding_aid, read_as, problem = json.loads(result)
    said = Levels(list(map(Level.from_json, levels)), is_finding_aid, SourceKind(read_as))
    if kind is SourceKind.PROSE and problem:
        if is_needed:
            yield lost_record(file, problem, HAS_NO_TEXT)
    elif problem:
        lost = lost_record(file, problem)
        is_surely_lost = is_needed or not levels
        yield lost if is_surely_lost else declare_levels(file, said)._replace(fault=lost.fault)
    elif levels:
        yield declare_levels(file, said)


@cache
def _readers_version() -> str:
    sources = (
        "sources/records/*.py",
        "files/*.py",
        "rules/fields.py",
        "rules/words.py",
        "values/*.py",
    )
    return version_of(sources, ("yaml", "pymarc", "pyoxigraph", "rapidjson")) + sidecars_version()


@lru_cache(maxsize=2)
def _reader(tables: str) -> XmlReader:
    return XmlReader(Overrides.model_validate_json(tables))


@lru_cache(maxsize=2)
def _kinds(tables: str) -> SourceKinds:
    return SourceKinds(Overrides.model_validate_json(tables))


def _read_or_salvage(
    path: Path,
    syntax: Syntax,
    encoding: str | None,
    kind: SourceKind,
    reader: XmlReader,
    kinds: SourceKinds,
) -> Levels:
    """No levels and no problem mean that the file is no record."""
    root = xml_root(path) if syntax is Syntax.XML else ""
    if root in reader.words.not_records and root != _WEB_PAGE:
        return Levels([])
    data = read_bytes(path, limits.SIDECAR_BYTES)
    if root == _WEB_PAGE:
        return Levels([]) if _HOCR in data else _as_plain_text("", f"{path.name}: {_AN_ERROR}")
    is_empty = not data.strip(_BLANK)
    if is_empty and (kind is SourceKind.PROSE or syntax is Syntax.TEXT_OR_OCR):
        return Levels([])
    if is_empty:
        return _as_plain_text("", f"{path.name}: {_EMPTY}")
    if is_of_another_kind(data, path):
        return Levels([])
    if kind is SourceKind.PROSE:
        return _read_prose(data, path, kinds, may_be_a_work=syntax is Syntax.TEXT_OR_OCR)
    try:
        return _read(data, path, syntax, encoding, reader, kinds)
    except PastLimit:
        raise
    except InputError as error:
        text, problem = data.decode(errors="replace").lstrip("\ufeff"), error.naming(path.name)
    if root and (header := kinds.header_alone(data)):
        with suppress(InputError):
            return reader.read(parse_xml(header, path))
    if root and kinds.is_a_standards_root(root):
        return Levels([], problem=problem)
    is_yaml = path.suffix.lower() in _YAML  # in which "---" is no sign of a template
    if kinds.is_named_as_software(path.name) or (kinds.is_template(text) and not is_yaml):
        return Levels([])
    return _as_plain_text(text.replace("\0", ""), problem)


def _as_plain_text(text: str, problem: str) -> Levels:
    """It has a place of its own, so that it is never taken for the record, edited to be open."""
    level = Level(values=text_values(without_syntax(text)), place="its plain text")
    return Levels([level], kind=SourceKind.PLAIN_TEXT, problem=problem)


def _read_prose(data: bytes, path: Path, kinds: SourceKinds, may_be_a_work: bool) -> Levels:
    try:
        text = prose_in(data, path, pages=_FIRST_PAGES if may_be_a_work else None)
        if may_be_a_work:
            if not kinds.opens_as_a_guide(text):
                return Levels([])
            text = prose_in(data, path)
    except InputError:  # a picture, or a word processor's own format
        text = ""
    if not text.strip():
        return Levels([], problem=f"{path.name}: {NO_TEXT_REMEDY}")
    level = Level(values=text_values(kinds.without_licences(text)))
    return Levels([level], kind=SourceKind.PROSE)


def _read(
    data: bytes,
    path: Path,
    syntax: Syntax,
    encoding: str | None,
    reader: XmlReader,
    kinds: SourceKinds,
) -> Levels:
    if syntax is Syntax.XML:
        top = read_xml(path)
        _refuse_an_error(map(tag, top.iterchildren("*")), path, kinds)
        return reader.read(top)
    if syntax is Syntax.MARC:
        return reader.read(parse_xml(as_marcxml(data, path), path))
    if syntax is Syntax.DATA:
        document = document_in(data, path)
        _refuse_an_error(map(str, document) if isinstance(document, dict) else (), path, kinds)
        if is_marc_in_json(document):
            return reader.read(parse_xml(json_as_marcxml(document, path), path))
        if _is_our_own(document) or kinds.is_configuration(path.name, document):
            return Levels([])
        return data_levels(document, reader.words)
    if syntax is Syntax.TRIPLES:
        return triple_levels(data, path, reader.words)
    if syntax is Syntax.TEXT:
        return Levels([Level(values=text_values(prose_in(data, path, encoding)))])
    values, is_all_fields = leading_fields(prose_in(data, path)[:_OPENING])
    known = [value for value in values if reader.words.is_known(value[0][0])]
    if is_all_fields and 2 * len(known) >= len(values):
        return Levels([Level(values=values)])
    return Levels([Level(values=[v for v in known if reader.words.is_telling(v[0][0])])])


def _refuse_an_error(names: Iterable[str], path: Path, kinds: SourceKinds) -> None:
    if kinds.is_a_servers_error(names):
        raise InputError(f"{path}: {_AN_ERROR}.")


def document_in(data: bytes, path: Path) -> Any:
    suffix = path.suffix.lower()
    if suffix in _YAML:
        documents = parse_yaml(decode(data, path), path)
        return documents[0] if len(documents) == 1 else documents
    if suffix in (".jsonl", ".ndjson"):
        lines = decode(data, path).split("\n")
        return [parse_loose_json(line.encode(), path) for line in lines if line.strip()]
    return parse_loose_json(data, path)


def _is_our_own(document: Any) -> bool:
    """A manifest that has been routed, rows, jobs, requests or a learned head."""
    first = document[0] if isinstance(document, list) and document else document
    if not isinstance(first, dict):
        return False
    signs: tuple[set[str], ...]
    signs = ({"items", "routing"}, {"prompt_set", "target_schema"}, {"ledger_version"})
    signs += ({"custom_id"}, {"index_version", "requests"})
    return any(keys <= first.keys() for keys in signs)
