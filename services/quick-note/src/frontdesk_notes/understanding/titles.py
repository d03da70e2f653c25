"""A note's title: the person's own words, less the time and the asking."""

import re
from collections.abc import Iterable
from itertools import pairwise

from frontdesk_language.text import Span, normalise
from frontdesk_language.times.bounds import DOSING
from frontdesk_language.times.chinese.words import COUNTER
from frontdesk_notes.understanding.priority import PRIORITY_WORDS

_CUT = "\0"  # normalised text never holds it
_EMOJI_JOINER = "\u200d"
_PLEASE = (
    "(?:请[你您]?|麻烦[你您]?|劳驾|唔该|帮我|帮忙|给我|替我|(?:我?想)?让?[你您]|能不能|可不可以"
    "|可以|能|再|也|先|还要|顺便|到时候?|到点儿?|按时|准时|一定要?|千万|记得){0,4}"
)
MEMO = re.compile(
    r"备注(?:一?[下条]|(?=:))|存(?:一[下条]|着|个(?:信息|东西))|留个(?:底|记录|备忘)|写下来|(?<=[我先])[记写]上|记(?:录)?一?下来?|"
    r"记一笔|备忘一下|(?<=[我忙])记着(?!点)"
    r"|记一?[个点件](?:东西|事[情儿]?(?![的本]))|记[一两二三几]条|(?<=帮我)记录|^备忘(?=[ :,])"
    r"|\b(?:note to self|note that|(?:jot|write|note) (?:it |this |that )?down"
    r"|(?:make|take|leave|keep) a note)\b"
)
"""Asks to have something written down, and not to be reminded of it."""
ASKING = re.compile(
    rf"{_PLEASE}(?:提[醒行示](?:一下|着)?[我俺](?:一下|一声|点儿?(?![\w]))?|[跟和给][我俺]说一声|告诉[我俺]一声|提醒一?[下次]|提个醒"
    r"|(?<![的个条])提醒(?=[^\W了的吧])|(?:到点)?(?:叫|喊|催|通知)[我俺](?:一下|一声)?"
    rf"|{MEMO.pattern}|(?<=我)[定设]上"
    r"|都?(?:帮我)?(?:设置?|定|弄|上|加|添加|新建|创建|建|记)一?[个条下上]?(?:提醒|闹钟|待办|备忘录?|日程|任务|笔记)"
    r"|(?:别|不要|不能)(?:让[我俺])?忘[了记]了?|(?<![登笔日标忘不还])记(?:着点儿?"
    r"|[得住着])|随口记)"
    r"|(?:[加记写][到进入在]|添加到)(?:我的)?(?:待办|备忘录?|日程|日历)(?:事项|清单)?[里上中]?"
    r"|\b(?:(?:can|could|would|will) you )?(?:(?:please|just|maybe|like|also) )*"
    r"(?:(?:remind|ping|alert|nudge|buzz) me|give me a (?:nudge|reminder|shout)"
    r"|(?:don't|dont|do not) (?:let me )?forget"
    r"|(?:set(?: up)?|add|create|make|take|leave) (?:me )?(?:an? )?(?:new |daily )?"
    r"(?:reminder|note|alarm|task|to-?do)s?(?: for (?:all of (?:that|it)|the whole \w+))?)\b"
    r"|(?P<place>\b(?:to|on|in) my (?:to-?do list|to-?dos?|list|notes|reminders|calendar)\b)"
)
_EDGE = r"[\s\0,.。;:!?、~…-]"
_OPENING = re.compile(
    rf"(?:{_EDGE}|(?:你好|好的|嗯|哦|呃|吧(?!台)|对了|那个?啥|那个|另外|还有|然后|以及|并且|就是|麻烦[你您]?"
    r"|请(?![客教]|.{0,3}假)|[帮给]我[设定]置?一?[个下]|[设定]一?个|帮我(?:记|把)?|就?想?让你|再加一?[个条]|(?:另|还有|第)?[一二三]条是|哦对|以后|你(?=\0)|把(?=.*\0$)"
    rf"|我们?(?={_EDGE}*(?:\0|要|得|需要|想|打算))"
    r"|(?:一定|还|也|都|就)?(?:需要|要(?![求点])|得(?!到))|必须|打算|想要?(?![办法])|有个(?!会\0)"
    r"|的(?![确士])"
    r"|[再就都](?=[去来做\0])|不对|不?是(?=[\0, ])|(?:提醒|备忘录?|待办|记录?)(?=[:\0 ]))"
    r"|(?:hi|hey|oh|um+|uh|so|ok|okay|great|thanks|good(?=[,.!])|please|also|and|then|to|that|about|of|for|remember"
    r"|(?:i |we )?(?:need|have|want|got) to|i must"
    r"|i should|i have(?: an?)?|(?:note|reminder|to-?do|remind)(?= ?[:\0]))\b(?![-']))*"
)
_CLOSING = re.compile(
    rf"(?:{_EDGE}|谢谢你?|好吗|好么|行吗|可以吗|(?<![酒网])吧|[啊呀哦哈啦吗呢呗]|的?(?:提醒|闹钟)|各(?:一次)?|都要?|一下"
    r"|(?:的|的?时间[是在为]?)(?=\0)|\b(?:please|thanks|thank you|ok|and|it's|it is|is)\b)+$"
)
_BEFORE_ANOTHER_TIME = re.compile(
    r"(?:[ ,.。、]|不对|不行|不是?|说?错了|改[成到为]|应该是|我是说|还是|算了|或者?是?"
    r"|[和跟与及是哦啊]"
    r"|\b(?:no|sorry|actually|i meant?|make it|make that|wait|or|and|not)\b){1,8}$"
)
_CHATTER = re.compile(
    r"(?:闺女|姑娘|小伙子|同志|师傅)[啊呀]|我?(?:这个?|的)?(?:记性|脑子)(?:不好使?|不中用|不行|太?差)了?"
    r"|我?(?:老是?|总是?|经常|容易|怕)(?:忘记?|记不住)[了事]?|我?(?:年纪|岁数)大了|(?:千万)?别(?:落下|漏了)"
    r"|趁我?还?[记想]得?着?起?来?|可?(?:别|不要)(?:给我)?[弄设搞定记]成(?=\0)|照[这那]个点"
    r"|(?:医生|大夫|护士)(?:说|讲|交代|嘱咐|叮嘱|让我?|开了|开的)|时间不变|别太[早晚]|一天也[别不]\w+|(?:你|帮我)+想着点儿?|好伐|以后都这样|不用停"
    r"|\bi (?:keep forgetting|always forget)(?: to)?\b|\bboth days\b|\bweekends too\b"
    rf"|各(?:提醒|{DOSING})?一{COUNTER}|(?<={DOSING})一{COUNTER}|每[次回](?=都?是?\0)"
)
"""Said around a reminder, and of no use when it comes."""
_LINKING = re.compile(
    r"(?:[ 我你您就都也还再得要是的了吧啊呀哈算打]|这[回次个]|以后|一般|看看|试试"
    rf"|定在?|提醒|[行好没够停]了?|每?逢|第?一{COUNTER}"
    r"|\b(?:but|and|so|then|please|it's|is|at|on)\b)+"
)
"""A piece between two cuts that holds only these is dropped."""
_PIECE = re.compile(r"[^\0,。;!]+")
_AFTER_A_COMMA = re.compile(r"([,，、])[ \0]*\0[ \0,，、]*")
_IN_CHINESE = re.compile(r"(?<=[^\0-\x7f])\0+|\0+(?=[^\0-\x7f])")
_TAIL = 60


