"""Small documents, made as their programs make them."""

import io
import zipfile
import zlib

from spacy_argmine import ArgmineError
from spacy_argmine._io.texts import ReadOptions, texts_in

from ..helpers import DATA

CASES = DATA / "documents"
CLEAN = (CASES / "clean.txt").read_text(encoding="utf-8").strip()
_ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "meta")
)


def read(name, data, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(texts_in(name, data, ReadOptions(**options)))


def only(name, data, **options):
    (text,) = read(name, data, **options)
    assert not isinstance(text, ArgmineError), text
    return text


def refusal(name, data, **options):
    (error,) = read(name, data, **options)
    assert isinstance(error, ArgmineError), error
    assert str(error).startswith(name)
    return str(error)


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def odt(body, styles="", meta="", **parts):
    content = (
        f'<office:document-content {_ODF} xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    about = f'<office:meta {_ODF} xmlns:dc="http://purl.org/dc/elements/1.1/">{meta}</office:meta>'
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": content, "meta.xml": about, **parts})


def shown(text, x=72, y=700, size=12):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def column(lines, x=72, y=700, leading=14):
    """A blank line is a gap, and a leading tab an indent."""
    return "".join(
        shown(line.strip(), x + (24 if line.startswith("\t") else 0), y - leading * i)
        for i, line in enumerate(lines)
        if line
    )


def pdf(*pages, trailer="", about=""):
    kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        stream = zlib.compress(page.encode("cp1252"))
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    objects.append(f"<<{about}>>".encode())
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = f"trailer<</Size {size}/Root 1 0 R/Info {size - 1} 0 R{trailer}>>"
    end += f"\nstartxref\n{len(data)}\n%%EOF"
    return data + b"xref\n0 %d\n" % size + table + end.encode()
