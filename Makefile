ifeq ($(OS),Windows_NT)
PYTHON ?= python
SCRIPTS := Scripts
else
PYTHON ?= python3
SCRIPTS := bin
endif
BIN := .venv/$(SCRIPTS)
OLDEST := .venv-oldest/$(SCRIPTS)

.PHONY: run test test-bounds test-browsers test-oldest lint

run: .venv/base
	$(BIN)/everyfit run configs/calendar.toml --out data/runs/calendar

# Many tests wait for other processes, so three at a time are quicker even on two cores.
test: .venv/test
	$(BIN)/pytest -q -n 3 --dist loadfile -m "not browser"

# Kernels check no bounds, so their tests run once more with the checks compiled in.
test-bounds: .venv/test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal tests/kernels

# The page to play on, the booklets and the reports. docs/play.md says which programs this needs.
BROWSERS ?= chromium firefox webkit
test-browsers: .venv/browsers
	EVERYFIT_BROWSERS="$(BROWSERS)" $(BIN)/pytest -q -n auto --maxprocesses 3 --dist loadgroup -m browser tests/outputs

# The tests that lean most on other libraries, with the oldest version of each that pyproject.toml allows.
test-oldest: .venv-oldest/test
	$(OLDEST)/pytest -q -n auto --maxprocesses 4 --dist loadfile tests/store/test_readers.py tests/store/test_formats.py tests/store/test_damage.py \
	  tests/inputs tests/api/test_commands.py tests/outputs/test_report.py tests/verification/test_diff.py \
	  tests/runner/test_cluster.py::test_every_command_gives_the_local_result

lint: .venv/dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

node_modules/.package-lock.json: package.json
	npm install --silent --no-audit --no-fund --ignore-scripts
	touch $@

.venv/pyvenv.cfg .venv-oldest/pyvenv.cfg:
	$(PYTHON) -m venv $(@D)

.venv/base: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/test .venv/browsers .venv/dev: .venv/%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@

.venv-oldest/test: pyproject.toml tests/oldest.py | .venv-oldest/pyvenv.cfg
	$(OLDEST)/python tests/oldest.py > $(@D)/constraints.txt
	$(OLDEST)/python -m pip install -q -c $(@D)/constraints.txt -e ".[test]"
	touch $@
