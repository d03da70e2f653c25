"""Real Chromium, and tabs that fail a test on any script error or policy violation."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
PHONE = {"width": 390, "height": 844}
KIOSK = {"width": 1080, "height": 1920}
DESK = {"width": 1280, "height": 900}
MARKUP = "<img src=x onerror=alert(1)>"

# Chromium reads only the last such list, so this one repeats those of Playwright's that matter.
FEATURES_OFF = (
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades"),
    *("LensOverlay", "MediaRouter", "OptimizationHints", "PaintHolding", "AimEnabled"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch", "ThirdPartyStoragePartitioning"),
    # Each window would start renderers for its address bar, which cost more than most tests.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
)
OPTIONS = ["--disable-gpu", f"--disable-features={','.join(FEATURES_OFF)}"]

expect.set_options(timeout=20_000)


def find_chromium(downloaded):
    """FRONTDESK_CHROMIUM, else one on this machine, else one that is installed now."""
    if named := os.environ.get("FRONTDESK_CHROMIUM"):
        return shutil.which(named) or pytest.fail(f"FRONTDESK_CHROMIUM: cannot run {named}")

    def found():
        return next(filter(None, map(shutil.which, (*PROGRAMS, MAC_CHROME, downloaded))), None)

    installers = [[sys.executable, "-m", "playwright", "install", "chromium", "--no-shell"]]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        apt = "apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install --yes chromium"
        installers.insert(0, ["sh", "-c", apt])
    said = ""
    with Path(__file__).open() as shared:
        # Test processes take turns: a second installer would fail on the first one's lock.
        fcntl.flock(shared, fcntl.LOCK_EX)
        for command in installers:
            if not found():
                result = subprocess.run(command, capture_output=True, text=True)
                said += f"\n$ {' '.join(command)}\n{(result.stdout + result.stderr)[-600:]}"
    return found() or pytest.fail(
        "The page tests need Chromium or Chrome, and installing one failed. Put one on PATH, "
        f"or name it in FRONTDESK_CHROMIUM.{said}",
        pytrace=False,
    )


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        program = await asyncio.to_thread(find_chromium, playwright.chromium.executable_path)
        launching = playwright.chromium.launch(executable_path=Path(program), args=OPTIONS)
        async with await launching as launched:
            yield launched


@pytest.fixture
async def visit(browser):
    """`await visit(terminal, "/staff")` opens a page, signed in as that terminal's user."""
    contexts, faults = [], []

    def watch_console(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    async def open_page(terminal, path="/", *, size=PHONE, script=None, signed_in=True, **options):
        context = await browser.new_context(viewport=size, **{"locale": "zh-CN"} | options)
        contexts.append(context)
        page = await context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", watch_console)
        page.on("request", lambda request: check_request(request, terminal, faults))
        if script:
            await page.add_init_script(script)
        await page.goto(terminal.url + path + (f"#token={terminal.token}" if signed_in else ""))
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert not faults


def check_request(request, terminal, faults):
    sent = request.url.partition("#")[0]
    if terminal.token in sent or not sent.startswith(terminal.url):
        faults.append(f"a request for {sent}")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


async def say(page, text):
    """Types a sentence, and returns its turn once that has its answer."""
    await expect(button(page, "发送")).to_be_enabled()
    turns = page.locator(".turn")
    turn = turns.nth(await turns.count())
    await page.get_by_role("textbox").fill(text)
    await page.keyboard.press("Enter")
    await expect(turn.locator(".answer:not(.streaming)").first).to_be_visible()
    await expect(button(page, "发送")).to_be_enabled()
    return turn


async def assert_accessible(page):
    """Nothing that axe objects to, and no sideways scrolling."""
    violations = (await Axe().run(page)).response["violations"]
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in violations] == []
    assert await page.evaluate(
        "[document.documentElement, document.querySelector('main')]"
        ".every((box) => box.scrollWidth <= box.clientWidth)"
    )
