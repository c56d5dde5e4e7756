"""Tokenising so that each word of the prose is a token, in time linear in the text.

spaCy's tokenizer leaves `years.[3` and `end.<br/>Next` whole, and an encoder gives one vector a
token. It also takes time quadratic in the length of a run without whitespace.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, registry

from .._text.prose import read_prose
from .texts import remember

#: The most characters without whitespace that spaCy's rules are given at once.
_MAX_RUN = 100
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_MAX_RUN + 1},}}")


class ProseTokenizer(Tokenizer):
    """spaCy's tokenizer, with the same rules and files, applied to the prose of a text."""

    def __call__(self, text: str) -> Doc:
        return tokenize(self, text)


@registry.tokenizers("spacy-argmine.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], ProseTokenizer]:
    """In place of `spacy.Tokenizer.v1`. Clean prose gets the same tokens from both."""
    return _for_language


def _for_language(nlp: Language) -> ProseTokenizer:
    rules = nlp.Defaults
    return ProseTokenizer(
        nlp.vocab,
        rules=rules.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(rules.prefixes).search if rules.prefixes else None,
        suffix_search=compile_suffix_regex(rules.suffixes).search if rules.suffixes else None,
        infix_finditer=compile_infix_regex(rules.infixes).finditer if rules.infixes else None,
        token_match=rules.token_match,
        url_match=rules.url_match,
    )


def make_doc(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, as if a pipeline with spaCy's rule-based tokenizer had ours."""
    if type(nlp.tokenizer) is not Tokenizer or len(text) > nlp.max_length:
        return nlp.make_doc(text)
    return tokenize(nlp.tokenizer, text)


def tokenize(tokenizer: Tokenizer, text: str) -> Doc:
    """A Doc of exactly `text`. What lies between the words of its prose is tokenised apart."""
    prose = read_prose(text)
    split = partial(split_runs, tokenizer)
    doc = split(prose.text)
    if prose.text == text:
        return remember(doc, text, prose)
    words: list[str] = []
    spaces: list[bool] = []
    extents = [prose.source(t.idx, t.idx + len(t)) for t in doc if not t.is_space]
    done = 0
    for start, end in [*extents, (len(text), len(text))]:
        if words and done < start and text[done] == " ":
            spaces[-1] = True
            done += 1
        for token in split(text[done:start]) if done < start else ():
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
        done = end
    return remember(Doc(tokenizer.vocab, words, spaces), text, prose)


def split_runs(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """The tokens of spaCy's rules alone, but that long runs without whitespace are cut first."""
    if not isinstance(tokenizer, Tokenizer):
        return tokenizer(text)
    runs = (match.span() for match in _LONG_RUN.finditer(text))
    cuts = [cut for start, end in runs for cut in range(start + _MAX_RUN, end, _MAX_RUN)]
    parts = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    doc: Doc = Tokenizer.__call__(tokenizer, " ".join(parts))
    if not cuts:
        return doc
    added = {end - 1 for end in accumulate(len(part) + 1 for part in parts)}
    spaces = [bool(t.whitespace_) and t.idx + len(t) not in added for t in doc]
    return Doc(tokenizer.vocab, [token.text for token in doc], spaces)
