# The C# binding's tests, under Mono. See docs/guide/csharp.md.

.PHONY: deps-mono test-mono

MONO := $(BUILD)/mono
RUN_MONO := env LD_LIBRARY_PATH=$(abspath $(BUILD)) mono

deps-mono:
	@$(call install_packages,mono-mcs)

$(MONO)/Conversation.exe: api/bindings/csharp/Conversation.cs
$(MONO)/Scene.exe: tests/api/platforms/Scene.cs
$(MONO)/Calls.exe: tests/api/platforms/Calls.cs

$(MONO)/%.exe: api/bindings/csharp/Kith.cs | deps-mono
	@mkdir -p $(@D)
	@mcs -warn:4 -warnaserror -out:$@ $^

test-mono: $(addprefix $(MONO)/,Conversation.exe Scene.exe Calls.exe) $(BUILD)/libkith.so $(BUILD)/kith ## Check the C# binding, and every golden scene's hash through it
	$(RUN_MONO) $(MONO)/Calls.exe
	printf '1\n1\n' | $(RUN_MONO) $(MONO)/Conversation.exe | grep -c '^You: ' | grep -x 2
	tests/api/platforms/scenes.sh $(BUILD)/kith $(RUN_MONO) $(MONO)/Scene.exe
