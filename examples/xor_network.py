"""A small neural network learns XOR.

No straight line separates (0, 1) and (1, 0) from (0, 0) and (1, 1), and a product of matrices is
still linear. A ReLU activation, max(value, 0), between two layers changes that. We write only the
forward pass. The tape records it, and one backward pass gives the gradient of the loss.
"""

import random

from examples.plotting import open_plot, parse_plot_path
from matrices import Matrix
from matrices.differentiation import WengertList

INPUTS = Matrix([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
TARGETS = Matrix.column([0.0, 1.0, 1.0, 0.0])
HIDDEN_UNIT_COUNT = 8
LEARNING_RATE = 0.03
STEPS = 300


def apply_layer(inputs, weights):
    """The last row of the weights is the bias: it multiplies an input that is always 1."""
    return inputs.hstack(Matrix.empty(1.0, (inputs.rows(), 1))) @ weights


def run_network(inputs, first, second):
    return apply_layer(
        apply_layer(inputs, first).map(lambda value: value if value > 0 else 0.0), second
    )


def generate_weights():
    rng = random.Random(1)
    sizes = [(3, HIDDEN_UNIT_COUNT), (HIDDEN_UNIT_COUNT + 1, 1)]
    return [Matrix.from_fn(size, lambda row, column: rng.uniform(-1, 1)) for size in sizes]


def train_weights(weights):
    losses = []
    for _ in range(STEPS):
        tape = WengertList()
        variables = [matrix.map(tape.variable) for matrix in weights]
        errors = run_network(INPUTS, *variables) - TARGETS
        loss = (errors.T @ errors).scalar()
        gradients = loss.derivatives()
        weights = [
            weight - LEARNING_RATE * gradients[record] for weight, record in zip(weights, variables)
        ]
        losses.append(loss.number)
    return weights, losses


def main(plot=None):
    weights, losses = train_weights(generate_weights())
    outputs = run_network(INPUTS, *weights)
    print(f"inputs, target, output:\n{INPUTS.hstack(TARGETS, outputs):z.3f}")
    if plot:
        with open_plot(plot, "step", "squared error") as axes:
            axes.semilogy(losses, label="XOR")
    return outputs


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
