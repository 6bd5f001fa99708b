#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "dataset/record.h"

namespace tracevic {

/// Hands over each row below the header that is not blank, with the header's names for its cells. The header is the
/// first row that passes `is_header` when cut at commas, semicolons or tabs. Returns false if none does.
bool read_csv_records(std::string_view text, const std::function<bool(std::span<const std::string>)>& is_header,
                      const std::function<void(Record)>& receive);

}  // namespace tracevic
