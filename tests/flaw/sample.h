#pragma once

#include <gmock/gmock.h>

#include <regex>

#include "flaw/flaw.h"
#include "history/session.h"
#include "support/scripted_repository.h"

namespace tracevic::flaw {

inline void PrintTo(State state, std::ostream* out) {
  *out << kStateNames[static_cast<size_t>(state)];
}

const std::string kPacket = R"(#include "packet.h"

static size_t length_of(const unsigned char *packet)
{
    return packet[2] << 8 | packet[3];
}

int read_packet(struct session *session, const unsigned char *packet)
{
    char name[NAME_SIZE];
    size_t length = length_of(packet);

    if (session->state != STATE_OPEN)
        return report(session, ERROR_CLOSED);
    count_packet(session->stats, packet[0]);
    memcpy(name, packet + HEADER_SIZE, length);
    session->peer = find_peer(session->table, name);
    session->received += 1;
    return session->peer == NULL ? ERROR_UNKNOWN : 0;
}

void close_session(struct session *session)
{
    flush_queue(session->queue);
    session->state = STATE_CLOSED;
}
)";
const std::string kCopy = "    memcpy(name, ";
const std::string kCheck = "    if (length > NAME_SIZE)\n        return report(session, ERROR_TOO_LONG);\n";
const std::string kFixedPacket = replaced(kPacket, kCopy, kCheck + kCopy);

inline std::string everywhere(const std::string& text, const char* pattern, const char* to) {
  return std::regex_replace(text, std::regex(pattern), to);
}

/// The function of `file` that has the flaw.
inline std::string reader_in(const std::string& file) {
  const size_t begin = file.find("int read_packet");
  return file.substr(begin, file.find("void close_session") - begin);
}

/// Commits a fix, and reads its flaw.
class Sample : public testing::Test {
 protected:
  const Flaw& fix(const Files& files) {
    const git::ObjectId commit = repo.commit("Fix", files);
    const std::shared_ptr<history::History> history = session.open(repo.path());
    return flaw = read_flaw(*history, session.parses(), change::fix_of(*history, {&commit, 1}));
  }
  const Flaw& fix(const std::string& before, const std::string& after) {
    repo.commit("Write", {{path, before}});
    return fix({{path, after}});
  }

  /// The worst state of any site.
  State state(const std::string& text) const {
    State worst = State::kAbsent;
    for (const Site& site : flaw.sites)
      worst = std::max(worst, state_of(site, Text(std::make_shared<const std::string>(text), path)).state);
    return worst;
  }

  ScriptedRepository repo;
  history::Session session;
  std::string path = "src/packet.c";
  Flaw flaw;
};

}  // namespace tracevic::flaw
