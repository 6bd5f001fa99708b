#pragma once

// Paths as git trees spell them: relative to the top, with '/' between names.

#include <string>
#include <string_view>

namespace tracevic::git {

inline std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// Empty for a file at the top.
inline std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : path.substr(0, slash);
}

/// With its dot; empty if the name has none.
inline std::string_view extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot);
}

inline std::string_view stem_of(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.substr(0, name.rfind('.'));
}

inline std::string join_path(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() ? "" : "/").append(name);
}

/// How likely two paths are to hold related code, judged by their names alone; larger is closer.
double path_affinity(std::string_view a, std::string_view b);

}  // namespace tracevic::git
