#pragma once

#include <gmock/gmock.h>

#include "rank/find.h"
#include "support/scripted_repository.h"

namespace tracevic {

inline const std::string kHelpers = R"(#include <stdlib.h>
#include <string.h>
#include "packet.h"

static int checksum(const unsigned char *bytes, size_t count)
{
	int sum = 0;

	while (count--)
		sum += *bytes++;
	return sum & 0xff;
}

void session_close(struct session *session)
{
	flush_queue(session->queue);
	free(session->name);
	session->state = STATE_CLOSED;
}
)";

inline const std::string kReader = R"(
int read_packet(struct session *session, const unsigned char *input, size_t available)
{
	size_t length = input[0] << 8 | input[1];
	char *payload;

	if (session->state != STATE_OPEN)
		return -EBADF;
	if (length > available - HEADER_SIZE)
		return -EINVAL;
	payload = malloc(length + 1);
	if (!payload)
		return -ENOMEM;
	memcpy(payload, input + HEADER_SIZE, length);
	payload[length] = 0;
	session->received += length;
	return enqueue(session->queue, payload, checksum(input, length));
}
)";

/// A small C project whose files the tests edit, commit by commit. Messages say little, so the code must tell.
class HistoryFixture : public testing::Test {
 protected:
  git::ObjectId write(const Files& changed, const std::string& message = "Update the code") {
    for (const auto& [name, text] : changed) files[name] = text.value_or("");
    return script.commit(message, changed);
  }
  git::ObjectId edit(const std::string& from, const std::string& to, const std::string& message = "Update the code") {
    return write({{path, replaced(files.at(path), from, to)}}, message);
  }
  /// Replaces every occurrence.
  git::ObjectId rename(const std::string& from, const std::string& to) {
    std::string text = files.at(path);
    while (text.find(from) != std::string::npos) text = replaced(text, from, to);
    return write({{path, text}});
  }
  git::ObjectId start() {
    return write({{path, kHelpers + kReader}, {"README", "A reader of packets.\n"}}, "Add the packet reader");
  }
  /// A change to the same file that has nothing to do with the flaw.
  git::ObjectId bystander() {
    return edit("\tflush_queue(", "\tlog_step(" + std::to_string(++bystanders_) + ");\n\tflush_queue(");
  }

  rank::Ranking find(const std::vector<git::ObjectId>& fix, model::Kind kind = model::Kind::kVulnerability) const {
    static const model::Model model = rank::load_model();
    history::Session session;
    return rank::find_inducing(session, *session.open(script.path()), model,
                               change::fix_of(*session.open(script.path()), fix), {.kind = kind, .top = 0});
  }
  void expect_cause(const git::ObjectId& fix, const git::ObjectId& inducing) const {
    for (const model::Kind kind : {model::Kind::kVulnerability, model::Kind::kBug}) {
      const rank::Ranking ranking = find({fix}, kind);
      std::string listing = kind == model::Kind::kBug ? "as a bug:" : "as a vulnerability:";
      for (const rank::RankedCommit& ranked : ranking.commits)
        listing += " " + ranked.commit->id.short_hex() + " " + std::to_string(*ranked.probability);
      ASSERT_FALSE(ranking.selected.empty()) << listing;
      EXPECT_EQ(ranking.selected.front(), inducing) << listing;
    }
  }

  ScriptedRepository script;
  std::map<std::string, std::string> files;
  std::string path = "src/packet.c";

 private:
  int bystanders_ = 0;
};

}  // namespace tracevic