def title_of(text: str, time_spans: Iterable[Span] = ()) -> str:
    """Empty when the text holds nothing but a time and the asking."""
    folded = normalise(text)
    marks = list(folded)
    spans, commas = list(time_spans), list[int]()
    cuts = [match.span() for words in (ASKING, PRIORITY_WORDS) for match in words.finditer(folded)]
    for (_, after), (before, _) in pairwise(spans):
        if filler := _BEFORE_ANOTHER_TIME.search(folded, max(after, before - _TAIL), before):
            cuts.append(filler.span())
            commas += [filler.start()] if filler[0].startswith(",") else []
    for start, end in cuts + spans:
        marks[start:end] = _CUT * (end - start)
    for comma in commas:
        marks[comma] = ","
    marked = "".join(marks)
    if spans:
        marked = _PIECE.sub(_unless_linking, _CHATTER.sub(_cut_out, marked))
    opening = _OPENING.match(marked)
    start = opening.end() if opening else 0
    for left, right in spans:
        if (
            left > start
            and marked.startswith("的", right)
            and marked[right + 1 : right + 2].isalpha()
        ):
            marked = marked[:left] + folded[left:right] + marked[right:]  # 买周五的票
    marked = marked.rstrip(" \0") + _CUT
    closing = _CLOSING.search(marked, max(start, len(marked) - _TAIL))
    end = closing.start() if closing else len(marked)
    kept = (
        mark if mark in " \0" and text[i : i + 1] != _EMOJI_JOINER else text[i]
        for i, mark in enumerate(marked[start:end], start)
    )
    return _mend("".join(kept))


def _cut_out(found: re.Match[str]) -> str:
    return _CUT * len(found[0])


def _unless_linking(piece: re.Match[str]) -> str:
    """打 links in 打8号起, and is the task in 胰岛素八点打."""
    around = piece.string[max(piece.start() - 1, 0) : piece.end() + 1]
    is_task = "打" in piece[0] and piece.start() > 0
    is_loose = _CUT in around and piece[0].strip() and _LINKING.fullmatch(piece[0])
    return _cut_out(piece) if is_loose and not is_task else piece[0]


def _mend(title: str) -> str:
    """Closes the holes that cuts left."""
    title = _AFTER_A_COMMA.sub(lambda found: found[1].replace(",", ", "), title)
    title = _IN_CHINESE.sub("", title)
    return " ".join(title.replace(_CUT, " ").split()).replace(" ,", ",")
