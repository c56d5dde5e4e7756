"""The views, in a real browser and in Graphviz where those are installed."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pypdfium2
import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph, Finding, Relation, Unit
from spacy_argmine._views.dot import render_dot
from spacy_argmine._views.report import render_report, render_sides
from spacy_argmine._views.svg import render_svg

from ..feedback.essays import ENDING, ONE_SIDED, OPENING, OTHER_SIDE, REASON, school
from ..helpers import RICH, ROOT, TRAMS, graph
from .samples import PAPER, RECIPE

MARKUP = "</title><script>document.title=1</script><img src=x onerror=alert(1)> \"' &lt; \\N"
_HOSTILE = [Unit(0, 20, MARKUP, MARKUP), Unit(21, len(MARKUP), "<b>")]
HOSTILE = ArgumentGraph(MARKUP, _HOSTILE, [Relation(*_HOSTILE, MARKUP)], id=MARKUP)
_WIDE = "Many warm summer WEEKENDS 电车应该通宵运行 " + "w" * 60
#: A thesis, and ten claims with chains of premises; the last is deeper than the map indents.
LARGE = graph(
    "[M We need trams].\n"
    + "\n".join(
        f"[C+ {_WIDE}]. "
        + " ".join(f"[P{'+-'[i % 2]}{1 + 6 * c + i} reason {i}]." for i in range(5 + 4 * (c == 9)))
        for c in range(10)
    )
)
LIT = "rgb(255, 224, 102)"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and fails if that asks for anything else."""
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))

    def open_page(html, width=1200):
        (tmp_path / "page.html").write_text("".join(html), encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert all("page.html" in url for url in requests)


def styles(page, selector, name):
    return page.locator(selector).evaluate_all(f"all => all.map(e => getComputedStyle(e).{name})")


def test_pointing_and_tabbing_light_a_unit_and_its_links_in_both_panes(show):
    page = show(spacy_argmine.render(TRAMS))

    def lit():
        marks, nodes = styles(page, "mark", "backgroundColor"), styles(page, ".node rect", "fill")
        links = styles(page, ".link .line", "strokeWidth")
        return (
            [i for i, colour in enumerate(marks) if colour == LIT],
            nodes.count(LIT),
            links.count("4px"),
        )

    assert lit() == ([], 0, 0)
    page.hover("mark.u1")
    assert lit() == ([1], 1, 3)
    page.hover(".node.u2")
    assert lit() == ([2], 1, 1)
    page.mouse.move(0, 0)
    page.focus("mark.u3")
    page.keyboard.press("Tab")
    assert lit() == ([4], 1, 1)


def test_the_map_has_the_thesis_on_top_and_dashes_attacks(show):
    page = show(spacy_argmine.render(TRAMS))
    tops = [page.locator(f".node.u{unit}").bounding_box()["y"] for unit in (5, 1, 2)]
    assert tops == sorted(tops)
    assert sorted(d != "none" for d in styles(page, ".line", "strokeDasharray")) == [0, 0, 1, 1]


@pytest.mark.parametrize(("width", "media"), [(1200, "screen"), (360, "screen"), (700, "print")])
def test_sixty_units_stay_legible(show, width, media):
    page = show(spacy_argmine.render(LARGE), width)
    page.emulate_media(media=media)
    nodes = page.locator(".node").evaluate_all(
        """all => all.map(node => [node.firstChild, ...node.querySelectorAll("text")].map(
            part => part.getBoundingClientRect().toJSON()))"""
    )
    assert len(nodes) == len(LARGE.units) > 60
    for (box, *lines), (following, *_) in pairwise(nodes):
        assert box["bottom"] < following["top"]
        assert all(line["right"] <= box["right"] and line["height"] >= 9 for line in lines)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_is_displayed_and_never_run(show):
    texts = dict.fromkeys(("source", "path", "text", "kind", "evidence_type"), MARKUP)
    finding = Finding(**texts, start=0, end=1, stance="For", score=0.9, duplicates=0, scores={})
    pages = [
        render_sides(MARKUP, [finding]),
        spacy_argmine.render(HOSTILE, gold=HOSTILE),
        spacy_argmine.render([HOSTILE, RICH]),
    ]
    for page in map(show, pages):
        assert page.locator("script, img, b").count() == 0
        assert MARKUP in page.inner_text("body")
    assert page.locator(".text").all_text_contents() == [MARKUP, RICH.text.replace("\r", "")]
    page.get_by_role("link", name=RICH.id).click()
    assert page.url.endswith("#document-1")


def test_gold_against_predicted_marks_what_differs(show):
    gold = graph("[C+ We need trams] as [P+0 nurses work late]. [P+0 Buses stop]. It rains.")
    found = graph("[C+ We need trams] as [P-0 nurses work late]. Buses stop. [P+0 It rains].")
    notes = show(spacy_argmine.render(found, gold=gold)).locator(".differs .caption")
    assert [note.rpartition(" · ")[2] for note in notes.all_text_contents()] == [
        *("link differs", "missed"),
        *("link differs", "not in gold"),
    ]


def test_jupyter_gets_a_fragment_and_an_unread_doc_an_error(essays):
    fragment = spacy_argmine.render(TRAMS)._repr_html_()
    assert (fragment[:7], "<html" in fragment, "Checklist" in fragment) == ("<style>", False, True)
    with pytest.raises(ArgmineError, match="no arguments yet"):
        spacy_argmine.render(essays.make_doc("Hello."))


def test_svg_is_xml_that_holds_every_unit():
    control = ArgumentGraph("a\x00b\x1b", [Unit(0, 4)])
    root = ElementTree.fromstring("".join(render_svg([HOSTILE, RICH, control])))
    text = "".join("".join(root.itertext()).split())
    assert all("".join(unit.text.split()) in text for unit in (*HOSTILE.units, *RICH.units))


def test_graphviz_draws_the_text_as_it_is():
    if not shutil.which("dot"):
        pytest.skip("needs Graphviz")
    source = "".join(render_dot([HOSTILE, TRAMS])).encode()
    done = subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, check=True)
    drawn = json.loads(done.stdout)
    texts = [step.get("text", "") for edge in drawn["edges"] for step in edge["_ldraw_"]]
    assert len(drawn["edges"]) == 5
    assert "".join(MARKUP.split()) in "".join("".join(texts).split())


