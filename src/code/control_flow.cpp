#include "code/control_flow.h"

#include <unordered_map>
#include <utility>

#include "code/scan.h"

namespace tracevic {
namespace {

using Kind = Statement::Kind;
using Ends = FlowWriter::Ends;

class ControlFlow {
 public:
  ControlFlow(std::span<const Piece> pieces, FlowWriter& flow, Draft& draft)
      : pieces_(pieces), flow_(flow), draft_(draft) {}

  void run(const Node& root) {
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

  int add_whole(Kind kind, const Node& node) {
    const int added = add(kind, node.first, node.last);
    reader().read(node);
    return added;
  }

  /// All of `node` before its body.
  int add_head(Kind kind, const Node& node) {
    const int added = add(kind, node.first, node.child(Field::kBody)->first - 1);
    for (const Node& child : node) {
      if (child.field == Field::kBody) break;
      child.field == Field::kDeclarator ? reader().declare(child) : reader().read(child);
    }
    return added;
  }

  void walk_under(int parent, const Node& node) {
    const int outer = std::exchange(flow_.parent, parent);
    walk(node);
    flow_.parent = outer;
  }

  void walk(const Node& node) {
    switch (node.role) {
      case Role::kBlock:
        for (const Node& child : node) walk(child);
        return flow_.add_strays(pieces_[node.last].last);
      case Role::kIf:
        return branch(node);
      case Role::kWhile:
      case Role::kFor:
      case Role::kRangeFor:
        return loop(node);
      case Role::kDo:
        return do_loop(node);
      case Role::kSwitch:
        return select(node);
      case Role::kCase:
      case Role::kLabeled:
        return label(node);
      case Role::kTry:
        return attempt(node);
      case Role::kGoto:
      case Role::kBreak:
      case Role::kContinue:
      case Role::kReturn:
      case Role::kThrow:
        return leave(node);
      case Role::kExpressionStatement:
        return expression(node);
      default:
        add_whole(node.role == Role::kDeclaration ? Kind::kDeclaration : Kind::kOther, node);
    }
  }

  void expression(const Node& node) {
    const Node* value = node.first_child();
    if (value == nullptr) return;
    while (value->role == Role::kWrapper) value = value->last_child();
    const bool assigns = value->role == Role::kAssignment || value->role == Role::kUpdate;
    add_whole(assigns ? Kind::kAssignment : value->role == Role::kCall ? Kind::kCall : Kind::kOther, node);
    if (value->role == Role::kCall) reader().read_effect(*value);
  }

  void branch(const Node& node) {
    const bool directive = pieces_[node.first].mark == Piece::Mark::kDirective;
    const int head = add_head(directive ? Kind::kDirective : Kind::kCondition, node);
    const int parent = directive ? flow_.parent : head;
    walk_under(parent, *node.child(Field::kBody));
    const Ends taken = std::exchange(flow_.ends, {head});
    if (const Node* alternative = node.child(Field::kAlternative)) walk_under(parent, *alternative);
    flow_.join(taken);
  }

  /// Walks a loop's body, whose `continue`s become loose ends. Returns its `break`s.
  Ends loop_body(int parent, const Node& node) {
    Ends outer_breaks = std::exchange(breaks_, {});
    Ends outer_continues = std::exchange(continues_, {});
    walk_under(parent, *node.child(Field::kBody));
    flow_.join(std::exchange(continues_, std::move(outer_continues)));
    return std::exchange(breaks_, std::move(outer_breaks));
  }

  void loop(const Node& node) {
    const int head = add_head(Kind::kLoop, node);
    const Node* condition = node.child(Field::kCondition);
    if (pieces_[node.first].mark == Piece::Mark::kIterator) reader().read_iterator(*condition);
    const bool endless = condition == nullptr ? node.role == Role::kFor : is_constant(head, "1", "true");
    Ends exits = loop_body(head, node);
    flow_.link(flow_.ends, head);
    flow_.ends = std::move(exits);
    if (!endless) flow_.ends.push_back(head);
  }

  void do_loop(const Node& node) {
    constexpr int kHeadToCome = -2;
    const int start = flow_.next();
    const Ends exits = loop_body(kHeadToCome, node);
    const Node& condition = *node.child(Field::kCondition);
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

  void select(const Node& node) {
    const int head = add_head(Kind::kSwitch, node);
    const Switch outer = std::exchange(switch_, {head});
    Ends outer_breaks = std::exchange(breaks_, {});
    flow_.ends.clear();
    walk_under(head, *node.child(Field::kBody));
    flow_.join(std::exchange(breaks_, std::move(outer_breaks)));
    if (!std::exchange(switch_, outer).has_default) flow_.ends.push_back(head);
  }

  void label(const Node& node) {
    const Node* value = node.child(Field::kValue);
    const int added = add(Kind::kLabel, node.first, (value != nullptr ? value->last : node.first) + 1);
    if (node.role == Role::kLabeled) {
      labels_.emplace(pieces_[node.first].text, added);
    } else if (switch_.head >= 0) {
      flow_.link({switch_.head}, added);
      switch_.has_default |= value == nullptr;
    }
    for (const Node& child : node) {
      if (child.field != Field::kValue && child.field != Field::kLabel) walk(child);
    }
  }

  /// Any statement of the block may throw, and any handler may catch it.
  void attempt(const Node& node) {
    Ends throwers = flow_.ends;
    const int start = flow_.next();
    walk(*node.child(Field::kBody));
    for (int at = start; at < flow_.next(); ++at) throwers.push_back(at);
    for (const Node& handler : node) {
      if (handler.role != Role::kCatch) continue;
      const Ends done = std::exchange(flow_.ends, throwers);
      walk_under(add_head(Kind::kCondition, handler), *handler.child(Field::kBody));
      flow_.join(done);
    }
  }

  void leave(const Node& node) {
    const int added = add_whole(node.role == Role::kReturn ? Kind::kReturn : Kind::kJump, node);
    if (node.role == Role::kGoto) gotos_.emplace_back(pieces_[node.first + 1].text, added);
    if (node.role == Role::kBreak) breaks_.push_back(added);
    if (node.role == Role::kContinue) continues_.push_back(added);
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

void add_control_flow(const Node& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft) {
  ControlFlow(pieces, flow, draft).run(root);
}

}  // namespace tracevic
