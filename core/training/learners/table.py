"""The ten learners of Hindocha et al. (2022). A new learner is one more entry."""

from core.training.learners.gaussian import fit_mda, fit_naive_bayes
from core.training.learners.learner import Learner, combinations
from core.training.learners.linear import fit_linear_svm, fit_logistic, fit_pls
from core.training.learners.perceptron import fit_perceptron
from core.training.learners.similarity import fit_neighbours, fit_radial_svm
from core.training.learners.trees import fit_boosting, fit_forest, forest_grid, forest_shortcut

LEARNERS: dict[str, Learner] = {
    "xgboost": Learner(
        "XGBoost",
        fit_boosting,
        wide=lambda _: combinations(
            rounds=(50, 100, 150),
            depth=(1, 2, 3),
            rate=(0.3, 0.4),
            feature_share=(0.6, 0.8),
            patient_share=(0.5, 0.75, 1),
        ),
        narrow=combinations(
            rounds=(40, 120), depth=(2,), rate=(0.05,), feature_share=(0.6,), patient_share=(0.75,)
        ),
        cost=100,
        importance="Share of the gain from splits",
    ),
    "naive_bayes": Learner("Naive Bayes", fit_naive_bayes, wide=lambda _: [{}], narrow=[{}]),
    "pls": Learner(
        "Partial least squares",
        fit_pls,
        wide=lambda width: combinations(components=(1, 2, 3)[:width]),
        narrow=combinations(components=(1, 2)),
        cost=3,
        importance="Size of the standardised coefficient",
    ),
    "linear_svm": Learner(
        "Linear SVM",
        fit_linear_svm,
        wide=lambda _: combinations(cost=(1,)),
        narrow=combinations(cost=(0.01,)),
    ),
    "radial_svm": Learner(
        "Radial SVM",
        fit_radial_svm,
        wide=lambda _: combinations(cost=(0.25, 0.5, 1)),
        narrow=combinations(cost=(0.25, 1), kernel_width=(2,)),
        cost=10,
        holds_rows=True,
        most_patients=4000,
    ),
    "random_forest": Learner(
        "Random forest",
        fit_forest,
        wide=forest_grid,
        narrow=combinations(leaf_size=(5,)),
        cost=70,
        importance="Share of the fall in impurity",
        shortcut=forest_shortcut,
    ),
    "mda": Learner(
        "Mixture discriminant analysis",
        fit_mda,
        wide=lambda _: combinations(subclasses=(2, 3, 4)),
        narrow=combinations(subclasses=(2,)),
        cost=10,
    ),
    "knn": Learner(
        "k-nearest neighbours",
        fit_neighbours,
        wide=lambda _: combinations(neighbours=(5, 7, 9)),
        narrow=combinations(neighbours=(15, 45)),
        cost=2,
        holds_rows=True,
        most_patients=4000,
    ),
    "logistic": Learner(
        "Logistic regression",
        fit_logistic,
        wide=lambda _: [{}],
        narrow=combinations(ridge=(1, 30)),
        importance="Size of the Wald statistic",
    ),
    "neural_network": Learner(
        "Neural network",
        fit_perceptron,
        wide=lambda _: combinations(hidden_nodes=(1, 3, 5), decay=(0.1, 1e-4, 0)),
        narrow=combinations(hidden_nodes=(3,), decay=(0.3,)),
        cost=50,
        importance="Share of the weights (Garson)",
    ),
}
