"""Doctors named in full, in part or by sound: 李书衡, 李医生, 书衡, 李淑恒, Dr Li."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from frontdesk_language.phrases import Found, Token, scan
from frontdesk_language.spelling import sounds_of
from frontdesk_language.text import is_han, normalise

from .places import indexes
from .roster import Roster, heard
from .terms import Cue, Field, Topic, Value, Word
from .triage.mentions import find_mentions
from .vocabulary import Vocabulary

# Titles that are also forms of address. 主任医师 in full is only ever a title.
_COURTESY = re.compile(r"副?主任(医生|大夫)?|副?教授|专家|professor")
_ADDRESS = re.compile(r"医生|大夫|医师|教授")
_BEFORE_A_NAME = frozenset("挂约找")
_BEFORE_A_PATIENT = frozenset({*"给替帮为带陪叫", "for"})
_FAMILIAR = frozenset("老小姓")
_LONGEST_AMBIGUOUS = 2
"""A name this short also occurs by accident, as 高明 does in 提高明显."""


class DoctorFinder:
    """`words` and `times` are what the sentence holds if it names no doctor."""

    def __init__(
        self,
        text: str,
        tokens: Sequence[Token],
        words: Sequence[Found[Word]],
        times: Sequence[Found[object]],
        roster: Roster,
        patients: Sequence[str],
        vocabulary: Vocabulary,
    ) -> None:
        self._typed, self._patients = text, [normalise(each).replace(" ", "") for each in patients]
        self._tokens, self._words = tokens, words
        self._roster, self._vocabulary = roster, vocabulary
        self._texts = [token.text for token in tokens]
        self._starting = {word.start: word for word in words}
        self._ending = {word.end: word for word in words}
        self._across = {at: word for word in words for at in range(word.start + 1, word.end)}
        self._inside_times = {at for time in times for at in range(time.start + 1, time.end)}
        self._timed = set(indexes(times))
        self._known = self._timed.union(indexes(words))
        # 谢 and 高 are surnames, but not inside 谢谢 or 副高.
        firm = (w for w in words if w.end - w.start > 1 or w.meaning is not Cue.FILLER)
        self._taken = self._timed.union(indexes(firm))

    def find(self) -> list[Found[Word]]:
        """Each mention with the doctors it may mean: none, if nobody here is called so."""
        found: list[Found[Word]] = []
        taken: set[int] = set()
        for mention in (*self._written(), *self._misspelt(), *self._addressed(), *self._bare()):
            if taken.isdisjoint(span := range(mention.start, mention.end)):
                found += [] if self._is_patient(mention) else [mention]
                taken.update(span)
        return found

    def _written(self) -> Iterator[Found[Word]]:
        for name in scan(self._tokens, self._roster.written):
            start, end = name.start, name.end
            if self._is_inside_a_word(name):
                continue
            title = self._title_at(end)
            is_time = self._is_time(start, end)
            if (end - start > _LONGEST_AMBIGUOUS and not is_time) or self._is_meant(name, title):
                end = title.end if title else end
                yield _mention(self._roster.whole[name.meaning], start, end)

    def _is_inside_a_word(self, name: Found[str]) -> bool:
        """下周一, and 高明 in 副高明天."""
        word = self._across.get(name.start)
        if word and word.meaning is not Cue.FILLER:
            return True
        is_timed = name.start in self._inside_times
        return is_timed and self._text(name.start - 1, name.start) in "上下这本每个"

    def _is_meant(self, name: Found[str], title: Found[Word] | None) -> bool:
        """A short name that reads as other words needs 医生 beside it."""
        start, end = name.start, name.end
        if name.meaning.isascii() and end - start > 1:
            return True
        if (before := self._ending.get(start)) and before.meaning is Cue.DR:
            return True
        if not self._timed.isdisjoint(range(start, end)):
            return end not in self._inside_times and bool(_ADDRESS.match(self._text(end, end + 2)))
        if title:
            return True
        word = self._starting.get(start)
        is_word = end in self._across or (word and word.end == end)
        describes = self._text(end, end + 1) == "的" and _ADDRESS.match(
            self._text(end + 1, end + 3)
        )
        is_asked_for = self._text(start - 1, start) in _BEFORE_A_NAME
        stands_apart = self._is_edge(start - 1) and (is_asked_for or self._is_edge(end))
        return stands_apart and not (is_word or describes or self._is_medical(start, end))

    def _addressed(self) -> Iterator[Found[Word]]:
        for word in self._words:
            if word.meaning is Cue.DR or self._text(word.start, word.end) == "professor":
                places = [(word.end, word.end + length) for length in (3, 2, 1)]
            elif self._is_title(word):
                places = [(word.start - length, word.start) for length in (4, 3, 2, 1)]
            else:
                continue
            if named := self._name_among([place for place in places if self._is_free(*place)]):
                doctors, is_whole, (start, end) = named
                yield _mention(doctors, min(start, word.start), max(end, word.end), is_whole)

    def _name_among(
        self, places: list[tuple[int, int]]
    ) -> tuple[tuple[str, ...], bool, tuple[int, int]] | None:
        """The longest that is a name. 赵大海医生 is a stranger, even if a Dr 海 works here."""
        roster = self._roster
        for start, end in places:
            typed, sound = self._text(start, end), self._sound(start, end)
            if len(typed) > 1 and (doctors := self._by_sound(start, end)):
                return doctors, True, (start, end)
            if doctors := roster.given.get(typed) or self._by_surname(typed):
                return doctors, False, (start, end)
            if self._may_be_name(start, end):
                return (), True, (start, end)
            is_given = (len(typed) == 2 or typed.isascii()) and typed[0] not in _FAMILIAR
            if is_given and sound in roster.given_sound and not self._is_medical(start, end):
                return roster.given_sound[sound], False, (start, end)
        return None

    def _misspelt(self) -> Iterator[Found[Word]]:
        """A name of three characters is told by its sound wherever it stands."""
        for start, end in self._sounding_like_names():
            length, typed = end - start, self._text(start, end)
            is_pinyin = typed.isascii() and self._is_free(start, end)
            if not (is_pinyin or length > _LONGEST_AMBIGUOUS):
                continue
            doctors = tuple(
                doctor
                for doctor in self._by_sound(start, end)
                if (is_pinyin and (length > 1 or len(doctor) > _LONGEST_AMBIGUOUS))
                or any(mine == said for mine, said in zip(doctor, typed, strict=False))
            )
            if not doctors or self._is_inside_a_word(Found(typed, start, end)):
                continue
            if not (self._is_time(start, end) or self._is_medical(start, end)):
                title = self._title_at(end)
                yield _mention(doctors, start, title.end if title else end)

    def _sounding_like_names(self) -> Iterator[tuple[int, int]]:
        """From left to right, and at each place the longest first."""
        for start in range(count := len(self._tokens)):
            end = start
            while end < min(start + 4, count) and self._roster.begins_a_name(
                self._sound(start, end + 1)
            ):
                end += 1
            yield from ((start, each) for each in range(end, start, -1))

    def _bare(self) -> Iterator[Found[Word]]:
        """A name with no title fills the space between known words: 挂书衡的, 赵大海哪天出诊."""
        free = (index for index in range(len(self._tokens)) if index not in self._taken)
        for start, length in product([at for at in free if self._is_edge(at - 1)], (4, 3, 2)):
            end = start + length
            is_apart = self._is_edge(end) and self._is_free(start, end)
            if not is_apart or self._known.issuperset(range(start, end)):
                continue
            is_framed = self._is_framed(start, end)
            if doctors := self._roster.given.get(self._text(start, end)):
                mention = _mention(doctors, start, end, is_whole=False)
            elif is_framed and (doctors := self._by_sound(start, end)):
                mention = _mention(doctors, start, end)
            elif is_framed and self._may_be_name(start, end) and self._ends_a_name(start, end):
                mention = _mention((), start, end)
            else:
                continue
            if not self._is_medical(start, end):
                yield mention

    def _is_framed(self, start: int, end: int) -> bool:
        """Whether the words around show that a doctor is meant."""
        after = self._text(end, end + 2)
        if self._text(start - 1, start) in _BEFORE_A_NAME or after in ("的号", "有号"):
            return True
        follows_clinic = start in self._ending and _is_clinic(self._ending[start])
        if follows_clinic and end - start > _LONGEST_AMBIGUOUS and after[:1] in "的,.":
            return True
        return end in self._starting and _is_about_doctor(self._starting[end])

    def _ends_a_name(self, start: int, end: int) -> bool:
        """挂康复科 and 挂方便门诊 name clinics, and 找王吧 ends in no given name."""
        is_clinic = self._text(end - 1, end + 2).find("科") in (0, 1)
        is_clinic = is_clinic or self._text(end, end + 2) in ("门诊", "中心", "专科")
        return not (is_clinic or end - 1 in self._known)

    def _is_patient(self, mention: Found[Word]) -> bool:
        """给建国挂, and a name on the account, unless a title makes it a doctor's."""
        start, end = mention.start, mention.end
        words = filter(None, map(self._starting.get, range(start, end + 1)))
        if any(word.meaning is Cue.DR or self._is_title(word) for word in words):
            return False
        typed = self._text(start, end)
        is_served = self._text(start - 1, start) in _BEFORE_A_PATIENT
        return is_served or any(typed in label for label in self._patients)

    def _title_at(self, index: int) -> Found[Word] | None:
        """A title straight after a name is a courtesy, but 专家号 is a wish."""
        word = self._starting.get(index)
        return (
            word
            if word and self._is_title(word) and self._text(index, word.end) != "专家"
            else None
        )

    def _by_sound(self, start: int, end: int) -> tuple[str, ...]:
        typed = self._text(start, end)
        doctors = self._roster.sound.get(self._sound(start, end), ())
        if typed.isascii():
            return doctors
        alike = (d for d in doctors if heard(typed[:1]) in map(heard, zip(sounds_of(d[0]))))
        is_long = end - start > _LONGEST_AMBIGUOUS
        return tuple(doctor for doctor in alike if is_long or not set(doctor).isdisjoint(typed))

    def _by_surname(self, typed: str) -> tuple[str, ...]:
        forms = (typed, *sorted(self._vocabulary.spellings.get(typed, ())))
        return tuple(dict.fromkeys(d for f in forms for d in self._roster.beginning.get(f, ())))

    def _may_be_name(self, start: int, end: int) -> bool:
        """A surname, with or without a given name, that is no illness."""
        surnames, typed = self._vocabulary.spellings, self._text(start, end)
        if typed in surnames:
            return True
        if typed.isascii():
            is_capital = all(self._typed[each.start].isupper() for each in self._tokens[start:end])
            return is_capital and self._known.isdisjoint(range(start, end))
        length = 2 if typed[:2] in surnames else 1
        is_named = typed[:length] in surnames or typed[:length] in self._roster.beginning
        is_han_name = all(map(is_han, typed)) and len(typed) <= length + 2 and "的" not in typed
        # 找高个医生 and 何时医生 begin with a surname too.
        is_unread = end - start > 2 or self._known.isdisjoint(range(start, end))
        is_own = start not in self._known and is_unread
        return is_named and is_han_name and is_own and not self._is_medical(start, end)

    def _is_time(self, start: int, end: int) -> bool:
        return self._timed.issuperset(range(start, end))

    def _is_medical(self, start: int, end: int) -> bool:
        """Whether a symptom, a drug or a part of the body overlaps these tokens."""
        before = self._text(start - 2, start)
        text = before + self._text(start, end + 2)
        own = range(len(before), len(before) + len(self._text(start, end)))
        spans = find_mentions(text, self._vocabulary.triage.terms).spans
        return any(b - a > 1 and a < own.stop and own.start < b for a, b in spans)

    def _is_title(self, word: Found[Word]) -> bool:
        is_courtesy = _COURTESY.fullmatch(self._text(word.start, word.end))
        return word.meaning is Cue.DOCTOR or bool(is_courtesy)

    def _is_free(self, start: int, end: int) -> bool:
        is_within = start >= 0 and end <= len(self._tokens)
        return is_within and self._taken.isdisjoint(range(start, end))

    def _is_edge(self, index: int) -> bool:
        is_outside = not 0 <= index < len(self._tokens)
        return is_outside or index in self._known or not self._tokens[index].text.isalpha()

    def _text(self, start: int, end: int) -> str:
        return "".join(self._texts[max(start, 0) : end])

    def _sound(self, start: int, end: int) -> str:
        return heard(self._texts[start:end])


def _mention(doctors: tuple[str, ...], start: int, end: int, is_whole: bool = True) -> Found[Word]:
    return Found(Value(Field.DOCTOR, doctors, is_partial=not is_whole), start, end)


def _is_about_doctor(word: Found[Word]) -> bool:
    return word.meaning in (Topic.ASK_EXPERTISE, Topic.ASK_SEX, Topic.ASK_SCHEDULE)


def _is_clinic(word: Found[Word]) -> bool:
    return isinstance(word.meaning, Value) and word.meaning.field is Field.DEPARTMENT
