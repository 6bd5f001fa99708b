#include "train/trainer.h"

#include <fmt/core.h>

#include <chrono>
#include <numbers>
#include <numeric>

#include "base/hash.h"
#include "train/cases.h"
#include "train/optimizer.h"

namespace tracevic::train {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds kLongestSilence(30);
constexpr int kFewestCasesForAThread = 4;

/// A checkpoint is a model file with the optimiser's state among its weights, and this as its `training`.
struct Progress {
  std::string fingerprint;
  int epochs = 0;  // Finished, over both stages.

  model::Fields fields() { return {{"fingerprint", &fingerprint}, {"epochs", &epochs, 0}}; }
};

/// The rate rises in a line during the warm-up and then falls along a cosine.
Optimizer::Step schedule(const Settings& settings, int number, int steps) {
  const auto& training = settings.training;
  const float rise = std::min(1.0F, number / std::max(training.warm_up * steps, 1.0F));
  const float fall = (1 + std::cos(std::numbers::pi_v<float> * (number - 1) / steps)) / 2;
  // At first the average follows closely, so that it forgets the random start.
  const float share = std::max(1 / std::max(training.averaging * steps, 1.0F), 10.0F / (9 + number));
  return {number,
          rise * std::lerp(training.final_rate, 1.0F, fall),
          training.weight_decay,
          training.selection,
          training.clip,
          share};
}

class Trainer {
 public:
  Trainer(const model::ModelFile& start, Progress progress, const Settings& settings, const TrainingData& data,
          const TrainerOptions& options)
      : model_(start, settings.training.seed, options.device),
        resumed_(start.weights),
        progress_(std::move(progress)),
        settings_(settings),
        data_(data),
        options_(options) {}

  model::ModelFile run() {
    run_stage("lines", settings_.lines, 0, line_objective);
    run_stage("commits", settings_.commits, settings_.lines.epochs, commit_objective);
    return model_.file();
  }

 private:
  void run_stage(const char* name, const Settings::Stage& stage, int epochs_before, decltype(line_objective) make) {
    if (progress_.epochs >= epochs_before + stage.epochs) return;
    const std::unique_ptr<Objective> objective = make(model_, settings_, data_);
    Optimizer optimizer(model_.ops(), objective->rates());
    if (progress_.epochs > epochs_before) optimizer.restore(resumed_);
    for (int epoch = progress_.epochs - epochs_before; epoch < stage.epochs; ++epoch) {
      const Clock::time_point start = Clock::now();
      std::string report = fmt::format("{} epoch {}/{}", name, epoch + 1, stage.epochs);
      const double loss = run_epoch(*objective, optimizer, stage, epoch, report);
      report +=
          fmt::format("  loss {:.4f}  {:.1f} s", loss, std::chrono::duration<double>(Clock::now() - start).count());

      optimizer.swap_average();
      for (size_t set = 0; set < data_.validation.size(); ++set) {
        report += fmt::format("  {} hit@1 {:.3f}", data_.validation[set].name, objective->hit_rate(set));
      }
      // A stage ends on its averaged weights.
      if (epoch + 1 < stage.epochs) optimizer.swap_average();
      ++progress_.epochs;
      save(optimizer);
      options_.log(report);
    }
  }

  double run_epoch(const Objective& objective, Optimizer& optimizer, const Settings::Stage& stage, int epoch,
                   const std::string& title) {
    model::Random random(hash_mix(model::Random(settings_.training.seed).next(), progress_.epochs));
    const model::Index order = draw_epoch(data_.training, settings_.sampling, random);
    const size_t size = settings_.training.batch;
    const int steps = static_cast<int>((order.size() + size - 1) / size);
    Clock::time_point spoke = Clock::now();
    double loss = 0;
    std::vector<TorchOps> learners;
    const int threads = std::clamp(settings_.training.batch / kFewestCasesForAThread, 1, options_.device.threads);
    while (learners.size() < threads) {
      learners.push_back(model_.ops().for_training(optimizer.names(), stage.dropout, random.next()));
    }
    for (int step = 0; step < steps; ++step) {
      const auto batch = std::span(order).subspan(step * size, std::min(size, order.size() - step * size));
      const std::vector<TorchTensor> gradients = learn(objective, optimizer, learners, batch, random.next(), loss);
      if (!std::isfinite(loss)) throw Error(title + ": the loss is no longer finite", "lower the learning rate");
      optimizer.step(gradients, schedule(settings_, epoch * steps + step + 1, stage.epochs * steps));
      if (Clock::now() - spoke > kLongestSilence) {
        options_.log(fmt::format("{}  step {}/{}", title, step + 1, steps));
        spoke = Clock::now();
      }
    }
    return loss / steps;
  }

