import textwrap

import pytest

from spacy_argmine._text.paragraphs import find_paragraphs
from spacy_argmine._text.prose import read_prose, without_markup
from spacy_argmine._text.sentences import find_sentences

BODY = "Fees should go. They deter the poor."
ENTRY = 'Marsh, Ida. "Sleep and the School Day." Journal of Rest, vol. 4, 2019, pp. 12-30.'


def words(text):
    return read_prose(text).text.split()


@pytest.mark.parametrize(
    "text",
    [
        "Fees should go.[1][2] They deter the poor.[citation needed]",
        "Fees should go [1, 4-6]. They deter the poor.[^cost]",
        "Fees should go.[3]They deter the poor.¹²",
        "Fees should go.<sup>3</sup> They deter the poor.4",
        "Fees should go.[1](#note) They deter the poor.[a]",
        '<p class="lead">Fees <B>should</B>&nbsp;go.</p><p>They deter<br />the poor&#46;</p>',
        "On 4 May, Ida <ida@example.org> wrote:\r\n> > Fees should go. They\r\n> > deter the poor.",
        "---\ntitle: Fees\ntags:\n- school\n---\n## Fees should go. ##\nThey `deter` the poor\\.",
        "**Fees *should* go.** __They__ [deter](http://a.org/b_(c)) ![x](y.png) the poor.\n***",
        "Fees should go.They deter the poor.",
        "fees should go. they deter the poor.",
        f"Ida Marsh\nMr. Hale\nENG 101\nMarch 4, 2026\n{BODY}",
        f"Name: Ida Marsh\nDate: 04/03/26\n\n{BODY}",
        f"From: ida@example.org\nTo: The whole class\n\n{BODY}",
        f"{BODY}\nWorks Cited\n{ENTRY}",
        f"{BODY}\n\n## References\n\n{textwrap.fill(ENTRY, 40, subsequent_indent='    ')}",
        f"{BODY}\n\nSources:\n- Why the poor are put off by fees, https://example.org/fees",
        f"{BODY}[1]\n\n[1] Marsh, I. (2019). Why we sleep so little in term. Rest, 4(2), 1-9.",
    ],
)
def test_what_is_not_prose_is_not_read(text):
    assert words(text) == BODY.split()


@pytest.mark.parametrize(
    "text",
    [
        "If a <b and c> d, write <name> there. AT&T and R&D; all rose > 5%.",
        "It covers 10³ km² as E = mc² says. See Fig.3 For more, or version 2.5 Beta.",
        "It was 2 * 3 * 4, or f*** knows, in snake_case_names and don`t or won`t.",
        "She said [the mayor] left [sic](really) in [2019]... It was...[a] mistake.",
        "A Ph.D from the U.S.A, at www.Example.Org/a.Bc or Ida.Marsh@example.org.",
        'He wrote "...And so on".',
        "#1 is best. #metoo was too.",
        "> You said that fees are fair.\n\nThey are not, as they deter the poor.",
        "Ban Homework\nDear Mr. Hale\nIt wastes our evenings.",
        "Year 9 needs a longer break\n\nWe are tired by noon.",
        "Top 5 Reasons\n\nOn 4 March 2026, the council met.",
        "Student: I think that this is wrong.\nTeacher: Why?",
        "4 March 2026",
        "Energy\n\nSources\n\nCoal has been the main one since 1990, and it is dirty.",
        "We need more.\n\nReferences\n\nEmployers have asked for them since 1950.",
        "We met.\n\nNotes\n- The budget for 2026 is too small for the roof.",
        f"Works Cited\n{ENTRY}",
    ],
)
def test_prose_is_never_dropped(text):
    assert read_prose(text).text == text


@pytest.mark.parametrize(
    "head",
    [
        "Ida Marsh\n4 March 2026\n\nSchool Fees",
        "4 March 2026\nIda Marsh\n\nSchool Fees",
        "School Fees\nBy Ida Marsh",
    ],
)
def test_a_title_in_a_name_block_stays(head):
    text = f"{head}\n\n{BODY}"
    assert words(text) == ["School", "Fees", *BODY.split()]
    found = find_paragraphs(text)
    assert (found.starts, found.titled) == ([text.index("School"), text.index(BODY)], True)


def test_prose_after_the_references_is_read():
    more = "One more thing is that the fees have doubled since 2019."
    assert words(f"{BODY}\n\nWorks Cited\n\n{ENTRY}\n\n{more}") == f"{BODY} {more}".split()


def test_a_quotation_in_a_reply_keeps_one_mark():
    reply = "No, they are not fair at all."
    assert words(f"> Fees are\n> fair.\n>\n{reply}") == f"> Fees are fair. {reply}".split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He said "Go."Then he left.', 'He said "Go." Then he left.'),
        ('He left."Go," he said.', 'He left. "Go," he said.'),
        ("Why?I ask (twice).It was 2019.Then", "Why? I ask (twice). It was 2019. Then"),
        (
            "so i met mr. lee in the u.s. today. i.e. no",
            "So I met Mr. lee in the U.S. today. I.e. no",
        ),
        ("No" + "!" * 3000, "No!!!"),
    ],
)
def test_slips_are_mended(text, expected):
    assert read_prose(text).text == expected


def test_an_excerpt_loses_only_its_markup():
    assert without_markup("fees **must**\n> go.[3]").split() == ["fees", "must", "go."]


@pytest.mark.parametrize(
    ("gap", "change"),
    [
        ("", str),
        ("<br/>", str),
        ("[12] ", str),
        (" ", str.lower),
        (" ", lambda text: textwrap.fill(text, 40).replace("\n", "\n\n")),
    ],
)
def test_sentences_of_pasted_text(gap, change):
    sentences = [
        "Fireworks cause thousands of needless injuries every year.",
        "Dr. Lee found that they triple air pollution, e.g. in towns.",
        "Do they terrify pets and wild animals?",
        "Parking is free after six.",
    ]
    text = change(gap.join(sentences))
    found = [text[start:end].lower().split() for start, end in find_sentences(text)]
    assert found == [sentence.lower().split() for sentence in sentences]


def test_a_stray_small_letter_begins_no_sentence():
    text = "Pens, ink, etc. are dear. Yahoo! is not. So it goes. We pay."
    assert [text[:end][-5:] for _, end in find_sentences(text)] == [
        "dear.",
        " not.",
        "goes.",
        " pay.",
    ]


def test_chinese_sentences():
    assert find_sentences("电车应该通宵运行。工人需要它们！") == [(0, 9), (9, 16)]


def test_short_paragraphs_without_stops_are_not_double_spacing():
    posts = [
        "honestly the fees should just go",
        "nobody i know can pay them and the ones who can are not the ones who need the help",
        "they went up again in march",
        "so who is this even for at this point",
    ]
    assert len(find_paragraphs("\n\n".join(posts)).starts) == len(posts)
