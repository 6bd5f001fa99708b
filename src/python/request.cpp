// A new option is a row of `kOptions`, and a line of tracevic/options.py.

#include "python/request.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <vector>

namespace tracevic::python {
namespace {

namespace nb = nanobind;

constexpr int kMostJobs = 256;
constexpr int kSecondsInDay = 86'400;

/// A keyword's value. Each function reads it as one type, or throws.
struct Value {
  std::string name;
  nb::handle object;

  [[noreturn]] void reject(const std::string& wanted) const {
    const std::string given = nb::inst_name(object).c_str();
    throw nb::type_error(("`" + name + "` must be " + wanted + ", not " + given).c_str());
  }

  bool is_text() const {
    return nb::isinstance<nb::str>(object) || nb::isinstance<nb::bytes>(object) || nb::hasattr(object, "__fspath__");
  }

  /// What a file holds, which may be any bytes.
  std::string content() const {
    if (!nb::isinstance<nb::str>(object) && !nb::isinstance<nb::bytes>(object)) reject("a str or bytes");
    const nb::bytes bytes(nb::isinstance<nb::str>(object) ? object.attr("encode")("utf-8", "surrogateescape")
                                                          : nb::borrow(object));
    return {bytes.c_str(), bytes.size()};
  }

  /// A word or a path.
  std::string text() const {
    if (!is_text()) reject("a str or a path");
    std::string bytes = Value{name, nb::module_::import_("os").attr("fsencode")(object)}.content();
    if (bytes.find('\0') != std::string::npos) throw InvalidRequest("`" + name + "` holds a null character");
    return bytes;
  }

  /// One text stands for a list of one.
  std::vector<std::string> texts() const {
    if (is_text()) return {text()};
    if (PySequence_Check(object.ptr()) == 0) reject("a str or a sequence of them");
    std::vector<std::string> all;
    for (const nb::handle item : object) all.push_back(Value{name, item}.text());
    return all;
  }

  bool flag() const {
    if (!nb::isinstance<nb::bool_>(object)) reject("a bool");
    return object.is(Py_True);
  }

