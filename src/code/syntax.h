#pragma once

#include <span>
#include <vector>

#include "code/grammar.h"
#include "code/pieces.h"

namespace tracevic {

/// A named node of a syntax tree. A tree is one array in preorder, so a node's children follow it.
struct Node {
  Role role;
  Field field;
  int size;   ///< Of its subtree.
  int first;  ///< Its first piece.
  int last;

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}
    const Node& operator*() const { return *node_; }
    void operator++() { node_ += node_->size; }
    bool operator==(const Iterator&) const = default;

   private:
    const Node* node_;
  };

  /// Its children.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + size); }

  /// These are null if there is no such child.
  const Node* first_child() const { return size > 1 ? this + 1 : nullptr; }
  const Node* last_child() const;
  const Node* child(Field wanted) const;
};

struct Syntax {
  std::vector<Node> nodes;  ///< The root is a block. Empty after a syntax error.
  int error_line = 0;       ///< About where the parser stopped.
};

/// Parses a function's body, and gives up soon after the first error. Throws LimitReached if the tree is too deep.
Syntax parse_body(std::span<const Piece> body, const Grammar& grammar);

}  // namespace tracevic
