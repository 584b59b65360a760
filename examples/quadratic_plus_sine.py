"""Fit a curve with nothing but matrices.

The data follow y = x^2 + sin(x), and we pretend not to know that. We look for the parabola
y = w0 + w1 x + w2 x^2 with the least squared error. It is curved in x but linear in the weights,
so with a row (1, x, x^2) for each point, all its predictions are one product: X w.
"""

from math import sin

from matrices import Matrix
from regression import PolynomialRegression


def compute_target(value):
    return value**2 + sin(value)


def build_design_matrix(x):
    """Put a column of ones before x, and a column of squares after it."""
    design = x.clone()
    design.insert_column(0, 1.0)
    design.insert_column_with(2, (value * value for value in x.column_iter(0)))
    return design


def mean_squared_error(x, y, w):
    errors = build_design_matrix(x) * w - y
    return (errors.transpose() * errors).get(0, 0) / x.rows()


def main():
    x = Matrix.column([float(value) for value in range(13)])
    y = x.map(compute_target)

    # The squared error is least where the errors are orthogonal to every column of X.
    # That is X^T (X w - y) = 0, and solving it for w gives the normal equations.
    X = build_design_matrix(x)
    w = (X.transpose() * X).inverse() * (X.transpose() * y)
    print(f"weights of 1, x and x^2:\n{w:.6f}\n")
    print("   x  predicted   actual")
    for value, predicted, actual in x.hstack(X * w, y):
        print(f"{value:4.0f} {predicted:10.3f} {actual:8.3f}")

    # A fit is best judged on points that it has not seen. Those outside 0 to 12 are the hardest.
    test_x = Matrix.column([-3.0, -1.0, 0.5, 2.5, 13.0, 14.0])
    test_y = test_x.map(compute_target)
    training_error, test_error = mean_squared_error(x, y, w), mean_squared_error(test_x, test_y, w)
    print(
        f"\nMSE on the training data: {training_error:.6f}\nMSE on unseen data: {test_error:.6f}\n"
    )

    # The regression package does the same, with exact sums in place of floats.
    model = PolynomialRegression(2).fit(x, y)
    print(f"PolynomialRegression(2):\n{Matrix.column(model.parameters):.6f}")
    print(f"MSE on the training data: {model.mean_squared_error(x, y):.6f}")
    print(f"MSE on unseen data: {model.mean_squared_error(test_x, test_y):.6f}")
    return training_error, test_error


if __name__ == "__main__":
    main()
