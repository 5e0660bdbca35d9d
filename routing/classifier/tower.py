"""SigLIP's vision tower as an ONNX graph, built from its weights with no PyTorch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]

# Seven-bit weights, because AVX2 adds pairs of products in 16 bits and eight would overflow.
_LARGEST_WEIGHT = 63


def build_tower(
    weights: Mapping[str, Floats], config: Mapping[str, Any], merges: Mapping[int, float]
) -> bytes:
    """A graph from `pixels` (height, width, RGB bytes) to `embedding`, for one picture.

    `merges` gives, for a layer, the share of tokens that it merges into their nearest likeness.
    """
    tower = _Tower(weights, config)
    tokens = tower.patches()
    for layer in range(config["num_hidden_layers"]):
        tokens = tower.layer(f"encoder.layers.{layer}", tokens, merges.get(layer, 0))
    return tower.serialised(tower.pooled(tokens))


class _Tower:
    def __init__(self, weights: Mapping[str, Floats], config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.count: int = (config["image_size"] // config["patch_size"]) ** 2
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        # How many patches each token stands for, as a column.
        self.sizes = self.constant(np.ones((self.count, 1), np.float32))

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def dense(self, rows: str, weight: Floats, bias: Floats) -> str:
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(_LARGEST_WEIGHT)
        whole = np.rint(weight.T / scale).astype(np.int8)
        return self.op(
            "DynamicQuantizeMatMul", rows, whole, scale, "", bias, domain="com.microsoft"
        )

    def norm(self, rows: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", rows, *self.pair(name), epsilon=epsilon)

    def patches(self) -> str:
        patch = self.config["patch_size"]
        across = self.config["image_size"] // patch
        grid = self.op("Reshape", "pixels", [across, patch, across, patch * 3])
        grid = self.op("Transpose", grid, perm=[0, 2, 1, 3])
        rows = self.op("Cast", self.op("Reshape", grid, [self.count, -1]), to=TensorProto.FLOAT)
        rows = self.op("Sub", self.op("Div", rows, np.float32(127.5)), np.float32(1))
        weight, bias = self.pair("embeddings.patch_embedding")
        rows = self.op("MatMul", rows, weight.transpose(2, 3, 1, 0).reshape(-1, self.width))
        return self.op("Add", rows, self.weights["embeddings.position_embedding.weight"] + bias)

    def layer(self, name: str, tokens: str, share: float) -> str:
        normed = self.norm(tokens, f"{name}.layer_norm1")
        query, key, value = (
            self.dense(normed, *self.pair(f"{name}.self_attn.{part}_proj")) for part in "qkv"
        )
        attended = self.attention(query, key, value)
        attended = self.dense(attended, *self.pair(f"{name}.self_attn.out_proj"))
        tokens = self.op("Add", tokens, attended)
        if share:
            tokens = self.merged(tokens, round(self.count * share))
        return self.perceptron(tokens, f"{name}.layer_norm2", f"{name}.mlp")

    def attention(self, query: str, key: str, value: str) -> str:
        depth = self.width // self.heads

        def by_head(rows: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", rows, [0, self.heads, -1]), perm=order)

        query = self.op("Mul", by_head(query, [1, 0, 2]), np.float32(depth**-0.5))
        scores = self.op("MatMul", query, by_head(key, [1, 2, 0]))
        # A merged token draws the attention of all the patches that it stands for.
        scores = self.op("Add", scores, self.op("Reshape", self.op("Log", self.sizes), [-1]))
        mixed = self.op("MatMul", self.op("Softmax", scores), by_head(value, [1, 0, 2]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, self.width])

    def perceptron(self, tokens: str, norm: str, name: str) -> str:
        hidden = self.dense(self.norm(tokens, norm), *self.pair(f"{name}.fc1"))
        hidden = self.op("FastGelu", hidden, domain="com.microsoft")
        # A few tokens have huge values here. Scaled one by one, the rest keep their precision.
        peak = self.op("Max", self.op("ReduceMax", hidden, [1]), np.float32(0.2))
        weight, bias = self.pair(f"{name}.fc2")
        change = self.dense(self.op("Div", hidden, peak), weight, np.zeros_like(bias))
        return self.op("Add", tokens, self.op("Add", self.op("Mul", change, peak), bias))

    def merged(self, tokens: str, fewer: int) -> str:
        """Token merging: the even tokens that are most like an odd one are averaged into it."""
        even, odd = np.arange(0, self.count, 2), np.arange(1, self.count, 2)
        evens, odds = self.op("Gather", tokens, even), self.op("Gather", tokens, odd)
        # Minus the squared distance. It kept closer to the whole model than the angle did.
        scores = self.op("Gemm", evens, odds, alpha=2.0, transB=1)
        scores = self.op("Sub", scores, self.op("ReduceSumSquare", evens, [1]))
        scores = self.op("Sub", scores, self.op("ReduceSumSquare", odds, [1], keepdims=0))
        best, order = self.op("ReduceMax", scores, [1], keepdims=0), f"order{len(self.nodes)}"
        self.nodes.append(
            helper.make_node("TopK", [best, self.constant([len(even)])], [f"{order}.best", order])
        )
        leaving = self.op("Slice", order, [0], [fewer])
        staying = self.op("Slice", order, [fewer], [len(even)])
        joins = self.op("Gather", self.op("ArgMax", scores, axis=1), leaving)

        def summed(rows: str) -> str:
            evens, odds = self.op("Gather", rows, even), self.op("Gather", rows, odd)
            moved = self.op("Gather", evens, leaving)
            odds = self.op("ScatterND", odds, joins, moved, reduction="add")
            return self.op("Concat", self.op("Gather", evens, staying), odds, axis=0)

        totals = summed(self.op("Mul", tokens, self.sizes))
        self.sizes = summed(self.sizes)
        self.count -= fewer
        return self.op("Div", totals, self.sizes)

    def pooled(self, tokens: str) -> str:
        normed = self.norm(tokens, "post_layernorm")
        weight = np.split(self.weights["head.attention.in_proj_weight"], 3)
        bias = np.split(self.weights["head.attention.in_proj_bias"], 3)
        probe = self.constant(self.weights["head.probe"][0])
        query, key, value = map(self.dense, (probe, normed, normed), weight, bias)
        pooled = self.dense(
            self.attention(query, key, value), *self.pair("head.attention.out_proj")
        )
        return self.op("LpNormalization", self.perceptron(pooled, "head.layernorm", "head.mlp"))

    def serialised(self, output: str) -> bytes:
        side = self.config["image_size"]
        self.nodes.append(helper.make_node("Identity", [output], ["embedding"]))
        graph = helper.make_graph(
            self.nodes,
            "vision_tower",
            [helper.make_tensor_value_info("pixels", TensorProto.UINT8, [side, side, 3])],
            [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [1, self.width])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
