"""An edit by a user who has more notes than are searched."""

from types import SimpleNamespace

from frontdesk_notes import lookup, store
from frontdesk_notes.domain import targets
from frontdesk_notes.domain.requests import Edit, EditNotes
from frontdesk_notes.understanding.which import Which, fit
from tests.support.builders import a_turn
from tests.support.note_desk import Desk


async def test_only_the_likeliest_are_compared_and_the_find_is_not_certain(monkeypatch):
    meant, other = (Desk().say(f"提醒我明天9点{each}").written[0] for each in ("交房租", "浇花"))
    compared = []

    async def select(*_):
        return [meant, *(other.but(note_id=f"n{n}") for n in range(store.MAX_SEARCHED))]

    monkeypatch.setattr(targets, "fit", lambda *pair: compared.append(pair) or fit(*pair))
    request = EditNotes(edit=Edit(kind="delete"), which=Which("房租"))

    found = await lookup.find_targets(SimpleNamespace(select=select), a_turn(), request, None)

    assert (found.notes, found.certain) == ([meant], False)
    assert len(compared) < store.MAX_SEARCHED / 5
