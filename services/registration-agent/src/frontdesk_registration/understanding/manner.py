"""How a sentence is put: as a question, a change, an outright confirmation."""

import re

from .terms import Move

ASKS = re.compile(
    r"[?吗呢]|有没有|有无|多少|几[点号楼]|哪[天个位里儿](?!都)|什么时候|太[贵早晚迟]"
    r"|\btoo (?:expensive|early|late)\b"
    r"|^ *(?:is|are|does|do|what|when|where|who|which|how|any(?:thing)?)\b"
)
CHANGES = re.compile(
    r"[改换挪]|还是|调到|推迟|提前|\b(?:change|switch|move|instead|rather|make it)\b"
)
CANCELS = re.compile(
    r"(?<![不别])(?:退(?![烧休热出])|取消)|不[去看]了|[去来]不了"
    r"|\bcancel\b|\bcan(?:'?t|not) (?:come|go|make)\b"
)
POINTS_AT_THIS = re.compile(r"这[个位]|\b(?:this|he|she)\b(?! (?:morning|afternoon|week))")
A_DEPARTMENT = re.compile(r"[挂约看](?!.{0,4}(?:什么|哪|啥))[一-鿿]{2,8}(?<![个别他它的])科(?!室)")
COUNTS = re.compile(r"第|选项|序号|#|\b(?:number|option|choice)\b")
BOOKS = re.compile(r"(?<![退已])[挂约](?![的了好过号])|想看|\bbook\b")
CONFIRMS = re.compile(r"确[认定]|提交|下单|[挂约订]|\b(?:confirm(?:ed)?|book|submit)\b")
FOR_NOTES = re.compile(
    r"提醒|记(?:一?下|事|录一下|得)|备忘|别忘|闹钟|待办|\b(?:remind(?:er)?|notes?|remember|alarm)\b"
)

# The words for what a summary does. Beside a yes they repeat it, and ask for nothing new.
OWN_VERBS = {
    Move.CANCEL_APPOINTMENT: re.compile(
        r"(?:取消|退掉?)(?:预约|挂号|号)?|\bcancel(?:lation)?\b(?: (?:it|that|(?:my|the) \w+))?"
    ),
    Move.RESCHEDULE: re.compile(r"改[约期签]|改(?=[吧了]|$)|\b(?:reschedule|move)(?: it)?\b"),
    Move.EXTRA_SLOT: re.compile(r"申请|加号|\b(?:the )?(?:request|extra slot)\b"),
}
KEEPS = re.compile(
    r"^ *(?:no[, ]*)?(?:(?:还是)?(?:保留|留着)(?:预约)?吧?|keep (?:it|(?:my|the) \w+))\W*$"
)
