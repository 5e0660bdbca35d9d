"""Reads which forms a piece of text names. It finds the form and passes over the subject."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from classify_route.routing.rules.words import (
    MARKUP,
    URL,
    Phrases,
    Words,
    spellings,
    spelt,
    uncamel,
    words,
)
from classify_route.schemas.overrides import Overrides

_CLAUSE = re.compile(r"[;|\n]|(?<=\w\w)\.\s")
_SEGMENT = re.compile(r"[,:/&+–—]|\s-+\s|--")
_QUALIFIER = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_MIME_TYPE = re.compile(r"\b(?:application|image|audio|video|text|model)/[a-z0-9][\w.+-]*")
_SHORT_TITLE = 6  # words before a head noun
_SHORT_CAPTION = 600  # characters: a medium is stated early, and boilerplate comes late
_CACHED = 32768


class Reach(Enum):
    """Where a term counts."""

    TERM = auto()
    MEDIUM = auto()
    FIELD = auto()
    MATERIAL = auto()
    DCMI = auto()


class Cue(Enum):
    NOTHING = auto()
    NEGATION = auto()
    HEDGE = auto()
    SUBJECT = auto()
    QUANTITY = auto()


class Term(NamedTuple):
    types: tuple[str, ...]
    reach: Reach
    wordy: bool = False
    hedged: bool = False


Terms = tuple[Term, ...]
_ANYWHERE = (Reach.TERM, Reach.MEDIUM)


class Vocabulary:
    def __init__(self, phrases: Mapping[Words, Term | Cue], rules: Overrides) -> None:
        # "StillImage" is also written "stillimage".
        joined: dict[Words, Term | Cue] = {
            ("".join(phrase),): term
            for phrase, term in phrases.items()
            if isinstance(term, Term) and term.reach is Reach.DCMI
        }
        self._phrases = Phrases({**joined, **phrases})
        firsts = {
            p[0]
            for p, term in phrases.items()
            if p and isinstance(term, Term) and term.reach in _ANYWHERE
        }
        self._starts = frozenset(form for word in firsts for form in spellings(word))
        self._not_before = {w for name in rules.vocabulary.not_before for w in words(name)}
        self._articles = {w for name in rules.vocabulary.articles for w in words(name)}
        self.in_field = lru_cache(_CACHED)(self._in_field)
        self._in_name = lru_cache(_CACHED)(self._named_anywhere)

    def unknown_values(self, value: str) -> list[str]:
        """The parts of a form field's value in which nothing is recognised."""
        parts = [part.strip() for part in _CLAUSE.split(_MIME_TYPE.sub("", value))]
        return [
            part
            for part in parts
            if any(map(str.isalpha, part))
            and not self.in_field(part)
            and not any(cue is Cue.NOTHING for *_, cue in self._phrases.every(words(part)))
        ]

    def _in_field(self, value: str) -> Terms:
        text = URL.sub(lambda url: re.split("[/#]", url[0].rstrip("/"))[-1], value)
        return tuple(self._named(uncamel(_MIME_TYPE.sub("", MARKUP.sub(" ", text)))))

    def in_name(self, name: str) -> Terms:
        """For a folder's or file's name, or an accession note."""
        name = name if name.islower() else uncamel(name)
        return () if self._starts.isdisjoint(spelt(name)) else self._in_name(name)

    def in_title(self, title: str) -> Terms:
        tokens = spelt(title[:_SHORT_CAPTION])
        # "The Letter" is a work's own title; "Letter from…" was devised by a cataloguer.
        return (
            () if self._starts.isdisjoint(tokens) or tokens[0] == "the" else self._head_noun(title)
        )

    def in_caption(self, caption: str) -> Terms:
        if self._starts.isdisjoint(spelt(caption[:_SHORT_CAPTION])):
            return ()
        text = URL.sub("", MARKUP.sub("", caption[:_SHORT_CAPTION]))
        return self._head_noun(text) or tuple(
            term for term in self._named(text) if term.reach is Reach.MEDIUM
        )

    def _named_anywhere(self, text: str) -> Terms:
        return tuple(term for term in self._named(URL.sub("", text)) if term.reach in _ANYWHERE)

    def _head_noun(self, text: str) -> Terms:
        """The term that a phrase such as "Typed letter from…" opens with."""
        clause = _CLAUSE.split(text[:_SHORT_CAPTION], maxsplit=1)[0]
        opening = words(_SEGMENT.split(_QUALIFIER.sub(",", clause.lstrip("[ ")), maxsplit=1)[0])
        if self._starts.isdisjoint(opening):
            return ()
        matches = self._phrases.longest(opening)
        start = max((end for _, end, cue in matches if cue is Cue.QUANTITY and end < 5), default=0)
        stop = min(
            (at for at, _, cue in matches if cue is Cue.SUBJECT and at >= start),
            default=len(opening),
        )
        head = opening[start:stop]
        head = head[1:] if head and head[0] in self._articles else head
        while head and head[-1].isdigit():
            head = head[:-1]
        found = self._phrases.longest(head)
        if not found or found[-1][1] != len(head) or found[-1][0] > _SHORT_TITLE:
            return ()
        # "Boy selling newspapers" and "Man and his quilt" describe a scene.
        if any(
            w in self._articles or w == "and" or w.endswith("ing") for w in head[: found[-1][0]]
        ):
            return ()
        last = found[-1][2]
        if not isinstance(last, Term) or last.reach not in _ANYWHERE:
            return ()
        return tuple(term for term in self._named(clause) if term.reach in _ANYWHERE)

    def _named(self, text: str) -> Iterator[Term]:
        for clause in _CLAUSE.split(text):
            if isinstance(whole := self._phrases.values.get(words(clause)), Term):
                yield whole._replace(hedged="?" in clause)
                continue
            qualifiers = ",".join(_QUALIFIER.findall(clause))
            cues = {cue for *_, cue in self._phrases.every(words(qualifiers))}
            if Cue.NEGATION in cues and not any(map(str.isdigit, qualifiers)):
                continue
            hedged = "?" in clause or Cue.HEDGE in cues
            outside = self._in_clause(_QUALIFIER.sub(",", clause), hedged)
            yield from outside or self._in_clause(qualifiers, hedged)

    def _in_clause(self, clause: str, hedged: bool) -> list[Term]:
        found: list[Term] = []
        for segment in _SEGMENT.split(clause):
            text = words(segment)
            terms, doubted, subject_follows = self._in_segment(text)
            found += [t._replace(hedged=True) for t in terms] if hedged or doubted else terms
            # After "Letter about…" the rest of the clause lists subjects.
            if subject_follows and terms:
                break
        return found

    def _in_segment(self, text: Words) -> tuple[list[Term], bool, bool]:
        terms: list[Term] = []
        doubted, last_end = False, -1
        matches = self._phrases.longest(text)
        for start, end, meaning in matches:
            following = text[end] if end < len(text) else ""
            # "No. 3" is a number, and no denial.
            if meaning is Cue.NEGATION and not following.isdigit():
                denies_last = start - last_end in (0, 1) and text[start] not in ("no", "without")
                return (terms[:-1] if denies_last else terms), doubted, False
            if meaning is Cue.HEDGE:
                doubted = doubted or not terms or not following
            elif meaning is Cue.SUBJECT:
                return terms, doubted, True
            elif isinstance(meaning, Term):
                is_verb = text[end - 1].endswith("ing") and following in self._articles
                is_stray = meaning.reach is Reach.DCMI and end - start < len(text)
                if is_verb or is_stray or following in self._not_before:
                    continue
                if start == last_end and meaning.reach is not Reach.MATERIAL:
                    meaning = _qualified(terms.pop(), meaning)
                terms.append(meaning)
                last_end = end
        return terms, doubted, False


