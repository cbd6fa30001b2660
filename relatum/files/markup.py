"""XML as a stream of records. Nothing is fetched, and entities cannot multiply."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

from relatum.errors import InputError
from relatum.files.input_file import InputFile, Progress, unpacked

MAX_NESTING = 200
_TOO_DEEP = f"the XML is more than {MAX_NESTING} levels deep."
_LONGEST_RECORD = 4_000_000
_MAX_ENTITY = 1000
_BLOCK = 1 << 18
_XML_START = re.compile(rb"\s*<(\?xml|!DOCTYPE|!--|[A-Za-z_][\w.-]*(:[\w.-]+)?\s|[\w.-]+>\s*<\w)")


def starts_as_xml(file: InputFile) -> bool:
    with unpacked(file) as (stream, _):
        start = stream.read(4096)
    # Dropping marks and zero bytes turns the start of UTF-16 into ASCII.
    return bool(_XML_START.match(start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")))


def root_element(file: InputFile) -> str:
    return root_element_of(file)[0]


def root_element_of(file: InputFile) -> tuple[str, dict[str, str]]:
    """The outermost element's name and attributes. What stands before it is checked on the way."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or len(value) > _MAX_ENTITY or re.search(r"&(?!#)", value):
            cause = "an XML entity is long, or refers to another or to a file. Write it out."
            raise InputError(file.name, cause, line=parser.CurrentLineNumber, code="xml_entity")

    parser.EntityDeclHandler = check_entity
    parser.StartElementHandler = lambda name, attributes: found.append((name, attributes))
    with _parsing(file) as (stream, _):
        for _ in range(_LONGEST_RECORD // _BLOCK):
            parser.Parse(block := stream.read(_BLOCK), not block)
            if found:
                return found[0][0].rpartition(":")[2], found[0][1]
    raise InputError(
        file.name,
        f"the XML has no element in its first {_LONGEST_RECORD:,} bytes.",
        code="no_xml_element",
    )


def records(
    file: InputFile, progress: Progress | None = None, *, depth: int = 1
) -> Iterator[ElementTree.Element]:
    """Yield each element at that `depth` below the outermost, whole, and then forget it."""
    root_element(file)
    open_elements: list[ElementTree.Element] = []
    with _parsing(file) as (stream, share_read):
        count = 0
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            if event == "start":
                open_elements.append(element)
                if len(open_elements) > MAX_NESTING:
                    raise InputError(file.name, _TOO_DEEP, code="nested_too_deeply")
                continue
            open_elements.pop()
            if len(open_elements) == depth:
                yield element
                open_elements[-1].clear()
                count += 1
                if progress and count % 5000 == 0:
                    progress(share_read())


def flat_records(
    file: InputFile, progress: Progress | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each child of the outermost element, with its line, as its attributes and inner texts.

    Texts that share a name become a list.
    """
    if root_element(file).lower() == "html":
        raise InputError(
            file.name, "this is a web page. Download the data file itself.", code="web_page"
        )
    parser, names, texts = expat.ParserCreate(), list[str](), list[str]()
    found: list[tuple[int, dict[str, Any]]] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        names.append(name)
        texts.clear()
        if len(names) > MAX_NESTING:
            raise InputError(
                file.name, _TOO_DEEP, line=parser.CurrentLineNumber, code="nested_too_deeply"
            )
        if len(names) == 2:
            found.append((parser.CurrentLineNumber, attributes))

    def end(name: str) -> None:
        if len(names) > 2 and (text := "".join(texts).strip()):
            record, key = found[-1][1], names[2]
            before = record.get(key)
            earlier = before if isinstance(before, list) else [before]
            record[key] = (
                text if before is None and len(names) == 3 else [*filter(None, earlier), text]
            )
        names.pop()
        texts.clear()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = texts.append, True
    with _parsing(file) as (stream, share_read):
        waited, block = 0, b"start"
        while block:
            parser.Parse(block := stream.read(_BLOCK), not block)
            whole = found[: len(found) - (len(names) > 1)]
            del found[: len(whole)]
            if (waited := 0 if whole else waited + len(block)) > _LONGEST_RECORD:
                cause = f"a row of the XML is longer than {_LONGEST_RECORD:,} bytes."
                raise InputError(
                    file.name, cause, line=parser.CurrentLineNumber, code="row_too_long"
                )
            yield from whole
            if progress:
                progress(share_read())


def local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


@contextmanager
def _parsing(file: InputFile) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    with unpacked(file) as opened:
        try:
            yield opened
        except (expat.ExpatError, ElementTree.ParseError) as error:
            line = error.position[0] if isinstance(error, SyntaxError) else error.lineno
            cause = f"the XML is not well formed: {expat.ErrorString(error.code)}."
            raise InputError(file.name, cause, line=line, code="bad_xml") from error
        except (LookupError, ValueError) as error:
            raise InputError(
                file.name, "the XML's encoding is not read. Use UTF-8.", code="xml_encoding"
            ) from error
