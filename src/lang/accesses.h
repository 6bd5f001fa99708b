#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/syntax.h"

namespace tracevic::lang {

/// The variables and access paths of one function, numbered. `p->next` is the base of `p->next->len`.
class Paths {
 public:
  static constexpr int kNone = -1;

  int variable(std::string_view name) { return intern(std::string(name), kNone); }
  /// `sign` is `.` or `->`.
  int member(int base, std::string_view sign, std::string_view name);
  /// All elements of an array are one path.
  int element(int base);
  int target(int pointer);

  size_t size() const { return paths_.size(); }
  const std::string& name(int path) const { return *paths_[path].name; }
  int base(int path) const { return paths_[path].base; }
  /// Whether it may name several places, so that writing one leaves the others.
  bool is_many(int path) const { return paths_[path].many; }

 private:
  struct Path {
    const std::string* name;
    int base;
    int depth;
    bool many;
  };

  int intern(std::string name, int base, bool many = false);

  std::unordered_map<std::string, int> numbers_;
  std::vector<Path> paths_;
};

struct Access {
  enum class Mode {
    kRead,      ///< The path and all that lies under it.
    kThrough,   ///< Only on the way to something under it.
    kWrite,     ///< Replaces the value.
    kMayWrite,  ///< Leaves earlier values possible.
  };

  int path;
  Mode mode;

  bool writes() const { return mode == Mode::kWrite || mode == Mode::kMayWrite; }
};

/// Collects what one statement reads and writes.
class AccessReader {
 public:
  AccessReader(std::span<const Piece> pieces, Paths& paths, std::vector<Access>& accesses)
      : pieces_(pieces), paths_(paths), accesses_(accesses) {}

  void read(const SyntaxNode& node);
  /// The names that a declarator declares.
  void declare(const SyntaxNode& declarator);
  /// A loop macro may set any variable that it is given.
  void read_iterator(const SyntaxNode& condition);
  /// A method whose result is dropped is called for its effect on its object.
  void read_effect(const SyntaxNode& call);

 private:
  int path_of(const SyntaxNode& node, bool read_parts);
  void write(const SyntaxNode& target, Access::Mode mode);
  void read_call(const SyntaxNode& call);

  std::span<const Piece> pieces_;
  Paths& paths_;
  std::vector<Access>& accesses_;
};

/// A guess from tokens alone, for text with no syntax tree: each path is read, or written if a `=` follows it.
void guess_accesses(std::span<const Lexeme> tokens, Paths& paths, std::vector<Access>& accesses);

}  // namespace tracevic::lang
