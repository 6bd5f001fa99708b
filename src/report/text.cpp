#include "report/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/json.h"

namespace tracevic {
namespace {

constexpr size_t kSubjectWidth = 72;

/// The length of the character at the start of `text` if it must not be shown, or 0.
size_t unsafe_length(std::string_view text) {
  const auto byte = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < ' ' || byte(0) == 0x7f) return 1;
  if (byte(0) == 0xc2 && byte(1) < 0xa0) return 2;                                   // U+0080 to U+009F
  if (text.starts_with("\xe2\x80") && byte(2) >= 0xa8 && byte(2) <= 0xae) return 3;  // U+2028 to U+202E
  if (text.starts_with("\xe2\x81") && byte(2) >= 0xa6 && byte(2) <= 0xa9) return 3;  // U+2066 to U+2069
  return 0;
}

}  // namespace

std::string v1::printable(std::string_view bytes, size_t width) {
  const std::string valid = report::Json::parse(report::to_line(report::Json(bytes))).get<std::string>();
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t unsafe = unsafe_length(rest);
    const bool is_space = rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r';
    shown += unsafe == 0 ? rest.substr(0, 1) : is_space ? " " : "\xef\xbf\xbd";
    rest.remove_prefix(std::max<size_t>(unsafe, 1));
  }
  size_t characters = 0;
  size_t last = 0;
  for (size_t at = 0; at < shown.size(); ++at) {
    if ((static_cast<unsigned char>(shown[at]) & 0xc0U) == 0x80) continue;
    if (++characters == width) last = at;
    if (characters > width) return shown.substr(0, last) + "…";
  }
  return shown;
}

namespace report {

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string to_document(const Json& value) {
  return value.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string commit_line(const Commit& commit, const Style& style) {
  return fmt::format("{}  {}  {}", style.yellow(short_id(commit.id)), commit.date.substr(0, 10),
                     printable(commit.subject, kSubjectWidth));
}

std::string percent(double probability) {
  return probability < 0.005    ? "<1%"
         : probability >= 0.995 ? ">99%"
                                : fmt::format("{:.0f}%", std::round(100 * probability));
}

std::string notes_to_text(const std::vector<std::string>& notes, const Style& style) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += fmt::format("{} {}\n", style.yellow("Note:"), printable(note));
  return text;
}

}  // namespace report
}  // namespace tracevic
