"""Phrase vectors from a pretrained ONNX model. The model is downloaded once, and runs on this machine."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from runpy import run_path
from typing import Any

import numpy as np

from textmine.errors import InputError
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import log, track

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"

_TOKENIZER = "tokenizer.json"
# Full precision: with quantised weights, a phrase's vector depends on the other phrases in its batch.
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_NUMBER_TYPES = {1: "<f4", 2: "u1", 3: "i1", 10: "<f2"}  # by their codes in ONNX
_POOLED = "sentence_embedding"
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(@[\w./-]+)?")
_HUB_PATIENCE_SECONDS = 5
_MAX_PIECES = 128
_BATCH_PIECES = 512
_REMEDY = (
    "Give a Hugging Face name, or a folder, that has tokenizer.json and model.onnx; or set encoder to auto or none."
)


@dataclass(frozen=True)
class _Model:
    name: str
    tokenizer: Path
    weights: Path


class Encoder:
    """Turns words and short phrases into unit vectors. `name` gives the model and revision."""

    def __init__(self, model: _Model, workers: int | None, table_only: bool) -> None:
        from tokenizers import Tokenizer, Truncation

        self.name = model.name
        self._weights = model.weights
        self._workers = workers
        with _blaming(model.tokenizer):
            tokenizer = Tokenizer.from_file(str(model.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_PIECES)
            self._tokenizer = tokenizer.compile()
            self._trial = np.array([self._tokenizer.encode("a test").ids], np.int64)
        _ = self.piece_table if table_only else self.dimensions  # a broken model must fail here

    @cached_property
    def _session(self) -> Any:
        _decline_telemetry()
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1  # threads share out whole batches, so their number cannot change a sum
        settings.log_severity_level = 4
        return onnxruntime.InferenceSession(self._weights, settings, providers=["CPUExecutionProvider"])

    @cached_property
    def dimensions(self) -> int:
        return int(self._run(self._trial).shape[1])

    @cached_property
    def piece_table(self) -> np.ndarray:
        """The vectors that the model starts from: the longest table in which it looks something up."""
        # The schema is all that is needed of onnx, and importing the package takes most of a second.
        schema = run_path(str(metadata.distribution("onnx").locate_file("onnx/onnx_ml_pb2.py")))
        with _blaming(self._weights):
            graph = schema["ModelProto"].FromString(self._weights.read_bytes()).graph
            looked_up = {node.input[0] for node in graph.node if node.op_type == "Gather"}
            tables = [tensor for tensor in graph.initializer if tensor.name in looked_up and len(tensor.dims) == 2]
            longest = max(tables, key=lambda tensor: tensor.dims[0], default=None)
            if longest is None or longest.data_type not in _NUMBER_TYPES or not longest.HasField("raw_data"):
                raise ValueError("it holds no table of word pieces")
            return np.frombuffer(longest.raw_data, _NUMBER_TYPES[longest.data_type]).reshape(longest.dims)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row of length 1 for each text. A row does not depend on the other texts."""
        pieces = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        batches = _equal_length_batches(np.array([len(ids) for ids in pieces], np.int64))
        vectors = np.zeros((len(pieces), self.dimensions), np.float32)
        inputs = (np.array([pieces[row] for row in rows], np.int64) for rows in batches)
        outputs = track(map_threads(self._run, inputs, self._workers), "Encoding", len(batches))
        try:
            for rows, output in zip(batches, outputs, strict=True):
                vectors[rows] = output
        except InputError as error:
            raise InputError(f"The encoder failed: {error}. {_REMEDY}") from error
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.divide(vectors, lengths, out=vectors, where=lengths > 0)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of the pieces into which the model cuts each text, without its marks for start and end."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts), add_special_tokens=False)]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        with _blaming(self._weights):
            outputs = self._session.run(None, {slot.name: offered[slot.name] for slot in self._session.get_inputs()})
            names = [slot.name for slot in self._session.get_outputs()]
            vectors = outputs[names.index(_POOLED)] if _POOLED in names else outputs[0].mean(axis=1)
            if vectors.ndim != 2 or not np.isfinite(vectors).all():
                raise ValueError("its output is no vector, or is not finite")
        return vectors


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # neither library has a narrower base class
        raise InputError(f"{path} does not work as a text encoder ({_gist(error)})") from error


