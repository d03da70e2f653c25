"""`make test-install`: the installed product, with no checkout and no development packages."""

import shutil
import sys

import pytest

from tests.support.packaging import ROOT, UV, run, wheel
from tests.support.stack import Stack
from tests.support.terminal import SEARCH, Ledger, Terminal, session

PAGES = ROOT / "services/gateway/src/frontdesk_gateway/pages"


def git_url(folder):
    """Of the last commit, so a file that was never added is missed here too."""
    return f"frontdesk @ git+{ROOT.as_uri()}"


@pytest.fixture(params=[wheel, git_url])
def installed(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(*UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    install = [
        *UV,
        "pip",
        "install",
        "--python",
        "venv",
        "--constraint",
        ROOT / "requirements.lock",
    ]
    run(*install, request.param(tmp_path), cwd=tmp_path)
    with Stack(tmp_path / "home", command=[tmp_path / "venv/bin/frontdesk"]) as stack:
        yield stack
    shutil.rmtree(tmp_path / "venv")


async def test_an_installed_desk_saves_a_note_books_a_visit_and_serves_its_pages(installed):
    for text in ("提醒我明天上午9点交实验报告", SEARCH, "第一个", "确认"):
        installed.cli("chat", "--user", "li", text)

    async with session() as http:
        notes = await Terminal(http, installed, "li").get("/agent/notes")
        assert [note["title"] for note in notes["notes"]] == ["交实验报告"]
        assert len(await Ledger(http, installed).booked("li")) == 1

        assets = [f"/pages/{path.relative_to(PAGES)}" for path in PAGES.rglob("*.*")]
        assert assets
        for path in ("/", "/staff", "/ops", *assets):
            async with http.get(installed.gateway_url + path) as response:
                assert response.status == 200, path
