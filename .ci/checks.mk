# Checks beyond `make test`. .ci/run calls all but test-aarch64.

.PHONY: deps-ci format lint lint-includes reference golden golden-alone test-asan test-tsan \
        test-builds test-i386 test-aarch64

CI_PACKAGES := clang clang-format clang-tidy shellcheck
C_FILES = $(shell find core storage api server tests -name '*.[ch]' -not -path '*/node_modules/*')
# Long studies of the simulation gain nothing from a second, slower run.
QUICK_SUITES = $(filter-out %_study,$(SUITES))

deps-ci: deps deps-browser ## Install what the linters and other compilers need too
	@$(call install_packages,$(CI_PACKAGES) $(CROSS_PACKAGES_i386))

format: ## Format the code
	@clang-format -i $(C_FILES)

lint-includes: ## Check that includes run one way between folders, and that the core is portable
	@.ci/includes_test.sh
	@.ci/includes.sh
	@! grep -rnE '\b(qsort|qsort_r|stpcpy|memmem|memrchr|mempcpy|strchrnul|strndup|asprintf)\(' core || \
		{ echo "These differ or are lacking in other C libraries. To sort, use stable_sort."; false; }

# At a low priority, so that it can fill the gaps beside tests that mostly wait.
lint: lint-includes $(GENERATED) ## Check the format, and run the linters
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck .ci/run $(shell find . -name '*.sh' -not -path '*/node_modules/*' -not -path './build/*')
	@printf '%s\n' $(filter %.c,$(C_FILES)) | nice -n 19 xargs -P "$$(nproc)" -n 8 sh -c \
		'clang-tidy --quiet "$$@" -- $(LANGUAGE) $(INCLUDES) 2>/dev/null' -

reference: $(BUILD)/tests/docs ## Write docs/reference/ from the modules' tables
	KITH_REWRITE=1 CK_RUN_SUITE=reference_test.c $<

golden: $(BUILD)/tests/golden ## Record the golden hashes; under released rules it only adds new ones
	KITH_REWRITE=1 $<

test-asan: export LSAN_OPTIONS := suppressions=$(CURDIR)/.ci/leaks.supp:print_suppressions=0
test-asan: ## Run the tests under AddressSanitizer and UBSan
	@$(MAKE) BUILD=$(BUILD)/asan OPT='-O1 -g1' $(QUICK_SUITES:%=test-%) \
		SANITIZE='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

# A server must end at its first race, or one that a test kills would hide it.
test-tsan: export TSAN_OPTIONS := halt_on_error=1 suppressions=$(CURDIR)/.ci/races.supp $(TSAN_OPTIONS)
test-tsan: ## Run the server's and the cluster's tests under ThreadSanitizer
	@$(MAKE) BUILD=$(BUILD)/tsan OPT='-O1 -g1' SANITIZE=-fsanitize=thread test-server test-cluster

test-builds: test-i386 ## Check the golden hashes under gcc -O0, gcc -O3, clang and 32-bit gcc
	@$(MAKE) BUILD=$(BUILD)/gcc-O0 CC=gcc OPT=-O0 golden-alone
	@$(MAKE) BUILD=$(BUILD)/gcc-O3 CC=gcc OPT='-O3 -march=native' golden-alone
	@$(MAKE) BUILD=$(BUILD)/clang CC=clang OPT='-O2 -march=native' golden-alone

# Debian's libraries for another processor are unpacked under build/, so that the machine's own are
# left alone. The stem is Debian's name for the architecture.
CROSS := $(abspath $(BUILD))/cross
CROSS_PACKAGES_i386 := gcc-i686-linux-gnu libc6-dev-i386-cross
CROSS_PACKAGES_arm64 := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
CROSS_APT = apt-get -qq -o APT::Architecture=$* -o APT::Architectures=$* -o Dir::State::status=/dev/null \
            -o Dir::State::lists=$(@D)/lists -o Dir::Cache=$(@D)/lists

$(CROSS)/%/root:
	@$(call install_packages,$(CROSS_PACKAGES_$*))
	@mkdir -p $(@D)/lists/partial
	cd $(@D) && $(CROSS_APT) update && $(CROSS_APT) download libjansson-dev check libsubunit-dev libxxhash-dev
	for deb in $(@D)/*.deb; do dpkg -x "$$deb" $@; done

# SSE2 rounds each operation to a double, as every other target does. The x87 default does not.
test-i386: $(CROSS)/i386/root ## Check the golden hashes with 32-bit pointers
	@$(MAKE) BUILD=$(BUILD)/i386 CC=i686-linux-gnu-gcc OPT='-O1 -msse2 -mfpmath=sse' \
		CPPFLAGS='-isystem $</usr/include' LDFLAGS='-static -L$</usr/lib/i386-linux-gnu' golden-alone

test-aarch64: $(CROSS)/arm64/root ## Check the golden hashes on aarch64 under qemu-user
	@$(MAKE) BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc CPPFLAGS='-isystem $</usr/include' \
		LDFLAGS='-static -L$</usr/lib/aarch64-linux-gnu' EMULATOR=qemu-aarch64 golden-alone

# The golden test with only the core, which is all that it needs.
golden-alone: $(CORE) $(call objects,tests/core/golden) $(BUILD)/obj/server/generator/reference.o \
              $(addprefix $(BUILD)/obj/tests/support/,runner.o scenes.o test.o workload.o)
	@$(LINK) $^ $(CORE_LIBS) $(shell pkg-config --libs check) -o $(BUILD)/golden
	$(EMULATOR) $(BUILD)/golden
