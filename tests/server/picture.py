"""Takes docs/serve.png: `python -m tests.server.picture`, from the project's root."""

import shutil

from playwright.sync_api import expect, sync_playwright

from spacy_argmine._server.serving import create_app

from ..helpers import ROOT
from .conftest import running


def main():
    with running(create_app()) as client, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1200}, device_scale_factor=1.5)
        page.goto(str(client.base_url))
        page.locator(".example").first.click()
        expect(page.locator("#status")).to_have_text("Up to date", timeout=120_000)
        page.mouse.move(0, 0)
        panes = page.locator(".panes").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1280, "height": panes["y"] + panes["height"] + 20}
        page.screenshot(path=ROOT / "docs/serve.png", clip=clip)


if __name__ == "__main__":
    main()
