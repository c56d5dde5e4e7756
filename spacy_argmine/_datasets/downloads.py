"""Finding a corpus's files in its download, at any stage of unpacking."""

import io
import tarfile
from pathlib import Path, PurePosixPath

from .._errors import ArgmineError
from .._io.files import MAX_NESTING, Entry, file_entry, is_hidden, list_entries, zip_entries


class Download:
    """`origin` tells a user where to get the corpus."""

    def __init__(self, source: Path, origin: str) -> None:
        self._source, self._origin = source, origin
        if not source.exists():
            raise self.error("not found")
        entries = [file_entry(source)]
        if source.is_dir():
            entries = list_entries(source)
        try:
            for _ in range(MAX_NESTING):
                entries = [inner for entry in entries for inner in _unpack(entry)]
        except ArgmineError as error:
            raise ArgmineError(f"{error}. Download it again from {origin}") from None
        self.entries = entries

    def error(self, cause: str) -> ArgmineError:
        place = "unpack it in" if self._source.is_dir() else "save it as"
        advice = f"Download {self._origin} and {place} {self._source}"
        return ArgmineError(f"{self._source}: {cause}. {advice}")

    def find(self, *patterns: str) -> Entry | None:
        """A file that matches the earliest pattern it can, in any case."""
        matches = (
            entry
            for pattern in patterns
            for entry in self.entries
            if PurePosixPath(entry.path.name.lower()).match(pattern.lower())
        )
        return next(matches, None)

    def require(self, *patterns: str) -> Entry:
        if (entry := self.find(*patterns)) is None:
            raise self.error(f"holds no file {patterns[0]}")
        return entry


def _unpack(entry: Entry) -> list[Entry]:
    unpack = {".zip": zip_entries, ".tar": _tar_entries}.get(entry.path.suffix.lower())
    return [entry] if unpack is None else unpack(entry)


def _tar_entries(source: Entry) -> list[Entry]:
    """Only plain files of an uncompressed archive, so nothing can grow or point elsewhere."""
    data, entries = source.read(), []
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                if member.isfile() and not any(map(is_hidden, path.parts)):
                    content = memoryview(data)[member.offset_data :][: member.size]
                    entries.append(Entry(path, f"{source.name}/{path}", content.tobytes))
    except tarfile.TarError:
        raise ArgmineError(f"{source.name}: not a tar archive, or a damaged one") from None
    return entries
