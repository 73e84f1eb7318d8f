"""The networks in ONNX's own syntax, from meanings [windows, pieces, n] to outputs [windows, pieces, n].

The weights join them when a reader opens, so one file of 8 bits serves a CPU in integers and a GPU in floats.
All windows of a batch have one length, so nothing is padded or masked. In the text, `[layer]` stands for that
layer's weight, scales and bias.
"""

import re
from collections.abc import Mapping

import numpy as np
from onnx import numpy_helper, parser

from concepts.reading.networks.base_model import ATTENTION_HEADS
from concepts.reading.networks.weights import in_eight_bits

_IMPORTS = 'opset_import: ["": 18, "com.microsoft": 1, "own": 1]'
# Each row is scaled by itself, so its batch leaves no trace in its result. AVX2 adds two products in 16 bits:
# with inputs of seven bits that cannot overflow, so all CPUs agree.
_IN_INTEGERS = """last = Constant<value_ints = [-1]>()  zero = Constant<value = uint8 {64}>()
    step = Constant<value_float = 0.015873015873>()  sizes = Abs(x)  largest = ReduceMax(sizes, last)
    scaled = Div(x, largest)  coded = QuantizeLinear(scaled, step, zero)
    whole = com.microsoft.MatMulIntegerToFloat(coded, w, step, s, zero)  y = Mul(whole, largest)"""
_FUNCTIONS = {
    "Linear (x, w, s, b)": "product = own.Times(x, w, s)  y = Add(product, b)",
    "Widen (x, w, s, b)": "product = own.Times(x, w, s)  y = com.microsoft.BiasGelu(product, b)",
    "Attend (x, w, s, b)": f"""all = own.Times(x, w, s)  q, k, v = Split<axis = 2, num_outputs = 3>(all)
        y = com.microsoft.MultiHeadAttention<num_heads = {ATTENTION_HEADS}>(q, k, v, b)""",
    "Norm (x, skip, w, s, b)": "sum = Add(x, skip)  y = LayerNormalization<epsilon = 1e-12>(sum, w, b)",
}
_EMBEDDING = """first = Constant<value_ints = [0]>()  length = Shape<start = 1, end = 2>(meanings)
    places = Slice(positions, first, length)  hidden0 = own.Norm(meanings, places, [norm])"""
_LAYER = """
    seen{n} = own.Attend(hidden{n}, [layers_{n}_attend])  mix{n} = own.Linear(seen{n}, [layers_{n}_mix])
    mixed{n} = own.Norm(mix{n}, hidden{n}, [layers_{n}_mix_norm])
    wide{n} = own.Widen(mixed{n}, [layers_{n}_widen])  narrow{n} = own.Linear(wide{n}, [layers_{n}_narrow])
    hidden{next} = own.Norm(narrow{n}, mixed{n}, [layers_{n}_narrow_norm])"""
_RECURRENT = """by_place = Transpose<perm = [1, 0, 2]>(meanings)
    ways = GRU<hidden_size = {width}, direction = "bidirectional", linear_before_reset = 1>(by_place, W, R, B)
    by_window = Transpose<perm = [2, 0, 1, 3]>(ways)  flat = Constant<value_ints = [0, 0, -1]>()
    states = Reshape(by_window, flat)  mixed = own.Linear(states, [mix])  hidden = Relu(mixed)
    outputs = own.Linear(hidden, [heads])"""


def transformer(weights: Mapping[str, np.ndarray], integers: bool) -> bytes:
    """The heads' outputs, or without heads the pieces' vectors after the last layer."""
    depth = sum(name.endswith("attend.bias") for name in weights)
    layers = "".join(_LAYER.format(n=n, next=n + 1) for n in range(depth))
    last = f"own.Linear(hidden{depth}, [heads])" if "heads.bias" in weights else f"Identity(hidden{depth})"
    return _model(f"{_EMBEDDING} {layers} outputs = {last}", weights, integers)


def recurrent(weights: Mapping[str, np.ndarray]) -> bytes:
    """A bidirectional GRU, and one layer that mixes its two directions."""

    def both_ways(*kinds: str) -> np.ndarray:
        """torch's gates are reset, update, new; ONNX has update first."""
        ways = [[np.split(weights[f"gru.{kind}_l0{way}"], 3) for kind in kinds] for way in ("", "_reverse")]
        return np.array([np.concatenate([gates[n] for gates in way for n in (1, 0, 2)]) for way in ways])

    gru = {"W": both_ways("weight_ih"), "R": both_ways("weight_hh"), "B": both_ways("bias_ih", "bias_hh")}
    return _model(_RECURRENT.format(width=gru["R"].shape[-1]), {**weights, **gru}, integers=False)


def _model(nodes: str, weights: Mapping[str, np.ndarray], integers: bool) -> bytes:
    nodes = re.sub(r"\[([a-z]\w+)\]", r"\1_weight, \1_scales, \1_bias", nodes)
    functions = {"Times (x, w, s)": _IN_INTEGERS if integers else "y = MatMul(x, w)", **_FUNCTIONS}
    model = parser.parse_model(
        f"<ir_version: 9, {_IMPORTS}> reader (float[a, b, m] meanings) => (float[a, b, n] outputs)"
        f"{{ {nodes} }}"
        + "".join(
            f'<domain: "own", {_IMPORTS}> {head} => (y) {{ {body} }}' for head, body in functions.items()
        )
    )
    values = {name.replace(".", "_"): each for name, each in weights.items()}
    for layer in re.findall(r"(\w+)_scales", nodes):
        weight, scales = values[f"{layer}_weight"], np.ones(1, np.float32)
        weight, scales = in_eight_bits(weight) if integers and weight.ndim == 2 else (weight, scales)
        values |= {f"{layer}_weight": weight.T, f"{layer}_scales": scales}
    used = sorted(values.keys() & re.findall(r"\w+", nodes))
    model.graph.initializer.extend(numpy_helper.from_array(values[name], name) for name in used)
    return model.SerializeToString()
