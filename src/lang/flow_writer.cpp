#include "lang/flow_writer.h"

#include "lang/graph_limits.h"

namespace tracevic::lang {

int FlowWriter::add(Statement::Kind kind, int first, int last) {
  add_strays(first);
  while (!strays_.empty() && strays_.front() <= last) strays_ = strays_.subspan(1);
  const int added = draft_.add(kind, tokens_.subspan(first, last - first + 1), parent);
  link(ends, added);
  ends.assign(1, added);
  return added;
}

void FlowWriter::add_strays(int token) {
  if (strays_.empty() || strays_.front() >= token) return;
  const Ends around = ends;
  while (!strays_.empty() && strays_.front() < token) {
    const int first = strays_.front();
    size_t count = 1;
    while (count < strays_.size() && strays_[count] == first + static_cast<int>(count) &&
           tokens_[strays_[count]].line == tokens_[first].line) {
      ++count;
    }
    strays_ = strays_.subspan(count);
    const int added = draft_.add_line(tokens_.subspan(first, count), parent);
    link(ends, added);
    ends.assign(1, added);
  }
  // Where nothing runs, strays do not either.
  if (around.empty()) ends.clear();
  join(around);
}

void FlowWriter::link(const Ends& from, int to) {
  for (const int end : from) draft_.graph.control.push_back({end, to});
  if (draft_.graph.statements.size() > kMostStatements) throw LimitReached("the function has too many statements");
  if (draft_.graph.control.size() > kMostFlowEdges) throw LimitReached("control flow has too many edges");
}

}  // namespace tracevic::lang
