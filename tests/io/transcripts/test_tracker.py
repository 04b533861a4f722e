import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running_text import DIALOGUE, read_sentences, read_texts, read_turns, render_dialogue

from metaverb.io.readers import text as text_reader
from metaverb.io.transcripts import names

TEMPLATES = {
    "colon": "{name}: {text}\n",
    "colon-no-space": "{name}:{text}\r\n",
    "colon-tab": "{name}:\t{text}\r\r",
    "colon-own-line": "{name}:\n{text}\n\n",
    "line-numbers": "{n}  {name}: {text}\n",
    "turn-numbers": "{n}. {name}: {text}\n\n",
    "time-first": "[00:01:0{n}] {name}: {text}\n",
    "bare-time-first": "0{n}:10 - {name}: {text}\n",
    "time-after-colon": "{name}: 00:0{n} {text}\n",
    "rev": "{name} (00:0{n}):\n{text} [inaudible 00:01:1{n}]\n\n",
    "f4": "{name}: {text} #00:00:0{n}-4#\n\n",
    "captions": ">> {name}: {text}\n",
    "chat-in-text": "*{name}:\t{text}\n",
    "terminal-colors": "\x1b[32m{name}: {text}\x1b[0m\n",
    "whisperx": "[{name}]: {text}\n",
    "whisper-cpp": "[00:00:0{n}.000 --> 00:00:0{n}.900]  ({name}) {text}\n",
    "faster-whisper": "[{n}.00s -> {n}.90s] {name}: {text}\n",
    "qualcoder": "[{name}] [00.00.0{n}] {text}\n\n",
    "qualcoder-braces": "{{{name}}} {text} {{00:00:0{n}}}\n\n",
    "zoom-captions": "[{name}] 10:02:0{n}\n{text}\n\n",
    "zoom-chat": "10:02:0{n} From {name} to Everyone:\n\t{text}\n",
    "zoom-closed-captions": "10:02:0{n} {name}: {text}\n",
    "otter": "{name}  0:0{n}  \n{text}\n\n",
    "slack": "{name}  {n}:02\u202fPM\n{text}\n",
    "time-inline": "{name} [00:00:0{n}] {text}\n",
    "teams-copy": "{name}\n0 minutes {n} seconds\n{text}\n",
    "teams-copy-twice": "{name}\n0 minutes {n} seconds0:0{n}\n{name} 0 minutes {n} seconds\n{text}\n",
    "teams-2021": "0:0:{n}.0 --> 0:0:{n}.540\n{name}\n{text}\n",
    "word-transcribe": "00:00:0{n} {name}\n\n{text}\n\n",
    "srt-in-text": "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {text}\n\n",
    "whatsapp-ios": "[05/03/2024, 10:0{n}:02] {name}: {text}\r\n",
    "whatsapp-ios-us": "[3/5/24, {n}:01:02\u202fPM] {name}: {text}\n",
    "whatsapp-android": "05.03.24, 10:0{n} - {name}: {text}\n",
    "whatsapp-android-us": "3/5/24, {n}:01 p.m. - {name}: {text}\n",
    "whatsapp-finnish": "5.3.2024 klo 10.0{n} - {name}: {text}\n",
    "whatsapp-spanish": "5/3/24, 10:0{n} a.\xa0m. - {name}: {text}\n",
    "whatsapp-korean": "2024. 3. 5. 오후 3:0{n} - {name}: {text}\n",
    "whatsapp-ios-indonesian": "[05/03/24 10.0{n}.02] {name}: {text}\n",
    "whatsapp-web": "[10:0{n}, 05/03/2024] {name}: {text}\n",
    "whatsapp-copy": "[3/5, 10:0{n} AM] {name}: {text}\n",
    "iso-time": "[2024-03-05T10:0{n}:02Z] {name}: {text}\n",
    "premiere": "00;00;0{n};12 - 00;00;0{n};29\n{name}\n{text}\n\n",
    "webex": '{n} "{name}" (123456)\n00:00:0{n}.000 --> 00:00:0{n}.900\n{text}\n\n',
    "discord": "{name} — Today at 10:0{n} AM\n{text}\n",
    "google-chat": "{name}, Mar 5, 10:0{n} AM\n{text}\n\n",
    "teams-chat": "[Yesterday 10:0{n} AM] {name}\n{text}\n\n",
    "seconds-first": "[{n}.00 - {n}.90] {name}: {text}\n",
    "seconds-last": "{name} ({n}.00s - {n}.90s): {text}\n",
    "bold-time-first": "**[00:0{n}] {name}:** {text}\n\n",
    "own-line": "{name}\n{text}\n\n",
    "column": "{name}\t{text}\n",
    "column-with-time": "{name}\t00:00:0{n}\t{text}\n",
    "dash": "{name} – {text}\n",
    "vertical-bar": "00:00:0{n} | {name} | {text}\n",
}
ROLES = ["Interviewer", "Participant"]
OFFICE = "The Secretary of State for Health and Social Care"
SENTENCES = [
    "How did you cope with it?",
    "We nearly gave up.",
    "I had one rule: never borrow.",
    "My sister carried me through the winter, and then the prices soared to heights that nobody had seen before.",
    "We met at 10:30 on the bridge.",
    "Yes.",
]
words = st.from_regex(r"[A-ZÅÉŁ][a-zéöš]{2,7}", fullmatch=True).filter(
    lambda word: not names.is_field(word) and not names.is_clause(word)
)
name_templates = st.sampled_from(
    ["{}", "{} {}", "{}, {}", "{} {} (she/her)", "{} (nurse)", "{} van {}", "Dr. {}", "{} two", "{}-{} O’Neil", "{}_01"]
)
speaker_names = st.builds(str.format, name_templates, words, words)


