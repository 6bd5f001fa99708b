#include "mcp/tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "base/text.h"
#include "tracevic/tracevic.h"

namespace tracevic::mcp {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostKept = 8;
constexpr size_t kLongestResult = 48'000;
constexpr size_t kListed = 10;

struct Parameter {
  std::string_view type;  // As in JSON Schema. An array holds strings.
  std::string_view description;
};
const std::map<std::string_view, Parameter> kParameters{
    {"fix", {"array", "The fix: a revision, a range, a commit link or a patch file. Several are one fix in parts."}},
    {"repository", {"string", "The top folder of another repository than the server's own."}},
    {"bug", {"boolean", "True if the fix is for an ordinary bug, and not a vulnerability."}},
    {"trace", {"string", "The text of the crash's stack trace, if there is one."}},
    {"blind", {"boolean", "Leave out what the fix's message says about the answer."}},
    {"introduced", {"array", "The inducing commits, if you know them."}},
    {"tree", {"string", "A folder or an archive, such as a fork or a vendored copy."}},
    {"commit", {"string", "A revision, such as an id, or `id^` for its parent. Default: HEAD."}},
    {"path", {"string", "A file's path from the top of the repository, as it is in that revision."}},
    {"line", {"integer", "A line's number, from 1."}},
    {"name", {"string", "A function's name, or any exact text on one line."}},
};

struct Tool {
  std::string_view name;
  std::string_view required, optional;  // Parameters, with spaces between. Every tool takes `repository` too.
  std::string_view lookup;              // The kind of Lookup, if it is one.
  std::string_view description;
};
const std::vector<Tool> kTools{
    {"find", "fix", "bug trace", "", "Rank the commits that may have introduced the flaw which a fix repairs."},
    {"dossier", "fix", "bug trace blind", "",
     "All that is needed to decide which commit introduced a flaw, in about 12,000 tokens: the fix in its function, "
     "the history of its lines, and each leading candidate's message and hunks."},
    {"affected", "fix", "bug trace introduced", "", "The releases and branches that have the flaw and lack the fix."},
    {"check", "fix tree", "", "",
     "Whether a folder or an archive has the flaw. It need share no history with the fix."},
    {"diff", "commit", "path name", "diff", "A commit's message and diff; only in `path` and around `name` if given."},
    {"function", "path", "commit name line", "function",
     "One function, type or macro as it is in a revision. Give its `name`, or a `line` in it."},
    {"line_history", "path line", "commit", "line",
     "Every commit that touched a line, back to its origin, through moves, renames and reformatting."},
    {"first_appearance", "name", "commit path", "first",
     "The commit that first brought in an identifier or other text which a revision has, with its hunk."},
};

std::vector<std::string_view> parameters_of(const Tool& tool) {
  std::vector<std::string_view> names = split(tool.required, ' ');
  std::ranges::copy(split(tool.optional, ' '), std::back_inserter(names));
  names.emplace_back("repository");
  return names;
}

bool has_type(const Json& value, std::string_view type) {
  const auto is_text = [](const Json& it) {
    return it.is_string() && it.get<std::string>().find('\0') == std::string::npos;
  };
  if (type == "array") return value.is_array() && std::ranges::all_of(value, is_text);
  if (type == "integer") return value.is_number_unsigned() && value <= std::numeric_limits<int>::max();
  return type == "string" ? is_text(value) : value.is_boolean();
}

/// The arguments without those that are null, and with a lone string where a list belongs put in a list.
Json checked(const Tool& tool, const Json& arguments) {
  if (!arguments.is_object()) throw InvalidRequest("the arguments must be an object");
  const std::vector<std::string_view> known = parameters_of(tool);
  Json kept = Json::object();
  for (const auto& [name, value] : arguments.items()) {
    if (std::ranges::count(known, name) == 0) throw InvalidRequest(fmt::format("{} takes no `{}`", tool.name, name));
    if (value.is_null()) continue;
    const std::string_view type = kParameters.at(name).type;
    kept[name] = type == "array" && value.is_string() ? Json::array({value}) : value;
    if (!has_type(kept[name], type)) throw InvalidRequest(fmt::format("`{}` must be of type {}", name, type));
  }
  for (const std::string_view name : split(tool.required, ' ')) {
    if (!kept.contains(name)) throw InvalidRequest(fmt::format("{} needs `{}`", tool.name, name));
  }
  return kept;
}

bool is_revision(const Analyzer& analyzer, const fs::path& repository, const std::string& name) {
  try {
    analyzer.open({.repository = repository, .fix = {name}, .source = {.only_commits = true}});
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

Tools::Tools(Analyzer analyzer, const Folders& folders) : analyzer_(std::move(analyzer)) {
  folders_.emplace_back(folders.repository);
  folders_.insert(folders_.end(), folders.others.begin(), folders.others.end());
  for (fs::path& folder : folders_) {
    if (!is_directory(folder)) throw Failure(folder.string() + " is not a folder");
    folder = canonical(folder);
  }
}

Json Tools::list() {
  Json tools = Json::array();
  for (const Tool& tool : kTools) {
    Json schema{{"type", "object"}, {"required", split(tool.required, ' ')}, {"additionalProperties", false}};
    for (const std::string_view name : parameters_of(tool)) {
      const auto& [type, description] = kParameters.at(name);
      Json& property = schema["properties"][std::string(name)] = {{"type", type}, {"description", description}};
      if (type == "array") property["items"] = {{"type", "string"}};
    }
    tools.push_back({{"name", tool.name},
                     {"description", tool.description},
                     {"inputSchema", std::move(schema)},
                     {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
  }
  return tools;
}

bool Tools::has(const std::string& name) {
  return std::ranges::count(kTools, name, &Tool::name) > 0;
}

fs::path Tools::allowed(const fs::path& path) const {
  fs::path real = weakly_canonical(folders_.front() / path);
  const auto holds_it = [&](const fs::path& folder) { return std::ranges::mismatch(folder, real).in1 == folder.end(); };
  if (std::ranges::any_of(folders_, holds_it)) return real;
  throw InvalidRequest(path.string() + " is outside the folders that this server may read",
                       "the user can add a folder with `tracevic mcp --allow DIR`");
}

fs::path Tools::repository_in(const Json& arguments) const {
  fs::path folder = allowed(arguments.value("repository", "."));
  // From any other folder, git would climb to a repository above, which may lie outside.
  if (folder != folders_.front() && !exists(folder / ".git/HEAD") && !is_regular_file(folder / ".git") &&
      !(exists(folder / "HEAD") && exists(folder / "objects")))
    throw InvalidRequest(folder.string() + " is not the top folder of a repository");
  return folder;
}

Investigation Tools::investigate(const Json& arguments) {
  Query query{repository_in(arguments), arguments["fix"], !arguments.value("bug", false), kListed};
  query.ranking.trace = arguments.value("trace", "");
  for (std::string& fix : query.fix) {
    fix = trim(fix);
    if (fix == "-") throw InvalidRequest("standard input carries the protocol, so it cannot hold a patch");
    // A file is looked for from the server's repository first. A revision wins over a file of the same name.
    std::error_code no_file;
    const fs::path file = exists(folders_.front() / fix, no_file) ? folders_.front() / fix : fs::current_path() / fix;
    if (exists(file, no_file) && !is_revision(analyzer_, query.repository, fix)) fix = allowed(file);
  }
  // Opening is quick, and shows whether a name such as HEAD still means the same fix.
  Investigation opened = analyzer_.open(query);
  std::string key = fmt::format("{} {} {}\n{}", opened.digest(), query.is_vulnerability, query.repository.string(),
                                query.ranking.trace);
  const auto kept = std::ranges::find(recent_, key, [](const auto& entry) { return entry.first; });
  if (kept != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, kept);
  } else {
    recent_.emplace_front(std::move(key), std::move(opened));
    if (recent_.size() > kMostKept) recent_.pop_back();
  }
  return recent_.front().second;
}

std::string Tools::run(const std::string& name, const Json& given) {
  const Tool& tool = *std::ranges::find(kTools, name, &Tool::name);
  const Json arguments = checked(tool, given);
  if (!tool.lookup.empty()) {
    return look_up(analyzer_, repository_in(arguments),
                   {std::string(tool.lookup), arguments.value("commit", "HEAD"), arguments.value("path", ""),
                    arguments.value("name", ""), arguments.value("line", 0)});
  }
  const Investigation fix = investigate(arguments);
  if (name == "dossier") return fix.dossier_as("markdown", {.is_blind = arguments.value("blind", false)});
  if (name == "affected") return fix.impact_as("text", {arguments.value("introduced", std::vector<std::string>())});
  if (name == "check") return check_as(fix.check(allowed(arguments.value("tree", ""))), "text");
  return fix.findings_as("text");
}

std::string Tools::call(const std::string& name, const Json& arguments) {
  std::string text = run(name, arguments);
  if (text.size() <= kLongestResult) return text;
  const size_t end = text.rfind('\n', kLongestResult) + 1;
  return fmt::format("{}[cut: {} more bytes]\n", text.substr(0, end), text.size() - end);
}

}  // namespace tracevic::mcp
