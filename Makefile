PYTHON ?= python3
OUT ?= runs/standard
BIN := .venv/bin

.PHONY: train test lint pictures install

train: install
	$(BIN)/snakeleague train --out $(OUT) $(ARGS)

test: .venv/dev-installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

pictures: .venv/dev-installed
	$(BIN)/python docs/pictures/draw.py $(OUT)

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