  /// Shares a batch among the learners and returns their gradients. Adds its weighted mean loss to `loss`.
  std::vector<TorchTensor> learn(const Objective& objective, const Optimizer& optimizer,
                                 std::vector<TorchOps>& learners, std::span<const int> batch, uint64_t seed,
                                 double& loss) const {
    double weights = 0;
    for (const int index : batch) weights += case_weight(*data_.training[index], settings_.sampling);
    const size_t shares = std::min(learners.size(), batch.size());
    std::vector<TorchTensor> gradients(shares);
    std::vector<double> losses(shares);
    options_.device.for_each(static_cast<int>(shares), [&](int number) {
      const auto share = batch.first(batch.size() * (number + 1) / shares).subspan(batch.size() * number / shares);
      const Objective::Pass pass = objective.run(learners[number], share, model::Random(hash_mix(seed, number)));
      std::vector<model::Matrix> slopes;
      for (const TorchTensor& member : pass.logits) {
        model::Matrix& logits = slopes.emplace_back(TorchOps::output(member));
        losses[number] += differentiate(objective, share, weights, pass, logits.values()) / pass.logits.size();
      }
      gradients[number] = optimizer.gradient(learners[number], pass.logits, slopes);
    });
    loss = std::accumulate(losses.begin(), losses.end(), loss);
    return gradients;
  }

  /// Returns these cases' part of the loss of a batch whose weights sum to `weights`, and replaces the logits by its
  /// derivative.
  double differentiate(const Objective& objective, std::span<const int> batch, double weights,
                       const Objective::Pass& pass, std::span<float> logits) const {
    double sum = 0;
    for (size_t i = 0; i < batch.size(); ++i) {
      const double weight = case_weight(*data_.training[batch[i]], settings_.sampling) / weights;
      const Loss loss = objective.loss(logits.first(pass.right[i].size()), pass.right[i]);
      sum += weight * loss.value;
      std::ranges::transform(loss.gradient, logits.begin(), [&](double slope) { return weight * slope; });
      logits = logits.subspan(loss.gradient.size());
    }
    return sum;
  }

  void save(const Optimizer& optimizer) {
    if (options_.checkpoint.empty()) return;
    model::ModelFile file = model_.file();
    file.weights.merge(optimizer.state());
    file.training = model::fields_to_json(progress_.fields());
    write_file(options_.checkpoint, file.serialize());
  }

  TorchModel model_;
  model::Weights resumed_;
  Progress progress_;
  const Settings& settings_;
  const TrainingData& data_;
  const TrainerOptions& options_;
};

/// Replaces `start` by the checkpoint if there is one of this training.
Progress resume(model::ModelFile& start, const TrainerOptions& options) {
  Progress fresh{std::to_string(options.fingerprint)};
  if (!std::filesystem::exists(options.checkpoint)) return fresh;
  try {
    model::ModelFile saved = model::ModelFile::load(options.checkpoint);
    Progress progress;
    model::fields_from_json(progress.fields(), saved.training);
    if (progress.fingerprint != fresh.fingerprint) throw Error("the checkpoint is of other settings or data");
    options.log(fmt::format("resuming after {} epochs from {}", progress.epochs, options.checkpoint.string()));
    start = std::move(saved);
    return progress;
  } catch (const Error& error) {
    options.log(fmt::format("starting over: {}", error.what()));
    return fresh;
  }
}

}  // namespace

model::ModelFile train(model::ModelFile start, const Settings& settings, const TrainingData& data,
                       const TrainerOptions& options) {
  if (data.training.empty()) throw Error("no examples are left to train on");
  Progress progress = resume(start, options);
  return Trainer(start, std::move(progress), settings, data, options).run();
}

}  // namespace tracevic::train