def load_encoder(
    choice: str, language: str | None, workers: int | None = None, *, table_only: bool = False
) -> Encoder | None:
    """The encoder that the option `encoder` asks for, or None. Only a model that the user named can raise.

    A caller that needs `piece_table` alone saves the time to start the model.
    """
    try:
        model = _locate(choice, language)
        return Encoder(model, workers, table_only) if model else None
    except InputError as error:
        if choice != "auto":
            raise InputError(f"Cannot load the encoder '{choice}': {error}. {_REMEDY}") from error
        log.warning("Ranking on corpus evidence alone, without the encoder: %s.", error)
        return None


def encoder_in_use(choice: str, language: str | None) -> str:
    """The name of the encoder that `load_encoder` would find now, or "none". It may download, but loads nothing."""
    try:
        model = _locate(choice, language)
    except InputError:
        return "none"
    return model.name if model else "none"


def _equal_length_batches(lengths: np.ndarray) -> list[np.ndarray]:
    """Row numbers, in batches that need no padding."""
    batches = []
    for length in np.unique(lengths[lengths > 0]):
        rows = np.flatnonzero(lengths == length)
        size = _BATCH_PIECES // length
        batches += np.split(rows, range(size, len(rows), size))
    return batches


def _locate(choice: str, language: str | None) -> _Model | None:
    if choice == "none":
        return None
    if choice == "auto":
        return _from_hub(DEFAULT_MODEL) if language == "en" else None
    folder = Path(os.path.expanduser(choice))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if folder.is_dir():
        return _from_folder(folder)
    if folder.exists() or not _HUB_NAME.fullmatch(choice) or folder.parent.is_dir():
        raise InputError("there is no such folder")  # a mistyped path must not be sent to the hub
    return _from_hub(choice)


def _from_folder(folder: Path) -> _Model:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), folder / _WEIGHTS[-1])
    digest = hashlib.sha256()
    for path in (folder / _TOKENIZER, weights):
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"cannot read {path} ({error.strerror})") from error
    return _Model(f"{folder.resolve().name}@{digest.hexdigest()[:12]}", folder / _TOKENIZER, weights)


def _from_hub(name: str) -> _Model:
    _decline_telemetry()
    from huggingface_hub import try_to_load_from_cache

    repository, _, revision = name.partition("@")
    revision = revision or "main"
    try:
        cached = [try_to_load_from_cache(repository, file, revision=revision) for file in (_TOKENIZER, *_WEIGHTS)]
        found = [Path(path) for path in cached if isinstance(path, str)]
        is_whole = len(found) > 1 and found[0].name == _TOKENIZER
        tokenizer, weights = found[:2] if is_whole else _download(repository, revision)
    except Exception as error:  # the client raises those of its HTTP library, which differs between its versions
        raise InputError(f"{repository} could not be downloaded ({_gist(error)})") from error
    return _Model(f"{repository}@{tokenizer.parent.name[:12]}", tokenizer, weights)


def _download(repository: str, revision: str) -> list[Path]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    # A download retries for minutes. This one request finds out in seconds whether the hub answers.
    get_hf_file_metadata(hf_hub_url(repository, _TOKENIZER, revision=revision), timeout=_HUB_PATIENCE_SECONDS)
    log.info("Downloading the encoder %s. This happens once.", repository)
    tokenizer = hf_hub_download(repository, _TOKENIZER, revision=revision)
    try:
        weights = hf_hub_download(repository, _WEIGHTS[0], revision=revision)
    except EntryNotFoundError:
        weights = hf_hub_download(repository, _WEIGHTS[1], revision=revision)
    return [Path(tokenizer), Path(weights)]


def _decline_telemetry() -> None:
    """Both libraries report their use unless these are set before they are imported."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
