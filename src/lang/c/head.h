#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "lang/outline.h"

namespace tracevic::lang {

/// What the outline has read of a definition before its `{` or `;`: words, literals, signs, and bracketed groups,
/// each group as one item.
class Head {
 public:
  /// What a `{` after the head opens.
  enum class Opens { kScope, kInitializer, kType, kFunction, kUnknown };

  void add(std::string_view item);
  void clear();

  bool empty() const { return items_.empty(); }
  const char* start() const { return items_.front().data(); }
  const char* end() const { return items_.back().data() + items_.back().size(); }

  Opens opens() const;
  /// Whether it could be `int f(a, b) int a`, the start of an old-style definition.
  bool is_old_style() const;
  /// Whether it is no more than `NAME(...)`, as a macro's call, a loop macro or a constructor is.
  bool is_bare_call() const;
  /// A bare call whose name is in capitals.
  bool is_macro_call() const;
  /// `public`, `private slots` and the like, before their colon.
  bool is_access_label() const;
  bool is_typedef() const;
  /// Whether a statement's keyword or a stray bracket shows that it is a piece of something else.
  bool is_debris() const;

  /// Of the function, variable or typedef.
  std::string name() const;
  /// Of the struct, union, class or enum; empty if it has none.
  std::string_view tag() const;

 private:
  static constexpr size_t kNone = static_cast<size_t>(-1);

  size_t parameter_list() const;
  size_t type_keyword() const;
  size_t declarator_end() const;

  std::vector<std::string_view> items_;
  size_t equals_ = kNone;    // The `=` of an initialiser.
  size_t colon_ = kNone;     // The `:` before base classes or member initialisers.
  size_t operator_ = kNone;  // The word `operator`.
  int template_depth_ = 0;   // Inside `template <...>`, whose items are not kept.
};

/// The outline of C or C++, which reads one head after another.
std::vector<Definition> c_outline(std::string_view source);

}  // namespace tracevic::lang