@st.composite
def dialogues(draw):
    speakers = draw(st.lists(speaker_names, min_size=2, max_size=3, unique_by=names.remove_qualifier))
    speech = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=2).map(" ".join)
    return [(name, draw(speech)) for name in (speakers * 4)[: draw(st.integers(6, 9))]]


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_parse_text_reads_convention(template):
    assert read_turns("a.txt", render_dialogue(template)) == DIALOGUE


@given(st.sampled_from(list(TEMPLATES.values())), dialogues())
def test_parse_text_round_trips_generated_dialogue(template, turns):
    text = render_dialogue(template, turns)
    assert read_turns("a.txt", text) == turns
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in read_sentences("a.txt", text))


prose_paragraphs = st.one_of(
    st.lists(st.sampled_from(SENTENCES[:-1]), min_size=1, max_size=4).map(" ".join),
    st.builds(
        str.format,
        st.sampled_from(["Note: {}", "Tip: {}", "She said: {}", "(a) {}", "[1] {}", "Step 2: {}", "1. {}", "- {}"]),
        st.sampled_from(SENTENCES),
    ),
    st.sampled_from(["Chapter One", "The Salt Road", "[Applause]", "(Laughter)", "BYLINE: Nora Finch", "* * *"]),
)


@given(st.lists(prose_paragraphs, max_size=12), st.integers(30, 400), st.sampled_from(["\n", "\n\n", "\r\n\r\n"]))
def test_parse_text_finds_no_speakers_in_generated_prose(paragraphs, width, separator):
    text = separator.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert not any(sentence.meta for sentence in read_sentences("a.txt", text))


