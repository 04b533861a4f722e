"""What the words of a label say about whether it names a speaker."""

import re
from collections.abc import Collection
from functools import lru_cache

from metaverb.lexicon.senses import load_sense_lexicon
from metaverb.text.lemmas import is_common_word


def _create_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLES = _create_set("""
    caller chair chairman client counsellor counselor doctor experimenter facilitator guest host informant int
    interviewee interviewer moderator narrator operator participant patient president researcher respondent speaker
    teacher therapist unidentified unknown witness
""")
# These head a field, a section or a transcriber's remark.
_FIELDS = _create_set("""
    abstract act action address advantages age agenda aim aims apologies appendix applause article attendees author
    background bcc body byline caption case category caution cc chapter cheers chorus claim code comment comments con
    conclusion conclusions cons contact copyright coughs credit crosstalk date dateline day deadline definition
    description directions disadvantages discussion duration edit email error example examples exercise fact fax fig
    figure file findings footnote from gender goal headline highlight hint id illustration image important inaudible
    ingredients input instructions interview introduction item key keywords language laughing laughs laughter length
    lesson link load-date location method methods music myth name nb noise note notes objective objectives option output
    page part participants pause phone photo place present price pro problem project proof pros ps purpose re
    recommendation recording reference references refrain related result results rule scene section sent sighs silence
    solution source sources speakers status step summary table tags task tel theme theorem time timestamp tip tips title
    to topic total transcriber transcript transcription type unclear unintelligible update url verse version warning
    website week year monday tuesday wednesday thursday friday saturday sunday
""")
# These lead into a clause, or are a whole reply.
_DISCOURSE_WORDS = _create_set("""
    absolutely again also and but exactly finally first fourth hello here hi hmm however lastly listen look mhm mm
    namely next no now oh ok okay plus remember right second secondly see so sorry sure thanks then third thirdly thus
    uh uh-huh um well why yeah yep yes yet
""")
# The dictionary lacks these, so they would pass for proper names.
_FUNCTION_WORDS = _create_set("""
    about above across after against among around at before behind below between beyond by despite don't don’t during
    except for his in inside into its my of on our outside over since their through towards under until versus with
    within without your
""")
_CLAUSE_WORDS = _DISCOURSE_WORDS | _FUNCTION_WORDS
_CLAUSE = re.compile(
    r"""^(?i:i|we|you|he|she|it|they|there|here|this|that|these|what|how|why|when|if|and|but|so|as|in|at|for|thank)
          (?:['’]\w+|[ ][a-z]|[ ]I[ ])
        | [ ](?:am|is|are|was|were|has|had|said|says|say|asked|wrote|writes|told|added|follows|following|this|that|it
              |you|me|us|be|will|would|can|include|includes)\b
        | ^[(\[] | [!;"“”=] | [ ].*\? | [a-z]{5}\.[ ]""",
    re.VERBOSE,
)
# A date, or the year of a citation.
_DATE = re.compile(
    r"(?i)(?:\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b[ \d,-]{1,6}|\((?=\d{4}\)))(?:19|20)\d\d\b"
)
_QUALIFIER = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]")
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_IDENTIFIER = re.compile(r"[A-Za-z]{1,4}[_#.-]?\d{1,4}|[A-Z]")
_ENUMERATOR = re.compile(r"[a-z]|[ivx]+|\d+")
_PARTICLES = _create_set("al and bin da de del della den der di du el for la le of on the van von y")
_UNLISTED_WORDS = _PARTICLES | _FUNCTION_WORDS
_MAX_WORD_COUNT = 7
# The dictionary lacks many of these.
_DERIVED_NOUN = re.compile(r"\w{5,}(?:[st]ions?|ness|ments?|ity)")
_ABSTRACT_WORD = re.compile(r"\w{2,}(?:[st]ion|ness|ment|ity|ing|[ae]nce)(?:e?s)?")
_PLURAL = re.compile(r"\w+[^s]s")
_PERSON_NOUN = re.compile(r"\w{4,}(?:er|or|[ae]nt|ist|ian|ee)|\w*man")
_MAX_GIVEN_NAME_LENGTH = 5


