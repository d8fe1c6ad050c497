import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from recordings import NASTY, official_lines
from snakeleague.views.local import serving


@pytest.fixture(scope="session")
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("Chromium is neither on PATH nor named by $CHROMIUM")
    return program


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=[("light", 1280)])
def look(request):
    return request.param


@pytest.fixture
def visit(browser, look):
    """Open a file or an address. No page may log an error, ask elsewhere, or overflow its width."""
    scheme, width = look
    page, troubles, homes = browser.new_page(color_scheme=scheme), [], ["data:", "blob:"]
    page.set_viewport_size({"width": width, "height": 900})
    page.on("console", lambda line: line.type == "error" and troubles.append(line.text))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: troubles.append(dialog))
    page.on("request", lambda sent: sent.url.startswith(tuple(homes)) or troubles.append(sent.url))

    def open_(place):
        homes.append(place if isinstance(place, str) else place.as_uri())
        page.goto(homes[-1])
        page.troubles = troubles
        return page

    yield open_
    assert troubles == []
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()


@pytest.fixture
def served():
    """Start a command that serves a page, and give the address. Ctrl-C must end it cleanly."""

    @contextlib.contextmanager
    def run(*args):
        command = [sys.executable, "-m", "snakeleague", *map(str, args)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
            try:
                address = process.stdout.readline().rpartition(" ")[2].strip()
                assert address.startswith("http://127.0.0.1:"), process.stderr.read()
                yield address
            finally:
                process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]

    with contextlib.ExitStack() as stack:
        yield lambda *args: stack.enter_context(run(*args))


@pytest.fixture
def hosted():
    """Serve a page from this process, which is much quicker than `served`."""
    with contextlib.ExitStack() as stack:
        yield lambda page, actions: stack.enter_context(serving(page, actions, 0))


@pytest.fixture(scope="session")
def nasty_game(tmp_path_factory):
    """An official game file whose names, shouts and colours are all hostile."""
    lines = official_lines(["heuristic", "random"], size=7)
    for line in lines[1:-1]:
        for snake in line["board"]["snakes"]:
            snake["name"] = snake["shout"] = snake["customizations"]["color"] = NASTY
    path = tmp_path_factory.mktemp("games") / "<img src=x>.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    return path
