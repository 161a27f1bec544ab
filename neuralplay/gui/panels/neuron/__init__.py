"""The neuron panel, with its rows of sliders."""
