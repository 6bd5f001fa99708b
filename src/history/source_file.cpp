#include "history/source_file.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "git/path.h"

namespace tracevic::history {

std::shared_ptr<const SharedParses::Outline> SharedParses::outline_of(git::Repository& repository,
                                                                      const git::ObjectId& blob) {
  if (auto known = outlines.find(blob.hash())) return known;
  const git::BlobPtr text = repository.blob(blob);
  // Another repository may have the blob, so its absence is not kept.
  return text ? outlines.insert(blob.hash(), std::make_shared<const Outline>(Outline{lang::outline(*text)}))
              : std::make_shared<const Outline>();
}

std::string find_header(git::Repository& repository, const git::ObjectId& commit, std::string_view path,
                        std::string_view operand) {
  while (operand.starts_with("../") || operand.starts_with("./")) take_until(operand, '/');
  do {
    path = git::folder_of(path);
    for (const std::string_view usual : {"", "include/", "lib/"}) {
      std::string header = git::join_path(path, std::string(usual).append(operand));
      if (repository.file(commit, header)) return header;
    }
  } while (!path.empty());
  return {};
}

SourceFile::SourceFile(History& history, SharedParses& parses, const git::ObjectId& commit, std::string path,
                       const git::ObjectId& blob, git::BlobPtr text)
    : history_(history),
      parses_(parses),
      commit_(commit),
      path_(std::move(path)),
      text_(std::move(text)),
      language_(lang::language_of(path_)),
      outline_(language_ == nullptr ? std::make_shared<const SharedParses::Outline>()
                                    : parses.outline_of(history.repository(), blob)),
      macros_(text_, [&repository = history.repository(), commit, path = path_](std::string_view operand) {
        const std::string header = find_header(repository, commit, path, operand);
        return header.empty() ? nullptr : repository.blob(repository.file(commit, header));
      }) {}

const lang::Definition* SourceFile::definition_at(int line) const {
  const auto found = std::ranges::lower_bound(definitions(), line, {}, &lang::Definition::last_line);
  return found != definitions().end() && found->first_line <= line ? &*found : nullptr;
}

FunctionGraph SourceFile::function_at(int line) const {
  const lang::Definition* function = definition_at(line);
  if (function == nullptr || function->kind != lang::Definition::Kind::kFunction) return {};
  // A graph can depend on the headers, so only the commit and the path name its content.
  const uint64_t key = hash_mix(hash_mix(hash_text(path_), commit_.hash()), function->first_line);
  return {function->first_line, parses_.graphs.get(key, [&] {
            std::string_view rest = *text_;
            for (int skipped = 0; skipped < function->first_line; ++skipped) take_until(rest, '\n');
            const std::string_view from = rest;
            for (int taken = function->first_line; taken <= function->last_line; ++taken) take_until(rest, '\n');
            history_.shared().work.count(Counter::kParses);
            return lang::build_code_graph(from.substr(0, from.size() - rest.size()), *language_, macros_);
          })};
}

}  // namespace tracevic::history
