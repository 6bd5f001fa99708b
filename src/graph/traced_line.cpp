#include "graph/traced_line.h"

namespace tracevic {
namespace {

constexpr std::array<float, kRoles> kRoleImportance{8, 5, 1.5F, 3, 1.5F, 2.5F, 2, 0.3F, 1.5F, 1, 1, 1.5F, 2, 2, 1, 2};

}  // namespace

Role TracedLine::main_role() const {
  for (const Role first : {Role::kDeleted, Role::kShifted, Role::kAnchor}) {
    if (role(first) > 0) return first;
  }
  size_t best = 0;
  for (size_t i = 1; i < kRoles; ++i) {
    if (roles[i] * kRoleImportance[i] > roles[best] * kRoleImportance[best]) best = i;
  }
  return static_cast<Role>(best);
}

float TracedLine::importance() const {
  float total = 0;
  for (size_t i = 0; i < kRoles; ++i) total += roles[i] * kRoleImportance[i];
  return total + (is_key() ? 2 + std::min(relevance, 2.0F) : 0);
}

}  // namespace tracevic
