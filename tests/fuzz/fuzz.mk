# The targets of tests/fuzz/targets.c under libFuzzer, with ASan and UBSan. An input that fails is
# left in build/fuzz/, and `KITH_FUZZ=<target> build/fuzz/fuzzer <input>` runs it again.

FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(shell sed -n 's/^    {"\([a-z]*\)", run_.*/\1/p' tests/fuzz/targets.c)
FUZZ := $(BUILD)/fuzz

.PHONY: fuzz fuzzer $(FUZZ_TARGETS:%=fuzz-%)

fuzz: $(FUZZ_TARGETS:%=fuzz-%) ## Fuzz each parser for FUZZ_SECONDS; fuzz-<target> runs one

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzer
	@mkdir -p $(FUZZ)/corpus/$*
	KITH_FUZZ=$* KITH_CORPUS=$(FUZZ)/corpus/$* \
		$(FUZZ)/fuzzer -max_total_time=$(FUZZ_SECONDS) \
		-rss_limit_mb=2048 -timeout=60 -print_final_stats=1 -artifact_prefix=$(FUZZ)/$*- \
		$(FUZZ)/corpus/$*

fuzzer:
	@$(call install_packages,clang libclang-rt-dev)
	@$(MAKE) BUILD=$(FUZZ) CC=clang OPT='-O1 -g1' $(FUZZ)/fuzzer \
		SANITIZE='-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'

$(BUILD)/fuzzer: $(filter-out %_test.o,$(call objects,tests/fuzz storage)) $(CORE) $(ENGINES) \
                 $(addprefix $(BUILD)/obj/,api/http/query.o server/fucine/dialect.o \
                     tests/support/live_on.o)
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@
