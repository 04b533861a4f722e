"""Scoring rules for multi-word verbs."""

from collections.abc import Callable, Iterable

from metaverb.datasets.weak_labels import ADPOSITION_WORDS
from metaverb.evaluation.alignment import AlignedExample, Members
from metaverb.evaluation.metrics import Counts, count_decisions, count_exact_matches, count_overlaps
from metaverb.units import LITERAL_PARTICLE_CATEGORY

_FUNCTION_WORDS = ADPOSITION_WORDS | {"a", "an", "the"}

# Takes an expression's members and its category.
type ExpressionFilter = Callable[[Members, str], bool]


def count_expressions(
    example: AlignedExample, include: ExpressionFilter | None = None, with_literal: bool = False
) -> Counts:
    """Return PARSEME's MWE-based counts: the members must be exact, and the category is ignored.

    Args:
        example: The gold and the predicted expressions.
        include: Selects among both the gold and the predicted expressions.
        with_literal: Whether predicted literal particle verbs are counted.
    """
    found = example.expressions if with_literal else example.idiomatic_expressions
    gold, predicted = (
        [members for members, category in expressions.items() if not include or include(members, category)]
        for expressions in (example.gold_expressions, found)
    )
    return count_exact_matches(gold, predicted)


def check_idiomaticity(example: AlignedExample) -> list[bool]:
    """Return whether each gold particle verb that was found is rightly called literal or idiomatic."""
    return [
        (category == LITERAL_PARTICLE_CATEGORY) == (example.expressions[members] == LITERAL_PARTICLE_CATEGORY)
        for members, category in example.gold_expressions.items()
        if category.startswith("VPC") and members in example.expressions
    ]


def count_expression_words(example: AlignedExample) -> Counts:
    """Return PARSEME's token-based counts for `example`, without its literal particle verbs."""
    return count_overlaps(example.gold_expressions, example.idiomatic_expressions)


def check_phrasal_verbs(example: AlignedExample) -> list[bool]:
    """Return whether both words of each two-word gold expression are in one predicted expression of any category."""
    return [_is_joined(example, members) for members in example.gold_expressions if len(members) == 2]


def check_particles(example: AlignedExample) -> list[bool]:
    """Return whether each `compound:prt` of a verb is in one predicted expression with that verb."""
    return [
        _is_joined(example, frozenset([head, index]))
        for index, (head, relation) in enumerate(example.gold.dependency_arcs)
        if relation == "compound:prt" and example.gold.upos[head] == "VERB"
    ]


def count_idiom_uses(example: AlignedExample) -> Counts:
    """Count the decision on a MAGPIE sentence, whose idiom is used figuratively or literally."""
    is_predicted = covers_idiom(example, example.idiomatic_expressions)
    return count_decisions([(example.sentence.meta["is_figurative"], is_predicted)])


def covers_idiom(example: AlignedExample, expressions: Iterable[Members]) -> bool:
    """Return whether `expressions` cover the idiom of the MAGPIE sentence `example`.

    MAGPIE's members are approximate, so it is enough that the expressions that contain its verb cover more than half
    of its keywords: the other members, without articles, particles and prepositions unless it has no others.
    """
    (verb,) = example.sentence.verbs
    head = example.sentence.spans.index(verb.head)
    dependents = set(example.sentence.meta["members"]) - {head}
    keywords = {index for index in dependents if example.words[index].lower() not in _FUNCTION_WORDS} or dependents
    covered = {index for members in expressions if head in members for index in members}
    return 2 * len(keywords & covered) > len(keywords)


def _is_joined(example: AlignedExample, members: Members) -> bool:
    return any(members <= predicted for predicted in example.expressions)
