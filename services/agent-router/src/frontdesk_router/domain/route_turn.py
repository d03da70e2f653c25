"""Chooses who answers a turn. The service, `frontdesk understand` and the tests all call this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from frontdesk_events.acts import Act
from frontdesk_events.turns import Focus, RouteSource
from frontdesk_language.phrases import tokenise
from frontdesk_language.questions import is_question
from frontdesk_router.domain.alarm import Checked, Dismissal
from frontdesk_router.understanding import CHAT, EMERGENCY, FOCUS, UNSURE, ActReader
from frontdesk_router.understanding.acts.lexicon import DAY
from frontdesk_router.understanding.acts.parts import Part

NOT_URGENT, UNHEARD, TOO_MANY = "not_urgent", "unheard", "too_many"
MAX_ACTS = 8
_SHORT_ANSWER = 12
"""Tokens. Anything as short may answer a skill's question, whatever it looks like."""
_CATCH_ALL = ("other", "background")
"""Unfamiliar wordings of a real request end up among these."""
_NO_HELP = (*_CATCH_ALL, "health_question")
_WORTH_A_LOOK, _AGAINST_A_REQUEST = 0.01, 0.05
"""The odds at which a fallback skill sees a question first. Its own data then decides."""
_NO_FOCUS = Focus()
_CALM = Checked()


@dataclass(frozen=True, slots=True)
class Situation:
    """What routing needs to know of a typed turn."""

    text: str
    focus: Focus = _NO_FOCUS
    declined_by: tuple[str, ...] = ()
    checked: Checked = _CALM
    chat_only: bool = False
    act: Act | None = None
    """Set when the text is one act of a turn that has been read before."""


@dataclass(frozen=True, slots=True)
class Route:
    code: str
    """A skill's, or `CHAT`, `UNSURE` or `EMERGENCY`, which the router answers itself."""
    source: RouteSource
    acts: tuple[Act, ...] = ()
    """One for a skill. Several go back to the gateway, and `code` is then the first one's."""
    offered: bool = False
    entry: str = ""
    """The wording of the router's own answer."""
    asked_about: str = ""
    """The words that this answer asks the meaning of."""


def route_turn(said: Situation, reader: ActReader) -> Route:
    if said.act and said.act.by_model:
        return route_acts([said.act], said, reader)
    if said.act:
        # An offer may have marked it unsure.
        act = reader.read_one(said.text).but(index=said.act.index) if said.declined_by else said.act
        return _route_act(act, said, reader)
    if said.checked.emergency:
        return Route(EMERGENCY, "rule", entry=said.checked.emergency)
    if said.checked.dismissal:
        return _serve_request(said, said.checked.dismissal, reader)
    if started := reader.started(said.text):
        return Route(started.route, "rule", (started,))
    if said.chat_only:
        return _route_act(reader.read_one(said.text), said, reader)
    if said.focus.asked_about and (meant := reader.settled(said.focus.asked_about, said.text)):
        return Route(meant.route, "focus", (meant,))
    in_focus = next(iter(skills_in_focus(said, reader)), None)
    return route_acts(reader.read(said.text, in_focus, most=MAX_ACTS + 1), said, reader)


def route_first_turn(text: str, checked: Checked, reader: ActReader) -> Route:
    """For a new user, who has nothing that a skill could take an offer for."""
    said = Situation(text, checked=checked)
    while (route := route_turn(said, reader)).offered:
        said = replace(said, declined_by=(*said.declined_by, route.code), act=route.acts[0])
    return route


def route_acts(acts: Sequence[Act], said: Situation, reader: ActReader) -> Route:
    if len(acts) > MAX_ACTS:
        return Route(UNSURE, "builtin", entry=TOO_MANY)
    if len(acts) > 1:
        route = Route(next((act.route for act in acts if act.route), CHAT), "builtin", tuple(acts))
    else:
        route = _route_act(acts[0], said, reader)
    return replace(route, source="model") if acts[0].by_model else route


