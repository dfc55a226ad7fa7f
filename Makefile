# Every target sets up what it needs in .venv.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pyport
VENV := $(CURDIR)/.venv
PYTHON := .venv/bin/python
PARITY ?= $(if $(CONDA),live,replay)

.PHONY: demo test lint record differential seeded-faults docs benchmark

demo: .venv/.runtime
	$(PYTHON) vignettes/mccca_meal_drink.py

test: lint
	@echo "Parity runs in $(PARITY) mode$(if $(CONDA),,: R is installed only where there is micromamba or conda)."
	$(PYTHON) -m pytest -n auto --parity=$(PARITY)

lint: .venv/.test
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

record: .venv/.test
	$(PYTHON) -m pytest parity/test_cases.py --parity=record

differential: .venv/.test
	$(PYTHON) -m pytest parity/test_cases.py -k test_random -n auto --parity=live --random=200

seeded-faults: .venv/.test
	$(PYTHON) -m tools.seed_faults

docs: .venv/.test
	$(PYTHON) -m tools.write_docs
	$(PYTHON) -m mkdocs build --strict

benchmark: .venv/.test
	$(PYTHON) -m benchmarks

ifneq ($(CONDA),)
MICROMAMBA := $(findstring micromamba,$(CONDA))
ADD = "$(CONDA)" $(if $(MICROMAMBA),install -y,env update) -q -p "$(VENV)" -f

.venv/.runtime: environment.yml pyproject.toml
	test -d .venv/conda-meta || "$(CONDA)" create -y -q -p "$(VENV)" --override-channels -c conda-forge
	$(ADD) environment.yml
	$(PYTHON) -m pip install -q --no-deps --no-build-isolation -e .
	touch $@

.venv/.test: .venv/.runtime environment-test.yml parity/cran-packages.txt
	$(ADD) environment-test.yml
	"$(CONDA)" run -p "$(VENV)" Rscript tools/install_originals.R parity/cran-packages.txt "$(CACHE)" \
		$$(Rscript -e 'cat(getOption("repos")[1])' 2>/dev/null)
	touch $@
else
.venv/.runtime: pyproject.toml
	python3 -m venv .venv
	$(PYTHON) -m pip install -q -e .
	touch $@

.venv/.test: .venv/.runtime
	$(PYTHON) -m pip install -q -e '.[test]'
	touch $@
endif
