#pragma once

#include <gmock/gmock.h>

#include "base/file.h"
#include "base/hash.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic::cli {

namespace fs = std::filesystem;

inline std::string reader_code(const std::string& size, int step) {
  return "#include \"limit.h\"\n#include \"queue.h\"\n\nint read_packet(const char *input, int length)\n{\n"
         "\tchar *payload = malloc(" +
         size +
         ");\n\tmemcpy(payload, input, length);\n\tpayload[length] = 0;\n"
         "\treturn enqueue(payload, LIMIT);\n}\n\nvoid trace(void)\n{\n\tlog_step(" +
         std::to_string(step) + ");\n}\n";
}

/// A short history with tags, in which `cause` shrinks a buffer and `fix` restores it, and ways to ask about it.
struct CloneSource {
  explicit CloneSource(const std::vector<std::string>& init_options = {}, std::string file = "src/packet.c")
      : script(init_options), path(std::move(file)) {
    root = script.commit("Add the reader", {{path, reader_code("length + 1", 0)},
                                            {"src/limit.h", "#define LIMIT 8\n"},
                                            {"src/queue.h", "int enqueue(char *payload, int limit);\n"},
                                            {"docs/manual.txt", "The manual.\n"}});
    script.tag("v1", root);
    script.commit("Trace", {{path, reader_code("length + 1", 1)}});
    cause = script.commit("Save a byte", {{path, reader_code("length", 1)}});
    script.tag("v2", cause);
    later = script.commit("Trace more", {{path, reader_code("length", 2)}});
    script.tag("v3", script.commit("Trace again", {{path, reader_code("length", 3)}}));
    fix = script.commit("Fix an overflow", {{path, reader_code("length + 1", 3)}});
    script.tag("v4", fix);
    script.git({"config", "uploadpack.allowFilter", "true"});
  }

  fs::path clone(std::vector<std::string> options = {}) {
    fs::path target = folder.path() / ("clone" + std::to_string(++clones));
    options.insert(options.begin(), {"clone", "--quiet", "--no-checkout", "--template="});
    if (std::ranges::count(options, "--shared") > 0) {
      options.insert(options.end(), {script.path(), target});
    } else {
      options.insert(options.end(), {"file://" + script.path().string(), target});
    }
    script.git(options);
    return target;
  }
  std::string git_in(const fs::path& place, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"-C", place});
    return script.git(arguments);
  }

  ScriptedRepository script;
  std::string path;
  git::ObjectId root, cause, later, fix;
  TemporaryFolder folder;
  int clones = 0;
};

/// The output of a run that must succeed in silence.
inline std::string output_of(const std::vector<std::string>& arguments, const Environment& extra = {},
                             const fs::path& folder = {}) {
  const ProgramRun run = run_tracevic(arguments, extra, folder);
  EXPECT_EQ(run.status, 0) << run.err;
  return run.out;
}

/// What `find` and `affected` say of the fix at `main`, run in `place`.
inline std::string answers(const fs::path& place, const Environment& extra = {}) {
  return output_of({"find", "main", "--top", "0", "--format", "json"}, extra, place) +
         output_of({"affected", "main", "--introduced", "v2", "--format", "json"}, extra, place);
}

/// The same, after checking that an index changes nothing.
inline std::string steady_answers(const fs::path& place, Environment extra = {}) {
  const TemporaryFolder cache;
  extra["TRACEVIC_CACHE_DIR"] = cache.path();
  std::string unindexed = answers(place, extra);
  output_of({"index"}, extra, place);
  EXPECT_EQ(answers(place, extra), unindexed);
  return unindexed;
}

/// Every name under `folder`, with a hash of each file's content and time.
inline std::map<std::string, uint64_t> snapshot(const fs::path& folder) {
  std::map<std::string, uint64_t> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] =
        entry.is_regular_file()
            ? hash_mix(hash_text(read_file(entry)), entry.last_write_time().time_since_epoch().count())
            : 0;
  }
  return files;
}

inline fs::path write_script(const fs::path& path, const std::string& body) {
  create_directories(path.parent_path());
  write_file(path, "#!/bin/sh\n" + body + "\n");
  permissions(path, fs::perms::owner_all);
  return path;
}

/// An environment whose `git` runs `prelude`, a piece of shell, before the real one.
inline Environment with_git_prelude(const fs::path& folder, const std::string& prelude) {
  write_script(folder / "bin/git", "PATH=${PATH#*:}\n" + prelude + "\nexec git \"$@\"");
  return {{"PATH", (folder / "bin").string() + ':' + std::getenv("PATH")}};
}

/// Expects status 1, no output, and one line of error that holds each of `parts`.
inline void expect_failure(const ProgramRun& run, const std::vector<std::string>& parts) {
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, testing::MatchesRegex("tracevic: [^\n]*\n"));
  for (const std::string& part : parts) EXPECT_THAT(run.err, testing::HasSubstr(part));
}

}  // namespace tracevic::cli
