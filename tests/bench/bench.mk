# Load tests and benchmarks. See docs/operations/load-testing.md and docs/operations/performance.md.

.PHONY: load load-hostile bench bench-stored bench-waking soak deps-bench

load: $(PROGRAMS) ## Run kith-load against a server of its own; ARGS='--people 5000' passes options
	@tests/server/load/serve-and-load.sh $(BUILD) $(ARGS)

load-hostile: $(PROGRAMS) ## Show that 20 hostile tokens hurt no other client, under a 2 GB cap
	@status=0; for world in '--world masquerade --speed 0.1' '--people 600 --advance 2880'; do \
	    echo "$$world"; MEMORY_CAP=2000000000 tests/server/load/serve-and-load.sh $(BUILD) \
	        --hostile 20 $$world $(ARGS) || status=1; \
	done; exit $$status

bench: $(PROGRAMS) $(BUILD)/probe $(BUILD)/calls | deps-bench ## Measure the table of docs/operations/performance.md; ROWS='polling inputs' picks rows
	@BUILD=$(BUILD) node tests/bench/bench.js $(ROWS)

bench-stored: $(PROGRAMS) $(BUILD)/stock ## Measure one server with WORLDS (100,000) stored worlds, 200 in use at a time
	@tests/bench/many-worlds.sh $(BUILD) stored $(WORLDS)

bench-waking: $(PROGRAMS) ## Measure how long the bundled town, a month old, takes to open
	@tests/bench/many-worlds.sh $(BUILD) waking

soak: $(PROGRAMS) $(BUILD)/probe | deps-node ## Watch memory and descriptors under load, for MINUTES (9)
	@BUILD=$(BUILD) node tests/bench/bench.js soak

deps-bench: deps-node
	@$(call install_packages,sqlite3 valgrind wrk nginx-light)

$(BUILD)/stock: $(BUILD)/obj/tests/bench/stock.o $(PRODUCT)
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/probe: $(BUILD)/obj/tests/bench/probe.o $(PRODUCT)
	@$(LINK) -Wl,--wrap=hook_run,--wrap=emit $^ $(LIBS) -o $@

$(BUILD)/calls: $(BUILD)/obj/tests/bench/calls.o $(BUILD)/obj/tests/support/test.o $(PRODUCT) \
    $(patsubst %,$(BUILD)/obj/tests/core/determinism/%.o,improvise cards moves talk)
	@$(LINK) $^ $(LIBS) $(TEST_LIBS) -o $@
