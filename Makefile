# `make run` and `make test` set up all that they need in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
SETUP := pyproject.toml constraints.txt

.PHONY: run test lint bench accuracy schemas

run: .venv/installed
	$(BIN)/classify-route examples/civil-war/manifest.json --rules-only -o runs/civil-war/manifest.json

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.venv/source $(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python tests/benchmarks/speed.py

accuracy: .venv/installed
	$(BIN)/python tests/benchmarks/accuracy.py

schemas: .venv/installed
	$(BIN)/python -m classify_route.schemas.generate

$(BIN)/pip:
	@echo "Setting up .venv, which takes a minute or two the first time."
	$(PYTHON) -m venv .venv

.venv/installed: $(SETUP) | $(BIN)/pip
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q cli routing schemas
	touch $@

# mypy and import-linter need the folders under the name that they install as.
.venv/installed-dev: $(SETUP) | $(BIN)/pip
	$(INSTALL) --editable ".[dev,cluster]"
	mkdir -p .venv/source/classify_route
	for folder in cli prompts routing schemas; do ln -sfn ../../../$$folder .venv/source/classify_route/$$folder; done
	touch $@ .venv/installed

.venv/installed-torch: $(SETUP) | $(BIN)/pip
	$(INSTALL) --editable ".[transcribe,train]"
	touch $@

.venv/installed-bench: .venv/installed-dev .venv/installed-torch
	$(INSTALL) magika
	touch $@
