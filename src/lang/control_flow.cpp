// Walks a syntax tree by the roles of its nodes. Each construct takes the loose ends of what came before it, and leaves
// its own. A `break`, `continue` or `return` waits in a list until the construct that it leaves is finished.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "lang/draft.h"

namespace tracevic::lang {
namespace {

using Kind = Statement::Kind;
using Role = SyntaxRole;
using Ends = FlowWriter::Ends;

/// Whether a node inside an expression has statements of its own.
bool holds_statements(const SyntaxNode& node) {
  if (node.role == Role::kFunction) return node.body() != nullptr && node.body()->role == Role::kBlock;
  return node.role >= Role::kBlock && node.role <= Role::kFullMatch;
}

/// The outermost nodes below `node` that `is_wanted` accepts, in order.
template <class Wanted>
std::vector<const SyntaxNode*> outermost(const SyntaxNode& node, const Wanted& is_wanted) {
  std::vector<const SyntaxNode*> found;
  for (const SyntaxNode* inner = &node + 1; inner < &node + node.size; ++inner) {
    if (!is_wanted(*inner)) continue;
    found.push_back(inner);
    inner += inner->size - 1;
  }
  return found;
}

class ControlFlow {
 public:
  ControlFlow(std::span<const Piece> pieces, const FlowRules& rules, FlowWriter& flow, Draft& draft)
      : pieces_(pieces), rules_(rules), flow_(flow), draft_(draft) {}

  void add_body(const SyntaxNode& root) {
    walk(root);
    link_gotos();
  }

  bool add_function(const SyntaxNode& root) {
    const std::vector<const SyntaxNode*> functions =
        outermost(root, [](const SyntaxNode& node) { return node.role == Role::kFunction && node.body() != nullptr; });
    for (const SyntaxNode* node = &root; node < &root + root.size; ++node) {
      if (node->role == Role::kPropagate) early_returns_.push_back(node->last);
    }
    std::ranges::sort(early_returns_);
    for (const SyntaxNode* function : functions) {
      const int head = add_head(Kind::kSignature, *function, function == functions.front() ? 0 : function->first);
      closure(*function, function == functions.front() ? -1 : head);
    }
    link_gotos();
    return !functions.empty();
  }

 private:
  struct Switch {
    int head = -1;
    bool has_default = false;
    Ends done;  // Of the arms so far.
  };
  struct Jump {
    int from;
    Role role;
    std::string_view label;
  };

  AccessReader reader() { return {pieces_, draft_.paths, draft_.accesses.back(), rules_.nests}; }

  int add(Kind kind, int first, int last) {
    const int added = flow_.add(kind, pieces_[first].first, pieces_[std::max(first, last)].last);
    if (const auto next = std::ranges::lower_bound(early_returns_, first);
        next != early_returns_.end() && *next <= last) {
      draft_.graph.statements[added].may_return = true;
      jumps_.push_back({added, Role::kReturn});
    }
    return added;
  }

  /// The last piece of a head that ends in a colon or an arrow, or before a brace, which none of its children holds.
  int head_end(const SyntaxNode& node) const {
    auto child = node.begin();
    for (int at = node.first; at < node.last; ++at) {
      while (child != node.end() && (*child).last < at) ++child;
      if (child != node.end() && (*child).first <= at) {
        at = (*child).last;
      } else if (is_one_of(pieces_[at].text, ":", "->", ">", "{")) {
        return pieces_[at].is('{') ? at - 1 : at;
      }
    }
    return node.last;
  }

  /// Binds the children of `node` up to the piece `last`.
  void bind_head(const SyntaxNode& node, int last) {
    for (const SyntaxNode& child : node) {
      if (child.last > last || child.field == SyntaxField::kBody) break;
      if (node.role != Role::kFunction || child.field == SyntaxField::kDeclarator) reader().bind(child);
    }
  }

  /// All of `node` before its body.
  int add_head(Kind kind, const SyntaxNode& node, int first = -1) {
    const int last = node.body() != nullptr ? node.body()->first - 1 : head_end(node);
    const int added = add(kind, first < 0 ? node.first : first, last);
    bind_head(node, last);
    return added;
  }

