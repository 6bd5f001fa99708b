// The graph of a C or C++ function: its head is read from the tokens, and its body is rewritten and then parsed.

#include <algorithm>

#include "lang/c/directives.h"
#include "lang/c/head.h"
#include "lang/c/rewrite.h"
#include "lang/front_end.h"
#include "lang/syntax.h"

namespace tracevic::lang {
namespace {

using Reach = MacroContext::Reach;

/// A function's head, read from its tokens: macros and old-style parameters put heads beyond any one grammar.
/// Positions index the pieces.
struct Signature {
  /// `member(value)` after a constructor's colon.
  struct Initializer {
    int first;
    int open;
    int last;
  };

  int end = 0;  ///< Past the head, less its member initialisers.
  std::vector<std::string_view> parameters;
  std::vector<Initializer> initializers;
  int body = 0;      ///< Its `{`, or the `try` before that.
  int body_end = 0;  ///< Past its `}`, or that of its last handler.
};

bool is_attribute_like(std::string_view word) {
  return word.starts_with("__") || (word.size() > 2 && is_capitals(word));
}

/// The name that the parameter in [at, end) declares, or nothing. `typed`: a lone word is a type, not a name.
std::string_view parameter_name(std::span<const Piece> pieces, int at, int end, bool typed) {
  std::string_view name;
  for (int angles = 0; at < end && !pieces[at].is('='); ++at) {
    const Piece& piece = pieces[at];
    if (piece.is('(') && angles == 0 && is_one_of(pieces[at + 1].text, "*", "&")) {
      return parameter_name(pieces, at + 1, piece.partner, false);
    }
    angles += piece.is('<') ? 1 : piece.is('>') ? -1 : piece.text == ">>" ? -2 : 0;
    if (piece.opens()) {
      at = piece.partner;
    } else if (angles != 0 || piece.kind == Lexeme::Kind::kQualifier) {
      continue;
    } else if (piece.kind == Lexeme::Kind::kTagWord || piece.text == "::") {
      at += static_cast<int>(pieces[at + 1].is_name());
      name = {};
      typed = false;
    } else if (piece.is('*') || piece.is('&') || piece.kind == Lexeme::Kind::kTypeWord) {
      name = {};
      typed = false;
    } else if (piece.is_name()) {
      if (!typed && (name.empty() || !is_attribute_like(piece.text))) name = piece.text;
      typed = false;
    }
  }
  return name;
}

std::vector<std::string_view> parameter_names(std::span<const Piece> pieces, int open, bool old_style) {
  std::vector<std::string_view> names;
  const int close = pieces[open].partner;
  for (int start = open + 1, at = start, angles = 0; at <= close; ++at) {
    const Piece& piece = pieces[at];
    angles += piece.is('<') ? 1 : piece.is('>') ? -1 : piece.text == ">>" ? -2 : 0;
    if (piece.opens()) {
      at = piece.partner;
    } else if (at == close || (piece.is(',') && angles <= 0)) {
      if (const auto name = parameter_name(pieces, start, at, !old_style); !name.empty()) names.push_back(name);
      start = at + 1;
    }
  }
  return names;
}

/// Brackets must be paired. Throws LimitReached if there is no head or no body.
Signature read_signature(std::span<const Piece> pieces) {
  const int count = static_cast<int>(pieces.size());
  Signature signature;
  std::vector<int> groups;
  int start = 0;  // Of the next member initialiser.
  bool old_style = false;
  int at = 0;
  for (; at < count; ++at) {
    const Piece& piece = pieces[at];
    if (signature.end != 0 && (piece.is('(') || piece.is('{')) &&
        (pieces[at - 1].is_name() || pieces[at - 1].is('>'))) {
      signature.initializers.push_back({start, at, piece.partner});
      start = piece.partner + 2;
    } else if (piece.is('{') && !groups.empty()) {
      break;
    } else if (piece.is('(') && signature.end == 0) {
      groups.push_back(at);
    } else if (piece.is(':') && !groups.empty() && signature.end == 0) {
      signature.end = at;
      start = at + 1;
    }
    old_style |= piece.is(';');
    if (piece.opens()) at = piece.partner;
  }
  if (at == count) throw LimitReached("the text is not a function");
  std::erase_if(signature.initializers, [](const Signature::Initializer& each) { return each.first >= each.open; });

  signature.body = pieces[at - 1].text == "try" ? at - 1 : at;
  if (signature.end == 0) signature.end = signature.body;
  signature.body_end = pieces[at].partner + 1;
  for (int& end = signature.body_end; signature.body != at && end + 1 < count && pieces[end].text == "catch";) {
    const int handler = pieces[end + 1].is('(') ? pieces[end + 1].partner + 1 : count;
    if (handler == count || !pieces[handler].is('{')) break;
    end = pieces[handler].partner + 1;
  }
  // Groups that belong to attribute macros declare nothing.
  for (const int group : groups) {
    signature.parameters = parameter_names(pieces, group, old_style);
    if (!signature.parameters.empty()) break;
  }
  return signature;
}

struct ParsedBody {
  std::vector<Piece> pieces;
  Syntax syntax;
};

/// Headers are read only if every grammar fails without them.
ParsedBody parse(std::vector<Piece> body, std::span<const Dialect> dialects, const MacroContext& macros) {
  pair_brackets(body);
  int error_line = 0;
  for (const Reach reach : {Reach::kFile, Reach::kHeaders}) {
    if (reach == Reach::kHeaders) body = apply_definitions(body, macros);
    for (const Dialect& dialect : dialects) {
      std::vector<Piece> pieces = rewrite_statements(rewrite_expressions(body, dialect), dialect, macros, reach);
      Syntax syntax = parse_body(pieces, dialect.classes ? cpp_grammar() : c_grammar());
      if (!syntax.nodes.empty()) return {std::move(pieces), std::move(syntax)};
      if (&dialect == dialects.data()) error_line = syntax.error_line;
    }
  }
  throw syntax_error_near(error_line);
}

void add_signature(const Signature& signature, std::span<const Piece> pieces, std::span<const Lexeme> tokens,
                   FlowWriter& flow, Draft& draft) {
  flow.add(Statement::Kind::kSignature, 0, pieces[signature.end - 1].last);
  for (const std::string_view name : signature.parameters) {
    draft.accesses.back().push_back({draft.paths.variable(name), Access::Mode::kWrite});
  }
  for (const auto [first, open, last] : signature.initializers) {
    flow.add(Statement::Kind::kAssignment, pieces[first].first, pieces[last].last);
    const int value = pieces[open].first;
    guess_accesses(tokens.subspan(value, pieces[last].last - value), draft.paths, draft.accesses.back());
    if (open == first + 1)
      draft.accesses.back().push_back({draft.paths.variable(pieces[first].text), Access::Mode::kWrite});
  }
}

/// Tries the dialects in turn: `true` stands for C++.
template <bool... kClasses>
void add_function(std::string_view /*text*/, std::span<const Lexeme> tokens, const MacroContext& macros, Draft& draft) {
  constexpr Dialect kDialects[] = {{kClasses}...};
  auto [pieces, strays] = resolve_conditionals(tokens);
  pair_brackets(pieces);
  const Signature signature = read_signature(pieces);
  const ParsedBody body =
      parse({pieces.begin() + signature.body, pieces.begin() + signature.body_end}, kDialects, macros);
  FlowWriter flow(tokens, strays, draft);
  add_signature(signature, pieces, tokens, flow, draft);
  add_control_flow(body.syntax.nodes.front(), body.pieces, flow, draft);
}

/// A header may be in either language. The likelier is tried first.
void add_header_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& macros,
                         Draft& draft) {
  const auto is_cpp = [](const Lexeme& token) {
    return has_word(":: this nullptr new delete throw try auto template operator static_cast reinterpret_cast",
                    token.text);
  };
  (std::ranges::any_of(tokens, is_cpp) ? add_function<true, false> : add_function<false, true>)(text, tokens, macros,
                                                                                                draft);
}

std::vector<std::string> included_files(std::string_view path, std::string_view text, const FileTree& tree) {
  std::vector<std::string> headers = included_paths(text);
  for (std::string& header : headers) header = find_header(tree, path, header);
  std::erase(headers, "");
  return headers;
}

}  // namespace

const FrontEnd kCFrontEnd{c_outline, add_function<false>, included_files, dead_branches};
const FrontEnd kCppFrontEnd{c_outline, add_function<true>, included_files, dead_branches};
const FrontEnd kHeaderFrontEnd{c_outline, add_header_function, included_files, dead_branches};

}  // namespace tracevic::lang