  int64_t number(int64_t least, int64_t most = std::numeric_limits<int>::max()) const {
    if (PyIndex_Check(object.ptr()) == 0) reject("an int");
    int64_t given = 0;
    if (nb::try_cast(nb::int_(object), given) && given >= least && given <= most) return given;
    throw InvalidRequest("`" + name + "` must be from " + std::to_string(least) + " to " + std::to_string(most));
  }
};

void set_kind(Request& request, const Value& value) {
  const std::string kind = value.text();
  if (kind != "vulnerability" && kind != "bug")
    throw InvalidRequest("'" + kind + "' is no kind", "use vulnerability or bug");
  request.query.is_vulnerability = kind != "bug";
}

/// Rows become JSON lines, so that the library reads them by the rules of any case file.
void set_cases(Request& request, const Value& value) {
  if (value.is_text()) {
    request.batch.cases.path = value.text();
  } else if (nb::hasattr(value.object, "to_json")) {
    const nb::object lines = value.object.attr("to_json")(nb::arg("orient") = "records", nb::arg("lines") = true,
                                                          nb::arg("date_format") = "iso", nb::arg("date_unit") = "s");
    request.case_lines = Value{value.name, lines}.content();
  } else {
    if (!nb::isinstance<nb::iterable>(value.object)) value.reject("a path, a DataFrame or an iterable of dicts");
    const nb::object dumps = nb::module_::import_("json").attr("dumps");
    std::string& lines = request.case_lines.emplace();
    for (const nb::handle row : value.object) {
      if (!nb::isinstance<nb::dict>(row)) Value{"cases[i]", row}.reject("a dict");
      lines += Value{value.name, dumps(row)}.content() + '\n';
    }
  }
}

/// Sets of commands, with a bit for each.
constexpr unsigned only(Command command) {
  return 1U << static_cast<unsigned>(command);
}
constexpr unsigned kAffected = only(Command::kAffected), kBatch = only(Command::kBatch);
constexpr unsigned kReviewing = only(Command::kFind) | kAffected | kBatch;
constexpr unsigned kRanking = kReviewing | only(Command::kDossier);
constexpr unsigned kAll = kRanking | only(Command::kCheck);
constexpr unsigned kOneFix = kAll & ~kBatch;

struct Option {
  std::string_view name;
  unsigned commands;
  void (*set)(Request&, const Value&);
};

using R = Request&;
using V = const Value&;

constexpr auto kOptions = std::to_array<Option>({
    {"jobs", kAll, [](R r, V v) { r.settings.jobs = v.number(1, kMostJobs); }},
    {"cache_dir", kAll, [](R r, V v) { r.settings.cache_dir = v.text(); }},

    {"fix", kOneFix, [](R r, V v) { r.query.fix = v.texts(); }},
    {"repo", kOneFix, [](R r, V v) { r.query.repository = v.text(); }},
    {"patch", kOneFix, [](R r, V v) { r.query.source.input = v.content(); }},
    {"staged", kOneFix, [](R r, V v) { r.query.source.is_staged = v.flag(); }},
    {"worktree", kOneFix, [](R r, V v) { r.query.source.is_worktree = v.flag(); }},
    {"base", kOneFix, [](R r, V v) { r.query.source.base = v.text(); }},
    {"paths", kOneFix, [](R r, V v) { r.query.source.paths = v.texts(); }},
    {"advisories", kOneFix, [](R r, V v) { r.query.source.advisories = v.text(); }},

    {"kind", kRanking, set_kind},
    {"model", kRanking, [](R r, V v) { r.query.ranking.model = v.text(); }},
    {"trace", kRanking& kOneFix, [](R r, V v) { r.query.ranking.trace = v.content() + '\n'; }},
    {"top", kReviewing, [](R r, V v) { r.query.top = v.number(0); }},
    {"method", kReviewing & ~kAffected, [](R r, V v) { r.query.ranking.method = v.text(); }},
    {"reviewer", kReviewing, [](R r, V v) { r.query.ranking.reviewer = v.text(); }},
    {"review_below", kReviewing, [](R r, V v) { r.query.ranking.review_below = v.number(0, 100); }},
    {"review_timeout", kReviewing, [](R r, V v) { r.query.ranking.review_timeout = v.number(1, kSecondsInDay); }},

    {"introduced", kAffected, [](R r, V v) { r.impact.introduced = v.texts(); }},
    {"explain", kAffected, [](R r, V v) { r.impact.explains = v.flag(); }},
    {"tags", kAffected, [](R r, V v) { r.impact.tags = v.texts(); }},
    {"fixed_in", kAffected, [](R r, V v) { r.impact.fixed_in = v.texts(); }},
    {"id", kAffected, [](R r, V v) { r.impact.id = v.text(); }},
    {"aliases", kAffected, [](R r, V v) { r.impact.aliases = v.texts(); }},
    {"summary", kAffected, [](R r, V v) { r.impact.summary = v.text(); }},
    {"description", kAffected, [](R r, V v) { r.impact.description = v.text(); }},
    {"references", kAffected, [](R r, V v) { r.impact.references = v.texts(); }},
    {"package", kAffected, [](R r, V v) { r.impact.package = v.text(); }},
    {"vendor", kAffected, [](R r, V v) { r.impact.vendor = v.text(); }},
    {"product", kAffected, [](R r, V v) { r.impact.product = v.text(); }},
    {"org", kAffected, [](R r, V v) { r.impact.organization = v.text(); }},
    {"url", kAffected, [](R r, V v) { r.impact.url = v.text(); }},
    {"branches", kAffected, [](R r, V v) { r.impact.branches = v.texts(); }},
    {"modified", kAffected, [](R r, V v) { r.impact.modified = v.number(0, std::numeric_limits<unsigned>::max()); }},

    {"blind", only(Command::kDossier), [](R r, V v) { r.dossier.is_blind = v.flag(); }},
    {"tree", only(Command::kCheck) | kBatch, [](R r, V v) { r.tree = v.text(); }},

    {"cases", kBatch, set_cases},
    {"repos", kBatch, [](R r, V v) { r.batch.cases.repos = v.text(); }},
    {"clone", kBatch, [](R r, V v) { r.batch.cases.clones = v.flag(); }},
    {"output", kBatch, [](R r, V v) { r.batch.output = v.text(); }},
    {"shard", kBatch, [](R r, V v) { r.batch.shard = v.text(); }},
    {"affected", kBatch, [](R r, V v) { r.batch.lists_affected = v.flag(); }},
    {"issue_date_filter", kBatch, [](R r, V v) { r.batch.filters_by_issue_date = v.flag(); }},
});

Command command_named(std::string_view name) {
  constexpr std::array<std::string_view, 5> kNames{"find", "affected", "check", "dossier", "batch"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw InvalidRequest("there is no such command");
  return static_cast<Command>(found - kNames.begin());
}

/// A notebook changes its folder while repositories stay open, and while a batch runs.
template <class Path>
void make_absolute(Path& path) {
  if (!path.empty()) path = std::filesystem::absolute(path);
}

}  // namespace

Request read_request(const std::string& name, const nb::dict& keywords) {
  Request request{.command = command_named(name), .settings = usual_settings(std::getenv)};
  for (const auto [key, object] : keywords) {
    const Value value{nb::str(key).c_str(), object};
    const auto* option = std::ranges::find(kOptions, value.name, &Option::name);
    if (option == kOptions.end() || (option->commands & only(request.command)) == 0)
      throw nb::type_error((name + "() got an unexpected keyword argument '" + value.name + "'").c_str());
    if (!object.is_none()) option->set(request, value);
  }
  if (request.query.source.input && std::ranges::count(request.query.fix, "-") == 0)
    request.query.fix.emplace_back("-");
  if (request.query.repository.empty()) request.query.repository = std::filesystem::current_path();
  if (request.batch.output == "-") request.batch.output.clear();
  request.query.ranking.review_must_succeed = request.command == Command::kBatch;
  for (auto* path : {&request.query.repository, &request.query.ranking.model, &request.settings.cache_dir})
    make_absolute(*path);
  for (auto* path : {&request.batch.cases.path, &request.batch.cases.repos, &request.batch.output})
    make_absolute(*path);
  return request;
}

}  // namespace tracevic::python
