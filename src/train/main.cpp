#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>

#include "train/calibrate.h"
#include "train/fit.h"
#include "train/shortlist.h"

namespace tracevic::train {
namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;

void log_line(const std::string& line) {
  fmt::print(stderr, "{}\n", line);
}

struct FitCommand {
  FitOptions options{.log = log_line};
  std::filesystem::path config;
  std::vector<std::string> assignments;

  CLI::App* declare(CLI::App& app) {
    CLI::App* command = app.add_subcommand("fit", "Train a model, and print its figures as JSON");
    command->add_option("CONFIG", config, "A TOML file; models/default.toml has every key")->required();
    command->add_option("GRAPHS", options.graphs, "Files from `tracevic extract`")->required();
    command->add_option("-o,--output", options.output, "The model to write; the same command resumes after a stop");
    command->add_option("--validate", options.validation, "A graph file to score")->allow_extra_args(false);
    command->add_option("--from", options.from, "A model to fine-tune; its network and features stay as they are");
    command->add_option("--folds", options.folds, "Cross-validate first; without -o, do only that")
        ->check(CLI::Range(2, 1000));
    command->add_option("--by-project", options.by_project, "More examples; the folds then leave out their projects")
        ->allow_extra_args(false);
    command->add_flag("--calibrate", options.calibrates, "Calibrate each kind on the validation files and the folds");
    command->add_option("--set", assignments, "key=value, over the TOML file")->allow_extra_args(false);
    return command;
  }

  void run(Device device) {
    if (options.output.empty() && options.folds == 0) throw Misuse("fit needs -o MODEL or --folds K");
    if (options.output.empty() && options.calibrates) throw Misuse("--calibrate needs -o MODEL");
    options.device = device;
    options.settings.read(read_file(config), config.string());
    const std::string network = model::fields_to_json(options.settings.network.fields());
    for (const std::string& assignment : assignments) options.settings.set(assignment);
    if (!options.from.empty() && model::fields_to_json(options.settings.network.fields()) != network) {
      throw Misuse("--set cannot change the network or the inputs of the model in --from");
    }
    fmt::print("{}\n", tallies_to_json(fit(options)));
  }
};

struct CalibrateCommand {
  CalibrateOptions options;
  std::string kind;

  CLI::App* declare(CLI::App& app) {
    CLI::App* command = app.add_subcommand("calibrate", "Fit a model's probabilities to one kind of fix");
    command->add_option("MODEL", options.model, "A model from `fit`")->required();
    command->add_option("GRAPHS", options.graphs, "Examples that it was not trained on")->required();
    command->add_option("--old", options.old_graphs, "More of them, of which only flaws two years old or more count")
        ->allow_extra_args(false);
    command->add_option("--kind", kind)->required()->check(CLI::IsMember({"vulnerability", "bug"}));
    command->add_option("-o,--output", options.output, "The model to write")->required();
    command
        ->add_option("--feature", options.features, "A candidate feature to shift by, in place of the configured ones")
        ->allow_extra_args(false);
    command->add_option("--l2", options.l2, "The pull towards no calibration")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command->add_option("--folds", options.folds, "For the figures")->check(CLI::Range(2, 1000))->capture_default_str();
    return command;
  }

  void run(Device device) {
    options.device = device;
    options.kind = kind == "bug" ? model::Kind::kBug : model::Kind::kVulnerability;
    CalibrateOutcome outcome = calibrate(options);
    log_line(model::fields_to_json(outcome.calibration.fields()));
    fmt::print("{}\n", tallies_to_json({{"before", outcome.before}, {"cross-validation", outcome.cross_validated}}));
  }
};

struct ShortlistCommand {
  std::vector<std::filesystem::path> graphs;
  std::filesystem::path output;

  void declare(CLI::App& app) {
    CLI::App* command = app.add_subcommand("shortlist", "Learn which candidates the network should compare");
    command->add_option("GRAPHS", graphs, "Files from `tracevic extract --all-candidates`")->required();
    command->add_option("-o,--output", output, "The weights to write, as in models/shortlist.tsv")->required();
  }

  void run() const { write_file(output, fit_shortlist(graphs)); }
};

int run(int argc, char** argv) {
  CLI::App app("Trains the model that tracevic ranks commits with.", "tracevic-train");
  app.require_subcommand(1)->fallthrough();
  int threads = 0;
  app.add_option("--threads", threads, "CPU threads; by default one for each core")->check(CLI::Range(1, 4096));
  FitCommand fit;
  CalibrateCommand calibrate;
  const CLI::App* fit_app = fit.declare(app);
  const CLI::App* calibrate_app = calibrate.declare(app);
  ShortlistCommand shortlist;
  shortlist.declare(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  }
#ifdef __GLIBC__
  // Every step frees and takes the same large buffers. Keep them, or the kernel must zero them afresh each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
  const Device device = start_torch(threads);
  fit_app->parsed() ? fit.run(device) : calibrate_app->parsed() ? calibrate.run(device) : shortlist.run();
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace tracevic::train

int main(int argc, char** argv) {
  using namespace tracevic::train;
  using namespace tracevic;
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (error && !error->hint().empty()) fmt::print(stderr, "hint: {}\n", error->hint());
    return dynamic_cast<const Misuse*>(&failure) ? kMisuse : kFailure;
  }
}
