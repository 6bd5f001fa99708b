#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/cache.h"
#include "history/history.h"
#include "lang/code_graph.h"
#include "lang/outline.h"

namespace tracevic::history {

/// Parses that several fixes can share, keyed by content, and bounded.
struct SharedParses {
  struct Outline {
    std::vector<lang::Definition> definitions;
    size_t bytes() const { return definitions.size() * (sizeof(lang::Definition) + 16); }
  };

  /// The definitions in a blob; none if it cannot be read.
  std::shared_ptr<const Outline> outline_of(git::Repository& repository, const git::ObjectId& blob,
                                            const lang::Language& language);

  Cache<Outline> outlines{16U << 20U};
  Cache<lang::CodeGraph> graphs{32U << 20U};
};

/// A function and its graph. Line numbers here count from the top of the file.
struct FunctionGraph {
  int first_line = 0;
  std::shared_ptr<const lang::CodeGraph> graph;

  int statement_at(int line) const { return graph ? graph->statement_at(line - first_line) : -1; }
};

/// One file in one commit, with its definitions if its language is known.
class SourceFile {
 public:
  /// `text` is the content of `blob`, which is the file at `path` in `commit`.
  SourceFile(History& history, SharedParses& parses, const git::ObjectId& commit, std::string path,
             const git::ObjectId& blob, git::BlobPtr text);

  const git::ObjectId& commit() const { return commit_; }
  const std::string& path() const { return path_; }
  const std::string& text() const { return *text_; }
  const lang::Language& language() const { return language_; }
  const std::vector<lang::Definition>& definitions() const { return outline_->definitions; }
  /// Null between definitions.
  const lang::Definition* definition_at(int line) const;
  /// Null if the line is in no function.
  const lang::Definition* function_around(int line) const;
  /// Holds no graph if the line is in no function.
  FunctionGraph function_at(int line) const;

 private:
  History& history_;
  SharedParses& parses_;
  git::ObjectId commit_;
  std::string path_;
  git::BlobPtr text_;
  const lang::Language& language_;
  std::shared_ptr<const SharedParses::Outline> outline_;
  lang::MacroContext macros_;
};

/// The files of a commit. It must not outlive `repository`.
lang::FileTree tree_of(git::Repository& repository, const git::ObjectId& commit);

}  // namespace tracevic::history
