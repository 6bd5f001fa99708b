#include "lang/c/macros.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lang/c/directives.h"

namespace tracevic::lang {
namespace {

using Kind = Macro::Kind;

constexpr int kLongestAliasChain = 8;
constexpr size_t kLongestDefinition = 4096;

/// From a macro's name to all that follows the name in its definition.
using Definitions = std::unordered_map<std::string_view, std::string_view>;

void add_definitions(std::string_view text, Definitions& definitions) {
  for (size_t at = 0; (at = find_directive(text, at)) < text.size();) {
    const Directive directive = read_directive(text, at);
    at = directive.end;
    if (directive.kind != Directive::Kind::kDefine) continue;
    const size_t length = skip_word(directive.operand, 0);
    definitions.try_emplace(directive.operand.substr(0, length), directive.operand.substr(length));
  }
}

/// The index of the token before the group that ends the body; the last token if no group does.
size_t last_callee(std::span<const Lexeme> body) {
  size_t at = body.size() - 1;
  for (int depth = 0; body.back().is(')') && at > 0;) {
    depth += static_cast<int>(body[at].is(')')) - static_cast<int>(body[at].is('('));
    --at;
    if (depth == 0) break;
  }
  return at;
}

Macro classify(std::string_view name, const Definitions& definitions, int aliases);

Kind classify_body(std::span<const Lexeme> body, const Definitions& definitions, int aliases) {
  if (body.empty()) return Kind::kAttribute;
  const Lexeme& first = body.front();
  const Lexeme& last = body.back();
  if (first.text == "case") return Kind::kLabel;
  if (first.is(',') || last.is(',')) return Kind::kListPart;
  if (last.is(';') || (last.is('}') && !first.is('{'))) return Kind::kStatement;
  if (body.size() == 1 && first.kind == Lexeme::Kind::kSign) return Kind::kOperator;
  const size_t callee = last_callee(body);
  const std::string_view word = body[callee].text;
  if (word == "for" || (word == "while" && (callee == 0 || !body[callee - 1].is('}')))) return Kind::kIterator;
  if (word == "if" || word == "else") return first.text == "for" ? Kind::kIterator : Kind::kGuard;
  if (callee == 0 && (is_one_of(word, "__attribute__", "__declspec", "_Pragma", "alignas", "_Alignas") ||
                      first.kind == Lexeme::Kind::kQualifier)) {
    return Kind::kAttribute;
  }
  if (body.size() > 1 && first.is('[') && body[1].is('[')) return Kind::kAttribute;
  if (!body[callee].is_name() || aliases == kLongestAliasChain) return Kind::kValue;
  const Kind inner = classify(word, definitions, aliases + 1).kind;
  const bool inherits = inner != Kind::kUnknown && (callee == 0 || inner == Kind::kIterator);
  return inherits ? inner : Kind::kValue;
}

Macro classify(std::string_view name, const Definitions& definitions, int aliases) {
  const auto found = definitions.find(name);
  if (found == definitions.end()) return {};
  std::string_view body = found->second;
  const bool takes_arguments = body.starts_with('(');
  if (takes_arguments) body.remove_prefix(std::min(body.find(')'), body.size() - 1) + 1);
  if (body.size() > kLongestDefinition) return {Kind::kValue, takes_arguments};
  return {classify_body(tokenize(body, kCLexicon), definitions, aliases), takes_arguments};
}

}  // namespace

struct MacroContext::State {
  std::shared_ptr<const std::string> source;
  ReadHeader read;

  std::mutex mutex;
  std::vector<std::shared_ptr<const std::string>> files;  // Owns the text that `with_headers` points into.
  std::optional<Definitions> in_file;
  std::optional<Definitions> with_headers;

  /// Never changes once made, so the result is read with no lock.
  const Definitions& definitions(Reach reach) {
    const std::lock_guard lock(mutex);
    std::optional<Definitions>& wanted = reach == Reach::kFile ? in_file : with_headers;
    if (!wanted) {
      Definitions found;
      add_definitions(*source, found);
      if (reach == Reach::kHeaders && read) {
        read_headers();
        for (size_t at = 1; at < files.size(); ++at) add_definitions(*files[at], found);
      }
      wanted = std::move(found);
    }
    return *wanted;
  }

  void read_headers() {
    files = {source};
    std::unordered_set<std::string> requested;
    size_t next = 0;
    for (int depth = 0; depth < kDeepestInclude; ++depth) {
      for (const size_t level_end = files.size(); next < level_end; ++next) {
        for (const std::string& path : included_paths(*files[next])) {
          if (files.size() > kMostHeaders || requested.size() == kMostHeaderRequests) return;
          if (!requested.insert(path).second) continue;
          if (auto header = read(path)) files.push_back(std::move(header));
        }
      }
    }
  }
};

MacroContext::MacroContext(std::shared_ptr<const std::string> source, ReadHeader read)
    : state_(std::make_shared<State>()) {
  state_->source = std::move(source);
  state_->read = std::move(read);
}

Macro MacroContext::find(std::string_view name, Reach reach) const {
  return state_->source ? classify(name, state_->definitions(reach), 0) : Macro{};
}

}  // namespace tracevic::lang
