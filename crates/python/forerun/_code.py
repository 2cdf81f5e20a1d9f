"""What a user's function is made of, so that its rows are not reused after an edit."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import pickle
import uuid
from types import BuiltinMethodType, CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

METHODS = (FunctionType, staticmethod, classmethod, property)


def code_of(function: object) -> str:
    """A text that changes with the code of a function or object, and with the values that it holds.

    It follows decorators, but no global names.
    """
    return repr(_described(function, {}))


def _described(value: Any, seen: dict[int, object]) -> object:
    """Each is described once, since functions may hold each other. `seen` keeps them alive, so that no id repeats."""
    if id(value) in seen:
        return list(seen).index(id(value))
    seen[id(value)] = value
    return [_described(part, seen) if _is_code(part) else _content(part) for part in _parts(value)]


def _content(value: object) -> str:
    """Large arrays and frames print only their ends, so their bytes count too."""
    if isinstance(value, ModuleType):
        return repr(value)
    try:
        return repr(value) + hashlib.sha256(pickle.dumps(value)).hexdigest()
    except Exception:
        # An object may raise anything here. What cannot be compared is never the same.
        return uuid.uuid4().hex


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, (CodeType, *METHODS))


def _parts(value: Any) -> list[object]:
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, *value.co_consts]
    if isinstance(value, FunctionType):
        parts = [value.__code__, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        for cell in value.__closure__ or ():
            # A variable that has no value yet has an empty cell.
            with contextlib.suppress(ValueError):
                parts.append(cell.cell_contents)
        return parts
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords, *value.keywords.values()]
    if isinstance(value, MethodType):
        return [value.__func__, *_parts(value.__self__)]
    if isinstance(value, (staticmethod, classmethod)):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, BuiltinMethodType):
        return [value.__name__, value.__self__]
    if isinstance(value, type):
        members = _members(value)
        methods = [member for _, member in members if isinstance(member, METHODS)]
        return methods + [member for name, member in members if _is_class_data(name, member)]
    slots = [name for name, member in _members(type(value)) if isinstance(member, MemberDescriptorType)]
    attributes = [getattr(value, name, None) for name in ["__name__", *slots]]
    return [type(value), *attributes, *getattr(value, "__dict__", {}).values()]


def _members(kind: type) -> list[tuple[str, object]]:
    return [member for each in kind.__mro__ for member in vars(each).items()]


def _is_class_data(name: str, member: object) -> bool:
    """Python's own bookkeeping is left out, and so is what stands for an instance's attribute."""
    return not name.startswith(("__", "_abc_")) and not hasattr(member, "__get__")
