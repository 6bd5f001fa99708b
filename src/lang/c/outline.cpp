#include <algorithm>
#include <limits>
#include <utility>

#include "lang/c/directives.h"
#include "lang/c/head.h"
#include "lang/front_end.h"

namespace tracevic::lang {
namespace {

using Kind = Definition::Kind;

constexpr int kDeepestClass = 16;
constexpr size_t kMostOldStyleParameters = 32;
constexpr size_t kNone = std::numeric_limits<size_t>::max();

/// Reads the text outside functions item by item, and skips what is inside brackets.
class Outliner {
 public:
  explicit Outliner(std::string_view text) : text_(text) {}

  std::vector<Definition> read(size_t start) {
    read_scope(start, 0);
    return std::move(found_);
  }

 private:
  /// The definition being read.
  struct Pending {
    Head head;
    size_t brace = kNone;
    bool type = false;  // A type's body has been read.
    std::string_view tag;
    size_t old_style = kNone;  // The definition that a `{` with no head would turn into a function.
  };

  void read_scope(size_t at, int depth) {
    Pending pending;
    for (int newlines = 0; at < text_.size();) {
      const char c = text_[at];
      if (is_space(c)) {
        newlines += static_cast<int>(c == '\n');
        ++at;
        continue;
      }
      if (is_word_byte(c)) {
        const std::string_view word = text_.substr(at, skip_word(text_, at) - at);
        // Calls of macros need no semicolon.
        if (newlines > 0 && !pending.head.empty() &&
            ((newlines > 1 && (depth > 0 || text_[at - 1] == '\n')) ||
             (word == "static" && pending.head.is_macro_call()))) {
          finish(pending, offset(pending.head.end()) - 1, pending.head.is_bare_call());
        }
        pending.head.add(word);
        at += word.size();
      } else if (const size_t after = skip_comment(text_, at); after != at) {
        at = after;
        if (newlines > 1) continue;
      } else {
        at = read_sign(pending, at, depth);
      }
      newlines = 0;
    }
  }

  size_t read_sign(Pending& pending, size_t at, int depth) {
    size_t end = at + 1;
    switch (text_[at]) {
      case '{':
        return read_braces(pending, at, depth);
      case ';':
      case '}':
        finish(pending, at, text_[at] == ';');
        return end;
      case '#':
        if (starts_line(text_, at)) return read_macro(pending, at);
        break;
      case '(':
      case '[':
        end = skip_group(text_, at).end;
        break;
      case '"':
      case '\'':
        end = skip_literal(text_, at);
        break;
      case ':':
        if (text_.substr(at, 2) == "::") {
          ++end;
        } else if (pending.head.is_access_label()) {
          finish(pending, at, false);
          return end;
        }
        break;
      default:
        break;
    }
    pending.head.add(text_.substr(at, end - at));
    return end;
  }

  size_t read_macro(Pending& pending, size_t at) {
    const Directive directive = read_directive(text_, at);
    if (pending.head.is_macro_call())
      finish(pending, offset(pending.head.end()) - 1, directive.kind != Directive::Kind::kIf);
    if (directive.kind == Directive::Kind::kDefine && pending.head.empty()) {
      add(Kind::kMacro, std::string(first_word(directive.operand)), at, at, directive.end - 1);
    }
    return directive.end;
  }

  size_t read_braces(Pending& pending, size_t at, int depth) {
    const Head& head = pending.head;
    const Head::Opens opens = head.opens();
    if (opens == Head::Opens::kScope) {
      finish(pending, at, false);
      return at + 1;
    }
    BracketEnd body = skip_braces(text_, at, trust_margin_);
    if (!body.closed && !trust_margin_) body = skip_braces(text_, at, trust_margin_ = true);
    if (opens == Head::Opens::kInitializer) {
      if (pending.brace == kNone) pending.brace = at;
      pending.head.add(text_.substr(at, body.end - at));
      return body.end;
    }
    if (opens == Head::Opens::kType) {
      if (body.nested && depth < kDeepestClass && read_class(head, at, body, depth)) {
        finish(pending, at, false);
      } else {
        pending.type = true;
        pending.brace = at;
        pending.tag = head.tag();
        pending.head.add(text_.substr(at, body.end - at));
      }
      return body.end;
    }
    if (body.closed && opens == Head::Opens::kFunction && !head.is_debris()) {
      add(Kind::kFunction, head.name(), offset(head.start()), at, body.end - 1);
    } else if (body.closed && head.empty() && pending.old_style < found_.size() &&
               found_.size() - pending.old_style <= kMostOldStyleParameters) {
      found_.resize(pending.old_style + 1);
      found_.back().kind = Kind::kFunction;
      found_.back().body_line = line_of(at);
      found_.back().last_line = line_of(body.end - 1);
    }
    finish(pending, at, false);
    pending.old_style = kNone;
    return body.end;
  }

  /// Lists a class as its head and members, if any of them is a function.
  bool read_class(const Head& head, size_t at, const BracketEnd& body, int depth) {
    const size_t before = found_.size();
    add(Kind::kType, std::string(head.tag()), offset(head.start()), at, at);
    const std::string_view whole = std::exchange(text_, text_.substr(0, body.end));
    read_scope(at + 1, depth + 1);
    text_ = whole;
    const auto is_function = [](const Definition& member) { return member.kind == Kind::kFunction; };
    if (found_.size() > before && std::any_of(found_.begin() + before, found_.end(), is_function)) return true;
    found_.resize(std::min(before, found_.size()));
    return false;
  }

  /// Ends the pending definition at `last`, and lists it if `keep` is set.
  void finish(Pending& pending, size_t last, bool keep) {
    const Head& head = pending.head;
    if (keep && !head.empty()) {
      const bool type = head.is_typedef() || pending.type;
      std::string name = pending.tag.empty() || head.is_typedef() ? head.name() : std::string(pending.tag);
      const size_t start = offset(head.start());
      const size_t brace = pending.brace == kNone ? start : pending.brace;
      if (add(type ? Kind::kType : Kind::kDeclaration, std::move(name), start, brace, last) && head.is_old_style()) {
        pending.old_style = found_.size() - 1;
      }
    }
    pending.head.clear();
    pending.brace = kNone;
    pending.type = false;
    pending.tag = {};
  }

  bool add(Kind kind, std::string name, size_t first, size_t brace, size_t last) {
    return add_definition({kind, std::move(name), line_of(first), line_of(brace), line_of(last)}, found_);
  }

  size_t offset(const char* byte) const { return byte - text_.data(); }
  int line_of(size_t at) { return lines_.line_of(text_, at); }

  std::string_view text_;

  bool trust_margin_ = false;  // Set once braces have proved not to balance.
  std::vector<Definition> found_;
  LineCounter lines_;
};

}  // namespace

std::vector<Definition> c_outline(std::string_view source) {
  return Outliner(source).read(mark_size(source));
}

}  // namespace tracevic::lang
