"""Chinese time words, as patterns over normalised text."""

import re

from frontdesk_language.numerals import CHINESE_NUMBER, CHINESE_UNDER_100
from frontdesk_language.times.almanac import NAMED_DAYS
from frontdesk_language.times.grammar import (
    NOT_A_TIME,
    Rule,
    Table,
    clock,
    length,
    number,
    weak,
    year,
)
from frontdesk_language.times.parts import Parts, Period, Shift, Unit

N = CHINESE_UNDER_100
WEEK = "(?:周|星期|礼拜)"
# In 周三十点 the weekday is 三; in 一周三次 there is none.
WEEKDAY = "(?:[一二三四五六日天]|[1-7](?![0-9点:]))(?![次遍片粒]|小时|分钟)"
WHICH = "(下{1,3}|上{1,3}|这|本|今|呢)一?个?"
TO = " ?(?:到|至|-|~) ?"
NUMBERED_THING = (
    "[楼线院门床房厅馆诊窗柜机位口台室病座桌车厢栋针码球店仓]"
    "|电池|电梯|选手|同学|患者|医生|专家|手术"
)
COUNTED_THING = (
    "建议|意见|要求|原因|理由|内容|问题|注意|看法"
    "|想法|事项|体会|说明|[个度斤米克倍万亿折]|公[斤里分]|毫"
)
LUNAR_MONTHS = {"正": 1, "冬": 11, "腊": 12}
YEARS_AHEAD = {
    "大前": -3,
    "前": -2,
    "去": -1,
    "今": 0,
    "本": 0,
    "明": 1,
    "来": 1,
    "后": 2,
    "大后": 3,
}
DAYS_AHEAD = {"前": -2, "昨": -1, "今": 0, "明": 1, "听": 1, "后": 2}
PERIODS: dict[Period, str] = {
    "dawn": "凌晨|黎明|拂晓",
    "early": "早上|早晨|清晨|清早|一大?早|早间|朝早|大清早|早饭[前后时]|早餐[前后时]",
    "morning": "上午|午前|上昼",
    "noon": "中午|正午|晌午|午间|午[饭餐][前后时]|午休时",
    "afternoon": "下午|午后|下昼|晏昼",
    "dusk": "傍晚|黄昏|下班[前后时]|晚[饭餐][前后时]",
    "evening": "晚上|晚间|夜晚|夜里|夜间",
    "night": "深夜|半夜|午夜|睡觉?前",
}
UNITS = {
    "年": "year", "季度": "season",
    "月": "month", "周": "week", "星期": "week", "礼拜": "week", "天": "day",
    "日": "day", "工作日": "workday", "小时": "hour", "钟头": "hour", "钟": "hour", "h": "hour",
    "刻钟": "quarter", "分钟": "minute", "分": "minute", "min": "minute", "秒钟": "second",
    "秒": "second",
}  # fmt: skip
REPEAT_UNITS: dict[str, Unit] = {
    "小时": "hour", "天": "day", "日": "day", "周": "week", "星期": "week", "礼拜": "week",
    "月": "month", "年": "year",
}  # fmt: skip

_AMOUNT = rf"\d{{1,3}}\.\d{{1,2}}|{CHINESE_NUMBER}|半"
_UNIT = "年|季度|(?<=个)月|周|星期|礼拜|天|日|工作日|小时|钟头|(?<=个)钟|h|刻钟|分钟?|min|秒钟?"
_PIECE = re.compile(f"({_AMOUNT}) ?(?:个(半)?)?({_UNIT}|月)(半(?!个|小时))?")
LENGTH = f"((?:(?:{_AMOUNT}) ?(?:个半?)?(?:{_UNIT}|(?<=半)月)半?[又零]?){{1,3}})"


def _length(words: str, sign: int = 1) -> Shift:
    amounts = []
    for amount, half, unit, half_after in _PIECE.findall(words):
        value = 0.5 if amount == "半" else float(amount) if "." in amount else number(amount)
        amounts.append((value + (0.5 if half or half_after else 0), UNITS[unit]))
    return length(amounts, sign)


def _from_now(words: str, sign: int = 1) -> Parts | None:
    """15日前 and 2030年后 are dates."""
    if re.fullmatch(r"\d{4}年" if sign > 0 else r"\d{4}年|[^作]+日", words):
        return None
    return Parts(shift=_length(words, sign))


