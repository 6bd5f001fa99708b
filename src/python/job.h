#pragma once

// The library is never called on a thread of Python's. Each call is a Job on a thread of its own, which touches no
// Python object. The caller waits without the GIL and looks for signals, so Ctrl-C is answered at once, even in a stage
// that the library cannot cut short. That stage then runs to its end unseen.
//
//   Job job([](Job::Channel& channel) { channel.send(slow_work()); });
//   while (const std::optional<std::string> text = job.next()) use(*text);

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace tracevic::python {

class Job {
 public:
  /// Carries the work's output to the caller, and the caller's wish to stop back.
  class Channel {
   public:
    /// Waits while the caller is far behind. Throws Cancelled if the caller has gone.
    void send(std::string text);
    bool is_cancelled() const { return is_cancelled_; }
    void cancel();

   private:
    friend class Job;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::string> texts_;
    std::exception_ptr error_;
    bool is_done_ = false;
    std::atomic<bool> is_cancelled_ = false;
  };

  /// The work may outlive this object, so it must own all that it uses.
  explicit Job(std::function<void(Channel&)> work);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { cancel(); }

  /// The work's next text, or nothing at its end. Throws what the work threw, or what a signal's handler raised. Call
  /// it with the GIL.
  std::optional<std::string> next();
  /// Does not wait for the work to stop.
  void cancel();

  /// Whether the calling thread is that of a cancelled job.
  static bool is_cancelled_here();
  /// Keeps a remark for Python's log, where the next thread that waits for a job writes it. Any thread may call this.
  static void remark(std::string_view message);
  /// Cancels every job and waits for it.
  static void stop_all();

 private:
  std::shared_ptr<Channel> channel_ = std::make_shared<Channel>();
  int process_;
};

}  // namespace tracevic::python
