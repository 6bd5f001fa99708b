#include "evidence/fixed_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/keep_best.h"
#include "base/text.h"
#include "git/path.h"
#include "lang/conventions.h"

namespace tracevic::evidence {
namespace {

/// Whether the delta changes more than comments and layout.
bool changes_code(const Delta& delta) {
  const auto code_of = [](const Lines& lines) {
    std::vector<Token> tokens;
    for (int line = 0; line < lines.size(); ++line) {
      if (lines.is_code(line)) tokens.insert(tokens.end(), lines.tokens(line).begin(), lines.tokens(line).end());
    }
    return tokens;
  };
  return code_of(delta.removed().lines) != code_of(delta.added().lines);
}

bool changes_only_comments(const std::unique_ptr<FixFile>& file) {
  for (const Side* side : {&file->delta->removed(), &file->delta->added()}) {
    for (int line = 0; line < side->lines.size(); ++line) {
      if (!side->lines.is_comment(line) && !trim(side->lines.text(line)).empty()) return false;
    }
  }
  // An excerpt is lexed without what stands around it, and a comment's mark can disable other lines.
  const auto code_in = [&](std::string text) {
    return flaw::Text(std::make_shared<const std::string>(std::move(text)), file->source.path()).tokens();
  };
  return code_in(file->source.text()) == code_in(text_of(code_of(*file, 0, file->lines.size(), true)));
}

bool bumps_version(const change::Edit& edit) {
  return lang::bumps_version(edit.path, edit.delta->removed().lines, edit.delta->added().lines);
}

bool any_bumps_version(history::History& history, const std::vector<change::Edit>& edits) {
  return edits.size() <= change::kMostComparedFiles && std::ranges::any_of(edits, [&](change::Edit edit) {
           edit.delta = history.delta(edit.key);
           return bumps_version(edit);
         });
}

/// The edit's delta without the hunks that change only the tests inside a source file.
history::DeltaPtr without_inline_tests(git::Repository& repository, const change::Edit& edit, std::string_view before) {
  const lang::Language& language = *edit.key.language;
  const git::BlobPtr after =
      lang::has_inline_tests(language) && edit.key.after ? repository.blob(edit.key.after) : nullptr;
  if (!after) return edit.delta;
  const auto is_test = [](std::string_view lines, int start, const std::vector<bool>& inactive) {
    return std::ranges::all_of(split(lines, '\n'),
                               [&](std::string_view line) { return inactive[start++] || trim(line).empty(); });
  };
  const std::vector<bool> old_tests = lang::inactive_lines(before, language);
  const std::vector<bool> new_tests = lang::inactive_lines(*after, language);
  const std::vector<std::string_view> old_lines = split(before, '\n');
  const auto offset_of = [&](int line) {
    return line < old_lines.size() ? old_lines[line].data() - before.data() : before.size();
  };
  std::string repaired;
  size_t copied = 0;
  for (const git::TextHunk& hunk : git::diff_lines(before, *after)) {
    if (is_test(hunk.removed, hunk.old_start, old_tests) && is_test(hunk.added, hunk.new_start, new_tests)) continue;
    repaired.append(before.substr(copied, offset_of(hunk.old_start) - copied)).append(hunk.added);
    copied = offset_of(hunk.old_end());
  }
  repaired.append(before.substr(copied));
  return std::make_shared<const Delta>(history::delta_record(before, repaired, language), language);
}

/// Opens the edits of a tier that matter most. Returns how many had to be left out.
size_t add_files(history::History& history, history::SharedParses& parses, std::vector<change::Edit> edits, int tier,
                 FixedCode& fix) {
  const size_t total = edits.size();
  const auto is_named = [&](const change::Edit& edit) {
    return fix.wording.words.meets(TokenSet(change::words_of(git::stem_of(edit.path))));
  };
  keep_best(edits, change::kMostComparedFiles,
            [&](const change::Edit& edit) { return (edit.key.after ? 2 : 0) + (is_named(edit) ? 1 : 0); });
  std::vector<history::DeltaKey> keys;
  keys.reserve(edits.size());
  for (const change::Edit& edit : edits) keys.push_back(edit.key);
  const std::vector<history::DeltaPtr> deltas = history.deltas(keys);
  for (size_t i = 0; i < edits.size(); ++i) edits[i].delta = deltas[i];
  const size_t bumps = std::erase_if(edits, bumps_version);
  // Of too many files, those with most changed lines are likeliest to hold the repair; the rest adapt to it.
  keep_best(edits, FixedCode::kMostFiles, [&](const change::Edit& edit) {
    const double size = edit.delta->removed().lines.size() + edit.delta->added().lines.size();
    return (edit.key.after ? 2 : 0) + (changes_code(*edit.delta) ? 4 : 0) + size / (size + 10);
  });

  for (change::Edit& edit : edits) {
    const git::BlobPtr text = history.repository().blob(edit.key.before);
    if (text && tier == 0 && edit.delta->readable())
      edit.delta = without_inline_tests(history.repository(), edit, *text);
    if (!text || !edit.delta->readable()) {
      fix.notes.push_back(fmt::format("{} was skipped: the repository lacks its content, or it is over {} MiB",
                                      edit.path, git::kLargestFile >> 20U));
    } else if (!edit.delta->hunks().empty() && (edit.key.language->is_known() || !git::is_binary(*text))) {
      fix.files.push_back(std::make_unique<FixFile>(
          history::SourceFile(history, parses, edit.base, edit.path, edit.key.before, text), edit.delta));
    }
  }
  return total - bumps - edits.size();
}

std::string why_untraceable(history::History& history, const FixedCode& fix, const std::vector<change::Edit>& edits) {
  git::Repository& repository = history.repository();
  if (repository.is_cut_off(fix.change.first().id)) {
    return "this shallow clone lacks the fix's parent; deepen it with `git fetch --unshallow`";
  }
  if (fix.change.first().parents.empty()) return "the fix is a root commit, so no earlier commit can be the cause";
  if (fix.changed_paths.empty()) return "the fix changes no regular file, so there is no line to trace";
  if (edits.empty()) return "the fix only adds new files or changes file modes, so there is no earlier line to trace";
  const auto is_document = [](const change::Edit& edit) {
    return lang::kind_of(edit.path) == lang::FileKind::kDocument;
  };
  if (any_bumps_version(history, edits)) {
    return fmt::format(
        "the fix repairs no code: it only sets a version. The repair is probably among the commits since the last "
        "release, which `git log $(git describe --tags --abbrev=0 {0})..{0}` lists",
        edits.front().base.short_hex());
  }
  if (std::ranges::all_of(edits, is_document))
    return "the fix repairs no code: it changes only documents, such as " + edits.front().path;
  return "the fix changes no line of a readable text file, so there is no line to trace";
}

}  // namespace

FixedCode read_fixed_code(history::History& history, history::SharedParses& parses, const change::Fix& given) {
  git::Repository& repository = history.repository();
  FixedCode fix;
  fix.change = given;
  for (const change::Part& part : given.parts) {
    fix.message += change::blind(part.commit->message);
    if (!part.base()) continue;
    fix.time = std::max(fix.time, repository.commit(part.base())->commit_time);
    for (const git::Change& file : part.changes->files) fix.changed_paths.push_back(file.path);
  }
  fix.wording = change::Wording(fix.message);
  std::ranges::sort(fix.changed_paths);

  const std::vector<change::Edit> edits = change::edits_of(history, given);
  std::vector<std::unique_ptr<FixFile>> commented;  // Sources in which only comments change.
  for (int tier = 0; tier < change::kTiers && fix.files.empty(); ++tier) {
    if (tier == change::kTiers - 1 && !commented.empty()) break;
    // A release makes its bundles and lock files anew.
    if (tier == change::kTiers - 1 && any_bumps_version(history, edits)) break;
    if (const size_t left_out = add_files(history, parses, change::edits_in_tier(edits, tier), tier, fix);
        left_out > 0) {
      fix.notes.push_back(fmt::format("only {} of the changed files were traced; {} more were left out",
                                      FixedCode::kMostFiles, left_out));
    } else if (tier < change::kTiers - 1 && std::ranges::all_of(fix.files, changes_only_comments)) {
      commented = std::exchange(fix.files, {});
    }
  }
  if (fix.files.empty() && !commented.empty()) {
    fix.files = std::move(commented);
    const auto is_no_repair = [&](const std::string& path) {
      const auto is_commented = [&](const auto& file) { return file->source.path() == path; };
      return lang::kind_of(path) == lang::FileKind::kDocument || std::ranges::any_of(fix.files, is_commented);
    };
    fix.repairs_code = !std::ranges::all_of(fix.changed_paths, is_no_repair);
  }
  for (const auto& file : fix.files) {
    if (file->source.language().is_known()) continue;
    fix.notes.push_back(fmt::format(
        "{} is in no language that tracevic reads, so it was ranked from line history alone", file->source.path()));
  }
  if (!fix.repairs_code) fix.notes.emplace_back("the fix repairs no code: it changes only comments");
  fix.regions = read_regions(fix.files);
  if (fix.files.empty()) fix.notes.push_back(why_untraceable(history, fix, edits));
  return fix;
}

}  // namespace tracevic::evidence