  /// A statement that is no control structure. If it holds blocks, its own node is the text before the first.
  void add_whole(Kind kind, const SyntaxNode& node, const SyntaxNode* call = nullptr) {
    const std::vector<const SyntaxNode*> inner =
        rules_.nests ? outermost(node, holds_statements) : std::vector<const SyntaxNode*>();
    const SyntaxNode* stop = inner.empty() ? nullptr : inner[0]->role == Role::kFunction ? inner[0]->body() : inner[0];
    const int head = add(kind, node.first, stop == nullptr ? node.last : stop->first - 1);
    reader().read(node);
    if (call != nullptr) reader().read_effect(*call);
    for (const SyntaxNode* each : inner) {
      if (each->role == Role::kFunction) {
        if (each == inner[0]) bind_head(*each, stop->first - 1);
        closure(*each, each == inner[0] ? head : add_head(Kind::kDeclaration, *each));
        continue;
      }
      walk_under(head, each);
      if (each->field == SyntaxField::kAlternative) flow_.join({head});  // Rust's `let ... else`.
    }
  }

  /// Where it is written, a function's body may run or not. Its returns come back to the code around it.
  void closure(const SyntaxNode& function, int head) {
    const Ends around = flow_.ends;
    const size_t mark = jumps_.size();
    std::vector<int> outer_defers = std::exchange(defers_, {});
    walk_under(head, function.body());
    run_deferred();
    defers_ = std::move(outer_defers);
    flow_.join(take_jumps(mark, Role::kReturn));
    flow_.join(around);
    jumps_.resize(mark);
  }

  void walk_under(int parent, const SyntaxNode* node) {
    const int outer = std::exchange(flow_.parent, parent);
    if (node != nullptr) walk(*node);
    flow_.parent = outer;
  }

  void walk(const SyntaxNode& node) {
    const std::string_view name = std::exchange(next_label_, {});
    switch (node.role) {
      case Role::kBlock:
      case Role::kFinally:
        for (const SyntaxNode& child : node) walk(child);
        return flow_.add_strays(pieces_[node.last].last);
      case Role::kIf:
        return branch(node);
      case Role::kWhile:
      case Role::kFor:
      case Role::kRangeFor:
        return loop(node, name);
      case Role::kDo:
        return do_loop(node, name);
      case Role::kSwitch:
      case Role::kMatch:
      case Role::kFullMatch:
        return select(node);
      case Role::kCase:
      case Role::kArm:
        return arm(node);
      case Role::kLabeled:
        return label(node);
      case Role::kTry:
        return attempt(node);
      case Role::kWith:
        return walk_under(add_head(Kind::kCall, node), node.body());
      case Role::kDefer:
        return defer(node);
      case Role::kFunction:
        return node.body() == nullptr ? add_whole(Kind::kDeclaration, node)
                                      : closure(node, add_head(Kind::kDeclaration, node));
      case Role::kGoto:
      case Role::kBreak:
      case Role::kContinue:
      case Role::kReturn:
      case Role::kThrow:
        return leave(node, node.role);
      case Role::kDeclaration:
      case Role::kBinding:
        return add_whole(Kind::kDeclaration, node);
      default:
        return expression(node);
    }
  }

  void expression(const SyntaxNode& node) {
    const SyntaxNode* value = node.role == Role::kExpressionStatement ? node.first_child() : &node;
    if (value == nullptr) return;
    if (rules_.nests && value != &node && value->role >= Role::kBlock && value->role <= Role::kThrow)
      return walk(*value);
    while (value->size > 1 && (value->role == Role::kWrapper || value->role == Role::kPropagate))
      value = value->last_child();
    if (value->role != Role::kCall || value->size == 1)
      return add_whole(
          value->role == Role::kAssignment || value->role == Role::kUpdate ? Kind::kAssignment : Kind::kOther, node);
    const bool exits =
        value->first_child()->role == Role::kName && has_word(rules_.exit_calls, value->first_child()->text);
    exits ? leave(node, Role::kThrow) : add_whole(Kind::kCall, node, value);
  }

  void branch(const SyntaxNode& node) {
    const bool directive = pieces_[node.first].mark == Piece::Mark::kDirective;
    const int outer = flow_.parent;
    int head = add_head(directive ? Kind::kDirective : Kind::kCondition, node);
    if (!directive) flow_.parent = head;
    walk_under(flow_.parent, node.body());
    Ends taken = std::exchange(flow_.ends, {head});
    for (const SyntaxNode& alternative : node) {
      if (alternative.field != SyntaxField::kAlternative) continue;
      if (alternative.role != Role::kElif) {
        walk(alternative);
        continue;
      }
      flow_.parent = head = add_head(Kind::kCondition, alternative);
      walk_under(head, alternative.body());
      flow_.join(taken);
      taken = std::exchange(flow_.ends, {head});
    }
    flow_.parent = outer;
    flow_.join(taken);
  }

