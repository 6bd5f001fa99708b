#include "dataset/pyszz.h"

namespace tracevic {

Record::Fields to_pyszz(const Case& one, std::span<const ObjectId> selected) {
  Record::Fields entry{{"id", one.id_as_written()}, {"repo_name", one.repo}};
  entry[kPyszzFix] = one.fix.empty() ? "" : one.fix.front();
  for (const auto& [name, value] : one.fields.items()) {
    // The input may be an earlier output, whose failure is not this run's.
    if (name != "error") entry.emplace(name, Record::Fields(value));
  }
  Record::Fields& answer = entry[kPyszzAnswer] = Record::Fields::array();
  for (const ObjectId& id : selected) answer.push_back(id.hex());
  return entry;
}

}  // namespace tracevic
