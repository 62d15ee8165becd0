"""What a run found: the verdict, the key figures, and a tab for each topic."""

from functools import partial

import streamlit as st

from core.reporting.blocks import file_stem
from core.reporting.heatmap import best_cell, cell_block, grid_table, heatmap_chart
from core.reporting.results import HEATMAP, methods_section, result_topics
from core.reporting.summary import summary_section
from core.text import for_markdown
from core.training.findings import Grid
from core.training.results import OutcomeResults, Results
from core.workflows.access import Person
from core.workflows.report import model_report
from core.workflows.runs import list_runs, load_results
from dashboard.formats import predicted
from dashboard.navigation import link
from dashboard.pickers import pick_run
from dashboard.run_progress import show_progress
from dashboard.sections import show, show_block, show_title, show_topics
from dashboard.widgets import chart, download, empty_state, heading, simulated_badge


def render(person: Person) -> None:
    heading("Results")
    runs = list_runs(person)
    if not runs:
        advice = "Train a model on a cohort, and how well it works is shown here."
        empty_state("There is no run yet", advice, page="train", action="Train a model")
        return
    picker, actions = st.columns([3, 2], vertical_alignment="bottom")
    with picker:
        run = pick_run(runs)
    st.query_params["run"] = str(run.id)
    if run.state != "finished" or not run.model:
        show_progress(person, run.id)
        return
    with actions, st.container(horizontal=True, vertical_alignment="center"):
        name = file_stem(f"{run.model} report", simulated=run.simulated)
        download("Report", partial(model_report, person, run.model), f"{name}.html")
        link("models", "Open the model", model=run.model)

    results = load_results(person, run.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        outcome = _pick_outcome(results, run.id)
        simulated_badge(results.simulated)
    show([summary_section(outcome)], key="summary")
    topics = result_topics(outcome) | {"Methods": lambda: [methods_section(outcome)]}
    key = f"heatmap-{run.id}-{outcome.endpoint.name}"
    own = {HEATMAP: partial(_show_grid, outcome.grid, key, run.simulated)} if outcome.grid else {}
    show_topics(topics, key="results", simulated=results.simulated, own=own)


def _pick_outcome(results: Results, run: int) -> OutcomeResults:
    titles = [for_markdown(predicted(outcome.endpoint)) for outcome in results.outcomes]
    if len(titles) == 1:
        st.markdown(f"**{titles[0]}**", width="content")
        return results.outcomes[0]
    index = st.segmented_control(
        "Outcome",
        range(len(titles)),
        format_func=titles.__getitem__,
        default=0,
        required=True,
        key=f"outcome-{run}",
        label_visibility="collapsed",
    )
    return results.outcomes[index]


def _show_grid(grid: Grid, key: str, simulated: bool) -> None:
    """The heatmap beside the ROC curve of the cell last clicked, at first the best one."""
    clicked = st.session_state[key]["selection"]["points"] if key in st.session_state else []
    remembered = f"{key}-cell"
    if clicked:
        st.session_state[remembered] = clicked[0]["point_index"]
    cell = st.session_state.get(remembered, best_cell(grid))
    heatmap = heatmap_chart(grid)
    left, right = st.columns([8, 5], gap="medium")
    with left:
        show_title(heatmap, key="heatmap", simulated=simulated)
        chart(
            heatmap.figure, key=key, name=file_stem("heatmap", simulated=simulated), clickable=True
        )
        st.caption(for_markdown(f"Click a cell to see its ROC curve. {heatmap.caption}"))
    with right:
        show_block(cell_block(grid, cell), key="cell", simulated=simulated)
    table = st.expander("Every cell, with its setting", key="cells", on_change="rerun")
    if table.open:
        with table:
            show_block(grid_table(grid), key="cell-table", simulated=simulated)
