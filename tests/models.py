"""Tiny ONNX models, and a stand-in for a model server, on loopback."""

import base64
import json
import string
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, processors

TOKENS = ["[CLS]", "[SEP]", "[UNK]", *string.ascii_letters, " ", ":"]
TABLE = np.random.default_rng(0).normal(size=(len(TOKENS), 6)).astype(np.float32)
"""The network gives each letter its row, wherever it stands."""
STEP = "sentence_transformers.models."


def token_vectors(text):
    return TABLE[[0, *map(TOKENS.index, text), 1]]


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def steps(*kinds):
    return [
        {"idx": at, "name": str(at), "type": STEP + kind, "path": f"{at}_{kind}" if at else ""}
        for at, kind in enumerate(["Transformer", *kinds])
    ]


def tiny_model(folder, files=(), *, cross_encoder=False):
    """A cross-encoder's logit is the sum of the first column, counted twice in the second text."""
    (folder / "onnx").mkdir(parents=True)
    tokenizer = Tokenizer(models.BPE({t: at for at, t in enumerate(TOKENS)}, [], unk_token="[UNK]"))
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    tokenizer.enable_padding(length=30)  # As published files do, and which must be undone.
    tokenizer.enable_truncation(4)
    tokenizer.save(str(folder / "tokenizer.json"))
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["out"])]
    constants, config = {"table": TABLE}, {"architectures": ["BertModel"]}
    if cross_encoder:
        nodes = [
            helper.make_node("Gather", ["table", "input_ids"], ["values"]),
            helper.make_node("Gather", ["times", "token_type_ids"], ["weights"]),
            helper.make_node("Mul", ["values", "weights"], ["weighted"]),
            helper.make_node("ReduceSum", ["weighted", "axes"], ["out"]),
        ]
        constants = {"table": TABLE[:, 0], "times": np.float32([1, 2]), "axes": np.int64([1])}
        config = {"architectures": ["BertForSequenceClassification"], "id2label": {"0": "score"}}
    names = ("input_ids", "attention_mask", "token_type_ids")
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["b", "t"]) for name in names],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    onnx.save(model, folder / "onnx" / "model.onnx")
    return write_files(folder, {"config.json": config, **dict(files)})


def served_vector(text):
    return np.random.default_rng(zlib.crc32(text.encode())).normal(size=5).astype("<f4") * 3


def completion(text, *chances, finish="stop"):
    """`chances` has, for each token, its rivals' probabilities. The first is the one written."""
    content = [
        {
            "token": next(iter(step)),
            "top_logprobs": [
                {"token": token, "logprob": float(np.log(p)) if p else -9999.0}
                for token, p in step.items()
            ],
        }
        for step in chances
    ]
    logprobs = {"content": content} if content else None
    return {
        "choices": [{"message": {"content": text}, "finish_reason": finish, "logprobs": logprobs}]
    }


def failure(status, message="No.", headers=(), **error):
    return status, {"error": {"message": message, "code": None, **error}}, dict(headers)


class StandIn:
    """It gives the `planned` replies first, where None is a sound one and "drop" hangs up."""

    def __init__(self):
        self.requests, self.keys, self.planned, self.packed = [], [], [], False
        self.rate = lambda question: str(len(question) % 11)

    def answer(self, path, body):
        if self.planned and (planned := self.planned.pop(0)):
            return planned
        if path == "/v1/chat/completions":
            return 200, completion(self.rate(body["messages"][-1]["content"])), {}
        if path != "/v1/embeddings" or not all(body["input"]):
            return failure(404 if "input" not in body else 400)
        pack = (lambda v: base64.b64encode(v).decode()) if self.packed else np.ndarray.tolist
        vectors = map(pack, map(served_vector, body["input"]))
        data = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
        return 200, {"data": data[::-1]}, {}


@contextmanager
def stand_in_server():
    stand_in = StandIn()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            stand_in.requests.append(body)
            stand_in.keys.append(self.headers["Authorization"])
            if (answer := stand_in.answer(self.path, body)) == "drop":
                return
            status, reply, headers = answer
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        stand_in.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield stand_in
        finally:
            server.shutdown()
