# Links in the core of each earlier released rules. See docs/internals/engines.md.

PRESENT_RULES := $(shell sed -n 's/^.define KITH_RULES //p' core/kith.h)
ENGINE_LIST := storage/engine/engines.list
engine_tree = $(shell awk '$$1 == "$(1)" { print $$2 }' $(ENGINE_LIST))
# `make dist` packs each engine's source here, since a tarball has no history.
engine_archive = storage/engine/rules-$(1).tar
has_engine = $(or $(wildcard $(call engine_archive,$(1))), \
                  $(shell git cat-file -t $(call engine_tree,$(1)) 2>/dev/null))

RELEASED_EARLIER := $(filter-out $(PRESENT_RULES),$(shell awk '/^[0-9]/ { print $$1 }' $(ENGINE_LIST)))
EARLIER_RULES := $(strip $(foreach rules,$(RELEASED_EARLIER),$(if $(call has_engine,$(rules)),$(rules))))
LACKING_RULES := $(filter-out $(EARLIER_RULES),$(RELEASED_EARLIER))

$(BUILD)/engines/rules-%.tar: $(ENGINE_LIST)
	@mkdir -p $(@D)
	@cp $(call engine_archive,$*) $@ 2>/dev/null || \
		git -C "$$(git rev-parse --show-toplevel)" archive --prefix=core/ $(call engine_tree,$*) >$@.new
	@test ! -f $@.new || mv $@.new $@

# It is built by this Makefile, without warnings: a released core cannot be mended for a new compiler.
$(BUILD)/engines/%.o: $(BUILD)/engines/rules-%.tar | $(filter deps,$(MAKECMDGOALS))
	@rm -rf $(BUILD)/engines/$* && mkdir $(BUILD)/engines/$* && tar -xmf $< -C $(BUILD)/engines/$*
	@$(MAKE) -s -C $(BUILD)/engines/$* -f $(abspath Makefile) BUILD=build WARNINGS=-w build/libkith.o
	@objcopy $$(nm -g --defined-only -j $(BUILD)/engines/$*/build/libkith.o | \
		sed 's/.*/--redefine-sym &=rules$*_&/') $(BUILD)/engines/$*/build/libkith.o $@

# The name of this file holds the list, so the table is compiled again when that changes.
ENGINE_STAMP := $(BUILD)/engines/linked$(subst $() ,,$(EARLIER_RULES:%=-%))

$(ENGINE_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/linked* && touch $@
	$(if $(LACKING_RULES),@echo "Without its git history this build lacks the engine of rules $(LACKING_RULES) and cannot replay their past.")

$(BUILD)/obj/storage/engine/table.o: $(ENGINE_STAMP)
$(BUILD)/obj/storage/engine/table.o: private COMPILE += '-DEARLIER_ENGINES(X)=$(foreach rules,$(EARLIER_RULES),X($(rules)))'
