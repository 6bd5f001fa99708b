#include "lang/grammar.h"

#include <tree_sitter/api.h>

namespace tracevic::lang {

Grammar::Grammar(const TSLanguage* language, std::span<const NodeRole> roles, std::span<const FieldRole> fields,
                 Dialect dialect)
    : language_(language),
      dialect_(dialect),
      roles_(ts_language_symbol_count(language), SyntaxRole::kOther),
      fields_(ts_language_field_count(language) + 1, SyntaxField::kNone) {
  // Both look-ups answer 0 for a name that the grammar lacks.
  for (const auto& [type, role] : roles) {
    if (const TSSymbol symbol = ts_language_symbol_for_name(language, type.data(), type.size(), true)) {
      roles_[symbol] = role;
    }
  }
  for (const auto& [name, field] : fields) {
    if (const TSFieldId id = ts_language_field_id_for_name(language, name.data(), name.size())) fields_[id] = field;
  }
}

}  // namespace tracevic::lang
