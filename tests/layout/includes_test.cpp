// Data flows one way through the folders of src/.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/file.h"
#include "base/text.h"

namespace tracevic {
namespace {

namespace fs = std::filesystem;
using testing::IsEmpty;

constexpr auto kOrder = std::to_array<std::string_view>(
    {"base",     "git",    "lang",    "history", "change", "flaw", "evidence", "model", "rank",   "baselines",
     "releases", "bisect", "dataset", "dossier", "report", "api",  "mcp",      "cli",   "python", "train"});
constexpr std::string_view kSample = "evidence/sample.h";

std::string_view folder_of(std::string_view path) {
  return take_until(path, '/');
}

bool is_layer(std::string_view folder) {
  return std::ranges::find(kOrder, folder) != kOrder.end();
}

/// Both paths are relative to src/.
bool may_include(std::string_view file, std::string_view header) {
  const std::string_view from = folder_of(file);
  const std::string_view to = folder_of(header);
  if (header.find("..") != std::string_view::npos) return false;
  // The front ends know the engine only through the public headers.
  if (from == "cli" && to == "mcp") return true;
  if (from == "python") return to == from || to == "tracevic";
  if (from == "report" || from == "mcp" || from == "cli") return to == from || to == "base" || to == "tracevic";
  if (to == "tracevic") return from == "api" || from == "dossier";
  // The trainer builds without git and tree-sitter, so it and the model know a fix only as a sample.
  if (file == kSample) return to == "base";
  if (from == "model" || from == "train") return to == from || to == "base" || to == "model" || header == kSample;
  return std::ranges::find(kOrder, to) <= std::ranges::find(kOrder, from);
}

/// What a file includes, each with its opening quote or bracket.
std::vector<std::string> includes_of(const fs::path& file) {
  const std::string text = read_file(file);
  std::vector<std::string> includes;
  for (std::string_view line : split(text, '\n')) {
    if (take_until(line, ' ') == "#include") includes.emplace_back(line.substr(0, line.find_first_of("\">", 1)));
  }
  return includes;
}

TEST(Layout, TheRuleTellsAllowedIncludesFromOthers) {
  EXPECT_TRUE(may_include("rank/find.h", "model/model.h"));
  EXPECT_TRUE(may_include("train/fit.h", "evidence/sample.h"));
  EXPECT_TRUE(may_include("cli/main.cpp", "tracevic/impact.h"));
  EXPECT_FALSE(may_include("cli/main.cpp", "api/state.h"));
  EXPECT_FALSE(may_include("cli/main.cpp", "report/text.h"));
  EXPECT_FALSE(may_include("python/module.cpp", "base/file.h"));
  EXPECT_FALSE(may_include("report/text.h", "rank/ranking.h"));
  EXPECT_FALSE(may_include("rank/ranking.h", "tracevic/findings.h"));
  EXPECT_FALSE(may_include("git/objects.h", "history/chain.h"));
  EXPECT_FALSE(may_include("git/objects.h", "git/../cli/console.h"));
  EXPECT_FALSE(may_include("model/model.h", "evidence/evidence.h"));
  EXPECT_FALSE(may_include("train/fit.h", "rank/find.h"));
  EXPECT_FALSE(may_include("evidence/sample.h", "git/object_id.h"));
}

TEST(Layout, EveryFolderHasAPlaceInTheOrder) {
  std::vector<std::string> folders;
  for (const fs::path& entry : fs::directory_iterator(TRACEVIC_SOURCE_DIR "/src")) folders.push_back(entry.filename());
  EXPECT_THAT(folders, testing::UnorderedElementsAreArray(kOrder));
}

TEST(Layout, AFolderIncludesOnlyThoseBeforeIt) {
  const fs::path root = TRACEVIC_SOURCE_DIR "/src";
  std::vector<std::string> offences;
  size_t checked = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    if (path.extension() != ".cpp" && path.extension() != ".h") continue;
    const std::string file = path.lexically_relative(root);
    for (const std::string& include : includes_of(path)) {
      const std::string header = include.substr(1);
      if (include.starts_with('<') && !is_layer(folder_of(header))) continue;
      ++checked;
      if (!may_include(file, header)) offences.emplace_back(file).append(" includes ").append(header);
    }
  }
  EXPECT_GT(checked, 0);
  EXPECT_THAT(offences, IsEmpty());
}

TEST(Layout, PublicHeadersIncludeOnlyEachOtherAndTheStandardLibrary) {
  for (const fs::path& header : fs::directory_iterator(TRACEVIC_SOURCE_DIR "/include/tracevic"))
    EXPECT_THAT(includes_of(header), testing::Each(testing::MatchesRegex("<[a-z_]+|\"tracevic/[a-z_]+\\.h"))) << header;
}

}  // namespace
}  // namespace tracevic
