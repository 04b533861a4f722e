"""The conditions of `--where`: their syntax, the values that satisfy them, and their wording."""

import fnmatch
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, override

from metaverb.errors import format_names
from metaverb.io.errors import OptionError
from metaverb.io.metadata import format_value, normalize_value
from metaverb.io.readers.tables import is_blank, normalize_column_name

_CONDITION = re.compile(r"(?P<field>[^=]*?)(?:(?P<negation>!?)(?P<match>==?|~)|(?P<order>[<>]=?))(?P<value>.*)", re.S)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_ISO_DATE = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:[ t]\d\d:\d\d.*)?)?)?")
_COMPARISONS = {
    "<": (operator.lt, "less than"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "greater than"),
    ">=": (operator.ge, "at least"),
}
_MAX_EXAMPLE_COUNT = 3


class Condition(NamedTuple):
    """A condition on one field, as it was written."""

    field: str
    # "=", "==", "~", "<", "<=", ">" or ">=".
    operator: str
    value: str
    is_negated: bool = False

    @classmethod
    def parse(cls, text: str) -> Condition:
        """Parse `text`, such as "year>=1981".

        Raises:
            OptionError: It has no field or operator, or its value does not suit the operator.
        """
        match = _CONDITION.fullmatch(text)
        if not match or not match["field"].strip("! "):
            raise OptionError(
                f"--where {text}: not a condition. Write FIELD=VALUE, or use != ~ !~ < <= > >=, within quotes."
            )
        field, value = normalize_column_name(match["field"]), match["value"]
        if match["order"] and not any(form.fullmatch(normalize_value(value)) for form in (_NUMBER, _ISO_DATE)):
            raise OptionError(f"--where {text}: {match['order']} takes a number, or a date such as 1981-01-20.")
        if match["match"] == "~":
            try:
                re.compile(value)
            except re.PatternError as error:
                raise OptionError(
                    f"--where {text}: invalid regular expression ({error}). Escape it with \\."
                ) from error
        return cls(field, match["match"] or match["order"], value, bool(match["negation"]))


class Matcher:
    """Tests the values of one field, and records what it has seen, for `list_warnings`."""

    def __init__(self, condition: Condition) -> None:
        self.field, self.is_negated = condition.field, condition.is_negated
        # Like `matches`, and faster, for a value that is no list or dictionary.
        self.matches_scalar = lru_cache(1 << 14, typed=True)(lambda value: self._test(value) != self.is_negated)

    def matches(self, value: object) -> bool:
        """Return whether `value` satisfies the condition. A list is also tested by each of its items."""
        if isinstance(value, list | dict):
            return self.matches_any([format_value(value), *map(format_value, value if isinstance(value, list) else ())])
        return self.matches_scalar(value)

    def matches_any(self, values: Sequence[str]) -> bool:
        """Like `matches`, for a field that has any number of `values`. With none, it counts as empty."""
        outcomes = list(map(self.matches_scalar, values)) or [self.matches_scalar(None)]
        return all(outcomes) if self.is_negated else any(outcomes)

    def describe(self) -> str:
        """Return the condition in words, without its field, such as "is at least 1981"."""
        raise NotImplementedError

    def list_warnings(self) -> Iterator[str]:
        """Yield the signs, in the values tested so far, that the condition is not what its author meant."""
        return iter(())

    def _test(self, value: object) -> bool:
        raise NotImplementedError


