import pytest
from running_text import DIALOGUE, read_sentences, read_texts, read_turns, render_dialogue

from metaverb.errors import MetaverbError

TIMING = "00:00:0{n}.000 --> 00:00:0{n}.900"


def create_vtt(*payloads):
    return "WEBVTT\n\n" + render_dialogue(TIMING + "\n{text}\n\n", [("", payload) for payload in payloads])


@pytest.mark.parametrize(
    "template",
    [
        "0:0:{n}.0 --> 0:0:{n}.540\n<v {name}>{text}</v>\n\n",
        f"3f2a-77/{{n}}-0\r\n{TIMING}\r\n<v {{name}}>{{text}}</v>\r\n\r\n",
        f"{{n}}\n{TIMING}\n{{name}}: {{text}}\n\n",
        f"{{n}}\n{TIMING}\n[{{name}}]: {{text}}\n",
        f"{TIMING}\n{{name}}: {{text}}\n",
        f"{TIMING} align:start\n\n{{name}}: {{text}}\n\n",
        f"NOTE we ran\nfar\n\n  \n\n{TIMING}\n<v.loud {{name}}><i>{{text}}</i>\n\n",
        f'{{n}} "{{name}}" (123456)\n{TIMING}\n{{text}}\n\n',
        f"{TIMING}\n&gt;&gt; {{name}}: {{text}}\n\n",
    ],
)
def test_read_subtitles_reads_dialogue(template):
    assert read_turns("a.vtt", "WEBVTT\n\n" + render_dialogue(template)) == DIALOGUE


def test_read_subtitles_joins_cues_of_one_speaker():
    cues = [f"{name}: {word}" for name, text in DIALOGUE for word in text.split()]
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert [sentence.text for sentence in read_sentences("a.vtt", text)][1] == "Debt swallowed the farm."
    assert read_turns("a.vtt", text) == DIALOGUE


def test_read_subtitles_separates_voices_in_one_cue():
    assert read_turns("a.vtt", create_vtt(render_dialogue("<v {name}>{text}</v>"))) == DIALOGUE


def test_read_subtitles_turns_voices_off():
    assert read_turns("a.vtt", create_vtt("<v Anna>We ran."), speakers=()) == [(None, "We ran.")]


def test_read_subtitles_counts_rolling_captions_once():
    cues = [" \nwe<00:00:01.100><c> gave</c>", "we gave\n ", "we gave\nit<c> up</c>", "it up\n ", "it up\n[Music]"]
    assert read_texts("a.vtt", create_vtt(*cues)) == ["we gave it up"]


def test_read_subtitles_keeps_repeated_line():
    assert read_texts("a.vtt", create_vtt("No.", "No.", "We ran.")) == ["No.", "No.", "We ran."]


def test_read_subtitles_reads_netflix_captions():
    cues = [
        "<c.bg_transparent>&lrm;-[Mara] We gave up</c>\n<c.bg_transparent>&lrm;-Why?</c>",
        "[door slams]",
        "[Mara] Debt\nswallowed us.",
        "[Tom] It rained.",
        "We left.",
        "[Tom] Prices soared.",
        "♪ We sang ♪",
    ]
    text = create_vtt(*cues).replace("WEBVTT\n", "WEBVTT\n\nNOTE Netflix\nNOTE SegmentIndex\n\n     \n")
    assert read_turns("a.vtt", text) == [
        (None, "We gave up Why? Debt swallowed us. It rained. We left. Prices soared. We sang")
    ]


def test_read_subtitles_keeps_times_and_drops_markup():
    text = "1\n00:00:01,5 --> 00:00:02,000\n{\\an8}<b>It cost</b>\n\n2\n1:02:03,000 --> 1:02:04,000\n20\n"
    (sentence,) = read_sentences("a.srt", text + "\n3\n1:02:05,000 --> 1:02:06,000\npounds.\n")
    assert (sentence.text, sentence.meta) == ("It cost 20 pounds.", {"time": "00:00:01.500"})


def test_read_subtitles_rejects_text_without_cues():
    with pytest.raises(MetaverbError, match=r"a\.srt: not a subtitle file.*--input-format txt"):
        read_texts("a.srt", "We ran.")


def test_read_subtitles_counts_highlighted_cue_once():
    texts = ["<u>We</u> left.", "We left.", "We <u>left.</u>", "<u>Prices</u> soared.", "Prices <u>soared.</u>"]
    content = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(texts, 1))
    assert read_turns("a.srt", content) == [(None, "We left. Prices soared.")]


def test_read_subtitles_reads_renamed_vtt_file():
    assert read_turns("a.txt", create_vtt("<v Ana>We left.</v>")) == [("Ana", "We left.")]


@pytest.mark.parametrize("description", ["[tense music\nplaying]\n", "(a door\nslams)\n", "(SIGHS) "])
def test_read_subtitles_skips_description(description):
    text = f"1\n00:00:01,000 --> 00:00:03,000\n{description}Prices soared (again).\n"
    assert read_turns("a.srt", text) == [(None, "Prices soared (again).")]
