# Python serves only cross-checks, browser tests and benchmarks. Its packages go into a virtual
# environment of the project's own. Targets name $(PYTHON_READY), or $(PEERS_READY) if they also
# need PyTorch and faiss, as a prerequisite.

VENV ?= .venv
PYTHON := $(VENV)/bin/python
PYTHON_READY := $(VENV)/checks-installed
PEERS_READY := $(VENV)/peers-installed

$(PYTHON_READY): tests/python/requirements.txt
	test -x $(PYTHON) || python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@

$(PEERS_READY): tests/python/requirements-peers.txt | $(PYTHON_READY)
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@
