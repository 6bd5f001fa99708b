#include <bitset>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/parallel.h"
#include "evidence/candidate.h"
#include "git/path.h"

namespace tracevic::evidence {
namespace {

using Details = Candidate::Details;

constexpr int kMostComparedPaths = 50;
constexpr size_t kMostCodeBytes = 6000;
constexpr size_t kShortestQuotedSubject = 3;

void describe_commit(history::History& history, const FixedCode& fix, Details& details) {
  if (details.commit->parents.size() > 1) return;
  std::string_view folder = "/";
  const history::ChangesPtr changes = history.changes(*details.commit);
  for (const git::Change& change : changes->files) {
    ++details.files;
    if (details.files <= kMostComparedPaths) {
      details.path_affinity =
          std::max<float>(details.path_affinity, git::path_affinity(change.path, fix.files.front()->source.path()) / 4);
    }
    details.new_files += change.before ? 0 : 1;
    details.deleted_files += change.after ? 0 : 1;
    details.folders += std::exchange(folder, git::folder_of(change.path)) != git::folder_of(change.path) ? 1 : 0;
    if (std::ranges::binary_search(fix.changed_paths, change.path))
      details.fix_files += 1 / static_cast<float>(fix.changed_paths.size());
  }
}

void describe_changes(const Candidate& candidate, Details& details) {
  std::bitset<1U << 14U> removed;
  float names = 0;
  for (const Candidate::Touch& touch : candidate.touches) {
    if (touch.at().is_merge) continue;
    const Lines& lines = touch.at().delta().removed().lines;
    details.removed_lines += lines.size();
    for (const Token token : lines.tokens(0, lines.size())) removed.set(token >> 18U);
  }
  for (const Candidate::Touch& touch : candidate.touches) {
    if (touch.at().is_merge) continue;
    const Lines& lines = touch.at().delta().added().lines;
    details.added_lines += lines.size();
    details.hunks += static_cast<int>(touch.at().delta().hunks().size());
    for (const Token token : lines.tokens(0, lines.size())) {
      if (lang::class_of(token) != TokenClass::kName) continue;
      ++names;
      details.novelty += removed[token >> 18U] ? 0 : 1;
    }
  }
  details.novelty /= std::max(names, 1.0F);
}

/// The words of the code that a candidate added to the changed files.
TokenSet code_words(const Candidate& candidate) {
  std::string code;
  for (const Candidate::Touch& touch : candidate.touches) {
    code += touch.at().delta().added_text().substr(0, kMostCodeBytes - code.size());
  }
  return TokenSet(change::words_of(code));
}

/// The words of the fix's changed lines and of the changed definitions' names.
TokenSet code_words(const FixedCode& fix) {
  std::string code;
  for (const auto& file : fix.files) {
    if (!file->delta) continue;
    for (const git::Hunk& hunk : file->delta->hunks()) {
      const lang::Definition* around = file->source.definition_at(hunk.old_start);
      if (around != nullptr && code.size() < kMostCodeBytes) code += around->name + ' ';
    }
    code.append(file->delta->removed_text().substr(0, kMostCodeBytes))
        .append(file->delta->added_text().substr(0, kMostCodeBytes));
  }
  return TokenSet(change::words_of(code));
}

/// The fix's words, less any run that repeats a candidate's subject: that is a quotation, however it is marked.
TokenSet unquoted_words(std::string_view text, const std::vector<Details>& all) {
  std::vector<Token> words = change::words_of(text);
  for (const Details& details : all) {
    const std::vector<Token>& subject = details.wording.subject_words;
    if (subject.size() < kShortestQuotedSubject) continue;
    for (auto found = std::ranges::search(words, subject); !found.empty();
         found = std::ranges::search(words, subject)) {
      words.erase(found.begin(), found.end());
    }
  }
  return TokenSet(std::move(words));
}

/// Weighs words by how few of the candidates have them.
class Rarity {
 public:
  /// Counts one candidate's words, of those that `wanted` has.
  void count(const TokenSet& words, const TokenSet& wanted) {
    ++texts_;
    for (const Token word : wanted) counts_[word] += words.contains(word) ? 1 : 0;
  }
  float operator()(Token word) const {
    const auto found = counts_.find(word);
    return std::log((texts_ + 8) / (found == counts_.end() ? 1 : std::max(found->second, 1.0F))) / std::log(texts_ + 8);
  }
  /// The share of `own` that `other` has too.
  float share(const TokenSet& own, const TokenSet& other) const {
    float shared = 0;
    float total = 1;
    for (const Token word : own) {
      const float weight = std::pow((*this)(word), 2.0F);
      total += weight;
      shared += other.contains(word) ? weight : 0;
    }
    return shared / total;
  }