def remove_qualifier(name: str) -> str:
    """Return `name` without what follows it in parentheses: "Anna" for "Anna (nurse)"."""
    return _QUALIFIER.sub("", name) if name.endswith((")", "]")) else name


def _get_words(name: str) -> list[str]:
    return _WORD.findall(remove_qualifier(name).lower())


@lru_cache(maxsize=1 << 12)
def is_clause(name: str) -> bool:
    """Return whether `name` is the start of a sentence ("She said", "Finally"), and so no label."""
    name = remove_qualifier(name)
    words = name.lower().replace(",", " ").rstrip("?").split() or [name]
    # The title of an office is long, but capitalized: "The Secretary of State for Health and Social Care".
    is_too_long = len(words) > _MAX_WORD_COUNT and count_lower_case_words(name) > 1
    return is_too_long or _CLAUSE_WORDS.issuperset(words) or bool(_CLAUSE.search(name))


@lru_cache(maxsize=1 << 12)
def is_field(name: str) -> bool:
    """Return whether `name` is that of a field or a heading, such as "Date", "BYLINE" or "Step 2"."""
    words = [word for word in _get_words(name) if word not in _PARTICLES and len(word) > 1]
    return (bool(words) and _FIELDS.issuperset(words) and not is_identifier(name)) or bool(_DATE.search(name))


@lru_cache(maxsize=1 << 12)
def is_role(name: str) -> bool:
    """Return whether `name` is a role in a conversation, such as "Interviewer" or "SPEAKER_01"."""
    words = _get_words(name)
    if len(words) == 1 and words[0] in ("q", "question", "answer"):
        return True
    return len(words) <= 2 and not _ROLES.isdisjoint(words) and _FIELDS.isdisjoint(words)


def is_abstract(name: str) -> bool:
    """Return whether `name` is a field or has an abstract noun, as "Observation" does."""
    return is_field(name) or any(map(_ABSTRACT_WORD.fullmatch, _get_words(name)))


def is_plural(name: str) -> bool:
    """Return whether `name` has a plural: a heading such as "Next Steps", or a surname such as "Banks"."""
    return any(map(_PLURAL.fullmatch, _get_words(name)))


def is_noun(word: str) -> bool:
    """Return whether the lexicon has the lower-case `word` as a noun, and not as an adjective."""
    lexicon = load_sense_lexicon()
    return bool(lexicon.get_entry(word, "NOUN")) and not lexicon.get_entry(word, "ADJ")


def may_be_people(label_names: Collection[str]) -> bool:
    """Return whether these dictionary words have a person's suffix ("Officer"), or may be given names ("Mark")."""
    words = [word for name in label_names for word in _get_words(name)]
    singular_words = [word for word in words if not is_abstract(word) and not is_plural(word)]
    if any(map(_PERSON_NOUN.fullmatch, singular_words)):
        return True
    are_short = all(len(word) <= _MAX_GIVEN_NAME_LENGTH and word not in _FUNCTION_WORDS for word in words)
    return are_short and singular_words == words and any(map(is_noun, words))


def is_identifier(name: str) -> bool:
    """Return whether `name` is a code, such as "P2" or "A"."""
    return bool(_IDENTIFIER.fullmatch(name))


def is_enumerator(name: str) -> bool:
    """Return whether `name` may number the item of a list, such as "b", "iv" or "12"."""
    return bool(_ENUMERATOR.fullmatch(name))


def is_capitalized(name: str) -> bool:
    """Return whether each word of `name` begins with a capital, except for particles such as "van"."""
    return any(map(str.isalpha, name)) and not count_lower_case_words(name)


@lru_cache(maxsize=1 << 12)
def count_lower_case_words(name: str) -> int:
    """Return the number of words of `name` that begin in lower case, without particles such as "van"."""
    return sum(word[0].islower() and word not in _PARTICLES for word in _WORD.findall(remove_qualifier(name)))


@lru_cache(maxsize=1 << 12)
def is_common_name(name: str) -> bool:
    """Return whether `name` has only dictionary words, so that it may be a heading as well as a person."""
    return all(
        len(word) > 1 and (word in _UNLISTED_WORDS or is_common_word(word) or _DERIVED_NOUN.fullmatch(word))
        for word in _get_words(name)
    )