  /// Removes the jumps of one role since `mark` that have no label or this one, and returns where they start.
  Ends take_jumps(size_t mark, Role role, std::string_view name = {}, bool needs_label = false) {
    Ends taken;
    const auto is_taken = [&](const Jump& jump) {
      const bool matches = jump.role == role && (jump.label == name || (jump.label.empty() && !needs_label));
      if (matches) taken.push_back(jump.from);
      return matches;
    };
    jumps_.erase(std::remove_if(jumps_.begin() + mark, jumps_.end(), is_taken), jumps_.end());
    return taken;
  }

  /// Walks a loop's body, whose `continue`s become loose ends. Returns its `break`s.
  Ends loop_body(int parent, const SyntaxNode& node, std::string_view name) {
    const size_t mark = jumps_.size();
    if (const SyntaxNode* own = node.first_child(); own != nullptr && own->role == Role::kLoopLabel) name = own->text;
    open_labels_.push_back(name);
    walk_under(parent, node.body());
    open_labels_.pop_back();
    flow_.join(take_jumps(mark, Role::kContinue, name));
    return take_jumps(mark, Role::kBreak, name);
  }

  void loop(const SyntaxNode& node, std::string_view name) {
    const int head = add_head(Kind::kLoop, node);
    const SyntaxNode* condition = node.child(SyntaxField::kCondition);
    if (pieces_[node.first].mark == Piece::Mark::kIterator) reader().read_iterator(*condition);
    const Ends exits = loop_body(head, node, name);
    flow_.link(flow_.ends, head);
    flow_.ends.clear();
    if (!is_endless(head) && (condition != nullptr || node.role != Role::kFor)) flow_.ends.push_back(head);
    walk_under(head, node.child(SyntaxField::kAlternative));
    flow_.join(exits);
  }

  void do_loop(const SyntaxNode& node, std::string_view name) {
    constexpr int kHeadToCome = -2;
    const int start = flow_.next();
    const Ends exits = loop_body(kHeadToCome, node, name);
    const SyntaxNode& condition = *node.child(SyntaxField::kCondition);
    const int head = add(Kind::kLoop, condition.first - 1, condition.last);
    reader().read(condition);
    for (int at = start; at < head; ++at) {
      if (int& parent = draft_.graph.statements[at].parent; parent == kHeadToCome) parent = head;
    }
    if (!is_one_of(bare_text(head), "while(0)", "while(false)")) flow_.link({head}, start);
    if (is_endless(head)) flow_.ends.clear();
    flow_.join(exits);
  }

  std::string bare_text(int statement) const {
    std::string text = draft_.graph.statements[statement].text;
    std::erase(text, ' ');
    return text;
  }

  bool is_endless(int head) const {
    return is_one_of(bare_text(head), "while(1)", "while(true)", "whileTrue:", "while1:", "for(;;)", "for");
  }

  void select(const SyntaxNode& node) {
    const int head = add_head(Kind::kSwitch, node);
    const size_t mark = jumps_.size();
    Switch outer = std::exchange(switch_, {head, node.role == Role::kFullMatch});
    flow_.ends.clear();
    for (const SyntaxNode& child : node) {
      if (&child == node.body() || child.role == Role::kArm) walk_under(head, &child);
    }
    flow_.join(switch_.done);
    if (node.role == Role::kSwitch) flow_.join(take_jumps(mark, Role::kBreak));
    if (!std::exchange(switch_, std::move(outer)).has_default) flow_.ends.push_back(head);
  }

  void arm(const SyntaxNode& node) {
    const int last = head_end(node);
    const int added = add(Kind::kLabel, node.first, last);
    for (const SyntaxNode& child : node) {
      if (child.first <= last) reader().bind(child);
    }
    if (switch_.head >= 0) {
      flow_.link({switch_.head}, added);
      switch_.has_default |= pieces_[node.first].text == "default" || bare_text(added) == "case_:";
    }
    for (const SyntaxNode& child : node) {
      if (child.first > last) walk(child);
    }
    if (node.role == Role::kCase || draft_.graph.statements.back().text == "fallthrough") return;
    switch_.done.insert(switch_.done.end(), flow_.ends.begin(), flow_.ends.end());
    flow_.ends.clear();
  }

  void label(const SyntaxNode& node) {
    const std::string_view name = pieces_[node.first].text;
    labels_.emplace(name, add(Kind::kLabel, node.first, node.first + 1));
    const size_t mark = jumps_.size();
    open_labels_.push_back(name);
    for (const SyntaxNode& child : node) {
      if (child.first == node.first) continue;
      next_label_ = name;
      walk(child);
    }
    open_labels_.pop_back();
    flow_.join(take_jumps(mark, Role::kBreak, name, true));
  }

