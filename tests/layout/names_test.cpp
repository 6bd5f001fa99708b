// All folders share one namespace. Two types of one name compile, but the linker then gives both the same functions.

#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "base/file.h"
#include "base/text.h"

namespace tracevic {
namespace {

TEST(Layout, NoTwoHeadersOfOneProgramDefineTheSameType) {
  std::map<std::string, std::string> homes;
  for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(TRACEVIC_SOURCE_DIR "/src")) {
    if (path.extension() != ".h" || path.parent_path().filename() == "train") continue;
    const std::string text = read_file(path);
    for (std::string_view line : split(text, '\n')) {
      if (line.starts_with("enum class ")) take_until(line, ' ');
      const std::string_view keyword = take_until(line, ' ');
      if ((keyword != "struct" && keyword != "class") || line.find('{') == std::string_view::npos) continue;
      const auto [home, is_new] = homes.emplace(take_until(line, ' '), path);
      EXPECT_TRUE(is_new) << home->first << " is in " << home->second << " and in " << path;
    }
  }
  EXPECT_TRUE(homes.contains("Repository"));
}

}  // namespace
}  // namespace tracevic
