"""The encoder, on a tiny model that is made here and served by a stand-in for the hub on the loopback interface."""

import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import textmine as tm
from textmine.encoder import files as encoder_files
from textmine.encoder.model import encoder_in_use, load_encoder
from textmine.errors import InputError
from textmine.languages import language_of

PIECES = ["[UNK]", "heart", "failure", "horse", "##s"]
TABLE = np.random.default_rng(0).normal(size=(len(PIECES), 4)).astype(np.float32)
COMMIT = language_of("en").encoder.partition("@")[2]


def make_model(folder, weights="model.onnx", table=TABLE, pooled=False, pooling=None, external=False):
    """Each piece's vector is a row of the table. A pooled model also gives their maximum."""
    (folder / weights).parent.mkdir(parents=True, exist_ok=True)
    model = {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {piece: number for number, piece in enumerate(PIECES)},
    }
    unused = dict.fromkeys(["truncation", "padding", "normalizer", "post_processor", "decoder"])
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer | unused))
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["states"])]
    if pooled:
        nodes.append(helper.make_node("ReduceMax", ["states"], ["sentence_embedding"], axes=[1], keepdims=0))
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "pieces"])]
    outputs = [helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, None) for node in nodes]
    graph = helper.make_graph(nodes, "tiny", inputs, outputs, [numpy_helper.from_array(table, "table")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    onnx.save(model, folder / weights, save_as_external_data=external, location="model.onnx_data", size_threshold=0)
    if pooling:
        (folder / "1_Pooling").mkdir()
        (folder / "1_Pooling" / "config.json").write_text(json.dumps(pooling))
    return str(folder)


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("weights", ["model.onnx", "onnx/model.onnx"])
def test_a_vector_is_the_mean_of_its_pieces(tmp_path, weights):
    encoder = load_encoder(make_model(tmp_path, weights), "de")
    vectors = encoder.encode(["heart failure", "horse", "horses", ""])
    expected = [unit(TABLE[1] + TABLE[2]), unit(TABLE[3]), unit(TABLE[3] + TABLE[4]), np.zeros(4)]
    np.testing.assert_allclose(vectors, expected, atol=1e-6)
    assert vectors.dtype == np.float32 and encoder.encode([]).shape == (0, 4)
    assert encoder.pieces(["horse", "horses"]) == [[3], [3, 4]]


def test_a_models_own_pooling_is_used(tmp_path):
    vectors = load_encoder(make_model(tmp_path, pooled=True), "en").encode(["heart failure"])
    np.testing.assert_allclose(vectors[0], unit(TABLE[1:3].max(axis=0)), atol=1e-6)


@pytest.mark.parametrize(
    "pooling", [{"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, {"pooling_mode": "cls"}]
)
def test_the_publishers_pooling_is_used(tmp_path, pooling):
    vectors = load_encoder(make_model(tmp_path, pooling=pooling), "en").encode(["heart failure"])
    np.testing.assert_allclose(vectors[0], unit(TABLE[1]), atol=1e-6)


def test_an_unknown_pooling_is_refused(tmp_path):
    with pytest.raises(InputError, match="pooling is weightedmean"):
        load_encoder(make_model(tmp_path, pooling={"pooling_mode_weightedmean_tokens": True}), "en")


@pytest.mark.parametrize("external", [False, True])
def test_the_table_of_pieces_is_read_and_the_environment_is_left_alone(tmp_path, external):
    before = dict(os.environ)
    np.testing.assert_array_equal(load_encoder(make_model(tmp_path, external=external), "en").piece_table, TABLE)
    assert os.environ == before


def test_batches_and_workers_change_nothing(tmp_path):
    random = np.random.default_rng(1)
    texts = [" ".join(random.choice(PIECES[1:4], size)) for size in [*random.integers(1, 4, 1500), 5000]]
    alone = load_encoder(make_model(tmp_path), "en", workers=1)
    expected = np.concatenate([alone.encode([text]) for text in texts[-50:]])
    np.testing.assert_array_equal(load_encoder(str(tmp_path), "en", workers=3).encode(texts)[-50:], expected)


def test_a_folders_name_follows_its_contents(tmp_path):
    name = encoder_in_use(make_model(tmp_path), "en")
    assert name == load_encoder(str(tmp_path), "en").name
    assert name != encoder_in_use(make_model(tmp_path, table=-TABLE), "en")


@pytest.mark.parametrize(("choice", "language"), [("none", "en"), ("auto", "de"), ("auto", None)])
def test_no_encoder_where_none_is_wanted_or_suits(choice, language, caplog):
    assert load_encoder(choice, language) is None and encoder_in_use(choice, language) == "none"
    assert not caplog.text


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_named_model_that_is_damaged_is_an_error(tmp_path, file, damage):
    make_model(tmp_path)
    if damage == "missing":
        (tmp_path / file).unlink()
    else:
        (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:40])
    with pytest.raises(InputError, match=f"Cannot load the encoder.*{file}.*auto or none") as caught:
        load_encoder(str(tmp_path), "en")
    assert "\n" not in str(caught.value)


def test_a_model_that_does_not_fit_its_tokenizer_is_an_error(tmp_path):
    with pytest.raises(InputError, match="auto or none"):
        load_encoder(make_model(tmp_path, table=TABLE[:2]), "en").encode(["horse"])


def test_a_model_that_gives_no_numbers_is_an_error(tmp_path):
    with pytest.raises(InputError, match="not finite"):
        load_encoder(make_model(tmp_path, table=TABLE * np.float32("nan")), "en")


@pytest.mark.parametrize("name", ["models/missing", "./missing/model", "missing"])
def test_a_mistyped_path_is_not_sent_to_the_hub(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encoder_files, "_from_hub", pytest.fail)
    (tmp_path / "models").mkdir()
    with pytest.raises(InputError, match="no such folder"):
        load_encoder(name, "en")


def test_terms_take_a_folder(tmp_path):
    make_model(tmp_path)
    documents = [tm.Document("A horse has heart failure. The horses like oats.")]
    found = tm.extract_terms(documents, encoder=tmp_path)
    assert found.attrs["summary"]["encoder"].startswith(f"{tmp_path.name}@")
    assert not found["score"].equals(tm.extract_terms(documents, encoder="none")["score"])


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += [self.path] * ("/resolve/" in self.path)
        time.sleep(self.server.delay)
        path = self.server.folder / self.path.partition("/resolve/")[2].partition("/")[2]
        content = path.read_bytes() if path.is_file() and not self.server.is_down else b""
        self.send_response(200 if content else 503 if self.server.is_down else 404)
        headers = {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'} if content else {"X-Error-Code": "EntryNotFound"}
        for name, value in (headers | {"X-Repo-Commit": COMMIT, "Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    """A server whose `load` loads an encoder in a new process, since the hub's client reads its settings once."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.requests, server.is_down, server.delay = tmp_path / "served", [], False, 0
    make_model(server.folder, "onnx/model.onnx", external=True)
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path / "cache")}
    environment |= {"no_proxy": "127.0.0.1"}

    def load(choice, **settings):
        script = "from textmine.encoder.model import load_encoder as load\n"
        script += f"print(getattr(load({choice!r}, 'en'), 'name', 0))"
        return subprocess.run(
            [sys.executable, "-c", script], env=environment | settings, capture_output=True, text=True
        )

    server.load = load
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("choice", "revision"), [("auto", COMMIT), ("someone/tiny", "main")])
def test_a_model_is_downloaded_once(hub, choice, revision):
    first = hub.load(choice)
    assert first.stdout.strip().endswith(f"@{COMMIT[:12]}"), first.stderr
    assert f"/resolve/{revision}/" in hub.requests[0]
    hub.requests.clear()
    assert hub.load(choice).stdout == first.stdout and not hub.requests


def test_without_the_hub_auto_says_so_in_one_line_and_a_named_model_is_an_error(hub):
    hub.is_down = True
    outcome = hub.load("auto")
    assert outcome.stdout == "0\n" and outcome.stderr.count("\n") == 1 and "corpus evidence alone" in outcome.stderr
    assert "InputError: Cannot load the encoder 'someone/tiny'" in hub.load("someone/tiny").stderr


def test_the_hubs_own_setting_says_how_long_to_wait(hub):
    hub.delay = 1.5
    assert "timed out" in hub.load("auto", HF_HUB_ETAG_TIMEOUT="1", HF_HUB_DISABLE_TELEMETRY="1").stderr


def test_the_default_model_knows_what_is_alike(needs):
    encoder = needs(load_encoder("auto", "en"), "The default encoder")
    texts = ["heart failure", "cardiac insufficiency", "wind turbine", "the left ventricular ejection fraction"]
    vectors = encoder.encode(texts)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    np.testing.assert_allclose(encoder.encode(texts[:1])[0], vectors[0], atol=1e-6)
