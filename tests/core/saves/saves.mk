# The mutation test makes up inputs as the random-input test does.
$(BUILD)/tests/saves: $(filter-out %_test.o,$(call objects,tests/core/determinism))
