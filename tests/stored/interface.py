"""The public commands, library names and API, as one fact a line.

python -m tests.stored.interface     adds new facts to interface.txt; it never removes one
"""

import argparse
import dataclasses
import inspect
import os
import re
from pathlib import Path

import django

import relatum
from relatum.measures.registry import MEASURE_KINDS
from relatum_site.cli import COMMANDS, parser_for

FILE = Path(__file__).with_suffix(".txt")


def current_facts():
    from drf_spectacular.generators import SchemaGenerator  # It needs the settings.

    facts = {f"measure {name}" for name in MEASURE_KINDS}
    facts |= {f"measure {k.name} {o.name}" for k in MEASURE_KINDS.values() for o in k.options}
    for name in COMMANDS.keys() - {"test"}:
        facts.update(_command(f"command {name}", parser_for(name)))
    for name in relatum.__all__:
        facts.update(_named(f"library {name}", getattr(relatum, name)))
    facts.update(_api(SchemaGenerator().get_schema(public=True)))
    return facts


def _command(name, parser):
    needed = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for sub, inner in action.choices.items():
                yield from _command(f"{name} {sub}", inner)
        elif action.help != argparse.SUPPRESS and action.dest != "help":
            flags = action.option_strings or [f"<{action.dest}>"]
            needed += flags[:1] * action.required
            values = "none" if action.nargs == 0 else action.nargs or "one"
            yield from (f"{name} {flag} takes {values}" for flag in flags)
            yield from (f"{name} {flags[0]} may be {choice}" for choice in action.choices or ())
    yield f"{name} needs {' '.join(needed) or 'nothing'}"


def _named(name, thing):
    yield name
    if inspect.isclass(thing):
        members = {n: member for n, member in vars(thing).items() if not n.startswith("_")}
        for member in members:
            is_function = inspect.isroutine(getattr(thing, member))
            yield from _named(f"{name}.{member}", getattr(thing, member) if is_function else None)
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        yield from (f"{name}.{field.name}" for field in fields if not field.name.startswith("_"))
        if issubclass(thing, Exception) or getattr(thing, "_is_protocol", False):
            return
    if callable(thing):
        given = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        public = [p for p in given if not p.name.startswith("_")]
        for at, one in enumerate(public, 1):
            place = f" as number {at}" if one.kind == one.POSITIONAL_OR_KEYWORD else ""
            yield f"{name} takes {one.name}{place}"
        needed = [p.name for p in public if p.default is p.empty and p.kind != p.VAR_KEYWORD]
        yield f"{name} needs {' '.join(needed) or 'nothing'}"


def _api(schema):
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            name = f"route {method.upper()} {path}"
            queried = [one for one in operation.get("parameters", ()) if one["in"] == "query"]
            yield from (f"{name} ?{one['name']}{'!' * one.get('required', 0)}" for one in queried)
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{name} takes {_type(body['schema'])} as {kind.rpartition('/')[2]}"
            for status, answer in operation["responses"].items():
                kinds = [_type(body["schema"]) for body in answer.get("content", {}).values()]
                yield f"{name} gives {status} {' '.join(kinds)}".strip()
    for name, shape in schema["components"]["schemas"].items():
        yield from (f"shape {name} may be {value!r}" for value in shape.get("enum", ()))
        for field, inner in shape.get("properties", {}).items():
            yield f"shape {name}.{field} is {_type(inner)}"
        if name.endswith("Request"):
            yield f"shape {name} needs {' '.join(shape.get('required', ())) or 'nothing'}"


def _type(shape):
    if "$ref" in shape:
        return shape["$ref"].rpartition("/")[2]
    if options := shape.get("allOf") or shape.get("oneOf"):
        return "|".join(map(_type, options))
    return f"[{_type(shape['items'])}]" if "items" in shape else shape.get("type", "any")


def broken_facts(recorded, current):
    """Those that no longer hold. A request may need fewer fields, and take more types."""
    needs, types = _of_requests(current, " needs "), _of_requests(current, " is ")

    def is_widened(fact):
        for name, (_, then) in _of_requests([fact], " needs ").items():
            return name in needs and needs[name][1] <= then
        for name, (depth, then) in _of_requests([fact], " is ").items():
            return name in types and types[name][0] == depth and types[name][1] >= then
        return False

    return sorted(fact for fact in recorded - current if not is_widened(fact))


def _of_requests(facts, verb):
    """For each request or field: how deep in lists it is, and the names that follow the verb."""
    found = (re.fullmatch(rf"(shape \w+Request(?:\.\w+)?){verb}(.*)", fact) for fact in facts)
    return {
        one[1]: (one[2].count("["), set(re.findall(r"\w+", one[2])) - {"nothing"})
        for one in found
        if one
    }


def recorded_facts():
    return set(FILE.read_text().splitlines())


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    FILE.write_text("".join(f"{fact}\n" for fact in sorted(recorded_facts() | current_facts())))
