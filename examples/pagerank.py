"""A Markov chain, and PageRank: where a random walk spends its time.

Column j of a transition matrix holds the probability of each next state, from j. So one step of
the walk multiplies the distribution by the matrix, and a distribution that no longer changes is
an eigenvector for the eigenvalue 1. The other eigenvalues give the rate of convergence.

PageRank is such a walk on the web. The surfer mostly follows a link, and now and then jumps to any
page. The jump makes every entry positive, so there is just one steady state, and repeated
multiplication finds it. That is the power method.
"""

from fractions import Fraction

from matrices import Matrix

LINKS = {
    "home": ["news", "shop", "help"],
    "news": ["home"],
    "shop": ["home", "cart"],
    "cart": ["shop"],
    "help": [],
}


def compute_steady_state(transitions):
    [eigenvector] = transitions.eigenspace(1)
    return eigenvector / sum(eigenvector.column_iter(0))


def build_google_matrix(links, damping=Fraction(85, 100)):
    pages = list(links)

    def compute_probability(row, column):
        targets = links[pages[column]] or pages  # a page with no links leads to every page
        return damping * (pages[row] in targets) / len(targets) + (1 - damping) / len(pages)

    return Matrix.from_fn((len(pages), len(pages)), compute_probability)


def run_power_method(transitions):
    ranks, step_count = Matrix.empty(1 / len(transitions), (len(transitions), 1)), 1
    while not (next_ranks := transitions @ ranks).is_close(ranks, rel_tol=1e-12):
        ranks, step_count = next_ranks, step_count + 1
    return next_ranks, step_count


def main():
    weather = Matrix.parse("0.9 0.5; 0.1 0.5")  # sun, and rain
    stationary = compute_steady_state(weather)
    print(f"sun and rain in the long run: {stationary.T}")
    decay_rate = weather.eigenvalues()[0]
    print(
        f"the other eigenvalue is {decay_rate}, and each day the gap shrinks by just that factor:"
    )
    for day in range(4):
        print(f"  day {day}: {(weather**day @ [0, 1] - stationary).T}")

    transitions = build_google_matrix(LINKS)
    ranks, step_count = run_power_method(transitions.map(float))
    exact = compute_steady_state(transitions)
    print(f"\nPageRank, after {step_count} steps of the power method and exactly:")
    for page, [rank], [fraction] in zip(LINKS, ranks, exact):
        print(f"  {page}  {rank:.6f}  {fraction}")
    return stationary, ranks, exact


if __name__ == "__main__":
    main()
