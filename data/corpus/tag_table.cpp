#include "data/tag_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "data/corpus/cells.hpp"
#include "data/file_kind.hpp"
#include "data/names.hpp"

namespace glyphsift {
namespace {

using Layout = TableForm::Layout;
using Rows = std::span<const CellRow>;

constexpr std::size_t absent = static_cast<std::size_t>(-1);
constexpr std::size_t most_title_rows = 10;

bool is_one_of(std::string_view word, std::string_view words) {
  return !word.empty() && words.find(concat(' ', word, ' ')) != words.npos;
}

std::optional<double> number_in(std::string_view cell) {
  if (cell.ends_with('%')) cell = trim(cell.substr(0, cell.size() - 1));
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  return parse_number(text);
}

/// What people put in a cell to say yes or no.
std::optional<bool> mark_in(std::string_view cell) {
  const std::string word = lower_case(cell);
  if (is_one_of(word, " x y yes true ✓ ✔ ")) return true;
  if (word.empty() || is_one_of(word, " n no false - ")) return false;
  return std::nullopt;
}

bool is_weight(std::string_view cell) { return number_in(cell) || mark_in(cell); }

struct Columns {
  std::size_t font = absent, tag = absent, weight = absent, axes = absent;
  std::string tag_heading;
};

Columns columns_named_by(const CellRow& row) {
  Columns columns;
  for (std::size_t i = row.cells.size(); i-- > 0;) {
    const std::string word = folded(row[i]);
    if (is_one_of(
            word,
            " font fonts family name file typeface fontname familyname fontfamily filename ")) {
      columns.font = i;
    }
    if (is_one_of(word,
                  " tag tags grouptag label labels keyword keywords impression impressions ")) {
      columns.tag = i;
      columns.tag_heading = word;
    }
    if (is_one_of(word, " weight score value strength rating ")) columns.weight = i;
    if (is_one_of(word, " axes axis location ")) columns.axes = i;
  }
  return columns;
}

/// Drops comments, and columns at the left that are empty throughout.
void trim_table(std::vector<CellRow>& rows) {
  std::erase_if(rows, [](const CellRow& row) { return row[0].starts_with("# "); });
  std::size_t blank = absent;
  for (const CellRow& row : rows) {
    std::size_t first = 0;
    while (row[first].empty()) ++first;
    if (first + 1 < row.cells.size()) blank = std::min(blank, first);
  }
  if (blank == absent) throw Error("has no row with both a font and a tag");
  for (CellRow& row : rows) {
    row.cells.erase(row.cells.begin(), row.cells.begin() + std::min(blank, row.cells.size() - 1));
  }
}

class Reader {
 public:
  TagTable read(Cells cells) {
    table_.form.separator = cells.separator;
    trim_table(cells.rows);
    Rows rows = cells.rows;
    for (std::size_t i = 0; i < std::min(rows.size(), most_title_rows); ++i) {
      const Columns columns = columns_named_by(rows[i]);
      if (columns.font == absent || columns.tag == absent) continue;
      read_rows(rows.subspan(i + 1), columns, rows[i].cells.size());
      return finish();
    }
    while (rows.front().cells.size() < 2) rows = rows.subspan(1);  // A title.
    if (!read_wide(rows)) read_by_position(rows);
    return finish();
  }

 private:
  /// The header is the last row near the top with words where the others have weights.
  bool read_wide(Rows rows) {
    const auto has_words = [](const CellRow& row) {
      return !std::all_of(row.cells.begin() + 1, row.cells.end(), is_weight);
    };
    const std::size_t worded = std::count_if(rows.begin(), rows.end(), has_words);
    if (worded == 0 || 2 * worded > rows.size()) return false;
    std::size_t top = 0;
    const auto is_heading = [](const CellRow& row) {
      return 2 * std::count_if(row.cells.begin() + 1, row.cells.end(), is_weight) + 1 <
             std::ssize(row.cells);
    };
    while (top + 1 < rows.size() && is_heading(rows[top + 1])) ++top;
    if (!is_heading(rows[top])) return false;
    const CellRow& header = rows[top];
    table_.form.layout = Layout::wide;
    for (const CellRow& row : rows.subspan(top + 1)) {
      if (row.cells == header.cells) continue;
      for (std::size_t i = 1; i < row.cells.size(); ++i) {
        if (row[i].empty()) continue;
        if (header[i].empty())
          throw Error("line ", row.line, ": column ", i + 1, " has no heading");
        add(row, row[0], header[i], weight_in(row, row[i]));
      }
    }
    return true;
  }

