#include "python/engine.h"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <list>
#include <random>
#include <tuple>
#include <utility>

#include "python/per_process.h"

namespace tracevic::python {
namespace {

constexpr size_t kMostOpenFixes = 8;

/// What calls share, so that the second fix of a repository is quicker than the first.
class Engine {
 public:
  /// The analyzer is kept until a call has other settings.
  Investigation open(const Request& request) {
    std::unique_lock lock(mutex_);
    const auto values = [](const Analyzer::Settings& it) { return std::tie(it.jobs, it.cache_dir, it.cache_limit); };
    if (!analyzer_ || values(request.settings) != values(settings_)) {
      settings_ = request.settings;
      settings_.on_warning = Job::remark;
      settings_.is_cancelled = Job::is_cancelled_here;
      analyzer_.emplace(settings_);
    }
    const Analyzer analyzer = *analyzer_;
    lock.unlock();
    return analyzer.open(request.query);
  }

  void keep(std::uint64_t number, const Investigation& fix) {
    const std::lock_guard lock(mutex_);
    recent_.emplace_front(number, fix);
    if (recent_.size() > kMostOpenFixes) recent_.pop_back();
  }

  std::optional<Investigation> kept(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    for (const auto& [own, fix] : recent_) {
      if (own == number) return fix;
    }
    return std::nullopt;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    recent_.clear();
    analyzer_.reset();
  }

 private:
  std::mutex mutex_;
  Analyzer::Settings settings_;
  std::optional<Analyzer> analyzer_;
  std::list<std::pair<std::uint64_t, Investigation>> recent_;
};

/// A text that can be opened by a path, and is never on disk.
class TextAsFile {
 public:
  explicit TextAsFile(const std::string& text) : descriptor_(memfd_create("cases", MFD_CLOEXEC)) {
    if (descriptor_ >= 0 && std::ofstream(path()) << text << std::flush) return;
    close(descriptor_);
    throw Failure("cannot pass the cases on", "write them to a file, and give its path");
  }
  TextAsFile(const TextAsFile&) = delete;
  TextAsFile& operator=(const TextAsFile&) = delete;
  ~TextAsFile() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

std::string text_of(const Request& request, const Investigation& fix, const std::string& format) {
  if (request.command == Command::kAffected) return fix.impact_as(format, request.impact);
  if (request.command == Command::kDossier) return fix.dossier_as(format, request.dossier);
  if (request.command == Command::kCheck) return check_as(fix.check(request.tree), format);
  return fix.findings_as(format);
}

}  // namespace

Answer answer(const Request& request) {
  const Investigation fix = per_process<Engine>().open(request);
  // A result may be pickled and sent to another process, where a counter's number would name another fix.
  std::random_device random;
  Answer made{{std::uniform_int_distribution<std::uint64_t>()(random), fix.digest()}};
  if (request.command == Command::kCheck) {
    const TreeCheck check = fix.check(request.tree);
    for (const char* format : {"json", "text", "sarif"}) made.texts[format] = check_as(check, format);
  } else {
    made.texts["json"] = text_of(request, fix, "json");
    if (request.command == Command::kFind) made.texts["text"] = text_of(request, fix, "text");
  }
  per_process<Engine>().keep(made.ticket.number, fix);
  return made;
}

std::string render(const Request& request, const Ticket& ticket, const std::string& format) {
  Engine& engine = per_process<Engine>();
  std::optional<Investigation> fix = engine.kept(ticket.number);
  if (!fix) {
    fix = engine.open(request);
    if (fix->digest() != ticket.digest)
      throw Failure("the fix has changed since this result was made", "ask again, or name the fix by its commit id");
    engine.keep(ticket.number, *fix);
  }
  return text_of(request, *fix, format);
}

void run_batch(const Request& request, Job::Channel& channel) {
  // Cases run on many threads, which must all hear of a cancellation. So a batch has an analyzer to itself.
  Analyzer::Settings settings = request.settings;
  settings.on_warning = Job::remark;
  settings.is_cancelled = [&] { return channel.is_cancelled(); };
  BatchOptions options = request.batch;
  options.query = request.query;
  options.tree = request.tree;
  std::optional<TextAsFile> cases;
  if (request.case_lines) options.cases.path = cases.emplace(*request.case_lines).path();

  batch(Analyzer(settings), options, [&](std::string_view line) {
    if (!line.empty()) channel.send(std::string(line));
  });
  if (options.output.empty()) return;
  std::ifstream results(options.output);
  for (std::string line; std::getline(results, line);) channel.send(line);
  if (!results.eof()) throw Failure("cannot read the results back from " + options.output);
}

void close_repositories() {
  per_process<Engine>().close();
}

}  // namespace tracevic::python
