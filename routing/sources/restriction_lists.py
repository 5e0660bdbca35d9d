"""Reads a text file that lists what is restricted, such as restricted_files.txt."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from classify_route.routing.files.copies import Copier
from classify_route.routing.files.parsing import read_bytes
from classify_route.routing.linking.index import Index
from classify_route.routing.rules.naming import either
from classify_route.routing.rules.words import Phrases, spelt, uncamel, words
from classify_route.routing.sources.records.kinds import SourceKinds
from classify_route.routing.sources.records.levels import RecordWords
from classify_route.routing.sources.records.prose import prose_in
from classify_route.routing.sources.records.reading import document_in
from classify_route.routing.values.declaration import Authority, Declaration, Source, Use
from classify_route.routing.values.errors import InputError
from classify_route.routing.values.faults import FileFault
from classify_route.routing.values.record import Record, SourceKind, Values

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")
_BEFORE_A_COMMENT = re.compile(r"\t|:\s|\s+[-–—#(]\s*|\s{2,}")
_BETWEEN_NAMES = re.compile(r"[,;|]\s*(?:and\s+)?|\s+(?:and|&)\s+")
_SPACED_RANGE = re.compile(
    r"(\d{1,18})(\.\w{2,4})? {1,3}(?:[-–—]|to|through|thru) {1,3}([^\s,;]{0,80}?)(\d{1,18})\b"
)
_AN_ID = re.compile(r"(?=\S*\d)(?=\S*[^\W\d])[^\s,;:]+")
_TEXTS = (".txt", ".md", ".lst", ".list")
_DATA = (".json", ".yaml", ".yml")
_WORDS_IN_A_NAME = 3
_LARGEST_LIST = 16 * 1024**2


class RestrictionLists:
    """A list is known by its name, and by lines that name files, ids, ranges or boxes."""

    def __init__(self, index: Index) -> None:
        self._index, rules = index, index.naming.rules
        sheet, self._words = rules.settings.sheet.words, rules.compiled(RecordWords.of)
        self._closing = Phrases({words(name): True for name in sheet.closed_lists})
        self._of_terms = Phrases({words(name): True for name in sheet.lists_of_terms})
        self._looking_ahead = Phrases(dict.fromkeys(map(words, sheet.looking_ahead)))
        vague = (*rules.settings.records.open_ended, *rules.settings.restrictions.exceptions)
        self._open_ended = Phrases(dict.fromkeys(map(words, vague)))
        self._fillers = set(map(words, rules.settings.records.list_fillers))
        self.with_sentences: set[str] = set()  # the lists that say more than what they name
        self._kinds = rules.compiled(SourceKinds.of)
        self._documents = tuple(f".{each}" for each in rules.settings.records.documents)
        places = either(rules.settings.records.places)
        self._place = re.compile(
            rf"\b({places})(?:e?s)?[\s.#:_]*(\d(?:[\d\s,&–-]|(?:and|to|through)\b)*)", re.IGNORECASE
        )

    def read(self, file: str) -> Declaration | None:
        """None if it is no such list. Each line that is not a heading is an entry."""
        if not file.lower().endswith(_TEXTS + _DATA + self._documents):
            return None
        is_only_a_list = self._kinds.is_only_a_list(file)
        if not (is_only_a_list or file.lower().endswith(_TEXTS)):
            return None
        stem = posixpath.splitext(posixpath.basename(file))[0]
        name = words(uncamel(stem))
        closes = any(name[start - 1 : start] != ("not",) for start, *_ in self._closing.every(name))
        if not (closes or any(self._of_terms.every(name))):
            return None
        try:
            with closing(Copier()) as copier:
                lines = _lines_in(Path(copier.on_disk(self._index.collection.path(file))))
        except (InputError, FileFault, OSError, RuntimeError, ValueError):  # PyMuPDF's too
            return None  # it is read as any other text is, and its fault is reported there
        entries, naming = [], 0
        for number, line in enumerate(lines, 1):
            text = _BULLET.sub("", line).strip().strip("\"'`")
            if words(text) == name:  # its title
                continue
            source = Source(Authority.RECORD, file, f"line {number}")
            found = self._entries(text, source, stem, closes) if spelt(text) else []
            naming += bool(found)
            listed: Values = [(("restrictions",), f"listed in {stem}")]
            if found and self._is_open_ended(text):
                found.append(_entry(source, listed))
            elif not found and spelt(text) and not self._is_a_heading(text):
                self.with_sentences.add(file)
                is_an_entry = is_only_a_list and (closes or _is_set_as_an_entry(line))
                if is_an_entry and not closes:  # "None" and "All open" list nothing
                    listed = [(("restrictions",), text)]
                found = [_entry(source, [(("note",), text), *(listed if is_an_entry else ())])]
            entries += found
        is_a_list = naming or (
            entries and closes and is_only_a_list and not self._kinds.is_notice(file)
        )
        if not is_a_list:
            return None
        return Declaration(Source(Authority.RECORD, file), use=None, parts=tuple(entries))

    def _entries(self, text: str, source: Source, title: str, closes: bool) -> list[Declaration]:
        """One for each thing that the line names. In a list of terms, a comment has the say."""
        if not self._index.find(text):
            text = _SPACED_RANGE.sub(_closed_up, text)
        subject, *comment = [text] if self._is_a_name(text) else _BEFORE_A_COMMENT.split(text, 1)
        said: Values = [(("restrictions",), each.rstrip(")")) for each in comment if each]
        if closes or not said:
            said = [(("restrictions",), f"listed in {title}"), *said]
        names = [subject] if self._is_a_name(subject) else _each_name(subject)
        if places := self._place.findall(subject):
            is_a_file = any(map(self._words.is_file_name, names))
            if not is_a_file and not self._index.find(subject):
                rest = self._place.sub("", subject).strip(" ,.")
                if len(rest.split()) > 1:
                    self.with_sentences.add(source.file)
                if len(rest.split()) > 1 and not closes:
                    said = [(("restrictions",), text)]
                return [_entry(source, [*columns, *said]) for columns in _each_place(places)]
        if not all(map(self._is_a_name, filter(None, names))):
            names = self._names_in_a_sentence(text)
            self.with_sentences.update([source.file] if names else [])
            said = [*said, (("restrictions",), text)] if closes else [(("restrictions",), text)]
        return [_entry(source, said, name) for name in names if name]

    def _names_in_a_sentence(self, text: str) -> list[str]:
        """Its files, and its ids if it opens with one."""
        tokens = re.split(r"[\s,;()]+", text)
        opens_with_an_id = _AN_ID.fullmatch(tokens[0])
        return [
            token
            for token in tokens
            if self._words.is_file_name(token) or (opens_with_an_id and _AN_ID.fullmatch(token))
        ]

    def _is_open_ended(self, text: str) -> bool:
        """ "Box 2 except folder 1" and "N102 onwards" mean other items than those they name."""
        subject = _BEFORE_A_COMMENT.split(text, 1)[0]
        apart = " ".join(word for word in subject.split() if not _AN_ID.fullmatch(word))
        return any(self._open_ended.every(words(apart))) and not self._index.find(subject)

    def _is_a_name(self, text: str) -> bool:
        if len(text.split()) > _WORDS_IN_A_NAME or _BETWEEN_NAMES.search(text):
            return bool(self._index.find(text))
        if _BEFORE_A_COMMENT.search(text):
            ends = _BEFORE_A_COMMENT.split(text)
            return bool(self._index.find(text)) or all(
                " " not in end and any(map(str.isdigit, end)) for end in ends
            )
        is_numbered = any(map(str.isdigit, text)) and not text.endswith(".")
        is_a_range_or_an_id = is_numbered and all(
            any(map(str.isdigit, word))
            or len(word) <= _WORDS_IN_A_NAME
            or words(word) in self._fillers
            for word in text.split()
        )
        return self._words.is_file_name(text) or is_a_range_or_an_id or bool(self._index.find(text))

    def _is_a_heading(self, text: str) -> bool:
        """It only says what the lines below it are."""
        is_a_title = text[0] == "#" or self._kinds.is_only_a_list(f"{text}.txt")
        return is_a_title or text.endswith(":") or any(self._looking_ahead.every(words(text)))


def _lines_in(path: Path) -> list[str]:
    """JSON or YAML is such a list only if it is one of texts. Any other is read as a record."""
    data = read_bytes(path, _LARGEST_LIST)
    if path.suffix.lower() not in _DATA:
        return prose_in(data, path).splitlines()
    document = document_in(data, path)
    is_of_texts = isinstance(document, list) and all(isinstance(each, str) for each in document)
    return list(document) if is_of_texts else []


def _is_set_as_an_entry(line: str) -> bool:
    return bool(_BULLET.match(line)) or len(line.split()) <= _WORDS_IN_A_NAME


def _closed_up(ends: re.Match[str]) -> str:
    """ "N102 – 104" is a range, and "N102 - 2050" is a name and a comment."""
    low, extension, prefix, high = ends.groups("")
    is_alike = ends.string.endswith(prefix, 0, ends.start()) if prefix else len(low) == len(high)
    return f"{low}{extension}-{prefix}{high}" if is_alike else ends[0]


def _each_name(subject: str) -> list[str]:
    """In "N102, 103 and 104", each number stands for a name like the one before it."""
    names: list[str] = []
    for name in _BETWEEN_NAMES.split(subject):
        last = names[-1] if names else ""
        is_cut_short = name.isdecimal() and last[-len(name) :].isdecimal() and not last.isdecimal()
        names.append(last[: -len(name)] + name if is_cut_short else name)
    return names


def _each_place(places: Iterable[tuple[str, str]]) -> Iterator[Values]:
    """ "Box 1, folder 2, folder 5; box 3" is three places, and the second is in box 1."""
    place: dict[str, str] = {}
    for word, numbers in places:
        level = word.lower()
        if level in place:
            yield [((name,), value) for name, value in place.items()]
            place = dict(list(place.items())[: list(place).index(level)])
        place[level] = numbers.strip(" ,")
    yield [((name,), value) for name, value in place.items()]


def _entry(source: Source, values: Values, *names: str) -> Declaration:
    record = Record(source.file, values, False, source.place, names, SourceKind.LIST)
    return Declaration(source, use=None, records=(record,))


def declare_lists(paths: Iterable[str], index: Index) -> list[Declaration]:
    """Says that each list among these files is a record, and so no work."""
    lists = RestrictionLists(index)
    found = filter(None, map(lists.read, paths))
    return [Declaration(each.source, each.source.file, use=Use.RECORD) for each in found]
