"""A network as an ONNX model in float64, from raw columns to the user's own labels or units."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from neuralplay.core.activations import ACTIVATIONS, TIE
from neuralplay.core.layers import Layer
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import label_places
from neuralplay.experiment.state import ExperimentState

OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 2)]
BLANKS = ("", "NA", "N/A", "NaN", "nan", "null", "?")  # any of these finds the label that training had for no value
IR_VERSION = 8  # onnx's own default is newer than onnxruntime accepts


class Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, result: str = "", **attributes: Any) -> str:
        """Add a node, and return its output's name. An input that is not a name becomes a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = result or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def onnx_model(state: ExperimentState) -> bytes:
    """Inputs: "rows", the numeric columns, and "texts", the others. Outputs: "prediction" and "outputs"."""
    op, data, network, table = Graph(), state.data, state.network, state.data.table
    a = z = _inputs(op, data)
    for layer, W, b in zip(network.layers, network.weights, network.biases, strict=True):
        z = op("Add", op("MatMul", a, W), b)
        a = _activation(op, layer, z)
    op("Identity", a, result="outputs")
    low, high = data.levels(network.output)
    shape: list[str | int] = ["rows", *[network.output.neurons] * (table.targets.shape[1] > 1)]
    if table.is_regression:
        answer = op("Add", op("Mul", a, data.preparation.target_scale), data.preparation.target_centre)
    elif table.levels:
        answer = op("Where", op("Greater", a, (low + high) / 2), high, low)
    else:
        winner = (
            op("ArgMax", z, axis=1)
            if state.by_class
            else op("Cast", op("Greater", a, (low + high) / 2), to=TensorProto.INT64)
        )
        answer = op("Gather", np.array(table.class_values, dtype=object if _has_text(data) else float), winner)
    op("Reshape", answer, np.array([-1, *shape[1:]], dtype=np.int64), result="prediction")

    value, texts = helper.make_tensor_value_info, list(table.heading.categories)
    numbers = [place for place in range(len(table.columns)) if place not in texts]
    inputs = [
        value(name, kind, ["rows", len(places)], doc_string=repr([table.columns[place] for place in places]))
        for name, kind, places in (("rows", TensorProto.DOUBLE, numbers), ("texts", TensorProto.STRING, texts))
        if places
    ]
    outputs = [
        value("prediction", TensorProto.STRING if _has_text(data) else TensorProto.DOUBLE, shape),
        value("outputs", TensorProto.DOUBLE, ["rows", network.output.neurons]),
    ]
    graph = helper.make_graph(op.nodes, "neuralplay", inputs, outputs, op.constants)
    return bytes(
        helper.make_model(
            graph, opset_imports=OPSETS, ir_version=IR_VERSION, producer_name="neuralplay"
        ).SerializeToString()
    )


def _has_text(data: Dataset) -> bool:
    return any(isinstance(label, str) for label in data.table.class_values)


def _inputs(op: Graph, data: Dataset) -> str:
    def columns(source: str, *places: int) -> str:
        return op("Gather", source, np.array(places, dtype=np.int64), axis=1)

    if data.features:
        x1, x2 = columns("rows", 0), columns("rows", -1)
        recipes = {
            "x1": ("Identity", x1),
            "x2": ("Identity", x2),
            "x1_squared": ("Mul", x1, x1),
            "x2_squared": ("Mul", x2, x2),
        }
        recipes |= {"x1_x2": ("Mul", x1, x2), "sin_x1": ("Sin", x1), "sin_x2": ("Sin", x2)}
        return op("Concat", *(op(*recipes[name]) for name in data.features), axis=1)
    prepared, parts = data.preparation, []
    numbers = [place for place in range(len(data.table.columns)) if place not in prepared.categories]
    sources = list(numbers)  # the column that each input comes from
    if numbers:
        filled = op("Where", op("Equal", "rows", "rows"), "rows", prepared.fill[numbers])  # NaN is not itself
        parts.append(op("Div", op("Sub", filled, prepared.centre[numbers]), prepared.scale[numbers]))
    for text, (place, labels) in enumerate(prepared.categories.items()):
        codes = list(range(len(labels)))
        blanks = [text for text in BLANKS if text not in labels]
        places = np.nan_to_num(label_places(labels, blanks), nan=prepared.fill[place]).astype(int).tolist()
        code = op(
            "LabelEncoder",
            columns("texts", text),
            domain="ai.onnx.ml",
            keys_strings=[*labels, *blanks],
            values_int64s=codes + places,
            default_int64=int(prepared.fill[place]),
        )
        parts.append(op("Cast", op("Equal", code, np.array(codes, dtype=np.int64)), to=TensorProto.DOUBLE))
        sources += [place] * len(labels)
    return columns(op("Concat", *parts, axis=1), *np.argsort(sources, kind="stable"))


def _activation(op: Graph, layer: Layer, z: str) -> str:
    """onnxruntime has no Elu or LeakyRelu in float64, so those are built from parts."""
    match layer.activation:
        case "step" | "sign":
            return op("Where", op("Less", z, TIE), ACTIVATIONS[layer.activation].off, 1.0)
        case "leaky_relu":
            return op("Max", z, op("Mul", z, layer.leak))
        case "elu":
            return op("Add", op("Relu", z), op("Mul", op("Sub", op("Exp", op("Min", z, 0.0)), 1.0), layer.scale))
    return op(layer.activation.capitalize(), z)
