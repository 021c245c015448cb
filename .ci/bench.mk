# Load tests and benchmarks. See docs/load-testing.md and docs/performance.md.

.PHONY: load

load: $(PROGRAMS) ## Run kith-load against a server of its own; ARGS='--people 5000' passes options
	@tests/load/serve-and-load.sh $(BUILD) $(ARGS)
