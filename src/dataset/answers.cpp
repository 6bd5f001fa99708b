#include "dataset/answers.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "dataset/case_file.h"
#include "dataset/records.h"

namespace tracevic::dataset {
namespace {

using Fields = Record::Fields;

/// The entries are ids, or objects that have one as their `commit`.
std::vector<std::string> commits_in(const Fields& list) {
  std::vector<std::string> ids;
  for (const Fields& entry : list)
    ids.push_back(to_lower((entry.is_object() ? entry.at("commit") : entry).get<std::string>()));
  return ids;
}

Answer answer_in(const Fields& result) {
  Answer answer;
  if (result.contains(kPyszzAnswer)) {
    answer.ranking = answer.selected = commits_in(list_at(result, kPyszzAnswer));
    return answer;
  }
  const auto has = [&](const char* name) { return result.contains(name); };
  if (!has("ranking") && !has("selected") && !has("error") && (!has("affected") || has("inducing")))
    throw Error("it has no `ranking`, `selected` or `error`");
  const Fields& ranking = list_at(result, "ranking");
  answer.ranking = commits_in(ranking);
  if (!ranking.empty() && ranking[0].contains("probability"))
    answer.probability = ranking[0]["probability"].get<double>();
  if (const double first = answer.probability.value_or(0); first < 0 || first > 1)
    throw Error("`probability` must be from 0 to 1");
  answer.selected = commits_in(list_at(result, "selected"));
  for (const Fields& line : list_at(result, "root_cause_lines"))
    answer.chains.push_back(commits_in(list_at(line, "chain")));
  if (has("affected")) answer.affected = list_at(result, "affected").get<std::vector<std::string>>();
  return answer;
}

/// pyszz adds no id to a case that has none.
std::string case_id_of(const Record& record) {
  const std::string id = id_of(record);
  if (!id.empty()) return std::string(trim(id));
  if (!record.fields.contains(kPyszzFix)) throw Error("it has no `id`");
  return default_id(record.fields.at("repo_name").get<std::string>(), record.fields[kPyszzFix].get<std::string>());
}

}  // namespace

Record::Fields to_pyszz(const Case& one, std::span<const git::ObjectId> selected) {
  Record::Fields entry{{"id", one.id_as_written()}, {"repo_name", one.repo}};
  entry[kPyszzFix] = one.fix.empty() ? "" : one.fix.front();
  for (const auto& [name, value] : one.fields.items()) {
    // The input may be an earlier output, whose failure is not this run's.
    if (name != "error") entry.emplace(name, Record::Fields(value));
  }
  Record::Fields& answer = entry[kPyszzAnswer] = Record::Fields::array();
  for (const git::ObjectId& id : selected) answer.push_back(id.hex());
  return entry;
}

Answers read_answers(const std::filesystem::path& path, std::vector<std::string>& problems) {
  Answers answers;
  std::set<std::string> done;
  const auto add = [&](const Record& record) {
    try {
      if (!record.error.empty()) throw Error(record.error);
      const std::string id = case_id_of(record);
      if (done.contains(id) && record.fields.contains("id")) throw Error(fmt::format("a second result for '{}'", id));
      answers.insert_or_assign(id, answer_in(record.fields));
      if (!record.fields.contains("error")) done.insert(id);
    } catch (const std::exception& error) {
      problems.push_back(fmt::format("{}: {}", record.place, error.what()));
    }
  };
  const std::string text = read_text(path);
  try {
    read_json_records(text, add);
    if (answers.empty() && !problems.empty()) throw Error(problems.front());
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the results in {}: {}", path.string(), error.what()));
  }
  return answers;
}

}  // namespace tracevic::dataset
