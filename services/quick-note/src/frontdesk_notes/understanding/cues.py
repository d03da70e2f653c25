"""What the shape of a sentence says, where no single word does."""

import re

from frontdesk_language.text import blanked, normalise
from frontdesk_language.times.chinese.words import COUNTER
from frontdesk_language.times.phrases import read_phrases
from frontdesk_notes.understanding.titles import ASKING
from frontdesk_notes.understanding.words import has, unread

_ONE_MORE = re.compile(
    rf"(?:[再还又也多补添]|(?<![参追])加|另外|额外)[^,。;改换挪]{{0,7}}?[一1两2](?:{COUNTER}|[片粒颗])"
    rf"|(?:[又再]加|加了?个|[补添加]上|[补添加]{COUNTER}|第[二三]{COUNTER}|漏[了说])"
    r"|\btoo\b(?! (?:early|late|soon|much|many|close|often))"
)
_AS_WELL = re.compile(r"(?:那.|的)?[你我]?(?:也(?![不别是可行])|还[要得有])")
_INSTEAD = re.compile(
    r"不对|错了|不是|应该|其实|现在|太[早晚]|[早晚]一?[点些]|往[前后]|起不来|来不及|不方便|[放挪换调移]|[吧好行]了?$"
    r"|\b(?:instead|actually|now|meant?|sorry|no|not|too (?:early|late)|let'?s|rather|better)\b"
)
_RATHER = re.compile(
    r"[点半]太[早晚]|还是.{2,8}(?:提醒|叫我|喊我)|\b(?:too (?:early|late)|instead)\b"
)
_FOR_GOOD = re.compile(
    r"疗程|以后|再也|不再|不用?[吃喝打做滴涂测量]了|\b(?:course|any ?more|no more)\b"
)
_TAG_QUESTION = re.compile(
    r"(?:了[是对]吧|是不是|是真的吗|^(?>.*?你们)(?>.*?能).*[^好行成中][不吗])$"
)
_UNDECIDED = re.compile(
    r"(?:可能|也许|说不定|估计)[要会得][改换停调]|(?:等|到时候?|回头|以后)[^,。]{0,8}再说[吧。 ]*$"
    r"|\b(?:was going to|thought about)\b.*\bbut (?:leave|never|keep|no)"
    r"|\bmight (?:change|move|stop)\b"
)
_REMINDS = re.compile(r"提醒|[叫喊催][我俺]|\bremind(?P<tense>ed|s)?\b")
_PAST = re.compile(
    r"以前|原来|原先|从前|过去|那时候|那会儿|上[次回]|刚才|刚刚|昨[天晚儿]|前天|上个?(?:周|礼拜|星期|月)"
    r"|\bused to\b"
)
_OTHERS = "老伴儿?|老公|老婆|儿子|女儿|闺女|孙[子女]|媳妇|孩子|[我俺][妈爸娘爹]|家里人|保姆|护工"
_STAFF = "护士|医生|大夫|手机闹钟|手机|闹钟|手表"
_BY_ANOTHER = re.compile(
    rf"(?:(?<![看完])(?P<staff>{_STAFF})|{_OTHERS})"
    r"(?P<habit>(?:老是?|总是?|经?常|一直|会|都|就|也|还| )*)$"
)
_LOOKS_BACK = re.compile(r"[^,。]*来着|过我|我(?:已经)?(?:收|看|听)[到见]|[^,。]*没听[见到]")
_FROM_NOW = re.compile(
    r"现在|这[回次]|以后|今后|往后|请|麻烦|帮|\b(?:now|please|can you|could you)\b"
)


def adds_a_time(text: str) -> bool:
    """还得再吃一顿, 中午也来 and "at noon too" keep the times that a course has."""
    if has(text, "add"):
        return True
    folded = normalise(text)
    phrases = [p for p in read_phrases(folded) if p.parts.keys() & {"hour", "period", "weekday"}]
    if not phrases or has(text, "to", "into") or any(phrase.denied for phrase in phrases):
        return False
    return bool(_ONE_MORE.search(folded)) or any(_AS_WELL.match(folded, p.end) for p in phrases)


def replaces_a_time(text: str) -> bool:
    """Whether anything says that the old time is to go."""
    is_marked = has(text, "to", "into", "change", "shift", "henceforth", "stop", "only")
    return is_marked or bool(_INSTEAD.search(normalise(text).rstrip("。.! ")))


def corrects_a_time(text: str) -> bool:
    """两点来不及，四点 and 十点太晚了，还是九点."""
    folded = normalise(text)
    return bool(_RATHER.search(folded)) or any(phrase.denied for phrase in read_phrases(folded))


def is_for_good(text: str) -> bool:
    return bool(_FOR_GOOD.search(normalise(text)))


def is_undecided(text: str) -> bool:
    """以后可能要改，定了再说 asks for nothing yet."""
    return bool(_UNDECIDED.search(normalise(text)))


def asks_whether(text: str) -> bool:
    """提醒过了是吧 and 一定要八点吃吗 want an answer. 八点提醒我好吗 is a request."""
    folded = normalise(text).rstrip("。.!? ")
    if _TAG_QUESTION.search(folded):
        return True
    return folded.endswith("吗") and not (ASKING.search(folded) or has(text, "polite", "reminder"))


def only_tells(text: str) -> bool:
    """以前都是老伴提醒我吃药 speaks of reminders, and asks for none."""
    folded = normalise(text)
    verbs = list(_REMINDS.finditer(folded))
    is_asked_otherwise = any(not _REMINDS.search(ask[0]) for ask in ASKING.finditer(folded))
    return bool(verbs) and not is_asked_otherwise and all(map(_is_told, verbs))


def _is_told(verb: re.Match[str]) -> bool:
    text = verb.string
    start = max(text.rfind(mark, 0, verb.start()) for mark in ",。;!?") + 1
    lead = text[start : verb.start()]
    if verb["tense"]:
        return not re.search(r"\b(?:be|get|that|which)\b", lead)  # I need to be reminded
    if _FROM_NOW.search(lead):
        return False
    if _LOOKS_BACK.match(text, verb.end()) and not text.endswith(("?", "吗")):
        return True
    untimed = blanked(lead, (phrase.span for phrase in read_phrases(lead)))
    past, subject = _PAST.search(lead), _BY_ANOTHER.search(untimed)
    if subject and past:
        return True
    if subject and verb[0] == "提醒":
        # 孩子每天八点提醒我喂药 only names whom it is for.
        is_own_device = subject["staff"] and re.search("[用在设定个]", untimed[: subject.start()])
        return bool(subject["staff"] or subject["habit"].strip(" 就也都还")) and not is_own_device
    return past is not None and not unread(untimed[past.end() :])
