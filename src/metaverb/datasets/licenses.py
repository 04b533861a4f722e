"""The authors and the licence of each corpus."""

from typing import NamedTuple


class CorpusLicense(NamedTuple):
    """The credit for a corpus. `CORPUS_LICENSES` holds one for each corpus and each unlabelled text, by name."""

    title: str
    authors: str
    license: str


CORPUS_LICENSES = {
    "vua": CorpusLicense(
        "VU Amsterdam Metaphor Corpus, with its lexical units",
        "Steen, Dorst, Herrmann, Kaal and Krennmayr; units parsed by D. Q. Jaff",
        "two statements: CC BY-SA 3.0, and non-commercial use under the BNC licence; the units add CC BY-SA 4.0",
    ),
    "parseme": CorpusLicense(
        "PARSEME 1.1 English",
        "Bonial, Geeraert, McCrae, Schneider, Somers and Walsh",
        "labels CC BY 4.0, text CC BY-SA 3.0 and 4.0; its LinES part, which is dev only, is non-commercial",
    ),
    "streusle": CorpusLicense("STREUSLE 4.7.1", "Schneider and colleagues", "CC BY-SA 4.0"),
    "ewt": CorpusLicense("UD English EWT 2.16", "the UD English team", "CC BY-SA 4.0"),
    "ewt-trees": CorpusLicense("UD English EWT 2.16, tags and trees", "the UD English team", "CC BY-SA 4.0"),
    "novelty": CorpusLicense(
        "Novelty ratings of VUA's metaphors", "crowd workers, for Do Dinh, Wieland and Gurevych", "CC BY 4.0"
    ),
    "magpie": CorpusLicense(
        "MAGPIE",
        "crowd workers, for Haagsma, Bos and Nissim; this form by Dankers, Lucas and Titov",
        "CC BY 4.0; its text is from the BNC",
    ),
    "propbank": CorpusLicense("PropBank's light verbs in EWT", "PropBank's annotators", "CC BY-SA 4.0"),
    "model-labelled": CorpusLicense(
        "Multi-word verbs in sentences of EWT, VUA, MAGPIE, MASC and the State of the Union addresses",
        "model-labelled, for metaverb",
        "the labels are under metaverb's licence, and the text keeps its own terms",
    ),
    "semcor": CorpusLicense(
        "SemCor 3.0",
        "Princeton University; mapped to WordNet 3.0 by Rada Mihalcea",
        "free for any purpose, with Princeton's copyright notice",
    ),
    "metanet": CorpusLicense("MetaNet's frames, in a third party's copy", "the MetaNet team at ICSI", "CC BY-SA 4.0"),
    "wiktionary": CorpusLicense("English Wiktionary's idioms", "Wiktionary's editors", "CC BY-SA"),
    "moh": CorpusLicense("MOH and MOH-X", "crowd workers, for Mohammad, Shutova and Turney", "research use"),
    "trofi": CorpusLicense("TroFi", "Birke and Sarkar", "no redistribution; its text needs an LDC licence"),
    "wordnet": CorpusLicense("WordNet 3.0 example sentences", "Princeton University", "WordNet 3.0 licence"),
    "light-verbs": CorpusLicense(
        "Light verbs in EWT", "rule-labelled from EWT's trees and WordNet's nouns", "those of EWT and WordNet"
    ),
    "framenet": CorpusLicense(
        "FrameNet 1.7 particles and support verbs", "the FrameNet project, ICSI Berkeley", "CC BY 3.0"
    ),
    "framenet_v17": CorpusLicense("FrameNet 1.7 example sentences", "the FrameNet project, ICSI Berkeley", "CC BY 3.0"),
    "masc_tagged": CorpusLicense(
        "MASC", "Nancy Ide and the American National Corpus", "free for research and development"
    ),
    "switchboard": CorpusLicense("Switchboard sample", "University of Pennsylvania", "Open Content License"),
    "state_union": CorpusLicense("State of the Union addresses", "compiled by Kathleen Ahrens", "public domain"),
    "inaugural": CorpusLicense("US inaugural addresses from 1900", "compiled by Kathleen Ahrens", "public domain"),
    "abc": CorpusLicense("Rural and science news, 2006", "the Australian Broadcasting Corporation", "not stated"),
    "webtext": CorpusLicense("Overheard in New York", "its contributors; compiled for NLTK", "not stated"),
    "movie_reviews": CorpusLicense("Sentiment Polarity Dataset 2.0", "compiled by Pang and Lee", "not stated"),
    "gutenberg": CorpusLicense(
        "Project Gutenberg books", "Austen, Bryant, Burgess, Carroll, Chesterton", "public domain"
    ),
}