 private:
  float texts_ = 0;
  std::unordered_map<Token, float> counts_;
};

void compare_words(const FixedCode& fix, const Terms& terms, const std::vector<TokenSet>& code,
                   std::vector<Details>& all) {
  const TokenSet subject = unquoted_words(fix.message.substr(0, fix.message.find('\n')), all);
  const TokenSet words = unquoted_words(fix.message, all);
  const TokenSet own_code = code_words(fix);
  Rarity code_in_subjects;
  Rarity code_in_code;
  Rarity in_messages;
  Rarity in_code;
  for (size_t i = 0; i < all.size(); ++i) {
    in_messages.count(all[i].wording.words, words);
    in_code.count(code[i], subject);
    code_in_subjects.count(all[i].wording.subject, own_code);
    code_in_code.count(code[i], own_code);
  }
  for (size_t i = 0; i < all.size(); ++i) {
    Details& details = all[i];
    for (const Token word : details.wording.subject) {
      const auto is_older_with_word = [&](const Details& other) {
        return other.commit->commit_time < details.commit->commit_time && other.wording.subject.contains(word);
      };
      const float weight = (subject.contains(word) ? 0.5F
                            : words.contains(word) ? 0.1F
                                                   : 0) +
                           (own_code.contains(word) ? 0.2F : 0);
      if (weight > 0 && std::ranges::none_of(all, is_older_with_word)) details.first_on_topic += weight;
    }
    details.subject_overlap = in_messages.share(subject, details.wording.subject);
    details.subject_in_message = in_messages.share(details.wording.subject, words);
    details.message_overlap =
        std::sqrt(in_messages.share(words, details.wording.words) * in_messages.share(details.wording.words, words));
    details.code_in_subject = code_in_subjects.share(details.wording.subject, own_code);
    details.code_in_code = code_in_code.share(own_code, code[i]);
    details.message_in_code = in_code.share(subject, code[i]);
    for (const Token word : subject) {
      if (details.wording.words.contains(word))
        details.rarest_shared_word = std::max(details.rarest_shared_word, in_messages(word));
    }
    for (const Token name : details.wording.code_names) {
      if (const int term = terms.find(name); term >= 0) details.terms_in_message += terms.all()[term].weight();
    }
  }
}

}  // namespace

void add_details(history::History& history, const FixedCode& fix, const Terms& terms, std::span<Candidate> shortlist) {
  std::vector<git::ObjectId> ids;
  for (const Candidate& candidate : shortlist) ids.push_back(candidate.id);
  const std::vector<git::CommitPtr> commits = history.repository().commits(ids);
  std::vector<Details> all(commits.size());
  std::vector<TokenSet> code(commits.size());
  parallel_for(commits.size(), [&](size_t i) {
    all[i].commit = commits[i];
    all[i].wording = change::Wording(change::blind(commits[i]->message));
    describe_commit(history, fix, all[i]);
    describe_changes(shortlist[i], all[i]);
    code[i] = code_words(shortlist[i]);
  });
  compare_words(fix, terms, code, all);
  for (size_t i = 0; i < all.size(); ++i) shortlist[i].details = std::make_shared<const Details>(std::move(all[i]));
}

}  // namespace tracevic::evidence
