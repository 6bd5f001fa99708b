#include "train/sampling.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace tracevic::train {
namespace {

void shuffle(model::Index& order, model::Random& random) {
  for (size_t left = order.size(); left > 1; --left) std::swap(order[left - 1], order[random.next() % left]);
}

}  // namespace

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
