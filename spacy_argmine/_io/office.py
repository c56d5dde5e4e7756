"""The zip archive that an office file is, checked before a library opens it."""

import io
import re
import zipfile

from .._errors import ArgmineError
from .files import LARGE_BYTES, MAX_RATIO

MAX_PARTS = 10_000
#: Parts that hold no text, and most of the bytes.
_MEDIA = re.compile(r"(?:^|/)(?:media|embeddings|fonts|pictures|thumbnails)/[^/]*$", re.IGNORECASE)
_MAIN_PARTS = {"word/": ".docx", "xl/": ".xlsx"}
_ODT = b"application/vnd.oasis.opendocument.text"
_LOCKED = "is locked with a password; save a copy without one"


def office_suffix(data: bytes) -> str:
    """The kind of office file that a zip archive or an OLE file is, whatever its name."""
    if not data.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise ArgmineError(_LOCKED)
        raise ArgmineError("is in an old office format (.doc or .xls); save it as .docx or .xlsx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if "mimetype" in names and _read(archive, archive.getinfo("mimetype"), 99) == _ODT:
                return ".odt"
    except ArgmineError:
        raise
    except Exception:  # a damaged file fails in many ways
        raise ArgmineError("is a damaged office file or zip archive") from None
    for folder, suffix in _MAIN_PARTS.items():
        if any(name.startswith(folder) for name in names):
            return suffix
    raise ArgmineError("is a zip archive, but no .docx, .odt or .xlsx; unpack or convert it first")


def unpacked(data: bytes, limit: int) -> io.BytesIO:
    """The same archive without compression or pictures, so of a size that is known."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(result, "w") as copy:
        if len(archive.infolist()) > MAX_PARTS:
            raise ArgmineError(f"has more parts than the limit of {MAX_PARTS:,}")
        parts = {info.filename: info for info in archive.infolist()}
        size = sum(info.file_size for name, info in parts.items() if not _MEDIA.search(name))
        if size > limit:
            raise ArgmineError(f"unpacks to more than the limit of {limit >> 20} MiB; split it")
        if size > max(LARGE_BYTES, MAX_RATIO * len(data)):
            raise ArgmineError(f"unpacks to over {MAX_RATIO} times its size: a zip bomb?")
        for name, info in parts.items():
            content = b"" if _MEDIA.search(name) else _read(archive, info, info.file_size)
            if b"<!ENTITY" in content:
                raise ArgmineError("XML entities are refused")
            if name == "META-INF/manifest.xml" and b":encryption-data" in content:
                raise ArgmineError(_LOCKED)
            copy.writestr(name, content)
    result.seek(0)
    return result


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, size: int) -> bytes:
    if info.flag_bits & 1:
        raise ArgmineError(_LOCKED)
    # Other methods unpack all at once, however little is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArgmineError("is compressed as no office program does it")
    with archive.open(info) as member:
        return member.read(size + 1)
