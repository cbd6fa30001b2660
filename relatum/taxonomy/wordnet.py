"""WordNet's nouns, found through NLTK and compiled once into a cached taxonomy."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.taxonomy.lexicon import Lexicon, label_key
from relatum.taxonomy.taxonomy import FORMAT_VERSION, Taxonomy

CORPORA = ("brown", "semcor", "bnc", "brown-resnik-add1", "bnc-resnik-add1")
HOW_TO_GET = (
    "Run `relatum fetch wordnet` on the server, or set NLTK_DATA to a folder that holds "
    "corpora/wordnet and corpora/wordnet_ic."
)
_PACKAGES = ("wordnet", "wordnet_ic")
_HYPERNYMS = ("@", "@i")


def wordnet_installed() -> bool:
    """Whether NLTK's data path holds both WordNet and its corpus counts."""
    return all(_read(*wanted, size=1) for wanted in (("wordnet", "noun.exc"), _count_file("brown")))


def load_wordnet() -> Taxonomy:
    """WordNet's nouns, with instances as children, and whichever `CORPORA` are installed."""
    files = {name: _read("wordnet", name) for name in ("data.noun", "index.noun", "noun.exc")}
    if not all(files.values()):
        raise RelatumError(f"WordNet is not installed. {HOW_TO_GET}")
    counts = {corpus: text for corpus in CORPORA if (text := _read(*_count_file(corpus)))}
    digest = hashlib.sha256(repr(list(counts)).encode())
    for content in (*files.values(), *counts.values()):
        digest.update(content)
    cached = _cache_folder() / f"wordnet-{FORMAT_VERSION}-{digest.hexdigest()[:16]}.npz"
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
            f"and wordnet_ic.zip from NLTK's data into {folder / 'corpora'}."
        ) from error
    return folder


def _cache_folder() -> Path:
    data = os.environ.get("RELATUM_DATA_DIR")
    return Path(data).expanduser() / "cache" if data else user_cache_path("relatum")


def _count_file(corpus: str) -> tuple[str, str]:
    return "wordnet_ic", f"ic-{corpus}.dat"


def _read(package: str, name: str, *, size: int = -1) -> bytes:
    """A file of one of NLTK's packages, zipped or not; empty if it is not installed."""
    import nltk.data  # NLTK takes a second to import, and most callers never need it.

    for resource in (f"corpora/{package}/{name}", f"corpora/{package}.zip/{package}/{name}"):
        with suppress(LookupError), nltk.data.find(resource).open() as stream:
            return stream.read(size)
    return b""


def _records(content: bytes) -> list[list[str]]:
    """The fields of each line, without the indented licence or any gloss."""
    lines = content.decode("utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if line and line[0] != " "]


def _compile(files: dict[str, bytes], count_files: dict[str, bytes]) -> Taxonomy:
    """Parse the database files directly: NLTK's reader builds an object for every synset."""
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    synsets = _records(files["data.noun"])
    concept = {int(fields[0]): at for at, fields in enumerate(synsets)}
    edges = []
    for at, fields in enumerate(synsets):
        pointers = fields[5 + 2 * int(fields[3], 16) :]
        edges += [
            (at, concept[int(target)])
            for symbol, target in zip(pointers[::4], pointers[1::4], strict=True)
            if symbol in _HYPERNYMS
        ]
    lexicon = Lexicon.build(
        {
            fields[0]: [concept[int(offset)] for offset in fields[-int(fields[2]) :]]
            for fields in _records(files["index.noun"])
        },
        irregular={
            label_key(form): [label_key(base) for base in bases]
            for form, *bases in _records(files["noun.exc"])
        },
        endings=WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS["n"],
    )
    counts = {corpus: _counts(content, concept) for corpus, content in count_files.items()}
    return Taxonomy.build(len(synsets), edges, lexicon, counts)


def _counts(content: bytes, concept: dict[int, int]) -> Floats:
    counts = np.zeros(len(concept))
    for key, count, *_ in _records(content)[1:]:
        if key.endswith("n"):
            if (offset := int(key[:-1])) not in concept:
                raise RelatumError("The counts in wordnet_ic belong to another version of WordNet.")
            counts[concept[offset]] = float(count)
    return counts