class _ValueMatcher(Matcher):
    def __init__(self, conditions: Sequence[Condition], parse_item: Callable[[str], str] | None) -> None:
        super().__init__(conditions[0])
        # A metadata value may hold a comma, as in "Okoro, Ben". A value of a unit's field does not.
        separator = "," if parse_item else r",(?!\s)"
        self._typed_items: dict[str, str] = {}
        self._items_by_value: dict[str, list[str]] = {}
        self._patterns: dict[str, re.Pattern[str]] = {}
        for condition in conditions:
            is_literal = condition.operator == "=="
            texts = [] if is_literal else list(filter(str.strip, re.split(separator, condition.value)))
            items = {(parse_item or str)(normalize_value(text)): text.strip() for text in texts or [condition.value]}
            self._typed_items |= items
            self._items_by_value.setdefault(normalize_value(condition.value), []).extend(items)
            self._patterns |= {item: _compile_wildcards(item) for item in items if "*" in item and not is_literal}
        self._seen_items: set[str] = set()
        self._expanded_items: set[str] = set()
        self._seen_values: set[str] = set()

    @override
    def _test(self, value: object) -> bool:
        text = normalize_value(value)
        items = {item for item, pattern in self._patterns.items() if text and pattern.match(text)}
        items |= {text} if text in self._typed_items else set()
        self._seen_items |= items
        if text in self._items_by_value:  # the whole value always matches itself
            self._seen_values.add(text)
            return True
        self._expanded_items |= items
        return bool(items)

    @override
    def describe(self) -> str:
        *others, last = (f"“{text}”" for text in self._typed_items.values())
        return f"is {'not ' * self.is_negated}{', '.join(others)}{' or ' * bool(others)}{last}"

    @override
    def list_warnings(self) -> Iterator[str]:
        unseen_items = []
        for value, items in self._items_by_value.items():
            if value not in self._seen_values:
                unseen_items += [item for item in items if item not in self._seen_items]
            elif self._expanded_items.intersection(items):
                yield f"is {value!r} in places, and other values match that too. To match it alone, write == for =."
        if unseen_items:
            remedy = " A list has no space after its commas." if any("," in item for item in unseen_items) else ""
            yield f"is never {format_names(map(repr, unseen_items))}.{remedy}"


def _compile_wildcards(item: str) -> re.Pattern[str]:
    # Only "*" is special.
    return re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", item)))


class _PatternMatcher(Matcher):
    def __init__(self, condition: Condition) -> None:
        super().__init__(condition)
        self._pattern = re.compile(condition.value, re.IGNORECASE)

    @override
    def _test(self, value: object) -> bool:
        return self._pattern.search(format_value(value)) is not None

    @override
    def describe(self) -> str:
        return f"{'does not match' if self.is_negated else 'matches'} the pattern “{self._pattern.pattern}”"


class _OrderMatcher(Matcher):
    def __init__(self, condition: Condition) -> None:
        super().__init__(condition)
        self._compare, self._wording = _COMPARISONS[condition.operator]
        self._bound = normalize_value(condition.value)
        self._invalid_values: dict[str, None] = {}

    @override
    def _test(self, value: object) -> bool:
        text, bound = normalize_value(value), self._bound
        if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(bound):
            return bool(self._compare(float(text), float(bound)))
        if _ISO_DATE.fullmatch(text) and _ISO_DATE.fullmatch(bound):
            # At the precision of the less precise one, so that "date<=1981" includes all of that year.
            length = min(len(text), len(bound))
            return bool(self._compare(text[:length].replace("t", " "), bound[:length].replace("t", " ")))
        if len(self._invalid_values) < _MAX_EXAMPLE_COUNT:
            self._invalid_values["empty" if is_blank(value) else repr(text)] = None
        return False

    @override
    def describe(self) -> str:
        return f"is {self._wording} {self._bound}"

    @override
    def list_warnings(self) -> Iterator[str]:
        if self._invalid_values:
            examples = " or ".join(self._invalid_values)
            yield f"cannot be compared with {self._bound} where it is {examples}, so those are left out."


def create_matchers(
    conditions: Iterable[Condition], get_item_parser: Callable[[str], Callable[[str], str] | None] = lambda _: None
) -> list[Matcher]:
    """Return matchers that must all hold. The values of one field's "=" conditions are alternatives.

    Args:
        conditions: The conditions.
        get_item_parser: For a field whose values hold no comma, returns what converts a typed value to the field's.
    """
    matchers: list[Matcher] = []
    value_conditions: defaultdict[tuple[str, bool], list[Condition]] = defaultdict(list)
    for condition in conditions:
        if condition.operator in ("=", "=="):
            value_conditions[condition.field, condition.is_negated].append(condition)
        else:
            matchers.append((_PatternMatcher if condition.operator == "~" else _OrderMatcher)(condition))
    return [
        *(_ValueMatcher(group, get_item_parser(field)) for (field, _), group in value_conditions.items()),
        *matchers,
    ]
