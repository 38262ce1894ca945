# make.py does the work, so that Windows needs no make. `make test PYTHON=python3.13` chooses the Python for a new .venv.
PYTHON ?= python3
TARGETS := run test lint lowest bench vsix

.PHONY: $(TARGETS)
.NOTPARALLEL:

$(TARGETS):
	@$(PYTHON) make.py $@
