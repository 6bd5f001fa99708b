#include "report/figures.h"

#include <fmt/core.h>

#include <algorithm>

namespace tracevic::report {
namespace {

double rounded(double value) {
  return std::stod(fmt::format("{:.3f}", value));
}

Json to_json(const std::vector<Figure>& figures) {
  Json values;
  Json intervals;
  for (const Figure& figure : figures) {
    const Json::json_pointer place("/" + figure.name);
    values[place] = figure.is_count ? Json(static_cast<int64_t>(figure.value)) : Json(rounded(figure.value));
    if (figure.interval) intervals[place] = {rounded(figure.interval->front()), rounded(figure.interval->back())};
  }
  if (!intervals.is_null()) values["intervals"] = intervals;
  return values;
}

std::string cell(const Column& column, const std::string& name) {
  const auto figure = std::ranges::find(column.figures, name, &Figure::name);
  if (figure == column.figures.end()) return "-";
  std::string value = fmt::format("{:.{}f}", figure->value, figure->is_count ? 0 : 3);
  if (!figure->interval) return value;
  return fmt::format("{} ({:.2f}-{:.2f})", value, figure->interval->front(), figure->interval->back());
}

std::string table(const std::string& title, const std::vector<Column>& columns, const Style& style) {
  std::vector<std::vector<std::string>> rows{{printable(title)}};
  for (const Column& column : columns) {
    rows.front().push_back(printable(column.name));
    for (const Figure& figure : column.figures) {
      if (std::any_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return row[0] == figure.name; })) continue;
      rows.push_back({figure.name});
      for (const Column& other : columns) rows.back().push_back(cell(other, figure.name));
    }
  }
  std::vector<size_t> widths(columns.size() + 1);
  for (const auto& row : rows) {
    for (size_t i = 0; i < columns.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}", row[i], widths[i]);
    text += (text.empty() ? style.bold(line) : line) + '\n';
  }
  return text;
}

}  // namespace

Json to_json(const Comparisons& comparisons) {
  Json all;
  for (const auto& [repo, columns] : comparisons) {
    for (const Column& column : columns) {
      Json& own = columns.size() > 1 ? all[column.name] : all;
      (repo.empty() ? own : own[repo]) = to_json(column.figures);
    }
  }
  return all;
}

std::string to_text(const Comparisons& comparisons, const Style& style) {
  std::string text;
  for (const auto& [repo, columns] : comparisons) text += (text.empty() ? "" : "\n") + table(repo, columns, style);
  return text;
}

}  // namespace tracevic::report
