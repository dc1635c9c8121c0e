.PHONY: demo
demo: all $(BUILD)/demo-fonts.fetched
	@XDG_CACHE_HOME="$(abspath $(BUILD))/cache" \
	  sh scripts/demo.sh $(BUILD)/glyphsift $(BUILD)/demo-fonts $(BUILD)/demo

$(BUILD)/demo-fonts.fetched: scripts/fetch-demo-fonts.sh
	@sh $< $(BUILD)/demo-fonts
	@touch $@