  void read_by_position(Rows rows) {
    const auto mostly_numbers = [&rows](std::size_t column) {
      const auto is_number = [column](const CellRow& row) { return number_in(row[column]); };
      return 2 * std::count_if(rows.begin(), rows.end(), is_number) >= std::ssize(rows);
    };
    if (mostly_numbers(1)) {
      throw Error(
          "line ", rows.front().line, ": the columns are unclear; head them font, tag and weight, ",
          "or put the fonts first and after them only columns of weights, each headed by its tag");
    }
    Columns columns{0, 1};
    if (mostly_numbers(2)) {
      columns.weight = 2;
    } else if (mostly_numbers(3)) {
      columns = {0, 2, 3, 1};
    }
    if (columns.weight == absent) return read_rows(rows, columns, absent);
    // A title, or a header in words of its own.
    const auto is_data = [&](const CellRow& row) {
      const auto shares_a_name = [&](const CellRow& other) {
        return other[0] == row[0] || other[columns.tag] == row[columns.tag];
      };
      return row[columns.weight].find_first_of("0123456789") != std::string_view::npos ||
             row[columns.tag].starts_with('/') ||
             (row.cells.size() > 1 && std::any_of(rows.begin() + 1, rows.end(), shares_a_name));
    };
    for (std::size_t i = 0; i < most_title_rows && !is_data(rows.front()); ++i)
      rows = rows.subspan(1);
    read_rows(rows, columns, columns.weight + 1);
  }

  /// Cells beyond `width` are further tags, or in a table with weights a fault.
  void read_rows(Rows rows, const Columns& columns, std::size_t width) {
    TableForm& form = table_.form;
    form.has_weights = columns.weight != absent;
    form.has_axes = columns.axes != absent;
    const std::string_view between = form.has_weights ? "" : list_separator(rows, columns);
    for (const CellRow& row : rows) {
      if (row.cells.size() == 1 || columns_named_by(row).tag == columns.tag) continue;
      if (form.has_weights) {
        if (row.cells.size() > width) {
          throw Error("line ", row.line, ": has ", row.cells.size(), " cells, not ", width,
                      "; put quotes around a name or number that contains '", form.separator, "'");
        }
        if (row[columns.weight].empty() || row[columns.tag].empty()) {
          throw Error("line ", row.line, ": the tag or its weight is missing");
        }
        add(row, row[columns.font], row[columns.tag], weight_in(row, row[columns.weight]));
        table_.rows.back().axes = row[columns.axes];
        continue;
      }
      add_list(row, row[columns.font], row[columns.tag], between);
      for (std::size_t i = width == absent ? 2 : width; i < row.cells.size(); ++i) {
        form.layout = Layout::list;
        form.list_separator = ',';
        add_list(row, row[columns.font], row[i], "");
      }
    }
  }

  /// What separates the tags in one cell; empty if a cell is one tag, which may then have spaces.
  std::string_view list_separator(Rows rows, const Columns& columns) {
    std::map<std::string, std::set<std::string_view>> cells;
    for (const CellRow& row : rows) cells[folded(row[columns.font])].insert(row[columns.tag]);
    const auto is_repeated = [](const auto& font) { return font.second.size() > 1; };
    const std::size_t repeated = std::count_if(cells.begin(), cells.end(), is_repeated);
    if (columns.tag_heading == "tag" && repeated > 0) return "";
    const bool says_list = columns.tag_heading.ends_with('s');
    if (!says_list && 4 * repeated >= cells.size()) return "";
    const bool spills = std::any_of(rows.begin(), rows.end(), [&](const CellRow& row) {
      return columns.tag_heading.empty() && row.cells.size() > 2;
    });
    for (const std::string_view between : {";", "|", ",", " /", " "}) {
      const auto found = std::find_if(rows.begin(), rows.end(), [&](const CellRow& row) {
        const std::string_view cell = row[columns.tag];
        return cell.find(between) != cell.npos && !(between == " " && cell.starts_with('/'));
      });
      if (found == rows.end() || spills) continue;
      if (!says_list && (repeated > 0 || columns.tag_heading == "tag")) {
        throw Error("line ", found->line, ": '", (*found)[columns.tag], "' may be one tag or ",
                    "several; head the column 'tags' for lists, or else add a column of weights");
      }
      table_.form.layout = Layout::list;
      table_.form.list_separator = between.front();
      return between;
    }
    return "";
  }

