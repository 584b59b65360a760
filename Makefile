PYTHON ?= python3
VENV ?= .venv

.PHONY: test lint docs bench

test: $(VENV)/installed
	$(VENV)/bin/python -m pytest -q --numprocesses=auto

lint: $(VENV)/installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict matrices regression

docs: $(VENV)/installed
	$(VENV)/bin/python -m sphinx --quiet --fail-on-warning --fresh-env docs build/docs

# Settings that pin OpenBLAS to an older processor would make NumPy look slower than it is.
bench: $(VENV)/installed
	$(VENV)/bin/python -m pip install --quiet --group bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
		$(VENV)/bin/python -m pytest -q tests/benchmarks --benchmark-quiet $(ARGS)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --editable . --group dev
	touch $@
