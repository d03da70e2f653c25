"""The tenants of a fault run, and what its flows share."""

import random
from dataclasses import dataclass, field

import aiohttp

from chaos.device import Device
from chaos.findings import Findings
from chaos.hospital import Hospital
from chaos.transcript import ERASABLE, MARKER_LETTERS, Person
from tests.support.stack import Stack
from tests.support.terminal import Terminal

# Each with its share of the patients. Only the first one's partner gets a notice's words.
TENANTS = {"demo": 6, "other": 3, "hanging-model": 1}
GETS_NOTICE_TEXT = "demo"

_TENANT = """
[tenants.{name}.partners.local]
key_envs = ["FRONTDESK_PARTNER_KEY"]
roles = ["patient", "staff"]
notice_url = "{outsiders}/notices/{name}"
notice_text = {text}
[tenants.{name}.booking]
hold_seconds = {soon}
offer_hours = [0, 24]
waitlist_poll_seconds = 1
"""
_HANGING_ENGINE = """
[tenants.hanging-model.engine]
kind = "openai"
url = "{outsiders}/model/v1"
model = "never-answers"
"""


def configuration(outsiders: str, soon: int) -> str:
    tenants = (
        _TENANT.format(
            name=name, outsiders=outsiders, soon=soon, text=str(name == GETS_NOTICE_TEXT).lower()
        )
        for name in TENANTS
    )
    return "".join(tenants) + _HANGING_ENGINE.format(outsiders=outsiders)


@dataclass
class World:
    stack: Stack
    http: aiohttp.ClientSession
    gateways: list[str]
    hospital: Hospital
    findings: Findings
    # How many seconds reminders and abandoned holds take to fall due.
    soon: int
    people: list[Person] = field(default_factory=list)

    @property
    def turns(self) -> int:
        return sum(len(person.exchanges) for person in self.people)

    def device(self, person: Person, gateway: str | None = None, **claims: object) -> Device:
        if person.is_guest:
            claims = {"guest": True, "scene": "kiosk"} | claims
        else:
            claims = {"patients": [f"{person.acts_for or person.patient}={person.marker}"]} | claims
        terminal = Terminal(self.http, self.stack, person.user, tenant=person.tenant, **claims)
        return Device(person, terminal, [gateway] if gateway else self.gateways, self.findings)


@dataclass
class Visit:
    """One run of one flow, with luck of its own."""

    world: World
    flow: str
    luck: random.Random
    first: Person | None = None

    def person(
        self, tenant: str | None = None, user: str | None = None, *, erasable: bool = False
    ) -> Person:
        tenant = tenant or self.luck.choices(list(TENANTS), list(TENANTS.values()))[0]
        start = ERASABLE if erasable else "zqk"
        marker = start + "".join(self.luck.choices(MARKER_LETTERS, k=8))
        person = Person(self.flow, tenant, user or f"u{len(self.world.people)}", marker)
        self.world.people.append(person)
        self.first = self.first or person
        return person

    def arrive(self) -> Device:
        return self.world.device(self.person())

    def staff(self, tenant: str) -> Device:
        """Not among the patients, because staff may see their tenant's markers."""
        return self.world.device(Person("staff", tenant, "clerk", "clerk"), role="staff")