def offer_for_names(route: Route, said: Situation, reader: ActReader) -> Route | None:
    """Only the hospital's directory tells that 书衡 is a doctor, or where 眼科 is."""
    is_open = route.source == "builtin" and len(route.acts) < 2 and not said.chat_only
    if not is_open or route.entry == TOO_MANY or len(tokenise(said.text)) > _SHORT_ANSWER:
        return None
    act = route.acts[0] if route.acts else reader.read_one(said.text)
    for code, skill in reader.kinds.skills.items():
        is_doubted = route.code == UNSURE or (route.code == CHAT and not act.sure)
        is_wanted = act.kind in skill.knows_names_in or is_doubted
        if skill.knows_names_in and is_wanted and code not in (route.code, *said.declined_by):
            index = said.act.index if said.act else 0
            return Route(code, "builtin", (act.but(sure=False, index=index),), offered=True)
    return None


def offer_to_fallback(route: Route, said: Situation, reader: ActReader) -> Route | None:
    """A skill with data of its own may know words that the router's examples do not."""
    if said.chat_only or route.entry == TOO_MANY or route.source == "model":
        return None
    gives_up = route.code == UNSURE or (route.code == CHAT and route.entry in _NO_HELP)
    for code, skill in reader.kinds.skills.items():
        if not skill.fallback or code in said.declined_by:
            continue
        if route.code == code and route.offered:
            # It is offered this only as a possible answer, and would decline another skill's act.
            route = route_turn(replace(said, declined_by=(*said.declined_by, code)), reader)
        if gives_up or (route.code != code and _may_be_for(code, route, said, reader)):
            act = reader.read_one(said.text).but(index=said.act.index if said.act else 0)
            return Route(code, "builtin", (act.but(sure=False),), offered=True)
    return None


def _may_be_for(fallback: str, route: Route, said: Situation, reader: ActReader) -> bool:
    """A general question on its way to a skill that has nothing in view."""
    if route.source != "builtin" or len(route.acts) != 1 or not is_question(said.text):
        return False
    if said.focus.task or route.code in (said.focus.awaiting, said.focus.last_route):
        return False
    (act,) = route.acts
    kind, words = reader.kinds.named[act.kind], Part(said.text, reader.language)
    if words.is_addressed or (act.sure and (kind.dictated or kind.lists_records)):
        return False
    # 怎么退号 asks the rule, but 明天的号能退吗 asks about a visit.
    is_general = not words.has(DAY, "department", "self", "person")
    if is_general and (act.mood == "question" or kind.asks_rules):
        return True
    if words.has(DAY) and (words.has("department") or kind.like in ("change", "cancel")):
        return False
    if act.sure and words.has("department") and words.has("doctor", "symptom"):
        return False
    bar = _AGAINST_A_REQUEST if act.sure and words.is_outright else _WORTH_A_LOOK
    return reader.odds_of(said.text, fallback) >= bar


def route_small_talk(said: Situation, reader: ActReader) -> Route:
    """A model says that no skill is wanted, and the classifier picks among the desk's kinds."""
    return replace(_serve(reader.read_as(said.text, CHAT), said, reader), source="model")


def _route_act(act: Act, said: Situation, reader: ActReader) -> Route:
    if offer := _offer(act, said, reader):
        return offer
    if said.chat_only:
        is_own = reader.kinds.owners[act.kind] == CHAT and act.kind not in _CATCH_ALL
        return Route(CHAT, "rule", entry=act.kind if is_own else "other")
    if reader.kinds.owners[act.kind] == FOCUS:
        # Nothing in focus can be meant, so the words may be about something older.
        guess = reader.second_guess(act.words)
        if not guess or guess.route in said.declined_by:
            return _ask(act, said)
        act = guess.but(index=act.index)
    elif not reader.is_clear(act):
        return _ask(act, said)
    return _serve(act, said, reader)


