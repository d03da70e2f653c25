"""The hospital's slots in the words that a patient should hear, made apart from the desk's own."""

from datetime import date, datetime

from frontdesk_events.visits import Slot
from frontdesk_sandbox.domain.demo import DEMO

WEEKDAYS = "一二三四五六日"


def slot_of(slot_id: str) -> Slot:
    if not (slot := DEMO.find(slot_id)):
        raise LookupError(f"the hospital has no slot {slot_id}")
    return slot


def day_words(day: date) -> str:
    return f"{day.month}月{day.day}日（周{WEEKDAYS[day.weekday()]}）"


def when_words(moment: datetime) -> str:
    return f"{day_words(moment.date())}{moment:%H:%M}"


def words_of(slot_id: str) -> dict[str, str]:
    slot = slot_of(slot_id)
    return {
        "when": when_words(slot.starts_at),
        "department": slot.department,
        "doctor": f"{slot.doctor.name} {slot.doctor.title}",
        "campus": str(slot.campus),
        "fee": str(slot.fee_yuan).removesuffix(".00"),
    }
