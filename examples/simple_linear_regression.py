"""Fit a straight line y = b0 + b1 x, by hand and then with the model.

The covariance says how x and y move together, and the variance how x moves alone. Their ratio is
the slope. The best line also passes through the mean point, which fixes the intercept.
"""

from examples.plotting import open_plot, parse_plot_path
from regression import LinearRegression, covariance, mean, variance


def main(plot=None):
    x = [1, 2, 3, 4, 5]
    y = [1, 3, 2, 3, 5]

    b1 = covariance(x, y) / variance(x)
    b0 = mean(y) - b1 * mean(x)
    print(f"by hand: b1 = {b1:.6g}, b0 = {b0:.6g}")

    model = LinearRegression().fit(x, y)
    print(f"coefficient: {model.coefficient}")
    print(f"intercept: {model.intercept}")
    print(f"root mean squared error: {model.evaluate(x, y):.6f}")
    print(f"predict(4): {model.predict(4)}")
    print(f"predict_list(x): {model.predict_list(x)}")

    if plot:
        with open_plot(plot, "x", "y") as axes:
            axes.plot(x, y, "o", color="green", label="actual")
            axes.plot(x, model.predict_list(x), "s", color="red", label="predicted")
            axes.set(xlim=(0, 6), ylim=(0, 6))


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
