#include "train/cases.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/hash.h"

namespace tracevic::train {
namespace {

void shuffle(model::Index& order, model::Random& random) {
  for (size_t left = order.size(); left > 1; --left) std::swap(order[left - 1], order[random.next() % left]);
}

}  // namespace

Case::Case(const model::Example& example, const model::InputReader& reader)
    : id(example.id),
      project(example.project),
      kind(example.is_vulnerability ? model::Kind::kVulnerability : model::Kind::kBug),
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
  bool is_at_fix = false;
  for (size_t line = 0; line < right.size(); ++line) is_at_fix |= right[line] && input.lines[line].from_paper;
  for (size_t line = 0; is_at_fix && line < right.size(); ++line)
    right[line] = right[line] && input.lines[line].from_paper;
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

model::Index draw_epoch(const Cases& cases, const Settings::Sampling& sampling, model::Random& random) {
  model::Index order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  shuffle(order, random);
  if (sampling.project_cap == 0) return order;
  std::unordered_map<std::string_view, int> drawn;
  std::erase_if(order, [&](int index) { return ++drawn[cases[index]->project] > sampling.project_cap; });
  // The cap empties the end of the list of large projects.
  shuffle(order, random);
  return order;
}

float case_weight(const Case& item, const Settings::Sampling& sampling) {
  return std::lerp(1.0F, sampling.old_weight, std::clamp(item.age_days / sampling.old_days, 0.0F, 1.0F));
}

model::Texts drop_tokens(const model::Texts& texts, float rate, model::Random& random) {
  model::Texts kept;
  model::Index tokens;
  for (int text = 0; text < texts.runs.count(); ++text) {
    tokens.clear();
    std::ranges::copy_if(texts[text], std::back_inserter(tokens), [&](int) { return random.unit() >= rate; });
    kept.add(tokens);
  }
  return kept;
}

}  // namespace tracevic::train
