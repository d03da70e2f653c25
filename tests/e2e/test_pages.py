"""The patient, staff and operator pages, in Chromium."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import DESK, KIOSK, MARKUP, assert_accessible, button, say
from tests.support.terminal import SEARCH, unique

FAKE_SPEECH = """
window.spoken = [];
speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
window.SpeechRecognition = class {
  start() { this.onresult({ results: [[{ transcript: "记一下带医保卡" }]] }); this.onend(); }
};
"""


async def choose_first_slot(page):
    await say(page, SEARCH)
    await page.locator(".slot").first.click()
    await expect(page.locator(".summary")).to_be_visible()


async def test_a_booking_is_made_by_taps_alone(visit, terminal, ledger, stack):
    mother, son = unique(), unique("man")
    patient = terminal(patients=[f"{mother}=李晓梅", f"{son}=王小军"])
    page = await visit(patient)
    await expect(page.locator(".welcome")).to_be_visible()
    assert page.url == f"{patient.url}/"
    await assert_accessible(page)

    await page.get_by_role("button", name="预约挂号").click()
    await page.get_by_role("button", name="李晓梅").click()
    await expect(page.locator(".slot").first).to_be_enabled()
    await assert_accessible(page)
    await page.locator(".slot").first.click()

    summary = page.locator(".summary")
    await expect(summary).to_contain_text(re.compile(r"李晓梅.*¥\d+"))
    await expect(summary.get_by_role("timer")).to_contain_text(re.compile(r"[34]:\d\d"))
    await expect(page.locator(".slot:enabled, .choice:enabled")).to_have_count(0)
    await assert_accessible(page)
    await summary.locator(".primary").click()

    await expect(page.locator(".receipt")).to_contain_text("挂号成功")
    await expect(page.locator(".thread .primary")).to_have_count(0)
    await assert_accessible(page)
    assert len(await ledger.booked(mother)) == 1

    await button(page, "我的预约").click()
    await expect(page.locator(".list.open")).to_contain_text("呼吸科")
    await page.locator(".switcher").click()
    await assert_accessible(page)
    await button(page.get_by_role("dialog"), "王小军").click()
    await expect(page.locator(".switcher")).to_contain_text("王小军")
    assert patient.token not in stack.log("gateway")
    assert await page.evaluate("localStorage.length + document.cookie.length") == 0


async def test_a_note_with_markup_stays_text_and_is_completed_from_the_list(visit, terminal):
    user = terminal()
    page = await visit(user)

    await say(page, f"记一下 {MARKUP}")
    (note,) = (await user.get("/agent/notes"))["notes"]
    await button(page, "我的记事").click()

    listed = page.locator(".turn").nth(1).locator(".note")
    assert "<img" in note["title"]
    await expect(listed).to_contain_text(note["title"])
    await expect(page.locator("img")).to_have_count(0)
    await assert_accessible(page)
    await listed.get_by_role("button", name="完成").click()
    await expect(page.locator(".note.ended")).to_contain_text(["已完成"] * 3)
    assert (await user.get("/agent/notes"))["notes"] == []


async def test_an_extra_slot_approved_on_the_staff_page_reaches_the_patient(
    visit, terminal, ledger
):
    patient, staff = terminal(), terminal(role="staff")
    search = "13天后下午呼吸科主任医师的号"
    for tap in (await patient.again().say(search)).actions("SELECT_CANDIDATE"):
        await ledger.change(tap["candidateId"], remaining=0)
    page, desk = await visit(patient), await visit(staff, "/staff", size=DESK)

    await say(page, search)
    await expect(page.locator(".slot").first).to_contain_text("备选")
    await page.get_by_role("button", name="申请加号").click()
    await page.locator(".summary .primary").click()
    await expect(page.locator(".receipt")).to_contain_text("待审批")

    request = desk.locator(".command", has_text=patient.user)
    await request.get_by_text("审计记录").click()
    await assert_accessible(desk)
    assert await ledger.booked(patient.user) == []
    await button(request, "批准").click()

    await expect(page.locator(".receipt")).to_contain_text("加号成功")
    await expect(page.locator(".toast")).to_contain_text("加号")
    await expect(page.locator(".turn").last).not_to_contain_text("审批")
    await expect(request).to_contain_text("已办成")
    await expect(request.locator(".trail li", has_text="已批准")).to_contain_text(staff.user)
    assert len(await ledger.booked(patient.user)) == 1
    await button(page, "通知，1 条未读").click()
    await expect(page.get_by_role("dialog")).to_contain_text("办理结果")


async def test_a_visit_that_the_hospital_cancels_loses_its_green_card(visit, terminal, ledger):
    patient = terminal()
    page = await visit(patient)
    await say(page, "11天后下午眼科的号")
    await page.locator(".slot").last.click()
    await page.locator(".summary .primary").click()
    await expect(page.locator(".receipt.good")).to_contain_text("挂号成功")

    await ledger.change(*await ledger.booked(patient.user), cancelled=True)

    await expect(page.locator(".receipt.bad")).to_contain_text("已取消")
    await page.reload()
    await expect(page.locator(".receipt.bad")).to_contain_text("已取消")
    await expect(page.locator(".thread")).not_to_contain_text("挂号成功")


async def test_a_reload_in_the_middle_of_a_confirmation_books_once(visit, terminal, ledger):
    patient = terminal()
    page = await visit(patient)
    await choose_first_slot(page)
    await ledger.fault(patient.user, "book", "commit_then_hang")
    await page.locator(".summary .primary").click()
    await expect(page.locator(".stages")).to_contain_text("已收到")
    await page.get_by_role("textbox").fill("还没发的话")
    said = await page.locator(".said").all_text_contents()

    await page.reload()

    await expect(page.locator(".receipt")).to_contain_text("挂号成功")
    await expect(page.locator(".said")).to_have_text(said)
    await expect(page.get_by_role("textbox")).to_have_value("还没发的话")
    assert len(said) == 3
    assert len(await ledger.writes(patient.user, "book")) == 1


async def test_a_turn_whose_answer_is_lost_is_sent_again_and_written_once(visit, terminal):
    user = terminal()
    page = await visit(user)

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/agent/chat", lose_the_answer)
    await page.get_by_role("textbox").fill("记一下带医保卡")
    await page.keyboard.press("Enter")
    await expect(page.locator(".banner")).to_contain_text("重新连接")
    await page.unroute_all(behavior="wait")
    await page.reload()

    await expect(page.locator(".note")).to_have_count(1)
    await expect(page.locator(".said")).to_have_count(1)
    await expect(page.locator(".banner")).to_be_empty()
    assert len((await user.get("/agent/notes"))["notes"]) == 1


async def test_an_expired_hold_cannot_be_confirmed(visit, terminal, ledger):
    patient = terminal(tenant="brisk")
    page = await visit(patient)
    await choose_first_slot(page)

    await expect(page.locator(".summary")).to_contain_text("已过期")

    await expect(page.locator(".summary .primary")).to_be_disabled()
    await expect(page.locator(".turn").last).to_contain_text("没有办理")
    await ledger.has_no_hold(patient.user)


async def test_the_second_half_of_a_double_tap_confirms_nothing(visit, terminal):
    page = await visit(terminal())
    await choose_first_slot(page)
    confirm = page.locator(".summary .primary")
    await confirm.hover()

    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)

    assert await page.locator(".said").count() == 2
    await confirm.press("Enter")
    await expect(page.locator(".turn:focus .receipt")).to_be_visible()


async def tap_on(page, target):
    """A finger, which does not wait for a button to be ready."""
    box = await target.bounding_box()
    await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize(
    ("words", "first", "second"),
    [
        ([SEARCH], ".slot", ".summary .primary"),
        (["记一下带医保卡"], "footer .chip:last-child", ".turn:nth-child(2) [title=完成]"),
    ],
)
async def test_stray_taps_on_a_button_that_has_just_appeared_do_nothing(
    visit, terminal, words, first, second
):
    page = await visit(terminal(), has_touch=True)
    await page.clock.install()
    for sentence in words:
        await say(page, sentence)
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 2"))
    await page.locator(first).first.tap()
    await expect(page.locator(second)).to_have_js_property("disabled", False)

    for ms in (450, 700, 700):
        await page.clock.run_for(ms)
        await tap_on(page, page.locator(second))
    assert await page.locator(".said").count() == 2

    await page.clock.resume()
    await page.locator(second).tap()
    await expect(page.locator(".said")).to_have_count(3)


async def test_enter_during_composition_does_not_send(visit, terminal):
    page = await visit(terminal())
    field = page.get_by_role("textbox")
    await field.focus()
    keyboard = await page.context.new_cdp_session(page)

    await keyboard.send(
        "Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5}
    )
    await page.keyboard.press("Enter")

    assert await page.locator(".said").count() == 0
    await expect(field).to_have_value(re.compile("nihao"))


async def test_dictation_waits_to_be_sent_and_an_answer_is_read_aloud_once(visit, terminal):
    page = await visit(terminal(), script=FAKE_SPEECH)
    await button(page, "朗读回复").click()

    await button(page, "语音输入").click()
    await expect(page.get_by_role("textbox")).to_have_value("记一下带医保卡")
    await button(page, "发送").click()

    await expect(page.locator(".note")).to_be_visible()
    assert await page.evaluate("spoken") == [await page.locator(".answer").text_content()]
    await page.reload()
    await expect(page.locator(".note")).to_be_visible()
    assert await page.evaluate("spoken") == []


async def test_each_example_is_understood_in_english_too(visit, terminal):
    page = await visit(terminal(), color_scheme="dark")
    await page.get_by_role("button", name="English").click()
    await expect(page.locator("html")).to_have_attribute("lang", "en-GB")

    for example, card in enumerate((".slot", ".choice, .slot", ".note")):
        await page.locator(".example").nth(example).click()
        await expect(page.locator(card).first).to_be_visible()
        await expect(page.locator(".answer").first).to_contain_text(re.compile("[a-z]{3}"))
        await assert_accessible(page)
        await button(page, "Start again").click()


async def test_an_idle_kiosk_warns_and_then_forgets_its_user(visit, terminal):
    page = await visit(terminal(tenant="brisk", scene="kiosk"), size=KIOSK)

    await page.get_by_role("alertdialog", name="您还在吗").wait_for()
    await expect(page.locator("h1")).to_have_text("已安全退出")

    assert await page.evaluate("sessionStorage.length") == 0
    await page.reload()
    await expect(page.get_by_role("heading")).to_have_text("请先登录")


@pytest.mark.parametrize(("seconds_away", "turns"), [(30, 1), (121, 0)])
async def test_a_kiosk_reached_again_by_back_keeps_its_user_only_within_the_idle_limit(
    visit, terminal, seconds_away, turns
):
    user = terminal(scene="kiosk")
    page = await visit(user, size=KIOSK)
    await page.clock.install()
    await say(page, "记一下带医保卡")

    await page.goto(f"{user.url}/pages/shared/icon.svg")
    await page.clock.fast_forward(seconds_away * 1000)
    await page.go_back()

    await expect(page.locator("h1")).to_have_text("门诊服务台" if turns else "请先登录")
    await expect(page.locator(".turn")).to_have_count(turns)
    assert (user.token in await page.evaluate("JSON.stringify(sessionStorage)")) == bool(turns)


async def test_leaving_a_kiosk_releases_the_hold(visit, terminal, ledger):
    patient = terminal(scene="kiosk")
    page = await visit(patient, size=KIOSK)
    await choose_first_slot(page)
    await button(page, "退出").click()
    await assert_accessible(page)
    await button(page, "继续使用").click()
    assert await ledger.holds(patient.user)

    await page.get_by_role("textbox").fill("退出")
    await page.keyboard.press("Enter")
    await button(page, "立即退出").click()

    await expect(page.locator("body")).not_to_contain_text(patient.user)
    assert await page.evaluate("sessionStorage.length") == 0
    await ledger.has_no_hold(patient.user)


async def test_a_new_link_keeps_its_users_conversation_and_nobody_elses(visit, terminal):
    first = terminal()
    page = await visit(first)
    await say(page, "记一下带医保卡")

    for token, turns in ((first.again(ttl=600).token, 1), (terminal().token, 0)):
        async with page.expect_event("load"):
            await page.evaluate("(token) => { location.hash = `token=${token}`; }", token)
        await expect(button(page, "发送")).to_be_enabled()
        await expect(page.locator(".turn")).to_have_count(turns)


async def test_without_a_good_token_a_page_says_how_to_get_in(visit, terminal):
    for options, heading in (
        ({"terminal": terminal(), "signed_in": False}, "请先登录"),
        ({"terminal": terminal(ttl=-1)}, "登录已失效"),
        ({"terminal": terminal(), "path": "/ops"}, "这个链接不能打开此页面"),
    ):
        page = await visit(**options)
        await expect(page.get_by_role("heading")).to_have_text(heading)
        # Patients are never told to run a command.
        await expect(page.get_by_text("frontdesk up")).to_have_count(int("path" in options))
    await assert_accessible(page)


@pytest.mark.parametrize("path", ["/", "/staff", "/ops", "/pages/client.js"])
async def test_the_policy_allows_nothing_inline_or_from_elsewhere(http, stack, path):
    async with http.get(stack.gateway_url + path) as response:
        rules = response.headers["Content-Security-Policy"].split("; ")

    assert response.status == 200
    assert "default-src 'none'" in rules
    assert {rule.split(" ", 1)[1] for rule in rules} == {"'none'", "'self'", "'script'"}
