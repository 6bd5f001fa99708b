#include "train/cases.h"

#include <algorithm>

#include "base/hash.h"

namespace tracevic::train {

Case::Case(const model::Example& example, const model::InputReader& reader)
    : id(example.id),
      project(example.project),
      age_days(example.age_days),
      input(reader.read(example.sample)),
      inducing_commits(std::max(static_cast<int>(example.inducing.size()), 1)) {
  for (const model::Input::Candidate& candidate : input.candidates) {
    inducing.push_back(std::ranges::count(example.inducing, candidate.origin) > 0);
  }
}

std::vector<bool> Case::right_lines() const {
  std::vector<bool> right(input.lines.size());
  for (const model::Input::Link& link : input.links) {
    if (inducing[link.candidate]) right[link.line] = true;
  }
  return right;
}

std::vector<bool> Case::right_choices(const model::Index& candidates) const {
  std::vector<bool> right;
  for (const int candidate : candidates) right.push_back(inducing[candidate]);
  right.push_back(std::ranges::count(right, true) == 0);
  return right;
}

Cases CaseStore::load(const std::vector<std::filesystem::path>& paths) {
  Cases loaded;
  for (const std::filesystem::path& path : paths) {
    model::GraphFileReader file(path);
    checksum_ = hash_mix(checksum_, file.checksum());
    const model::InputReader reader(model_, file.names());
    while (const std::optional<model::Example> example = file.next())
      loaded.push_back(&cases_.emplace_back(*example, reader));
  }
  return loaded;
}

std::vector<const model::Input*> inputs_of(std::span<const Case* const> cases) {
  std::vector<const model::Input*> inputs;
  for (const Case* item : cases) inputs.push_back(&item->input);
  return inputs;
}

int fold_of(const Case& item, int folds) {
  return static_cast<int>(hash_text(item.id) % folds);
}

}  // namespace tracevic::train
