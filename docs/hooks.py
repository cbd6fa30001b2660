"""The parts of the manual's site that come from elsewhere: the front page and the reference."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import relatum

_README = Path(__file__).parent.parent / "README.md"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """The front page is the README, without its last paragraph, whose links leave the manual."""
    text = _README.read_text(encoding="utf-8").rpartition("\n\n")[0]
    files.append(File.generated(config, "index.md", content=text.replace("](docs/", "](")))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    names = sorted(set(relatum.__all__) - {"__version__"}, key=str.lower)
    entries = (f"::: {getattr(relatum, name).__module__}.{name}" for name in names)
    return markdown.replace("<!-- every public name -->", "\n\n".join(entries))
