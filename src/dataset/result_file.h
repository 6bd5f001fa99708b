#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "dataset/case_file.h"

namespace tracevic::dataset {

/// How results are written. Each has a line of its own, so an interruption tears at most one.
struct ResultLayout {
  enum class Form { kJsonLines, kJsonArray, kCsv };  // The lines of an array start with '[' or ','.
  Form form = Form::kJsonLines;

  /// The row of a table for one result, in which no cell can be taken for a formula.
  static std::string row_of(const Record::Fields& result);
  /// What stands before a result's own text.
  std::string lead(bool is_first) const;
  std::string line(std::string_view result, bool is_first) const { return lead(is_first).append(result) + '\n'; }
  std::string ending(bool is_empty) const;
  /// Reads a result's own text. Of a row, it gives only the members that tell which run wrote it.
  Record parse(std::string_view text, size_t number) const;
};

/// The output file of a batch, which a later run can continue. A result is an object that starts with its case's `id`.
/// Results are appended as they come, and one with an `error` gives way to a later one for the same case.
/// Of two that are no failures, the first is kept.
class ResultFile {
 public:
  /// Says why a stored result is not what this run would write for its case; empty if it is.
  using Check = std::function<std::string(const Case&, const Record::Fields& result)>;

  /// Opens and locks the file, creating it if need be. If it holds anything but results of `cases` that pass `check`
  /// and a torn last line, throws Error and leaves it as it is.
  ResultFile(const std::filesystem::path& path, ResultLayout layout, std::span<const Case> cases, const Check& check);

  /// The ids of the results in a file, if it exists.
  static std::set<std::string> ids_in(const std::filesystem::path& path, ResultLayout layout);

  /// Whether the case has a result that is no failure.
  bool is_done(const Case& one) const;
  void add(const Case& one, std::string_view result);
  /// Leaves one result for each case, in their order. Every case must have one by now.
  void finish();

 private:
  struct Stored {
    size_t offset = 0, size = 0;
    bool is_done = false;
  };

  void load(std::string_view text, const Check& check);
  void keep(const Record& record, const Stored& stored, const Case* one, const Check& check);
  void append(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  ResultLayout layout_;
  std::span<const Case> cases_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
  std::map<std::string, Stored> results_;  // By id.
  size_t size_ = 0;                        // Up to the end of the last whole result.
  size_t lines_ = 0;
  bool is_tidy_ = true;  // No header stands in the middle of it.
};

}  // namespace tracevic::dataset
