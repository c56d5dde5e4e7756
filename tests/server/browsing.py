"""What a user does on the page."""

import pytest

import spacy_argmine

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

ESSAY = (
    "🐝👩‍🚒 I think trams should run all night.\n"
    "Surely workers need them, because nurses finish late. Taxis are dear.\n"
    "Admittedly, the service is costly, but fares would cover it."
)


def settle(page):
    expect(page.locator(".status:visible")).to_have_text("Up to date")


def write(page, text=ESSAY):
    page.fill("#text", text)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name):
    page.locator(".unit").filter(has=page.get_by_text(name, exact=True)).click()


def select(page, words, caret_only=False):
    """`caret_only` puts the caret after them."""
    page.locator("#text").evaluate(
        """(area, [words, caretOnly]) => {
            const end = area.value.indexOf(words) + words.length;
            area.focus();
            area.setSelectionRange(caretOnly ? end : end - words.length, end);
        }""",
        [words, caret_only],
    )


def upload(page, files):
    expect(page.locator("#model")).not_to_be_empty()
    given = [{"name": n, "mimeType": "text/plain", "buffer": data} for n, data in files.items()]
    page.set_input_files("#files", given)


def download(page, choice, menu="Download"):
    page.locator("summary:visible").get_by_text(menu, exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("button", name=choice).first.click()
    path = started.value.path()
    return path.rename(path.with_name(f"{path.name}-{started.value.suggested_filename}"))


def corpus(page, format="JSONL", menu="Download"):
    settle(page)
    return spacy_argmine.read_corpus(download(page, f"Annotations as {format}", menu))


def units(graph):
    return [(unit.text, unit.label, unit.stance, unit.score) for unit in graph.units]


def links(graph):
    return [(r.source.id, r.label, r.target.id, r.score) for r in graph.relations]
