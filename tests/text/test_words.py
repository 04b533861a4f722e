from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaverb.text.words import find_word_spans, normalize_word, split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, she can’t.", "I do n't , she ca n’t ."),
        ("WE'VE O'Leary's re-entered", "WE 'VE O'Leary 's re-entered"),
        ("gonna wanna gotta cannot go", "gon na wan na got ta can not go"),
        ("'sold' 3.5 1,000 9:30", "' sold ' 3.5 1,000 9:30"),
        ("wait--go...now—run", "wait -- go ... now — run"),
        ("cafe\u0301s 👩‍👩‍👧ran 東京", "cafe\u0301s 👩‍👩‍👧 ran 東京"),
        ("see https://a.example/b?c=1.", "see https://a.example/b?c=1 ."),
        ("[SEP] <mask>", "[ SEP ] < mask >"),
    ],
)
def test_split_words_follows_corpus_conventions(text, expected):
    assert split_words(text) == expected.split()
    assert split_words(expected) == expected.split()


@given(st.text(st.characters()))
def test_find_word_spans_is_ordered_and_covers_every_letter(text):
    spans = find_word_spans(text)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert all(text[start:end].split() == [text[start:end]] for start, end in spans)
    covered = {index for span in spans for index in range(*span)}
    assert all(index in covered for index, character in enumerate(text) if character.isalnum())


@given(
    st.lists(st.sampled_from(["go", "Gonna", "can", "not", "www", "n't", "3", ".", ",", "-", " ", " "])).map("".join)
)
def test_find_word_spans_fast_path_matches_general_pattern(text):
    # The fast path requires a following space, so tabs bypass it.
    assert find_word_spans(text) == find_word_spans(text.replace(" ", "\t"))


def test_split_words_skips_ansi_colour_codes():
    assert split_words("\x1b[1;31mPrices soared\x1b[0m.") == ["Prices", "soared", "."]


def test_split_words_keeps_user_name_whole():
    assert split_words("@lost_in_rome thanks, a@b") == ["@lost_in_rome", "thanks", ",", "a", "@", "b"]


def test_normalize_word_decodes_entity():
    assert normalize_word("n&#8217;t") == "n't"


@pytest.mark.parametrize("word", ["हिन्दी", "👍🏽", "🏴\U000e0067\U000e0062\U000e007f", "❤️‍🔥", "co\u00adop"])
def test_split_words_keeps_combining_sequence_whole(word):
    assert split_words(f"\u202a{word}\ufeff!") == [word, "!"]


def test_find_word_spans_adds_offset_to_range():
    assert find_word_spans("We gave up.", 3, 10, offset=100) == [(103, 107), (108, 110)]
