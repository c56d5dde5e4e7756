"""The page in Chromium, against the real server."""

import json
import re
import shutil

import pytest

from ..helpers import RICH, shape
from ..pair_helpers import PAIRS
from . import cues
from .browsing import (
    ESSAY,
    choose,
    corpus,
    download,
    expect,
    links,
    playwright,
    press,
    select,
    settle,
    units,
    upload,
    write,
)

UNITS = [
    ("trams should run all night", "MajorClaim", None, cues.SCORE),
    ("workers need them", "Claim", "For", cues.SCORE),
    ("nurses finish late", "Premise", None, cues.SCORE),
    ("the service is costly", "Claim", "Against", cues.SCORE),
    ("fares would cover it", "Premise", None, cues.SCORE),
]
NAMES = ["Thesis 1", "Point 2", "Reason 3", "Objection 4", "Answer 5"]
MARKUP = "<img src=x onerror=alert(1)><script>document.title=1</script>"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, client):
    """Fails on an error of a script, a breach of the policy, or a request to elsewhere."""
    context, faults, urls = browser.new_context(base_url=str(client.base_url)), [], []
    context.on("request", lambda request: urls.append(request.url))
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/")
    yield page
    context.close()
    assert faults == []
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in urls)


def test_a_text_is_marked_and_mapped_and_follows_revision(page, client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    write(page)
    expect(page.locator("#marks mark")).to_have_text([text for text, *_ in UNITS])
    expect(page.locator(".unit b")).to_have_text(NAMES)
    expect(page.locator(".map li li li .words")).to_have_text([UNITS[2][0], UNITS[4][0]])
    expect(page.locator(".feedback")).to_contain_text("You answer people who disagree")
    write(page, ESSAY.rpartition("\n")[0])
    expect(page.locator(".unit b")).to_have_text(NAMES[:3])
    expect(page.locator(".checklist li").nth(3)).to_contain_text("Not sureThe other side")
    write(page, "Good morning.")
    expect(page.locator("#results h2")).to_have_text("No argument found")


def test_corrections_are_scored_1_undone_and_downloaded_as_a_corpus(page):
    write(page)
    choose(page, "Point 2")
    press(page, "An objection to it")
    choose(page, "Reason 3")
    page.get_by_label("Linked to").select_option(label="Thesis 1: trams should run all night")
    select(page, "axis are de")
    press(page, "Reason")
    press(page, "attacks")
    choose(page, "Answer 6")
    press(page, "Point")
    select(page, "service is")
    press(page, "Remove objection 5")
    select(page, "run all night")
    press(page, "Fit thesis 1 to these words")
    [graph], [brat] = corpus(page), corpus(page, "BRAT")
    assert units(graph) == [
        ("run all night", "MajorClaim", None, 1),
        ("workers need them", "Claim", "Against", 1),
        ("nurses finish late", "Premise", None, 1),
        ("Taxis are dear", "Premise", None, 1),
        ("fares would cover it", "Claim", "Against", 1),
    ]
    assert links(graph) == [(2, "supports", 0, 1), (3, "attacks", 1, 1)]
    assert (brat.text, shape(brat)) == (ESSAY, shape(graph))
    for _ in range(7):
        press(page, "Undo")
    assert units(corpus(page)[0]) == UNITS
    press(page, "Redo")
    assert [unit.score for unit in corpus(page)[0].units] == [0.8, 1, 0.8, 0.8, 0.8]


def test_corrections_outlast_revision_and_a_reload_until_cleared(page):
    write(page)
    choose(page, "Reason 3")
    press(page, "attacks")
    choose(page, "Answer 5")
    press(page, "Remove mark")
    select(page, "nurses", caret_only=True)
    page.keyboard.type(" 😀 often")
    select(page, "are dear", caret_only=True)
    page.keyboard.type(", because fuel is")
    settle(page)
    page.reload()
    [graph] = corpus(page)
    assert units(graph) == [
        *UNITS[:2],
        ("nurses 😀 often finish late", "Premise", None, 1),
        ("fuel is", "Premise", None, 0.8),
        UNITS[3],
    ]
    assert links(graph) == [(2, "attacks", 1, 1), (3, "supports", 1, 0.8)]
    with page.expect_navigation():
        press(page, "Clear my work")
    expect(page.locator(".welcome")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_files_give_an_overview_and_downloads_open_again(page):
    windows = ESSAY.replace("\n", "\r\n\r\n")
    files = {"ada.txt": windows, "bo.txt": "Hello.", "cy.txt": "CRASH", "di.txt": "\0\1\2\3" * 9}
    upload(page, {name: text.encode() for name, text in files.items()})
    expect(page.locator("tbody th a")).to_have_text(["ada", "bo", "cy"])
    expect(page.locator(".gist")).to_contain_text(
        [UNITS[0][0], "No argument found", "not be analysed"]
    )
    expect(page.locator("#messages")).to_contain_text("di.txt")
    page.get_by_role("link", name="ada").click()
    expect(page.locator("#marks mark")).to_have_text([text for text, *_ in UNITS])
    select(page, "Admittedly")
    press(page, "Objection")
    page.get_by_role("link", name="All texts").click()
    [graph] = corpus(page, menu="Download corrected")
    assert (graph.text, units(graph)[3]) == (windows, ("Admittedly", "Claim", "Against", 1))
    for format in ("JSONL", "BRAT"):
        path = download(page, f"Annotations as {format}", "Download all")
        expect(page.locator("#messages")).to_contain_text("Left out 1 text")
        with page.expect_navigation():
            press(page, "Clear my work")
        upload(page, {path.name: path.read_bytes()})
        first, second = corpus(page, menu="Download all")
        assert (first.id, first.text, shape(first), second.id) == (
            "ada",
            windows,
            shape(graph),
            "bo",
        )
        upload(page, {"cy.txt": b"CRASH"})
        page.get_by_role("link", name="All texts").click()


def test_a_dropped_table_asks_for_its_column(page):
    expect(page.locator(".welcome")).to_be_visible()
    rows = ["draft,final", *(f"I think {x} is all wrong.,I think {x} is all right." for x in "ab")]
    dropped = page.evaluate_handle(
        """text => {
            const data = new DataTransfer();
            data.items.add(new File([text], "class.csv"));
            return data;
        }""",
        "\n".join(rows),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    page.get_by_label("Column of the texts").fill("final")
    press(page, "Read it again")
    expect(page.locator(".gist")).to_have_text(["a is all right", "b is all right"])


def test_any_labels_and_structure_pass_through_unchanged(page):
    upload(page, {"rich.jsonl": json.dumps(RICH.to_dict()).encode()})
    expect(page.locator(".unit")).to_have_count(len(RICH.units))
    assert corpus(page) == [RICH]
    choose(page, "Value 4")
    press(page, "Fact")
    assert corpus(page)[0].units[3].label == "Fact"


def test_a_long_text_opens_as_an_outline_that_unfolds(page):
    points = [f"Surely point {n}{', because so' * n}." for n in range(1, 8)]
    write(page, "\n".join(["I think so.", *points]))
    expect(page.locator(".unit .words")).to_have_text(
        ["so", *(f"point {n}" for n in range(7, 0, -1))]
    )
    page.get_by_role("button", name="7 parts under").click()
    expect(page.locator(".unit.reason")).to_have_count(7)
    press(page, "Unfold all")
    expect(page.locator(".unit.reason")).to_have_count(28)


def test_it_can_be_corrected_by_keyboard_alone(page):
    write(page, "I think so. Taxis are dear")
    for key in ["Control+Shift+ArrowLeft"] * 3:
        page.keyboard.press(key)
    expect(page.locator("#inspector q")).to_have_text("Taxis are dear")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".unit b")).to_have_text(["Thesis 1", "Point 2"])
    settle(page)
    page.locator(".unit.point").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".unit.reason")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.locator(".unit b")).to_have_text(["Thesis 1", "Point 2"])


