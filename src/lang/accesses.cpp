#include <algorithm>
#include <functional>

#include "lang/draft.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

using Mode = Access::Mode;

/// A longer path counts as its base.
constexpr int kLongestPath = 8;

bool is_constant(std::string_view name) {
  return (name.size() > 2 && is_capitals(name)) || is_one_of(name, "true", "false", "nullptr");
}

const SyntaxNode& unwrapped(const SyntaxNode& node) {
  const SyntaxNode* inner = &node;
  while (inner->size > 1 && (inner->role == SyntaxRole::kWrapper || inner->role == SyntaxRole::kPropagate ||
                             (inner->role == SyntaxRole::kList && inner->first_child() == inner->last_child())))
    inner = inner->last_child();
  return *inner;
}

}  // namespace

int Paths::intern(std::string name, int base, bool many) {
  if (base != kNone && paths_[base].depth == kLongestPath) return base;
  const auto [place, added] = numbers_.try_emplace(std::move(name), static_cast<int>(paths_.size()));
  if (added) {
    const bool root = base == kNone;
    paths_.push_back({&place->first, base, root ? 1 : paths_[base].depth + 1, many || (!root && paths_[base].many)});
  }
  return place->second;
}

int Paths::member(int base, std::string_view sign, std::string_view member_name) {
  std::string whole = name(base).starts_with('*') ? std::string("(").append(name(base)).append(")") : name(base);
  return intern(std::move(whole.append(sign).append(member_name)), base);
}

int Paths::element(int base) {
  return intern(name(base) + "[]", base, true);
}

int Paths::target(int pointer) {
  return intern(std::string("*").append(name(pointer)), pointer);
}

/// The path that `node` names, if any. With `read_parts`, reads what is no part of the path, such as an index.
int AccessReader::path_of(const SyntaxNode& node, bool read_parts) {
  const SyntaxNode& inner = unwrapped(node);
  const SyntaxNode* operand = inner.first_child();
  if (inner.role == SyntaxRole::kName) return is_constant(inner.text) ? Paths::kNone : paths_.variable(inner.text);
  const bool dereference = inner.role == SyntaxRole::kPointer && pieces_[inner.first].is('*');
  const bool extends = dereference || inner.role == SyntaxRole::kMember || inner.role == SyntaxRole::kSubscript;
  if (operand == nullptr || !extends) {
    if (read_parts) read(inner);
    return Paths::kNone;
  }
  if (inner.role == SyntaxRole::kMember && operand->role == SyntaxRole::kThis)
    return paths_.variable(inner.last_child()->text);
  const int base = path_of(*operand, read_parts);
  if (inner.role == SyntaxRole::kSubscript && read_parts) read(*inner.last_child());
  if (base == Paths::kNone) return base;
  if (dereference) return paths_.target(base);
  if (inner.role == SyntaxRole::kSubscript) return paths_.element(base);
  return paths_.member(base, pieces_[operand->last + 1].text == "->" ? "->" : ".", inner.last_child()->text);
}

void AccessReader::write(const SyntaxNode& target, Mode mode) {
  if (target.role == SyntaxRole::kList) {
    for (const SyntaxNode& each : target) write(each, mode);
    return;
  }
  const int path = path_of(target, true);
  if (path == Paths::kNone) return;
  if (paths_.base(path) != Paths::kNone) accesses_.push_back({paths_.base(path), Mode::kThrough});
  accesses_.push_back({path, paths_.is_many(path) ? Mode::kMayWrite : mode});
}

void AccessReader::read(const SyntaxNode& node) {
  const SyntaxNode* operand = node.first_child();
  const auto note = [&](int path) {
    if (path != Paths::kNone) accesses_.push_back({path, Mode::kRead});
  };
  if (node.role == SyntaxRole::kName) return note(path_of(node, true));
  if (operand == nullptr) return;
  switch (node.role) {
    case SyntaxRole::kPointer:
      if (!pieces_[node.first].is('*')) break;
      [[fallthrough]];
    case SyntaxRole::kMember:
    case SyntaxRole::kSubscript:
      return note(path_of(node, true));
    case SyntaxRole::kAssignment:
      if (!is_one_of(pieces_[operand->last + 1].text, "=", ":")) note(path_of(*operand, false));
      write(*operand, Mode::kWrite);
      return read(*node.last_child());
    case SyntaxRole::kUpdate:
      note(path_of(*operand, false));
      return write(*operand, Mode::kWrite);
    case SyntaxRole::kCall:
      return read_call(node);
    case SyntaxRole::kDeclaration:
      for (const SyntaxNode& child : node) {
        if (child.field == SyntaxField::kDeclarator) declare(child);
        if (child.field == SyntaxField::kValue) read(child);
      }
      return;
    case SyntaxRole::kBinding:
      for (const SyntaxNode& child : node) bind(child);
      return;
    case SyntaxRole::kFunction:
      if (const SyntaxNode* body = node.body(); body != nullptr && body->role != SyntaxRole::kBlock) read(*body);
      return;
    default:
      break;
  }
  const auto known = static_cast<std::ptrdiff_t>(accesses_.size());
  for (const SyntaxNode& child : node) {
    if (child.field != SyntaxField::kName) read(child);
  }
  if (nests_ && (node.role == SyntaxRole::kBlock || node.role == SyntaxRole::kArm))
    accesses_.erase(std::remove_if(accesses_.begin() + known, accesses_.end(), std::mem_fn(&Access::writes)),
                    accesses_.end());
}

