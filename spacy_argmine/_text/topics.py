"""One wording for the many ways to type an English debate topic.

Trained weights depend on these rules only loosely: a wording they miss reaches the model as typed.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from .characters import plain

_VERBS = (
    "abandon abolish adopt allow ban build cancel close criminalise criminalize decriminalise "
    "decriminalize disband encourage end fund increase introduce legalise legalize lift limit "
    "lower outlaw permit privatise privatize prohibit protect raise reduce regulate reintroduce "
    "restrict subsidise subsidize support tax"
)
_IRREGULAR = {"ban": "banned", "build": "built", "cancel": "cancelled", "permit": "permitted"}
_BY_PARTICIPLE = {_IRREGULAR.get(v, v.removesuffix("e") + "ed"): v for v in _VERBS.split()}
#: Verbs that can hardly begin a topic as anything but a command.
_COMMANDS = (
    "abandon|abolish|adopt|allow|ban|introduce|outlaw|prohibit|(?:legal|privat|subsid)i[sz]e"
)
_HOUSE = r"(?:this house|th)"
_ACTOR = r"(?:we|i|you|they|(?:the )?(?:governments?|states?|countries|schools|society|people))"
#: Applied in order, each to the result of the one before.
_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(?:motion|resolved|topic): (?:that )?", ""),
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (rf"^(?:{_HOUSE} (?:would|will|should)|thw) ", "We should "),
        (rf"^{_HOUSE} (?:supports|believes in) ", "We should support "),
        (
            rf"^{_HOUSE} (?:opposes|regrets|does not support|does not believe in) ",
            "We should not support ",
        ),
        (rf"^{_HOUSE} prefers ", "We should prefer "),
        (rf"^(?:{_HOUSE} believes|thbt|thb) (?:that )?", ""),
        (r"^(?:do not|never) ", "We should not "),
        (rf"^(?:{_COMMANDS}) (?!on )", lambda match: f"We should {match[0].lower()}"),
        # "Shouldn't we ban it?" asks for a ban.
        (rf"^should (?:not )?({_ACTOR}) ", r"\1 should "),
        (r"^should (?:not )?(.+?) ((?:not |never )?(?:be|have)) ", r"\1 should \2 "),
        (r"\b(?:must|ought to)\b", "should"),
        (r"\bought not to\b", "should not"),
    )
]
_AUXILIARY = r"should|would|will|can|is|are|was|were|does|do|did|has|have"
_DENIAL = re.compile(rf"\b(?:{_AUXILIARY})\b( (?:not(?! only| just)|never)\b)?", re.IGNORECASE)
_MAIN_DENIAL = re.compile(r"\bshould\b( (?:not(?! only| just)|never)\b)?", re.IGNORECASE)
_DISBELIEF = re.compile(
    r"^(?:(?:this house|we|i) (?:does|do) ?n[o']t (?:believe|think)(?! in\b)"
    r"|it is (?:not true|false))(?: that)? ",
    re.IGNORECASE,
)
_PASSIVE = re.compile(rf"(.+) should be ({'|'.join(_BY_PARTICIPLE)})", re.IGNORECASE)
_PROPOSAL = re.compile(rf"We should (?:{'|'.join(_VERBS.split())}) (?=\S)")


class Topic(NamedTuple):
    statement: str
    #: Whether the topic as typed denies the statement.
    negated: bool


@lru_cache(maxsize=1024)
def restate(topic: str) -> Topic:
    """Thus "Boxing shouldn't be banned" gives "We should ban boxing", negated."""
    text = " ".join(plain(topic).split()).strip("\"'.?! ")
    text, denials = _DISBELIEF.subn("", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    verb = _MAIN_DENIAL.search(text) or _DENIAL.search(text)
    if verb and verb[1]:
        text, denials = text[: verb.start(1)] + text[verb.end(1) :], denials + 1
    if passive := _PASSIVE.fullmatch(text):
        thing = passive[1]
        if thing.split()[0].istitle() and thing[1:].islower():
            thing = thing.lower()
        text = f"We should {_BY_PARTICIPLE[passive[2].lower()]} {thing}"
    return Topic(text[:1].upper() + text[1:] or topic, denials % 2 == 1)


def subject(topic: str) -> str:
    """What the topic is about: without "We should ban" and the like, which fit any text."""
    statement = restate(topic).statement
    proposal = _PROPOSAL.match(statement)
    return statement[proposal.end() :] if proposal else statement