def test_on_a_phone_marks_lie_under_their_words_and_nothing_overflows(page):
    write(page, "\n".join([ESSAY] * 4) + f" Surely {'w' * 90}.\n")
    choose(page, "Reason 3")
    for width in (320, 360, 393, 700, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        sizes = page.evaluate(
            """() => {
                const [area, marks] = ["text", "marks"].map(id => document.getElementById(id));
                area.style.height = 0;
                const written = area.scrollHeight;
                area.style.height = "";
                return [document.documentElement.scrollWidth, written - marks.offsetHeight];
            }"""
        )
        assert sizes == [width, pytest.approx(0, abs=1)]


def test_markup_stays_text_in_the_page_and_its_downloads(page):
    write(page, f"I think {MARKUP.replace('.', ' ')}.")
    page.fill("#name", MARKUP)
    choose(page, "Thesis 1")
    expect(page.locator("#inspector q")).to_contain_text("<img src=x")
    report, picture = (download(page, choice).read_text() for choice in ("Report", "Map A"))
    assert "<svg" in picture and "<html" in report
    assert all("&lt;img" in file and "<img" not in file for file in (report, picture))
    upload(page, {"<b>.txt": b"Hello."})
    page.get_by_role("link", name="All texts").click()
    expect(page.locator("tbody th a")).to_have_text([MARKUP, "<b>"])
    assert page.locator("main img, main script").count() == 0


def test_the_two_sides_show_what_rank_finds(page, client):
    topic, source = PAIRS[0].topic, "🐝 " + " ".join(pair.text for pair in PAIRS[:4])
    body = {"topic": topic, "documents": [{"text": source}], "min_score": 0}
    found = client.post("/v1/rank", json=body).json()["findings"]
    first, second = list({finding["text"]: finding for finding in found}.values())[:2]
    page.get_by_role("link", name="Two sides").click()
    press(page, "Find the two sides")
    expect(page.locator("#messages")).to_contain_text("Give a topic")
    page.fill("#topic", topic)
    page.fill("#source", source)
    with page.expect_response("**/v1/rank") as answer:
        press(page, "Find the two sides")
    texts = {finding["text"] for finding in answer.value.json()["findings"]}
    expect(page.locator(".side li")).to_have_count(len(texts))
    assert set(page.locator(".side li > p").all_text_contents()) == texts != set()
    # The small model knows no stance, so the answer is given one.
    sided = [first | {"stance": "Against"}, second | {"stance": "For"}]
    page.route("**/v1/rank", lambda route: route.fulfill(json={"findings": sided}))
    press(page, "Find the two sides")
    expect(page.locator(".side.for li > p")).to_have_text(second["text"])
    page.reload()
    expect(page.locator(".side.against li > p")).to_have_text(first["text"])
    assert page.locator(".side blockquote").all_text_contents() == [source] * 2
    # Each of these is both, and is shown as the kind that it leads.
    both = [
        own | {"stance": "For", "kind": kind, "evidence_type": "expert", "score": score}
        for kind, pair in (("claim", (first, second)), ("evidence", (second, first)))
        for own, score in zip(pair, (0.9, 0.6), strict=True)
    ]
    page.route("**/v1/rank", lambda route: route.fulfill(json={"findings": both}))
    press(page, "Find the two sides")
    expect(page.locator(".side.for")).to_contain_text(re.compile("Claims.*Evidence"))
    expect(page.locator(".side.for li > p")).to_have_text([first["text"], second["text"]])


def test_waiting_and_a_lost_server_are_said_plainly(page, stall):
    page.fill("#text", "STALL I think so.")
    expect(page.locator("#status")).to_have_text("Analysing…")
    cues.released.set()
    settle(page)
    page.route("**/v1/mine", lambda route: route.abort())
    page.fill("#text", ESSAY)
    expect(page.locator("#messages")).to_contain_text("cannot be reached")
    expect(page.locator("#status")).to_have_text("Not up to date")
    page.unroute("**/v1/mine")
    press(page, "Try again")
    expect(page.locator(".unit b")).to_have_text(NAMES)
    expect(page.locator("#messages")).to_be_empty()


def test_the_page_asks_for_a_key(page, start, monkeypatch):
    monkeypatch.setenv("ARGMINE_API_KEY", "open-sesame")
    page.goto(str(start().base_url))
    for key, note in (("wrong", "Ask whoever"), ("open-sesame", "not accepted")):
        expect(page.locator("#key-note")).to_contain_text(note)
        page.fill("#key", key)
        press(page, "Continue")
    page.locator(".example").nth(1).click()
    expect(page.locator(".unit.thesis")).to_contain_text("library")
    expect(page.locator("#badges")).to_have_text("Written sample")


def test_two_tabs_keep_each_others_work(page):
    write(page)
    other = page.context.new_page()
    other.goto("/")
    press(other, "New text")
    write(other, "I think so.")
    page.get_by_role("link", name="All texts (2)").click()
    expect(page.locator(".gist")).to_have_text([UNITS[0][0], "so"])


def test_a_task_and_a_second_draft_reach_the_feedback(page):
    first = ESSAY.rpartition("\n")[0]
    write(page, first)
    page.get_by_label("Task").fill("Homework")
    page.get_by_label("Task").blur()
    expect(page.locator(".next")).to_contain_text("Read the task again")
    page.locator("summary", has_text="More").click()
    page.get_by_role("button", name="Start a second draft").click()
    expect(page.locator(".feedback")).to_contain_text("the same as before")
    write(page, ESSAY)
    expect(page.locator(".feedback")).to_contain_text("Now there: The other side")
    page.reload()
    expect(page.get_by_label("Task")).to_have_value("Homework")
    expect(page.locator(".feedback")).to_contain_text("You added")


def test_a_class_shows_what_it_lacks_and_takes_second_drafts(page):
    def files(*texts):
        return [
            {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in zip("ab", texts, strict=True)
        ]

    first = ESSAY.rpartition("\n")[0]
    page.get_by_label("Task").fill("Homework")
    page.get_by_label("Task").blur()
    page.locator("#files").set_input_files(files(first, first))
    expect(page.locator("#overview .feedback li")).to_have_text(["The task: 2 of 2"])
    page.locator("#overview input[type=file]").set_input_files(files(ESSAY, first))
    expect(page.locator("td[data-label='The other side']")).to_have_text(["✓ Found", "? Not sure"])
    page.locator("summary", has_text="Download all").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Checklists as CSV").last.click()
    assert '"counter-argument, answer"' in download.value.path().read_text("utf-8")
