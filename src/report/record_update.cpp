// Puts new ranges into a record that somebody has already written.

#include <fmt/format.h>

#include <algorithm>

#include "base/address.h"
#include "base/error.h"
#include "base/text.h"
#include "report/records.h"
#include "tracevic/investigation.h"

namespace tracevic::report {
namespace {

const Json& member(const Json& object, const char* name) {
  static const Json none;
  return object.contains(name) ? object[name] : none;
}

std::string text_at(const Json& object, const char* name) {
  return member(object, name).is_string() ? object[name].get<std::string>() : "";
}

bool is_same_repository(const std::string& a, const std::string& b) {
  const auto name = [](std::string_view url) {
    return to_lower(repository_page(url.substr(std::min(url.find("://"), url.size()))));
  };
  return name(a) == name(b);
}

const Json& entries_of(const Json& record) {
  return member(record.contains("containers") ? member(record["containers"], "cna") : record, "affected");
}

std::string package_of(const Json& entry) {
  const Json& package = member(entry, "package");
  return package.is_null() ? "" : fmt::format("{}:{}", text_at(package, "ecosystem"), text_at(package, "name"));
}

void drop_repeats(Json& list) {
  Json kept = Json::array();
  for (Json& item : list) {
    if (std::ranges::count(kept, item) == 0) kept.push_back(std::move(item));
  }
  list = std::move(kept);
}

/// An entry is about the new one if it has its package, or if neither names another package or repository.
void update_osv_entries(Json& entries, const Json& fresh, const std::string& url) {
  const auto is_own = [&](const Json& range) {
    return text_at(range, "type") == "GIT" && is_same_repository(text_at(range, "repo"), url);
  };
  const auto is_others = [&](const Json& range) { return text_at(range, "type") == "GIT" && !is_own(range); };
  const auto is_versions = [](const Json& range) { return text_at(range, "type") != "GIT"; };
  // Only the ranges of the `kind` that is replaced leave; their place goes to the new ones.
  const auto replace = [](Json& entry, const Json& from, const auto& kind) {
    Json ranges = Json::array();
    std::ranges::copy_if(from["ranges"], std::back_inserter(ranges), kind);
    for (const Json& range : member(entry, "ranges")) {
      if (!kind(range)) ranges.push_back(range);
    }
    std::stable_partition(ranges.begin(), ranges.end(),
                          [](const Json& range) { return text_at(range, "type") == "GIT"; });
    entry["ranges"] = std::move(ranges);
  };
  for (Json& entry : entries) {
    if (!std::ranges::any_of(member(entry, "ranges"), is_own)) continue;
    replace(entry, fresh.front(), is_own);
    // Without a package, the versions are tags.
    if (package_of(entry).empty()) entry.erase("versions");
  }
  for (const Json& one : fresh) {
    bool is_placed = false;
    for (Json& entry : entries) {
      const Json& ranges = member(entry, "ranges");
      const bool is_same = package_of(one).empty()
                               ? std::ranges::any_of(ranges, is_own) ||
                                     (package_of(entry).empty() && std::ranges::none_of(ranges, is_others))
                               : to_lower(package_of(entry)) == to_lower(package_of(one));
      if (!is_same) continue;
      is_placed = true;
      replace(entry, one, is_own);
      replace(entry, one, is_versions);
      entry["versions"] = one["versions"];
    }
    if (!is_placed) entries.push_back(one);
  }
}

bool has_only_git(const Json& product) {
  const Json& versions = member(product, "versions");
  return !versions.empty() &&
         std::ranges::all_of(versions, [](const Json& entry) { return text_at(entry, "versionType") == "git"; });
}

/// A product is about the new one if it names the same repository, package or product, or if the record has no other.
void update_cve_products(Json& products, const Json& fresh) {
  const auto name_of = [](const Json& product) { return to_lower(text_at(product, "product")); };
  const bool has_one_product =
      std::ranges::all_of(products, [&](const Json& it) { return name_of(it) == name_of(products.front()); });
  const auto is_related = [&](const Json& old, const Json& one) {
    if (old.contains("packageName") && one.contains("packageName")) return old["packageName"] == one["packageName"];
    if (old.contains("repo")) return is_same_repository(text_at(old, "repo"), text_at(one, "repo"));
    return has_one_product || name_of(old) == name_of(one);
  };
  const Json before = products;
  for (const Json& one : fresh) {
    const bool is_git = &one == &fresh.front();
    bool is_placed = false;
    Json added = one;
    for (size_t i = 0; i < before.size(); ++i) {
      if (!is_related(before[i], one)) continue;
      for (const char* name : {"vendor", "product"}) {
        if (before[i].contains(name)) added[name] = before[i][name];
      }
      if ((has_only_git(before[i]) || before[i].contains("x_tracevic")) != is_git) continue;
      is_placed = true;
      if (!one.contains("versions")) products[i].erase("versions");
      for (const char* name : {"defaultStatus", "versions", "x_tracevic"}) {
        if (one.contains(name)) products[i][name] = one[name];
      }
    }
    if (!is_placed) products.push_back(std::move(added));
  }
}

/// A range or a change on one line, such as "introduced 1.2, fixed 1.3".
std::string words_for(const Json& value) {
  if (!value.is_structured()) return value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string> words;
  for (const auto& [name, item] : value.items())
    words.push_back(value.is_object() && !item.is_structured() && name != "type"
                        ? fmt::format("{} {}", name, words_for(item))
                        : words_for(item));
  return fmt::format("{}", fmt::join(words, ", "));
}

/// All that a record says of what is affected, as lines to compare.
std::vector<std::string> claims_of(const Json& record) {
  std::vector<std::string> claims;
  for (const Json& entry : entries_of(record)) {
    std::string name = package_of(entry) + text_at(entry, entry.contains("packageName") ? "packageName" : "product");
    if (!name.empty()) name += ": ";
    for (Json range : member(entry, "ranges")) {
      range.erase("repo");
      claims.push_back(name + words_for(range));
    }
    for (const Json& version : member(entry, "versions"))
      claims.push_back(fmt::format("{}{}{}", name, version.is_string() ? "version " : "", words_for(version)));
    if (entry.contains("defaultStatus"))
      claims.push_back(fmt::format("{}defaultStatus {}", name, words_for(entry["defaultStatus"])));
  }
  return claims;
}

}  // namespace

void check_updatable(const Json& record, const std::string& name) {
  const auto expect = [&](bool holds, const char* rule) {
    if (!holds) throw Error(fmt::format("cannot update {}: {}", name, rule));
  };
  const auto is_list_of_objects = [](const Json& list) {
    return list.is_null() || (list.is_array() && std::ranges::all_of(list, &Json::is_object));
  };
  const Json& details = member(record, "database_specific");
  expect(details.is_null() || details.is_object(), "`database_specific` must be an object");
  expect(!record.contains("containers") || member(record["containers"], "cna").is_object(), "`cna` must be an object");
  expect(is_list_of_objects(entries_of(record)), "`affected` must be a list of objects");
  for (const Json& entry : entries_of(record)) {
    expect(is_list_of_objects(member(entry, "ranges")), "`ranges` must be a list of objects");
    expect(member(entry, "versions").is_null() || entry["versions"].is_array(), "`versions` must be a list");
  }
}

Subjects subjects_of(const Json& record) {
  Subjects subjects;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const Json& entry : entries_of(record)) {
    add(subjects.packages, package_of(entry));
    add(subjects.repositories, text_at(entry, "repo"));
    for (const Json& range : member(entry, "ranges")) add(subjects.repositories, text_at(range, "repo"));
  }
  return subjects;
}

