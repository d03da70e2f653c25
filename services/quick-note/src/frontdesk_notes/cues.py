"""Short words whose meaning depends on what was just said. Each reads `plain` text."""

import re

from frontdesk_language.text import normalise

_PAUSE = r"[ ,.。!、]"

YES = re.compile(
    rf"(?:{_PAUSE}|确定|确认|是的?|对的?|好的?|可以|行|嗯|没错|删[除掉]?|全部|都|[吧啊了]"
    r"|\b(?:yes|yeah|yep|y|ok|okay|sure|confirm|please|go ahead|do it"
    r"|delete(?: them)?(?: all)?)\b)+"
)
NO = re.compile(
    rf"(?:{_PAUSE}|那|先|还是|算了|不[要用是删改对]?|别[删改]?|取消|都不是?|否|[了吧]|谢谢"
    r"|\b(?:no|nope|n|cancel|never ?mind|don't|keep them|none|neither|forget it|thanks)\b)+"
)
PLEASANTRY = re.compile(
    rf"(?:{_PAUSE}|确定|确认|是的?|对的?|好的?|可以|行|嗯|没错|谢谢你?|知道了|再见|你好|取消|算了"
    r"|不用了?|[吧啊]|\b(?:yes|no|ok|okay|sure|confirm|cancel|thanks|thank you|bye|hello|hi)\b)+"
)
CANCEL = re.compile(r"(?:算了,?)?(?:取消|不记了|不要了)吧?|cancel")
ALL = re.compile(
    r"(?:[两二三四五六\d][个条])?(?:全部|全都|都|所有)的?(?:[删改是要做完].{0,4})?"
    r"|(?:delete )?(?:all|both)(?: of them)?"
)
MORE = re.compile(
    r"更多|继续|下一页|还有[吗呢]|还有什么|后面的?呢?|(?:show )?more|next(?: page)?|go on"
)
NUMBER = re.compile(
    r"(?:就是?|是|the |number |no\.? ?)?第?(\d{1,5}|[一二三四五六七八九十]{1,3})[个条项]?吧?"
)
QUESTION = re.compile(r"[吗呢]$|哪[里儿]|怎么|^(?:where|how|what|who|why)\b")
AGAIN = re.compile(r"再(?:提醒|叫|喊)|\bagain\b")
DELAY = re.compile(
    r"(?:推迟|延后|推后|延迟|往后)(?!到)|(?:分钟|小时)[之以]?后"
    r"|\b(?:snooze|postpone|delay|push|later|in \S+ (?:min|hour))"
)
LEAD = re.compile(r"提[前早].{1,5}(?:分钟|小时|天)|.{1,15} (?:before|earlier|early|ahead)")
OF_NOTES = re.compile(r"提醒|待办|备忘|记事|笔记|\b(?:notes?|remind\w*|to-?dos?)\b")
OF_BOOKINGS = re.compile(r"预约|[挂退的]号|改约|门诊|\b(?:appointments?|bookings?|slots?)\b")


def plain(text: str) -> str:
    return normalise(text).strip(" .。!?~")