def _ahead(which: str) -> int:
    return which.count("下") - which.count("上")


def _weekday(word: str) -> int:
    return 6 if word in "日天" else number(word) - 1


def _nth(word: str) -> int:
    return number(word) or -1


def _weekdays(words: str) -> Parts:
    days = [_weekday(word) for word in re.findall("[一二三四五六日天1-7]", words)]
    if re.search(TO, words):
        days = [(days[0] + step) % 7 for step in range((days[-1] - days[0]) % 7 + 1)]
    return Parts(every=(1, "week"), weekdays=tuple(sorted(set(days))))


def _lunar_date(leap: str, month: str, day: str) -> Parts:
    parts = Parts(lunar=True, month=LUNAR_MONTHS.get(month) or number(month), day=number(day))
    return parts | Parts(leap=True) if leap else parts


def _short_day(day: str, period: str) -> Parts:
    return Parts(days_ahead=DAYS_AHEAD[day], period="evening" if period in "晚夜" else "early")


def _hour(hour: str, mark: str) -> Parts | None:
    if number(hour) > 24 and not mark:
        return weak(clock(hour)) if not hour.isdigit() else clock(hour)
    return weak(clock(hour), hour == "一" and not mark)


LOOK_ALIKES: list[Rule] = [
    (f"{CHINESE_NUMBER}号(?:{NUMBERED_THING})(?![诊口]|手续)", NOT_A_TIME),
    (
        f"{CHINESE_NUMBER}号(?:门诊|窗口|门口|诊室|[楼线床])|[第排]{CHINESE_NUMBER}[号点]"
        f"|[路街巷弄]\\d{{1,4}}号",
        NOT_A_TIME,
    ),
    (
        f"{N}点{N}?(?:{COUNTED_THING})|[这那哪几]{N}点|(?:体温|血糖|烧到|发烧)[是为到]?{N}点{N}?",
        NOT_A_TIME,
    ),
    (
        "[早晚快慢好多少差有轻重大小高低近远吃喝买带加]了?一点点?(?![钟半])|一点[都也点儿不]",
        NOT_A_TIME,
    ),
    (
        "(?:早上|上午|中午|下午|晚上)好(?!好)|如今|[以之然最饭餐术]后(?=天[气天]|日[常期])"
        "|[目以之提]前(?=天)|[聪说证发]明|今后|后天性",
        NOT_A_TIME,
    ),
    (
        f"一[天日周]{N}[次片粒顿餐]|每[天日周][两二三四2-4]次|今日头条|{N}周岁|{N}时[候期代刻]",
        NOT_A_TIME,
    ),
]

