# Installing and packaging, and the checks of both.

.PHONY: install uninstall dist deb test-package test-dist test-metrics

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define KITH_VERSION "\(.*\)"/\1/p' core/kith.h)
MAINTAINER ?= The kith project
DIST := $(BUILD)/kith-$(VERSION).tar.gz
DEB = $(BUILD)/kith_$(VERSION)_$(shell dpkg --print-architecture).deb
INTO = "$(DESTDIR)$(PREFIX)"

$(BUILD)/kith.1: $(BUILD)/kith
	@$< --manual >$@.new && mv $@.new $@

install: $$(PROGRAMS) $(LIBRARIES) $(BUILD)/kith.1 ## Install under DESTDIR and PREFIX (/usr/local)
	install -D -t $(INTO)/bin $(PROGRAMS)
	install -D -m 644 -t $(INTO)/include core/kith.h
	install -D -m 644 -t $(INTO)/lib $(BUILD)/libkith.a
	install -m 644 $(BUILD)/libkith.so $(INTO)/lib/$(SONAME)
	ln -sf $(SONAME) $(INTO)/lib/libkith.so
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' core/kith.pc.in >$(BUILD)/kith.pc
	install -D -m 644 -t $(INTO)/lib/pkgconfig $(BUILD)/kith.pc
	install -D -m 644 -t $(INTO)/share/man/man1 $(BUILD)/kith.1
	install -D -m 644 -t $(INTO)/share/doc/kith README.md CHANGELOG.md
	find docs -type f -exec install -D -m 644 {} $(INTO)/share/doc/kith/{} \;
	sed 's|/usr/local/bin/|$(PREFIX)/bin/|' docker/kith.service >$(BUILD)/kith.service
	install -D -m 644 -t $(INTO)/lib/systemd/system $(BUILD)/kith.service

uninstall: ## Remove what install put there; stored worlds stay
	rm -f $(addprefix $(INTO)/bin/,$(notdir $(PROGRAMS))) $(INTO)/share/man/man1/kith.1 \
		$(INTO)/lib/systemd/system/kith.service $(INTO)/include/kith.h \
		$(addprefix $(INTO)/lib/,libkith.a libkith.so $(SONAME) pkgconfig/kith.pc)
	rm -rf $(INTO)/share/doc/kith

dist: $(EARLIER_RULES:%=$(BUILD)/engines/rules-%.tar) ## Pack the sources into build/kith-<version>.tar.gz
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(DIST) --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=node_modules --exclude='storage/engine/*.tar' \
		--transform 's|^.*engines/rules-|storage/engine/rules-|;s|^|kith-$(VERSION)/|S' $^ \
		$(wildcard Makefile *.md .ci .clang-* .dockerignore .gitignore api core docker docs server storage tests)

STAGE := $(abspath $(BUILD))/deb

# dpkg-shlibdeps works out Depends, and only beside a debian/control.
deb: $$(PROGRAMS) ## Make a Debian package in build/
	rm -rf $(STAGE)
	@$(MAKE) install DESTDIR=$(STAGE)/root PREFIX=/usr
	strip $(STAGE)/root/usr/bin/*
	strip --strip-unneeded $(STAGE)/root/usr/lib/$(SONAME) $(STAGE)/root/usr/lib/libkith.a
	gzip -9n $(STAGE)/root/usr/share/man/man1/kith.1
	install -D -m 644 /dev/null $(STAGE)/debian/control
	install -d -m 755 $(STAGE)/root/DEBIAN
	cd $(STAGE) && dpkg-shlibdeps -O root/usr/bin/* >depends && printf '%s\n' \
		'Package: kith' 'Version: $(VERSION)' "Architecture: $$(dpkg --print-architecture)" \
		'Maintainer: $(MAINTAINER)' 'Section: games' 'Priority: optional' \
		"Installed-Size: $$(du -sk root/usr | cut -f1)" "Depends: $$(cut -d= -f2- depends)" \
		'Description: deterministic social simulation server' \
		' Simulates a society, serves it over HTTP, and replays its log exactly.' >root/DEBIAN/control
	echo 'activate-noawait ldconfig' >$(STAGE)/root/DEBIAN/triggers
	dpkg-deb --root-owner-group --build $(STAGE)/root $(DEB)

test-package: deb ## Check that the installed program, and the package's, serve the town
	MAKE='$(MAKE)' tests/package/check.sh installed
	tests/package/check.sh packaged $(abspath $(DEB))

test-package test-dist: export KITH = $(abspath $(BUILD))/kith

test-dist: dist $(BUILD)/kith ## Check that the sources, as packed, build and serve the town
	tests/package/check.sh unpacked $(abspath $(DIST))

# Installing promtool's package would start a Prometheus server, so it is only unpacked.
$(BUILD)/prometheus/usr/bin/promtool:
	@mkdir -p $(BUILD)/prometheus
	cd $(BUILD)/prometheus && apt-get -qq download prometheus && dpkg -x prometheus_*.deb .

test-metrics: $(BUILD)/prometheus/usr/bin/promtool $(BUILD)/kith ## Check /metrics with promtool
	tests/package/check.sh metrics $(abspath $^)

.PHONY: fixtures
fixtures: $(BUILD)/tests/upgrade $(BUILD)/kith ## Store a sample of each format under the present rules
	KITH=$(abspath $(BUILD))/kith KITH_REWRITE=1 $<

# For tests/server/operations/inexact_test.c.
$(BUILD)/tests/operations: private LIBS += -Wl,--wrap=world_restore_sharing