  /// Any statement of the block may throw, and any handler may catch it.
  void attempt(const SyntaxNode& node) {
    if (node.first_child() != node.body()) add_head(Kind::kDeclaration, node);
    const size_t mark = jumps_.size();
    Ends throwers = flow_.ends;
    const int start = flow_.next();
    walk(*node.body());
    for (int at = start; at < flow_.next(); ++at) throwers.push_back(at);
    Ends handled;
    for (const SyntaxNode& clause : node) {
      if (clause.role == Role::kCatch) {
        Ends completed = std::exchange(flow_.ends, throwers);
        walk_under(add_head(Kind::kCondition, clause), clause.body());
        flow_.join(handled);
        handled = std::exchange(flow_.ends, std::move(completed));
      } else if (clause.role == Role::kFinally) {
        flow_.join(std::exchange(handled, {}));
        finish_attempt(clause, start, mark);
      } else if (clause.role == Role::kBlock && &clause != node.body()) {
        walk(clause);  // Python's `else`.
      }
    }
    flow_.join(handled);
  }

  /// `finally` may follow any statement since `start`. The jumps since `mark` go on from its end.
  void finish_attempt(const SyntaxNode& clause, int start, size_t mark) {
    const bool completes = !flow_.ends.empty();
    for (int at = start; at < flow_.next(); ++at) flow_.ends.push_back(at);
    const std::vector<Jump> delayed(jumps_.begin() + mark, jumps_.end());
    jumps_.resize(mark);
    walk(clause);
    for (auto jump = delayed.begin(); jump != delayed.end(); ++jump) {
      const auto is_alike = [&](const Jump& other) { return other.role == jump->role && other.label == jump->label; };
      if (std::any_of(delayed.begin(), jump, is_alike)) continue;
      for (const int end : flow_.ends) jumps_.push_back({end, jump->role, jump->label});
    }
    if (!completes) flow_.ends.clear();
  }

  /// The keyword is a statement where it stands. The call is another, which follows the function's exits.
  void defer(const SyntaxNode& node) {
    const int head = add(Kind::kOther, node.first, node.first);
    reader().read(node);
    flow_.ends.clear();
    walk_under(head, node.first_child());
    run_deferred();
    if (flow_.next() > head + 1) defers_.push_back(head + 1);
    flow_.ends = {head};
  }

  void run_deferred() {
    if (!defers_.empty()) flow_.link(flow_.ends, defers_.back());
  }

  void leave(const SyntaxNode& node, Role role) {
    add_whole(role == Role::kReturn ? Kind::kReturn : Kind::kJump, node);
    if (role == Role::kGoto) gotos_.emplace_back(pieces_[node.first + 1].text, flow_.next() - 1);
    if (role == Role::kReturn || role == Role::kThrow) run_deferred();
    const SyntaxNode* operand = role == Role::kBreak || role == Role::kContinue ? node.first_child() : nullptr;
    const bool has_label = operand != nullptr && std::ranges::count(open_labels_, operand->text) > 0;
    for (const int end : std::exchange(flow_.ends, {})) jumps_.push_back({end, role, has_label ? operand->text : ""});
  }

  void link_gotos() {
    for (const auto& [name, jump] : gotos_) {
      for (auto [target, end] = labels_.equal_range(name); target != end; ++target) flow_.link({jump}, target->second);
    }
  }

  std::span<const Piece> pieces_;
  FlowRules rules_;
  FlowWriter& flow_;
  Draft& draft_;
  std::vector<Jump> jumps_;
  Switch switch_;
  std::vector<int> defers_;                                // The first statement of each deferred call so far.
  std::vector<int> early_returns_;                         // The pieces that are Rust's `?`, sorted.
  std::string_view next_label_;                            // Of the statement about to be walked.
  std::vector<std::string_view> open_labels_;              // Of the loops and statements around.
  std::unordered_multimap<std::string_view, int> labels_;  // Each arm of an `#if` may have one of a name.
  std::vector<std::pair<std::string_view, int>> gotos_;
};

}  // namespace

void add_control_flow(const SyntaxNode& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft) {
  ControlFlow(pieces, {}, flow, draft).add_body(root);
}

bool add_function_flow(const SyntaxNode& root, std::span<const Piece> pieces, const FlowRules& rules, FlowWriter& flow,
                       Draft& draft) {
  return ControlFlow(pieces, rules, flow, draft).add_function(root);
}

}  // namespace tracevic::lang