@pytest.mark.parametrize(
    "text",
    [
        "Warning: The floor is wet.\n\nRemember: Walk slowly.",
        "From: Anna\nTo: Ben\nSubject: Lunch\n\nWe ate well.\n\nCome again.",
        "She said this to\nJohn: go home. Then she turned to\nMary: stay.\n\nThey left.",
        "London: Shares fell today.\n\nThey rose later.",
        "Peru: Prices soar again\nChile: Talks collapse\nPeru: Hope takes root\nChile: Bank cuts rates\n",
        "Peru: Prices soar.\nChile: Talks collapse.\nMarkets tumble.\nPeru: Hope takes root.\nBanks cut rates.\n",
        "Name: Anna\nColour: Red\nTown: Leeds\n\nName: Ben\nColour: Blue\nTown: York\n",
        "Apple: A fruit.\nKiln: An oven.\nMitosis: Cell division.\nYoke: A frame.\n",
        "Metaphor: a mapping of domains.\nMetonymy: a shift within one.\nSimile: a comparison.\n",
        "LONDON - Prices soared.\n\nPARIS - Wages froze.\n\nLONDON - Shares fell.\n\nPARIS - Unions dug in.\n",
        "Reed, T. (1980): Words shape thought.\nQuill, M. (2010): A method helps.\nReed, T. (1993): It holds.\n",
        "Ah; I go.\nLove; You stay.\nAh; I weep.\nLove; You laugh.\n",
        "Pros: It runs fast.\nCons: It breaks.\n\nPros: It is cheap.\nCons: It rusts.\n",
        "Strengths: It runs fast.\nWeaknesses: It breaks.\n\nStrengths: It is cheap.\nWeaknesses: It rusts.\n",
        "John 3:16\nThe light came.\n\nRomans 8:28\nAll things work.\n",
        "Debt grew [00:04]\nPrices soared [00:09]\nHope faded [00:12]\n",
        "Opening Remarks 0:00\nMarket Outlook 1:20\nClosing Words 5:10\n",
        "Row the boat ashore\nI see you\nHold the line tonight\nWe sing\n" * 3,
        "".join(f"arg_{letter}: Pointer to a buffer.\n" for letter in "defghijklm" * 2),
        "Monday 10:30 Talks open\nMonday 11:30 Tea\nTuesday 10:30 Talks close\n",
        "Pick one.\nA: It rose.\nB: It fell.\nC: It held.\nPick another.\nA: It ran.\nB: It sat.\nC: It hid.\n",
        "MK: How did it go?\nIt went well.\nMK: And then?\nWe left.\nMK: Why?\nIt rained.\n",
        "A Labour MP resigned.\n\nA Tory MP followed.\n\nQ Branch made the car.\n\nA Ford was cheaper.\n",
        "<HEAD> What is it? </HEAD>\n<BLOCK> You take it daily.\n</BLOCK>\n" * 3,
        "1. Is it blue?\nA. Yes.\nB. No.\n2. Do you drive?\nA. Yes.\nB. No.\n",
        "I. What went wrong?\nA. Debt grew.\nB. Rents rose.\nII. What helped?\nA. Our family.\nB. The bank.\n",
        "UK Prime Minister resigns\nUS Senate votes\nUK Rents soar\nUS Farms face what next?\n",
        "Task\tOwner\nSend the draft.\tAnna\nBook a room.\tBen\nCall us.\tAnna\nPay the bill.\tBen\n",
        "Q1. How old are you?\nQ2. Where do you live?\nQ3. Why did you move?\n",
        "Ingredients\nFlour and water.\nMethod\nYou mix it.\nIngredients\nEggs.\nMethod\nYou beat them.\n",
    ],
)
def test_parse_text_finds_no_speakers_in_headings_and_fields(text):
    assert [speaker for speaker, _ in read_turns("a.txt", text)] == [None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A.1: Hello.\nB.2: Hi.\nA.3: Bye.\n", ["A", "B", "A"]),
        ("Q1: Why?\nA1: Debt.\nQ2: When?\nA2: In May.\n", ["Q", "A", "Q", "A"]),
        ("I.1: Why?\nP.1: Debt.\nP.2: Rain.\nP.1: Yes.\n", ["I.1", "P.1", "P.2", "P.1"]),
        ("P1: It rose.\nP2: It fell.\nP3: It held.\nP4: It sank.\n", ["P1", "P2", "P3", "P4"]),
        ("1: How are you?\n2: I am well.\n1: Are you?\n2: Yes.\n", ["1", "2", "1", "2"]),
        ("Q. Why?\nA. Debt.\nTHE COURT: Go on.\nQ. When?\nA. In May.\n", ["Q", "A", "THE COURT", "Q", "A"]),
        ("Interviewer: Why?\n\nAnna: Debt.\n\nIt grew.\n\nWe left.\n", ["Interviewer", "Anna"]),
        ("Mark: Prices soared.\nRose: Debt grew.\nMark: It fell.\nRose: Hope faded.\n", ["Mark", "Rose"] * 2),
        ("Nurse: Are you in pain?\nMother: I am.\nNurse: Where?\nMother: Here.\n", ["Nurse", "Mother"] * 2),
        ("Tom Reed (TR): Why?\nMara Quill (MQ): Debt.\nTR: Oh.\nMQ: Yes.\n", ["TR", "MQ"] * 2),
        ("Interviewer: Why?\nAnna: Debt.\nINTERVIEWER: Oh.\nanna: Yes.\n", ["Interviewer", "Anna"] * 2),
        ("Banks\nWhy did you go?\n\nSummers\nWe ran out.\n\n" * 2, ["Banks", "Summers"] * 2),
        ("King: Tell me more.\nBanks: Well, we ran out.\n" * 2, ["King", "Banks"] * 2),
        ("tom_r — Yesterday at 9:01 PM\nWhy?\nmara.q — Today at 9:02 AM\nWe left.\n" * 2, ["tom_r", "mara.q"] * 2),
        ("Speaker\tWhat was said\n" + "Host\tWhy?\nAnna\tDebt.\n" * 2, [None, *["Host", "Anna"] * 2]),
        ("P1. Why?\n\nP2. Debt.\n\nBBC News came.\n\nP1. When?\n\nP2. In May.\n", ["P1", "P2"] * 2),
        ("Anna: Why?\nBen: Debt.\nAnna (laughing): No.\nBen: Yes.\n", ["Anna", "Ben"] * 2),
        ("Anna Berg: Why?\nBen: Debt.\nAnna\xa0 Berg:\xa0No.\n", ["Anna Berg", "Ben", "Anna Berg"]),
        ("Anna: Why?\nBen: Debt.\nWoman in hat: No.\nAnna: Oh.\n", ["Anna", "Ben", "Woman in hat", "Anna"]),
        ("Anna: Why?\nBen: Debt.\nBill: no way\nAnna: Oh.\nBen: Yes.\n", ["Anna", "Ben", "Bill", "Anna", "Ben"]),
        ("[Anna] Why?\n[Ben] Debt.\nAnna: Oh.\n[Ben] Yes.\n[Anna] No.", ["Anna", "Ben", "Anna", "Ben", "Anna"]),
        ("[Anna] Why?\n[door slams]\n[Ben] Debt.\n[door slams]\n[Anna] Oh.\n", ["Anna", "Ben", "Anna"]),
        ("Site: North ward\nDate: 3 May\n\nAnna: Why?\nBen: Debt.\nAnna: Oh.\n", [None, "Anna", "Ben", "Anna"]),
        ("Anna: Why?\nBen: I have a rule.\nRemember: never run.\nAnna: Oh.\nBen: Yes.", ["Anna", "Ben"] * 2),
        ("Anna: Why?\n\nBen: Debt.\n\nThe point is this: We left.\n\nAnna: Oh.\n\nBen: Yes.", ["Anna", "Ben"] * 2),
        ("Anna: Why?\nBen: Debt.\nNote: The tape stops.\nAnna: Oh.\nBen: Yes.", ["Anna", "Ben", None, "Anna", "Ben"]),
        ("Interviewer: Why?\nPrice: Debt.\nInterviewer: Oh.\nPrice: Yes.\n", ["Interviewer", "Price"] * 2),
        ("P1: Why?\nP2: Debt.\nP3?: No.\n?: Yes.\nP1: Oh.\nP2: Yes.\n", ["P1", "P2", "P3?", "?", "P1", "P2"]),
        ("Al  0:03\nWhy?\n\nBo  0:09\nDebt.\n\nIt grew. [0:20]\n\nAl  0:30\nOh.\n", ["Al", "Bo", "Al"]),
        (
            "Q. Why?\nA. Debt.\n" + "MR. LEE: No.\nTHE COURT: Yes.\n" * 2 + "Q. Oh.\nA. Yes.",
            ["Q", "A", *["MR. LEE", "THE COURT"] * 2, "Q", "A"],
        ),
        ("Interviewer: Tom Reed\n\nTR: Why?\nMQ: Debt.\nTR: Oh.\nMQ: Yes.", [None, *["TR", "MQ"] * 2]),
        ("Transcript\n00:00:01 Speaker 1\nWhy?\n00:00:04 Speaker 2\nDebt\n", [None, "Speaker 1", "Speaker 2"]),
        ("Farm Talk\n" + "Tom Reed\nWhy did you go?\nMara\nDebt\n" * 2, [None, *["Tom Reed", "Mara"] * 2]),
        ("[10:01] <anna> hi\n[10:02] <ben> we left\n[10:03] <anna> oh\n", ["anna", "ben", "anna"]),
        ("Host: Why?\n\nAl: Debt.\n\nIt grew.\n\nOld man: No.\n\nHost: Oh.", ["Host", "Al", "Old man", "Host"]),
        ("Interviewer: Tom Reed\nParticipant: P04\n\nInterviewer: Why?\nParticipant: Debt.", [None, *ROLES]),
        ("Key:\nI: Interviewer\nR: Respondent\n\n" + "I: Why?\nR: Debt.\n" * 2, [None, *["I", "R"] * 2]),
        ("Interviewer: Hello\nParticipant: Good Morning\nInterviewer: Why?\nParticipant: Debt.", ROLES * 2),
        ("Interviewer: Tell me more.\n\nAnna: " + "We moved that year.\n\n" * 30, ["Interviewer", "Anna"]),
        ("Anna: Why?\nBen: Debt.\nAnna; Oh.\nBen - Yes.\nAnna: No.\nBen: Go.", ["Anna", "Ben"] * 3),
        ("Anna: Why?\nBen: Debt.\nAnna - my sister - left.\nAnna: No.\nBen: Go.", ["Anna", "Ben"] * 2),
        ("amy: so how did it go\nben: it fell apart\namy: oh no\nben: all of it\n", ["amy", "ben"] * 2),
        ("Anna: Why?\nBen: I had two\nreasons: debt and rain.\n" * 2, ["Anna", "Ben"] * 2),
        ("Q Why?\nA Debt.\nMS. COLE: No.\nQ When?\nA In May.\nA Ford came.\n", ["Q", "A", "MS. COLE", "Q", "A"]),
        ("MS. HALE: Hello.\n\nQ Why?\n\nMS. HALE: Debt.\n", ["MS. HALE", "Q", "MS. HALE"]),
        ("Q Why?\nMS. HALE: Debt.\n" * 3 + "A Ford came.\n", ["Q", "MS. HALE"] * 3),
        ("The Chairman. Why?\nMs. Quill. We ran out.\n" * 2, ["The Chairman", "Ms. Quill"] * 2),
        ("Coach\nHow did you do?\n\nAthlete\nI won.\n\n" * 2, ["Coach", "Athlete"] * 2),
        ("Question: Why?\nAnswer: Debt.\n" * 2, ["Question", "Answer"] * 2),
        ("Officer: Sit down.\nSuspect: I will.\n" * 2, ["Officer", "Suspect"] * 2),
        ("Q. State your name.\nA. Mara Quill.\n" * 2, ["Q", "A"] * 2),
        ("Q1. Why?\nA1. Debt.\nQ2. When?\nA2. In May.\n", ["Q", "A"] * 2),
        ("1  Q.   Why?\n2  A.   Debt.\n3  Q.   When?\n4  A.   In May.\n", ["Q", "A"] * 2),
        ("THE PRESIDENT: Yes.\nQ    Why?\nMR. LEE: No.\n" * 2, ["THE PRESIDENT", "Q", "MR. LEE"] * 2),
        (f"Mr Hale: Why?\n{OFFICE}: We ran out.\n" * 2, ["Mr Hale", OFFICE] * 2),
        ("Anna Berg  0:03\nPrices soared.\n\nThey fell.\n", ["Anna Berg"]),
        ("[SPEAKER_00]: Prices soared.\n[SPEAKER_00]: They fell.\n", ["SPEAKER_00"]),
        ("张伟：Why?\n李娜：Debt.\n张伟：Oh.\n李娜：Yes.\n", ["张伟", "李娜"] * 2),
    ],
)
def test_parse_text_names_speakers(text, expected):
    assert [speaker for speaker, _ in read_turns("a.txt", text)] == expected


