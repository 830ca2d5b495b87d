PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# The work is spread over processes, which would only get in the way of each other's BLAS threads.
SPREAD := OPENBLAS_NUM_THREADS=1

.PHONY: book chapter pdf lab refresh course test test-site bench lock

book: .venv/book
	$(SPREAD) $(BIN)/python -m booktools.build

chapter: .venv/book
	$(BIN)/python -m booktools.build --only $(NAME)

pdf: .venv/book
	$(SPREAD) $(BIN)/python -m booktools.build --pdf

lab: .venv/book
	$(BIN)/jupyter lab book

refresh: .venv/book
	$(SPREAD) $(BIN)/python -m booktools.refresh $(NOTEBOOKS)

course: .venv/dev
	$(BIN)/python -m booktools.course $(FOLDER)

test: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(SPREAD) $(BIN)/pytest -q -n auto --dist loadfile --nbval book linreg tests README.md

test-site: .venv/dev book
	$(SPREAD) $(BIN)/pytest -q -n auto tests/site

bench: .venv/book
	$(BIN)/python -m benchmarks

COMPILE := $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate
lock: .venv/dev
	echo "-e ." | $(COMPILE) - --group book -o requirements.txt
	grep -v '^-e' requirements.txt | $(COMPILE) --group dev -c - -o requirements-dev.txt

.venv/book: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/dev: requirements-dev.txt .venv/book
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@
