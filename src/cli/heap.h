#pragma once

namespace tracevic::cli {

/// Sets up the C library's heap for a short run that touches tens of megabytes once. Left as it is, the heap takes
/// that memory from the system a page at a time and gives it back between uses, which is a fifth of a small query.
void prepare_heap();

}  // namespace tracevic::cli
