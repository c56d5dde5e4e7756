"""Finding where the nodes of a map stand in its text."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

Extent = tuple[int, int]
_MARKUP = re.compile(r"</?(?:br|span|div|p)\b[^<>]*>|&(?:amp|lt|gt|nbsp|quot|#\w+);", re.I)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.highlights: dict[str, Extent] = {}
        self._open: list[tuple[str, int]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or (tag in ("div", "p") and self.text and not self.text.endswith("\n")):
            self.text += "\n"
        elif tag == "span":
            self._open.append((dict(attrs).get("id") or "", len(self.text)))

    def handle_endtag(self, tag: str) -> None:
        if tag == "span" and self._open:
            name, start = self._open.pop()
            if name.startswith("node"):
                self.highlights[name.removeprefix("node")] = start, len(self.text)

    def handle_data(self, data: str) -> None:
        self.text += data


def from_html(source: str) -> tuple[str, dict[str, Extent]]:
    """OVA saves its text as HTML. Gives the plain text, and what is highlighted for each node."""
    if not _MARKUP.search(source):
        return source, {}
    page = _Page()
    page.feed(source)
    page.close()
    return page.text, page.highlights


def _letters(text: str) -> Iterator[tuple[int, str]]:
    return ((i, character.lower()[0]) for i, character in enumerate(text) if character.isalnum())


def is_same_wording(first: str, second: str) -> bool:
    return [letter for _, letter in _letters(first)] == [letter for _, letter in _letters(second)]


class Finder:
    """Analysts' tools change case, spaces and punctuation, so only the letters are compared."""

    def __init__(self, text: str) -> None:
        letters = list(_letters(text))
        self._text = text
        self._offsets = [offset for offset, _ in letters]
        self._letters = "".join(letter for _, letter in letters)

    def places(self, wording: str) -> Iterator[Extent]:
        """Each run of whole words that reads so."""
        text, wanted = self._text, "".join(letter for _, letter in _letters(wording))
        at = self._letters.find(wanted) if wanted else -1
        while at >= 0:
            start, end = self._offsets[at], self._offsets[at + len(wanted) - 1] + 1
            if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                exact = text.find(own := wording.strip(), max(0, end - len(own)), start + len(own))
                yield (start, end) if exact < 0 else (exact, exact + len(own))
            at = self._letters.find(wanted, at + 1)
