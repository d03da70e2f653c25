"""One tenant's hospital and dictionaries, and the reading of a sentence with them."""

from collections import ChainMap
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from frontdesk_events.base import Language
from frontdesk_events.turns import Turn
from frontdesk_hospital.abilities import LACKS, Lack
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_language import answers
from frontdesk_language.people import members_of
from frontdesk_llm.engines import Engines
from frontdesk_registration import understanding
from frontdesk_registration.domain.catalogue import Catalogue
from frontdesk_registration.shared_reads import SharedReads
from frontdesk_registration.understanding import Names, Reading, Vocabulary
from frontdesk_registration.wording import Wording
from frontdesk_service.long_text import read_aside
from frontdesk_service.tenants import Tenant


@dataclass
class Desk:
    tenant: Tenant
    hospital: SharedReads
    vocabulary: Vocabulary
    engines: Engines
    _catalogue: Catalogue | None = None
    _english_names: dict[str, str] = field(default_factory=dict)
    """Updated in place, because a turn has its wording before it reads the directory."""

    @classmethod
    def open(cls, tenant: Tenant, engines: Engines) -> "Desk":
        hospital = SharedReads(open_reader(tenant.hospital, tenant.timezone))
        vocabulary = understanding.load(tenant.language_folder("registration"))
        return cls(tenant, hospital, vocabulary, engines)

    @property
    def has_extra_slots(self) -> bool:
        return Lack.EXTRA_SLOTS not in LACKS[self.tenant.hospital.adapter]

    def wording(self, language: Language, now: datetime, *, voice: bool = False) -> Wording:
        staffed_desk = self.tenant.help_desk[language]
        english = ChainMap(self._english_names, self.vocabulary.english_names)
        return Wording(language, now, staffed_desk, english, voice)

    async def catalogue(self) -> Catalogue:
        directory = await self.hospital.directory()
        if self._catalogue is None or self._catalogue.directory != directory:
            self._catalogue = Catalogue(directory, self.vocabulary)
            self._english_names.clear()
            self._english_names.update(self._catalogue.english_names)
        # Until the next fetch, the comparison above is then of one object with itself.
        self._catalogue.directory = directory
        return self._catalogue

    async def read(
        self, turn: Turn, asked: answers.Topic, patient_id: str | None = None
    ) -> Reading:
        """Read the turn's act with the hospital's names and the token's patients."""
        try:
            catalogue: Catalogue | None = await self.catalogue()
        except HospitalUnavailable:
            # 算了 and 确认 must still be understood.
            catalogue = self._catalogue
        ages = [each.age for each in turn.patients if patient_id in (None, each.id)]
        names = replace(
            catalogue.names if catalogue else Names(),
            patients=members_of(turn),
            patient_age=ages[0] if len(ages) == 1 else None,
        )
        assert turn.act is not None
        read = partial(understanding.read, turn.act, turn.now, self.vocabulary, names, asked)
        return await read_aside(turn.text, read)


Desks = dict[str, Desk]
