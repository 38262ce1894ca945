# Each target sets up what it needs in .venv. `make test PYTHON=python3.13` chooses the Python for a new one.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint bench

run: $(INSTALLED)
	$(BIN)/zxbasic run programs/runaway.bas

test: $(INSTALLED)
	$(BIN)/pytest -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict zxbasic

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --editable '.[rom,dev]'
	$(BIN)/python -m compileall -q zxbasic  # pip leaves this undone for an editable install
	touch $@
