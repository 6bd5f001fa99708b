// One quick pass over a whole file that tells, for each line, what is open as it starts. Each line can then be lexed
// by itself, which lets a delta keep only its changed lines.

#include <algorithm>

#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

class ContextReader {
 public:
  ContextReader(std::string_view text, const Lexicon& lexicon) : text_(text), lexicon_(lexicon) {
    lines_.reserve(text.size() / 32);
  }

  std::vector<LineContext> by_braces() {
    size_t first_token = text_.find_first_not_of(" \t{}");  // Of the current line.
    for (size_t at = 0; (at = find_enclosing_or<'\n', '{', '}'>(text_, at)) < text_.size();) {
      if (text_[at] == '\n') {
        lines_.push_back({.depth = depth_});
        for (first_token = ++at; first_token < text_.size() && is_margin(text_[first_token]);) ++first_token;
      } else if (text_[at] == '{' || text_[at] == '}') {
        depth_ = std::clamp(depth_ + (text_[at] == '{' ? 1 : -1), 0, UINT16_MAX);
        if (at++ < first_token) lines_.back().depth = depth_;
      } else {
        at = pass_enclosed(at);
      }
    }
    return std::move(lines_);
  }

  std::vector<LineContext> by_indentation() {
    int brackets = 0;
    for (size_t at = start_statement(0);
         (at = find_enclosing_or<'\n', '(', ')', '[', ']', '{', '}'>(text_, at)) < text_.size();) {
      const char c = text_[at];
      if (c == '\n') {
        lines_.push_back({.depth = depth_});
        at = brackets == 0 && (at == comment_end_ || !is_continued(text_, at)) ? start_statement(at + 1) : at + 1;
      } else if (may_enclose(c)) {
        at = pass_enclosed(at);
      } else {
        brackets = std::max(0, brackets + (c == '(' || c == '[' || c == '{' ? 1 : -1));
        ++at;
      }
    }
    return std::move(lines_);
  }

 private:
  /// A statement that the lines below may be indented under.
  struct Opener {
    int indent;
    int level;  // Counted from the innermost definition, so that moving a whole function changes no level.
    size_t start;
  };

  static bool is_margin(char c) { return c == ' ' || c == '\t' || c == '{' || c == '}'; }

  size_t pass_enclosed(size_t at) {
    const size_t comment_end = lexicon_.skip_comment(text_, at);
    if (comment_end == at) return carry(at, std::max(at + 1, lexicon_.skip_literal(text_, at)), false);
    return comment_end_ = carry(at, comment_end, true);
  }

  /// Adds the lines that start inside [at, end), and returns `end`.
  size_t carry(size_t at, size_t end, bool is_comment) {
    const std::string_view upto = text_.substr(0, end);
    for (size_t start = upto.find('\n', at) + 1; start != 0;) {
      const size_t next = upto.find('\n', start) + 1;
      lines_.push_back({static_cast<uint32_t>((next != 0 ? next : end) - start), depth_, 0, is_comment});
      start = next;
    }
    return end;
  }

  /// Reads the indentation of a line that continues no other, and returns where to go on.
  size_t start_statement(size_t start) {
    int indent = 0;
    size_t at = start == 0 ? mark_size(text_) : start;
    for (; at < text_.size() && text_[at] == ' '; ++at) ++indent;
    for (; at < text_.size() && is_space(text_[at]) && text_[at] != '\n'; ++at)
      indent = text_[at] == '\t' ? indent + kTabWidth - indent % kTabWidth : text_[at] == '\f' ? 0 : indent + 1;
    if (at == text_.size() || text_[at] == '\n' || (may_enclose(text_[at]) && lexicon_.skip_comment(text_, at) != at))
      return at;

    // Only a statement that turns out to open a block is looked at.
    if (!openers_.empty() && openers_.back().indent < indent && defines(openers_.back().start))
      openers_.back().level = 1;
    while (!openers_.empty() && openers_.back().indent >= indent) openers_.pop_back();
    const int level = openers_.empty() ? 1 : openers_.back().level + 1;
    lines_.back().depth = depth_ = std::min<size_t>(openers_.size(), UINT16_MAX);
    if (const size_t end = skip_docstring(at); end != at) {
      lines_.back().carried = std::min(end, text_.find('\n', at)) - start;
      lines_.back().in_comment = 1;
      return carry(at, end, true);
    }
    lines_.back().level = std::min(level, UINT8_MAX);
    openers_.push_back({indent, level, at});
    return at;
  }

  bool defines(size_t at) const {
    if (text_.substr(at).starts_with("async ")) at += 6;
    return has_word(lexicon_.indented_definitions, text_.substr(at, skip_word(text_, at) - at));
  }

  /// A triple-quoted string that is a whole statement does nothing, so it counts as a comment.
  size_t skip_docstring(size_t at) const {
    const size_t quote = text_[at] == 'r' || text_[at] == 'u' ? at + 1 : at;
    if (quote == text_.size() || !may_enclose(text_[quote]) || !is_one_of(text_.substr(quote, 3), "\"\"\"", "'''"))
      return at;
    const size_t end = lexicon_.skip_literal(text_, quote);
    const size_t next = text_.find_first_not_of(" \t\r", end);
    return next == std::string_view::npos || text_[next] == '\n' || lexicon_.skip_comment(text_, next) != next ? end
                                                                                                               : at;
  }

  std::string_view text_;
  const Lexicon& lexicon_;
  std::vector<LineContext> lines_ = {LineContext()};
  uint16_t depth_ = 0;
  size_t comment_end_ = 0;  // Of the last comment, in which a final backslash joins no lines.
  std::vector<Opener> openers_;
};

}  // namespace

std::vector<LineContext> line_contexts(std::string_view text, const Lexicon& lexicon) {
  ContextReader reader(text, lexicon);
  return lexicon.indents() ? reader.by_indentation() : reader.by_braces();
}

std::vector<LineContext> excerpt_contexts(std::string_view text, const Language& language) {
  const bool is_stored = language.lexicon.contexts == Lexicon::Contexts::kStored;
  return is_stored ? line_contexts(text, language.lexicon) : std::vector<LineContext>();
}

}  // namespace tracevic::lang
