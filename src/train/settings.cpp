#include "train/settings.h"

#include <fmt/core.h>

#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::train {
namespace {

void flatten(const toml::table& table, const std::string& prefix, toml::table& flat) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (node.is_table()) {
      flatten(*node.as_table(), name + ".", flat);
    } else {
      flat.insert(name, node);
    }
  }
}

}  // namespace

model::Fields Settings::fields() {
  constexpr double kPositive = 1e-6;
  constexpr double kMostDropout = 0.95;
  model::Fields all = network.fields();
  for (const auto& [name, stage] : {std::pair<std::string, Stage*>{"lines", &lines}, {"commits", &commits}}) {
    all.push_back({name + ".epochs", &stage->epochs, 0});
    all.push_back({name + ".learning_rate", &stage->learning_rate, 0, 1});
    all.push_back({name + ".dropout", &stage->dropout, 0, kMostDropout});
  }
  all.insert(all.end(), {
                            {"training.seed", &training.seed, 0},
                            {"training.batch", &training.batch, 1, 1 << 20},
                            {"training.warm_up", &training.warm_up, 0, 1},
                            {"training.final_rate", &training.final_rate, 0, 1},
                            {"training.weight_decay", &training.weight_decay, 0},
                            {"training.selection", &training.selection, 0, 1},
                            {"training.clip", &training.clip, kPositive},
                            {"training.averaging", &training.averaging, 0, 1},
                            {"training.token_dropout", &training.token_dropout, 0, 1},
                            {"loss.gamma", &loss.gamma, 0},
                            {"loss.alpha", &loss.alpha, 0},
                            {"loss.temperature", &loss.temperature, 0.001},
                            {"loss.label_smoothing", &loss.label_smoothing, 0, 1},
                            {"loss.margin", &loss.margin, 0},
                            {"loss.margin_weight", &loss.margin_weight, 0},
                            {"loss.line_pointwise", &loss.line_pointwise, 0},
                            {"sampling.project_cap", &sampling.project_cap, 0},
                            {"sampling.old_weight", &sampling.old_weight, kPositive},
                            {"sampling.old_days", &sampling.old_days, 1},
                            {"sampling.exclude_projects", &sampling.exclude_projects},
                            {"pretrained.folder", &pretrained.folder},
                            {"pretrained.frozen_layers", &pretrained.frozen_layers, 0},
                            {"pretrained.learning_rate", &pretrained.learning_rate, 0, 1},
                            {"calibration.features", &calibration_features},
                        });
  return all;
}

void Settings::read(std::string_view toml, std::string_view source) {
  const toml::parse_result parsed = toml::parse(toml);
  if (!parsed) {
    throw Misuse(fmt::format("{}:{}: {}", source, parsed.error().source().begin.line, parsed.error().description()));
  }
  toml::table flat;
  flatten(parsed.table(), "", flat);
  std::ostringstream json;
  json << toml::json_formatter(flat);
  try {
    model::fields_from_json(fields(), json.str());
  } catch (const Misuse& misuse) {
    throw Misuse(fmt::format("{}: {}", source, misuse.what()), misuse.hint());
  }
}

void Settings::set(std::string_view assignment) {
  if (assignment.find('=') == std::string_view::npos) {
    throw Misuse(fmt::format("--set takes key=value, not '{}'", assignment));
  }
  if (toml::parse(assignment)) return read(assignment, "--set");
  const std::string_view key = take_until(assignment, '=');
  read(fmt::format("{}='{}'", key, assignment), "--set");
}

}  // namespace tracevic::train
