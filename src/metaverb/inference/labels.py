"""The model's named outputs, and the labels of their columns."""

from metaverb.parts_of_speech import UPOS_TAGS
from metaverb.units import EXPRESSION_GROUPS, LITERAL_PARTICLE_CATEGORY, ExpressionGroup

# No training set has an MVC.
CATEGORIES = (LITERAL_PARTICLE_CATEGORY, "VPC.full", "VPC.semi", "IAV", "LVC.full", "LVC.cause", "VID")
# By expression group: its columns in the "category" output, which are one softmax.
CATEGORY_INDICES = [
    [index for index, category in enumerate(CATEGORIES) if EXPRESSION_GROUPS[category] == group]
    for group in ExpressionGroup
]
# Corpora disagree on what a verb or an expression is, so "presence" has a row per corpus's convention.
# The first is the one that is reported. A model of format 3 has PARSEME's there.
CONVENTIONS = ("metaverb", "streusle", "ewt", "vua", "wordnet", "parseme", "framenet")
# Universal Dependencies relations. A subtype that is not listed is merged into its base relation.
RELATIONS = (
    *("acl", "acl:relcl", "advcl", "advmod", "amod", "appos", "aux", "aux:pass", "case", "cc", "ccomp", "compound"),
    *("compound:prt", "conj", "cop", "csubj", "dep", "det", "discourse", "expl", "fixed", "flat", "iobj", "list"),
    *("mark", "nmod", "nmod:poss", "nsubj", "nsubj:pass", "nummod", "obj", "obl", "obl:agent", "parataxis", "punct"),
    *("root", "vocative", "xcomp"),
)
_NOUN_CLASSES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event", "feeling"),
    *("food", "group", "location", "motive", "object", "person", "phenomenon", "plant", "possession", "process"),
    *("quantity", "relation", "shape", "state", "substance", "time"),
)
_VERB_CLASSES = (
    *("body", "change", "cognition", "communication", "competition", "consumption", "contact", "creation"),
    *("emotion", "motion", "perception", "possession", "social", "stative", "weather"),
)
# WordNet's lexicographer files, in the order of their numbers in lexnames(5WN).
SUPERSENSES = (
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUN_CLASSES),
    *(f"verb.{name}" for name in _VERB_CLASSES),
    "adj.ppl",
)

_GROUPS = tuple(group.name.lower() for group in ExpressionGroup)
type OutputLabels = dict[str, list[str | tuple[str, ...]]]
# By output: the labels of each axis after [window, word]. "word" is an axis over the window's words.
# All values are logits, except "novelty".
EXPRESSION_OUTPUTS: OutputLabels = {
    "metaphor": [],
    # Whether the word is a verb, and whether it heads an expression of each group.
    "presence": [CONVENTIONS, ("verb", *_GROUPS)],
    "category": [CATEGORIES],
    # If the word heads an expression of a group, the odds of a set of members are the product of theirs.
    "links": [_GROUPS, "word"],
}
ANALYSIS_OUTPUTS: OutputLabels = {
    "novelty": [],
    "upos": [UPOS_TAGS],
    "relation": [RELATIONS],
    # A softmax over the word's possible heads. The root is its own head.
    "arcs": ["word"],
    # Meaningful for nouns and verbs only.
    "supersense": [SUPERSENSES],
}
