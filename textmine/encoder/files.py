"""Where an encoder's files are: in a folder, or in the cache of the Hugging Face hub, which is filled once."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from textmine.encoder.onnx_file import data_files
from textmine.errors import InputError
from textmine.languages import language_of
from textmine.runtime.progress import log

_TOKENIZER = "tokenizer.json"
# Full precision: with quantised weights, a phrase's vector depends on the other phrases in its batch.
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"  # as sentence-transformers writes it
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(@[\w./-]+)?")


@dataclass(frozen=True)
class ModelFiles:
    name: str  # with its revision
    tokenizer: Path
    weights: Path
    pooling: Path | None


def locate(choice: str, language: str | None) -> ModelFiles | None:
    """The files that the option `encoder` stands for."""
    if choice == "none":
        return None
    if choice == "auto":
        usual = language_of(language).encoder if language else None
        return _from_hub(usual, is_mean_pooled=True) if usual else None
    folder = Path(os.path.expanduser(choice))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if folder.is_dir():
        return _from_folder(folder)
    if folder.exists() or not _HUB_NAME.fullmatch(choice) or folder.parent.is_dir():
        raise InputError("there is no such folder")  # a mistyped path must not be sent to the hub
    return _from_hub(choice)


@contextmanager
def blaming(subject: Path | str, fault: str = "does not work as a text encoder") -> Iterator[None]:
    """The libraries for tokens, models and HTTP have no narrower base class than Exception."""
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:
        gist = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(f"{subject} {fault} ({gist})") from error


def _needed(find: Callable[[str], Path | None]) -> list[Path]:
    """The tokenizer, the model, and any files of weights that the model names."""

    def required(name: str) -> Path:
        if path := find(name):
            return path
        raise InputError(f"it has no {name}")

    tokenizer, name = required(_TOKENIZER), next(filter(find, _WEIGHTS), _WEIGHTS[-1])
    with blaming(weights := required(name)):
        beside = data_files(weights)
    return [tokenizer, weights, *(required(str(PurePosixPath(name).with_name(other))) for other in beside)]


def _from_folder(folder: Path) -> ModelFiles:
    def find(name: str) -> Path | None:
        return folder / name if (folder / name).is_file() else None

    paths, pooling, digest = _needed(find), find(_POOLING), hashlib.sha256()
    for path in filter(None, [*paths, pooling]):
        with blaming(path, "cannot be read"), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return ModelFiles(f"{folder.resolve().name}@{digest.hexdigest()[:12]}", paths[0], paths[1], pooling)


def _from_hub(name: str, is_mean_pooled: bool = False) -> ModelFiles:
    import huggingface_hub as hub

    repository, _, revision = name.partition("@")
    revision, is_reached = revision or "main", False

    def find(file: str) -> Path | None:
        nonlocal is_reached
        with blaming(repository, "could not be downloaded"):
            if (cached := hub.try_to_load_from_cache(repository, file, revision=revision)) is not None:
                return Path(cached) if isinstance(cached, str) else None  # the cache also records what is absent
            from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

            headers = {"user-agent": "textmine"}  # the client's own would describe this machine's software
            if not is_reached:  # a download retries for minutes; one request finds out whether the hub answers
                url = hub.hf_hub_url(repository, _TOKENIZER, revision=revision)
                hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT, headers=headers)
                log.info("Downloading the encoder %s. This happens once.", repository)
                is_reached = True
            try:
                return Path(hub.hf_hub_download(repository, file, revision=revision, headers=headers))
            except LocalEntryNotFoundError:
                raise
            except EntryNotFoundError:
                return None

    tokenizer, weights, *_ = _needed(find)
    pooling = None if is_mean_pooled else find(_POOLING)
    return ModelFiles(f"{repository}@{tokenizer.parent.name[:12]}", tokenizer, weights, pooling)
