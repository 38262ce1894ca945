# Each target sets up what it needs in .venv. `make test PYTHON=python3.13` chooses the Python for a new one.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
NODE_INSTALLED := node_modules/installed
LOWEST := .venv/lowest
INSTALL_LOWEST := $(BIN)/uv pip install --python $(LOWEST)

.PHONY: run test lint lowest bench vsix

run: $(INSTALLED)
	$(BIN)/zxbasic run programs/runaway.bas

# The browser's tests run by themselves, in Chromium and WebKit. Without those or Node, -rs says that they were skipped.
test: $(INSTALLED)
	$(BIN)/pytest -n auto --ignore tests/browser
	$(BIN)/pytest -rs tests/browser

lint: $(INSTALLED) $(NODE_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict zxbasic
	$(BIN)/lint-imports
	npm run --silent lint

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

# The extension for VS Code, as dist/zxbasic.vsix.
vsix: $(INSTALLED) $(NODE_INSTALLED)
	mkdir -p dist editors/vscode/dist
	$(BIN)/python editors/vscode/grammar.py > editors/vscode/dist/grammar.json
	npm run --silent package --workspace editors/vscode

$(NODE_INSTALLED): package.json editors/vscode/package.json zxbasic/frontends/web/page/package.json
	@command -v npm >/dev/null || { echo "This needs Node.js and npm: see https://nodejs.org" >&2; exit 1; }
	npm install --no-audit --no-fund
	touch $@

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --editable '.[rom,dev]'
	$(BIN)/python -m compileall -q zxbasic  # pip leaves this undone for an editable install
	touch $@
