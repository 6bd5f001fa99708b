#include "tracevic/environment.h"

#include <charconv>

namespace tracevic {

Analyzer::Settings v1::usual_settings(const std::function<const char*(const char*)>& get_variable) {
  const auto variable = [&](const char* name) {
    const char* value = get_variable(name);
    return std::string(value == nullptr ? "" : value);
  };
  Analyzer::Settings settings;
  if (const std::string own = variable("TRACEVIC_CACHE_DIR"); !own.empty()) {
    settings.cache_dir = own;
  } else if (const std::string caches = variable("XDG_CACHE_HOME"); caches.starts_with('/')) {
    settings.cache_dir = std::filesystem::path(caches) / "tracevic";
  } else if (const std::string home = variable("HOME"); !home.empty()) {
    settings.cache_dir = std::filesystem::path(home) / ".cache/tracevic";
  }
  if (const std::string text = variable("TRACEVIC_CACHE_MB"); !text.empty()) {
    uint32_t megabytes = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), megabytes);
    if (problem != std::errc() || end != text.data() + text.size())
      throw InvalidRequest("TRACEVIC_CACHE_MB is no whole number of megabytes", "set it to a number such as 4000");
    settings.cache_limit = uint64_t{megabytes} * 1'000'000;
  }
  return settings;
}

}  // namespace tracevic
