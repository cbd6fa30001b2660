"""Finding a model's files: a folder, or a download from the Hugging Face hub that is kept."""

import io
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from tqdm import tqdm

from relatum.errors import RelatumError, quoted
from relatum.files.cache import cache_folder
from relatum.sources.models.folder import ONNX_FILES, ModelFolder
from relatum.sources.models.replies import reply_key

Progress = Callable[[float, str], None]
# Settings, vocabularies and weights. Neither code nor pickles are ever fetched.
_WITH_ONNX = ("*.json", "*_Dense/*.safetensors", *(f"{name}*" for name in ONNX_FILES))
_WITHOUT_ONNX = ("*.json", "*.txt", "*.model", "*.safetensors")


def require_pytorch() -> None:
    """Refuse a model without ONNX files, unless the extra that runs it is installed."""
    if not find_spec("sentence_transformers"):
        raise RelatumError(
            "It has no ONNX file (model.onnx or onnx/model.onnx), so it needs PyTorch. Choose a "
            'model that has one, or run this in the checkout: pip install ".[models]"',
            code="missing_extra",
        )


def find_model(
    name: str, progress: Progress = lambda share, step: None, *, onnx: bool = True
) -> ModelFolder:
    """The folder `name`, or the hub's model of that name. Once it is here, the hub is not asked.

    `progress` is called during a download, with the share that is done and a line about it.
    Without `onnx`, the weights for PyTorch are fetched even if there is an ONNX file.
    """
    if Path(name).is_dir():
        return ModelFolder(Path(name))
    # Other programs share the hub's cache, and may leave part of a model. A link marks a whole one.
    link = cache_folder() / "models" / reply_key(name, onnx)
    try:
        if not link.exists():
            folder = _download(name, progress, onnx=onnx)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            with suppress(FileExistsError):
                link.symlink_to(folder)
        return ModelFolder(link.resolve())
    except HFValidationError as error:
        cause = f"{quoted(name)} is neither a folder nor the name of a model on the hub."
        raise RelatumError(cause, code="unknown_model") from error
    except (OSError, httpx2.HTTPError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            cause = f"{quoted(name)} is no folder, and the hub has no open model of that name."
            raise RelatumError(cause, code="unknown_model") from error
        is_disk = isinstance(error, OSError) and error.strerror
        cause = f"It could not be downloaded. {is_disk or 'The hub cannot be reached'}."
        raise RelatumError(cause, code="download_failed") from error


def _download(name: str, progress: Progress, *, onnx: bool) -> Path:
    if "/" not in name:  # As in sentence-transformers, a bare name may be one of its own.
        with suppress(OSError, httpx2.HTTPError):
            return _download(f"sentence-transformers/{name}", progress, onnx=onnx)
    try:
        found = hub.model_info(name)
    except (OfflineModeIsEnabled, httpx2.TransportError):  # It may have been copied here by hand.
        return Path(hub.hf_hub_download(name, "config.json", local_files_only=True)).parent
    files = [file.rfilename for file in found.siblings or ()]
    if not (has_onnx := onnx and any(file in files for file in ONNX_FILES)):
        require_pytorch()
    patterns = _WITH_ONNX if has_onnx else _WITHOUT_ONNX
    wanted = [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]
    if not has_onnx and not any(file.endswith(".safetensors") for file in wanted):
        raise RelatumError("It has neither ONNX nor safetensors weights.", code="no_weights")
    sizes = {file: hub.hf_hub_download(name, file, dry_run=True).file_size or 0 for file in wanted}
    total, done = max(sum(sizes.values()), 1), 0

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            so_far = min(done + self.n, total)
            progress(so_far / total, f"Downloading {total / 1e6:,.0f} MB")

    for file in wanted:
        path = Path(hub.hf_hub_download(name, file, tqdm_class=Reporter))
        done += sizes[file]
    return path.parents[file.count("/")]
