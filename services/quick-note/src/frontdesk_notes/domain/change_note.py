"""Change the times, end, title or priority of a course's notes, or add a time to it."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from frontdesk_events.turns import Turn
from frontdesk_language.text import normalise
from frontdesk_notes.domain.ask_for_time import ask_about, error_of
from frontdesk_notes.domain.create_note import new_note
from frontdesk_notes.domain.follow_visit import Visit, counts_from_visit, retimed
from frontdesk_notes.domain.list_notes import show_one
from frontdesk_notes.domain.new_times import NewTimes, Unclear, new_times
from frontdesk_notes.domain.note import MAX_TITLE, Content, StoredNote
from frontdesk_notes.domain.put_off import extra_time, remind_again
from frontdesk_notes.domain.result import NoteResult
from frontdesk_notes.domain.targets import courses
from frontdesk_notes.domain.thread import Edit, Question
from frontdesk_notes.understanding.priority import priority_of
from frontdesk_notes.understanding.words import amounts
from frontdesk_notes.wording import Wording


def change_notes(
    turn: Turn,
    edit: Edit,
    notes: Sequence[StoredNote],
    ids: Iterator[str],
    say: Wording,
    visits: Sequence[Visit] = (),
) -> NoteResult:
    now, ask = turn.now, Question(edit=edit, about=tuple(note.note_id for note in notes))
    if edit.is_blank:
        return show_one(notes, ask, say)
    if edit.unread:
        state = say("unchanged", title=notes[0].content.title)
        answer = say.sentences(state, say("half_read_change", words=edit.unread))
        return NoteResult(answer, question=ask)
    if len(edit.title or "") > MAX_TITLE:
        return NoteResult(say("title_too_long", count=len(edit.title or ""), limit=MAX_TITLE))
    if edit.kind == "change" and (at := extra_time(notes[0], edit.time_words or "", now)):
        return remind_again(turn, notes, at, ids, say)
    written, lines, is_guess = list[StoredNote](), list[str](), False
    for course in courses(notes):
        if counts_from_visit(turn, edit, course[0].content):
            timed = retimed(turn, edit, course[0].content, visits, say)
        else:
            timed = new_times(edit, [note.content for note in course], now)
        if isinstance(timed, Unclear):
            state = say("unchanged", title=course[0].content.title)
            answer = say.sentences(state, ask_about(timed.problem, timed.schedule, say))
            return NoteResult(answer, error=error_of(timed.problem), question=ask)
        changed = _written(turn, edit, course, timed, ids)
        written += changed
        tied = {note.note_id: note.content for note in course if note.content.visit}
        for note in changed:
            was = None if note.content.visit else tied.get(note.note_id)
            lines.append(_line(note.content, edit, timed, say) + (say("untied") if was else ""))
            # 推迟一天 may be said of the visit itself.
            is_guess |= bool(was and _day(was, now) != _day(note.content, now))
        is_guess |= timed.is_guess or bool(edit.title and course[0].content.repeat)
    if not written:
        same = say.report("already_saved", [say.note(note.content) for note in notes])
        return NoteResult(same, shown=tuple(notes))
    report = say.report("saved" if edit.kind == "add" else "change", lines)
    return NoteResult(
        say.sentences(report, say("undo_hint")),
        tuple(written),
        lines=tuple(lines),
        is_guess=is_guess,
    )


def _written(
    turn: Turn, edit: Edit, course: Sequence[StoredNote], timed: NewTimes, ids: Iterator[str]
) -> list[StoredNote]:
    contents = [_reworded(content, edit, turn.now) for content in timed.contents]
    shared = next((content.course_id for content in contents if content.course_id), None)
    if any(content.repeat for content in contents):
        shared = shared or course[0].note_id.replace("note", "course", 1)
        contents = [c.but(course_id=shared) if c.repeat else c for c in contents]
    changed = zip(course, contents, strict=False)
    return [
        *(note.rewritten(turn, content) for note, content in changed if content != note.content),
        *(new_note(turn, content, next(ids)) for content in contents[len(course) :]),
    ]


def _reworded(content: Content, edit: Edit, now: datetime) -> Content:
    title = content.title
    if edit.title:
        # 把降压药改成钙片 keeps the 吃 of 吃降压药.
        start = normalise(title).find(edit.replaces) if edit.replaces else -1
        is_part = start >= 0 and edit.title[0] != title[0]
        end = start + len(edit.replaces)
        title = title[:start] + edit.title + title[end:] if is_part else edit.title
    elif edit.amount:
        start, end = next(iter(amounts(title)), (len(title), len(title)))
        title = title[:start] + (" " if start == end else "") + edit.amount + title[end:]
    stated, priority = edit.priority or content.stated_priority, content.priority
    if edit.priority or edit.clears_time or (edit.time_words and not content.repeat):
        priority = priority_of(stated, content.due, now, repeats=content.repeat is not None)
    return content.but(title=title[:MAX_TITLE], stated_priority=stated, priority=priority)


def _day(content: Content, now: datetime) -> date | None:
    return content.due.astimezone(now.tzinfo).date() if content.due else None


def _line(content: Content, edit: Edit, timed: NewTimes, say: Wording) -> str:
    if content.status != "OPEN":
        return say.dropped(content)
    priority = say.priority(edit.priority) if edit.priority else ""
    return say.note(content) + (say.assumption(timed.when) if timed.when else "") + priority
