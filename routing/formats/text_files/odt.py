"""An OpenDocument text or presentation, with its changes accepted and without its comments."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from classify_route.routing.files.parsing import tag
from classify_route.routing.formats.text_files.markup import (
    Note,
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
    BLOCK="p h line-break table",
    WORD="s tab",
    CELL="table-cell covered-table-cell",
    ROW="table-row",
    OMITTED="""annotation binary-data desc forms hidden-paragraph hidden-text ruby-text script
        tracked-changes index-title-template""",
)
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_STYLED = ("p", "h", "span")
_PICTURE_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"


def read_odt(path: Path) -> str:
    """Its headers, its body, its notes and its footers."""
    document = Zipped(path)
    content = document.xml("content.xml")
    layout = document.xml("styles.xml") if "styles.xml" in document.names else content
    shown = [each for each in layout.findall(".//{*}master-page/*") if not _is_switched_off(each)]
    headers = [each for each in shown if tag(each).startswith("header")]
    footers = [each for each in shown if tag(each).startswith("footer")]

    def texts(sections: list["_Element"], part: "_Element") -> list[str]:
        """Each part has automatic styles of its own, beside the common ones."""
        styles = _styles(layout, "styles") | _styles(part, "automatic-styles")
        treat = partial(_treat, hiding=hiding_styles(styles))
        return [text_within(each, treat) for each in sections]

    body = texts(content.findall("{*}body"), content)
    return joined(*dict.fromkeys([*texts(headers, layout), *body, *texts(footers, layout)]))


def read_odt_asides(path: Path) -> str:
    """Its comments, and what its tracked changes delete."""
    asides = Zipped(path).xml("content.xml").iter("{*}annotation", "{*}deletion")
    treat = partial(_treat, hiding=set())
    return "\n".join(text_within(line, treat) for each in asides for line in each.iter("{*}p"))


def _styles(part: "_Element", group: str) -> dict[str, Style]:
    return {
        name: Style(style.get(f"{_STYLE}parent-style-name"), _hides(style))
        for style in part.findall(f"{{*}}{group}/{{*}}style")
        if (name := style.get(f"{_STYLE}name"))
    }


def _hides(style: "_Element") -> bool | None:
    properties = style.find(f"{{*}}text-properties[@{_TEXT}display]")
    return None if properties is None else properties.get(f"{_TEXT}display") == "none"


def _is_switched_off(margin: "_Element") -> bool:
    return margin.get(margin.tag.removesuffix(tag(margin)) + "display") == "false"


def _treat(element: "_Element", hiding: set[str]) -> Treatment:
    name = tag(element)
    if element.tag == _PICTURE_TITLE or element.get(f"{_TEXT}display") == "none":
        return Role.OMITTED
    if name in _STYLED and element.get(f"{_TEXT}style-name") in hiding:
        return Role.OMITTED
    if name == "note" and (body := element.find("{*}note-body")) is not None:
        return Note(body)
    return _ROLES.get(name, Role.INLINE)
