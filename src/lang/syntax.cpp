#include "lang/syntax.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <memory>
#include <string>

#include "base/text.h"

namespace tracevic::lang {
namespace {

/// Without the semicolon, C++ reads an empty body as an initialiser.
constexpr std::string_view kOpening = "void f(){;";
/// How often tree-sitter calls a progress callback.
constexpr size_t kStepsPerCallback = 100;

/// The pieces as text inside a plain function.
struct Rendering {
  std::string text{kOpening};
  std::vector<int> piece_at;  // For each byte.

  explicit Rendering(std::span<const Piece> body) : piece_at(kOpening.size(), 0) {
    text.reserve(body.size() * 3);
    piece_at.reserve(body.size() * 3);
    for (size_t at = 0; at < body.size(); ++at) {
      const Piece& piece = body[at];
      if (at > 0 && must_part(body[at - 1], piece)) text.push_back(' ');
      text.append(piece.text);
      piece_at.resize(text.size(), static_cast<int>(at));
    }
    text.push_back('}');
    piece_at.resize(text.size() + 1, piece_at.back());
  }

  static bool must_part(const Piece& left, const Piece& right) {
    if (left.kind != Lexeme::Kind::kSign) return right.kind != Lexeme::Kind::kSign || right.text.front() == '.';
    return right.spaced && !left.is(';') && !left.is(',') && left.partner < 0;
  }
};

struct Progress {
  size_t callbacks_left;
  uint32_t offset = 0;
};

bool should_stop(TSParseState* state) {
  auto& progress = *static_cast<Progress*>(state->payload);
  progress.offset = state->current_byte_offset;
  return state->has_error || --progress.callbacks_left == 0;
}

const char* read_text(void* payload, uint32_t offset, TSPoint /*position*/, uint32_t* size) {
  const std::string& text = *static_cast<const std::string*>(payload);
  *size = offset < text.size() ? text.size() - offset : 0;
  return text.data() + text.size() - *size;
}

TSParser* thread_parser(const Grammar& grammar) {
  thread_local const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  if (ts_parser_language(parser.get()) != grammar.language()) ts_parser_set_language(parser.get(), grammar.language());
  return parser.get();
}

uint32_t first_error_offset(TSNode node) {
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = true; more;) {
    const TSNode current = ts_tree_cursor_current_node(&cursor);
    const bool inside = ts_node_has_error(current);
    if (inside) node = current;
    more = inside ? ts_tree_cursor_goto_first_child(&cursor) : ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return ts_node_start_byte(node);
}

/// `place` sets a node's pieces and text.
template <class Place>
std::vector<SyntaxNode> flatten(TSNode root, const Grammar& grammar, const Place& place) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const std::unique_ptr<TSTreeCursor, decltype(&ts_tree_cursor_delete)> owner(&cursor, ts_tree_cursor_delete);
  std::vector<SyntaxNode> nodes;
  std::vector<size_t> open;
  while (true) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    if (ts_node_is_named(node) && !ts_node_is_extra(node)) {
      const SyntaxRole role = grammar.role(ts_node_symbol(node));
      const SyntaxField field = grammar.field(ts_tree_cursor_current_field_id(&cursor));
      place(node, nodes.emplace_back(SyntaxNode{role, field, 1}));
      if (role != SyntaxRole::kOpaque && field != SyntaxField::kType && ts_tree_cursor_goto_first_child(&cursor)) {
        if (open.size() == kDeepestSyntax) throw LimitReached("the syntax nests too deep");
        open.push_back(nodes.size() - 1);
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return nodes;
      nodes[open.back()].size = static_cast<int>(nodes.size() - open.back());
      open.pop_back();
    }
  }
}

struct Parse {
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree{nullptr, ts_tree_delete};  // Null after an error.
  size_t error_offset = 0;
};

Parse parse(std::string& text, size_t tokens, const Grammar& grammar) {
  TSParser* parser = thread_parser(grammar);
  Progress progress{tokens * kParserStepsPerToken / kStepsPerCallback + 10};
  const TSInput input{&text, read_text, TSInputEncodingUTF8, nullptr};
  Parse result;
  result.tree.reset(ts_parser_parse_with_options(parser, nullptr, input, {&progress, should_stop}));
  if (!result.tree) {
    ts_parser_reset(parser);  // Or the next parse would resume this one.
    if (progress.callbacks_left == 0) throw LimitReached("parsing takes too many steps");
    result.error_offset = progress.offset;
  } else if (const TSNode root = ts_tree_root_node(result.tree.get()); ts_node_has_error(root)) {
    result.error_offset = first_error_offset(root);
    result.tree.reset();
  }
  return result;
}

}  // namespace

