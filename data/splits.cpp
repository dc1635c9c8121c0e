#include "data/splits.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "data/disjoint_sets.hpp"
#include "data/image.hpp"
#include "data/names.hpp"

namespace glyphsift {
namespace {

/// Letters that leave a designer much freedom.
constexpr std::u32string_view telling_letters = U"RGMSaget";
constexpr int side = 16;
static_assert(telling_letters.size() * side * side == signature_size);

/// Two fonts are near-identical if their thumbnails differ by at most this share of their ink.
constexpr double tolerance = 0.125;

constexpr std::size_t block = 64;  ///< Bytes compared before a pair may be given up.

bool look_alike(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b, int allowed) {
  int difference = 0;
  for (std::size_t start = 0; start < signature_size && difference <= allowed; start += block) {
    for (std::size_t i = 0; i < block; ++i) difference += std::abs(a[start + i] - b[start + i]);
  }
  return difference <= allowed;
}

/// "Roboto", "Roboto Slab" and "Roboto-Mono" are one family. A first word that opens more than a
/// fifth of a corpus, as in "font 1" and "font 2", says nothing.
void join_families(std::span<const std::string> families, DisjointSets& sets) {
  std::map<std::string, std::vector<std::size_t>> by_name;
  std::map<std::string, std::vector<std::size_t>> by_first_word;
  for (std::size_t font = 0; font < families.size(); ++font) {
    const std::vector<std::string> words = split(families[font], " -_");
    if (words.empty()) continue;
    by_name[folded(families[font])].push_back(font);
    by_first_word[folded(words.front())].push_back(font);
  }
  std::erase_if(by_first_word, [&](const auto& word) {
    return word.second.size() > std::max<std::size_t>(families.size() / 5, 2);
  });
  for (const auto* index : {&by_name, &by_first_word}) {
    for (const auto& [name, fonts] : *index) {
      for (const std::size_t font : fonts) sets.join(fonts.front(), font);
    }
  }
}

}  // namespace

std::vector<std::uint8_t> signature_of(const Specimen& specimen) {
  std::vector<std::uint8_t> signature;
  for (std::size_t i = 0; i < telling_letters.size(); ++i) {
    const std::vector<Letter>& letters = specimen.letters;
    const auto found = std::find_if(letters.begin(), letters.end(), [i](const Letter& letter) {
      return letter.character == telling_letters[i];
    });
    const Image& pixels = (found != letters.end() ? *found : letters[i % letters.size()]).pixels;
    const Box ink = ink_bounds(pixels, 224);
    const Image thumbnail = resize(ink.empty() ? pixels : crop(pixels, ink), side, side);
    for (const std::uint8_t pixel : thumbnail.values()) signature.push_back(255 - pixel);
  }
  return signature;
}

std::vector<std::size_t> find_groups(std::span<const std::string> families,
                                     MatrixView<std::uint8_t> signatures) {
  const std::size_t count = families.size();
  require(signatures.rows() == count && (count == 0 || signatures.columns() == signature_size),
          "every font needs a signature");
  // Fonts that look alike have about as much ink, so each meets only its neighbours in that order.
  std::vector<std::pair<int, std::size_t>> by_ink;
  by_ink.reserve(count);
  for (std::size_t font = 0; font < count; ++font) {
    const std::span<const std::uint8_t> row = signatures.row(font);
    by_ink.emplace_back(std::accumulate(row.begin(), row.end(), 0), font);
  }
  std::sort(by_ink.begin(), by_ink.end());
  std::vector<std::vector<std::size_t>> twins(count);
  parallel_for(count, [&](std::size_t i) {
    const auto [ink, font] = by_ink[i];
    const int allowed = tolerance * std::min<int>(ink, 255 * signature_size - ink);
    for (std::size_t j = i + 1; j < count && by_ink[j].first <= ink + allowed; ++j) {
      const std::size_t other = by_ink[j].second;
      if (look_alike(signatures.row(font), signatures.row(other), allowed)) {
        twins[font].push_back(other);
      }
    }
  });

  DisjointSets sets(count);
  join_families(families, sets);
  for (std::size_t font = 0; font < count; ++font) {
    for (const std::size_t twin : twins[font]) sets.join(font, twin);
  }
  std::vector<std::size_t> groups(count);
  for (std::size_t font = 0; font < count; ++font) groups[font] = sets.first(font);
  return groups;
}

std::vector<int> deal_folds(std::span<const std::size_t> groups, int count, std::uint64_t seed) {
  require(count > 0, "there must be a fold");
  std::map<std::size_t, std::vector<std::size_t>> members;
  for (std::size_t font = 0; font < groups.size(); ++font) members[groups[font]].push_back(font);
  if (members.size() < static_cast<std::size_t>(count)) {
    throw Error("the corpus has ", counted(members.size(), "distinct design"), ", too few for ",
                count, " folds");
  }
  // The largest first, each to the smallest fold so far.
  std::vector<const std::vector<std::size_t>*> order;
  order.reserve(members.size());
  for (const auto& group : members) order.push_back(&group.second);
  Random(seed).shuffle(order);
  std::stable_sort(order.begin(), order.end(),
                   [](const auto* a, const auto* b) { return a->size() > b->size(); });
  std::vector<std::size_t> sizes(count);
  std::vector<int> folds(groups.size());
  for (const auto* group : order) {
    const auto smallest = std::min_element(sizes.begin(), sizes.end());
    *smallest += group->size();
    for (const std::size_t font : *group) folds[font] = static_cast<int>(smallest - sizes.begin());
  }
  return folds;
}

}  // namespace glyphsift
