"""Stretches of a turn, cut wherever another wish might begin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from frontdesk_language.clauses import clause_spans
from frontdesk_language.text import Span
from frontdesk_router.understanding.acts.guess import Guess, Guesser
from frontdesk_router.understanding.acts.kinds import FOCUS, Kind, Kinds
from frontdesk_router.understanding.acts.lexicon import TIMES, Lexicon, Tagged, Word

CONNECTIVES = ("also", "then")
_SUBJECTS = ("department", "medicine", "chore", "event")
_LEAD_IN = (
    *(*CONNECTIVES, *TIMES, "but", "please"),
    *("for", "self", "person", "pronoun", "that_day", "too"),
)
"""What comes before a request's verb: 再明天帮我妈挂."""


@dataclass(frozen=True)
class Language:
    kinds: Kinds
    lexicon: Lexicon
    guesser: Guesser


@dataclass(frozen=True)
class Part:
    text: str
    language: Language

    @cached_property
    def tagged(self) -> Tagged:
        return self.language.lexicon.tag(self.language.lexicon.respelt(self.text))

    @cached_property
    def guess(self) -> Guess:
        """What follows an opening 记一下 is the note, however much it sounds like a complaint."""
        guesser, cues = self.language.guesser, self.tagged.cues
        guess = guesser.best(self.text)
        if not (cues and cues[0].opens) or self.has("asks") or guess.owner == FOCUS:
            return guess
        route, kinds = cues[0].route, self.language.kinds
        dictated = next((name for name, k in kinds.skills[route].acts.items() if k.dictated), None)
        lead = {word.tag for word in self.tagged.words if word.end <= cues[0].start}
        # 闺女叫我退号 and 我记得他吃过 only tell.
        tells = lead & {"person", "pronoun"} or self.has("recall", "told")
        is_opened = lead <= {*_LEAD_IN, "filler"} and self.has_content and not tells
        is_other = guess.owner == route and guess.kind != dictated
        if not (dictated and is_opened) or is_other or kinds.named[guess.kind].lists_records:
            return guess
        return Guess(dictated, route, odds=1, owner_odds=1)

    @property
    def kind(self) -> Kind:
        return self.language.kinds.named[self.guess.kind]

    def has(self, *tags: str) -> bool:
        return not self.tagged.tags.isdisjoint(tags)

    def named(self, *tags: str) -> set[str]:
        return {word.text for word in self.tagged.having(*tags)}

    @property
    def subjects(self) -> set[str]:
        return self.named(*_SUBJECTS)

    @property
    def connective(self) -> str | None:
        """The class of the connective that leads it in."""
        for word in self.tagged.words:
            if word.tag in CONNECTIVES or word.tag not in (*_LEAD_IN, "filler"):
                return word.tag if word.tag in CONNECTIVES else None
        return None

    @property
    def is_outright(self) -> bool:
        """It asks a skill in that skill's own words, as a complaint or a plan does not."""
        if not (self.tagged.cues or self.subjects):
            return False
        if self.kind.like in ("change", "cancel") and self.guess.is_sure:
            return True
        return self.guess.is_clear and any(c.route == self.guess.owner for c in self.tagged.cues)

    @property
    def is_topic(self) -> bool:
        """It ends by naming what the next words are about: 骨科那个号."""
        words = list(takewhile(lambda word: word.text != ",", reversed(self.tagged.words)))
        naming = (*TIMES, "department", "visit", "when", "self", "person", "filler")
        is_named = all(word.tag in naming or word.text in "那个号" for word in words)
        asks = self.has("move", "remove") or any(cue.opens for cue in self.tagged.cues)
        return is_named and not asks and any(word.text[0] in "那这" for word in words)

    @property
    def is_addressed(self) -> bool:
        """It speaks to the desk, with 帮我, 给我 or "can you"."""
        pairs = {*pairwise([None, *(word.tag for word in self.tagged.words)])}
        return ("for", "self") in pairs or bool(self.named("please") - {"想", "要"})

    @property
    def has_content(self) -> bool:
        """Something is left without the request and its time, as it is not in 到时候提醒我."""
        cues = self.tagged.cues
        return any(
            word.tag not in (*_LEAD_IN, "filler", "remind", "note", "add")
            and word.text[0].isalnum()
            and not any(cue.start < word.end and word.start < cue.end for cue in cues)
            for word in takewhile(lambda word: word.tag != "lest", self.tagged.words)
        )


def fine_clauses(text: str, lexicon: Lexicon) -> Sequence[Span]:
    """Cut at punctuation, at connectives, and where a request begins with neither."""
    tagged = lexicon.tag(text)
    openings = {cue.start for cue in tagged.cues if cue.opens}
    inside_cues = {place for cue in tagged.cues for place in range(cue.start + 1, cue.end)}
    inside_cues |= {cue.end for cue in tagged.cues if cue.opens}  # 提醒我再来约
    return clause_spans(text, _cuts(text, tagged.words, openings, inside_cues))


def _cuts(text: str, words: list[Word], openings: set[int], inside_cues: set[int]) -> Iterator[int]:
    clause_starts = {start for start, _ in clause_spans(text)}
    lead: list[Word] = []
    has_begun = False
    is_negated = False
    is_topic = True
    for word in words:
        if word.start in clause_starts:
            lead, has_begun, is_negated, is_topic = [], False, False, True
        may_cut = has_begun and not is_negated and word.start not in inside_cues
        if may_cut and word.tag in (*CONNECTIVES, "but"):
            yield word.start
            lead, has_begun = [], False
        elif may_cut and word.start in openings and not is_topic:
            # The 儿子 of 接儿子给我挂 ends the earlier clause, as a time does in English.
            own = (w for w in lead if w.tag not in ("person", "pronoun") and not w.text.isascii())
            yield next(own, word).start
        if word.start in openings or word.tag not in _LEAD_IN or word.start in inside_cues:
            # 别再提醒我 is never cut.
            lead, has_begun, is_negated = [], True, word.tag == "stop"
        else:
            lead.append(word)
        # 周日的骨科也帮我挂上 names its subject first.
        is_topic &= word.tag in (*_LEAD_IN, "department", "when") and word.start not in openings
