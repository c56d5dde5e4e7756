from pathlib import Path
from unittest.mock import Mock

import pytest
import spacy
from tokenizers import Tokenizer

from spacy_argmine._encoders.wordpieces import Wordpiecer

from ..helpers import ESSAY, TRAMS

TEXTS = ["", TRAMS.text, " \n", "x" * 90, "Don't (ever) say [SEP].\n\nÉ 🐝 ok", ESSAY, "a"]


@pytest.fixture(scope="module")
def stored(tiny_bert):
    return Path(tiny_bert, "tokenizer.json").read_text(encoding="utf-8")


def read(found):
    """Each window's pieces, and each token's."""
    text = found.pieces[found.is_text].tolist()
    windows = [window.tolist() for window in found.pieces.split(found.lengths.tolist())]
    return windows, [text[start:end] for start, end in found.ranges.tolist()]


def test_windows_have_their_cue_and_tokens_their_pieces(stored):
    decode = Tokenizer.from_str(stored).decode
    windows, tokens = read(Wordpiecer(stored, 64)([spacy.blank("en")("Bees hum.\n\nSo do I.")]))
    assert [decode(window, False) for window in windows] == [
        "[CLS] introduction : bees hum. [SEP]",
        "[CLS] conclusion : so do i. [SEP]",
    ]
    assert list(map(decode, tokens)) == ["bees", "hum", ".", "", "so", "do", "i."]


@pytest.mark.parametrize("joins", [(False, True), (True, True), (True, False)])
def test_one_call_gives_what_each_text_gives_alone(joins, stored):
    wordpiecer, docs = Wordpiecer(stored, 64), list(spacy.blank("en").pipe(TEXTS))
    alone = [read(wordpiecer([doc], *joins)) for doc in docs if doc.text.strip()]
    wordpiecer._tokenizer = spy = Mock(wraps=wordpiecer._tokenizer)
    windows, tokens = read(wordpiecer(docs, *joins))
    assert [call[0] for call in spy.method_calls] == ["encode_batch"]
    assert windows == [window for own, _ in alone for window in own]
    assert list(filter(None, tokens)) == [token for _, own in alone for token in own if token]
    assert max(map(len, windows)) <= 64
