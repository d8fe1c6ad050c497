"""Draw the README's pictures: `make pictures`. It needs Chromium, and a run to report on."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE, RUN = Path(__file__).parent, Path(sys.argv[1])


def snakeleague(*args):
    subprocess.run([sys.executable, "-m", "snakeleague", *map(str, args)], check=True)


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    snakeleague("arena", *["champion,simulations=100"] * 4, "--games=1", "--out", folder)
    snakeleague("replay", folder, "--turns", 60, 160, "--out", HERE / "game.gif", "--force")
    snakeleague("report", RUN)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1180, "height": 1010})
    page.goto((RUN / "report.html").resolve().as_uri())
    page.wait_for_timeout(1000)
    page.screenshot(path=HERE / "report.png")
with Image.open(HERE / "report.png") as image:
    image.quantize(128).save(HERE / "report.png", optimize=True)
