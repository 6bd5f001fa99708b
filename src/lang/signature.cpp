#include "lang/signature.h"

#include <algorithm>

#include "lang/graph_limits.h"
#include "lang/scan.h"

namespace tracevic::lang {
namespace {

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

}  // namespace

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

}  // namespace tracevic::lang