const SyntaxNode* SyntaxNode::body() const {
  if (const SyntaxNode* named = child(SyntaxField::kBody)) return named;
  const SyntaxNode* block = last_child();
  return block != nullptr && block->role == SyntaxRole::kBlock && block->field != SyntaxField::kAlternative ? block
                                                                                                            : nullptr;
}

const SyntaxNode* SyntaxNode::last_child() const {
  const SyntaxNode* found = nullptr;
  for (const SyntaxNode& each : *this) found = &each;
  return found;
}

const SyntaxNode* SyntaxNode::child(SyntaxField wanted) const {
  for (const SyntaxNode& each : *this) {
    if (each.field == wanted) return &each;
  }
  return nullptr;
}

Syntax parse_body(std::span<const Piece> body, const Grammar& grammar) {
  Rendering rendering(body);
  const Parse parsed = parse(rendering.text, body.size(), grammar);
  if (!parsed.tree) return {{}, body[rendering.piece_at[std::min(parsed.error_offset, rendering.text.size())]].line};
  const TSNode function = ts_node_child(ts_tree_root_node(parsed.tree.get()), 0);
  return {flatten(ts_node_child(function, ts_node_child_count(function) - 1), grammar,
                  [&](TSNode node, SyntaxNode& placed) {
                    placed.first = rendering.piece_at[ts_node_start_byte(node)];
                    placed.last = rendering.piece_at[ts_node_end_byte(node) - 1];
                    placed.text = body[placed.last].text;
                  })};
}

Syntax parse_text(std::string_view before, std::string_view text, std::string_view after,
                  std::span<const Lexeme> tokens, const Grammar& grammar) {
  std::string whole = std::string(before).append(text).append(after);
  const auto byte_at = [&](size_t offset) {
    return text.data() + std::min(offset - std::min(offset, before.size()), text.size());
  };
  const auto first_from = [&](const char* byte) {
    const auto found =
        std::ranges::partition_point(tokens, [&](const Lexeme& token) { return &token.text.back() < byte; });
    return static_cast<int>(std::min(found, tokens.end() - 1) - tokens.begin());
  };
  // A string is one token here, but many to the parser.
  const Parse parsed = parse(whole, tokens.size() + text.size() / 8, grammar);
  if (!parsed.tree) return {{}, tokens[first_from(byte_at(parsed.error_offset))].line};
  return {flatten(ts_tree_root_node(parsed.tree.get()), grammar, [&](TSNode node, SyntaxNode& placed) {
    const char* start = byte_at(ts_node_start_byte(node));
    const char* end = byte_at(ts_node_end_byte(node));
    placed.first = first_from(start);
    placed.last = first_from(end);
    if (tokens[placed.last].text.data() >= end) placed.last = std::max(placed.first, placed.last - 1);
    placed.text = ts_node_child_count(node) == 0 ? std::string_view(start, end) : tokens[placed.last].text;
  })};
}

Grammar::Grammar(const TSLanguage* language, std::span<const NodeRole> roles, std::span<const FieldRole> fields)
    : language_(language),
      roles_(ts_language_symbol_count(language), SyntaxRole::kOther),
      fields_(ts_language_field_count(language) + 1, SyntaxField::kNone) {
  // Both look-ups answer 0 for a name that the grammar lacks.
  for (const auto& [types, role] : roles) {
    for (const std::string_view type : split(types, ' ')) {
      if (const TSSymbol symbol = ts_language_symbol_for_name(language, type.data(), type.size(), true))
        roles_[symbol] = role;
    }
  }
  for (const auto& [names, field] : fields) {
    for (const std::string_view name : split(names, ' ')) {
      if (const TSFieldId id = ts_language_field_id_for_name(language, name.data(), name.size())) fields_[id] = field;
    }
  }
}

}  // namespace tracevic::lang
