#include "report/printable.h"

#include "report/json.h"

namespace tracevic::report {
namespace {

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

std::string printable(std::string_view bytes) {
  const std::string valid = Json::parse(to_line(Json(bytes))).get<std::string>();
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t unsafe = unsafe_length(rest);
    const bool is_space = rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r';
    shown += unsafe == 0 ? rest.substr(0, 1) : is_space ? " " : "\xef\xbf\xbd";
    rest.remove_prefix(std::max<size_t>(unsafe, 1));
  }
  return shown;
}

std::string printable(std::string_view bytes, size_t width) {
  std::string shown = printable(bytes);
  size_t characters = 0;
  size_t last = 0;
  for (size_t at = 0; at < shown.size(); ++at) {
    if ((static_cast<unsigned char>(shown[at]) & 0xc0U) == 0x80) continue;
    if (++characters == width) last = at;
    if (characters > width) return shown.substr(0, last) + "…";
  }
  return shown;
}

}  // namespace tracevic::report