@pytest.mark.parametrize("template", ["{name}\n{text}\n\n", "{name}: {text}\n"])
@pytest.mark.parametrize(
    ("headings", "first_text"),
    [
        (("Strengths", "Weaknesses"), "Did we plan well?"),
        (("Question", "Solution"), "What is our speed?"),
        (("Observation", "Reflection"), "I saw us rush."),
        (("Challenge", "Response"), "I saw us rush."),
        (("For", "Against"), "I saw us rush."),
        (("Arguments for", "Arguments against"), "I saw us rush."),
        (("Our view", "Their view"), "I saw us rush."),
        (("What I saw", "My thoughts"), "I saw us rush."),
        (("Good", "Bad"), "I saw us rush."),
        (("Benefits", "Drawbacks"), "Did we plan well? We did."),
        (("Lessons Learned", "Next Steps"), "I saw us rush."),
    ],
)
def test_parse_text_finds_no_speakers_in_alternating_headings(template, headings, first_text):
    text = render_dialogue(template, [(headings[0], first_text), (headings[1], "We ran out of time.")] * 2)
    assert [speaker for speaker, _ in read_turns("a.txt", text)] == [None]


@pytest.mark.parametrize("template", ["<{name}>{text}</{name}>\n", "<{name}> {text} </{name}>\n"])
def test_parse_text_reads_speakers_in_tags(template):
    turns = [(f"S{index % 2}", text) for index, (_, text) in enumerate(DIALOGUE)]
    assert read_turns("a.txt", render_dialogue(template, turns)) == turns


