import subprocess
import sys
from dataclasses import replace

import numpy as np

from core import archive
from core.models.shapes import Network
from core.reporting.blocks import Text
from core.reporting.network import network_sections
from core.reporting.network_figures import choices_figure, diagram
from core.training.network.results import Choice, NetworkResults
from tests.core.training.network.samples import small_fit


def blocks_of(results):
    return [block for section in network_sections(results) for block in section.blocks]


def titled(blocks, ending):
    return [block for block in blocks if getattr(block, "title", "").endswith(f"{ending})")]


def test_stored_results_give_each_of_the_papers_tables_and_figures():
    results = archive.load(NetworkResults, archive.dump(small_fit().network))
    blocks = blocks_of(results)

    for name in ["Table I", "Table II", "Table III", *(f"Figure {n}" for n in range(2, 6))]:
        assert len(titled(blocks, name)) == 1
    first_row = titled(blocks, "Table I")[0].frame.iloc[0].tolist()
    assert first_row[:3] == [
        "All variables",
        "Cross-validation",
        f"{small_fit().headline.value:.2f}",
    ]
    assert titled(blocks, "Table II")[0].frame["Input"].tolist() == list(results.inputs)
    texts = " ".join(block.text for block in blocks if isinstance(block, Text))
    assert "chosen on all patients" in texts
    assert "10,000 random fills" in texts


def test_with_dose_variables_alone_there_is_nothing_to_compare():
    results = replace(small_fit().network, dose_alone=None, dose_features=4, fills=None)
    blocks = blocks_of(results)
    assert set(titled(blocks, "Table I")[0].frame["Inputs"]) == {"Dose alone"}
    assert not titled(blocks, "Figure 4")


def test_the_diagram_draws_each_weight_that_is_not_zero_and_keeps_labels_literal():
    network = Network(np.array([[1.0, 0.0], [-2.0, 0.5]]), np.zeros(2), np.array([1.0, 0.0]), 0.0)
    plot = diagram(network, ["Dose", "<b>FEV1</b>"])
    edges = [trace.name for trace in plot.data if trace.mode == "lines"]
    assert edges == ["Raises the risk", "Lowers it", "Raises the risk", "Raises the risk"]
    assert plot.layout.yaxis.ticktext[1] == "&lt;b&gt;FEV1&lt;/b&gt;"


def test_a_stored_input_that_no_fold_chose_is_still_listed():
    plot = choices_figure([Choice("Age", 7)], ["V20"], 10)
    assert plot.layout.yaxis.ticktext == ("Age", "V20")
    assert [(bars.x, bars.y) for bars in plot.data] == [((0,), (1,)), ((7,), (0,))]


def test_showing_results_does_not_import_numba():
    script = "import sys, core.reporting.network; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
