# kith.dll, cross-built with MinGW. See docs/guide/csharp.md.

.PHONY: deps-windows windows test-wine

WINDOWS := $(BUILD)/windows
WINDOWS_CC := x86_64-w64-mingw32-gcc -O2
WINDOWS_CORE := $(patsubst %.c,$(WINDOWS)/obj/%.o,$(call sources,core))
WINDOWS_JANSSON := $(JANSSON_FILES:%=$(WINDOWS)/jansson/%.o)

deps-windows: | $(JANSSON)/source
	@$(call install_packages,gcc-mingw-w64-x86-64-win32)

$(WINDOWS_JANSSON): $(WINDOWS)/jansson/%.o: | deps-windows
	@mkdir -p $(@D)
	@$(WINDOWS_CC) -w -DHAVE_CONFIG_H -D__USE_MINGW_ANSI_STDIO -I$(JANSSON)/include -c $(JANSSON)/source/$*.c -o $@

$(WINDOWS_CORE): $(WINDOWS)/obj/%.o: %.c | $(GENERATED) deps-windows
	@mkdir -p $(@D)
	@$(WINDOWS_CC) $(LANGUAGE) $(INCLUDES) -isystem $(JANSSON)/include \
		'-DKITH_API=__declspec(dllexport)' -MMD -MP -c $< -o $@

-include $(wildcard $(WINDOWS_CORE:.o=.d))

$(WINDOWS)/kith.dll: $(WINDOWS_CORE) $(WINDOWS_JANSSON)
	@$(WINDOWS_CC) -shared -static -s $^ -Wl,--out-implib,$(WINDOWS)/kith.lib -o $@

windows: $(WINDOWS)/kith.dll ## Cross-build kith.dll, with kith.lib to link against it
	@echo $<

$(WINDOWS)/scene.exe: tests/api/platforms/scene.c $(WINDOWS)/kith.dll
	@$(WINDOWS_CC) -I. $< $(WINDOWS)/kith.lib -o $@

test-wine: $(WINDOWS)/scene.exe $(BUILD)/kith ## Check every golden scene's hash from kith.dll, under Wine
	@$(call install_packages,wine wine64)
	@test -z "$$(x86_64-w64-mingw32-objdump -p $(WINDOWS)/kith.dll | sed '/DLL Name/!d; /KERNEL32\|msvcrt\|ADVAPI32/d')"
	WINEPREFIX=$(abspath $(WINDOWS))/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' \
		tests/api/platforms/scenes.sh $(BUILD)/kith wine $<
