# make bench CORPORA=folder      times glyphsift and its peers; the folder holds impressions/
#   ROWS="sift kmeans"           only these: each is a file tests/bench/NAME_rows.py
#   BENCH_OPTIONS="--fonts 100"  on fewer fonts; --help lists the options
# make bench-commands CORPORA=folder   times the commands, on everyday inputs and on large ones
#   ROWS="fonts pictures"              only these; also studies, generators, search and library
# make bench-scale CORPORA=folder      the paper's study on stand-ins of up to MyFonts' size (7 GB)
#   ROWS="1000 2000"                   only these numbers of fonts

NAMED_CORPORA = "$(or $(CORPORA),$(error name the folder that holds impressions/: CORPORA=folder))"
CJK_COLLECTION ?= /usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc

$(BUILD)/bench: $(call objects_of,$(call sources_in,tests/bench)) $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(LINK)

.PHONY: bench bench-commands bench-scale
bench: $(BUILD)/glyphsift $(BUILD)/bench $(PEERS_READY)
	@PYTHONPATH=tests/python $(PYTHON) tests/bench/run_benchmarks.py --build "$(BUILD)" \
	  --corpora $(NAMED_CORPORA) $(BENCH_OPTIONS) $(ROWS)

$(BUILD)/stand-in: $(call objects_of,tests/scale/stand_in.cpp) $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(LINK)

bench-commands: all $(BUILD)/stand-in $(PYTHON_READY)
	@$(PYTHON) tests/scale/commands.py "$(BUILD)" $(NAMED_CORPORA) "$(CJK_COLLECTION)" $(ROWS)

bench-scale: all $(BUILD)/stand-in $(PYTHON_READY)
	@$(PYTHON) tests/scale/paper_size.py "$(BUILD)" $(NAMED_CORPORA) $(ROWS)
