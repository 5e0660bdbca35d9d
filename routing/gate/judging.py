"""Which of a record's words may hold an item. That depends on the kind of its source."""

import re
from collections.abc import Iterator, Sequence

from classify_route.routing.gate.passages import folded
from classify_route.routing.rules.gate import PROSE, Clause, Gate, Strictness
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.words import spelt, words
from classify_route.routing.values.record import MARKING, WHOLE_LINE, FieldPath, Record, SourceKind

_READ_AS_PROSE = (SourceKind.PROSE, SourceKind.PLAIN_TEXT)
_ON_ACCESS_ALONE = (Strictness.RESTRICTIONS, Strictness.ACCESS)
_NOTE = ("note",)
_ANY_FIELD = ("text",)
_LOOK = "the row's marking"
_TOP_OF_A_README = 1000  # characters
_LONGEST_HEADING = 50
_WORDS_IN_A_CELL = 15
_MEASURE_OR_PATH = re.compile(r"\d ?(px|pixel|dpi|ppi|bit|[km]bps|khz)|\d ?[x×] ?\d{3}|\w/(\s|$)")


def clauses_in(record: Record, gate: Gate, rules: Rulebook) -> list[Clause]:
    """The wording in a record that stops what it speaks for."""
    if record.kind in _READ_AS_PROSE:
        return folded(list(dict.fromkeys(_in_prose(record, gate, rules))))
    markings = [Clause(_LOOK, text) for path, text in record.values if path == MARKING]
    values = [value for value in record.values if value[0] != MARKING]
    return [*folded(gate.in_fields(values)), *markings]


def is_a_marking(clause: Clause) -> bool:
    """Whether it is how a row looks, and not anything that the row says."""
    return clause.field == _LOOK


def _in_prose(record: Record, gate: Gate, rules: Rulebook) -> Iterator[Clause]:
    """A line such as "Embargo: 2040" is a field. Any other must limit access to the material.

    A readme above the root may be about anything. Far from its top and from a heading on access,
    and in a table of what is where, only a plain statement counts.
    """
    is_above_the_root = record.source.startswith("../")
    length, last_text = 0, ""
    for path, text in record.values:
        if path == WHOLE_LINE:
            continue
        name = "" if path == _NOTE else path[-1]
        if not name and _is_a_heading_on_access(last_text, gate):
            name = last_text  # in a PDF, nothing else shows that it is a heading
        is_in_a_table = text.startswith("|")
        is_in_passing = is_above_the_root and (length > _TOP_OF_A_README or is_in_a_table)
        length, last_text = length + len(text), text
        as_a_field = gate.in_fields([(path, text)])
        if as_a_field and _is_a_field_on_access(path, text, gate, rules):
            yield from as_a_field
        elif not is_in_passing or _is_a_heading_on_access(name, gate):
            yield from _in_sentences(name, text, as_a_field, gate)
        else:
            found = _in_sentences(name, text, as_a_field, gate)
            yield from (each for each in found if _is_plain(each.text, is_in_a_table, gate, rules))


def _is_plain(sentence: str, is_in_a_table: bool, gate: Gate, rules: Rulebook) -> bool:
    """Whether it points at the material, or would stop in any field.

    A cell that closes something is brief. A long one describes: "…, with one restricted item".
    """
    said = spelt(sentence)
    spaced = f" {' '.join(said)} "
    if any(f" {each} " in spaced for each in rules.settings.records.pointers):
        return True
    if is_in_a_table and len(said) > _WORDS_IN_A_CELL:
        return False
    return bool(gate.in_fields([(_ANY_FIELD, sentence)]))


def _in_sentences(name: str, text: str, as_a_field: Sequence[Clause], gate: Gate) -> list[Clause]:
    """Where both readings stop, the field's is given: it is named, and releases are saved so."""
    sentences = gate.in_fields([(PROSE, text)])
    if name and not sentences:
        sentences = gate.in_fields([(PROSE, f"{name}: {text}")])
    by_text = {clause.text: clause for clause in as_a_field}
    return [by_text.get(each.text.removeprefix(f"{name}: "), each) for each in sentences]


def _is_a_heading_on_access(text: str, gate: Gate) -> bool:
    return 0 < len(text) < _LONGEST_HEADING and gate.strictness((text,)) in _ON_ACCESS_ALONE


def _is_a_field_on_access(path: FieldPath, text: str, gate: Gate, rules: Rulebook) -> bool:
    """ "Access: JPEG, 3000 px" is not, since "access" is also what a lab calls its copies."""
    if gate.strictness(path) in (Strictness.OTHER, Strictness.RIGHTS):
        return False
    settings = rules.settings
    if words(path[-1]) not in map(words, settings.records.copy_fields):
        return True
    names_a_format = any(word in settings.extensions for word in spelt(text))
    return not (names_a_format or _MEASURE_OR_PATH.search(text.lower()))
