"""Markdown is read as it is, so that offsets count the file. Its front matter describes it."""

import re
from typing import Any

from .document import fields

_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*[\r\n](.{0,10000}?[\r\n])(?:---|\.\.\.)\s", re.DOTALL)


def front_matter(text: str) -> dict[str, Any]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}
    import yaml

    try:
        # Every value is a string to this loader, and no tag builds an object.
        found = yaml.load(match[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    about = {key.lower(): value for key, value in found.items()} if isinstance(found, dict) else {}
    if isinstance(authors := about.get("author"), list):
        about["author"] = ", ".join(name for name in authors if isinstance(name, str))
    return fields(**{key: about.get(key) for key in ("title", "author", "date", "url")})
