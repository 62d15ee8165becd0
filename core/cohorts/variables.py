"""The variables that a complete spec describes, with what it takes to read each one again."""

from collections import Counter
from dataclasses import replace

from core.cohorts.derived import EVER_SMOKED
from core.cohorts.labels import sort_labels, standard_label, yes_no_label
from core.cohorts.outcome_reading import OutcomeReader
from core.cohorts.proposal.columns import is_own_coding
from core.cohorts.proposal.names import label_of, words
from core.cohorts.proposal.profile import MAX_LEVELS, Profile
from core.cohorts.scales import SCALES
from core.cohorts.sources import Derivation, Reading, Source
from core.cohorts.spec import ColumnSpec, Spec
from core.cohorts.tables.cells import is_missing, label_key, parse_yes_no
from core.cohorts.tables.table import Table, header_key
from core.cohorts.values import relabelled
from core.cohorts.variable import Level, Meaning, Variable
from core.errors import InputError


def column_variables(table: Table, profiles: dict[str, Profile], spec: Spec) -> list[Variable]:
    stored = [name for name in table.columns if name in spec.columns]
    variables = [
        _variable(table, profiles[name], spec.columns[name])
        for name in stored
        if spec.columns[name].use in ("predictor", "browse")
    ]
    labels = Counter(variable.label for variable in variables)
    return [v if labels[v.label] == 1 else replace(v, label=v.name) for v in variables]


def derived_variables(reader: OutcomeReader, variables: list[Variable]) -> list[Variable]:
    """Age, BED, days to and of treatment, and ever smoked, unless the file has them already."""
    spec = reader.spec
    meant: dict[Meaning | None, Variable] = {}
    for variable in variables:
        if not variable.left_out and "eqd" not in words(variable.name):
            meant.setdefault(variable.meaning, variable)

    def dated(derivation: Derivation, *columns: str) -> Source:
        readings = tuple(
            Reading(date_order=reader.order(column), file_date_order=reader.table.order_of(column))
            for column in columns
        )
        return Source(columns, readings, derivation)

    def of(derivation: Derivation, *parts: Variable) -> Source:
        readings = tuple(part.source.reading() for part in parts)
        return Source(tuple(part.name for part in parts), readings, derivation)

    found = []
    if spec.start and spec.birth and "age" not in meant:
        source = dated("age", spec.birth, spec.start)
        found.append(Variable("age", "Age", "number", "age", "years", source=source))
    if "dose" in meant and "fractions" in meant and "bed" not in meant:
        source = of("bed", meant["dose"], meant["fractions"])
        found.append(Variable("bed", "BED", "number", "bed", "Gy", source=source))
    for name, label, first, last in [
        ("planning_days", "Planning scan to first fraction", spec.planning, spec.start),
        ("treatment_days", "First to last fraction", spec.start, spec.end),
    ]:
        if first and last:
            source = dated("days_between", first, last)
            found.append(Variable(name, label, "number", unit="days", source=source))
    smoking = meant.get("smoking")
    if smoking and [level.label for level in smoking.levels] == ["Current", "Former", "Never"]:
        source = of("ever_smoked", smoking)
        found.append(
            Variable("ever_smoked", "Ever smoked", "category", levels=EVER_SMOKED, source=source)
        )
    taken = set(map(header_key, reader.table.columns))
    return [variable for variable in found if header_key(variable.name) not in taken]


def _variable(table: Table, column: Profile, spec: ColumnSpec) -> Variable:
    meaning = None if spec.meaning == "none" else spec.meaning
    kind = spec.kind or "number"
    unit = "Gy" if meaning in ("dose", "bed") else spec.unit  # cGy is converted cell by cell
    reading = Reading(
        decimal=column.decimal,
        file_decimal=table.decimal,
        zero_is_missing=bool(spec.zero_is_missing),
        missing=spec.missing,
        blank=spec.blank or "",
        labels=spec.labels,
        offset=spec.offset or 0,
    )
    levels: tuple[Level, ...] = ()
    if spec.levels and kind != "number":
        levels = _numbered(list({label_key(label): label for label in spec.levels}.values()))
        reading = replace(reading, coded=True)
    elif kind == "category":
        levels = _numbered(_labels(column, meaning, reading))
    elif kind == "ordinal":
        on_scale = meaning in SCALES and (
            bool(spec.labels) or spec.offset is not None or not is_own_coding(column, meaning)
        )
        reading = replace(reading, coded=not on_scale)
        levels = _scale(column, meaning, reading) if on_scale else _codes(column, meaning, reading)
    return Variable(
        name=column.name,
        label=spec.label or label_of(column.name, meaning, spec.unit),
        kind=kind,
        meaning=meaning,
        unit=unit if kind == "number" else "",
        levels=levels,
        left_out="" if spec.use == "predictor" else spec.why or "Left out in the spec",
        source=Source((column.name,), (reading,)),
    )


def _numbered(labels: list[str]) -> tuple[Level, ...]:
    return tuple(Level(float(code), label) for code, label in enumerate(labels))


def _labels(column: Profile, meaning: Meaning | None, reading: Reading) -> list[str]:
    """The distinct labels that the column's cells stand for, each in its commonest spelling."""
    if column.distinct and not 0 < len(column.labels) <= MAX_LEVELS:
        raise InputError(
            f"'{column.name}' has over {MAX_LEVELS} different values, too many for categories. "
            'Give it kind = "number", or use = "ignore".'
        )
    unknown = set(map(label_key, reading.missing)) | ({"0"} if reading.zero_is_missing else set())
    texts = [*column.labels, *(t for t in column.cells.texts if is_missing(t))]
    texts = [text for text in texts if label_key(text) not in unknown]
    labels = [standard_label(t, meaning) for t in relabelled(texts, reading) if not is_missing(t)]
    if meaning == "sex":
        labels = [label for label in labels if label_key(label) != "none"]
    answers = [parse_yes_no(label) for label in labels]
    in_digits = all(label_key(label).isdecimal() for label in labels)
    if None not in answers and (not in_digits or meaning in ("chemotherapy", "lung_comorbidity")):
        return ["No", "Yes"]
    if {"Yes", "No"} <= {yes_no_label(label) for label in labels if len(label) > 1}:
        labels = [yes_no_label(label) for label in labels]
    distinct = {label_key(label): label for label in reversed(labels)}
    return sort_labels(
        [key if column.is_whole and key.isdecimal() else label for key, label in distinct.items()]
    )


def _scale(column: Profile, meaning: Meaning | None, reading: Reading) -> tuple[Level, ...]:
    scale = SCALES[meaning]
    places = map(scale.parse, relabelled(list(column.labels), reading))
    return scale.levels(substages=any(place and place % 1 for place in places))


def _codes(column: Profile, meaning: Meaning | None, reading: Reading) -> tuple[Level, ...]:
    """Whole numbers stand for themselves, with the steps between them that nobody here has."""
    labels = _labels(column, None, reading)
    if not column.is_whole or reading.labels:
        return _numbered(labels)
    codes = [int(label) for label in labels if label.isdecimal()]
    if not codes or max(codes) > MAX_LEVELS:
        return _numbered(labels)
    lowest = min(
        *codes, 0 if meaning == "performance_status" and not reading.zero_is_missing else 1
    )
    return tuple(Level(float(code), str(code)) for code in range(lowest, max(codes) + 1))
