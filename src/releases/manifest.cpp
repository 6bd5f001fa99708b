#include "releases/manifest.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "git/path.h"
#include "lang/language.h"

namespace tracevic::releases {
namespace {

using Family = lang::Language::Family;
constexpr size_t kNone = std::string_view::npos;

/// A package's name and version. The name is empty if there is none, or if the package is not for publishing.
using Naming = std::pair<std::string, std::string>;

/// The text of the string that `value` starts with; empty if it starts with anything else.
std::string string_in(std::string_view value) {
  if (value.find_first_of("\"'") != 0) return "";
  const char quote = value.front();
  value.remove_prefix(1);
  return std::string(take_until(value, quote));
}

/// What follows "KEY =" at the start of a line, in a section of a TOML or INI file. An empty `section` is any.
std::string_view value_of(std::string_view text, std::string_view section, std::string_view key) {
  std::string_view current;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (line.starts_with('[')) current = trim(line.substr(1, line.find(']') - 1));
    if ((section.empty() || current == section) && trim(take_until(line, '=')) == key) return trim(line);
  }
  return "";
}

Naming read_json(std::string_view text) {
  const nlohmann::json object = nlohmann::json::parse(text, nullptr, false);
  const auto member = [&](const char* name) {
    return object.contains(name) && object[name].is_string() ? object[name].get<std::string>() : "";
  };
  return {object.contains("private") && object["private"] == true ? "" : member("name"), member("version")};
}

Naming read_cargo(std::string_view text) {
  if (value_of(text, "package", "publish").starts_with("false")) return {};
  return {string_in(value_of(text, "package", "name")), string_in(value_of(text, "package", "version"))};
}

Naming read_go(std::string_view text) {
  for (std::string_view line : split(text, '\n')) {
    if (!line.starts_with("module ")) continue;
    line = trim(line.substr(line.find(' '), line.find("//") - line.find(' ')));
    return {line.starts_with('"') ? string_in(line) : std::string(line), ""};
  }
  return {};
}

Naming read_pyproject(std::string_view text) {
  const std::string_view section = value_of(text, "project", "name").empty() ? "tool.poetry" : "project";
  return {string_in(value_of(text, section, "name")), string_in(value_of(text, section, "version"))};
}

Naming read_setup_cfg(std::string_view text) {
  return {std::string(value_of(text, "metadata", "name")), ""};
}

Naming read_setup_py(std::string_view text) {
  const size_t call = text.rfind("setup(");
  return {call == kNone ? "" : string_in(value_of(text.substr(call + 6), "", "name")), ""};
}

Naming read_gemspec(std::string_view text) {
  const size_t member = text.find(".name ");
  return {member == kNone ? "" : string_in(value_of(text.substr(member + 1), "", "name")), ""};
}

Naming read_pom(std::string_view text) {
  std::map<std::string, std::string> values;  // By the element's path.
  std::string path;
  for (take_until(text, '<'); !text.empty();) {
    const size_t end = text.find(text.starts_with("!--") ? "-->" : ">");
    const std::string_view tag = text.substr(0, end);
    text.remove_prefix(std::min(end, text.size()));
    take_until(text, '>');
    const std::string_view content = trim(take_until(text, '<'));
    if (tag.starts_with('/')) {
      path.erase(std::min(path.rfind('/'), path.size()));
    } else if (tag.find_first_of("!?") != 0 && !tag.ends_with('/')) {
      path.append("/").append(tag.substr(0, tag.find_first_of(" \t\r\n")));
      if (std::ranges::count(path, '/') <= 3) values.emplace(path, content);
    }
  }
  const std::string group =
      values[values.contains("/project/groupId") ? "/project/groupId" : "/project/parent/groupId"];
  const std::string artifact = values["/project/artifactId"];
  return {group.empty() || artifact.empty() ? "" : group + ':' + artifact, values["/project/version"]};
}

struct Format {
  std::string_view file;  // Or how its name ends, if this starts with a dot.
  std::string_view ecosystem;
  Family family;
  Naming (*read)(std::string_view text);
};
constexpr std::array<Format, 9> kFormats{{{"composer.json", "Packagist", Family::kUnknown, read_json},
                                          {".gemspec", "RubyGems", Family::kUnknown, read_gemspec},
                                          {"pom.xml", "Maven", Family::kJava, read_pom},
                                          {"go.mod", "Go", Family::kGo, read_go},
                                          {"Cargo.toml", "crates.io", Family::kRust, read_cargo},
                                          {"pyproject.toml", "PyPI", Family::kPython, read_pyproject},
                                          {"setup.cfg", "PyPI", Family::kPython, read_setup_cfg},
                                          {"setup.py", "PyPI", Family::kPython, read_setup_py},
                                          {"package.json", "npm", Family::kJavaScript, read_json}}};

}  // namespace

std::optional<Manifest> read_manifest(git::Repository& repository, const git::ObjectId& commit, std::string_view folder,
                                      std::string_view file) {
  // Many a C library has a package.json or a setup.py for its tools or bindings, which is not the package of its code.
  const lang::Language& language = lang::language_for(file);
  const std::shared_ptr<const git::Tree> tree = repository.folder(commit, folder);
  for (const Format& format : kFormats) {
    if (!tree || (language.is_known() && language.family != format.family)) continue;
    const auto entry = std::ranges::find_if(tree->entries, [&](const git::TreeEntry& one) {
      return !one.is_folder && (one.name == format.file || git::extension_of(one.name) == format.file);
    });
    const git::BlobPtr text = entry == tree->entries.end() ? nullptr : repository.blob(entry->id);
    auto [name, version] = text ? format.read(*text) : Naming();
    // A name with a variable in it is known only to the build.
    if (name.empty() || name.find_first_of("${% ") != kNone) continue;
    if (version.find_first_of("0123456789") != 0) version.clear();
    return Manifest{{std::string(format.ecosystem), std::move(name)}, std::string(folder), std::move(version)};
  }
  return std::nullopt;
}

std::optional<Package> parse_package(std::string_view text) {
  constexpr std::array<std::string_view, 18> kEcosystems{
      "Bioconductor", "ConanCenter", "CRAN",  "crates.io", "GitHub Actions", "Go",  "Hackage", "Hex",      "Julia",
      "Maven",        "npm",         "NuGet", "opam",      "Packagist",      "Pub", "PyPI",    "RubyGems", "SwiftURL"};
  const auto* ecosystem = std::ranges::find(kEcosystems, to_lower(take_until(text, ':')), to_lower);
  if (ecosystem == kEcosystems.end() || text.empty()) return std::nullopt;
  return Package{std::string(*ecosystem), std::string(text)};
}

Scheme scheme_of(const Package& package) {
  if (package.ecosystem == "PyPI") return Scheme::kPython;
  if (package.ecosystem == "Maven") return Scheme::kMaven;
  constexpr std::array<std::string_view, 7> kSemantic{"crates.io", "Go", "Hex", "Julia", "npm", "Pub", "SwiftURL"};
  return std::ranges::count(kSemantic, package.ecosystem) > 0 ? Scheme::kSemver : Scheme::kPlain;
}

}  // namespace tracevic::releases
