# Each target sets up what it needs in .venv. `make test PYTHON=python3.13` chooses the Python for a new one.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST := .venv/lowest
INSTALL_LOWEST := $(BIN)/uv pip install --python $(LOWEST)

.PHONY: run test lint lowest bench

run: $(INSTALLED)
	$(BIN)/zxbasic run programs/runaway.bas

test: $(INSTALLED)
	$(BIN)/pytest -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict zxbasic
	$(BIN)/lint-imports

# Starts the REPL and runs programs on the oldest versions that pyproject.toml allows.
lowest: $(INSTALLED)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(INSTALL_LOWEST) --resolution lowest-direct --only-binary :all: --requirements pyproject.toml --extra rom
	$(INSTALL_LOWEST) --quiet pytest hypothesis
	$(INSTALL_LOWEST) --quiet --no-deps --editable .
	$(LOWEST)/bin/pytest --quiet tests/repl/test_terminal.py tests/cli/test_run.py tests/machine_code/test_usr.py \
		tests/frontends/editor/test_lsp.py

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --editable '.[rom,dev]'
	$(BIN)/python -m compileall -q zxbasic  # pip leaves this undone for an editable install
	touch $@
