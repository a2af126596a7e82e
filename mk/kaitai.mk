KAITAI_READERS := $(BUILD)/kaitai

NODE_MODULES_kaitai := 1
NODE_MODULES_test := 1

.PHONY: kaitai
kaitai: $(KAITAI_READERS)/TharsisProfFraming.js $(KAITAI_READERS)/TharsisProf2.js ## generate JavaScript readers from the Kaitai Struct descriptions
test-programs: kaitai

$(KAITAI_READERS)/TharsisProfFraming.js: conformance/adapters/kaitai/compile.js spec/tharsis_prof_framing.ksy \
		spec/tharsis_prof.ksy | $(AFTER_SETUP)
	$(call quietly,KSC) node $< spec/tharsis_prof_framing.ksy $(@D)

$(KAITAI_READERS)/TharsisProf2.js: conformance/adapters/kaitai/compile.js spec/tharsis_prof_2.ksy | $(AFTER_SETUP)
	$(call quietly,KSC) node $^ $(@D)
