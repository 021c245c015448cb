# The Python package. See docs/guide/python.md.

.PHONY: deps-python wheel lint-python test-python figures bench-mesa

PYTHON ?= /usr/bin/python3
PY := api/bindings/python
PY_BUILD := $(abspath $(BUILD))/python
PY_VERSION := $(shell sed -n 's/^.define KITH_VERSION "\(.*\)"/\1/p' core/kith.h)
PY_PLATFORM := linux_$(shell uname -m)
WHEEL := $(BUILD)/kith-$(PY_VERSION)-py3-none-$(PY_PLATFORM).whl
PY_PACKAGES := python3-build python3-setuptools python3-wheel python3-venv python3-pip mypy \
               python3-pandas python3-networkx python3-matplotlib python3-pytest dpkg-dev libxxhash-dev

deps-python: | $(filter deps deps-wasm,$(MAKECMDGOALS)) ## Install what the Python package is built and tested with
	@$(call install_packages,$(PY_PACKAGES))

deps-ci: deps-python

# jansson is linked in and hidden, so the wheel needs only the C library. It is compiled here because
# Debian's static one is not position-independent.
$(JANSSON)/source: | deps-python

$(PY_BUILD)/jansson/%.o: | $(JANSSON)/source
	@mkdir -p $(@D)
	@$(CC) -O2 -w -fPIC -fvisibility=hidden -DHAVE_CONFIG_H -DHAVE_ATOMIC_BUILTINS \
		-I$(JANSSON)/include -c $(JANSSON)/source/$*.c -o $@

$(PY_BUILD)/libkith.so: $(CORE) $(JANSSON_FILES:%=$(PY_BUILD)/jansson/%.o)
	@$(LINK) -shared -Wl,--strip-debug $^ -lm -o $@

$(WHEEL): $(PY_BUILD)/libkith.so $(wildcard $(PY)/kith/*.py server/worlds/*.json) \
          $(PY)/pyproject.toml docs/guide/python.md | deps-python
	@rm -rf $(PY_BUILD)/source && mkdir -p $(PY_BUILD)/source/kith
	@cp $< $(PY)/kith/*.py $(PY)/kith/py.typed server/worlds/*.json $(PY_BUILD)/source/kith
	@for name in jansson xxhash; do \
		cp /usr/share/doc/lib$$name-dev/copyright $(PY_BUILD)/source/kith/$$name.copyright; done
	@cp $(PY)/pyproject.toml $(PY_BUILD)/source && cp docs/guide/python.md $(PY_BUILD)/source/README.md
	@cd $(PY_BUILD)/source && echo $(PY_VERSION) >VERSION && \
		printf '[bdist_wheel]\nplat_name = $(PY_PLATFORM)\n' >setup.cfg && \
		{ $(PYTHON) -m build --wheel --no-isolation --outdir $(abspath $(@D)) >log 2>&1 || { cat log; false; }; }

wheel: $(WHEEL) ## Build the Python package, which carries the library
	@echo $<

# Debian has neither ruff nor Mesa. $(call from_conda,PACKAGES) installs them in the target's prefix.
from_conda = command -v micromamba >/dev/null || \
	{ echo "$(2), or put micromamba on PATH, with which make gets it from conda-forge" >&2; exit 1; }; \
	micromamba create -qy -p $(@:%/bin/$(@F)=%) --override-channels -c conda-forge $(1) >/dev/null
RUFF ?= $(or $(shell command -v ruff),$(PY_BUILD)/ruff/bin/ruff)
MESA_PYTHON ?= $(PY_BUILD)/mesa/bin/python

$(PY_BUILD)/ruff/bin/ruff:
	@$(call from_conda,ruff,Install ruff (pipx install ruff))

$(PY_BUILD)/mesa/bin/python:
	@$(call from_conda,'mesa>=3' networkx,Set MESA_PYTHON to a Python that has Mesa 3)

lint-python: $(filter $(PY_BUILD)/%,$(RUFF)) | deps-python ## Run ruff on all the Python, and mypy on the package
	@cd $(PY) && $(RUFF) check --quiet --no-cache . && $(RUFF) format --quiet --no-cache --diff .
	@cd $(PY) && $(PYTHON) -m mypy --no-error-summary --cache-dir $(PY_BUILD)/mypy kith

# $(call with_wheel,COMMAND) runs it in a folder outside the checkout, which has the installed wheel
# and copies of the examples and tests.
with_wheel = set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m pip install --quiet --no-index --root-user-action ignore --target "$$away" $(WHEEL); \
	cp -r $(PY)/examples $(PY)/tests "$$away"; cd "$$away"; export PYTHONPATH="$$away:$$away/examples"; $(1)

test-python: $(WHEEL) $(BUILD)/kith ## Test the wheel and its examples, installed outside the checkout
	@$(call with_wheel,KITH=$(abspath $(BUILD))/kith KITH_DOCS=$(CURDIR)/docs $(PYTHON) -m pytest -q $(PYTEST_ARGS) tests)

figures: $(WHEEL) ## Draw the figures of docs/guide/studies.md
	@$(call with_wheel,for name in rumour small_world thresholds; do \
		$(PYTHON) examples/$$name.py $(CURDIR)/docs/guide/figures/$$name.png; done)

bench-mesa: $(WHEEL) $(filter $(PY_BUILD)/%,$(MESA_PYTHON)) ## Time the rumour among 200 in kith and in Mesa
	@$(call with_wheel,$(MESA_PYTHON) examples/against_mesa.py)
