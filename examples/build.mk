all: $(BUILD)/examples/game_loop

$(BUILD)/examples/game_loop: $(call objects,examples/game_loop.c) $(LIBRARY)
	$(link)