def test_read_plain_names_doubtful_headings(caplog):
    text = "Banks: We lost the farm.\nSummers: I ran out of time.\n" * 2
    assert [speaker for speaker, _ in read_turns("a.txt", text)] == [None]
    assert "'Banks', 'Summers' were read as headings" in caplog.text
    assert len(read_turns("a.txt", text, speakers=("Banks", "Summers"))) == 4


@pytest.mark.parametrize(
    ("template", "speakers"),
    [
        ("{name}. {text}\n", ("I", "P1")),
        ("{name}. {text}\n\n", ("Interviewer", "Participant 2")),
        ("{name} {text}\n", ("IV", "P1")),
        ("{name} {text}\n", ("INTERVIEWER", "MARA")),
        ("{name}- {text}\n", ("Int", "Mara")),
        ("{name}; {text}\n", ("Tom", "Mara")),
        ("{name}> {text}\n", ("tom", "mara")),
    ],
)
def test_parse_text_reads_recurring_first_words(template, speakers):
    turns = [(speakers[index % 2], text) for index, (_, text) in enumerate(DIALOGUE)]
    assert read_turns("a.txt", render_dialogue(template, turns)) == turns


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("\tTimespan\tContent\tSpeaker", "{n}\t0:0{n}.0 - 0:0{n}.9\t{text}\t{name}\n"),
        ("Content\tSpeaker\tNotes", "{text}\t{name}\tsee memo\n"),
        ("Speaker\tTime\tTranscript\tInitial codes", "{name}\t00:0{n}\t{text}\tfinancial strain\n"),
    ],
    ids=["nvivo", "notes", "codes"],
)
def test_parse_text_reads_table_by_its_header(header, template):
    assert read_turns("a.txt", f"{header}\n{render_dialogue(template)}") == DIALOGUE


