"""The result schema, derived from the data model's `Serialized` fields: records, JSON Schema and Arrow types."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from functools import cache
from operator import attrgetter
from types import NoneType
from typing import TYPE_CHECKING, Any, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec

from metaverb.fields import Lazy, LazyFields, Serialized
from metaverb.units import Span

if TYPE_CHECKING:
    from arro3.core import DataType

type Record = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_ARROW_TYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
# JSON leaves these unescaped, but they end a line for some tools, control a terminal, or have no UTF-8 form.
_UNSAFE_CHARACTERS = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Field(NamedTuple):
    """A serialized attribute of a class of the data model."""

    key: str
    attribute: str
    # A scalar type, `Span` or a class of the data model. For a list, that of its items.
    value_type: Any
    is_list: bool
    is_nullable: bool
    # A property: it is written, and not read back.
    is_derived: bool
    description: str


@cache
def get_fields(cls: type) -> tuple[Field, ...]:
    """Return the serialized fields of `cls`, a class of the data model."""
    hints = get_type_hints(cls, include_extras=True)
    properties = dict(inspect.getmembers(cls, lambda member: isinstance(member, property)))
    hints |= {name: get_type_hints(each.fget, include_extras=True)["return"] for name, each in properties.items()}
    return tuple(
        Field(marker.key or name, name, *_parse_type(get_args(hint)[0]), name in properties, marker.description)
        for name, hint in hints.items()
        for marker in get_args(hint)
        if isinstance(marker, Serialized)
    )


def _parse_type(hint: Any) -> tuple[Any, bool, bool]:
    hint = get_args(hint)[0] if get_origin(hint) is Lazy else hint
    is_list = get_origin(hint) in (tuple, list)
    hint = get_args(hint)[0] if is_list else hint
    is_nullable = get_origin(hint) is Union and NoneType in get_args(hint)
    return get_args(hint)[0] if is_nullable else hint, is_list, is_nullable


def to_record(instance: Any) -> Record:
    """Convert `instance`, of a class of the data model, to a dictionary that JSON and Arrow can hold."""
    keys, get_values, nested_keys = _get_record_layout(instance.__class__)
    record = dict(zip(keys, get_values(instance), strict=True))
    for key in nested_keys:
        record[key] = list(map(to_record, record[key]))
    return record


@cache
def _get_record_layout(cls: type) -> tuple[list[str], Callable[[Any], Any], list[str]]:
    fields = get_fields(cls)
    nested_keys = [field.key for field in fields if is_dataclass(field.value_type)]
    return [field.key for field in fields], attrgetter(*(field.attribute for field in fields)), nested_keys


def from_record[T](cls: type[T], record: Mapping[str, Any]) -> T:
    """Create an instance of `cls`, a class of the data model, from a `record` of `to_record`.

    A missing key, as in an earlier format, leaves the field's default.

    Raises:
        ValueError: The record lacks a required key, or a value has the wrong type.
    """
    state = msgspec.convert(record, get_state_type(cls))  # type: ignore[arg-type]
    attributes = {}
    for field, value in zip(get_stored_fields(cls), msgspec.structs.astuple(state), strict=True):
        attributes[field.attribute] = create_instances(field.value_type, value) if _has_lazy_fields(field) else value
    return cls(**attributes)


def get_stored_fields(cls: type) -> list[Field]:
    """Return the fields of `cls` that are read back from a record."""
    return [field for field in get_fields(cls) if not field.is_derived]


def create_struct_field(cls: type, field: Field, name: str | None = None) -> tuple[str, Any, Any]:
    """Return the definition of `field`, of `cls`, for `msgspec.defstruct`. `name` replaces its attribute's name."""
    value_type: Any = get_state_type(field.value_type) if _has_lazy_fields(field) else field.value_type
    value_type = value_type | None if field.is_nullable else value_type
    options = msgspec.field(default=getattr(cls, field.attribute, msgspec.NODEFAULT), name=field.key)
    return name or field.attribute, tuple[value_type, ...] if field.is_list else value_type, options


