"""Times in Chinese and English: rule tables turn words into parts, and one step combines them."""

from frontdesk_language.times.combine import Reason, Resolution
from frontdesk_language.times.parts import Parts, carried_over
from frontdesk_language.times.repeats import Repeat, next_occurrence
from frontdesk_language.times.resolver import reschedule, resolve, resolve_each
from frontdesk_language.times.visit import VisitDays, visit_days

__all__ = [
    "Parts",
    "Reason",
    "Repeat",
    "Resolution",
    "VisitDays",
    "carried_over",
    "next_occurrence",
    "reschedule",
    "resolve",
    "resolve_each",
    "visit_days",
]
