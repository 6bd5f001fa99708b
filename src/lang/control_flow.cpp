#include <unordered_map>
#include <utility>

#include "lang/draft.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

using Kind = Statement::Kind;
using Ends = FlowWriter::Ends;

class ControlFlow {
 public:
  ControlFlow(std::span<const Piece> pieces, FlowWriter& flow, Draft& draft)
      : pieces_(pieces), flow_(flow), draft_(draft) {}

  void run(const SyntaxNode& root) {
    walk(root);
    for (const auto& [name, jump] : gotos_) {
      for (auto [label, end] = labels_.equal_range(name); label != end; ++label) flow_.link({jump}, label->second);
    }
  }

 private:
  struct Switch {
    int head = -1;
    bool has_default = false;
  };

  int add(Kind kind, int first, int last) { return flow_.add(kind, pieces_[first].first, pieces_[last].last); }
  AccessReader reader() { return {pieces_, draft_.paths, draft_.accesses.back()}; }

  int add_whole(Kind kind, const SyntaxNode& node) {
    const int added = add(kind, node.first, node.last);
    reader().read(node);
    return added;
  }

  /// All of `node` before its body.
  int add_head(Kind kind, const SyntaxNode& node) {
    const int added = add(kind, node.first, node.child(SyntaxField::kBody)->first - 1);
    for (const SyntaxNode& child : node) {
      if (child.field == SyntaxField::kBody) break;
      child.field == SyntaxField::kDeclarator ? reader().declare(child) : reader().read(child);
    }
    return added;
  }

  void walk_under(int parent, const SyntaxNode& node) {
    const int outer = std::exchange(flow_.parent, parent);
    walk(node);
    flow_.parent = outer;
  }

  void walk(const SyntaxNode& node) {
    switch (node.role) {
      case SyntaxRole::kBlock:
        for (const SyntaxNode& child : node) walk(child);
        return flow_.add_strays(pieces_[node.last].last);
      case SyntaxRole::kIf:
        return branch(node);
      case SyntaxRole::kWhile:
      case SyntaxRole::kFor:
      case SyntaxRole::kRangeFor:
        return loop(node);
      case SyntaxRole::kDo:
        return do_loop(node);
      case SyntaxRole::kSwitch:
        return select(node);
      case SyntaxRole::kCase:
      case SyntaxRole::kLabeled:
        return label(node);
      case SyntaxRole::kTry:
        return attempt(node);
      case SyntaxRole::kGoto:
      case SyntaxRole::kBreak:
      case SyntaxRole::kContinue:
      case SyntaxRole::kReturn:
      case SyntaxRole::kThrow:
        return leave(node);
      case SyntaxRole::kExpressionStatement:
        return expression(node);
      default:
        add_whole(node.role == SyntaxRole::kDeclaration ? Kind::kDeclaration : Kind::kOther, node);
    }
  }

  void expression(const SyntaxNode& node) {
    const SyntaxNode* value = node.first_child();
    if (value == nullptr) return;
    while (value->role == SyntaxRole::kWrapper) value = value->last_child();
    const bool assigns = value->role == SyntaxRole::kAssignment || value->role == SyntaxRole::kUpdate;
    add_whole(assigns ? Kind::kAssignment : value->role == SyntaxRole::kCall ? Kind::kCall : Kind::kOther, node);
    if (value->role == SyntaxRole::kCall) reader().read_effect(*value);
  }

  void branch(const SyntaxNode& node) {
    const bool directive = pieces_[node.first].mark == Piece::Mark::kDirective;
    const int head = add_head(directive ? Kind::kDirective : Kind::kCondition, node);
    const int parent = directive ? flow_.parent : head;
    walk_under(parent, *node.child(SyntaxField::kBody));
    const Ends taken = std::exchange(flow_.ends, {head});
    if (const SyntaxNode* alternative = node.child(SyntaxField::kAlternative)) walk_under(parent, *alternative);
    flow_.join(taken);
  }

  /// Walks a loop's body, whose `continue`s become loose ends. Returns its `break`s.
  Ends loop_body(int parent, const SyntaxNode& node) {
    Ends outer_breaks = std::exchange(breaks_, {});
    Ends outer_continues = std::exchange(continues_, {});
    walk_under(parent, *node.child(SyntaxField::kBody));
    flow_.join(std::exchange(continues_, std::move(outer_continues)));
    return std::exchange(breaks_, std::move(outer_breaks));
  }