DAYS: list[Rule] = [
    (
        "(大{0,2})([今明后昨前听])(?:[天日]|儿个?)",
        lambda far, day: Parts(days_ahead=DAYS_AHEAD[day] + len(far) * (1 if day == "后" else -1)),
    ),
    ("([今明昨听])儿?([早晨朝晚夜])[上晨间里]?", _short_day),
    ("(后)(晚)", _short_day),
    ("本日", Parts(days_ahead=0)),
    ("次日|翌日|第二天", weak(Parts(shift=(0, 1, 0, 0)))),
    ("今明两?天", Parts(days_ahead=0, more_days=1, vague=True)),
    ("明后两?天", Parts(days_ahead=1, more_days=1, vague=True)),
    ("[这近]两天", Parts(days_ahead=0, more_days=2, vague=True)),
    ("(?:这|最?近|未来|接下来)几天|近期|近日", Parts(days_ahead=0, more_days=6, vague=True)),
    ("过几天", Parts(days_ahead=2, more_days=5, vague=True)),
    (
        f"(?:未来|接下来)的?({N})天内?",
        lambda n: Parts(days_ahead=0, more_days=number(n), vague=True),
    ),
    ("现在|此时此刻|此时|此刻|当前|马上|立刻|立即|而家|宜家(?=$)|依家", Parts(shift=(0, 0, 0, 0))),
    (f"{WEEK}({WEEKDAY})", lambda day: Parts(weekday=_weekday(day))),
    (
        f"{WEEK}({WEEKDAY}){TO}([一二三四五六日天])(?![点十])",
        lambda a, b: Parts(weekday=_weekday(a), more_days=(_weekday(b) - _weekday(a)) % 7),
    ),
    (
        f"{WHICH}{WEEK}(?!一[起定直共](?![床来]))({WEEKDAY})",
        lambda which, day: Parts(weeks_ahead=_ahead(which), weekday=_weekday(day)),
    ),
    (f"{WHICH}{WEEK}", lambda which: Parts(weeks_ahead=_ahead(which))),
    (
        f"{WHICH}{WEEK}(?:之?内|结束前)",
        lambda which: Parts(weeks_ahead=_ahead(which), weekday=0, more_days=6),
    ),
    ("周末", Parts(weekday=5, more_days=1)),
    (f"{WHICH}{WEEK}末", lambda which: Parts(weeks_ahead=_ahead(which), weekday=5, more_days=1)),
    ("下一?个工作日", Parts(shift=(0, 0, 1, 0))),
    (
        f"(?:第({N})|最后一)个{WEEK}({WEEKDAY})",
        lambda n, day: Parts(nth=_nth(n), weekday=_weekday(day)),
    ),
    (f"{WHICH}月份?", lambda which: Parts(months_ahead=_ahead(which))),
    (f"({N}) ?月份?", lambda month: Parts(month=number(month))),
    ("元月", Parts(month=1)),
    (
        f"({CHINESE_NUMBER}) ?[日号]",
        lambda day: Parts(day=number(day)) if number(day) <= 39 else weak(Parts(day=number(day))),
    ),
    (
        f"(?<=月) ?(?![一两](?!$))({N})(?![0-9十点时个次:])",
        lambda day: weak(Parts(day=number(day))),
    ),
    (
        f"({N})[日号]?{TO}({N})[日号]",
        lambda a, b: (
            Parts(day=number(a), more_days=number(b) - number(a)) if number(a) < number(b) else None
        ),
    ),
    ("月[底末尾]|(?<=月)[底末尾]", Parts(day=-1)),
    ("最后一天", weak(Parts(day=-1))),
    (f"第({CHINESE_NUMBER})天", lambda day: weak(Parts(day=number(day)))),
    ("月初|(?<=月)初", Parts(day=1, more_days=4)),
    ("月中(?!午)|(?<=月)中(?![午医药心])", Parts(day=15)),
    (
        "([上中下])旬",
        lambda third: Parts(day=1 + 10 * "上中下".index(third), more_days=9, vague=True),
    ),
    ("年[底末]|(?<=年)[底末]", Parts(month=12, day=-1)),
    (
        r"(\d{4}|\d\d|[零〇一二三四五六七八九]{4}|[零〇一二][零〇一二三四五六七八九]) ?年",
        lambda value: weak(year(value)),
    ),
    ("(大?[前后]|[去今本明来])年", lambda which: Parts(years_ahead=YEARS_AHEAD[which])),
    ("[农阴旧]历", weak(Parts(lunar=True))),
    ("[公阳新]历", weak(Parts(lunar=False))),
    (f"(闰?)([正冬腊])月初?({N})[日号]?", _lunar_date),
    (f"(闰?)({N})月(?:初|(?=[廿卅]))({N})[日号]?", _lunar_date),
    (f"(闰)({N})月({N})[日号]?", _lunar_date),
    (
        f"(?:大年初?|年初)({N})",
        lambda day: _lunar_date("", "正", day) if number(day) < 30 else None,
    ),
    (
        "初([一二三四五六七八九十])(?![年学的班])",
        lambda day: weak(Parts(lunar=True, day=number(day))),
    ),
    *((day.zh, Parts(named=key)) for key, day in NAMED_DAYS.items() if day.zh),
    (
        f"(?:{WHICH})?{WEEK}([七八九89])(?![0-9十点时:号个次折])",
        lambda _, day: Parts(weekday=number(day) - 1),
    ),
    (
        f"({N})个?{WEEK}[之以]?后的?{WEEK}({WEEKDAY})",
        lambda n, day: Parts(weeks_ahead=number(n), weekday=_weekday(day)),
    ),
]

