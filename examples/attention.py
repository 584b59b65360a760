"""An attention layer learns to look things up.

Each basket holds three items, each with a colour and a price. The question is a colour, and the
answer is the price of the item that has it. Attention turns the question into a query and each
item into a key, scores how well they agree, and takes a mean of the prices that is weighted by
those scores. Only the two matrices that make queries and keys are learned.

Every dimension has a name, so no line below needs a transpose, or a loop over the baskets.
"""

import math
import random

from examples.plotting import open_plot, parse_plot_path
from matrices.differentiation import WengertList
from matrices.tensors import Tensor, einsum

COLOURS = ["red", "green", "blue"]
FEATURE_COUNT = 2  # the length of a query, and of a key
LEARNING_RATE = 4.0
STEP_COUNT = 80


def compute_attention(questions, items, to_query, to_key):
    """Return the attention weight of each item. The weights sum to 1 in each basket."""
    queries = questions @ to_query  # basket, feature
    keys = items @ to_key  # basket, item, feature
    scores = einsum(queries, keys, to=("basket", "item")) / math.sqrt(FEATURE_COUNT)
    return scores.softmax("item")


def compute_squared_error(baskets, weights):
    questions, items, prices, answers = baskets
    predictions = einsum(compute_attention(questions, items, *weights), prices, to=("basket",))
    return (predictions - answers).map(lambda error: error * error).mean().scalar()


def encode_one_hot(colour):
    return [float(colour == other) for other in COLOURS]


def generate_baskets(rng, count):
    query_colours = [rng.choice(COLOURS) for _ in range(count)]
    colours = [rng.sample(COLOURS, len(COLOURS)) for _ in range(count)]
    prices = [[rng.uniform(0, 2) for _ in basket] for basket in colours]
    answers = [
        basket_prices[basket.index(colour)]
        for colour, basket, basket_prices in zip(query_colours, colours, prices)
    ]
    return (
        Tensor(map(encode_one_hot, query_colours), ("basket", "colour")),
        Tensor([map(encode_one_hot, basket) for basket in colours], ("basket", "item", "colour")),
        Tensor(prices, ("basket", "item")),
        Tensor(answers, ("basket",)),
    )


def train_weights(baskets, weights):
    losses = []
    tape = WengertList()
    for _ in range(STEP_COUNT):
        tape.clear()
        variables = [tensor.map(tape.variable) for tensor in weights]
        loss = compute_squared_error(baskets, variables)
        gradients = loss.derivatives()
        weights = [
            weight - LEARNING_RATE * gradients[record] for weight, record in zip(weights, variables)
        ]
        losses.append(loss.number)
    return weights, losses


def main(plot=None):
    rng = random.Random(1)
    training_set, test_set = generate_baskets(rng, 24), generate_baskets(rng, 200)
    sizes = {"colour": len(COLOURS), "feature": FEATURE_COUNT}
    start = [Tensor.from_fn(sizes, lambda *_: rng.gauss(0, 0.5)) for _ in range(2)]
    weights, losses = train_weights(training_set, start)

    errors = [math.sqrt(compute_squared_error(test_set, each)) for each in (start, weights)]
    print("typical error on new baskets: {:.3f} before training, {:.3f} after".format(*errors))
    questions = Tensor(map(encode_one_hot, COLOURS), ("basket", "colour"))
    items = Tensor([map(encode_one_hot, COLOURS) for _ in COLOURS], ("basket", "item", "colour"))
    attention_weights = compute_attention(questions, items, *weights).rename(basket="question")
    print(f"where it looks, with questions and items in the order {', '.join(COLOURS)}:")
    print(f"{attention_weights:.2f}")

    if plot:
        with open_plot(plot, "step", "mean squared error") as axes:
            axes.semilogy(losses, label="attention")
    return errors


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
