# A cluster as local processes. See docs/operations/cluster.md.

.PHONY: cluster bench-cluster

PORT ?= 8080
CLUSTER_TOOLS := $(BUILD)/tools/nats-server $(BUILD)/tools/nginx

# Installing either package would start a server on every address, so one that is not installed
# already is only unpacked.
$(CLUSTER_TOOLS): $(BUILD)/tools/%: | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@if program=$$(PATH=$$PATH:/usr/sbin command -v $*); then ln -sf "$$program" $@; else \
		cd $(@D) && apt-get -qq download $* && dpkg -x $*_*.deb $*.root && \
		ln -sf $*.root/usr/sbin/$* $*; fi

cluster bench-cluster test-cluster: $(CLUSTER_TOOLS)
cluster bench-cluster test-cluster: private export PATH := $(abspath $(BUILD))/tools:$(PATH)

cluster: $(BUILD)/kith ## Run three NATS servers, two nodes and nginx, from PORT (8080) up
	@docker/cluster/local.sh $(BUILD)/kith $(BUILD)/cluster $(PORT)

bench-cluster: $(PROGRAMS) $(BUILD)/probe | deps-node ## Measure the table of docs/operations/scaling.md
	@BUILD=$(BUILD) node tests/bench/cluster.js

# For tests/server/cluster/credentials.c.
$(BUILD)/tests/cluster: private LIBS += -lhogweed