def _serve(act: Act, said: Situation, reader: ActReader) -> Route:
    if not act.route and (lookup := reader.about_records(act.words)):
        act = lookup.but(index=act.index)
    if act.route:
        return Route(act.route, "builtin", (act,))
    if act.kind == "ask_person" and act.by_model and not act.sure:
        return Route(CHAT, "builtin", entry="ask.person")
    if act.kind != "background":
        return Route(CHAT, "builtin", entry=act.kind)
    if said.focus.task:
        return Route(CHAT, "builtin", entry="noted")
    return Route(CHAT, "builtin", entry=act.kind, asked_about=act.words)


def skills_in_focus(said: Situation, reader: ActReader) -> list[str]:
    focus = said.focus
    routes = dict.fromkeys((focus.awaiting, focus.last_route, focus.task_route))
    return [r for r in routes if r and r in reader.kinds.skills and r not in said.declined_by]


def _offer(act: Act, said: Situation, reader: ActReader) -> Route | None:
    """Only a skill knows what it asked, so it sees whatever may be an answer."""
    skills = skills_in_focus(said, reader)
    if offer := _offer_to_rival(act, skills, said, reader):
        return offer
    if not skills:
        return None
    first = skills[0]
    if reader.kinds.owners[act.kind] == FOCUS or (said.chat_only and act.route == first):
        return Route(first, "focus", (act,), offered=True)
    if act.route == first and reader.is_clear(act):
        return None
    is_plain = (act.sure or act.by_model) and act.kind != "background"
    if is_plain:
        is_short = len(tokenise(act.words)) <= _SHORT_ANSWER
        is_request = act.index > 0 or reader.is_outright(act.words)
        if first != said.focus.awaiting or is_request or not is_short:
            return None
    return Route(first, "focus", (act.but(sure=False),), offered=True)


def _offer_to_rival(
    act: Act, in_focus: list[str], said: Situation, reader: ActReader
) -> Route | None:
    """换成礼拜四 does not say whether it is a visit or a note, and each skill knows its own."""
    rivals = [] if said.chat_only else reader.rivals(act)
    first = next((r for r in (*in_focus, *rivals) if r not in said.declined_by), None)
    if first not in rivals or (in_focus and not act.route):
        return None
    offered = reader.about_focus(act) if in_focus else None
    return Route(first, "focus", (offered or act.but(sure=False),), offered=True)


def _serve_request(said: Situation, dismissal: Dismissal, reader: ActReader) -> Route:
    """What follows 不紧急 in the same turn, or else the words that raised the alarm."""
    request, rest = dismissal.request, dismissal.rest
    if rest and not reader.read_one(rest).route:
        request = f"{request}，{rest}"
    for text in filter(None, (rest, request)):
        if started := reader.started(text):
            return Route(started.route, "rule", (started,))
        if not said.chat_only and reader.is_outright(text):
            return route_acts(reader.read(text), Situation(text), reader)
        # Words that alarmed are a complaint, unless they plainly ask for something else.
        act = reader.read_one(text)
        if not said.chat_only and act.route and reader.kinds.skills[act.route].takes_complaints:
            return Route(act.route, "rule", (act,))
    return Route(CHAT, "rule", entry=NOT_URGENT)


def _ask(act: Act, said: Situation) -> Route:
    """As specific a question as the words allow, and after two misses the offer of a person."""
    if act.kind == "wait" or (act.kind in ("yes", "no") and not said.focus.task):
        return Route(CHAT, "builtin", entry="wait" if act.kind == "wait" else "nothing_open")
    if act.mood == "negation" and act.sure:
        return Route(CHAT, "builtin", entry="unchanged")
    if said.focus.misses:
        return Route(UNSURE, "builtin", entry="ask.person")
    if said.focus.task:
        return Route(UNSURE, "builtin", entry=UNHEARD)
    return Route(UNSURE, "builtin", entry=f"ask.{act.kind}", asked_about=act.words)