def _qualified(first: Term, head: Term) -> Term:
    """Two terms side by side name one thing: "newspaper photograph", "lithograph print"."""
    shared = tuple(kind for kind in head.types if kind in first.types)
    if shared:
        reach = Reach.MEDIUM if first.reach is Reach.MEDIUM else head.reach
        return head._replace(types=shared, reach=reach, wordy=first.wordy or head.wordy)
    return head


def phrases_of(rules: Overrides) -> dict[Words, Term | Cue]:
    """The meanings that one file of rules gives to phrases."""
    listing = rules.vocabulary
    cues = {
        Cue.SUBJECT: listing.subject_words,
        Cue.QUANTITY: listing.quantities,
        Cue.NEGATION: listing.negations,
        Cue.HEDGE: listing.hedges,
        Cue.NOTHING: listing.nothing,
    }
    phrases: dict[Words, Term | Cue] = {
        words(phrase): cue for cue, listed in cues.items() for phrase in listed
    }
    for phrase, types in listing.dcmi.items():
        phrases[words(phrase)] = Term(tuple(types), Reach.DCMI)
    for phrase, named in listing.forms.items():
        phrases[words(phrase)] = Term((named,) if isinstance(named, str) else (*named,), Reach.TERM)
    for name, kind in rules.types.items():
        for reach, listed in (
            (Reach.MATERIAL, kind.materials),
            (Reach.FIELD, kind.field_terms),
            (Reach.TERM, kind.terms),
            (Reach.MEDIUM, kind.media),
        ):
            phrases |= dict.fromkeys(map(words, listed), Term((name,), reach))
    return phrases
