// Delimited text as spreadsheets save it (RFC 4180, with any separator and any line ends).
#pragma once

#include <string>
#include <vector>

namespace glyphsift {

struct CellRow {
  std::size_t line = 0;            ///< Counted from 1.
  std::vector<std::string> cells;  ///< Trimmed, and without the empty ones at the end.

  /// Empty past the last cell.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

struct Cells {
  char separator = ',';
  std::vector<CellRow> rows;  ///< Without the empty ones.
};

/// UTF-8 without its byte-order mark. Text that a mark shows to be UTF-16 is converted.
std::string plain_text(std::string_view file);

/// Takes the separator that gives the most rows of one width. Errors do not yet name the file.
Cells read_cells(std::string_view file);

/// One line, quoted as needed, in which no cell is a spreadsheet's formula.
std::string write_cells(const std::vector<std::string>& cells, char separator);

}  // namespace glyphsift
