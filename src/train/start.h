#pragma once

#include "model/model_file.h"
#include "train/settings.h"

namespace tracevic::train {

/// A model to train from nothing on examples with these features. It has no weights but a pretrained encoder's.
model::ModelFile blank_model(const Settings& settings, const evidence::FeatureNames& offered);

/// Gives `model` the RoBERTa encoder in a Hugging Face folder: config.json, vocab.json, merges.txt, model.safetensors.
void load_pretrained(const std::filesystem::path& folder, model::ModelFile& model);

}  // namespace tracevic::train
