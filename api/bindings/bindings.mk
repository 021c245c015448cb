# What the bindings share.

$(BUILD)/describe: $(BUILD)/obj/api/bindings/describe.o $(PRODUCT)
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/openapi.json: $(BUILD)/describe
	@$< >$@.new && mv $@.new $@

# Debian has no jansson for WebAssembly or Windows, so its source package is unpacked under build/.
# It comes from the machine's own Debian mirror, by a list of sources and an index of its own.
JANSSON := $(abspath $(BUILD))/jansson
JANSSON_APT = apt-get -qq -o Dir::Etc::SourceList=$(JANSSON)/sources.list -o Dir::Etc::SourceParts=- \
              -o Dir::State::lists=$(JANSSON)/lists -o Dir::Cache=$(JANSSON)/lists
JANSSON_FILES := dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value

# Compile its files with -DHAVE_CONFIG_H. Its include/ has every header that the core needs but libc's.
$(JANSSON)/source: | $(filter deps,$(MAKECMDGOALS))
	@rm -rf $(JANSSON) && mkdir -p $(JANSSON)/lists/partial $(JANSSON)/include
	@. /etc/os-release && sources() { apt-get indextargets --format 'deb-src $$(REPO_URI) $$(RELEASE) main' \
		'Origin: Debian' "Codename: $$VERSION_CODENAME" | head -n 1; } && \
		{ [ -n "$$(sources)" ] || $(SUDO) apt-get update; } && sources >$(JANSSON)/sources.list
	cd $(JANSSON) && $(JANSSON_APT) update && $(JANSSON_APT) source --download-only jansson
	@cd $(JANSSON) && dpkg-source -q --no-check -x jansson_*.dsc unpacked
	@cp $(JANSSON)/unpacked/src/jansson.h /usr/include/xxhash.h $(JANSSON)/include
	@sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' \
		$(JANSSON)/unpacked/src/jansson_config.h.in >$(JANSSON)/include/jansson_config.h
	@printf "#define HAVE_STDINT_H 1\n#define INITIAL_HASHTABLE_ORDER 3\n" >$(JANSSON)/include/jansson_private_config.h
	@mv $(JANSSON)/unpacked/src $@