std::vector<std::string> update_ranges(Json& record, const Impact& impact, const ImpactOptions& options) {
  const Json before = record;
  if (record.contains("containers")) {
    Json& products = record["containers"]["cna"]["affected"];
    update_cve_products(products, to_cve(impact, options));
    drop_repeats(products);
  } else {
    Json fresh = to_osv(impact, options);
    update_osv_entries(record["affected"], fresh["affected"], options.url);
    drop_repeats(record["affected"]);
    Json& details = record["database_specific"]["tracevic"] = fresh["database_specific"]["tracevic"];
    details["gaps"] = gaps_in("cve", impact, options);  // Those that concern the ranges.
    if (record != before) record["modified"] = fresh["modified"];
  }
  const std::vector<std::string> old_claims = claims_of(before);
  const std::vector<std::string> new_claims = claims_of(record);
  std::vector<std::string> changes;
  const auto list = [&](const char* sign, const auto& some, const auto& others) {
    for (const std::string& claim : some) {
      const std::string line = sign + printable(claim);
      if (std::ranges::count(others, claim) == 0 && std::ranges::count(changes, line) == 0) changes.push_back(line);
    }
  };
  list("- ", old_claims, new_claims);
  list("+ ", new_claims, old_claims);
  return changes;
}

}  // namespace tracevic::report
