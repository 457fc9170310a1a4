"""The stored tensors of an ONNX file, which ONNX Runtime does not show. Field numbers are those of onnx.proto."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

_GRAPH = 7  # of a model
_NODE, _INITIALIZER = 1, 5  # of a graph
_INPUT, _OPERATOR = 1, 4  # of a node
_DIMS, _TYPE, _NAME, _RAW_DATA, _EXTERNAL_DATA = 1, 2, 8, 9, 13  # of a tensor
_NUMBER_TYPES = {1: "<f4", 2: "u1", 3: "i1", 10: "<f2"}

Message = dict[int, list[Any]]  # by field number: integers, or the bytes of strings and inner messages


def data_files(path: Path) -> list[str]:
    """The files beside a model that hold its weights, such as model.onnx_data."""
    tensors = map(_parse, _graph(path)[_INITIALIZER])
    return sorted({_external(tensor)["location"] for tensor in tensors if tensor[_EXTERNAL_DATA]})


def lookup_table(path: Path) -> np.ndarray:
    """The longest table in which the model looks something up."""
    graph = _graph(path)
    nodes, tensors = (map(_parse, graph[field]) for field in (_NODE, _INITIALIZER))
    looked_up = {bytes(node[_INPUT][0]) for node in nodes if node[_OPERATOR] == [b"Gather"]}
    tables = [tensor for tensor in tensors if bytes(tensor[_NAME][0]) in looked_up and len(tensor[_DIMS]) == 2]
    table = max(tables, key=lambda tensor: tensor[_DIMS][0], default=None)
    if table is None or table[_TYPE][0] not in _NUMBER_TYPES or not (table[_RAW_DATA] or table[_EXTERNAL_DATA]):
        raise ValueError("it holds no table of word pieces")
    number_type, shape = _NUMBER_TYPES[table[_TYPE][0]], tuple(table[_DIMS])
    if table[_RAW_DATA]:
        return np.frombuffer(table[_RAW_DATA][0], number_type).reshape(shape)
    place = _external(table)
    return np.asarray(np.memmap(path.parent / place["location"], number_type, "r", int(place.get("offset", 0)), shape))


def _graph(path: Path) -> Message:
    return _parse(_parse(np.memmap(path, mode="r").data)[_GRAPH][0])


def _external(tensor: Message) -> dict[str, str]:
    return {str(entry[1][0], "utf-8"): str(entry[2][0], "utf-8") for entry in map(_parse, tensor[_EXTERNAL_DATA])}


def _parse(data: memoryview) -> Message:
    """One level of a protocol buffer, without copying."""
    fields, at = defaultdict[int, list[Any]](list), 0

    def integer() -> int:
        nonlocal at
        value, shift, more = 0, 0, True
        while more:
            value, more, shift, at = value | (data[at] & 127) << shift, data[at] > 127, shift + 7, at + 1
        return value

    while at < len(data):
        number, wire_type = divmod(integer(), 8)
        if wire_type == 0:
            fields[number].append(integer())
        else:
            size = integer() if wire_type == 2 else {1: 8, 5: 4}[wire_type]
            fields[number].append(data[at : at + size])
            at += size
    if at > len(data):
        raise ValueError("it is cut short")
    return fields
