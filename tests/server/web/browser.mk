# The browser client's tests and linters. CHROMIUM names another browser than PATH's.

.PHONY: deps-node deps-browser test-browser screenshot lint-web format-web

WEB_TOOLS := tests/server/web
WEB_MODULES := $(WEB_TOOLS)/node_modules/.package-lock.json
WEB_BIN := $(WEB_TOOLS)/node_modules/.bin
PRETTIER := $(WEB_BIN)/prettier --config $(WEB_TOOLS)/prettier.config.js --log-level warn \
            '**/*.{js,mjs,css,html}'

deps-node:
	@command -v node >/dev/null && command -v npm >/dev/null || { $(call install_packages,nodejs npm); }

$(WEB_MODULES): $(WEB_TOOLS)/package.json $(WEB_TOOLS)/package-lock.json | deps-node
	cd $(WEB_TOOLS) && npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-update-notifier

# One after the other, since two installs cannot run at once.
deps-browser: deps-node
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || { $(call install_packages,chromium); }

test-browser: $(BUILD)/kith $(WEB_MODULES) deps-browser ## Run the browser client's tests in headless Chromium
	KITH=$(abspath $<) node --test --test-concurrency=2 --test-reporter=spec $(WEB_TOOLS)/*.test.js

screenshot: $(BUILD)/kith $(WEB_MODULES) deps-browser ## Retake docs/screenshot.png
	@$(call install_packages,pngquant fonts-inter fonts-sil-charis fonts-noto-color-emoji)
	KITH=$(abspath $<) node $(WEB_TOOLS)/screenshot.js $(BUILD)/screenshot.png
	pngquant --force --strip --nofs --output docs/screenshot.png $(BUILD)/screenshot.png

lint: lint-web

lint-web: $(WEB_MODULES) ## Check the format, lint and types of the JavaScript and CSS
	@$(PRETTIER) --check
	@$(WEB_BIN)/eslint --config $(WEB_TOOLS)/eslint.config.js --max-warnings 0 .
	@$(WEB_BIN)/tsc --project $(WEB_TOOLS)

format: format-web

format-web: $(WEB_MODULES) ## Format the JavaScript and CSS
	@$(PRETTIER) --write
