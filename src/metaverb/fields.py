"""Markers for the data model's fields: which are serialized, and which are computed on demand."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Serialized(NamedTuple):
    """In `Annotated`, marks a field or property as part of the result schema (see `metaverb.schema`)."""

    description: str
    # The key in a record, if it is not the attribute's name.
    key: str | None = None


class Lazy[T]:
    """A dataclass field that takes a value, or a function that computes it from the instance on first access."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        # The instance attribute that holds the value or the function.
        self.attribute = f"_{name}"

    def __get__(self, instance: object, owner: type) -> T:
        if instance is None:  # `dataclass` asks for the default this way
            return self._default
        value: T = getattr(instance, self.attribute)
        if callable(value):
            value = value(instance)
            self.__set__(instance, value)
        return value

    def __set__(self, instance: object, value: T | Callable[[Any], T]) -> None:
        object.__setattr__(instance, self.attribute, value)


class EncodedValue:
    """Base of a function for a `Lazy` field that only decodes data of its own, and so is pickled as it is."""

    __slots__ = ()


class LazyFields:
    """Base of a dataclass with `Lazy` fields. Pickling computes them, so a pickle holds values and no model output."""

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self)
        if any(map(callable, state.values())):
            for name, value in list(state.items()):
                if callable(value) and not isinstance(value, EncodedValue):
                    getattr(self, name.removeprefix("_"))
        return state


def get_encoded_value(instance: LazyFields, name: str) -> Any:
    """Return the `EncodedValue` in the `Lazy` field `name` of `instance`, or None if it has none or it was decoded."""
    value = getattr(instance, f"_{name}")
    return value if isinstance(value, EncodedValue) else None
