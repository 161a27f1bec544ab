"""The mathematics of a neural network, on NumPy arrays."""
