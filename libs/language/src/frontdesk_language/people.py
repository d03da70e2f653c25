"""Whom a request is for: 给我孙子挂, "for my son", 我自己, or the words of a patient's label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from frontdesk_events.identity import Relation, Sex
from frontdesk_events.turns import Turn
from frontdesk_language.data_files import Data, read_toml
from frontdesk_language.phrases import Found, Phrases, Token, scan, tokenise

_Role = Literal["for", "before_bystander", "after_bystander", "me", "mine"]
_Relations = frozenset[str]

_SELF = frozenset({"self"})
_YOUNG = "young"
_ADULT_AGE = 18
_BARE_SELF = frozenset({"我", "是我", "就是我", "给我", "我看", "me", "forme", "itsme"})
_POSSESSIVES = frozenset({"我", "的", "家", "们", "my", "our", "the"})
_LABEL_PART = re.compile(r"[^\W\d_]{2,}")


class _File(Data):
    kinship: Mapping[str, str]
    stated: Mapping[Relation, str]
    never: Mapping[Sex, str]
    role: Mapping[_Role, str]


@dataclass(frozen=True, slots=True)
class Member:
    """One of a token's patients."""

    label: str
    relation: Relation | None = None
    age: int | None = None
    sex: Sex | None = None
    full_label: str | None = None
    """If `label` is masked."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, self.full_label) if self.full_label else (self.label,)


Members = tuple[Member, ...]


def members_of(turn: Turn) -> Members:
    full_labels = turn.full_labels or (None,) * len(turn.patients)
    return tuple(
        Member(patient.label, patient.relation, patient.age, patient.sex, full_label)
        for patient, full_label in zip(turn.patients, full_labels, strict=True)
    )


@dataclass(frozen=True, slots=True)
class Person:
    labels: tuple[int, ...]
    """Indexes of the labels that fit. None fit when that person is not among them."""
    is_self: bool = False
    """The speaker, who may well be behind a label that is only a name."""
    is_bystander: bool = False
    """Only takes part, as in 我妈说 and 接儿子."""
    is_served: bool = False
    """Marked as the one it is for, as by 给 or "for"."""


class People:
    def __init__(self) -> None:
        file = read_toml(_File, [Path(__file__).with_suffix(".toml")])
        self._kinship, self._roles = Phrases[_Relations](), Phrases[_Role]()
        self.add_kinship(file.kinship)
        self._stated = {name: frozenset(meant.split()) for name, meant in file.stated.items()}
        self._never = {sex: frozenset(ruled_out.split()) for sex, ruled_out in file.never.items()}
        for role, listing in file.role.items():
            self._roles.add_all(listing, role)

    def add_kinship(self, table: Mapping[str, str]) -> None:
        """A key lists, with spaces between them, the relations that its phrases may mean."""
        for relations, listing in table.items():
            self._kinship.add_all(listing, frozenset(relations.split()))

    def find(self, tokens: Sequence[Token], members: Members) -> list[Found[Person]]:
        """Everybody who is mentioned, in order."""
        words = _words(tokens)
        if "".join(words) in _BARE_SELF or (words[-2:] == ["是", "我"] and words[-3] != "不"):
            me = max(index for index, token in enumerate(tokens) if token.text in ("我", "me"))
            return [Found(self._myself(members), me, me + 1)]
        mentions: list[Found[tuple[int, ...] | _Relations]]
        mentions = scan(tokens, _label_phrases(members), self._kinship)
        if not mentions:
            return []
        roles = scan(tokens, self._roles)
        before = {role.end: role.meaning for role in roles}
        after = {role.start: role.meaning for role in roles}
        people = []
        for mention in mentions:
            if not (said := mention.meaning):
                continue
            start = mention.start
            while start and start not in before and tokens[start - 1].text in _POSSESSIVES:
                start -= 1
            is_served = "for" in (before.get(start), after.get(start))
            takes_part = before.get(start) == "before_bystander"
            takes_part |= after.get(mention.end) == "after_bystander" and not is_served
            if said == _SELF:
                person = self._myself(members)
            else:
                person = Person(said if isinstance(said, tuple) else self._fitting(said, members))
            person = replace(person, is_bystander=takes_part, is_served=is_served)
            people.append(Found(person, mention.start, mention.end))
        myself = replace(self._myself(members), is_served=True)
        if people and all(person.meaning.is_bystander for person in people):
            people += (Found(myself, r.start + 1, r.start + 2) for r in roles if r.meaning == "me")
        elif people and not any(person.meaning.is_served for person in people):
            mine = (r for r in roles if r.meaning == "mine" and r.start >= mentions[-1].end)
            people += (Found(myself, r.start, r.start + 1) for r in mine if _opens(tokens, r))
        return sorted(people, key=lambda person: person.start)

    def names_served(self, tokens: Sequence[Token], members: Members) -> list[Found[Person]]:
        """Whole names after 给 or "for". 周一诺 and April there are no day, and no doctor."""
        served = [person for person in self.find(tokens, members) if person.meaning.is_served]
        if not served:
            return []
        names = (name for member in members for name in member.names)
        whole = {tuple(_words(tokenise(name))) for name in names if not self.relations_in(name)}
        return [each for each in served if tuple(_words(tokens[each.start : each.end])) in whole]

    def relations_in(self, label: str) -> _Relations:
        if label.lower() in _BARE_SELF:
            return _SELF
        return frozenset().union(*(item.meaning for item in self.kin_words(tokenise(label))))

    def kin_words(self, tokens: Sequence[Token]) -> list[Found[_Relations]]:
        return scan(tokens, self._kinship)

    def _myself(self, members: Members) -> Person:
        """Failing a patient who is the user, any whom the token does not call somebody else."""
        fitting = self._fitting(_SELF, members)
        if not fitting and any(member.relation for member in members):
            fitting = tuple(index for index, member in enumerate(members) if not member.relation)
            return Person(fitting, is_self=bool(fitting))
        return Person(fitting, is_self=True)

    def _fitting(self, said: _Relations, members: Members) -> tuple[int, ...]:
        """A label that says just this, or a stated relation that allows it, comes first."""
        close: list[int] = []
        loose: list[int] = []
        for index, member in enumerate(members):
            may_be = self._may_be(member)
            is_too_old = _YOUNG in said and (member.age or 0) >= _ADULT_AGE
            if may_be & said and not is_too_old:
                (close if member.relation or may_be <= said else loose).append(index)
        return tuple(close or loose)

    def _may_be(self, member: Member) -> _Relations:
        relations = self.relations_in(member.names[-1]) - {_YOUNG}
        if member.relation:
            # The label may narrow it, as 外婆 does, or only seem to, as 王小妹 does.
            stated = self._stated[member.relation]
            relations = relations & stated or stated
        elif not relations and member.age is not None and member.age < _ADULT_AGE:
            relations = self._stated["child"] | self._stated["grandchild"]
        return relations - self._never[member.sex] if member.sex else relations


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens if token.text.isalnum()]


def _opens(tokens: Sequence[Token], found: Found[_Role]) -> bool:
    """Whether it begins a clause, as it does not in 他是我的家属."""
    return not tokens[found.start - 1].text.isalnum() or tokens[found.start - 1].text == "把"


@lru_cache(maxsize=256)
def _label_phrases(members: Members) -> Phrases[tuple[int, ...]]:
    """A label is named by the whole of it, a word in it, or a Chinese given name."""
    owners: dict[str, list[int]] = {}
    for index, member in enumerate(members):
        label = member.names[-1]
        parts = {label, *_LABEL_PART.findall(label)}
        parts |= {part[-2:] for part in parts if len(part) > 2 and not part.isascii()}
        for part in {part.lower() for part in (*parts, member.label)}:
            owners.setdefault(part, []).append(index)
    phrases = Phrases[tuple[int, ...]]()
    for part, indexes in owners.items():
        if part not in _POSSESSIVES | _BARE_SELF:
            phrases.add(part, tuple(indexes))
    return phrases
