# Needs Python 3.11 or later, and make. Everything else goes into the virtual environment.
PYTHON ?= python3
VENV ?= .venv
DATA ?= ../shared/data
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench constraints

# Options for the server go in ARGS: make run ARGS="--port 8600"
run: $(VENV)/.product
	$(BIN)/radrisk serve $(ARGS)

test: $(VENV)/.tools
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Parts and options go in ARGS: make bench ARGS="caret clicks --rscript /path/to/Rscript"
bench: $(VENV)/.tools
	$(BIN)/python -m benchmarks.speed "$(DATA)" $(ARGS)

constraints: $(VENV)/.tools
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "RadRisk needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

$(VENV)/.tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable ".[cluster,dev]"
	touch $@ $(VENV)/.product
