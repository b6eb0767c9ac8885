"""Numbers that a model of loops.py reads from another module."""

gain, shift, nested = 1.0, 0.0, {"loss": {"weights": [1.0]}}


def amplify(x):
    return x * gain
