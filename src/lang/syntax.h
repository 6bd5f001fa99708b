#pragma once

#include <span>
#include <vector>

#include "lang/grammar.h"
#include "lang/pieces.h"

namespace tracevic::lang {

/// A named node of a syntax tree. A tree is one array in preorder, so a node's children follow it.
struct SyntaxNode {
  SyntaxRole role;
  SyntaxField field;
  int size;   ///< Of its subtree.
  int first;  ///< Its first piece.
  int last;

  class Iterator {
   public:
    explicit Iterator(const SyntaxNode* node) : node_(node) {}
    const SyntaxNode& operator*() const { return *node_; }
    void operator++() { node_ += node_->size; }
    bool operator==(const Iterator&) const = default;

   private:
    const SyntaxNode* node_;
  };

  /// Its children.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + size); }

  /// These are null if there is no such child.
  const SyntaxNode* first_child() const { return size > 1 ? this + 1 : nullptr; }
  const SyntaxNode* last_child() const;
  const SyntaxNode* child(SyntaxField wanted) const;
};

struct Syntax {
  std::vector<SyntaxNode> nodes;  ///< The root is a block. Empty after a syntax error.
  int error_line = 0;             ///< About where the parser stopped.
};

/// Parses a function's body, and gives up soon after the first error. Throws LimitReached if the tree is too deep.
Syntax parse_body(std::span<const Piece> body, const Grammar& grammar);

}  // namespace tracevic::lang
