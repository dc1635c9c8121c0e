# make bench CORPORA=folder      times glyphsift and its peers; the folder holds impressions/
#   ROWS="sift kmeans"           only these: each is a file tests/bench/NAME_rows.py
#   BENCH_OPTIONS="--fonts 100"  on fewer fonts; --help lists the options

$(BUILD)/bench: $(call objects_of,$(call sources_in,tests/bench)) $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(LINK)

.PHONY: bench
bench: $(BUILD)/glyphsift $(BUILD)/bench $(PEERS_READY)
	$(if $(CORPORA),,$(error name the folder that holds impressions/: make bench CORPORA=folder))
	@PYTHONPATH=tests/python $(PYTHON) tests/bench/run_benchmarks.py --build "$(BUILD)" \
	  --corpora "$(CORPORA)" $(BENCH_OPTIONS) $(ROWS)
