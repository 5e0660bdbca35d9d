"""Says where an item's own words are, and reads them.

A job takes its text from here, and so does the screen. So no job has words that were not screened.
"""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from classify_route.routing.files import disk
from classify_route.routing.files.collection import Collection
from classify_route.routing.files.parsing import xml_root
from classify_route.routing.formats.mupdf import open_pdf
from classify_route.routing.formats.table import type_by_signature
from classify_route.routing.formats.text_files import djvu
from classify_route.routing.formats.text_files.asides import WITH_ASIDES, read_asides
from classify_route.routing.formats.text_files.documents import is_document, read_document
from classify_route.routing.formats.text_files.sidecars import read_pages, read_speech
from classify_route.routing.formats.text_files.transcripts import is_named_as_a_transcript
from classify_route.routing.formats.text_files.writer import plain_page
from classify_route.routing.item import NOTHING, Item
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.values.evidence import Evidence
from classify_route.routing.values.facts import Facts

_PDF = "application/pdf"
_WORD_PROCESSED = (".docx", ".doc", ".odt", ".rtf")
_EDITIONS = ("tei", "tei.2")
_HEAD = 64  # bytes


class TextRole(StrEnum):
    """What a file is to the item whose words it has."""

    OCR = "OCR"
    TRANSCRIPT = "transcript"
    OWN_FILE = "text"
    VERSION = "version's text"
    NAMED = "other file"  # which a job names among its files, and takes no text from
    ASIDE = "comment, deletion or attachment"  # which is in a file that a job names
    TYPED = "typed text"  # of its scans. Several such files are one text, in their order.


class TextFile(NamedTuple):
    """A file that has an item's words, with all that is needed to read them."""

    path: str
    role: TextRole
    mime_type: str = ""  # where it is empty, the file's first bytes tell


def given_ocr(item: Item) -> str | None:
    """The text that stage 2 wrote into the manifest."""
    text: str | None = (item.given or NOTHING).get("ocr_text")
    return text or None


def text_files(
    item: Item, evidence: Evidence, collection: Collection, rules: Rulebook
) -> list[TextFile]:
    """The files that a job may take its words from, the best first. A page's are its file's."""
    files = []
    if evidence.speech and evidence.speech.path:
        files.append(TextFile(evidence.speech.path, TextRole.TRANSCRIPT))
    if evidence.ocr_file:
        files.append(TextFile(evidence.ocr_file, TextRole.OCR))
    # A master may have no text layer, where a PDF that was made from it has.
    facts = evidence.facts
    versions = item.versions if item.versions and rules.medium(facts.mime_type) == "still" else ()
    if versions:
        named = [(item.local_file, TextRole.OWN_FILE), *((v, TextRole.VERSION) for v in versions)]
        for name, role in named:
            if name and not _is_named_as_a_raster(name, rules) and (file := collection.find(name)):
                files.append(TextFile(collection.path(file), role))
    elif _may_have_text(facts) and item.local_file and (file := collection.find(item.local_file)):
        files.append(TextFile(collection.path(file), TextRole.OWN_FILE, facts.mime_type or ""))
    if item.versions and rules.medium(facts.mime_type) == "text":
        files += _readable_versions(item, collection, rules)
    if item.parts or rules.medium(facts.mime_type) == "still":
        files += (TextFile(path, TextRole.TYPED) for path in _typed_from_scans(item, collection))
    return files


def may_have_files_of_text(item: Item, evidence: Evidence) -> bool:
    """False for most pictures, and much sooner than listing their files."""
    has_others = item.versions or item.sidecars or evidence.speech or evidence.ocr_file
    return bool(has_others) or _may_have_text(evidence.facts)


def named_files(
    item: Item, besides: Sequence[TextFile], collection: Collection, rules: Rulebook
) -> list[TextFile]:
    """The other documents that a job names, such as a volume's PDF. The model may read them."""
    files = []
    for name in (*item.versions, *item.sidecars):
        mime_type = next(iter(rules.promised_types(name)), "")
        is_paged = mime_type in (_PDF, djvu.MIME_TYPE)
        is_named = is_paged or (name in item.versions and is_document(mime_type))
        if is_named and (file := collection.find(name)):
            path = collection.path(file)
            if all(other.path != path for other in besides):
                files.append(TextFile(path, TextRole.NAMED, "" if is_paged else mime_type))
    return files


def asides_in(item: Item, files: Sequence[TextFile], collection: Collection) -> list[TextFile]:
    """Those of these files, and its own, that may have more words than their text."""
    paths = [file.path for file in files if _may_have_asides(file.path)]
    if item.local_file and _may_have_asides(item.local_file):  # such as a scan with a note on it
        paths += map(collection.path, filter(None, [collection.find(item.local_file)]))
    return [TextFile(path, TextRole.ASIDE) for path in paths]


def _may_have_asides(path: str) -> bool:
    return path[path.rfind(".") :].lower() in WITH_ASIDES


def _readable_versions(item: Item, collection: Collection, rules: Rulebook) -> list[TextFile]:
    """For a document whose own format has no words, or none that we can read."""
    files = []
    for name in filter(None, map(collection.find, item.versions)):
        mime_type = next(iter(rules.promised_types(name)), "")
        if mime_type == _PDF or is_document(mime_type):
            files.append(TextFile(collection.path(name), TextRole.VERSION, mime_type))
    return files


def _typed_from_scans(item: Item, collection: Collection) -> list[str]:
    """The TEI editions of its scans, or else the first copy of a typed transcript."""
    marked_up = (file for file in item.sidecars if file.lower().endswith((".xml", ".tei")))
    paths = [collection.path(file) for file in marked_up]
    editions = [path for path in paths if xml_root(Path(path)) in _EDITIONS]
    copies = [file for file in item.versions if file.lower().endswith(_WORD_PROCESSED)]
    if item.parts:  # an item with a file has these as its OCR, or as a version's text
        others = (*item.sidecars, *item.versions)
        texts = (file for file in others if file.lower().endswith((".txt", ".pdf")))
        copies += filter(is_named_as_a_transcript, texts)
    return editions or [collection.path(file) for file in copies[:1]]


def read_text(file: TextFile) -> list[str]:
    """Each page's text. It raises InputError or FileFault where the file cannot be read."""
    path = Path(file.path)
    if file.role is TextRole.ASIDE:
        return read_asides(path)
    if file.role is TextRole.TRANSCRIPT:
        return read_speech(path)
    if file.role in (TextRole.OCR, TextRole.TYPED):
        return read_pages(path)
    mime_type = file.mime_type or type_by_signature(disk.head(path, _HEAD)) or ""
    if mime_type == _PDF:
        with open_pdf(path) as document:
            return [plain_page(page.get_text()).strip() for page in document]
    if mime_type == djvu.MIME_TYPE or djvu.is_djvu(path):
        return djvu.djvu_pages(path)
    text = read_document(path, mime_type)
    return text.split("\f") if text else []


def _may_have_text(facts: Facts) -> bool:
    if facts.mime_type == _PDF:
        was_read = facts.fingerprint is not None
        return not was_read or bool(facts.text) or any(page.text for page in facts.pages)
    return facts.mime_type == djvu.MIME_TYPE or is_document(facts.mime_type or "")


def _is_named_as_a_raster(name: str, rules: Rulebook) -> bool:
    promised = rules.promised_types(name)
    return bool(promised) and promised[0].startswith("image/") and promised[0] != djvu.MIME_TYPE
