// Choosing the fonts of a folder by fold, for the commands that train and test generators.
#pragma once

#include <string_view>
#include <vector>

#include "apps/command.hpp"
#include "data/source.hpp"

namespace glyphsift {

enum class FoldSide { inside, outside };

/// The fonts of the folder that is the command's operand. If `option` names a fold of its
/// folds.csv, only those on one side of that fold.
std::vector<Source> fonts_by_fold(const Arguments& arguments, std::string_view option,
                                  FoldSide side);

}  // namespace glyphsift
