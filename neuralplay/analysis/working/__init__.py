"""A neuron's arithmetic written out: the formula, the same with numbers, then the result.

The lines take their look from a Style, so the neuron panel and "Copy working" say the same.

- notation, sample: how numbers are written, and the sample whose numbers they are.
- dense, convolution, normalisation, activations, dropout, losses, update, perceptron: the lines for each part.
- writer: which lines a neuron has at each stage. document: those of every neuron, as Markdown.
"""

from neuralplay.analysis.working.document import markdown
from neuralplay.analysis.working.notation import Style
from neuralplay.analysis.working.writer import Writer

__all__ = ["Style", "Writer", "markdown"]
