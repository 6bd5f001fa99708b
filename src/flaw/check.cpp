#include "flaw/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/text.h"
#include "flaw/form.h"
#include "flaw/tree.h"
#include "git/path.h"

namespace tracevic::flaw {
namespace {

// A file is searched for a site if it has this share of a form's landmarks, by spelling or by shape.
constexpr std::array<float, 2> kLeastShares{0.12F, 0.5F};
constexpr unsigned kFilterShift = 12;
// Under another name and in another file, a site must fit this well, since a large tree has much that is half alike.
constexpr float kLeastStrangerFit = 0.7F;

/// A copy may have any suffix of its language, or one that says nothing, as an amalgamation's `.inc` does.
bool may_hold_same_code(std::string_view own, std::string_view other) {
  if (git::extension_of(own) == git::extension_of(other)) return true;
  const lang::Language& language = lang::language_for(other);
  return lang::language_for(own).is_known() &&
         (language.is_known() ? language.family == lang::language_for(own).family
                              : other.ends_with(".inc") || other.ends_with(".in"));
}

bool has_file_name(const Site& site, std::string_view path) {
  return std::ranges::count(site.paths, git::name_of(path), [](const std::string& own) { return git::name_of(own); }) >
         0;
}

/// How many letters two paths share at their ends.
ptrdiff_t shared_end(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

}  // namespace

Scanner::Scanner(std::span<const Flaw> flaws) : flaws_(flaws), may_be_landmark_(size_t{1} << (32 - kFilterShift)) {
  for (size_t flaw = 0; flaw < flaws.size(); ++flaw) {
    for (size_t index = 0; index < flaws[flaw].sites.size(); ++index) {
      const Site& site = flaws[flaw].sites[index];
      if (std::ranges::count(paths_, git::extension_of(site.path), git::extension_of) == 0) paths_.push_back(site.path);
      if (!site.forms) targets_.push_back({flaw, index});
      for (const Form& form : site.forms ? site.forms->known : std::span<const Form>()) {
        Target& target = targets_.emplace_back(Target{flaw, index});
        for (const Form::Landmark& landmark : form.landmarks()) {
          target.totals[landmark.is_shape ? 1 : 0] += landmark.weight;
          mentions_[landmark.hash].push_back({static_cast<uint32_t>(targets_.size() - 1), landmark.weight});
          may_be_landmark_[landmark.hash >> kFilterShift] = true;
        }
      }
    }
  }
}

bool Scanner::wants(std::string_view path) const {
  return std::ranges::any_of(paths_, [&](const std::string& own) { return may_hold_same_code(own, path); });
}

std::vector<Copy> Scanner::scan(const std::string& path, const git::BlobPtr& source) const {
  const bool is_text = !git::is_binary(*source);
  const Text text(is_text ? source : std::make_shared<const std::string>(), path);
  std::vector<std::pair<uint32_t, bool>> runs;
  for_each_run(text.tokens(), {0, static_cast<int>(text.tokens().size())}, [&](uint32_t hash, int, bool is_shape) {
    if (may_be_landmark_[hash >> kFilterShift]) runs.emplace_back(hash, is_shape);
  });
  std::ranges::sort(runs);
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  std::vector<std::array<float, 2>> found(targets_.size());
  for (const auto& [hash, is_shape] : runs) {
    const auto mentions = mentions_.find(hash);
    if (mentions == mentions_.end()) continue;
    for (const Mention& mention : mentions->second) found[mention.target][is_shape ? 1 : 0] += mention.weight;
  }

  std::vector<Copy> copies;
  const Site* searched = nullptr;
  for (size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    const Site& site = flaws_[target.flaw].sites[target.site];
    const bool is_at_home = has_file_name(site, path);
    const auto is_enough = [&](size_t kind) { return found[i][kind] > kLeastShares[kind] * target.totals[kind]; };
    if (&site == searched || (!is_at_home && !is_enough(0) && !is_enough(1))) continue;
    searched = &site;
    for (Finding& finding :
         is_text ? find_site(site, text, Search::kEverywhere) : std::vector<Finding>{{State::kUnknown}}) {
      if (is_at_home || finding.is_named || finding.fit >= kLeastStrangerFit)
        copies.push_back({target.flaw, target.site, path, std::move(finding)});
    }
  }
  return copies;
}

State TreeReport::state() const {
  return std::max(copies.empty() ? State::kAbsent : copies.front().finding.state,
                  is_complete ? State::kAbsent : State::kUnknown);
}

std::vector<TreeReport> check_tree(std::span<const Flaw> flaws, const std::filesystem::path& tree) {
  const Scanner scanner(flaws);
  std::vector<TreeReport> reports(flaws.size());
  std::set<std::string> unread;
  std::mutex mutex;
  const std::vector<std::string> notes = read_tree(
      tree, [&](std::string_view path) { return scanner.wants(path); },
      [&](const std::string& path, const git::BlobPtr& text) {
        std::vector<Copy> copies = text ? scanner.scan(path, text) : std::vector<Copy>();
        const std::lock_guard lock(mutex);
        if (!text) unread.insert(path);
        for (Copy& copy : copies) reports[copy.flaw].copies.push_back(std::move(copy));
      });

  for (size_t i = 0; i < flaws.size(); ++i) {
    TreeReport& report = reports[i];
    std::ranges::sort(report.copies, [](const Copy& a, const Copy& b) {
      return std::tie(b.finding.state, a.path, a.finding.line, a.site) <
             std::tie(a.finding.state, b.path, b.finding.line, b.site);
    });
    report.notes = flaws[i].notes;
    report.notes.insert(report.notes.end(), notes.begin(), notes.end());
    const Scanner own(flaws.subspan(i, unread.empty() ? 0 : 1));
    for (const std::string& path : unread) {
      if (!own.wants(path)) continue;
      report.notes.push_back(fmt::format("{} could not be read, or is over {} MiB", path, kLargestTreeFile >> 20U));
      report.is_complete = false;
    }
    // A site that cannot be recognised is found only by its file's name, but may stand wherever its neighbours do.
    for (size_t site = 0; site < flaws[i].sites.size(); ++site) {
      const Site& sought = flaws[i].sites[site];
      const auto is_beside = [&](const Copy& copy) { return flaws[i].sites[copy.site].path == sought.path; };
      if (sought.forms || std::ranges::count(report.copies, site, &Copy::site) > 0 ||
          std::ranges::none_of(report.copies, is_beside))
        continue;
      report.notes.push_back(fmt::format("a part of the change to {} could not be looked for", sought.path));
      report.is_complete = false;
    }
    const auto has_forms = [](const Site& site) { return bool(site.forms); };
    if (std::ranges::none_of(flaws[i].sites, has_forms)) {
      report.notes.emplace_back("the fix changes no existing code that could be looked for");
      report.is_complete = false;
    }
  }
  return reports;
}

void drop_twins(git::Repository& repository, const Flaw& flaw, TreeReport& report) {
  std::map<git::ObjectId, std::vector<git::Change>> listings;
  std::erase_if(report.copies, [&](const Copy& copy) {
    const Site& site = flaw.sites[copy.site];
    if (!site.forms || copy.path == site.path) return false;
    if (!listings.contains(site.base)) listings[site.base] = files_in(repository, site.base);
    // The copy may stand for a file whose path is more like its own, or under another name for one beside the site's.
    std::vector<git::Change> others;
    std::ranges::copy_if(listings[site.base], std::back_inserter(others), [&](const git::Change& file) {
      const bool is_beside =
          git::folder_of(file.path) == git::folder_of(site.path) && may_hold_same_code(site.path, file.path);
      return file.path != site.path && ((is_beside && !copy.finding.is_named) ||
                                        (git::name_of(file.path) == git::name_of(copy.path) &&
                                         shared_end(file.path, copy.path) > shared_end(site.path, copy.path)));
    });
    std::vector<git::ObjectId> blobs(others.size());
    std::ranges::transform(others, blobs.begin(), &git::Change::after);
    repository.prefetch(blobs);
    return std::ranges::any_of(others, [&](const git::Change& file) {
      const git::BlobPtr source = repository.blob(file.after);
      if (!source || source->find(copy.finding.function) == std::string::npos) return false;
      if (copy.finding.function.empty() && git::name_of(file.path) != git::name_of(copy.path)) return false;
      return std::ranges::count(find_site(site, Text(source, file.path), Search::kEverywhere), copy.finding.function,
                                &Finding::function) > 0;
    });
  });
}

std::vector<git::Change> files_in(git::Repository& repository, const git::ObjectId& commit) {
  std::vector<git::Change> files;
  const std::string listing = repository.run({"ls-tree", "-r", "-z", "--full-tree", commit.hex()});
  for (std::string_view entry : split(listing, '\0')) {
    if (!take_until(entry, ' ').starts_with("100")) continue;
    take_until(entry, ' ');
    const git::ObjectId blob = git::ObjectId::from_git(take_until(entry, '\t'));
    files.push_back({.path = std::string(entry), .after = blob});
  }
  return files;
}

}  // namespace tracevic::flaw
