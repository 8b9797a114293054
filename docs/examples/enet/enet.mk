# `make examples` builds the ENet server and client. The client links only libsightline-view.

enet_objects = $(patsubst %,$(OBJ)/docs/examples/enet/%.o,$1 common protocol summary)

.PHONY: examples
examples: $(BUILD)/enet-server $(BUILD)/enet-client

$(call objects,$(call sources,docs/examples/enet) tests/enet/test_enet.c): | \
    $(call need,enet/enet.h,libenet-dev)

$(BUILD)/enet-server: $(call enet_objects,server connections replication game recorder) $(STATIC)
	$(call say,LINK) $(LINK) $^ -lenet $(LIB_LIBS) $(LDLIBS) -o $@

$(BUILD)/enet-client: $(call enet_objects,client scene) $(VIEW_STATIC)
	$(call say,LINK) $(LINK) $^ -lenet $(LDLIBS) -o $@

# The example's test also uses ENet itself, to send malformed messages to both programs.
$(BUILD)/tests/enet/test_enet: private TEST_LIBS += -lenet
$(BUILD)/tests/enet/test_enet: | $(BUILD)/enet-server $(BUILD)/enet-client $(COMMAND)
