"""The article of a web page, without what surrounds it."""

import json
import re
from contextlib import suppress
from itertools import accumulate
from typing import Any

from ..._errors import ArgmineError
from .document import Document, fields, joined, raised, tree_paragraphs, unwrapped

MAX_BYTES = 2**25
MAX_TAGS = 500_000
MAX_DEPTH = 2000
_BLOCKS = frozenset(
    (
        *("address", "article", "blockquote", "caption", "center", "dd"),
        *("details", "div", "dl", "dt", "fieldset", "form", "h1", "h2", "h3", "h4", "h5", "h6"),
        *("header", "hr", "li", "main", "ol", "p", "pre", "section", "summary", "table"),
        *("td", "th", "tr", "ul"),
    )
)
_NO_TEXT = frozenset(
    (
        *("audio", "button", "canvas", "dialog", "figcaption", "head", "iframe"),
        *("label", "noscript", "object", "rp", "rt", "script", "select", "style"),
        *("svg", "template", "textarea", "title", "video"),
    )
)
_ROLES = frozenset(
    (
        *("alert", "banner", "complementary", "contentinfo", "dialog", "menu"),
        *("menubar", "navigation", "search", "toolbar"),
    )
)
#: Words in the class or id of what surrounds an article.
_SURROUNDING = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|banner|breadcrumbs?|byline|consent|cookies?|editsection|footer"
    r"|headerlink|masthead|menu|nav|navbar|navigation|newsletter|pagination|popup|promo|related"
    r"|share|sharing|sidebar|social|subscribe|toc|toolbar|comments|(?:site|page)[-_]header)(?![a-z])"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_CHARSET = re.compile(rb"<(?:meta|\?xml)\b[^<>]*?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_FIELDS = {
    "title": ("og:title", "citation_title", "dc.title"),
    "author": ("author", "citation_author", "dc.creator", "article:author"),
    "date": ("article:published_time", "datepublished", "citation_date", "dc.date", "date"),
    "url": ("og:url",),
}


def declared_encoding(data: bytes) -> str | None:
    """The legacy encoding that a page names, unless it has been saved again as Unicode."""
    with suppress(UnicodeDecodeError):
        data.decode("utf-8")
        return None
    if match := _CHARSET.search(data, 0, 2**13):
        name = match[1].decode().lower()
        name = "cp1252" if name in ("iso-8859-1", "latin1", "us-ascii") else name  # as browsers do
        with suppress(LookupError, ValueError):
            data.decode(name)
            return None if name.startswith("utf") else name
    return None


def read(data: bytes) -> Document:
    """`data` is UTF-8."""
    from lxml import etree

    if len(data) > MAX_BYTES or data.count(b"<") > MAX_TAGS:
        raise ArgmineError(f"is beyond the limit of {MAX_BYTES >> 20} MiB or {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers read on after these, and the parser does not.
    root = etree.fromstring(re.sub(rb"(?i)</(?:body|html)\s*>", b"", data) + b" <p>", parser)
    steps = (1 if event == "start" else -1 for event, _ in etree.iterwalk(root, ("start", "end")))
    if parser.error_log.filter_from_fatals() or any(n > MAX_DEPTH for n in accumulate(steps)):
        raise ArgmineError("its tags are nested too deeply to be read")
    metadata = _metadata(root)
    etree.strip_elements(root, *_NO_TEXT, with_tail=False)
    return Document(joined(tree_paragraphs(_article(root), _BLOCKS, _text_of)), metadata)


def _text_of(element: Any) -> str:
    if element.tag == "br":
        return "\n"
    if element.tag == "pre":
        return "".join(_take_text(element))
    text = unwrapped(element.text)
    is_raised = element.tag == "sup" or getattr(element.getparent(), "tag", "") == "sup"
    return raised(text) if is_raised else text


def _take_text(element: Any) -> list[str]:
    """All the text inside, which is then there no more."""
    texts = list(element.itertext())
    for inner in element.iterdescendants():
        inner.text = inner.tail = None
    return texts


def _article(root: Any) -> Any:
    sizes = _sizes(root)
    for element in list(root.iterdescendants()):
        # A wrapper with a class such as "has-sidebar" holds the article itself.
        is_most = sizes[element][0] - sizes[element][1] > (sizes[root][0] - sizes[root][1]) / 2
        if _is_marked(element) or (not is_most and _looks_surrounding(element, *sizes[element])):
            element.clear(keep_tail=True)
    sizes = _sizes(root)
    for query in ("//main | //*[@role='main']", "//article[not(ancestor::article)]"):
        found = [element for element in root.xpath(query) if sizes[element][0]]
        if len(found) == 1 and sizes[found[0]][0] > sizes[root][0] / 2:
            return found[0]
    return root


def _sizes(root: Any) -> dict[Any, tuple[int, int]]:
    """How many characters each element holds, and how many of those are in links."""
    sizes: dict[Any, tuple[int, int]] = {}
    for element in reversed(list(root.iter())):
        size = len((element.text or "").strip())
        size += sum(sizes[child][0] + len((child.tail or "").strip()) for child in element)
        is_link = element.tag == "a" and element.get("href") is not None
        sizes[element] = size, size if is_link else sum(sizes[child][1] for child in element)
    return sizes


def _is_marked(element: Any) -> bool:
    """Whether the page itself says that this is hidden, or no part of the article."""
    if element.tag == "body":
        return False
    return (
        element.tag in ("nav", "aside", "footer")
        or element.get("role") in _ROLES
        or (element.tag == "div" and element.get("title") in ("header", "footer"))  # LibreOffice
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", "")) is not None
    )


def _looks_surrounding(element: Any, size: int, linked: int) -> bool:
    if element.tag in ("div", "ul", "ol", "table", "section", "form") and linked > 0.7 * size:
        return True
    if element.tag == "header" or element.get("id") == "header":
        return next(element.iterancestors("article", "main", "section"), None) is None
    names = element.get("class", "").lower()
    # An id is often made from the words of a heading, which may be "Social media".
    if element.tag in ("div", "ul") and not re.search(r"[-_].*[-_]", element.get("id", "")):
        names += f" {element.get('id', '').lower()}"
    return element.tag not in ("article", "main") and _SURROUNDING.search(names) is not None


def _metadata(root: Any) -> dict[str, Any]:
    stated = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): content
        for meta in reversed(list(root.iter("meta")))
        if (content := meta.get("content"))
    }
    linked = _linked_data(root)
    author = linked.get("author")
    author = author[0] if isinstance(author, list) and author else author
    others = {
        "title": linked.get("headline") or root.xpath("string(/html/head/title)"),
        "author": author.get("name") if isinstance(author, dict) else author,
        "date": linked.get("datePublished") or root.xpath("string(//article//time/@datetime)"),
        "url": root.xpath("string(//link[@rel='canonical']/@href)"),
    }
    return fields(
        **{
            key: next((stated[name] for name in names if name in stated), others[key])
            for key, names in _FIELDS.items()
        }
    )


def _linked_data(root: Any) -> dict[str, Any]:
    """The page's JSON-LD record of its article."""
    for script in root.xpath("//script[@type='application/ld+json']"):
        with suppress(ValueError, TypeError, RecursionError):
            data = json.loads(script.text)
            for item in data.get("@graph", [data]) if isinstance(data, dict) else data:
                if isinstance(item, dict) and "headline" in item:
                    return item
    return {}
