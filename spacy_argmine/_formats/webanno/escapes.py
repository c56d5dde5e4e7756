"""The format's two ways of escaping: one for values, and one for the lines of the text."""

import re

_NAMED = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_CHARACTERS = {letter: character for character, letter in _NAMED.items()}


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _NAMED.get(match[0], match[0])


def escape_value(value: str) -> str:
    return re.sub(r"[\\\[\]|_;\t\n*]|->", _escaped, value.replace("\r", " "))


def escape_text(text: str) -> str:
    return re.sub(r"[\\\x00-\x0a\x0c-\x1f]", _escaped, text)


def unescape(text: str) -> str:
    """Undoes both, and the `\\u00e9` of the first versions."""

    def plain(match: re.Match[str]) -> str:
        return chr(int(match[1], 16)) if match[1] else _CHARACTERS.get(match[2], match[2])

    text = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", plain, text, flags=re.DOTALL)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
