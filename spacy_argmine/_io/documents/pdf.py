"""PDF: the lines of each page, with where they stand."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from ..._errors import ArgmineError
from ..limits import MAX_CHARACTERS, TOO_LONG
from .document import Document, fields, joined, raised
from .pdf_layout import Line, Page, body_of

MAX_PAGES = 2000
#: PDFium puts one of these for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile("[^\\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_NUMBER = re.compile(r"(?<=[^\d\s] )\d{1,3}(?!\d)|(?<=[^\d\s])\d{1,3}(?!\d)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNREADABLE = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")


def read(data: bytes) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ArgmineError("is locked with a password; save a copy without one") from None
        raise
    if len(pdf) > MAX_PAGES:
        raise ArgmineError(f"has more pages than the limit of {MAX_PAGES:,}; split it")
    pages, scanned, count = [], [], 0
    for number, page in enumerate(pdf, 1):
        characters = page.get_textpage()
        # Page headers and the like are still among these.
        if (count := count + characters.count_chars()) > 1.2 * MAX_CHARACTERS:
            raise ArgmineError(TOO_LONG)
        pages.append(_page(page, characters))
        if not pages[-1].lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            scanned.append(number)
        page.close()
    everything = "".join(line.text for page in pages for line in page.lines)
    if not everything:
        raise ArgmineError("holds no text; if it is a scan, run OCR on it first")
    if len(_UNREADABLE.findall(everything)) > len(everything) / 5:
        raise ArgmineError("its fonts do not say which letters they show; run OCR on it first")
    text, starts = body_of(pages)
    about = pdf.get_metadata_dict()
    created = _DATE.match(about["CreationDate"])
    date = "-".join(created.groups()) if created else None
    metadata = fields(title=about["Title"], author=about["Author"], date=date)
    notices = []
    if scanned:
        notices.append(
            f"{len(scanned)} page(s) hold a picture and no text, such as page {scanned[0]}"
        )
    return Document(text, {**metadata, "pages": starts}, notices)


def _page(page: Any, characters: Any) -> Page:
    """Text that runs across the page's own direction is a stamp or a watermark."""
    found = list(_lines(characters))
    weights: Counter[int] = Counter()
    for angle, line in found:
        weights[angle] += len(line.text)
    usual = max(weights, key=weights.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    edges = sorted(_turned(x, y, usual)[1] for x, y in ((left, bottom), (right, top)))
    lines: list[Line] = []
    for line in (line for angle, line in found if angle == usual and line.text):
        if lines and lines[-1].is_beside(line):
            lines[-1] = _merged(lines[-1], line)
        else:
            lines.append(line)
    return Page(lines, top=edges[1], bottom=edges[0])


def _merged(first: Line, second: Line) -> Line:
    """PDFium breaks a line around a superscript."""
    is_mark = second.size < 0.85 * first.size and second.y > first.y
    text = first.text + (raised(second.text) if is_mark else f" {second.text}")
    longer = max(first, second, key=lambda line: len(line.text))
    return longer._replace(text=text, left=first.left, right=second.right)


def _lines(characters: Any) -> Iterator[tuple[int, Line]]:
    """Each with its direction, in degrees."""
    codes = (raw.FPDFText_GetUnicode(characters.raw, i) for i in range(characters.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    for match in _LINE.finditer(text):
        start, content = match.start(), match[0].rstrip()
        end = start + len(content) - 1
        middle = start + len(content) // 2
        middle = next((i for i in range(middle, end) if text[i].isalpha()), start)
        angle, _, y, size = _place(characters, middle)
        left, right = _place(characters, start)[1], _place(characters, end)[1] + size / 2
        letters = list(content.replace("\x02", "-").replace("\ufffe", "-"))
        for number in _NUMBER.finditer(content):
            _, _, own_y, own_size = _place(characters, start + number.start())
            if own_size < 0.85 * size and own_y > y + size / 10:
                letters[number.start() : number.end()] = raised(number[0])
        yield angle, Line(_clean("".join(letters)), left, right, y, size)


def _clean(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("\xad$", "-", text)
    # The bullet of Word's Symbol font.
    text = text.replace("\uf0b7", "•")
    if len(_UNREADABLE.findall(text)) > len(text) / 5:
        return _UNREADABLE.sub("\ufffd", text)
    return joined([_LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)])


def _place(characters: Any, index: int) -> tuple[int, float, float, float]:
    """A character's direction, its origin as seen along that direction, and its size."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(characters.raw, index, x, y)
    raw.FPDFText_GetMatrix(characters.raw, index, matrix)
    # The lines of a scan that OCR has read are a little askew.
    angle = 15 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) % 360
    size = raw.FPDFText_GetFontSize(characters.raw, index) * math.hypot(matrix.c, matrix.d)
    return angle, *_turned(x.value, y.value, angle), max(abs(size), 1.0)


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin
