"""Words about notes that ask for no write, though they hold a command's verb."""

import re
from dataclasses import dataclass
from typing import Literal

from frontdesk_language.times.phrases import read_phrases
from frontdesk_notes.understanding.titles import ASKING


@dataclass(frozen=True, slots=True)
class Remark:
    kind: Literal["forbids", "asks_how", "asks_whether"]
    """不要删除买菜, 怎么删除提醒, 记下了吗."""


_EDITS = "(?:删|修?改(?![善变造正天])|取消|撤[销回]|推迟|完成|做完|搞定)"
_EDITS_EN = "(?:delete|remove|cancel|change|move|undo|finish|complete|mark|save)"
_FORBIDS = re.compile(
    r"不删|(?:(?<![分特个性区告识级类])别|(?<!要)不[要用能必想]|不需要|(?<!有)没有?)"
    rf"再?(?:给我|帮我)?(?:把.*)?{_EDITS}(?!的)"
    rf"|\b(?:(?:do|did|have)(?:n'?t| not)|no need to) (?:\w+ to )?{_EDITS_EN}"
    r"|\b(?:not|isn'?t) (?:done|finished)\b"
)
_ASKS_HOW = re.compile(
    r"^(?:问|我|要|该|提醒|待办|记事)*(?:怎么|怎样|如何)才?能?"
    rf"(?:{_EDITS}|记|(?:[设加定看].{{0,2}})?(?:提醒|待办))"
    r"|^how (?:do|can|to|would)\b.*\b(?:notes?|remind\w*|to-?dos?|undo|it)\b"
    r"|^(?:do you )?(?:set|do|keep) reminders$"
)
_ASKS_WHETHER = re.compile(
    rf"(?:{_EDITS}[^,]*|[记设]置?[下好上住]?来?|提醒过?我?)[了过](?:[吗么没]|没有)$"
    rf"|(?:是不是|要不要|有没有)(?:已经)?(?:{_EDITS}|记[下好上住])"
    r"|(?:^|你|时候)会提醒.*[吗么]$|会提醒.*[对是]吧$|会不会提醒|(?:为什么|怎么)还?[没不]有?提醒"
    r"|记了些?(?:什么|啥)$"
    rf"|^(?:did|have|should) (?:i|you) (?:{_EDITS_EN}|set|note)"
    r"|^(?:is|are|was) .*\b(?:done|finished|completed?|deleted|saved|set)(?: yet)?$"
    r"|^why\b.*\bremind"
)
_TO_ASK_SOMEONE = re.compile(r"(?<!^)问(?!题)|\bask\b")


def read_remark(command: str) -> Remark | None:
    """`command` is normalised. After 提醒我, 问医生 or a timed clause, the words are a note's."""
    if _TO_ASK_SOMEONE.search(command):
        return None
    asking = ASKING.search(command)
    if not asking and (found := _FORBIDS.search(command)):
        return None if _sets_a_time(command[: found.start()]) else Remark("forbids")
    if _ASKS_HOW.search(command):
        return Remark("asks_how")
    found = _ASKS_WHETHER.search(command)
    if found and not (asking and asking.end() <= found.start()):
        return Remark("asks_whether")
    return None


def _sets_a_time(words: str) -> bool:
    """明天交报告，别推迟 and 三点交论文不能推迟 do; 三点的那条不要删 only says which note."""
    own_clause = words.rfind(",") + 1
    return any(
        phrase.end <= own_clause or ("hour" in phrase.parts and not phrase.describes)
        for phrase in read_phrases(words)
    )
