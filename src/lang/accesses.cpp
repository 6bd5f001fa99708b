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
  while (inner->role == SyntaxRole::kWrapper && inner->size > 1) inner = inner->last_child();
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
  if (inner.role == SyntaxRole::kName) {
    const std::string_view name = pieces_[inner.first].text;
    return is_constant(name) ? Paths::kNone : paths_.variable(name);
  }
  const bool dereference = inner.role == SyntaxRole::kPointer && pieces_[inner.first].is('*');
  const bool extends = dereference || inner.role == SyntaxRole::kMember || inner.role == SyntaxRole::kSubscript;
  if (operand == nullptr || !extends) {
    if (read_parts) read(inner);
    return Paths::kNone;
  }
  if (inner.role == SyntaxRole::kMember && operand->role == SyntaxRole::kThis)
    return paths_.variable(pieces_[inner.last].text);
  const int base = path_of(*operand, read_parts);
  if (inner.role == SyntaxRole::kSubscript && read_parts) read(*inner.last_child());
  if (base == Paths::kNone) return base;
  if (dereference) return paths_.target(base);
  if (inner.role == SyntaxRole::kSubscript) return paths_.element(base);
  return paths_.member(base, pieces_[operand->last + 1].text, pieces_[inner.last].text);
}

void AccessReader::write(const SyntaxNode& target, Mode mode) {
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
      if (!pieces_[operand->last + 1].is('=')) note(path_of(*operand, false));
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
    default:
      break;
  }
  for (const SyntaxNode& child : node) read(child);
}

void AccessReader::read_call(const SyntaxNode& call) {
  const SyntaxNode& callee = *call.first_child();
  if (callee.role == SyntaxRole::kMember) {
    read(*callee.first_child());
  } else if (callee.role != SyntaxRole::kName) {
    read(callee);
  }
  for (const SyntaxNode& argument : *call.last_child()) {
    read(argument);
    const SyntaxNode& inner = unwrapped(argument);
    if (inner.role != SyntaxRole::kPointer || !pieces_[inner.first].is('&')) continue;
    if (const int path = path_of(*inner.first_child(), false); path != Paths::kNone) {
      accesses_.push_back({path, Mode::kMayWrite});
    }
  }
}

void AccessReader::declare(const SyntaxNode& declarator) {
  if (declarator.role == SyntaxRole::kName && pieces_[declarator.first].text == "_") return;  // A placeholder.
  if (declarator.role == SyntaxRole::kName) {
    accesses_.push_back({paths_.variable(pieces_[declarator.first].text), Mode::kWrite});
    return;
  }
  const bool has_inner = declarator.child(SyntaxField::kDeclarator) != nullptr;
  for (const SyntaxNode& child : declarator) {
    if (child.field == SyntaxField::kValue) {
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
  if (callee.role != SyntaxRole::kMember || !pieces_[callee.first_child()->last + 1].is('.')) return;
  if (const int path = path_of(*callee.first_child(), false); path != Paths::kNone) {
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
