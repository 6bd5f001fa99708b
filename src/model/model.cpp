#include "model/model.h"

#include <algorithm>
#include <cmath>

#include "base/cache.h"
#include "base/error.h"
#include "base/hash.h"
#include "model/eigen_ops.h"
#include "model/model_file.h"
#include "model/network.h"

namespace tracevic::model {
namespace {

constexpr size_t kTextCacheBytes = size_t{128} << 20U;

}  // namespace

struct Model::State {
  State(ModelFile parsed, const evidence::FeatureNames& expected)
      : file(std::move(parsed)), reader(file, expected), scaling(file) {
    visit_weights(ops, file.config, scaling);
  }

  static Model open(ModelFile file, const evidence::FeatureNames& expected, std::string_view source) {
    try {
      return Model(std::make_shared<const State>(std::move(file), expected));
    } catch (const DamagedData& damage) {
      refuse_model(source, damage);
    }
  }

  /// A pretrained encoder takes each text alone, so that an encoding is the same whichever sample first asks for it.
  Matrix encode(const Texts& texts) const {
    if (!file.config.uses_roberta()) return encode_texts(ops, file.config, texts);
    Matrix encoded(texts.runs.count(), file.config.roberta.width);
    for (int text = 0; text < encoded.rows(); ++text) {
      const std::span<const int> tokens = texts[text];
      const auto row =
          encodings.get(hash_text({reinterpret_cast<const char*>(tokens.data()), tokens.size_bytes()}), [&] {
            Texts alone;
            alone.add(tokens);
            return encode_texts(ops, file.config, alone);
          });
      std::ranges::copy(row->values(), encoded.row(text));
    }
    return encoded;
  }

  ModelFile file;
  InputReader reader;
  Scaling scaling;
  EigenOps ops{file.weights};
  mutable Cache<Matrix> encodings{kTextCacheBytes};
};

Model Model::parse(std::string_view safetensors_bytes, const evidence::FeatureNames& expected) {
  // The embedded bytes outlive every model, so they need no copy.
  std::shared_ptr<const std::string> copy;
  if (safetensors_bytes.data() != default_model_bytes().data()) {
    copy = std::make_shared<const std::string>(safetensors_bytes);
    safetensors_bytes = *copy;
  }
  return State::open(ModelFile::parse(safetensors_bytes, copy, "the model"), expected, "the model");
}

Model Model::load(const std::filesystem::path& path, const evidence::FeatureNames& expected) {
  return State::open(ModelFile::load(path), expected, path.string());
}

Scores Model::score(const evidence::Sample& sample, Kind kind) const {
  const State& model = *state_;
  const NetworkConfig& config = model.file.config;
  const Input input = model.reader.read(sample);
  const std::array inputs = {&input};
  const auto encode = [&](const Texts& texts) { return model.encode(texts); };
  const RankedLines ranked = std::move(predict_lines(model.ops, config, model.scaling, inputs, encode).front());
  const auto logits = predict_commits(model.ops, config, model.scaling, inputs, std::array{&ranked});
  const Calibration& calibration = model.file.calibrations.at(static_cast<size_t>(kind));
  const std::vector<float> probabilities =
      calibration.probabilities(logits.front(), calibration.feature_values(model.file.names, input, ranked.candidates));

  Scores scores{std::vector<float>(sample.lines.size()), std::vector<float>(sample.candidates.size()),
                probabilities.back()};
  for (size_t line = 0; line < input.lines.size(); ++line) scores.lines[input.lines[line].origin] = ranked.scores[line];
  for (size_t choice = 0; choice < ranked.candidates.size(); ++choice) {
    scores.candidates[input.candidates[ranked.candidates[choice]].origin] = probabilities[choice];
  }
  return scores;
}

std::string Model::identity() const {
  return state_->file.checksum;
}

}  // namespace tracevic::model
