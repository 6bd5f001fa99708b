#include "history/source_file.h"

#include <algorithm>

#include "base/hash.h"
#include "lang/c/directives.h"

namespace tracevic::history {

std::shared_ptr<const SharedParses::Outline> SharedParses::outline_of(git::Repository& repository,
                                                                      const git::ObjectId& blob,
                                                                      const lang::Language& language) {
  const uint64_t key = hash_mix(blob.hash(), hash_text(language.name));
  if (auto known = outlines.find(key)) return known;
  const git::BlobPtr text = language.is_known() ? repository.blob(blob) : nullptr;
  // Another repository may have the blob, so its absence is not kept.
  return text ? outlines.insert(key, std::make_shared<const Outline>(Outline{lang::outline(*text, language)}))
              : std::make_shared<const Outline>();
}

lang::FileTree tree_of(git::Repository& repository, const git::ObjectId& commit) {
  return {[&repository, commit](const std::string& path) { return bool(repository.file(commit, path)); },
          [&repository, commit](std::string_view folder) {
            std::vector<std::string> names;
            if (const std::shared_ptr<const git::Tree> tree = repository.folder(commit, folder))
              std::ranges::transform(tree->entries, std::back_inserter(names), &git::TreeEntry::name);
            return names;
          }};
}

SourceFile::SourceFile(History& history, SharedParses& parses, const git::ObjectId& commit, std::string path,
                       const git::ObjectId& blob, git::BlobPtr text)
    : history_(history),
      parses_(parses),
      commit_(commit),
      path_(std::move(path)),
      text_(std::move(text)),
      language_(lang::language_for(path_)),
      outline_(parses.outline_of(history.repository(), blob, language_)),
      macros_(text_, [&repository = history.repository(), commit, path = path_](std::string_view operand) {
        const std::string header = lang::find_header(tree_of(repository, commit), path, operand);
        return header.empty() ? nullptr : repository.blob(repository.file(commit, header));
      }) {}

const lang::Definition* SourceFile::definition_at(int line) const {
  const auto found = std::ranges::lower_bound(definitions(), line, {}, &lang::Definition::last_line);
  return found != definitions().end() && found->first_line <= line ? &*found : nullptr;
}

const lang::Definition* SourceFile::function_around(int line) const {
  const lang::Definition* around = definition_at(line);
  return around != nullptr && around->kind == lang::Definition::Kind::kFunction ? around : nullptr;
}

FunctionGraph SourceFile::function_at(int line) const {
  const lang::Definition* function = function_around(line);
  if (function == nullptr) return {};
  // A graph can depend on the headers, so only the commit and the path name its content.
  const uint64_t key = hash_mix(hash_mix(hash_text(path_), commit_.hash()), function->first_line);
  return {function->first_line, parses_.graphs.get(key, [&] {
            history_.shared().work.count(Counter::kParses);
            return lang::build_code_graph(lang::text_of(*function, *text_), language_, macros_);
          })};
}

}  // namespace tracevic::history
