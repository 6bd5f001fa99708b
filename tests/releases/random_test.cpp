// Random histories with a planted flaw. The script knows which tags have it, and none of those may be cleared.

#include <fmt/format.h>

#include <deque>
#include <random>

#include "releases/project.h"

namespace tracevic::releases {
namespace {

/// One function that takes a length from its input. Twins differ only in their names.
struct Function {
  std::string name, path;
  std::string variable = "length";
  int check = 0;  // 0 for none, 1 for the fix's words, 2 for other words, 3 for a disabled one.
  bool copies = true;
  std::vector<int> notes;

  bool is_flawed() const { return copies && (check == 0 || check == 3); }

  std::string text() const {
    const std::string guard =
        fmt::format("    if ({} > SCRATCH_SIZE)\n        return report_error(reader, ERROR_TOO_LONG);\n", variable);
    const std::array<std::string, 4> checks{
        "", guard, fmt::format("    if (SCRATCH_SIZE < {}) {{\n        goto fail;\n    }}\n", variable),
        "#if 0\n" + guard + "#endif\n"};
    std::vector<std::string> lines{fmt::format("    size_t {} = read_be32(reader->file);\n", variable),
                                   "    chunk->kind = read_be32(reader->file);\n", checks[check],
                                   copies ? fmt::format("    fread(chunk->data, 1, {}, reader->file);\n", variable)
                                          : "    skip_payload(reader);\n",
                                   "    chunk->checksum = crc_update(CRC_SEED, chunk->data);\n"};
    for (const int note : notes) lines[note % lines.size()] += fmt::format("    note_{0}(reader->stats, {0});\n", note);
    return fmt::format("int {}(struct reader *reader, struct chunk *chunk)\n{{\n{}    return READ_MORE;\n}}\n\n", name,
                       fmt::join(lines, ""));
  }
};

/// The first two functions are the flaw's sites.
using Code = std::vector<Function>;

class Script {
 public:
  explicit Script(unsigned seed) : random_(seed) {}

  void write() {
    repo.days_between_commits = 1 + below(40);
    Branch& main = branches_.emplace_back(Branch{"main",
                                                 {{"read_first", "src/first.c"},
                                                  {"read_second", below(2) == 0 ? "src/first.c" : "src/second.c"},
                                                  {"read_twin", "src/first.c"}}});
    for (Function& site : std::span(main.code).first(2)) site.copies = false;
    main.code[2].check = below(2);
    commit(main, "Start");
    for (int step = 0; step < 3; ++step) disturb(main);
    for (Function& site : std::span(main.code).first(2)) site.copies = true;
    inducing = commit(main, "Read chunks directly");
    for (int step = below(8); step > 0; --step) below(3) == 0 ? fork() : disturb(branches_.front());
    fork();
    for (Function& site : std::span(branches_.front().code).first(2)) site.check = 1;
    fix = commit(branches_.front(), "Refuse chunks that are too long");
    for (int step = 0; step < 14; ++step) {
      Branch& branch = branches_[below(static_cast<int>(branches_.size()))];
      below(2) == 0 ? disturb(branch) : repair_or_undo(branch);
    }
  }

  ScriptedRepository repo;
  git::ObjectId inducing, fix;
  std::map<std::string, bool> is_flawed;  // By tag.

 private:
  struct Branch {
    std::string name;
    Code code;
    Files files;
    git::ObjectId tip;
  };

  int below(int bound) { return static_cast<int>(random_() % bound); }

  git::ObjectId commit(Branch& branch, const std::string& message) {
    for (auto& [path, text] : branch.files) text.reset();
    for (const Function& function : branch.code)
      branch.files[function.path] = branch.files[function.path].value_or("") + function.text();
    repo.switch_to(branch.name);
    branch.tip = repo.commit(message, branch.files);
    if (below(3) > 0) {
      const std::string tag = fmt::format("v{}", is_flawed.size());
      repo.tag(tag, branch.tip);
      is_flawed[tag] = branch.code[0].is_flawed() || branch.code[1].is_flawed();
    }
    return branch.tip;
  }

  void fork() {
    Branch& branch = branches_.emplace_back(Branch(branches_.front()));
    branch.name = fmt::format("stable-{}", branches_.size());
    repo.branch(branch.name, branch.tip);
  }

  /// A change that neither makes nor mends the flaw.
  void disturb(Branch& branch) {
    Function& function = branch.code[below(static_cast<int>(branch.code.size()))];
    const int number = ++changes_;
    switch (below(6)) {
      case 0:
        function.variable = fmt::format("size_{}", number);
        break;
      case 1:
        function.path = fmt::format("lib/part{}.c", number);
        break;
      case 2:
        for (const std::string old = function.path; Function & other : branch.code)
          other.path = other.path == old ? fmt::format("io/moved{}.c", number) : other.path;
        break;
      case 3:
        branch.code[2].check = 1 - branch.code[2].check;
        break;
      case 4:
        function.name += "_v2";
        break;
      default:
        function.notes.push_back(below(100));
    }
    commit(branch, fmt::format("Change number {}", number));
  }

  /// A backport or a revert, whole or in part, whose message may claim more than it does.
  void repair_or_undo(Branch& branch) {
    const bool repairs = branch.code[0].is_flawed() || branch.code[1].is_flawed();
    const int check = repairs ? 1 + below(2) : 3 * below(2);
    const int left_out = below(4);
    for (int site = 0; site < 2; ++site) branch.code[site].check = site == left_out ? branch.code[site].check : check;
    if (below(3) == 0) branch.code[below(2)].notes.push_back(below(100));
    const std::array<std::string, 3> messages{"Update", "Refuse chunks that are too long",
                                              "Update\n\n(cherry picked from commit " + fix.hex() + ")"};
    commit(branch, messages[below(3)]);
  }

  std::mt19937 random_;
  std::deque<Branch> branches_;
  int changes_ = 0;
};

TEST(RandomHistories, NoTagWithTheFlawIsClearedAndMostOthersAre) {
  const char* wanted = std::getenv("TRACEVIC_TEST_SEEDS");
  const unsigned seeds = wanted == nullptr ? 12 : std::stoul(wanted);
  size_t tags = 0;
  size_t exact = 0;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    Script script(seed);
    script.write();
    const Releases releases = *ask_releases(script.repo, {script.fix}, {script.inducing}, {});
    for (const Verdict& tag : releases.tags) {
      const bool is_cleared = tag.status == Status::kFixed || tag.status == Status::kUnaffected;
      EXPECT_FALSE(script.is_flawed.at(tag.name) && is_cleared)
          << "seed " << seed << ", " << tag.name << ": " << tag.reason;
      ++tags;
      exact += (script.is_flawed.at(tag.name) ? tag.status == Status::kAffected : is_cleared) ? 1 : 0;
    }
  }
  RecordProperty("exact", fmt::format("{} of {}", exact, tags));
  EXPECT_GE(exact, 0.9 * tags);
}

}  // namespace
}  // namespace tracevic::releases
