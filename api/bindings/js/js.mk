# The npm package, and the browser client with no server. See docs/guide/javascript.md.

.PHONY: deps-wasm npm demo lint-npm

JS := api/bindings/js
WASM := $(BUILD)/wasm
NPM := $(BUILD)/npm
NPM_VERSION := $(shell sed -n 's/^.define KITH_VERSION "\(.*\)"/\1/p' core/kith.h)
NPM_ARCHIVE := $(BUILD)/kith-$(NPM_VERSION).tgz

# wasi-libc declares errno as thread-local, and clang 14 has only this model for it.
WASM_CC := clang --target=wasm32-wasi -O2 -mbulk-memory -mnontrapping-fptoint -msign-ext \
           -ftls-model=local-exec
WASM_OWN := $(patsubst %.c,$(WASM)/%.o,$(call sources,core $(JS)) api/http/query.c api/http/arguments.c)
WASM_JANSSON := $(JANSSON_FILES:%=$(WASM)/jansson/%.o)
# The stack comes first in memory, so that overflowing it traps and overwrites nothing.
WASM_LINK := -mexec-model=reactor -Wl,--stack-first,-z,stack-size=1048576,--strip-all \
             -Wl,--import-memory,--initial-memory=4194304,--max-memory=2147483648 \
             -Wl,--export-dynamic,--export=malloc,--export=free

deps-wasm: | $(filter deps,$(MAKECMDGOALS))
	@$(call install_packages,clang lld wasi-libc libclang-rt-14-dev-wasm32 libxxhash-dev dpkg-dev)

# One after the other, since two installs cannot run at once.
deps-ci: deps-wasm
$(JANSSON)/source: | deps-wasm

$(WASM)/jansson/%.o: | $(JANSSON)/source
	@mkdir -p $(@D)
	@$(WASM_CC) -w -DHAVE_CONFIG_H -fvisibility=hidden -I$(JANSSON)/include -c $(JANSSON)/source/$*.c -o $@

$(WASM_OWN): $(WASM)/%.o: %.c | $(GENERATED) $(JANSSON)/source
	@mkdir -p $(@D)
	@$(WASM_CC) $(LANGUAGE) $(WARNINGS) $(INCLUDES) -isystem $(JANSSON)/include -DKITH_API= \
		-fvisibility=hidden -MMD -MP -c $< -o $@

-include $(wildcard $(WASM_OWN:.o=.d))

$(WASM)/kith.wasm: $(WASM_OWN) $(WASM_JANSSON)
	@$(WASM_CC) $(WASM_LINK) $^ -o $@

$(WASM)/worlds.js: $(wildcard server/worlds/*.json) server/worlds
	@mkdir -p $(@D)
	@{ printf 'export default '; jq -nRc 'reduce inputs as $$line ({}; .[input_filename | .[14:-5]] += $$line + "\n")' \
		$(filter %.json,$^); } >$@

$(WASM)/schema.d.ts: $(BUILD)/openapi.json $(WEB_MODULES)
	@mkdir -p $(@D)
	@$(WEB_BIN)/openapi-typescript $< --default-non-nullable=false --empty-objects-unknown -o $@ >/dev/null

JS_RUNTIME := $(wildcard $(JS)/package/*.js) server/web/kith.js $(WASM)/kith.wasm $(WASM)/worlds.js

$(NPM_ARCHIVE): $(JS_RUNTIME) $(JS)/package/types.d.ts $(JS)/package/package.json $(WASM)/schema.d.ts
	@rm -rf $(NPM) && mkdir -p $(NPM) && cp $^ $(NPM)
	@cp docs/guide/javascript.md $(NPM)/README.md
	@jq '.version = "$(NPM_VERSION)"' $(JS)/package/package.json >$(NPM)/package.json
	@cd $(NPM) && npm pack --silent --no-update-notifier --pack-destination .. >/dev/null

npm: $(NPM_ARCHIVE) ## Pack the npm package, which runs worlds in WebAssembly
	@echo $<

demo: $(JS_RUNTIME) $(BUILD)/openapi.json ## Write the browser client with no server into build/demo
	@rm -rf $(BUILD)/demo && cp -r server/web $(BUILD)/demo && cp $(JS)/demo/* $(BUILD)/demo
	@mkdir $(BUILD)/demo/local && cp $^ $(BUILD)/demo/local

lint: lint-npm

lint-npm: npm
	@$(WEB_BIN)/tsc --allowJs --checkJs --strict --noEmit --target es2023 --module nodenext \
		--lib es2023,dom $(NPM)/index.js $(NPM)/types.d.ts