  void add_list(const CellRow& row, std::string_view font, std::string_view tags,
                std::string_view between) {
    while (!tags.empty()) {
      const std::size_t end = between.empty() ? tags.npos : tags.find(between);
      const std::string_view tag = trim(tags.substr(0, end));
      if (!tag.empty()) add(row, font, tag, marked);
      tags = end == tags.npos ? "" : tags.substr(end + 1);
    }
  }

  float weight_in(const CellRow& row, std::string_view cell) {
    if (const std::optional<bool> mark = mark_in(cell)) return *mark ? marked : 0;
    const std::optional<double> number = number_in(cell);
    if (!number || *number < 0 || *number > 100) {
      throw Error("line ", row.line, ": '", cell, "' is not a weight from 0 to 100");
    }
    table_.form.decimal_comma |= cell.find(',') != cell.npos;
    largest_ = std::max(largest_, cell.ends_with('%') ? 100 : *number);
    return static_cast<float>(*number);
  }

  void add(const CellRow& row, std::string_view font, std::string_view tag, float weight) {
    if (font.empty()) throw Error("line ", row.line, ": the font's name is missing");
    if (std::max(font.size(), tag.size()) > 1024) {
      throw Error("line ", row.line, ": a name is longer than 1024 bytes");
    }
    table_.rows.push_back({std::string(font), std::string(tag), weight});
  }

  TagTable finish() {
    if (table_.rows.empty()) throw Error("has no row with both a font and a tag");
    if (largest_ > 1 && largest_ <= 10) {
      throw Error("its largest weight is ", largest_, ", so the scale is unclear; write weights ",
                  "from 0 to 100, or from 0 to 1");
    }
    if (largest_ > 0 && largest_ <= 1) table_.form.full_weight = 1;
    for (TagRow& row : table_.rows) {
      row.weight = row.weight == marked ? 100 : row.weight * (100 / table_.form.full_weight);
    }
    return std::move(table_);
  }

  static constexpr float marked = -1;  ///< Full weight, on a scale that is not yet known.
  TagTable table_;
  double largest_ = 0;
};

std::string weight_text(float weight, const TableForm& form) {
  const double tenths = std::round(weight * 10.0);
  std::string text = to_text(tenths * form.full_weight / 1000);
  if (form.decimal_comma) std::replace(text.begin(), text.end(), '.', ',');
  return text;
}

std::string format_long(std::span<const TagRow> rows, const TableForm& form) {
  std::string text;
  for (const TagRow& row : rows) {
    if (!form.has_weights && row.weight < holding_weight) continue;
    std::vector<std::string> cells{row.font, row.tag};
    if (form.has_axes) cells.insert(cells.begin() + 1, row.axes);
    if (form.has_weights) cells.push_back(weight_text(row.weight, form));
    text += write_cells(cells, form.separator);
  }
  return text;
}

}  // namespace

TagTable parse_tag_table(std::string_view text, const std::string& name) {
  return naming_errors(name, [&] { return Reader().read(read_cells(text)); });
}

std::string format_tag_table(std::span<const TagRow> rows, const TableForm& form) {
  if (form.layout == Layout::long_rows) return format_long(rows, form);
  std::map<std::string, std::map<std::string, float>> fonts;
  std::set<std::string> tags;
  for (const TagRow& row : rows) {
    fonts[row.font][row.tag] = row.weight;
    tags.insert(row.tag);
  }
  std::vector<std::string> header{"font"};
  header.insert(header.end(), tags.begin(), tags.end());
  const bool wide = form.layout == Layout::wide;
  std::string text = wide ? write_cells(header, form.separator) : "";
  for (const auto& [font, weights] : fonts) {
    std::vector<std::string> cells;
    for (const std::string& tag : tags) {
      const auto found = weights.find(tag);
      if (wide) cells.push_back(found != weights.end() ? weight_text(found->second, form) : "");
      if (!wide && found != weights.end() && found->second >= holding_weight) cells.push_back(tag);
    }
    if (cells.empty()) continue;
    if (!wide) cells = {join(cells, {&form.list_separator, 1})};
    cells.insert(cells.begin(), font);
    text += write_cells(cells, form.separator);
  }
  return text;
}

}  // namespace glyphsift
