#include "format/names.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace tween::format {
namespace {

constexpr std::size_t kMaxCompared = 64;

/// A name that is compared with many others, whatever their case. It and they are at most kMaxCompared long.
class Pattern {
 public:
  explicit Pattern(std::string_view name) : size_(name.size()) {
    for (std::size_t i = 0; i < size_; ++i) places_[static_cast<unsigned char>(name[i])] |= std::uint64_t{1} << i;
    for (std::size_t i = 0; i < 26; ++i) places_['A' + i] = places_['a' + i] |= places_['A' + i];
  }

  /// A quick lower bound for `distance`: each character that the two do not share takes an edit.
  [[nodiscard]] std::size_t leastDistance(std::string_view other) const {
    std::size_t shared = 0;
    for (const char c : other) shared += placesOf(c) != 0 ? 1 : 0;
    return std::max(size_, other.size()) - std::min(shared, size_);
  }

  /// Insertions, deletions, replacements and swaps of neighbours, by Hyyrö's bit-parallel algorithm. A column of the
  /// usual table is held as the sets of rows in which it rises and falls.
  [[nodiscard]] std::size_t distance(std::string_view other) const {
    if (size_ == 0) return other.size();
    std::uint64_t rises = ~std::uint64_t{0};
    std::uint64_t falls = 0;
    std::uint64_t same = 0;  // As the cell diagonally before.
    std::uint64_t previous = 0;
    std::size_t result = size_;
    for (const char c : other) {
      const std::uint64_t matches = placesOf(c);
      const std::uint64_t swaps = (~same & matches) << 1 & std::exchange(previous, matches);
      same = (((matches & rises) + rises) ^ rises) | matches | falls | swaps;
      const std::uint64_t more = falls | ~(same | rises);  // Than in the column before.
      const std::uint64_t less = same & rises;
      result += static_cast<std::size_t>(more >> (size_ - 1) & 1);
      result -= static_cast<std::size_t>(less >> (size_ - 1) & 1);
      rises = less << 1 | ~(same | more << 1 | 1);
      falls = same & (more << 1 | 1);
    }
    return result;
  }

 private:
  [[nodiscard]] std::uint64_t placesOf(char c) const { return places_[static_cast<unsigned char>(c)]; }

  std::size_t size_;
  std::array<std::uint64_t, 256> places_{};  // By character: a bit for each place where the name has it.
};

}  // namespace

std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kMaxCompared) return std::nullopt;
  const Pattern pattern(name);
  std::optional<std::string_view> best;
  std::size_t bound = std::min<std::size_t>(name.size() / 3, 3) + 1;  // What a candidate has to beat.
  for (const std::string_view candidate : candidates) {
    const std::size_t gap = std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size());
    if (gap >= bound || candidate.size() > kMaxCompared || pattern.leastDistance(candidate) >= bound) continue;
    const std::size_t distance = pattern.distance(candidate);
    if (distance < bound) {
      bound = distance;
      best = candidate;
    }
  }
  return best;
}

}  // namespace tween::format
