"""Plain values for unit tests."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from frontdesk_events.base import new_id
from frontdesk_events.identity import Owner, Patient, Scene
from frontdesk_events.turns import Turn
from frontdesk_events.visits import Doctor, Slot

NOON = datetime(2027, 3, 1, 12, tzinfo=ZoneInfo("Asia/Shanghai"))
OWNER = Owner(tenant="demo", project="default", partner="local", user="u1", device="d1")
PATIENT = Patient(id="p1", label="妈妈")
SLOT = Slot(
    slot_id="s1",
    department_id="respiratory",
    department="呼吸科",
    doctor=Doctor(doctor_id="d1", name="张明", title="主任医师"),
    starts_at=NOON + timedelta(days=1),
    fee_yuan="50.00",
    remaining=3,
)


def after(seconds):
    return NOON + timedelta(seconds=seconds)


def a_turn(**changes):
    return Turn(
        turn_id=new_id("turn"),
        conversation_id="c1",
        owner=OWNER,
        patients=(PATIENT,),
        scene_name="web",
        scene=Scene(),
        language="zh",
        now=NOON,
        text="你好",
    ).but(**changes)
