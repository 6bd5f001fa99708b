#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

struct TSLanguage;

namespace tracevic::lang {

/// What a syntax node means to control and data flow, whatever its grammar calls it.
enum class SyntaxRole : uint8_t {
  kOther,
  kBlock,
  kIf,
  kWhile,
  kDo,
  kFor,
  kRangeFor,
  kSwitch,
  kCase,
  kLabeled,
  kGoto,
  kBreak,
  kContinue,
  kReturn,
  kThrow,
  kTry,
  kCatch,
  kExpressionStatement,
  kDeclaration,
  kInitDeclarator,
  kAssignment,
  kUpdate,
  kCall,
  kArguments,
  kMember,
  kSubscript,
  kPointer,  ///< `*p` or `&x`.
  kWrapper,  ///< Stands for its last child, as parentheses and casts do.
  kName,
  kThis,
  kOpaque,  ///< Holds no variable; its children are not kept.
};

/// What a syntax node is to its parent.
enum class SyntaxField : uint8_t { kNone, kCondition, kBody, kAlternative, kType, kDeclarator, kValue, kLabel };

struct NodeRole {
  std::string_view type;
  SyntaxRole role;
};

struct FieldRole {
  std::string_view name;
  SyntaxField field;
};

/// What the rewrites must know of a language.
struct Dialect {
  bool classes;  ///< It has `new`, `try`, templates and `Type name{...}`.
};

/// A tree-sitter grammar, with its node and field numbers mapped to roles.
class Grammar {
 public:
  Grammar(const TSLanguage* language, std::span<const NodeRole> roles, std::span<const FieldRole> fields,
          Dialect dialect);

  const TSLanguage* language() const { return language_; }
  Dialect dialect() const { return dialect_; }
  SyntaxRole role(uint16_t symbol) const { return symbol < roles_.size() ? roles_[symbol] : SyntaxRole::kOther; }
  SyntaxField field(uint16_t id) const { return fields_[id]; }

 private:
  const TSLanguage* language_;
  Dialect dialect_;
  std::vector<SyntaxRole> roles_;
  std::vector<SyntaxField> fields_;
};

}  // namespace tracevic::lang
