"""Phrase vectors from a pretrained ONNX model, which runs on this machine."""

import json
import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from textmine.encoder.files import ModelFiles, blaming, locate
from textmine.encoder.onnx_file import lookup_table
from textmine.errors import InputError, option
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import log, track

_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_POOLED = "sentence_embedding"
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}
_MAX_PIECES = 128
_BATCH_PIECES = 512
_REMEDY = (
    "Give a Hugging Face name, or a folder, that has tokenizer.json and model.onnx; "
    f"or set {option('encoder')} to auto or none."
)


class Encoder:
    """Turns words and short phrases into unit vectors. `name` gives the model and revision."""

    def __init__(self, files: ModelFiles, workers: int | None) -> None:
        from tokenizers import Tokenizer, Truncation

        self.name, self._weights, self._workers = files.name, files.weights, workers
        self._pooling = _read_pooling(files.pooling) if files.pooling else "mean"
        with blaming(files.tokenizer):
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_PIECES)
            self._tokenizer = tokenizer.compile()
            self._trial = np.array([self._tokenizer.encode("a test").ids], np.int64)

    @cached_property
    def _session(self) -> Any:
        onnxruntime = _runtime()
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1  # threads share out whole batches, so their number cannot change a sum
        settings.log_severity_level = 4
        return onnxruntime.InferenceSession(self._weights, settings, providers=["CPUExecutionProvider"])

    @cached_property
    def dimensions(self) -> int:
        return int(self._run(self._trial).shape[1])

    @property
    def pools_itself(self) -> bool:
        return any(slot.name == _POOLED for slot in self._session.get_outputs())

    @cached_property
    def piece_table(self) -> np.ndarray:
        """The vectors that the model starts from, with a row for each word piece."""
        with blaming(self._weights):
            return lookup_table(self._weights)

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
            raise InputError(f"The encoder failed: {error.message}. {_REMEDY}") from error
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.divide(vectors, lengths, out=vectors, where=lengths > 0)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of the pieces into which the model cuts each text, without its marks for start and end."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts), add_special_tokens=False)]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        with blaming(self._weights):
            inputs = {slot.name: offered[slot.name] for slot in self._session.get_inputs()}
            output = self._session.run([_POOLED] if self.pools_itself else None, inputs)[0]
            vectors = output if self.pools_itself else _POOLINGS[self._pooling](output)
            if vectors.ndim != 2 or not np.isfinite(vectors).all():
                raise ValueError("its output is no vector, or is not finite")
        return vectors


def load_encoder(choice: str, language: str | None, workers: int | None = None) -> Encoder | None:
    """The encoder that the option `encoder` asks for, or None. Only a model that the user named can raise."""
    try:
        if (files := locate(choice, language)) is None:
            return None
        encoder = Encoder(files, workers)
        _ = encoder.piece_table if choice == "auto" else encoder.dimensions  # a broken model must fail here
    except InputError as error:
        if choice != "auto":
            raise InputError(f"Cannot load the encoder '{choice}': {error.message}. {_REMEDY}") from error
        log.warning("Ranking on corpus evidence alone, without the encoder: %s.", error.message)
        return None
    if choice != "auto" and not files.pooling and not encoder.pools_itself:
        log.info("The encoder '%s' has no 1_Pooling/config.json, so a phrase is the mean of its pieces.", choice)
    return encoder


def encoder_in_use(choice: str, language: str | None) -> str:
    """The name of the encoder that `load_encoder` would find now, or "none". It may download, but loads nothing."""
    try:
        files = locate(choice, language)
    except InputError:
        return "none"
    return files.name if files else "none"


@cache
def _runtime() -> Any:
    """ONNX Runtime. It reports to its makers as it starts, unless this variable is set at that moment."""
    was_set = _NO_TELEMETRY in os.environ
    os.environ.setdefault(_NO_TELEMETRY, "1")
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        return onnxruntime
    finally:
        if not was_set:
            os.environ.pop(_NO_TELEMETRY, None)


def _read_pooling(path: Path) -> str:
    with blaming(path):
        settings = json.loads(path.read_bytes())
        flags = [name.split("_", 2)[2] for name, on in settings.items() if name.startswith("pooling_mode_") and on]
        mode = "+".join(flags).removesuffix("_tokens").removesuffix("_token") or settings["pooling_mode"]
        if mode not in _POOLINGS:
            raise ValueError(f"its pooling is {mode}, and not one of {', '.join(_POOLINGS)}")
        return mode


def _equal_length_batches(lengths: np.ndarray) -> list[np.ndarray]:
    """Row numbers, in batches that need no padding."""
    batches = []
    for length in np.unique(lengths[lengths > 0]):
        rows = np.flatnonzero(lengths == length)
        size = _BATCH_PIECES // length
        batches += np.split(rows, range(size, len(rows), size))
    return batches