CLOCKS: list[Rule] = [
    *((words, Parts(period=period)) for period, words in PERIODS.items()),
    (f"早(?={N}[点时:])", Parts(period="early")),
    (f"[晚夜](?={N}[点时:])", Parts(period="evening")),
    (f"({N}) ?[点时](钟|整|正)?", _hour),
    (f"({N}) ?[点时]半钟?", lambda hour: clock(hour, 30)),
    (f"({N})[点时]过?([一二两三123])刻钟?", lambda hour, n: clock(hour, 15 * number(n))),
    (f"({N})点(?:[踏搭]({N})|({N})个字)", lambda hour, a, b: clock(hour, 5 * number(a or b))),
    (f"({N}) ?[点时]过? ?({N}) ?分钟?(?:{N}秒)?", lambda hour, minute: clock(hour, number(minute))),
    (
        f"({N})[点时]过?({N})(?![0-9十个号楼床片粒次位人份起定]|[年天周下块])",
        lambda hour, minute: (
            clock(hour, number(minute)) if len(minute) > 1 or minute in "十五5" else None
        ),
    ),
    (
        f"({N})点差({N})(分钟?|刻)?",
        lambda hour, n, unit: clock(hour, -number(n) * (15 if unit == "刻" else 1)),
    ),
    (
        f"差({N})(分钟?|刻)({N})点",
        lambda n, unit, hour: clock(hour, -number(n) * (15 if unit == "刻" else 1)),
    ),
    (f"({N}){TO}{N}[点时]半?", clock),
    (
        "(两)三点|(三)四点|(四)五点|(五)六点|(六)七点|(七)八点|(八)九点",
        lambda *hours: clock("".join(hours)),
    ),
    ("早(?![点些就已饭餐])", weak(Parts(period="early"))),
    ("晚(?![点些了饭餐会])", weak(Parts(period="evening"))),
]

LENGTHS: list[Rule] = [
    (f"(?:再?过|等)?{LENGTH}[之以过]?后", _from_now),
    (f"(?:再?过|等|倒计时|定时){LENGTH}", _from_now),
    (f"下{LENGTH}", lambda words: _from_now(words) if re.search("[秒分时]", words) else None),
    (f"{LENGTH}[之以]?内", _from_now),
    (f"{LENGTH}[之以]?前", lambda words: _from_now(words, -1)),
    (f"之?后{LENGTH}", lambda words: weak(Parts(shift=_length(words)))),
    (
        f"(?:提前|提早|前(?=.{{2,6}}(?:提醒|叫我))){LENGTH}",
        lambda words: Parts(lead=_length(words)),
    ),
    (f"之?前{LENGTH}", lambda words: weak(Parts(lead=_length(words)))),
    (f"之?后的?第({N})(天|个工作日)", lambda n, unit: weak(Parts(shift=_length(n + unit)))),
    ("前一?晚上?|前夜", weak(Parts(lead=(0, 1, 0, 0), period="evening"))),
]

REPEATS: list[Rule] = [
    ("天天", Parts(every=(1, "day"))),
    (
        "每([早晚])[上晨]?",
        lambda half: Parts(every=(1, "day"), period="early" if half == "早" else "evening"),
    ),
    ("每?隔一?[天日]", Parts(every=(2, "day"))),
    (
        f"每隔?({N})?个?(小时|天|日|{WEEK}|月|年)",
        lambda n, unit: Parts(every=(number(n) or 1, REPEAT_UNITS[unit])),
    ),
    (
        f"每[个逢]?{WEEK}的?({WEEK}?{WEEKDAY}"
        f"(?:(?:[、,和及与]|{TO})?{WEEK}?{WEEKDAY}(?![点时]|十[分号])){{0,6}})",
        _weekdays,
    ),
    ("每?个?工作日(?:每天)?", Parts(every=(1, "week"), weekdays=(0, 1, 2, 3, 4))),
    ("每个?周末", Parts(every=(1, "week"), weekdays=(5, 6))),
]

CHINESE = Table(
    [*LOOK_ALIKES, *DAYS, *CLOCKS, *LENGTHS, *REPEATS],
    before=r"(?=[\d\u4e00-\u9fff〇])(?!(?<=\d)\d)",
)


def parse_length(text: str) -> Shift | None:
    """The first length of time in the text."""
    found = re.search(LENGTH, text)
    return _length(found[0]) if found else None
