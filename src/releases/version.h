#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tracevic::releases {

/// Whose rules order versions. They differ only in what follows the numbers. kPlain reads "1.2-1" and "1.2a" as later
/// than 1.2, as most C projects mean them; to SemVer the first is earlier, and to PEP 440 the second.
enum class Scheme { kPlain, kSemver, kPython, kMaven };

/// A tag's name, read as a prefix and a version. "OpenSSL_1_0_1f" has the prefix "openssl" and the version "1.0.1f".
/// The prefix plays no part in the order: 1.2.M1 < 1.2-rc1 < 1.2 = 1.2.0.Final < 1.2a < 1.2.1 < 1.10.
class Version {
 public:
  explicit Version(std::string_view tag, Scheme scheme = Scheme::kPlain);

  std::strong_ordering operator<=>(const Version& other) const { return order_ <=> other.order_; }
  bool operator==(const Version& other) const { return order_ == other.order_; }

  /// The version as a record names it; empty if the tag has none.
  const std::string& text() const { return text_; }
  /// The letters and digits before the version, in lower case, without words such as "v" and "release".
  const std::string& prefix() const { return prefix_; }
  /// Whether the prefix is written as a module's, as in "api/v1.4" and "pkg@1.4".
  bool names_module() const { return names_module_; }
  /// False if there is no version, or words follow it that no scheme knows, as in "3.0.x" and "1.0-before-reformat".
  bool is_release() const { return is_release_; }
  /// Whether SemVer accepts the text, and would put it in the same place.
  bool is_semver() const { return is_semver_; }
  uint64_t first_number() const { return numbers_.empty() ? 0 : numbers_.front(); }
  /// Whether the two differ only from their last number on, as 1.2.3 and 1.2.4-rc1 do.
  bool is_sibling_of(const Version& other) const;

  /// `name` as `prefix()` would give it.
  static std::string as_prefix(std::string_view name);

 private:
  /// A number or a word of the version. A final release ends with the rank 0, and what comes before it has less.
  struct Step {
    int rank = 0;
    uint64_t number = 0;
    std::string word{};

    auto operator<=>(const Step&) const = default;
  };

  std::vector<Step> read_suffix(std::string_view suffix, Scheme scheme);

  std::string text_, prefix_;
  std::vector<uint64_t> numbers_;
  std::vector<Step> order_;
  bool names_module_ = false, is_release_ = false, is_semver_ = false;
};

}  // namespace tracevic::releases
