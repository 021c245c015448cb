# The tests and the benchmark of the npm package and of the client with no server.

.PHONY: test-npm bench-npm

NPM_TESTED = KITH=$(abspath $(BUILD))/kith KITH_BUILD=$(abspath $(BUILD))

test-npm: $(BUILD)/kith npm demo deps-browser ## Test the npm package and the demo, in Node and Chromium
	$(NPM_TESTED) node --test --test-concurrency=2 --test-reporter=spec tests/api/js/*.test.js

bench-npm: $(BUILD)/kith npm ## Measure the npm package against its targets
	@$(NPM_TESTED) node tests/api/js/bench.js
