// libFuzzer's entry points. FUZZ_TARGET names the target, whose seeds are written to the folder FUZZ_SEEDS if that is
// set. With no target, the program lists them.

#include <cstdio>
#include <cstdlib>

#include "base/file.h"
#include "fuzz/targets.h"

namespace {

tracevic::FuzzTarget chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* name = std::getenv("FUZZ_TARGET");
  for (const tracevic::FuzzTarget& target : tracevic::fuzz_targets()) {
    if (name != nullptr && target.name == name) chosen = target;
    if (name == nullptr) std::puts(target.name.c_str());
  }
  if (chosen.name.empty()) std::exit(name == nullptr ? 0 : 2);
  const char* folder = std::getenv("FUZZ_SEEDS");
  for (size_t i = 0; folder != nullptr && i < chosen.seeds.size(); ++i)
    tracevic::write_file(std::filesystem::path(folder) / ("seed" + std::to_string(i)), chosen.seeds[i]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  chosen.try_on({data, size});
  return 0;
}