def _has_lazy_fields(field: Field) -> bool:
    return isinstance(field.value_type, type) and issubclass(field.value_type, LazyFields)


@cache
def get_state_type(cls: type) -> Any:
    """Return a struct whose fields are the `__dict__` of `cls`, since msgspec cannot decode a `Lazy` field."""
    fields = []
    for field in get_stored_fields(cls):
        member = inspect.getattr_static(cls, field.attribute, None)
        fields.append(create_struct_field(cls, field, member.attribute if isinstance(member, Lazy) else None))
    return msgspec.defstruct(cls.__name__, fields, kw_only=True, gc=False)


def create_instances[T](cls: type[T], states: Iterable[msgspec.Struct]) -> tuple[T, ...]:
    """Return an instance of `cls` for each of `states`, which are of its `get_state_type`."""
    instances = []
    for state in states:
        # As unpickling does, this skips `__init__`, which would take most of the time to read saved results.
        instances.append(instance := object.__new__(cls))
        object.__setattr__(instance, "__dict__", msgspec.structs.asdict(state))
    return tuple(instances)


def create_decoder(value_type: Any) -> Callable[[bytes | str | msgspec.Raw], Any]:
    """Return a function that decodes JSON as `value_type`, or raises ValueError."""
    decode = msgspec.json.Decoder(value_type).decode

    def decode_json(content: bytes | str | msgspec.Raw) -> Any:
        try:
            return decode(content)
        except msgspec.DecodeError:  # msgspec rejects lone surrogates
            return msgspec.convert(json.loads(content if isinstance(content, str) else bytes(content)), value_type)

    return decode_json


def to_json(content: object) -> str:
    """Serialize `content` as one line of JSON that is valid UTF-8 and holds no control character."""
    try:
        text = msgspec.json.format(msgspec.json.encode(content), indent=0).decode()
    except UnicodeEncodeError, TypeError:  # a lone surrogate, or a subclass of a built-in type
        text = json.dumps(content, ensure_ascii=False)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def replace_surrogates(text: str) -> str:
    """Return `text` with U+FFFD for each lone surrogate, which has no UTF-8 form."""
    return _SURROGATE.sub("\ufffd", text)


def create_json_schema(cls: type) -> dict[str, Any]:
    """Return the JSON Schema (2020-12, as OpenAPI 3.1 uses it) of the records of `cls`."""

    def describe_field(field: Field) -> dict[str, Any]:
        schema: dict[str, Any]
        if field.value_type is Span:
            schema = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
        elif field.value_type in _JSON_TYPES:
            json_type = _JSON_TYPES[field.value_type]
            schema = {"type": [json_type, "null"] if field.is_nullable else json_type}
        else:
            schema = create_json_schema(field.value_type)
        return ({"type": "array", "items": schema} if field.is_list else schema) | {"description": field.description}

    properties = {field.key: describe_field(field) for field in get_fields(cls)}
    return {"title": cls.__name__, "type": "object", "properties": properties, "required": list(properties)}


def create_arrow_fields(cls: type) -> dict[str, DataType]:
    """Return the Arrow type of each key in the records of `cls`."""
    from arro3 import core

    def create_list_type(item_type: DataType) -> DataType:
        return core.DataType.list(core.Field("element", item_type))

    def get_arrow_type(field: Field) -> DataType:
        if field.value_type is Span:
            arrow_type = create_list_type(core.DataType.int64())
        elif field.value_type in _ARROW_TYPES:
            arrow_type = getattr(core.DataType, _ARROW_TYPES[field.value_type])()
        else:
            arrow_type = core.DataType.struct(
                [core.Field(*item) for item in create_arrow_fields(field.value_type).items()]
            )
        return create_list_type(arrow_type) if field.is_list else arrow_type

    return {field.key: get_arrow_type(field) for field in get_fields(cls)}
