"""WordNet's nouns, found on NLTK's data path and compiled once into a cached taxonomy."""

import hashlib
import os
import sys
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from relatum.errors import RelatumError
from relatum.files.cache import cache_folder
from relatum.files.input_file import InputFile
from relatum.sources.taxonomy.lexicon import Lexicon
from relatum.sources.taxonomy.outline import Outline
from relatum.sources.taxonomy.taxonomy import FORMAT_VERSION, Taxonomy
from relatum.words import label_key

ADD_ONE_COUNTS = "brown-resnik-add1"
CORPORA = ("brown", "semcor", "bnc", ADD_ONE_COUNTS, "bnc-resnik-add1")
HOW_TO_GET = (
    "Run `relatum fetch wordnet` on the server, or set NLTK_DATA to a folder that holds "
    "corpora/wordnet and corpora/wordnet_ic."
)
_PACKAGES = ("wordnet", "wordnet_ic")
_HYPERNYMS = ("@", "@i")
_NOUN_FILES = ("data.noun", "index.noun", "noun.exc")
Resource = Path | zipfile.Path


def wordnet_installed() -> bool:
    """Whether NLTK's data path holds both WordNet and its corpus counts."""
    return bool(_find("wordnet", "noun.exc") and _find("wordnet_ic", "ic-brown.dat"))


def load_wordnet() -> Taxonomy:
    """Load WordNet's nouns, with instances as children, and any installed counts from corpora.

    Returns:
        The taxonomy. It is compiled once, and then read from a cache.

    Raises:
        RelatumError: If WordNet is not installed. `relatum fetch wordnet` gets it.

    Examples:
        >>> relatum.load_wordnet().knows("dog")
        True
    """
    files = {name: found for name in _NOUN_FILES if (found := _find("wordnet", name))}
    if len(files) < len(_NOUN_FILES):
        raise RelatumError(f"WordNet is not installed. {HOW_TO_GET}", code="no_wordnet")
    counts = {c: found for c in CORPORA if (found := _find("wordnet_ic", f"ic-{c}.dat"))}
    stamps = {name: _stamp(found) for name, found in (files | counts).items()}
    digest = hashlib.sha256(repr(stamps).encode()).hexdigest()
    cached = cache_folder() / f"wordnet-{FORMAT_VERSION}-{digest[:16]}.npz"
    with suppress(OSError, RelatumError):
        return Taxonomy.load(cached)
    taxonomy = _compile(files, counts)
    with suppress(OSError):  # Without a cache, the next call only takes longer.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cached.parent, delete=False) as partial:
            taxonomy.save(partial)
        Path(partial.name).replace(cached)
    return taxonomy


def fetch_wordnet() -> Path:
    """Download WordNet and its counts with NLTK's downloader, and return where they went."""
    from nltk.downloader import Downloader

    downloader = Downloader()
    chosen = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0]
    folder = Path(chosen or Path.home() / "nltk_data").expanduser()
    try:
        for package in _PACKAGES:
            downloader.download(package, download_dir=str(folder), quiet=True, raise_on_error=True)
    except (OSError, ValueError) as error:
        raise RelatumError(
            f"WordNet could not be downloaded ({error}). Without a connection, copy wordnet.zip "
            f"and wordnet_ic.zip from NLTK's data into {folder / 'corpora'}.",
            code="download_failed",
        ) from error
    return folder


def data_folders() -> list[str]:
    """NLTK's data path. NLTK takes a second to import, so its defaults are repeated here."""
    if loaded := sys.modules.get("nltk.data"):
        return list(loaded.path)
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    prefixes = [sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"]
    prefixes += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    usual = (f"{prefix}/nltk_data" for prefix in ("~", *prefixes))
    return [os.path.expanduser(folder) for folder in (*named, *usual)]  # noqa: PTH111


def _find(package: str, name: str) -> Resource | None:
    """A file of one of NLTK's packages, zipped or not."""
    for folder in data_folders():
        corpora = Path(folder, "corpora")
        with suppress(OSError, zipfile.BadZipFile):
            if (plain := corpora / package / name).exists():
                return plain
            if (packed := zipfile.Path(corpora / f"{package}.zip", f"{package}/{name}")).exists():
                return packed
    return None


def _stamp(file: Resource) -> tuple[int, int]:
    """What changes when a file does, found without reading it."""
    if isinstance(file, Path):
        return file.stat().st_size, file.stat().st_mtime_ns
    member = file.root.getinfo(file.at)
    return member.file_size, member.CRC


def _records(file: Resource) -> list[tuple[list[str], str]]:
    """The fields and the gloss of each line, without the indented licence."""
    lines = file.read_text(encoding="utf-8").splitlines()
    parts = (line.partition("|") for line in lines if line and line[0] != " ")
    return [(fields.split(), gloss.strip()) for fields, _, gloss in parts]


def _compile(files: dict[str, Resource], count_files: dict[str, Resource]) -> Taxonomy:
    """Parse the database files directly: NLTK's reader builds an object for every synset."""
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    from relatum.sources.taxonomy.counts import read_counts

    outline, synsets = Outline("WordNet", "WordNet"), _records(files["data.noun"])
    for fields, gloss in synsets:
        concept = outline.concept(fields[0])
        concept.id, concept.gloss = f"{int(fields[0])}n", gloss
        concept.name = fields[4].replace("_", " ")
    for fields, _ in synsets:
        pointers = fields[5 + 2 * int(fields[3], 16) :]
        for symbol, target in zip(pointers[::4], pointers[1::4], strict=True):
            if symbol in _HYPERNYMS:
                outline.link(fields[0], target)
    number = {offset: at for at, offset in enumerate(outline.concepts)}
    lexicon = Lexicon.build(
        {
            label_key(fields[0]): [number[offset] for offset in fields[-int(fields[2]) :]]
            for fields, _ in _records(files["index.noun"])
        },
        irregular={
            label_key(form): [label_key(base) for base in bases]
            for (form, *bases), _ in _records(files["noun.exc"])
        },
        endings=WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS["n"],
    )
    taxonomy = outline.build(lexicon)
    counted = {
        corpus: read_counts(InputFile.from_bytes(file.name, file.read_bytes()))
        for corpus, file in count_files.items()
    }
    return replace(taxonomy, counts={c: n.concept_counts(taxonomy) for c, n in counted.items()})
