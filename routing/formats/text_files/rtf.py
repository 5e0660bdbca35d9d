"""Rich Text Format, with its tracked changes accepted and without its comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from classify_route.routing.formats.text_files.writer import Writer, joined, with_notes
from classify_route.routing.values import limits
from classify_route.routing.values.errors import PastLimit

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
# Groups that hold no text. Later ones are marked with a star, and need no listing.
_NOT_TEXT = (
    "colortbl", "fldinst", "fonttbl", "info", "listtable", "nonesttables",
    "nonshppict", "objdata", "pict", "revtbl", "shprslt", "sp", "stylesheet", "tc", "xe",
)  # fmt: skip
_TEXT_UNDER_A_STAR = ("annotation", "footnote", "shpinst", "nesttableprops", "do")
_SET_APART = ("header", "footer", "footnote", "annotation")
_CHARACTERS = {
    "emdash": "—", "endash": "–", "bullet": "•", "tab": " ", "emspace": " ", "enspace": " ",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "~": " ", "_": "-",
}  # fmt: skip
_BREAKS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "\n", "\r"), Writer.end_line),
    **dict.fromkeys(("cell", "nestcell"), Writer.end_cell),
    **dict.fromkeys(("row", "nestrow"), Writer.end_row),
}
_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_FONT_ENCODINGS = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250",
}  # fmt: skip


@dataclass
class _Group:
    """What a pair of braces sets, and takes away again."""

    writer: Writer | None  # None where it holds no text
    font: int | None = None  # None for the document's default
    fallback_length: int = 1  # of what follows a Unicode character, for older readers
    is_hidden: bool = False
    is_deleted: bool = False


def read_rtf(data: bytes, path: Path) -> str:
    """Its headers, its body, its notes and its footers."""
    return _read(data, path).text()


def read_rtf_comments(data: bytes, path: Path) -> str:
    return joined(*(each.text() for each in _read(data, path).apart["annotation"]))


def _read(data: bytes, path: Path) -> "_Reader":
    reader = _Reader()
    for token in _tokens(data):
        reader.take(token)
        if len(reader.groups) > limits.NESTING:
            raise PastLimit.in_file(path, f"is nested more than {limits.NESTING} deep. Flatten it.")
    return reader


def _tokens(data: bytes) -> Iterator[re.Match[bytes]]:
    position = 0
    while token := _TOKEN.search(data, position):
        position = token.end()
        if token["word"] == b"bin":  # so many raw bytes follow
            position += max(0, int(token["number"] or 0))
        else:
            yield token


class _Reader:
    def __init__(self) -> None:
        self._body = Writer()
        self.apart: dict[str, list[Writer]] = {kind: [] for kind in _SET_APART}
        self.groups = [_Group(self._body)]
        self._encoding = "cp1252"
        self._font_encodings: dict[int | None, str] = {}
        self._default_font: int | None = None
        self._bytes = bytearray()  # held back, since a character may take two
        self._high_surrogate = ""
        self._to_skip = 0
        self._is_starred = False

    def take(self, token: re.Match[bytes]) -> None:
        if token["text"] or token["byte"]:
            data = token["text"] or bytes.fromhex(token["byte"].decode())
            self._bytes += data[self._to_skip :]
            self._to_skip = max(0, self._to_skip - len(data))
            return
        symbol = (token["symbol"] or b"").decode("latin-1")
        if symbol and symbol in "\\{}" and not self._to_skip:  # may be half of a character
            self._bytes += token["symbol"]
            return
        self._flush()
        if token["brace"]:
            self._to_skip = 0
            if token["brace"] == b"{":
                self.groups.append(replace(self.groups[-1]))
            elif len(self.groups) > 1:
                self.groups.pop()
        elif self._to_skip:
            self._to_skip -= 1
        else:
            word = symbol or token["word"].decode()
            self._obey(word, int(token["number"] or 1))
            self._is_starred = word == "*"

    def text(self) -> str:
        self._flush()
        apart = {name: [each.text() for each in found] for name, found in self.apart.items()}
        body = with_notes(self._body.text(), apart["footnote"])
        return joined(*dict.fromkeys([*apart["header"], body, *apart["footer"]]))

    def _obey(self, word: str, number: int) -> None:
        group = self.groups[-1]
        if word in _NOT_TEXT or (self._is_starred and word not in _TEXT_UNDER_A_STAR):
            group.writer = None
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _BREAKS:
            if group.writer:
                _BREAKS[word](group.writer)
        elif kind := re.fullmatch(r"(header|footer)[lrf]?|(footnote|annotation)", word):
            self._set_apart(kind[1] or kind[2])
        elif word == "u":
            self._write_code_unit(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        else:
            self._set(word, number)

    def _set(self, word: str, number: int) -> None:
        group = self.groups[-1]
        match word:
            case "f":
                group.font = number
            case "deff":
                self._default_font = number
            case "uc":
                group.fallback_length = max(0, number)
            case "v":
                group.is_hidden = bool(number)
            case "deleted":
                group.is_deleted = bool(number)
            case "plain":
                group.font, group.is_hidden, group.is_deleted = None, False, False
            case "fcharset" if number in _FONT_ENCODINGS:
                self._font_encodings[group.font] = _FONT_ENCODINGS[number]
            case "ansicpg":
                self._encoding = f"cp{number}"
            case _:
                self._encoding = _CHARACTER_SETS.get(word, self._encoding)

    def _set_apart(self, kind: str) -> None:
        group = self.groups[-1]
        if not group.writer or group.is_hidden or group.is_deleted:
            group.writer = None
            return
        if kind == "footnote":
            self._write(f"[{len(self.apart[kind]) + 1}]")
        group.writer = Writer()
        self.apart[kind].append(group.writer)

    def _write_code_unit(self, unit: str) -> None:
        if "\ud800" <= unit < "\udc00":
            self._high_surrogate = unit
            return
        units, self._high_surrogate = self._high_surrogate + unit, ""
        self._write(units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def _flush(self) -> None:
        if not self._bytes:
            return
        font = self.groups[-1].font
        encoding = self._font_encodings.get(self._default_font if font is None else font)
        try:
            self._write(self._bytes.decode(encoding or self._encoding, "replace"))
        except LookupError:
            self._write(self._bytes.decode("cp1252", "replace"))
        self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if group.writer and not (group.is_hidden or group.is_deleted):
            group.writer.write(text)
