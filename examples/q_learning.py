"""Q-learning: find the way across a grid by trial and error, with no map.

The agent knows only where it stands, and what each move has just cost. It keeps a table Q of the
reward that it expects from each move in each cell, if it plays well from there on. After a move
it shifts that entry towards the reward that it got, plus the best entry of the cell it reached:

    Q(cell, move) += rate * (reward + max Q(next cell, any move) - Q(cell, move))

So the values propagate back from the goal, one cell at a time. Sometimes the agent moves at random,
to try what it would otherwise never see. Because of the max, it learns the best route all the same.
"""

import random

from examples.plotting import open_plot, parse_plot_path
from matrices.tensors import Tensor

GRID = [
    ".....#..",
    "........",
    "...#....",
    "S~~~~~~G",
]  # the start, the goal, walls (#) and a pit (~)
START, GOAL = (3, 0), (3, 7)
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
ARROWS = "^>v<"
LEARNING_RATE = 0.5
EXPLORATION_RATE = 0.1  # the probability of a random move
EPISODE_COUNT = 300


def apply_move(cell, move):
    """The next cell and the reward. Each move costs 1. The pit costs 50, and leads to the start."""
    row, column = cell[0] + MOVES[move][0], cell[1] + MOVES[move][1]
    if not (0 <= row < len(GRID) and 0 <= column < len(GRID[0])) or GRID[row][column] == "#":
        return cell, -1
    if GRID[row][column] == "~":
        return START, -50
    return (row, column), -1


def select_best_move(q, cell):
    return max(range(len(MOVES)), key=lambda move: q[*cell, move])


def learn_q_table(rng):
    sizes = {"row": len(GRID), "column": len(GRID[0]), "move": len(MOVES)}
    q = Tensor.from_fn(sizes, lambda row, column, move: 0.0)
    totals = []
    for _ in range(EPISODE_COUNT):
        cell, total = START, 0
        while cell != GOAL:
            is_exploring = rng.random() < EXPLORATION_RATE
            move = rng.randrange(len(MOVES)) if is_exploring else select_best_move(q, cell)
            next_cell, reward = apply_move(cell, move)
            target = reward + q[*next_cell, select_best_move(q, next_cell)]
            q[*cell, move] += LEARNING_RATE * (target - q[*cell, move])
            cell, total = next_cell, total + reward
        totals.append(total)
    return q, totals


def find_best_route(q):
    """Return the cells that the greedy policy visits. Stop early at a cycle."""
    route = [START]
    while route[-1] != GOAL and route[-1] not in route[:-1]:
        route.append(apply_move(route[-1], select_best_move(q, route[-1]))[0])
    return route


def main(plot=None):
    q, totals = learn_q_table(random.Random(1))
    route = find_best_route(q)
    drawing = [list(line) for line in GRID]
    for row, column in route[:-1]:
        drawing[row][column] = ARROWS[select_best_move(q, (row, column))]
    print(f"the route takes {len(route) - 1} moves:", *map(" ".join, drawing), sep="\n")
    print("the reward that it expects at the start, for up, right, down and left:")
    print(f"{q.select(row=START[0], column=START[1]):.1f}")

    if plot:
        with open_plot(plot, "episode", "total reward") as axes:
            axes.plot(totals, label="Q-learning, with its random moves")
    return route


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
