#include "dataset/case_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "dataset/notation.h"
#include "dataset/records.h"

namespace tracevic::dataset {
namespace {

using Fields = Record::Fields;

/// Our name for a field, given any spelling of it or of pyszz's name.
std::string field_name(std::string_view written) {
  static const std::map<std::string, std::string> synonyms{{"repo_name", "repo"},
                                                           {"repository", "repo"},
                                                           {"fix_commit", "fix"},
                                                           {"fix_commit_hash", "fix"},
                                                           {"bug_commit_hash", "inducing"}};
  std::string name = to_lower(trim(written));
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
      const bool is_blank = value.is_null() || (value.is_string() && trim(value.get<std::string>()).empty());
      if (!is_blank) values_.emplace(field_name(name), &value);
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
    return std::string(trim(value.get_ref<const std::string&>()));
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

void fill(Case& one) {
  const Values values(one.fields);
  const Fields* id = values.find("id");
  one.has_numeric_id = id != nullptr && id->is_number();
  one.id = one.has_numeric_id ? id->dump() : values.text("id");
  one.repo = values.text("repo");
  check_repo(one.repo);
  one.fix = values.revisions("fix");
  if (one.fix.empty()) throw Error("it has no `fix`");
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
    if (one.id.empty() && one.error.empty()) {
      one.id = default_id(one.repo, one.fix.front());
      if (places_.contains(one.id)) one.id += " at " + record.place;
    }
    if (const auto taken = places_.find(one.id); taken != places_.end()) {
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
};

bool is_header(std::span<const std::string> cells) {
  return std::ranges::count(cells, "repo", field_name) > 0 && std::ranges::count(cells, "fix", field_name) > 0;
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
    const bool is_json = trim(text).find_first_of("[{") == 0 || trim(text).empty() || path.extension() == ".jsonl";
    if (is_json) {
      read_json_records(text, add);
    } else if (!read_csv_records(text, is_header, add)) {
      throw Error("it is neither JSON nor CSV with a header that names `repo` and `fix`");
    }
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the cases in {}: {}", path.string(), error.what()), error.hint());
  }
  return std::move(list.cases);
}

}  // namespace tracevic::dataset
