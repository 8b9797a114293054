# `make examples` builds the ENet server and client. The client links only libsightline-view.

ENET_OBJ := $(OBJ)/docs/examples/enet

.PHONY: examples
examples: $(BUILD)/enet-server $(BUILD)/enet-client

$(call objects,$(call sources,docs/examples/enet)): | $(call need,enet/enet.h,libenet-dev)

$(BUILD)/enet-server: $(ENET_OBJ)/server.o $(ENET_OBJ)/game.o $(ENET_OBJ)/common.o $(STATIC)
	$(call say,LINK) $(LINK) $^ -lenet $(LIB_LIBS) $(LDLIBS) -o $@

$(BUILD)/enet-client: $(ENET_OBJ)/client.o $(ENET_OBJ)/common.o $(VIEW_STATIC)
	$(call say,LINK) $(LINK) $^ -lenet $(LDLIBS) -o $@
