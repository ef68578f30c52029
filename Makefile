PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-bounds lint

run: .venv/base
	$(BIN)/everyfit run configs/calendar.toml --out data/runs/calendar

test: .venv/test
	$(BIN)/pytest -q

# Kernels check no bounds, so their tests run once more with the checks compiled in.
test-bounds: .venv/test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q tests/kernels

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/test .venv/dev: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
