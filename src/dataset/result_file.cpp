#include "dataset/result_file.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "dataset/records.h"

namespace tracevic::dataset {
namespace {

/// Whether `tail`, the end of a file, can be a result that was cut short.
bool is_torn(std::string_view tail, ResultLayout layout, bool is_first) {
  const bool is_row = layout.form == ResultLayout::Form::kCsv;
  const std::string start = layout.lead(is_first) + (is_row ? "" : "{\"id\":");
  if (start.starts_with(tail)) return true;
  if (!tail.starts_with(start)) return false;
  const std::string_view own = tail.substr(layout.lead(is_first).size());
  return own.find('\n') == std::string_view::npos &&
         (is_row || !(Record::Fields::accept(own) || Record::Fields::accept(tail)));
}

/// Whether this is the id that a case gets when its own cannot be read.
bool names_place(std::string_view id) {
  return id.starts_with("line ") || id.starts_with("entry ");
}

}  // namespace

std::set<std::string> ResultFile::ids_in(const std::filesystem::path& path, ResultLayout layout) {
  std::set<std::string> ids;
  const std::string text = is_regular_file(path) ? read_file(path) : "";
  for (const std::string_view line : split(text, '\n')) {
    const size_t lead = std::min(layout.lead(false).size(), line.size());
    if (const std::string id = id_of(layout.parse(line.substr(lead), 0)); !id.empty()) ids.insert(id);
  }
  return ids;
}

ResultFile::ResultFile(const std::filesystem::path& path, ResultLayout layout, std::span<const Case> cases,
                       const Check& check)
    : path_(path), layout_(layout), cases_(cases), file_(nullptr, std::fclose) {
  if (exists(path) && !is_regular_file(path))
    throw Error(path.string() + " is not a regular file", "leave out -o to write to standard output");
  file_.reset(std::fopen(path.c_str(), "ae"));
  if (!file_) fail();
  // Some network file systems have no locks, which is no reason to stop.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error("another run is writing " + path.string(), "give each run its own -o FILE");
  const std::string text = read_file(path);
  load(text, check);
  if (size_ > text.size()) {
    size_ = text.size();
    append("\n");
  } else if (size_ < text.size() && ftruncate(fileno(file_.get()), static_cast<off_t>(size_)) != 0) {
    fail();
  }
}

void ResultFile::load(std::string_view text, const Check& check) {
  std::map<std::string_view, const Case*> by_id;
  for (const Case& one : cases_) by_id[one.id] = &one;
  for (std::string_view rest = text; !layout_.ending(lines_ == 0).starts_with(rest);) {
    if (is_torn(rest, layout_, lines_ == 0)) return;
    // The tables of several shards may have been joined, each with its header.
    const std::string header = layout_.form == ResultLayout::Form::kCsv ? layout_.lead(true) : "";
    if (!header.empty() && rest.starts_with(header) && (lines_ > 0 || rest.substr(header.size()).starts_with(header))) {
      rest.remove_prefix(header.size());
      size_ += header.size();
      is_tidy_ = false;
      continue;
    }
    const std::string lead = layout_.lead(lines_ == 0);
    const bool has_lead = rest.starts_with(lead);
    rest.remove_prefix(has_lead ? lead.size() : 0);
    size_ = text.size() - rest.size();
    const std::string_view line = take_until(rest, '\n');
    const Record record = layout_.parse(has_lead ? line : "", lines_ + 1);
    const auto one = by_id.find(id_of(record));
    keep(record, {size_, line.size()}, one == by_id.end() ? nullptr : one->second, check);
    size_ += line.size() + 1;
    ++lines_;
  }
}

void ResultFile::keep(const Record& record, const Stored& stored, const Case* one, const Check& check) {
  const std::string id = id_of(record);
  const bool failed = record.fields.contains("error");
  if (one == nullptr && failed && names_place(id)) return;  // That line of the case file has been mended.
  const std::string objection = id.empty()       ? "is not a result in this format"
                                : one == nullptr ? fmt::format("is for '{}', which is not a case of this run", id)
                                : failed         ? ""
                                                 : check(*one, record.fields);
  if (!objection.empty()) {
    throw Error(fmt::format("cannot continue {}: {} {}", path_.string(), record.place, objection),
                "name another file with -o, or remove this one");
  }
  if (!is_done(*one)) results_[id] = {stored.offset, stored.size, !failed};
}

bool ResultFile::is_done(const Case& one) const {
  const auto found = results_.find(one.id);
  return found != results_.end() && found->second.is_done;
}

void ResultFile::add(const Case& one, std::string_view result) {
  append(layout_.line(result, lines_ == 0));
  ++lines_;
  results_[one.id] = {size_ - result.size() - 1, result.size()};
}

void ResultFile::finish() {
  const auto stored = [&](const Case& one) { return results_.at(one.id); };
  if (is_tidy_ && lines_ == cases_.size() &&
      std::ranges::is_sorted(cases_, {}, [&](const Case& one) { return stored(one).offset; })) {
    append(layout_.ending(cases_.empty()));
    if (fsync(fileno(file_.get())) != 0) fail();
    return;
  }
  const std::string text = read_file(path_);
  AtomicFile sorted(canonical(path_));
  for (const Case& one : cases_)
    sorted.write(layout_.line(text.substr(stored(one).offset, stored(one).size), &one == cases_.data()));
  sorted.write(layout_.ending(cases_.empty()));
  sorted.commit();
}

void ResultFile::append(std::string_view bytes) {
  if (!write_all(fileno(file_.get()), bytes)) {
    const int reason = errno;
    std::ignore = ftruncate(fileno(file_.get()), static_cast<off_t>(size_));
    errno = reason;
    fail();
  }
  size_ += bytes.size();
}

void ResultFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace tracevic::dataset
