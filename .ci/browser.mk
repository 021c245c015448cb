# The browser client's tests, in headless Chromium. CHROMIUM names another browser than PATH's.

.PHONY: test-browser

test-browser: $(BUILD)/kith ## Run the browser client's tests; needs Node.js and Chromium
	@$(call install_packages,chromium)
	cd tests/browser && npm ci --no-audit --no-fund && KITH=$(abspath $<) npm test
