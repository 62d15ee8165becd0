"""What a run of Chen's protocol did, in sentences for the report."""

from core.training.network.ensemble import MOST_ITERATIONS, STARTS
from core.training.network.results import NetworkResults
from core.training.network.search import CORRELATION_LIMIT
from core.training.network.study import GROUPS


def description(inputs: tuple[str, ...], hidden: int) -> str:
    nodes = "1 hidden node" if hidden == 1 else f"{hidden} hidden nodes"
    return f"the average of {GROUPS} networks with {nodes}, on {'; '.join(inputs)}"


def methods(results: NetworkResults, *, censored: bool) -> tuple[str, ...]:
    effort = results.effort
    sentences = [
        "A network with one sigmoid hidden layer was grown and pruned as by Chen et al. (2007), "
        f"choosing from {results.features} inputs, of which {results.dose_features} describe dose. "
        f"No two inputs could be correlated at {CORRELATION_LIMIT} or more.",
        "Dose, age and stage could only raise the risk, and FEV1 and DLCO only lower it.",
        f"Each network was the best of {STARTS} starts, trained by back-propagation with momentum "
        f"and stopped early on a validation group. Of {effort.networks:,} starts, over "
        f"{effort.architectures:,} architectures, {effort.capped / effort.networks:.1%} reached "
        f"the cap of {MOST_ITERATIONS:,} iterations.",
        f"The AUC is that of Algorithm A, which repeated the whole search in each of {GROUPS} "
        "stratified folds. Missing values took the mean of that fold's training patients, from "
        "whom the scaling and correlations were also learnt.",
        "The stored model is that of Algorithm B, the search on all development patients. Its "
        "output was calibrated, and the discriminant's threshold chosen by Youden's index, on "
        "Algorithm A's held-out outputs.",
        "AUCs were compared by DeLong's paired test, where the paper used ROCKIT's binormal test.",
    ]
    if censored:
        sentences.append(
            "The networks learnt from patients whose state at the horizon was known, to within 60 "
            "days. Held-out figures use all patients, weighted for censoring."
        )
    return tuple(sentences)
