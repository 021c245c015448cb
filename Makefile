# `make` builds every program, and the library, into build/. `make help` lists the other targets.

BUILD ?= build
OPT ?= -O2 -g
SANITIZE ?=

# Contraction would make results differ between machines. The table walkers see structs through
# generic types, so they need aliasing to be allowed.
LANGUAGE := -std=c17 -ffp-contract=off -fno-strict-aliasing -fno-math-errno -D_GNU_SOURCE
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            -Wno-missing-field-initializers -Wno-format-nonliteral -Wno-format-truncation \
            -Wno-unknown-warning-option $(WERROR)
INCLUDES := -I. -I$(BUILD)/gen
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(INCLUDES) $(OPT) $(SANITIZE) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(OPT) $(SANITIZE) $(LDFLAGS)

CORE_LIBS := -ljansson -lm
LIBS := -lmicrohttpd -lsqlite3 -lzstd -lz -lnettle -lnats -pthread $(CORE_LIBS)
TEST_LIBS = $(shell pkg-config --libs check) -lcurl

PACKAGES := build-essential pkg-config libjansson-dev libmicrohttpd-dev libsqlite3-dev \
            libzstd-dev libxxhash-dev zlib1g-dev nettle-dev libcurl4-openssl-dev libnats-dev \
            check curl git jq openssl

sources = $(sort $(shell find $(1) -name node_modules -prune -o -name '*.c' -print 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

CORE := $(call objects,core)
MAIN := $(BUILD)/obj/server/cli/main.o
LOAD := $(call objects,server/load)
ENGINES = $(EARLIER_RULES:%=$(BUILD)/engines/%.o)
BINDINGS := $(call objects,api/bindings)
PRODUCT = $(CORE) $(ENGINES) $(filter-out $(MAIN) $(LOAD) $(BINDINGS),$(call objects,storage api server))
PROGRAMS := $(BUILD)/kith $(BUILD)/kith-load
LIBRARIES := $(BUILD)/libkith.a $(BUILD)/libkith.so
SONAME := libkith.so.0

# Each folder under tests/ with a *_test.c file is one program, named for the folder.
SUITE_FOLDERS := $(sort $(patsubst %/,%,$(dir $(filter %_test.c,$(call sources,tests)))))
SUITES := $(notdir $(SUITE_FOLDERS))
suite_objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(filter %/$(1),$(SUITE_FOLDERS))/*.c)))
SUPPORT := $(call objects,tests/support)

.PHONY: all help deps run test clean $(SUITES:%=test-%)
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS) $(LIBRARIES) ## Build every program, and the library

-include storage/engine/engines.mk

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 16

SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
install_packages = dpkg -s $(1) >/dev/null 2>&1 || { $(SUDO) apt-get update && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $(1); }

deps: ## Install the Debian packages that building and testing need
	@$(call install_packages,$(PACKAGES))

run: $(BUILD)/kith ## Serve the bundled town
	$(BUILD)/kith serve

test: $(SUITES:%=test-%) ## Run every test; test-<folder> runs one folder's

$(SUITES:%=test-%): test-%: $(BUILD)/tests/% $(PROGRAMS)
	KITH=$(abspath $(BUILD))/kith $<

clean: ## Remove what was built
	rm -rf $(BUILD)

$(BUILD)/kith: $(MAIN) $(PRODUCT)
	@$(LINK) $^ $(LIBS) -o $@

# The core as one object, in which only kith.h's functions are visible.
$(CORE): private COMPILE += -fPIC -fvisibility=hidden

$(BUILD)/libkith.o: $(CORE)
	@$(CC) -r -nostdlib $^ -o $@.all
	@objcopy --wildcard --keep-global-symbol='kith_*' $@.all $@

$(BUILD)/libkith.a: $(BUILD)/libkith.o
	@rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/libkith.so: $(CORE)
	@$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(CORE_LIBS) -o $@
	@ln -sf libkith.so $(BUILD)/$(SONAME)

$(BUILD)/kith-load: $(LOAD) $(PRODUCT)
	@$(LINK) $^ $(LIBS) -lcurl -o $@

$(BUILD)/tests/%: $$(call suite_objects,$$*) $(SUPPORT) $(PRODUCT)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) $(TEST_LIBS) -o $@

# Files that are compiled in. A module includes "<its folder>/<name>.json.inc" as the bytes of an
# array, with a NUL after them. "server/bundle.inc" has a row of {path, bytes, size} for each file
# of server/worlds and server/web.
bytes = od -An -v -tu1 $(1) | sed 's/[0-9][0-9]*/&,/g'
BUNDLED := $(sort $(shell find server/worlds server/web -type f 2>/dev/null))
GENERATED := $(patsubst %,$(BUILD)/gen/%.inc,$(shell find core -name '*.json') server/bundle)

$(BUILD)/gen/%.json.inc: %.json
	@mkdir -p $(@D)
	@{ $(call bytes,$<); echo 0; } >$@

$(BUILD)/gen/server/bundle.inc: $(BUNDLED) $(wildcard server/worlds server/web)
	@mkdir -p $(@D)
	@for file in $(BUNDLED); do \
		echo "{\"$${file#server/}\", (const unsigned char[]){"; $(call bytes,$$file); \
		echo "0}, $$(wc -c <$$file)},"; \
	done >$@

# Optimising a test takes longer than running it.
$(BUILD)/obj/%_test.o: private COMPILE += -O0

$(BUILD)/obj/%.o: %.c | $(GENERATED) $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo "cc $<")
	@$(COMPILE) -MMD -MP -c $< -o $@

-include $(wildcard .ci/*.mk docker/*.mk docker/*/*.mk tests/*/*.mk tests/*/*/*.mk api/bindings/*.mk api/bindings/*/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
