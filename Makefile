PYTHON ?= python

.PHONY: test lint reproduce bench accuracy demo

test:
	$(PYTHON) -m pytest -q -n 2

lint:
	ruff check .
	ruff format --check .
	mypy
	lint-imports

reproduce:
	for script in examples/paper*.py; do $(PYTHON) $$script || exit 1; done

bench:
	$(PYTHON) benchmarks/run.py

accuracy:
	$(PYTHON) benchmarks/accuracy.py

demo:
	mkdir -p build
	$(PYTHON) -m tca_asp report example:weather -o build/report.html