def test_the_report_gives_the_source_the_chance_of_arguing_and_pages(show):
    page = show(render_report([PAPER, RECIPE, RICH]))
    rows = page.locator("#index tr").evaluate_all(
        "all => all.map(row => [...row.cells].map(cell => cell.innerText))"
    )
    assert [row[:3] for row in rows] == [
        ["Document", "Argues", "Units"],
        ["trams\nTrams by night", "93%", "6"],
        ["soup", "No argument found (4%)", "0"],
        ["deep/rich", "", "4"],
    ]
    paper, recipe, rich = page.locator("article").all()
    assert paper.locator(".title, .byline, .verdict").all_inner_texts() == [
        "Trams by night",
        "Ann Lee · 2024-05-01 · https://example.org/trams",
        "Chance that this text argues: 93%.",
    ]
    assert paper.locator(".node.u4 .caption").text_content() == "5 Claim · Against · p. 3"
    assert paper.locator("td .quote", has_text="some nurses").locator("span").inner_text() == "p. 2"
    assert [line for line in recipe.inner_text().splitlines() if line] == [
        *("soup", "Index"),
        "No argument found. Chance that this text argues: 4%.",
        RECIPE.text,
    ]
    assert recipe.locator(".map, .feedback").count() == 0
    assert rich.locator(".title, .byline, .verdict").count() == 0


def test_metadata_is_text_and_never_a_link(show):
    metadata = dict.fromkeys(("title", "author", "date"), MARKUP) | {"url": "javascript:alert(1)"}
    named, unnamed = (TRAMS._replace(id=id, metadata=metadata) for id in ("trams", None))
    page = show(spacy_argmine.render([named, unnamed]))
    assert page.locator("script, img, a:not([href^='#'])").count() == 0
    assert page.locator("h2, .title").all_inner_texts() == ["trams", MARKUP, MARKUP]
    assert page.locator(".byline").first.inner_text().endswith(f"{MARKUP} · javascript:alert(1)")
    assert show(spacy_argmine.render(unnamed)).title() == MARKUP


def test_a_prediction_of_no_argument_is_shown_below_its_gold():
    page = spacy_argmine.render(TRAMS._replace(units=[], relations=[], argues=0.2), gold=TRAMS)
    gold, _, predicted = page.partition("<h3>Predicted</h3>")
    assert ("<svg" in gold, "<svg" in predicted) == (True, False)
    assert "No argument found. Chance that this text argues: 20%." in predicted


@pytest.mark.parametrize("view", [render_report, render_svg])
def test_control_characters_are_replaced_wherever_they_stand(view):
    text = "a\x00\x1b\u202e\ud800\ufeffb"
    units = [Unit(0, len(text), text, text), Unit(0, 1)]
    odd = ArgumentGraph(text, units, [Relation(*units, text)], id=text, metadata={"url": text})
    written = "".join(view([odd, odd]))
    assert not set(written) & set(text[1:-1])
    assert "a\ufffd\ufffd\ufffd\ufffdb" in written


def test_svg_says_whether_each_text_argues():
    root = ElementTree.fromstring("".join(render_svg([PAPER, RECIPE, TRAMS])))
    assert [line.text for line in root.findall("{*}text")] == [
        *("trams", "Chance that this text argues: 93%."),
        *("soup", "No argument found. Chance that this text argues: 4%."),
        "trams",
    ]


def test_graphviz_says_whether_each_text_argues():
    if not shutil.which("dot"):
        pytest.skip("needs Graphviz")
    source = "".join(render_dot([PAPER, RECIPE])).encode()
    done = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True)
    drawn = " ".join(
        line.text for line in ElementTree.fromstring(done.stdout).findall(".//{*}text")
    )
    assert "trams Chance that this text argues: 93%." in drawn
    assert "the service is costly p. 3" in drawn
    assert "soup" in drawn
    assert "No argument found. Chance that this text argues: 4%." in drawn


def test_help_does_not_wait_for_jinja():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_argmine", "mine", "--help"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stderr
    assert b"_views.terminal" in imports
    assert b"jinja2" not in imports


def test_a_class_has_an_overview_and_a_printed_page_for_each_pupil(show):
    long = " ".join(["considerably lengthy wording"] * 30)
    parts = [OPENING, REASON, REASON.replace("Workers need a way", "Taxis cost so"), OTHER_SIDE]
    markup = "".join([*parts, ENDING]).replace("]", f" {long}]")
    wordy = [school(markup, id=MARKUP), ONE_SIDED, RECIPE]
    earlier = [TRAMS._replace(id=essay.id) for essay in wordy]
    found = spacy_argmine.class_feedback(wordy, prompt="Night trams", earlier=earlier)
    page = show(found.overview())
    assert page.locator(".tally tr").nth(1).inner_text().split() == [
        "The",
        "other",
        "side",
        "1",
        "0",
        "1",
    ]
    assert page.locator(".class tr").nth(2).locator(".status").count() == 7
    assert page.locator("script, img").count() == 0
    for paper in ("A4", "Letter"):
        assert len(pypdfium2.PdfDocument(show(found.handouts()).pdf(format=paper))) == 3