@pytest.mark.parametrize(
    "table",
    [
        "Speaker\tRole\tText\tCodes\n" + render_dialogue("{name}\tFarmer\t{text}\tdebt\n"),
        "Timespan\tContent\tSpeaker\n" + render_dialogue("0:0{n}\t{text}\t{name}\n") + "0:09\tBig mistake\n",
    ],
    ids=["unknown column", "blank speaker"],
)
def test_parse_text_loses_no_speech_of_table(table):
    speech = " ".join(read_texts("a.txt", table))
    assert all(text in speech for _, text in DIALOGUE)
    assert ("Big mistake" in speech) == ("Big mistake" in table)


def test_parse_text_skips_remarks():
    keywords = "SUMMARY KEYWORDS\nfarm, talking\n\nSPEAKERS\nTom Reed, Mara Quill\n\n"
    text = keywords + render_dialogue("{name}  0:0{n}\n{text}\n[phone rings]\n\n") + "END OF INTERVIEW\n"
    assert read_turns("a.txt", text) == DIALOGUE


def test_parse_text_skips_avatar_initials():
    turns = [(f"{name[0]}{name.split()[1][0]}\n{name}", text) for name, text in DIALOGUE]
    assert read_turns("a.txt", render_dialogue(TEMPLATES["teams-copy"], turns)) == DIALOGUE


def test_parse_text_ends_sentence_at_turn():
    turns = [("Interviewer", "so how did it go"), ("Anna", "it fell apart and"), ("Anna", "we left"), ("P2", "go on")]
    assert read_texts("a.txt", render_dialogue(TEMPLATES["colon"], turns)) == [text for _, text in turns]


