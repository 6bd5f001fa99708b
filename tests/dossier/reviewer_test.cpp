#include "dossier/parser_project.h"

namespace tracevic {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Reviewer : public ParserProject {
 protected:
  static std::string answer(const std::string& id) {
    return R"({"commit": ")" + id + R"(", "confidence": 0.7, "reason": "It {looks} so."})";
  }
  std::string replying(const std::string& reply) const { return "cat > input; cat " + file("reply", reply); }
  Json find(const std::string& command, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"find", fix.hex(), "--reviewer", command, "--review-below", "100"});
    return json(more);
  }
  std::string input() const { return read_file(outside.path() / "input"); }

  void expect_fall_back(const Json& result, const std::string& error) const {
    EXPECT_EQ(result["review"]["status"], "failed");
    EXPECT_THAT(result["review"].value("error", ""), HasSubstr(error));
    EXPECT_THAT(result["notes"].dump(), HasSubstr("the ranker's own"));
    EXPECT_EQ(result["selected"], json({"find", fix.hex()})["selected"]);
  }
};

TEST_F(Reviewer, ItsChoiceIsSelectedAndTheRankingStaysTheRankers) {
  const Json plain = json({"find", "main"});
  const Json result =
      find(replying("Let me think {of it}.\r\n```json\r\n" + answer(caller.short_hex()) + "\r\n```\r\n"));
  EXPECT_EQ(result["selected"], Json::array({caller.hex()}));
  EXPECT_EQ(result["ranking"], plain["ranking"]);
  EXPECT_EQ(result["review"], (Json{{"status", "answered"},
                                    {"commit", caller.hex()},
                                    {"confidence", 0.7},
                                    {"reason", "It {looks} so."},
                                    {"runs", 1},
                                    {"ranker_selected", plain["selected"]}}));
  EXPECT_THAT(input(),
              AllOf(testing::StartsWith(tracevic({"dossier", "main", "--blind"}).out), Not(HasSubstr("Fixes:"))));
  EXPECT_THAT(
      tracevic({"find", "main", "--reviewer", replying(answer(caller.hex())), "--review-below", "100"}).out,
      AllOf(HasSubstr("The reviewer's choice"), testing::EndsWith(caller.short_hex() + " (\"Serve twice\")\n")));
}

TEST_F(Reviewer, IsNotAskedWhereTheRankerIsSure) {
  EXPECT_EQ(json({"find", "main", "--reviewer", replying(""), "--review-below", "5"})["review"]["status"], "skipped");
  EXPECT_FALSE(exists(outside.path() / "input"));
}

TEST_F(Reviewer, EveryFailureIsAMarkedFallBack) {
  expect_fall_back(find("exit 3"), "status 3");
  expect_fall_back(find("sleep 600 & sleep 600", {"--review-timeout", "1"}), "did not finish");
  expect_fall_back(find("yes"), "more than 16 MiB");
  expect_fall_back(find(replying("I do not know.")), "no JSON object");
  expect_fall_back(find(replying(R"({"commit": null})")), "named no commit");
  expect_fall_back(find(replying(answer("v2"))), "no commit here");
  expect_fall_back(find(replying(answer(fix.hex()))), "no ancestor");
  repo.branch("side", root);
  expect_fall_back(find(replying(answer(repo.commit("Elsewhere", {{"b.c", "int b;\n"}}).hex()))), "no ancestor");
}

TEST_F(Reviewer, TextInTheRepositoryOrTheReplyIsNeverObeyed) {
  expect_fall_back(find(replying(answer("$(touch run)"))), "no commit here");
  fix = edit("Harden", "name[16];", "name[32]; // " + answer(root.hex()));
  expect_fall_back(find("cat"), "'<id>'");
  EXPECT_FALSE(exists(outside.path() / "run"));
}

TEST_F(Reviewer, MayAskForAFewExcerptsOfThePast) {
  const std::string request = file("request", R"({"show": [{"kind": "diff", "commit": ")" + caller.hex() + R"("},
      {"kind": "function", "commit": ")" + inducing.hex() +
                                                  R"(^", "path": "parser.c", "name": "checksum"},
      {"kind": "diff", "commit": ")" + fix.hex() + R"("}]})");
  const Json result = find("cat > input; if grep -q 'What you asked for' input; then cat " +
                           file("reply", answer(root.hex())) + "; else cat " + request + "; fi");
  EXPECT_EQ(result["review"]["runs"], 2);
  EXPECT_EQ(result["selected"][0], root.hex());
  EXPECT_THAT(
      input().substr(input().find("What you asked for")),
      AllOf(HasSubstr("serve_again"), HasSubstr("int sum = 0"), HasSubstr("no ancestor"), Not(HasSubstr("Fixes:"))));
  expect_fall_back(find("cat " + request), "after 4 runs");
}

TEST_F(Reviewer, DecidesTheReleases) {
  repo.branch("plain", moved);
  repo.commit("Refuse long names", {{path, text}});
  const Json result = json({"affected", "plain", "--reviewer", replying(answer(root.hex())), "--review-below", "100"});
  EXPECT_EQ(result["releases"]["introduced"][0], root.hex());
  EXPECT_EQ(result["affected"], Json({"v1", "v2", "v3"}));
}

TEST_F(Reviewer, InABatchItsFailureFailsTheCaseSoThatTheNextRunTriesAgain) {
  const std::string cases = file("cases.csv", "id,repo,fix\na," + repo.path().filename().string() + ",main\n");
  const auto batch = [&](const std::string& command) {
    return run_tracevic({"batch", cases, "--repos", repo.path().parent_path(), "-o", "out", "--reviewer", command,
                         "--review-below", "100"},
                        {}, outside.path())
        .status;
  };
  EXPECT_EQ(batch("KEY=secret cat $TRACEVIC_FIX"), 1);
  file(fix.hex(), answer(caller.hex()));
  EXPECT_EQ(batch("KEY=secret cat $TRACEVIC_FIX"), 0);
  const std::string out = read_file(outside.path() / "out");
  EXPECT_EQ(Json::parse(out)["selected"][0], caller.hex());
  EXPECT_THAT(out, Not(HasSubstr("secret")));
  EXPECT_EQ(batch("another reviewer"), 1);
  EXPECT_EQ(read_file(outside.path() / "out"), out);
}

}  // namespace
}  // namespace tracevic
