#include "python/job.h"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <chrono>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "python/per_process.h"
#include "tracevic/investigation.h"

namespace tracevic::python {
namespace {

namespace nb = nanobind;

constexpr size_t kMostUnread = 64;
constexpr std::chrono::milliseconds kBetweenLooksForSignals{50};

struct Jobs {
  std::mutex mutex;
  std::condition_variable one_ended;
  std::set<Job::Channel*> running;
  std::vector<std::string> remarks;
};

thread_local const Job::Channel* own_channel = nullptr;

void log_remarks() {
  Jobs& jobs = per_process<Jobs>();
  std::unique_lock lock(jobs.mutex);
  const std::vector<std::string> remarks = std::exchange(jobs.remarks, {});
  lock.unlock();
  for (const std::string& remark : remarks)
    nb::module_::import_("logging").attr("getLogger")("tracevic").attr("warning")("%s", remark.c_str());
}

void without_gil(const std::function<void()>& wait) {
  PyThreadState* const thread = PyEval_SaveThread();
  wait();
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // Python is exiting, and ends a daemon thread by unwinding it. That would abort the program, so the thread rests.
    while (true) pause();
  }
}

[[noreturn]] void throw_cancelled() {
  throw Cancelled("the work was cancelled");
}

}  // namespace

void Job::Channel::send(std::string text) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_cancelled_ || texts_.size() < kMostUnread; });
  if (is_cancelled_) throw_cancelled();
  texts_.push_back(std::move(text));
  changed_.notify_all();
}

void Job::Channel::cancel() {
  const std::lock_guard lock(mutex_);
  is_cancelled_ = true;
  changed_.notify_all();
}

Job::Job(std::function<void(Channel&)> work) : process_(getpid()) {
  Jobs& jobs = per_process<Jobs>();
  const std::lock_guard starting(jobs.mutex);
  std::thread([&jobs, channel = channel_, work = std::move(work)]() mutable {
    own_channel = channel.get();
    std::exception_ptr error;
    try {
      std::exchange(work, nullptr)(*channel);
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock ending(jobs.mutex, channel->mutex_);
    channel->error_ = std::move(error);
    channel->is_done_ = true;
    channel->changed_.notify_all();
    jobs.running.erase(channel.get());
    jobs.one_ended.notify_all();
  }).detach();
  jobs.running.insert(channel_.get());
}

std::optional<std::string> Job::next() {
  if (getpid() != process_) throw Failure("this work belongs to another process", "start it after the fork");
  Channel& channel = *channel_;
  const auto has_news = [&] { return channel.is_done_ || channel.is_cancelled_ || !channel.texts_.empty(); };
  while (true) {
    without_gil([&] {
      std::unique_lock lock(channel.mutex_);
      channel.changed_.wait_for(lock, kBetweenLooksForSignals, has_news);
    });
    // Signals come first, because Ctrl-C may also have killed a git, which the work reports as its own failure.
    if (PyErr_CheckSignals() != 0) {
      cancel();
      throw nb::python_error();
    }
    log_remarks();
    const std::lock_guard lock(channel.mutex_);
    if (channel.is_cancelled_) throw_cancelled();
    if (!channel.texts_.empty()) {
      std::string text = std::move(channel.texts_.front());
      channel.texts_.pop_front();
      channel.changed_.notify_all();
      return text;
    }
    if (channel.error_) std::rethrow_exception(channel.error_);
    if (channel.is_done_) return std::nullopt;
  }
}

void Job::cancel() {
  if (getpid() == process_) channel_->cancel();
}

bool Job::is_cancelled_here() {
  return own_channel != nullptr && own_channel->is_cancelled();
}

void Job::remark(std::string_view message) {
  Jobs& jobs = per_process<Jobs>();
  const std::lock_guard lock(jobs.mutex);
  jobs.remarks.push_back(printable(message));
}

void Job::stop_all() {
  Jobs& jobs = per_process<Jobs>();
  std::unique_lock lock(jobs.mutex);
  for (Channel* channel : jobs.running) channel->cancel();
  jobs.one_ended.wait(lock, [&] { return jobs.running.empty(); });
}

}  // namespace tracevic::python