@pytest.mark.parametrize(
    "template",
    [
        "[00:00:0{n}] {text}\n",
        "[00:0{n}.000 --> 00:0{n}.900]  {text}\n",
        "0:0{n}\n{text}\n",
        "0:00:0{n}.000,0:00:0{n}.900\n{text}\n\n",
        "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n",
        "{n}  {text}\n",
        "[{name}]: {text}\n",
        "[{name}] 10:02:0{n}\n{text}\n\n",
    ],
)
def test_parse_text_joins_sentence_across_markup(template):
    segments = [("SPEAKER_00", text) for text in ("Prices soared.", "In the end we gave", "the whole idea up.")]
    expected = ["Prices soared.", "In the end we gave the whole idea up."]
    assert read_texts("a.txt", render_dialogue(template, segments)) == expected


def test_parse_text_keeps_times():
    times = [sentence.meta["time"] for sentence in read_sentences("a.txt", render_dialogue(TEMPLATES["otter"]))]
    assert times == ["0:01", "0:02", "0:02", "0:03", "0:04"]


@pytest.mark.parametrize(
    "text",
    [
        "05/03/2024, 10:00 - Messages and calls are end-to-end encrypted. Tap to learn more.\n"
        "05/03/2024, 10:01 - Mum ❤: Prices soared.\nTodo: Sell it.\n"
        "05/03/2024, 10:02 - Mum ❤: <Medien ausgeschlossen>\n"
        '05/03/2024, 10:02 - Ben changed the subject to "Farm: 2024"\n'
        "05/03/2024, 10:02 - Ben left\n05/03/2024, 10:03 - +44 7700 900123: We left. <This message was edited>\n",
        "[05/03/2024, 10:00:00] Farm: \u200eMessages and calls are end-to-end encrypted.\n"
        "[05/03/2024, 10:01:00] ~\u202fMum ❤: Prices soared.\nTodo: Sell it.\n"
        "\u200e[05/03/2024, 10:02:00] ~\u202fMum ❤: \u200eimage omitted\n"
        "[05/03/2024, 10:03:00] \u202a+44\xa07700\xa0900123\u202c: We left. \u200e<This message was edited>\n",
    ],
    ids=["android", "ios"],
)
def test_parse_text_skips_whatsapp_notices(text):
    assert read_turns("a.txt", text) == [("Mum ❤", "Prices soared. Todo: Sell it."), ("+44 7700 900123", "We left.")]


def test_parse_text_skips_tool_notices():
    text = f"Tom Reed started transcription\n\n{render_dialogue(TEMPLATES['otter'])}Transcribed by https://otter.ai\n"
    assert read_turns("a.txt", text) == DIALOGUE


def test_parse_text_takes_stated_speakers():
    text = "Source: It leaked.\n\nIt spread.\n\nEditor (by phone): Print it.\n\nAside: He did.\n"
    expected = [("Source", "It leaked. It spread."), ("Editor (by phone)", "Print it. Aside: He did.")]
    assert read_turns("a.txt", text, speakers=("source", "Editor")) == expected


def test_parse_text_gives_unstated_speaker_to_nobody():
    turns = read_turns("a.txt", render_dialogue(TEMPLATES["colon"]), speakers=("Tom Reed",))
    assert [speaker for speaker, _ in turns] == ["Tom Reed", None] * 2


def test_parse_text_turns_labels_off():
    assert read_turns("a.txt", "Anna: Why?\nBen: Debt.", speakers=()) == [(None, "Anna: Why? Ben: Debt.")]


def test_parse_text_follows_speakers_across_windows(monkeypatch):
    monkeypatch.setattr(text_reader, "_CHUNKS_PER_WINDOW", 1)
    text = "Anna: Yes.\nBen: No.\nAnna: " + "It went on and on for a very long time.\n" * 6000 + "Ben: Stop.\nCy: Go."
    speakers = [sentence.meta["speaker"] for sentence in read_sentences("a.txt", text)]
    assert speakers[2:] == ["Anna"] * 6000 + ["Ben", "Cy"]


@given(st.lists(st.sampled_from([*"\n\n\r\t :[]()-.\u2029\x01", "Anna", "Q", "1", "0:03", " --> ", "&amp;", "we ran"])))
def test_parse_text_keeps_offsets_of_arbitrary_text(tokens):
    text = "".join(tokens)
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in read_sentences("a.txt", text))
