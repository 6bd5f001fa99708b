#include "support/random_history.h"

#include <fmt/core.h>

#include <random>
#include <set>

#include "base/text.h"

namespace tracevic {
namespace {

/// A file is a set of lines that sort by a random key, so that merging two revisions is a matter of choosing lines.
struct File {
  std::string name;
  std::set<std::string> lines;
};
using State = std::vector<File>;

Files difference(const State& before, const State& after) {
  Files files;
  for (const File& file : before) files[file.name] = std::nullopt;
  for (const File& file : after) {
    std::string& text = files[file.name].emplace();
    for (const std::string& line : file.lines) text += line;
  }
  return files;
}

}  // namespace

std::vector<git::ObjectId> write_random_history(ScriptedRepository& script, unsigned seed, int commits) {
  std::mt19937 random(seed);
  const auto add_line = [&](File& file) { file.lines.insert(fmt::format("f{:010}(a{});\n", random(), random())); };
  State start{{"a.c"}, {"src/b.c"}};
  for (int i = 0; i < 48; ++i) add_line(start[i % 2]);
  std::vector<git::ObjectId> ids{script.commit("Start", difference({}, start))};
  std::vector<State> states{start};
  std::vector<size_t> heads{0, 0, 0};

  for (int number = 1; number < commits; ++number) {
    const size_t branch = random() % heads.size();
    const size_t other = heads[random() % heads.size()];
    State state = states[heads[branch]];
    const size_t chosen = random() % state.size();
    File& file = state[chosen];
    std::vector<git::ObjectId> merged;
    const unsigned action = random() % 20;
    if (action < 6 && other != heads[branch]) {
      merged.push_back(ids[other]);
      for (size_t i = 0; i < state.size(); ++i) {
        const std::set<std::string>& theirs = states[other][i].lines;
        if (random() % 3 == 0) state[i].lines = theirs;
        if (random() % 2 == 0) state[i].lines.insert(theirs.begin(), theirs.end());
      }
      if (action == 0) add_line(file);
    } else if (action == 6) {
      file.lines = states[other][chosen].lines;
    } else if (action == 7 && branch == 0) {
      file.name = fmt::format("moved{}/{}.c", number, chosen);
    } else {
      file.lines.erase(std::next(file.lines.begin(), random() % file.lines.size()));
      add_line(file);
    }
    script.branch(fmt::format("b{}", branch), ids[heads[branch]]);
    ids.push_back(script.merge(fmt::format("Change {}", number), merged, difference(states[heads[branch]], state)));
    heads[branch] = states.size();
    states.push_back(state);
  }
  return ids;
}

std::vector<std::string> files_in(const ScriptedRepository& script, const git::ObjectId& commit) {
  const std::string listing = script.git({"ls-tree", "-r", "-z", "--name-only", commit.hex()});
  const std::vector<std::string_view> names = split(listing, '\0');
  return {names.begin(), names.end()};
}

}  // namespace tracevic
