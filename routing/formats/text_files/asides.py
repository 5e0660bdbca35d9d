"""Words that a file has beside its text. No job quotes them, but whoever is given the file may."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from classify_route.routing.files.parsing import read_bytes
from classify_route.routing.formats.identify import identify
from classify_route.routing.formats.mupdf import open_pdf
from classify_route.routing.formats.text_files.documents import read_document
from classify_route.routing.formats.text_files.docx import read_docx_asides
from classify_route.routing.formats.text_files.mail import Attachment, mail_attachments
from classify_route.routing.formats.text_files.odt import read_odt_asides
from classify_route.routing.formats.text_files.office import outlook_attachments
from classify_route.routing.formats.text_files.redactions import unfinished_redactions
from classify_route.routing.formats.text_files.rtf import read_rtf_comments
from classify_route.routing.formats.text_files.writer import joined
from classify_route.routing.values import limits
from classify_route.routing.values.errors import InputError, PastLimit
from classify_route.routing.values.faults import FileFault

_HEAD = 16384  # bytes, from which a format is told
_DEEPEST = 3  # files within files
_ENDING = re.compile(r"\.[a-z\d]{1,8}$")


def read_asides(path: Path, depth: int = 0) -> list[str]:
    """A text for each page, or none at all. What is attached stands on the first."""
    ending = path.suffix.lower()
    pages = _NOTES[ending](path) if ending in _NOTES else [""]
    if pages and ending in _ATTACHMENTS:
        pages[0] = joined(pages[0], *_words_of(_ATTACHMENTS[ending](path), depth + 1))
    return pages if any(pages) else []


def _words_of(attachments: Iterable[Attachment], depth: int) -> Iterator[str]:
    """A name stands on a line of its own, since it may be a marking."""
    for name, content in attachments:
        yield name.rpartition(".")[0] or name
        if isinstance(content, str):
            yield content
        elif depth <= _DEEPEST:
            yield from _read_attached(name, content, depth)


def _read_attached(name: str, data: bytes, depth: int) -> list[str]:
    """As it would be read on its own. One that cannot be opened hides none of the others."""
    ending = _ENDING.search(name.lower())
    with TemporaryDirectory(prefix="classify-route-") as folder:
        path = Path(folder, f"attachment{ending[0] if ending else ''}")
        path.write_bytes(data)
        texts: list[str] = []
        try:
            mime_type = identify(path, data[:_HEAD], len(data))
            if mime_type == "application/pdf":
                with open_pdf(path) as document:
                    texts += (page.get_text() for page in document)
            else:
                texts.append(read_document(path, mime_type) or "")
            texts += read_asides(path, depth)
        except PastLimit:
            raise
        except (InputError, FileFault, RuntimeError, ValueError):  # the last two are PyMuPDF's
            pass
        return texts


def _pdf_notes(path: Path) -> list[str]:
    with open_pdf(path) as document:
        pages = [_notes_on(page) for page in document]
        for _, title, number in document.get_toc():
            pages[number - 1 if 0 < number <= len(pages) else 0].append(title)
    return ["\n".join(lines) for lines in pages]


def _notes_on(page: Any) -> list[str]:
    notes = [note.info["content"] for note in page.annots()]
    # `unfinished_redaction` in screen.toml knows them by this label.
    return notes + [f"[still to redact: {words}]" for words in unfinished_redactions(page)]


def _pdf_attachments(path: Path) -> Iterator[Attachment]:
    with open_pdf(path) as document:
        for number in range(document.embfile_count()):
            with suppress(RuntimeError, ValueError):
                name = document.embfile_info(number)["filename"]
                yield Attachment(name, document.embfile_get(number))


def _bytes(path: Path) -> bytes:
    return read_bytes(path, limits.SIDECAR_BYTES)


# Both are by the file's ending.
_NOTES: dict[str, Callable[[Path], list[str]]] = {
    ".pdf": _pdf_notes,
    ".docx": lambda path: [read_docx_asides(path)],
    ".odt": lambda path: [read_odt_asides(path)],
    ".rtf": lambda path: [read_rtf_comments(_bytes(path), path)],
}
_ATTACHMENTS: dict[str, Callable[[Path], Iterable[Attachment]]] = {
    ".pdf": _pdf_attachments,
    ".eml": lambda path: mail_attachments(_bytes(path), path),
    ".msg": outlook_attachments,
}
WITH_ASIDES = {*_NOTES, *_ATTACHMENTS}
