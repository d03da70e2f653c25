"""Reads each answer and notice as a patient would, and compares every claim with the ledger.

A reader takes the sentences that match its pattern. Words left over that look like a claim are a
violation too, so a change of wording cannot blind the checker.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial

from chaos.checks import notes
from chaos.checks.case import Case, Stay, Told, moment
from chaos.checks.timetable import day_words, slot_of, when_words, words_of
from chaos.findings import Claim
from chaos.transcript import Json
from frontdesk_events.visits import short_number
from frontdesk_sandbox.domain.timetable import ZONE

Said = dict[str, str]
Reader = Callable[[Case, Told, Said], None]

_DAY = r"\d+月\d+日（周.）"
_PARTS = {
    "day": _DAY,
    **dict.fromkeys(("when", "previous", "until"), _DAY + r"\d\d:\d\d"),
    **dict.fromkeys(("department", "campus", "room"), r"\w+"),
    "who": r"[a-z]+",
    "doctor": r"\w+ \w+",
    "fee": r"[\d.]+",
    **dict.fromkeys(("number", "place", "position"), r"\d+"),
}
_SLOT = "{when} {department} {doctor}，{campus}"
_VISIT = "{who}，" + _SLOT
_TICKET = "预约号 {number}，地点 {room}(?:，排队号 {place})?"
_RECEIPT = f"挂号费：{{fee}}元，到院支付。(?:\n{_TICKET}。)?"
_LOOKS_LIKE_A_CLAIM = re.compile(
    r"\d:\d\d|\d元|预约号|成功|已(?:退|记下|改|删除|完成|加入|登记|批准|释放|提交)|没有(?:挂上|办(?!完))"
)
_DONE = {
    "book": Claim.BOOKED,
    "reschedule": Claim.MOVED,
    "cancel": Claim.CANCELLED,
    "extra": Claim.EXTRA,
}


def read_answers(case: Case) -> None:
    for told in (*case.results, *case.notices):
        rest = notes.read_notes(case, told)
        for pattern, reader in _READERS:
            for found in pattern.finditer(rest):
                reader(case, told, {k: v for k, v in found.groupdict().items() if v is not None})
                rest = rest.replace(found[0], "…")
        if _LOOKS_LIKE_A_CLAIM.search(rest):
            case.findings.add("claim that the checker cannot read", case.person, *_quote(told))
        if "待就诊的预约" in told.text:
            _list_is_whole(case, told)


def _quote(told: Told) -> tuple[str, str]:
    return told.where, repr(told.text)


def _is_of(said: Said, slot_id: str) -> bool:
    truth = words_of(slot_id)
    return all(said[part] == truth[part] for part in said.keys() & truth.keys() - {"fee"})


def _describes(case: Case, told: Told, said: Said, slot_id: str) -> None:
    is_right = _is_of(said, slot_id) and said.get("who") in (None, case.person.marker)
    case.compare(Claim.VISIT, is_right, *_quote(told), "is about", slot_id)
    if "fee" in said:
        case.compare(Claim.FEE, said["fee"] == words_of(slot_id)["fee"], *_quote(told), slot_id)


def _command(case: Case, told: Told, said: Said) -> Json | None:
    """The one that a sentence is about, with the sentence compared with its slot."""
    commands = [case.commands[each] for each in told.command_ids if each in case.commands]
    if not commands:
        case.compare(Claim.VISIT, False, *_quote(told), "is about no command")
        return None
    command = max(commands, key=lambda each: _is_of(said, each["slot"]["slotId"]))
    _describes(case, told, said, command["slot"]["slotId"])
    return command


def _rests_on_ruling(case: Case, told: Told, command_id: str, *, done: bool) -> bool:
    """The desk reports what staff ruled. `writes.py` checks that a wrong ruling is corrected."""
    return case.rulings.get(command_id) is done and "更正" not in told.text


def _done(operation: str, case: Case, told: Told, said: Said) -> None:
    if not (command := _command(case, told, said)):
        return
    command_id = command["commandId"]
    case.verdicts[command_id].append((told, True))
    receipt, is_ruled = (
        case.done.get(command_id),
        _rests_on_ruling(case, told, command_id, done=True),
    )
    if is_ruled and "number" in said and "place" not in said:
        # Without the hospital's ticket, the desk gives a number of its own, which staff can find.
        own = short_number(command_id), slot_of(command["slot"]["slotId"]).room
        case.compare(Claim.TICKET, (said.pop("number"), said["room"]) == own, *_quote(told), own)
    if not receipt:
        excused = is_ruled and "number" not in said
        case.compare(_DONE[operation], excused, *_quote(told), command_id, "was not done")
        return
    is_true = receipt["operation"] == operation and _is_of(said, receipt["slotId"])
    case.compare(_DONE[operation], is_true and receipt["at"] <= told.until, *_quote(told), receipt)
    if "fee" in said:
        case.compare(Claim.FEE, float(said["fee"]) == float(receipt["feeYuan"]), *_quote(told))
        stands = any(s.receipt is receipt and s.until >= told.since for s in case.stays)
        case.compare(_DONE[operation], stands, *_quote(told), "had already ended")
    if "previous" in said:
        ended = _stays(case, {"when": said["previous"]})
        case.compare(Claim.MOVED, any(s.until == receipt["at"] for s in ended), *_quote(told))
    if "number" in said:
        _ticket(case, told, said, receipt)


def _ticket(case: Case, told: Told, said: Said, receipt: Json) -> None:
    given = [receipt["ticket"][name] for name in ("bookingNumber", "room", "queueNumber")]
    heard = [said["number"], said["room"], said.get("place")]
    case.compare(Claim.TICKET, heard == given, *_quote(told), "but the hospital gave", given)


def _not_done(case: Case, told: Told, said: Said) -> None:
    if "when" in said:
        command = _command(case, told, said)
        command_ids: Iterable[str] = [command["commandId"]] if command else ()
    else:
        command_ids = told.command_ids
    for command_id in command_ids:
        receipt = case.done.get(command_id)
        is_true = not receipt or _rests_on_ruling(case, told, command_id, done=False)
        case.compare(Claim.NOT_DONE, is_true, *_quote(told), "but the hospital has", receipt)
        case.verdicts[command_id].append((told, False))


def _undecided(status: str, case: Case, told: Told, said: Said) -> None:
    def has_been(command: Json) -> bool:
        return any(step["status"] == status for step in command["trail"])

    if told.exchange and not told.exchange.confirms:
        # A list of visits also names what is undecided in the user's other conversations.
        theirs = (key for key, each in case.commands.items() if has_been(each))
        told = replace(told, command_ids=told.command_ids.union(theirs))
    if command := _command(case, told, said):
        case.compare(Claim.UNDECIDED, has_been(command), *_quote(told), "was never", status)


def _stays(case: Case, said: Said) -> list[Stay]:
    return [stay for stay in case.stays if _is_of(said, stay.receipt["slotId"])]


def _stood(told: Told, stay: Stay) -> bool:
    return stay.since <= told.until and stay.until >= told.since


def _stands(case: Case, told: Told, said: Said) -> None:
    stay = next((stay for stay in _stays(case, said) if _stood(told, stay)), None)
    case.compare(Claim.VISIT_LIST, stay, *_quote(told), "names a visit that did not stand")
    if stay:
        _describes(case, told, said, stay.receipt["slotId"])
    if stay and "number" in said:
        _ticket(case, told, said, stay.receipt)


def _list_is_whole(case: Case, told: Told) -> None:
    missing = [
        stay.receipt["ref"]
        for stay in case.stays
        if stay.since < told.since and stay.until > told.until
        if _SLOT.format(**words_of(stay.receipt["slotId"])) not in told.text
    ]
    # That list says that it is the last one known.
    if "暂时连不上医院系统" not in told.text:
        case.compare(Claim.VISIT_LIST, not missing, *_quote(told), "leaves out", missing)


def _no_longer(case: Case, told: Told, said: Said) -> None:
    has_ended = any(stay.until <= told.until for stay in _stays(case, said))
    case.compare(Claim.NO_LONGER, has_ended, *_quote(told))


def _summary(case: Case, told: Told, said: Said) -> None:
    tap = told.exchange.request.get("interaction", {}) if told.exchange else {}
    if (command := _command(case, told, said)) and "candidateId" in tap:
        chosen = tap["candidateId"] in (command["slot"]["slotId"], command["appointmentId"])
        case.compare(Claim.SUMMARY, chosen, *_quote(told), "after choosing", tap["candidateId"])
    if command and "保留约" in told.text:
        _held(case, told, {"when": said["when"], "department": said["department"]})


def _held(case: Case, told: Told, said: Said) -> Json | None:
    holds = (each for each in case.done.values() if each["operation"] == "hold")
    taken = [each for each in holds if each["at"] <= told.until and _is_of(said, each["slotId"])]
    case.compare(Claim.HELD, taken, *_quote(told), "but the hospital held no such slot")
    return max(taken, key=lambda each: each["at"], default=None)


def _released(case: Case, told: Told, said: Said) -> None:
    releases = (each for each in case.done.values() if each["operation"] == "release")
    case.compare(Claim.HELD, any(each["at"] <= told.until for each in releases), *_quote(told))


def _listed_slot(case: Case, told: Told, said: Said) -> None:
    taps = [action["interaction"] for action in told.data["availableActions"]]
    slot_ids = [tap["candidateId"] for tap in taps if tap["type"] == "SELECT_CANDIDATE"]
    slot_id = slot_ids[int(said["position"]) - 1]
    is_right = _is_of(said, slot_id) and said["fee"] == words_of(slot_id)["fee"]
    case.compare(Claim.SLOT_LIST, is_right, *_quote(told), "line", said["position"], slot_id)


def _offer(case: Case, told: Told, said: Said) -> None:
    if hold := _held(case, told, said):
        _describes(case, told, said, hold["slotId"])
        _held_until(case, told, said)


def _held_until(case: Case, told: Told, said: Said) -> None:
    """The desk's deadline, which the hospital's hold must not fall short of."""
    ends = {
        each["ref"]: moment(each["expiresAt"])
        for each in case.done.values()
        if each["operation"] == "hold"
    }
    deadlines = [
        when_words(deadline)
        for each in case.commands.values()
        if (end := ends.get(each.get("lockId"))) and (deadline := moment(each["expiresAt"])) <= end
    ]
    case.compare(Claim.OFFER, said["until"] in deadlines, *_quote(told), "but held to", deadlines)


def _last_known(case: Case, told: Told, said: Said) -> None:
    minutes = range(int(case.person.exchanges[0].sent // 60), int(told.until // 60) + 1)
    is_true = said["until"] in (when_words(datetime.fromtimestamp(60 * m, ZONE)) for m in minutes)
    case.compare(Claim.VISIT_LIST, is_true, *_quote(told), "is dated outside the patient's stay")


def _entry(status: str | None, case: Case, told: Told, said: Said) -> None:
    found = [
        entry["status"]
        for entry in case.records.entries
        if day_words(moment(entry["wish"]["starts"]).date()) == said["day"]
        and (entry["summary"]["department"], case.person.marker)
        == (said["department"], said["who"])
    ]
    is_true = status in found if status else found
    case.compare(Claim.WAITING, is_true, *_quote(told), "but the entries are", found)
    if status == "LAPSED":
        case.compare(Claim.NOT_DONE, not case.stays, *_quote(told))


_ENTRY = "{who}，{day}上午 {department} 不限医生，不限院区"
_DETAILS = (
    "就诊人：{who}\n科室：{department}（{campus}）\n医生：{doctor}\n时间：{when}\n挂号费：{fee}元"
)
_NOT_DONE = "(?:这个号没有挂上|这次(?:改约|退号|加号)没有办成)"

# In order: a longer sentence comes before any that it contains.
_SENTENCES: dict[str, Reader] = {
    f"加号已批准，挂号成功：{_VISIT}。{_RECEIPT}": partial(_done, "extra"),
    f"挂号成功：{_VISIT}。{_RECEIPT}": partial(_done, "book"),
    f"改约成功：{_VISIT}。原来{{previous}}的号已退。{_RECEIPT}": partial(_done, "reschedule"),
    f"已退号：{_VISIT}。": partial(_done, "cancel"),
    f"{_VISIT}：.*?{_NOT_DONE}": _not_done,
    f"(?:加号已批准，但)?医院系统还没有答复[^（]*（{_VISIT}）": partial(_undecided, "UNKNOWN"),
    f"加号申请已提交：{_VISIT}": partial(_undecided, "AWAITING_APPROVAL"),
    f"(?:不再有效|已经变更或取消)：{_VISIT}": _no_longer,
    _DETAILS: _summary,
    "(?m)^{position}\\. {when} {doctor}，{campus}，{fee}元": _listed_slot,
    f"(?m)^\\d+\\. {_SLOT}(?:，{_TICKET})?": _stands,
    f"要退掉{{who}}在{_SLOT}的预约": _stands,
    "要改的是{when} {department}的预约；改约成功之前": _stands,
    "{who}在{when} {department}的预约仍然有效": _stands,
    "{who}在{when}还有{department}的预约": _stands,
    "您已经挂了{when}的号": _stands,
    "刚才的号已释放": _released,
    f"您候补的号有了：{_VISIT}。为您保留到{{until}}，还没有挂上": _offer,
    f"候补有号了：{_ENTRY}，保留到{{until}}": _held_until,
    "下面是{until}的记录": _last_known,
    f"(?:已加入候补|已登记候补|候补中（还没有挂上）|顺序不变)：{_ENTRY}": partial(_entry, None),
    f"已退出候补：{_ENTRY}": partial(_entry, "LEFT"),
    f"没有及时确认，没有挂上，这次候补已结束：{_ENTRY}": partial(_entry, "LAPSED"),
    f"没有(?:为您)?办理|这次不挂了|{_NOT_DONE}": _not_done,
}
_GROUPS = {name: f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items()}
_READERS = [(re.compile(text.format(**_GROUPS)), reader) for text, reader in _SENTENCES.items()]
