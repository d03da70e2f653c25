"""Finds one hospital's clinics and campuses in a sentence."""

from dataclasses import replace
from functools import lru_cache

from frontdesk_language.phrases import Found, Phrases, Token, scan
from frontdesk_language.spelling import Spelling
from frontdesk_language.text import normalise

from .clinics import ClinicMap
from .places import indexes
from .terms import SAY_NOTHING, Cue, Field, Value, Word
from .vocabulary import Vocabulary


@lru_cache(maxsize=32)
def spelling_of(vocabulary: Vocabulary, clinics: ClinicMap | None) -> Spelling:
    known = [*vocabulary.english_names, *(clinics.names if clinics else ())]
    # 女儿可以 and 皮肤可能 sound as if they held a department, and are right as they are.
    stems = [name[:-1] for name in known if name[-1:] == "科"]
    look_alikes = [stem + ke + end for stem in stems for ke in "科可" for end in "以能是"]
    spelling = Spelling([*known, *look_alikes])
    # So are 康复科 and 耳科, which sound like 妇科 and 儿科.
    others = (name for name in (clinics.spoken if clinics else ()) if name.endswith("科"))
    return Spelling([*known, *look_alikes, *(n for n in others if spelling.correct(n) != n)])


@lru_cache(maxsize=32)
def proper_names(campuses: tuple[str, ...], clinics: ClinicMap | None) -> Phrases[Word]:
    phrases: Phrases[Word] = Phrases()
    for said, department in clinics.spoken.items() if clinics else ():
        phrases.add(said, Value(Field.DEPARTMENT, (department,)))
    for campus in campuses:
        for said in _campus_forms(normalise(campus)):
            phrases.add(said, Value(Field.CAMPUS, (campus,)))
    return phrases


_CAMPUSES_IN_ENGLISH = {"东": "east", "西": "west", "南": "south", "北": "north", "新": "new"}
_CAMPUSES_IN_ENGLISH |= {"老": "old", "总": "main", "本": "main", "主": "main", "分": "branch"}


def _campus_forms(name: str) -> list[str]:
    """东院区 is also called 东院, 东区 and "east campus"."""
    stem = name.removesuffix("区").removesuffix("院").removesuffix(" campus") or name
    forms = [name, f"{stem}院", f"{stem}区", f"{stem}院区"]
    if len(stem) > 1:
        forms.append(stem)
    if english := _CAMPUSES_IN_ENGLISH.get(stem[:1]):
        forms += [f"{english} campus", f"{english} site"]
    return forms


def framed_departments(
    tokens: list[Token], words: list[Found[Word]], vocabulary: Vocabulary
) -> list[Found[Word]]:
    """Departments asked for by their subject: 看牙, 皮肤的号, "heart doctor"."""
    subjects = scan(tokens, vocabulary.subjects)
    if not subjects:
        return []
    frames = scan(tokens, vocabulary.frames)
    starts = {frame.end for frame in frames if frame.meaning == "before"}
    ends = {frame.start for frame in frames if frame.meaning == "after"}
    named = set(indexes(word for word in words if isinstance(word.meaning, Value)))
    return [
        Found(Value(Field.DEPARTMENT, (subject.meaning,), implied=True), subject.start, subject.end)
        for subject in subjects
        if (subject.start in starts or subject.end in ends) and subject.start not in named
    ]


def short_forms(
    tokens: list[Token], words: list[Found[Word]], clinics: ClinicMap
) -> list[Found[Word]]:
    """心外 and 挂康复, but not 担心外面 or 术后康复."""
    known = set(indexes(words))
    firm = set(indexes(w for w in words if w.meaning not in SAY_NOTHING and not _is_implied(w)))
    asking = {word.end for word in words if word.meaning is Cue.BOOK}

    def is_edge(index: int) -> bool:
        return index in known or not (0 <= index < len(tokens) and tokens[index].text.isalpha())

    def is_name(form: Found[tuple[str, bool]]) -> bool:
        if form.meaning[1]:
            # 看头痛 is a complaint, which only suggests.
            return (
                form.start in asking and tokens[form.start - 1].text == "挂" and is_edge(form.end)
            )
        after = "".join(token.text for token in tokens[form.end : form.end + 2])
        is_apart = is_edge(form.start - 1) and is_edge(form.end)
        is_asked_for = (form.start in asking and is_edge(form.end)) or after in ("的号", "有号")
        return is_asked_for or (is_apart and tokens[form.end - 1].text in "内外")

    return [
        Found(Value(Field.DEPARTMENT, (form.meaning[0],)), form.start, form.end)
        for form in scan(tokens, clinics.short_forms)
        if firm.isdisjoint(indexes([form])) and is_name(form)
        if not any(_is_implied(w) and w.start <= form.start and form.end <= w.end for w in words)
    ]


def _is_implied(word: Found[Word]) -> bool:
    return isinstance(word.meaning, Value) and word.meaning.implied


def as_named_here(word: Found[Word], tokens: list[Token], clinics: ClinicMap) -> Found[Word]:
    """A department under the hospital's own name, where it can mean only one clinic."""
    if not (isinstance(value := word.meaning, Value) and value.field is Field.DEPARTMENT):
        return word
    name = value.options[0]
    if value.implied:
        name = clinics.narrowed(name, tokens[word.start : word.end])
    return Found(replace(value, options=(clinics.own_name(name),)), word.start, word.end)
