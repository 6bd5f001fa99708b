#include <sstream>

#include "base/text.h"
#include "change/forms.h"
#include "dataset/advisory.h"
#include "flaw/tree.h"
#include "fuzz/targets.h"
#include "history/session.h"
#include "mcp/server.h"
#include "report/records.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic {
namespace {

using report::Json;

const std::string kUrl = "https://example.org/a/reader";
const std::string kFlawed = "int read_name(char *name, int size) {\n  copy(name, size);\n  return size;\n}\n";

/// A flaw in two releases, and its fix on `main`, which also renames a file and adds one.
struct Project {
  Project() {
    repo.tag("v1.0", repo.commit("Add the reader", {{"src/a.c", kFlawed}, {"old.txt", "a\nb\n"}}));
    repo.tag("v1.1", base = repo.commit("Add a README", {{"README", "Reads.\n"}}));
    const Files files{{"src/a.c", replaced(kFlawed, "  copy", "  if (size > 8) return -1;\n  copy")},
                      {"old.txt", std::nullopt},
                      {"caf\xc3\xa9 new.txt", "a\nb\n"},
                      {"data.bin", std::string(3, '\0')}};
    repo.tag("v1.2", repo.commit("Check the size, caf\xc3\xa9\n\nIt could be large.", files));
  }

  ScriptedRepository repo;
  git::ObjectId base;
  history::Session session;
  Analyzer analyzer;
};

Project& project() {
  static Project only;
  return only;
}

void read_patch(std::string_view text) {
  const auto history = project().session.open(project().repo.path());
  const change::PatchFile file{"the patch", std::string(text)};
  const change::Part part = change::patch_part(*history, project().base, {&file, 1}, {});
  for (const git::Change& change : part.changes->files) {
    require(!change.path.starts_with('/') && std::ranges::count(split(change.path, '/'), "..") == 0,
            "no patch leaves the repository");
  }
  for (const change::Edit& edit : change::edits_of(*history, {{part}})) history->delta(edit.key);
}

std::vector<std::string> patch_seeds() {
  const ScriptedRepository& repo = project().repo;
  const std::string plain = "--- src/a.c\r\n+++ src/a.c\r\n@@ -3 +3 @@\r\n-  return size;\r\n+  return 0;\r\n";
  return {repo.git({"show", "-M", "main"}), plain, repo.git({"format-patch", "--stdout", "--cover-letter", "-1"}),
          repo.git({"format-patch", "--stdout", "--attach", "-1"})};
}

/// As the fix, and then as a record to update.
void read_advisory(std::string_view text) {
  static const ImpactOptions options{.url = kUrl, .package = "PyPI:reader", .is_for_record = true, .modified = 0};
  static const Impact impact = project().analyzer.open({project().repo.path(), {"main"}}).impact(options);
  Json record = dataset::Advisory(text, "the record").record;
  report::check_updatable(record, "the record");
  report::subjects_of(record);
  report::update_ranges(record, impact, options);
  Json again = dataset::Advisory(record.dump(), "the updated record").record;
  require(report::update_ranges(again, impact, options).empty(), "a second update changes no range");
}

std::vector<std::string> advisory_seeds() {
  const std::string osv = R"({"id": "X-1", "modified": "2020-01-01T00:00:00Z", "aliases": ["CVE-2020-1234"],
"references": [{"type": "FIX", "url": "URL/commit/abcdef1234"}], "database_specific": {"tracevic": {}},
"affected": [{"package": {"ecosystem": "PyPI", "name": "reader"}, "versions": ["1.0"], "ranges": [
{"type": "GIT", "repo": "URL", "events": [{"introduced": "0"}, {"fixed": "abcdef1234"}]},
{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.1"}]}]}, {"versions": ["v1"]}]})";
  const std::string cve = R"({"cveMetadata": {"cveId": "CVE-2020-1234"}, "containers": {"adp": [{"references": []}],
"cna": {"references": [{"url": "URL/commit/abcdef1234", "tags": ["patch"]}], "affected": [
{"vendor": "A", "product": "Reader", "repo": "URL", "defaultStatus": "unaffected", "versions": [{"version": "0",
"versionType": "git", "status": "affected", "lessThan": "abcdef1234", "changes": [{"at": "abcd", "status": "unaffected"}]}]},
{"product": "Reader", "packageName": "reader", "versions": [{"version": "1.0", "status": "affected"}]}]}}})";
  const auto with_url = [](const std::string& text) { return replaced(replaced(text, "URL", kUrl), "URL", kUrl); };
  return {with_url(osv), with_url(cve)};
}

void read_archive(std::string_view bytes) {
  const auto receive = [](const std::string&, const git::BlobPtr& text) {
    require(!text || text->size() <= flaw::kLargestTreeFile, "no file is over the limit");
  };
  flaw::read_tree(
      as_file(bytes), [](std::string_view path) { return !path.ends_with(".txt"); }, receive);
}

/// CMake packs a file in each form that is read.
std::vector<std::string> archive_seeds() {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.c", kFlawed);
  std::filesystem::create_symlink("a.c", folder.path() / "link.c");
  std::vector<std::string> seeds{project().repo.git({"archive", "--format=zip", "main"})};
  for (const auto& [mode, form] : {std::pair("cf", "--format=pax"),
                                   {"czf", "--format=gnutar"},
                                   {"cjf", "--format=paxr"},
                                   {"cJf", "--format=paxr"},
                                   {"cf", "--zstd"}}) {
    run_program({"cmake", "-E", "tar", mode, "packed", form, "--mtime=2020-01-01", "a.c", "link.c"}, {}, folder.path());
    seeds.push_back(read_file(folder.path() / "packed"));
  }
  return seeds;
}

void read_messages(std::string_view lines) {
  std::istringstream input{std::string(lines)};
  mcp::serve(project().analyzer, {project().repo.path()}, input, [](std::string_view line) {
    require(line.find('\n') + 1 == line.size(), "a reply is one line");
    const Json replies = Json::parse(line);
    for (const Json& reply : replies.is_array() ? replies : Json::array({replies}))
      require(reply.contains("id") && reply.contains("result") != reply.contains("error"), "a reply is JSON-RPC");
  });
}

std::vector<std::string> message_seeds() {
  std::vector<std::string> seeds{
      R"({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}})"
      "\n"
      R"([{"method": "notifications/initialized"}, {"id": "a", "method": "ping"}, {"id": 2, "method": "tools/list"}])"};
  for (const std::string call :
       {R"("find", "arguments": {"fix": ["main"], "bug": true, "trace": "#0 0x1 in read_name src/a.c:2"})",
        R"("dossier", "arguments": {"fix": "v1.1..main", "blind": true})",
        R"("affected", "arguments": {"fix": ["main"], "introduced": ["v1.0"], "repository": "."})",
        R"("diff", "arguments": {"commit": "main", "path": "src/a.c", "name": "size"})",
        R"("function", "arguments": {"commit": "v1.0", "path": "src/a.c", "line": 2})",
        R"("line_history", "arguments": {"path": "src/a.c", "line": 3})",
        R"("first_appearance", "arguments": {"name": "copy", "path": "src"})"})
    seeds.push_back(R"({"id": 3, "method": "tools/call", "params": {"name": )" + call + "}}\n");
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> received_targets() {
  return {{"patch", read_patch, patch_seeds(), 25},
          {"advisory", read_advisory, advisory_seeds()},
          {"archive", read_archive, archive_seeds()},
          {"mcp", read_messages, message_seeds(), 50}};
}

}  // namespace tracevic