void AccessReader::bind(const SyntaxNode& child) {
  child.field == SyntaxField::kDeclarator || child.field == SyntaxField::kName ? declare(child) : read(child);
}

void AccessReader::read_call(const SyntaxNode& call) {
  const SyntaxNode& callee = *call.first_child();
  if (callee.role == SyntaxRole::kMember) {
    read(*callee.first_child());
  } else if (callee.role != SyntaxRole::kName || callee.field == SyntaxField::kObject) {
    read(callee);
  }
  for (const SyntaxNode& argument : *call.last_child()) {
    read(argument);
    const SyntaxNode& inner = unwrapped(argument);
    const bool lends = (inner.role == SyntaxRole::kPointer && pieces_[inner.first].is('&')) ||
                       (inner.role == SyntaxRole::kBorrow && pieces_[inner.first + 1].text == "mut");
    if (!lends) continue;
    if (const int path = path_of(*inner.last_child(), false); path != Paths::kNone) {
      accesses_.push_back({path, Mode::kMayWrite});
    }
  }
}

void AccessReader::declare(const SyntaxNode& declarator) {
  if (declarator.role == SyntaxRole::kName && declarator.text == "_") return;  // A placeholder.
  if (declarator.role == SyntaxRole::kName) {
    accesses_.push_back({paths_.variable(declarator.text), Mode::kWrite});
    return;
  }
  if (declarator.role == SyntaxRole::kWrapper && declarator.size > 1) return declare(*declarator.last_child());
  const bool has_inner = declarator.child(SyntaxField::kDeclarator) != nullptr;
  for (const SyntaxNode& child : declarator) {
    if (child.field == SyntaxField::kType) continue;
    if (child.field == SyntaxField::kValue || child.field == SyntaxField::kCondition) {
      read(child);
    } else if (child.field == SyntaxField::kDeclarator || !has_inner) {
      declare(child);
    } else {
      // `Lock lock(mutex);` parses as a prototype, whose parameter types are then really variables.
      for (const SyntaxNode& parameter : child) {
        const Piece& piece = pieces_[parameter.first];
        if (parameter.first == parameter.last && piece.is_name() && !is_constant(piece.text)) {
          accesses_.push_back({paths_.variable(piece.text), Mode::kRead});
        }
      }
    }
  }
}

void AccessReader::read_iterator(const SyntaxNode& condition) {
  const SyntaxNode* call = condition.first_child();
  if (call == nullptr || call->role != SyntaxRole::kCall) return;
  for (const SyntaxNode& argument : *call->last_child()) {
    if (argument.role == SyntaxRole::kName) write(argument, Mode::kMayWrite);
  }
}

void AccessReader::read_effect(const SyntaxNode& call) {
  const SyntaxNode& callee = *call.first_child();
  const SyntaxNode* object = callee.field == SyntaxField::kObject ? &callee
                             : callee.role == SyntaxRole::kMember ? callee.first_child()
                                                                  : nullptr;
  if (object == nullptr || !pieces_[object->last + 1].is('.')) return;
  if (const int path = path_of(*object, false); path != Paths::kNone) {
    accesses_.push_back({path, Mode::kMayWrite});
  }
}

void guess_accesses(std::span<const Lexeme> tokens, Paths& paths, std::vector<Access>& accesses) {
  const auto selects = [&](size_t at) { return at < tokens.size() && is_one_of(tokens[at].text, ".", "->"); };
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_name() || is_constant(tokens[at].text)) continue;
    if (at > 0 && (selects(at - 1) || tokens[at - 1].kind == Lexeme::Kind::kTagWord)) continue;
    const Lexeme* next = at + 1 < tokens.size() ? &tokens[at + 1] : nullptr;
    if (next != nullptr && (next->is('(') || next->is_word() || next->text == "::")) continue;
    int path = paths.variable(tokens[at].text);
    for (; selects(at + 1) && at + 2 < tokens.size() && tokens[at + 2].is_name(); at += 2) {
      path = paths.member(path, tokens[at + 1].text, tokens[at + 2].text);
    }
    next = at + 1 < tokens.size() ? &tokens[at + 1] : nullptr;
    if (next != nullptr && (next->assigns() || is_one_of(next->text, "++", "--"))) {
      accesses.push_back({path, Mode::kWrite});
      if (paths.base(path) != Paths::kNone) accesses.push_back({paths.base(path), Mode::kThrough});
    }
    if (next == nullptr || !next->is('=')) accesses.push_back({path, Mode::kRead});
  }
}

}  // namespace tracevic::lang
