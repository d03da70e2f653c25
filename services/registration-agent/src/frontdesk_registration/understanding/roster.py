"""A hospital's doctors under every form of their names."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from frontdesk_language.phrases import Phrases, tokenise
from frontdesk_language.spelling import sound_of, sounds_of
from frontdesk_language.text import is_han

# Sounds that dialects and dictation confuse.
_SLURRED = re.compile(r"(?<=[zcs])h|(?<=[aei]n)g")


class Roster:
    def __init__(self, doctors: Sequence[str]) -> None:
        self.written: Phrases[str] = Phrases()
        self.whole: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.beginning: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.given: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.sound: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.given_sound: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for doctor in doctors:
            # A hospital tells namesakes apart as 王伟(大) and 王伟(小).
            bare = re.split(r"[(（]|(?<=[一-鿿])[A-Za-z0-9]", doctor)[0] or doctor
            for form in dict.fromkeys((doctor, bare)):
                parts = [token.text for token in tokenise(form)]
                self.written.add(form, "".join(parts))
                self.whole["".join(parts)] += (doctor,)
            self._add_parts(doctor, parts)
        self._sounds = sorted(self.sound)

    def begins_a_name(self, sound: str) -> bool:
        place = bisect_left(self._sounds, sound)
        return place < len(self._sounds) and self._sounds[place].startswith(sound)

    def _add_parts(self, doctor: str, parts: Sequence[str]) -> None:
        if not (parts and all(map(is_han, parts))):
            for part in dict.fromkeys(parts):
                self.beginning[part] += (doctor,)
            return
        for length in range(1, len(parts)):
            self.beginning["".join(parts[:length])] += (doctor,)
        given = [sound_of(part) for part in parts[1:]]
        # A surname may have a reading of its own, and in English may come last.
        orders = (
            order for each in sounds_of(parts[0]) for order in ([each, *given], [*given, each])
        )
        for sound in {_slurred("".join(order)) for order in orders}:
            self.sound[sound] += (doctor,)
        if len(parts) > 2:
            self.given["".join(parts[-2:])] += (doctor,)
            self.given_sound[heard(parts[-2:])] += (doctor,)


@lru_cache(maxsize=32)
def roster_of(doctors: tuple[str, ...]) -> Roster:
    return Roster(doctors)


def heard(parts: Sequence[str]) -> str:
    return _slurred("".join(map(sound_of, parts)))


def _slurred(sound: str) -> str:
    return _SLURRED.sub("", sound)
