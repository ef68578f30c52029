"""Draws the README's picture of the page to play on. Needs the `test` extra, and chromium on PATH."""

import base64
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import everyfit

WIDTH, HEIGHT = 390, 720
STYLE = f"width: {WIDTH}px; border: 1px solid #888; border-radius: 18px"

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser, pictures = playwright.chromium.launch(executable_path=shutil.which("chromium")), ""
    for scheme, cells in ("light", []), ("dark", [12, 13, 14, 20, 21]):
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, color_scheme=scheme)
        page.goto(everyfit.play("calendar", Path(folder) / "page.html").as_uri() + "#date=2026-04-08")
        for selector in ["#hint"] * 2 + [f".cell >> nth={cell}" for cell in cells]:
            page.click(selector)
            page.wait_for_selector("#count[aria-busy=false]")
        shot = base64.b64encode(page.screenshot(animations="disabled")).decode()
        pictures += f'<img src="data:image/png;base64,{shot}" style="{STYLE}">'
    page = browser.new_page(viewport={"width": 2 * WIDTH + 24, "height": HEIGHT + 2})
    page.set_content(f'<body style="display: flex; gap: 20px; margin: 0">{pictures}')
    page.screenshot(path=Path(__file__).parent / "play.png", omit_background=True)
