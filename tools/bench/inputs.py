"""A made-up hospital of any size: its clinics, its guide and its waiting list."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice, product
from pathlib import Path

import asyncpg

from bench.options import Options
from bench.stacks import MANY_REQUESTS
from frontdesk_commands.waitlist.entries import entries as waiting_list
from frontdesk_events.waitlist import Entry
from frontdesk_guide.sheet import SAMPLE
from frontdesk_registration.store import entries as copy_of_list
from frontdesk_sandbox.sheets import load_hospital
from tests.support.stack import Stack

SPECIALTIES = (
    *("呼吸内科", "消化内科", "心血管内科", "神经内科", "肾内科", "内分泌科", "血液科"),
    *("风湿免疫科", "感染科", "肿瘤科", "普外科", "骨科", "泌尿外科", "胸外科", "神经外科"),
    *("肛肠科", "眼科", "耳鼻喉科", "口腔科", "皮肤科", "中医科", "康复科", "疼痛科", "营养科"),
    "老年科",
)
SURNAMES, GIVEN = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑", "文建志晓海秀国永春丽明华平芳军"
TESTS = (
    *("血常规", "尿常规", "心电图", "彩超", "胃镜", "肠镜", "核磁共振", "骨密度", "肺功能"),
    *("脑电图", "过敏原", "糖耐量", "病理切片", "动态血压", "眼底照相", "听力测试", "肌电图"),
    *("穿刺活检", "雾化治疗", "针灸推拿"),
)
QUESTIONS = (
    *("{}的{}在哪里做？", "{}的{}多少钱？", "{}的{}要提前预约吗？", "{}的{}多久出结果？"),
    *("{}的{}前要注意什么？", "{}的{}周末能做吗？", "{}的{}医保能报销吗？", "{}的{}要做多久？"),
    *("{}的{}需要家属陪同吗？", "{}的{}怎么改时间？"),
)


@dataclass(frozen=True)
class Size:
    clinics: int
    guide_entries: int
    notes: int
    waiting: int
    turns: int
    characters: int
    lines: int

    def scaled(self, options: Options) -> "Size":
        pairs = zip(astuple(self), astuple(SMALL), strict=True)
        return Size(*(max(options.count(own), least) for own, least in pairs))


SMALL = Size(clinics=10, guide_entries=150, notes=5, waiting=10, turns=2, characters=16, lines=1)
LARGE = Size(
    clinics=500,
    guide_entries=5000,
    notes=5000,
    waiting=10_000,
    turns=300,
    characters=1900,
    lines=1000,
)


def doctor(number: int) -> str:
    name, surname = divmod(number, len(SURNAMES))
    first, second = divmod(name, len(GIVEN))
    return SURNAMES[surname] + GIVEN[first] + GIVEN[second]


def write_hospital(folder: Path, size: Size) -> str:
    """Writes the sheets, and returns the configuration that uses the guide among them."""
    wards = ("", *(f"第{number}诊区" for number in range(2, size.clinics)))
    names = [name + ward for ward, name in islice(product(wards, SPECIALTIES), size.clinics)]
    posts = [(name, doctor(2 * n + half), half) for n, name in enumerate(names) for half in (0, 1)]
    sheets = folder / "sheets"
    sheets.mkdir()
    _write(sheets / "departments.csv", ["科室名称"], ([name] for name in names))
    _write(
        sheets / "doctors.csv",
        ["姓名", "科室", "职称"],
        ([who, name, ("主任医师", "主治医师")[half]] for name, who, half in posts),
    )
    _write(
        sheets / "timetable.csv",
        ["科室", "医生", "星期", "时间", "号源数", "挂号费"],
        ([name, who, "每天", ("上午", "下午")[half], "400", "20"] for name, who, half in posts),
    )
    with SAMPLE.open(encoding="utf-8-sig", newline="") as file:
        headings, *sample = csv.reader(file)
    made_up = (
        [f"M{n:05d}", form.format(name, test), f"请到{name}护士站第{n}号窗口咨询{test}。", ""]
        for n, (name, test, form) in enumerate(product(SPECIALTIES, TESTS, QUESTIONS))
    )
    _write(folder / "guide.csv", headings, [*sample, *made_up][: size.guide_entries])
    return f"""[tenants.demo]
guide = {json.dumps(str(folder / "guide.csv"))}
booking.offer_hours = [0, 24]
partners.local = {{ key_envs = ["FRONTDESK_PARTNER_KEY"], roles = ["patient", "staff", "ops"] }}
{MANY_REQUESTS}"""


async def fill_waiting_list(stack: Stack, folder: Path, count: int) -> None:
    """Copies of the one real entry. Half stand in its line. The rest wait, over every clinic and
    twelve days, for a night hour, so that they are polled for and never served."""
    departments = load_hospital(folder / "sheets").directory.departments
    database, now = await asyncpg.connect(stack.admin_database_url), datetime.now(UTC)
    real = Entry.model_validate_json(await database.fetchval("SELECT body FROM commands.waitlist"))
    tonight = now.astimezone(real.wish.starts.tzinfo).replace(hour=22, minute=0, second=0)

    def copy(number: int) -> Entry:
        name, wish = f"waiting-{number}", real.wish
        if number % 2:
            day, department = divmod(number // 2, len(departments))
            starts = tonight + timedelta(1 + day % 12)
            wish = wish.but(
                department_id=departments[department].department_id,
                starts=starts,
                ends=starts + timedelta(hours=1),
            )
        owner = real.owner.model_validate({**real.owner.model_dump(), "user": name})
        return real.but(entry_id=name, owner=owner, patient_binding_id=name, wish=wish)

    copies = [copy(number) for number in range(count)]
    for rows in (waiting_list, copy_of_list):
        values = (
            rows.ordered(rows.columns(each, now) | {"version": 1, "body": each.to_json().decode()})
            for each in copies
        )
        await database.execute(rows.append.sql(1), *zip(*values, strict=True))
    await database.execute("ANALYZE commands.waitlist, registration.waitlist")
    await database.close()


def _write(path: Path, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([headings, *rows])
