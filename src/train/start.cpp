#include "train/start.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "model/eigen_ops.h"
#include "model/roberta.h"
#include "model/safetensors.h"

namespace tracevic::train {
namespace {

evidence::FeatureNames without_groups(evidence::FeatureNames names, const std::vector<std::string>& groups) {
  for (const std::string& group : groups) {
    size_t removed = 0;
    for (const auto part : model::kPartFeatures) {
      removed += std::erase_if(names.*part, [&](const std::string& name) { return name.starts_with(group + "."); });
    }
    if (removed == 0) throw Misuse(fmt::format("no feature is in the group '{}'", group));
  }
  return names;
}

void read_sizes(std::string_view text, model::NetworkConfig& config) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  const auto says = [&](const char* key, const char* value) { return json.contains(key) && json[key] == value; };
  if (!says("model_type", "roberta") || !says("hidden_act", "gelu")) {
    throw DamagedData("config.json does not describe a RoBERTa model with GELU");
  }
  auto sizes = nlohmann::json::object();
  for (const model::Field& field : config.stored_fields()) {
    if (!field.key.starts_with(model::kRobertaPrefix)) continue;
    const std::string key = field.key.substr(std::string_view(model::kRobertaPrefix).size());
    if (!json.contains(key)) throw DamagedData(fmt::format("config.json lacks '{}'", key));
    sizes[field.key] = json[key];
  }
  model::fields_from_json(config.stored_fields(), sizes.dump());
  config.check();
}

}  // namespace

model::ModelFile blank_model(const Settings& settings, const evidence::FeatureNames& offered) {
  model::ModelFile model{settings.network, without_groups(offered, settings.network.inputs.without_groups)};
  model.config.check();
  if (!settings.pretrained.folder.empty()) load_pretrained(settings.pretrained.folder, model);
  for (model::Calibration& calibration : model.calibrations) {
    calibration.temperature = settings.loss.temperature;
    for (const std::string& feature : settings.calibration_features) {
      // A feature whose group is left out is simply not used; one that does not exist is refused below.
      const bool left_out =
          std::ranges::count(offered.candidate, feature) > std::ranges::count(model.names.candidate, feature);
      if (!left_out) calibration.features.push_back(feature);
    }
    calibration.shifts.resize(calibration.features.size());
    calibration.check(model.names);
  }
  return model;
}

void load_pretrained(const std::filesystem::path& folder, model::ModelFile& model) {
  try {
    read_sizes(read_file(folder / "config.json"), model.config);
    model.vocabulary = read_file(folder / "vocab.json");
    model.merges = read_file(folder / "merges.txt");
    const auto bytes = std::make_shared<const std::string>(read_file(folder / "model.safetensors"));
    // The names have the prefix if the encoder was saved under a task's head, and lack it if it was saved alone.
    for (const auto& [name, tensor] : model::Safetensors::parse(*bytes, bytes).tensors) {
      model.weights[name.starts_with(model::kRobertaPrefix) ? name : model::kRobertaPrefix + name] = tensor;
    }
    // Training would draw a missing weight at random, whereas this back end refuses it.
    model::EigenOps ops(model.weights);
    model::run_roberta(ops, model.config.roberta, {});
  } catch (const Misuse&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use the encoder in {}: {}", folder.string(), error.what()),
                "the folder needs config.json, vocab.json, merges.txt and a 32-bit model.safetensors");
  }
}

}  // namespace tracevic::train
