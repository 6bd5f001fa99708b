#include "model/model.h"

#ifdef TRACEVIC_DEFAULT_MODEL
#define TRACEVIC_MODEL_BYTES ".incbin \"" TRACEVIC_DEFAULT_MODEL "\"\n"
#else
#define TRACEVIC_MODEL_BYTES ""
#endif

asm(".pushsection .rodata\n"
    ".balign 64\n"
    "tracevic_model_start:\n" TRACEVIC_MODEL_BYTES
    "tracevic_model_end:\n"
    ".popsection\n");

extern "C" [[gnu::visibility("hidden")]] const char tracevic_model_start[], tracevic_model_end[];

namespace tracevic::model {

std::string_view default_model_bytes() {
  return {tracevic_model_start, tracevic_model_end};
}

}  // namespace tracevic::model
