#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tracevic::lang {

/// What a macro stands for, as far as syntax cares.
struct Macro {
  enum class Kind {
    kUnknown,    ///< Not defined within reach.
    kValue,      ///< An expression, a type, or a statement that wants its semicolon: it parses as it is.
    kAttribute,  ///< Nothing, an attribute or a qualifier.
    kIterator,   ///< The head of a loop.
    kGuard,      ///< The head of an `if`.
    kStatement,  ///< Whole statements or declarations.
    kLabel,      ///< Starts with `case`.
    kListPart,   ///< Starts or ends with a comma.
    kOperator,
  };

  Kind kind = Kind::kUnknown;
  bool takes_arguments = false;
};

/// What a repository's own `#define`s say about the names in one file. Nothing is read until it is asked for, and an
/// answer never depends on earlier questions. Const use is thread-safe; copies share what they have read.
class MacroContext {
 public:
  /// The text of the header that an `#include` names, or null if there is none. One call at a time is made.
  using ReadHeader = std::function<std::shared_ptr<const std::string>(std::string_view include_operand)>;

  enum class Reach {
    kFile,     ///< The file alone.
    kHeaders,  ///< The file, then its headers breadth first, within the limits below.
  };

  static constexpr size_t kMostHeaders = 48;
  static constexpr size_t kMostHeaderRequests = 192;
  static constexpr int kDeepestInclude = 3;

  /// Either argument may be null.
  MacroContext(std::shared_ptr<const std::string> source, ReadHeader read);
  /// Knows no macro.
  MacroContext() : MacroContext(nullptr, nullptr) {}

  /// By the first definition of `name` in the nearest file that has one.
  Macro find(std::string_view name, Reach reach) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace tracevic::lang
