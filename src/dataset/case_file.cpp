#include "dataset/case_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/address.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "dataset/notation.h"
#include "dataset/records.h"

namespace tracevic::dataset {
namespace {

using Fields = Record::Fields;

// The columns of public data sets, such as CVEfixes and BigVul. The first that a case has stands in for a field that it
// lacks. They are no synonyms, because a set may have several with different meanings.
using Names = std::initializer_list<std::string_view>;
const Names kFixNames{"fix", "commit_id", "commit_hash", "commit_sha", "commit", "sha", "hash"};
const Names kLinkNames{"codelink", "commit_url", "commit_link", "patch_url", "ref_link", "url", "link"};
const Names kAddressNames{"repo_url", "repository_url", "project_url", "git_url"};
const Names kRepoNames{"repo", "project", "project_name"};
const Names kIdNames{"cve_id", "cve", "vulnerability_id", "vuln_id", "ghsa_id"};

/// Our name for a field, given any spelling of it or of pyszz's name.
std::string field_name(std::string_view written) {
  static const std::map<std::string, std::string> synonyms{{"repo_name", "repo"},
                                                           {"repository", "repo"},
                                                           {"fix_commit", "fix"},
                                                           {"fix_commit_hash", "fix"},
                                                           {"bug_commit_hash", "inducing"}};
  std::string name = to_lower(trim_pasted(written));
  std::ranges::replace_if(
      name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  const auto synonym = synonyms.find(name);
  return synonym == synonyms.end() ? name : synonym->second;
}

/// A record's values by our names. Null and blank values count as absent.
class Values {
 public:
  explicit Values(const Fields& fields) {
    for (const auto& [name, value] : fields.items()) {
      const bool is_blank =
          value.is_null() || (value.is_string() && trim_pasted(value.get_ref<const std::string&>()).empty());
      if (!is_blank && !name.empty()) values_.emplace(field_name(name), &value);
    }
  }

  const Fields* find(const std::string& name) const {
    const auto [first, end] = values_.equal_range(name);
    if (std::any_of(first, end, [&, one = first](const auto& other) { return *other.second != *one->second; }))
      throw Error(fmt::format("it gives `{}` twice, with different values", name));
    return first == end ? nullptr : first->second;
  }

  std::string text(const std::string& name) const {
    const Fields* value = find(name);
    return value == nullptr ? "" : text_of(*value, name);
  }

  /// The first of `names` that has a value; empty if none has.
  std::string first_of(Names names) const {
    const auto* found =
        std::ranges::find_if(names, [&](std::string_view name) { return values_.contains(std::string(name)); });
    return found == names.end() ? "" : std::string(*found);
  }

  /// An array, or one text with any of the usual marks between its items.
  std::vector<std::string> list(const std::string& name) const {
    const Fields* value = find(name);
    std::vector<std::string> items;
    if (value == nullptr) return items;
    for (const Fields& part : value->is_array() ? *value : Fields::array({*value})) {
      const std::string text = text_of(part, name);
      for (size_t start = 0, end = 0; (start = text.find_first_not_of(" \t\r\n,;|[]'\"", end)) != std::string::npos;) {
        // gitweb's links hold semicolons.
        end = text.find_first_of(text.compare(start, 4, "http") == 0 ? " \t\r\n,|]'\"" : " \t\r\n,;|]'\"", start);
        end = std::min(end, text.find(";http", start));
        items.push_back(text.substr(start, end - start));
      }
    }
    return items;
  }

  std::vector<std::string> revisions(const std::string& name) const {
    std::vector<std::string> items = list(name);
    for (std::string& item : items) item = revision_in(item);
    return items;
  }

 private:
  static std::string text_of(const Fields& value, const std::string& name) {
    if (!value.is_string()) throw Error(fmt::format("`{}` must be text, not a JSON {}", name, value.type_name()));
    try {
      (void)value.dump();
    } catch (const Fields::type_error&) {
      throw Error(fmt::format("`{}` is not UTF-8; save the file as UTF-8", name));
    }
    return trim_pasted(value.get_ref<const std::string&>());
  }

  std::multimap<std::string, const Fields*> values_;
};

void check_repo(const std::string& repo) {
  if (repo.empty()) throw Error("it has no `repo`");
  const std::filesystem::path path(repo);
  if (path.is_absolute() || std::ranges::count(path, "..") > 0 || repo.find('\0') != std::string::npos)
    throw Error(fmt::format("`repo` must name a folder inside --repos, and '{}' does not", repo.c_str()));
}

std::optional<model::Kind> parse_kind(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (to_lower(text) == "vulnerability") return model::Kind::kVulnerability;
  if (to_lower(text) == "bug") return model::Kind::kBug;
  throw Error(fmt::format("`kind` must be vulnerability or bug, not '{}'", text));
}

bool is_address(std::string_view text) {
  return text.find("://") != std::string_view::npos || text.starts_with("git@");
}

/// The folder for a repository that is known by its address: "owner/name", or the name alone.
std::string folder_for(std::string_view address) {
  if (const size_t scheme = address.find("://"); scheme != std::string_view::npos) address.remove_prefix(scheme + 3);
  const size_t host_end = address.find_first_of(address.starts_with("git@") ? ":/" : "/");
  const std::string_view path = repository_page(address.substr(std::min(host_end, address.size())));
  const std::vector<std::string_view> names = split(path.substr(std::min<size_t>(1, path.size())), '/');
  if (names.size() < 2) return names.empty() ? "" : std::string(names.back());
  return fmt::format("{}/{}", names[names.size() - 2], names.back());
}

/// Sets the repository and the fix, from whichever columns tell them.
void fill_place(Case& one, const Values& values) {
  const std::string fix_name = values.first_of(kFixNames);
  const std::string link_name = values.first_of(kLinkNames);
  one.repo = values.text(values.first_of(kRepoNames));
  one.url = is_address(one.repo) ? std::exchange(one.repo, "") : values.text(values.first_of(kAddressNames));
  for (const std::string& name : {fix_name, link_name}) {
    const Fields* value = values.find(name);
    if (!one.url.empty() || value == nullptr || !(value->is_string() || name == "fix")) continue;
    const std::vector<std::string> items = values.list(name);
    if (const std::optional<Link> link = parse_link(items.empty() ? "" : items.front())) one.url = link->repository;
  }
  if (one.repo.empty()) one.repo = folder_for(one.url);
  // Links that are no commit's say more about what is wrong than the lack of a repository does.
  if (!one.repo.empty()) check_repo(one.repo);
  one.fix = values.revisions(fix_name.empty() ? link_name : fix_name);
  check_repo(one.repo);
  if (one.fix.empty()) throw Error("it has no `fix`");
}

void fill(Case& one) {
  const Values values(one.fields);
  const Fields* id = values.find("id");
  one.has_numeric_id = id != nullptr && id->is_number();
  one.id = one.has_numeric_id ? id->dump() : values.text("id");
  // A case with both `repo` and `fix` has always had the default id, and files of results rely on that.
  if (id == nullptr && (values.find("repo") == nullptr || values.find("fix") == nullptr))
    one.id = values.text(values.first_of(kIdNames));
  fill_place(one, values);
  one.kind = parse_kind(values.text("kind"));
  one.introduced = values.revisions("introduced");
  one.issue_date = values.text("earliest_issue_date");
  if (one.issue_date.empty()) one.issue_date = values.text("best_scenario_issue_date");
  one.inducing = values.revisions("inducing");
  one.rejected = values.revisions("rejected");
  if (values.find("affected") != nullptr) one.affected = values.list("affected");
}

class CaseList {
 public:
  void add(Record record) {
    Case& one = cases.emplace_back(Case{.fields = std::move(record.fields), .error = std::move(record.error)});
    try {
      if (one.error.empty()) fill(one);
    } catch (const Error& error) {
      one.error = error.what();
    }
    // Data sets have a row for each commit of an advisory, or for each function that a commit changes.
    if (one.error.empty() && (one.id.starts_with("CVE-") || one.id.starts_with("GHSA-"))) {
      if (!rows_.emplace(one.id, one.repo, one.fix).second) return cases.pop_back();
      if (places_.contains(one.id)) one.id += " " + default_id(one.repo, one.fix.front());
    }
    if (one.id.empty() && one.error.empty()) {
      one.id = default_id(one.repo, one.fix.front());
      if (places_.contains(one.id)) one.id += " at " + record.place;
    }
    if (const auto taken = places_.find(one.id); taken != places_.end()) {
      if (one.error.empty())
        one.error = fmt::format("{} has the id '{}' too; give each case its own, or list the parts of one fix together",
                                taken->second, one.id);
      one.id.clear();
      one.has_numeric_id = false;
    }
    if (one.id.empty()) one.id = record.place;
    if (!one.error.empty()) one.error = record.place + ": " + one.error;
    places_.emplace(one.id, record.place);
  }

  std::vector<Case> cases;

 private:
  std::map<std::string, std::string> places_;  // By id.
  std::set<std::tuple<std::string, std::string, std::vector<std::string>>> rows_;
};

bool has_one_of(std::span<const std::string> cells, Names names) {
  return std::ranges::any_of(cells,
                             [&](const std::string& cell) { return std::ranges::count(names, field_name(cell)) > 0; });
}

bool names_a_fix(std::span<const std::string> cells) {
  return has_one_of(cells, kFixNames) || has_one_of(cells, kLinkNames);
}

bool names_a_repo_and_a_fix(std::span<const std::string> cells) {
  return names_a_fix(cells) && (has_one_of(cells, kRepoNames) || has_one_of(cells, kAddressNames));
}

/// One link on each line, below any titles. Returns false if no line is a link to a commit.
bool read_links(std::string_view text, CaseList& list) {
  size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    const std::vector<std::string> cells = cells_of(line);
    const std::string link = cells.empty() ? "" : trim_pasted(cells.front());
    const bool is_link = cells.size() == 1 && link.starts_with("http") && is_address(link);
    if (is_link || (!list.cases.empty() && !trim_pasted(line).empty())) {
      list.add({fmt::format("line {}", number), {{"fix", link}}, is_link ? "" : "it is not one link to a commit"});
    }
  }
  return !list.cases.empty();
}

/// A title above a table may start with a bracket too, but then no object follows it.
bool looks_like_json(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[')) text = trim(text.substr(1));
  return text.empty() || text.starts_with('{') || text == "]";
}

}  // namespace

std::string default_id(std::string_view repo, std::string_view fix) {
  return fmt::format("{}-{}", repo, is_commit_id(fix) ? to_lower(fix.substr(0, 12)) : std::string(fix));
}

std::vector<Case> read_cases(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  CaseList list;
  const auto add = [&](Record record) { list.add(std::move(record)); };
  try {
    if (looks_like_json(text) || path.extension() == ".jsonl") {
      read_json_records(text, add);
    } else if (!read_csv_records(text, names_a_repo_and_a_fix, add) && !read_csv_records(text, names_a_fix, add) &&
               !read_links(text, list)) {
      throw Error("it is not JSON, a list of links, or CSV with a header that names `repo` and `fix`");
    }
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the cases in {}: {}", path.string(), error.what()), error.hint());
  }
  return std::move(list.cases);
}

}  // namespace tracevic::dataset
