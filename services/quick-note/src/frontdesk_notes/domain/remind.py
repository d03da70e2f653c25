"""Raise a note's reminder when its timer fires."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import AwareDatetime

from frontdesk_events import topics
from frontdesk_events.base import Event
from frontdesk_events.replies import NoticeRaised
from frontdesk_notes.domain.note import StoredNote
from frontdesk_notes.domain.series import reminder_after
from frontdesk_notes.wording import Wording

STILL_USEFUL = timedelta(hours=2)
# As after restoring a dump. The note stays open, and a repeating one moves to its next time.
LONG_PAST = timedelta(hours=6)


class ReminderDue(Event):
    TOPIC = topics.QUICK_NOTE

    note_id: str
    due: AwareDatetime

    @property
    def key(self) -> str:
        return self.note_id


def remind(
    note: StoredNote, due: datetime, say: Wording, course: Sequence[StoredNote] = ()
) -> tuple[StoredNote, NoticeRaised | None] | None:
    """None for a stale or repeated timer: every write sets a timer, and none is cancelled."""
    if note.reminder != due:
        return None
    content, now = note.content, say.now
    reminded = note.but(reminded_for=due)
    following = (
        reminder_after(content, max(now, due).astimezone(now.tzinfo)) if content.repeat else None
    )
    if following:
        content = content.but(
            due=following, skipped=tuple(at for at in content.skipped if at > now)
        )
        reminded = reminded.but(content=content, version=note.version + 1, updated_at=now)
    if now > due + content.lead + LONG_PAST:
        return reminded, None
    # With a lead time, or after an outage, "it is time" would be untrue.
    is_now = abs((now - due - content.lead).total_seconds()) < 60
    key, when = "reminder" if is_now else "reminder_for", say.moment(due + content.lead)
    text = say(key, title=content.title, when=when)
    later = [other.reminder for other in course if other.reminder and other.reminder > due]
    if content.repeat and not (following or later):
        text += say("last_reminder")
    # Counted from its own time, however late the timer ran, and never into the next dose.
    ends = due + max(content.lead, STILL_USEFUL), following, *later
    return reminded, NoticeRaised(
        owner=note.owner,
        kind="REMINDER",
        text=text,
        note_id=note.note_id,
        expires_at=min(filter(None, ends)),
    )
