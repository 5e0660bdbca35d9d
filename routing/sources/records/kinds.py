"""Tells what kind of source a file is, from its name and from its content.

The kinds are `SourceKind`'s, and the names and marks that tell them apart are in records.toml.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import Any

from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.wildcards import Wildcards
from classify_route.routing.rules.words import Phrases, spelt, words, words_in_name
from classify_route.schemas.overrides import Overrides

_FIRST_PAGES = 4000  # characters
_BETWEEN_CLAUSES = re.compile(r"\n[^\S\n]*\n|\n(?=\(?\w{1,2}[.)]\s)")  # blank, or numbered
_FIRST_ELEMENT = re.compile(rb"<([A-Za-z][\w.:-]*)")


class SourceKinds:
    """Each test takes a path below the collection's root, or what was read from the file."""

    def __init__(self, settings: Overrides) -> None:
        self._words = records = settings.records
        sheet = settings.sheet.words
        self._notes = set(map(words, records.notes))
        self._guides = _phrases(records.guides)
        self._possible_guides = _phrases(records.possible_guides)
        self._guide_marks = _phrases(records.guide_marks)
        self._agreements = _phrases(records.agreements)
        self._agreement_words = _phrases(records.agreement_words)
        self._record_names = _phrases(records.record_names)
        self._list_names = _phrases([*sheet.closed_lists, *sheet.lists_of_terms])
        self._list_fillers = {word for each in records.list_fillers for word in words(each)}
        self._record_folders = set(map(_squeezed, records.folders))
        roots = [root for standard in settings.standards.values() for root in standard.root]
        self._roots = {root.lower() for root in (*roots, *records.record_names)}
        self._error_marks = set(map(_squeezed, records.error_marks))
        self._error_fields = self._error_marks.union(map(_squeezed, records.error_fields))
        self._software_names = Wildcards(records.software)
        self._deposit_licences = list(map(_in_any_layout, records.deposit_licences))
        self._kept = _phrases(records.kept_in_licences)
        self._licences = [
            (_in_any_layout(each.opens), _in_any_layout(each.ends)) for each in records.licences
        ]

    @classmethod
    def of(cls, rules: Rulebook) -> "SourceKinds":
        """For `Rulebook.compiled`."""
        return cls(rules.settings)

    def is_notice(self, file: str) -> bool:
        """Whether its name alone closes its folder, as that of RESTRICTED.txt does."""
        return words_in_name(file) in self._words.notices

    def is_note(self, file: str) -> bool:
        """Whether it is called just "notes" or the like, and is no page of a numbered run."""
        return words(_stem(file)) in self._notes

    def is_guide(self, file: str) -> bool:
        """Whether it is named as a readme or a finding aid, or lies in a folder of those."""
        return _has(self._guides, file) or _is_all(self._guides, posixpath.dirname(file))

    def may_be_a_guide(self, file: str) -> bool:
        """Whether it is named as smith_papers.pdf is, so that only its opening can tell."""
        return _has(self._possible_guides, file)

    def opens_as_a_guide(self, text: str) -> bool:
        """Whether a document's first pages have a finding aid's headings."""
        return any(self._guide_marks.every(words(text[:_FIRST_PAGES])))

    def is_agreement(self, file: str, is_paperwork: bool) -> bool:
        """Whether it is named or filed as a consent or gift form.

        One word, as in smith_release.pdf, is enough only where the file is known to be no work.
        """
        if _has(self._agreements, file) or _is_all(self._agreements, posixpath.dirname(file)):
            return True
        return is_paperwork and _has(self._agreement_words, file)

    def is_only_a_list(self, file: str) -> bool:
        """Whether its name says that it lists restrictions, and says nothing else."""
        name = words(words_in_name(file))
        rest = list(name)
        for start, end, _ in reversed(self._list_names.longest(name)):
            del rest[start:end]
        return len(rest) < len(name) and self._list_fillers.issuperset(rest)

    def is_named_as_a_record(self, file: str) -> bool:
        """Whether its name or its format shows that it was written to describe or to restrict."""
        extension = posixpath.splitext(file)[1][1:].lower()
        return (
            extension in self._words.record_formats
            or _has(self._record_names, file)
            or self.is_only_a_list(file)
        )

    def is_declared_as_a_record(self, file: str, column: str) -> bool:
        """Whether it has a record's syntax, and a sheet names it in a column of records."""
        extension = posixpath.splitext(file)[1][1:].lower()
        is_structured = extension in (*self._words.xml, *self._words.data, *self._words.marc)
        return is_structured and any(self._record_names.every(words(column)))

    def is_placed_as_a_record(self, file: str) -> bool:
        """Whether it lies in a folder such as metadata/."""
        return not self._record_folders.isdisjoint(map(_squeezed, file.split("/")[:-1]))

    def is_a_standards_root(self, root: str) -> bool:
        """Whether XML that opens with this element is a record, or a collection of them."""
        return root in self._roots or root.removesuffix("collection") in self._roots

    def header_alone(self, xml: bytes) -> bytes | None:
        """A transcript such as TEI, cut after the header that is all of its record."""
        root = _FIRST_ELEMENT.search(xml)
        for name in self._words.headers:
            before, end, _ = xml.partition(f"</{name}>".encode())
            if root and end:
                return before + end + b"</%s>" % root[1]
        return None

    def is_a_servers_error(self, names: Iterable[str]) -> bool:
        """By the names of the fields at the top of a file."""
        own = set(map(_squeezed, names))
        return own <= self._error_fields and not own.isdisjoint(self._error_marks)

    def is_named_as_software(self, name: str) -> bool:
        """For a file such as package.json, or a folder such as node_modules."""
        return name in self._software_names

    def is_configuration(self, name: str, document: Any) -> bool:
        """Whether some JSON or YAML sets up a program. A field on access makes it a record."""
        if not isinstance(document, Mapping):
            return False
        keys = [str(key).lower() for key in document]
        if any(word in key for key in keys for word in self._words.telling):
            return False
        has_a_programs_key = any(key.lower() in keys for key in self._words.software_keys)
        return has_a_programs_key or self.is_named_as_software(name)

    def is_template(self, text: str) -> bool:
        """Whether a file that does not parse is one that a site builder fills in."""
        return text.lstrip().startswith(tuple(self._words.template_openings))

    def without_licences(self, text: str) -> str:
        """A text less the standard licences in it. What stands before or after one is kept."""
        for opening, ending in self._licences:
            start = opening.search(text)
            if start and (end := ending.search(text, start.end())):
                text = f"{text[: start.start()]}\n\n{text[end.end() :]}"
        for title in self._deposit_licences:
            if start := title.search(text):
                paragraphs = _BETWEEN_CLAUSES.split(text[start.end() :])
                kept = (each for each in paragraphs if any(self._kept.every(words(each))))
                text = "\n\n".join((text[: start.start()], *kept))
        return text


def _phrases(names: Iterable[str]) -> Phrases[bool]:
    """Each is also known with its words run together."""
    spellings = [spelling for name in names for spelling in (name, _squeezed(name))]
    return Phrases(dict.fromkeys(map(words, spellings), True))


def _has(phrases: Phrases[bool], file: str) -> bool:
    return any(phrases.every(words(words_in_name(file))))


def _is_all(phrases: Phrases[bool], folder: str) -> bool:
    return words(words_in_name(folder)) in phrases.values


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def _squeezed(name: str) -> str:
    return "".join(spelt(name))


def _in_any_layout(phrase: str) -> re.Pattern[str]:
    """Finds these words, however they are wrapped, cased or punctuated."""
    return re.compile(r"[\W_]{1,80}".join(spelt(phrase)) or "(?!)", re.IGNORECASE)