  void loop(const SyntaxNode& node) {
    const int head = add_head(Kind::kLoop, node);
    const SyntaxNode* condition = node.child(SyntaxField::kCondition);
    if (pieces_[node.first].mark == Piece::Mark::kIterator) reader().read_iterator(*condition);
    const bool endless = condition == nullptr ? node.role == SyntaxRole::kFor : is_constant(head, "1", "true");
    Ends exits = loop_body(head, node);
    flow_.link(flow_.ends, head);
    flow_.ends = std::move(exits);
    if (!endless) flow_.ends.push_back(head);
  }

  void do_loop(const SyntaxNode& node) {
    constexpr int kHeadToCome = -2;
    const int start = flow_.next();
    const Ends exits = loop_body(kHeadToCome, node);
    const SyntaxNode& condition = *node.child(SyntaxField::kCondition);
    const int head = add(Kind::kLoop, condition.first - 1, condition.last);
    reader().read(condition);
    for (int at = start; at < head; ++at) {
      if (int& parent = draft_.graph.statements[at].parent; parent == kHeadToCome) parent = head;
    }
    if (!is_constant(head, "0", "false")) flow_.link({head}, start);
    if (is_constant(head, "1", "true")) flow_.ends.clear();
    flow_.join(exits);
  }

  /// Whether the loop's head is `while` with no more than this number or word.
  bool is_constant(int head, std::string_view number, std::string_view word) const {
    std::string text = draft_.graph.statements[head].text;
    std::erase(text, ' ');
    if (!text.starts_with("while(")) return false;
    return is_one_of(std::string_view(text).substr(6, text.size() - 7), number, word);
  }

  void select(const SyntaxNode& node) {
    const int head = add_head(Kind::kSwitch, node);
    const Switch outer = std::exchange(switch_, {head});
    Ends outer_breaks = std::exchange(breaks_, {});
    flow_.ends.clear();
    walk_under(head, *node.child(SyntaxField::kBody));
    flow_.join(std::exchange(breaks_, std::move(outer_breaks)));
    if (!std::exchange(switch_, outer).has_default) flow_.ends.push_back(head);
  }

  void label(const SyntaxNode& node) {
    const SyntaxNode* value = node.child(SyntaxField::kValue);
    const int added = add(Kind::kLabel, node.first, (value != nullptr ? value->last : node.first) + 1);
    if (node.role == SyntaxRole::kLabeled) {
      labels_.emplace(pieces_[node.first].text, added);
    } else if (switch_.head >= 0) {
      flow_.link({switch_.head}, added);
      switch_.has_default |= value == nullptr;
    }
    for (const SyntaxNode& child : node) {
      if (child.field != SyntaxField::kValue && child.field != SyntaxField::kLabel) walk(child);
    }
  }

  /// Any statement of the block may throw, and any handler may catch it.
  void attempt(const SyntaxNode& node) {
    Ends throwers = flow_.ends;
    const int start = flow_.next();
    walk(*node.child(SyntaxField::kBody));
    for (int at = start; at < flow_.next(); ++at) throwers.push_back(at);
    for (const SyntaxNode& handler : node) {
      if (handler.role != SyntaxRole::kCatch) continue;
      const Ends done = std::exchange(flow_.ends, throwers);
      walk_under(add_head(Kind::kCondition, handler), *handler.child(SyntaxField::kBody));
      flow_.join(done);
    }
  }

  void leave(const SyntaxNode& node) {
    const int added = add_whole(node.role == SyntaxRole::kReturn ? Kind::kReturn : Kind::kJump, node);
    if (node.role == SyntaxRole::kGoto) gotos_.emplace_back(pieces_[node.first + 1].text, added);
    if (node.role == SyntaxRole::kBreak) breaks_.push_back(added);
    if (node.role == SyntaxRole::kContinue) continues_.push_back(added);
    flow_.ends.clear();
  }

  std::span<const Piece> pieces_;
  FlowWriter& flow_;
  Draft& draft_;
  Ends breaks_;
  Ends continues_;
  Switch switch_;
  std::unordered_multimap<std::string_view, int> labels_;  // Each arm of an `#if` may have one of a name.
  std::vector<std::pair<std::string_view, int>> gotos_;
};

}  // namespace

void add_control_flow(const SyntaxNode& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft) {
  ControlFlow(pieces, flow, draft).run(root);
}

}  // namespace tracevic::lang
