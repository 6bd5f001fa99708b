#include "history/session.h"

#include <algorithm>

namespace tracevic::history {
namespace {

constexpr size_t kMostOpenRepositories = 10;

}  // namespace

Session::Session(const std::filesystem::path& cache_dir, Progress index_progress) {
  shared_.cache_dir = cache_dir;
  shared_.is_source = [](std::string_view path) { return lang::language_of(path) != nullptr; };
  shared_.index_progress = std::move(index_progress);
}

std::shared_ptr<History> Session::open(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(open_, [&](const auto& entry) { return entry.first == path; });
  if (found != open_.end()) {
    open_.splice(open_.begin(), open_, found);
  } else {
    open_.emplace_front(path, std::make_shared<History>(path, shared_));
    if (open_.size() > kMostOpenRepositories) open_.pop_back();
  }
  return open_.front().second;
}

void Session::close(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  open_.remove_if([&](const auto& entry) { return entry.first == path; });
}

}  // namespace tracevic::history
