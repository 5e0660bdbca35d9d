"""A Word document as it stands with its tracked changes accepted, and without its comments."""

import posixpath
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from classify_route.routing.files.parsing import tag
from classify_route.routing.formats.text_files.markup import (
    Note,
    Only,
    Role,
    Treatment,
    roles,
    text_within,
)
from classify_route.routing.formats.text_files.styles import Style, hiding_styles
from classify_route.routing.formats.text_files.writer import joined
from classify_route.routing.formats.text_files.zipped import Zipped

if TYPE_CHECKING:
    from lxml.etree import _Element

_ROLES = roles(
    BLOCK="p br cr tbl",
    WORD="tab ptab",
    CELL="tc",
    ROW="tr",
    OMITTED="del moveFrom pPr rPr rt",
)
_HIDDEN = "{*}rPr/{*}vanish"
# For a run, a row and a cell: the properties that take it out of the text.
_REMOVED_BY = {
    "r": _HIDDEN,
    "tr": "{*}trPr/{*}del",
    "tc": "{*}tcPr/{*}cellDel",
}
_OFF = ("0", "false", "off")
_NOTES = ("footnote", "endnote")


def read_docx(path: Path) -> str:
    """Its headers, its body, its notes and its footers."""
    document = Zipped(path)
    main = _main_part(document)
    body = document.xml(main)
    parts = partial(_parts, document, main)
    notes = {
        (f"{kind}Reference", _attribute(note, "id")): note
        for kind in _NOTES
        for part in parts(f"{kind}s")
        for note in part.findall(f"{{*}}{kind}")
    }
    references = body.iter(*(f"{{*}}{kind}Reference" for kind in _NOTES))
    cited = {(tag(each), _attribute(each, "id")) for each in references}
    uncited = [notes.pop(key) for key in list(notes) if key not in cited]

    hiding = hiding_styles(_styles(parts("styles")))

    def treat(element: "_Element") -> Treatment:
        name = tag(element)
        if name == "r" and hiding and _is_hidden_by_style(element, hiding):
            return Role.OMITTED
        if name.endswith("noteReference"):
            note = notes.pop((name, _attribute(element, "id")), None)
            return Role.OMITTED if note is None else Note(note)
        return _treatment(element, name)

    def texts(roots: list["_Element"]) -> list[str]:
        """Each once, since sections repeat their headers."""
        return list(dict.fromkeys(text_within(root, treat, has_loose_text=False) for root in roots))

    return joined(*texts(parts("header")), *texts([body, *uncited]), *texts(parts("footer")))


def read_docx_asides(path: Path) -> str:
    """Its comments, what its tracked changes delete, and its watermarks."""
    document = Zipped(path)
    main = _main_part(document)
    asides = list(document.xml(main).iter("{*}del"))
    for comments in _parts(document, main, "comments"):
        asides += comments.iter("{*}p")
    runs = (aside.iter("{*}t", "{*}delText") for aside in asides)
    lines = ["".join(run.text or "" for run in each) for each in runs]
    for header in _parts(document, main, "header"):
        lines += (shape.get("string", "") for shape in header.iter("{*}textpath"))
    return "\n".join(lines)


def _parts(document: Zipped, main: str, kind: str) -> list["_Element"]:
    pattern = re.escape(posixpath.join(posixpath.dirname(main), kind)) + r"\d*\.xml"
    names = [name for name in document.names if re.fullmatch(pattern, name)]
    return [document.xml(name) for name in sorted(names, key=lambda name: (len(name), name))]


def _main_part(document: Zipped) -> str:
    if "_rels/.rels" in document.names:
        for link in document.xml("_rels/.rels").findall("{*}Relationship"):
            if link.get("Type", "").endswith("/officeDocument"):
                return posixpath.normpath(link.get("Target", "")).lstrip("/")
    return "word/document.xml"


def _treatment(element: "_Element", name: str) -> Treatment:
    if name == "t":
        return element.text or ""
    if name == "noBreakHyphen":
        return "-"
    if name == "AlternateContent" and len(element):  # a text box is there twice
        return Only(element[0])
    if name in _REMOVED_BY and _switch(element, _REMOVED_BY[name]):
        return Role.OMITTED
    return _ROLES.get(name, Role.INLINE)


def _styles(parts: list["_Element"]) -> dict[str, Style]:
    return {
        name: Style(_value(style, "{*}basedOn"), _switch(style, _HIDDEN))
        for part in parts
        for style in part.findall("{*}style")
        if (name := _attribute(style, "styleId"))
    }


def _is_hidden_by_style(run: "_Element", hiding: set[str]) -> bool:
    """By its own or its paragraph's, unless the run itself says whether it is hidden."""
    if _switch(run, _HIDDEN) is not None:
        return False
    paragraph = next(run.iterancestors("{*}p"), run)
    styles = _value(run, "{*}rPr/{*}rStyle"), _value(paragraph, "{*}pPr/{*}pStyle")
    return not hiding.isdisjoint(styles)


def _switch(element: "_Element", path: str) -> bool | None:
    """Whether that property is on, or None where it is not set."""
    mark = element.find(path)
    return None if mark is None else _attribute(mark, "val") not in _OFF


def _value(element: "_Element", path: str) -> str | None:
    mark = element.find(path)
    return None if mark is None else _attribute(mark, "val")


def _attribute(element: "_Element", name: str) -> str | None:
    """In the element's own namespace, which Strict documents spell another way."""
    return element.get(element.tag.removesuffix(tag(element)) + name)
