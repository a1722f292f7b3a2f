#include "playback/agenda.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "format/sort.hpp"

namespace tween::detail {
namespace {

constexpr std::size_t kMaxLate = 512;
constexpr Flicks kWindow = 0xFFFFFFFF;

PlaybackId idOf(std::uint64_t key) { return static_cast<PlaybackId>(key); }

/// Sorts keys whose high halves are at most `range`. Those tend to be spread evenly, so a counting sort into about as
/// many buckets as there are keys leaves very little for an insertion sort to do.
void sortKeys(std::span<std::uint64_t> keys, std::uint64_t range) {
  constexpr std::size_t kMaxKeys = 2048;
  const auto isBefore = [](std::uint64_t a, std::uint64_t b) { return a >> 32 < b >> 32; };
  if (std::is_sorted(keys.begin(), keys.end(), isBefore)) return;
  if (keys.size() >= 16 && keys.size() <= kMaxKeys) {
    const int bits = static_cast<int>(std::bit_width(keys.size() - 1)) + 1;
    const int shift = 32 + std::max(static_cast<int>(std::bit_width(range)) - bits, 0);
    std::array<std::uint64_t, kMaxKeys> copy;
    std::array<std::uint16_t, 2 * kMaxKeys> places;
    const auto buckets = static_cast<std::size_t>(range >> (shift - 32)) + 1;
    std::copy(keys.begin(), keys.end(), copy.begin());
    std::fill_n(places.begin(), buckets, std::uint16_t{0});
    for (const std::uint64_t key : keys) ++places[key >> shift];
    std::uint16_t sum = 0;
    for (std::size_t i = 0; i < buckets; ++i) sum = static_cast<std::uint16_t>(sum + std::exchange(places[i], sum));
    for (std::size_t i = 0; i < keys.size(); ++i) keys[places[copy[i] >> shift]++] = copy[i];
  }
  std::size_t budget = 8 * keys.size();
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const std::uint64_t key = keys[i];
    std::size_t place = i;
    for (; place > 0 && isBefore(key, keys[place - 1]); --place) keys[place] = keys[place - 1];
    keys[place] = key;
    if (i - place > budget) return format::sort(keys, isBefore);
    budget -= i - place;
  }
}

}  // namespace

Agenda::Agenda(const Tables& tables, const Playbacks& playbacks) : tables_(tables), playbacks_(playbacks) {
  late_.reserve(kMaxLate);
}

PlaybackId Agenda::close() {
  limit_ = collectedTo_ = -1;
  horizon_ = {};
  listed_.clear();
  nextListed_ = 0;
  late_.clear();
  return std::exchange(visiting_, kNoPlayback);
}

void Agenda::addLate(const Item& item) {
  if (late_.size() == kMaxLate) {
    horizon_ = std::min(horizon_, item);
    return;
  }
  late_.emplace_back() = {item.moment, item.serial, item.id};
  if (late_.size() > 1) std::push_heap(late_.begin(), late_.end(), std::greater<>());
}

Agenda::Item Agenda::itemOf(std::uint64_t key) const {
  return {base_ + static_cast<Flicks>(key >> 32), playbacks_.record(idOf(key)).serial, idOf(key)};
}

void Agenda::list(std::uint64_t key) {
  if (listed_.size() == listed_.capacity() && listed_.size() >= mostListed(playbacks_.state().count)) {
    const auto cut = listed_.end() - std::ssize(listed_) / 8;
    std::nth_element(listed_.begin(), cut, listed_.end(), [&](auto a, auto b) { return itemOf(a) < itemOf(b); });
    horizon_ = itemOf(*cut);
    listed_.erase(cut, listed_.end());
  }
  if (horizon_.id == kNoPlayback || itemOf(key) < horizon_) listed_.push_back(key);
}

HWY_INLINE void Agenda::fetch(const Table& table, const Page& page, std::size_t lane) const {
  playbacks_.fetchRecord(page.cold->id[lane]);
  prefetchFar(&page.columns->anchorClock[lane]);
  prefetchFar(&page.columns->anchorLocal[lane]);
  prefetchFar(&page.columns->rate[lane]);
  prefetchFar(&page.columns->position[lane]);
  prefetchFar(&page.columns->clock[lane]);
  prefetchFar(table.entities(page, 0) + lane);
}

HWY_NOINLINE bool Agenda::collect() {
  const Flicks limit = limit_;
  close();
  limit_ = limit;
  base_ = kNever;
  for (const auto& table : tables_.all()) base_ = std::min(base_, table->earliest);
  collectedTo_ = std::min(limit, base_ + kWindow);
  if (base_ > limit) return false;

  newestListed_ = playbacks_.state().serial;
  for (const auto& table : tables_.all()) {
    if (table->earliest > collectedTo_) continue;
    Flicks earliest = kNever;
    for (Page& page : table->pages()) {
      forEachLane(page.earliest <= collectedTo_ ? kernels_.findDue(page.cold->due, collectedTo_, page.earliest) : 0,
                  [&](std::size_t lane) {
                    list(static_cast<std::uint64_t>(page.cold->due[lane] - base_) << 32 | page.cold->id[lane]);
                    fetch(*table, page, lane);
                  });
      earliest = std::min(earliest, page.earliest);
    }
    table->earliest = earliest;
  }
  sortListed();
  return true;
}

void Agenda::sortListed() {
  sortKeys(listed_, static_cast<std::uint64_t>(collectedTo_ - base_));
  for (std::size_t first = 0, end = 1; first < listed_.size(); first = end++) {
    while (end < listed_.size() && listed_[end] >> 32 == listed_[first] >> 32) ++end;
    if (end - first > 1) sortByAge(std::span(listed_).subspan(first, end - first));
  }
}

void Agenda::sortByAge(std::span<std::uint64_t> keys) const {
  const auto serialOf = [&](std::uint64_t key) { return playbacks_.record(idOf(key)).serial; };
  std::uint64_t oldest = newestListed_;
  for (const std::uint64_t key : keys) oldest = std::min(oldest, serialOf(key));
  if (newestListed_ - oldest > kWindow)
    return format::sort(keys, [&](auto a, auto b) { return serialOf(a) < serialOf(b); });
  // For the while, their serials take the place of their common moment.
  const std::uint64_t moment = keys[0] >> 32;
  for (std::uint64_t& key : keys) key = (serialOf(key) - oldest) << 32 | idOf(key);
  sortKeys(keys, newestListed_ - oldest);
  for (std::uint64_t& key : keys) key = moment << 32 | idOf(key);
}

Agenda::Item Agenda::takeFirst() {
  Item item;
  for (; nextListed_ < listed_.size(); ++nextListed_) {
    playbacks_.fetchRecord(idOf(listed_[std::min(nextListed_ + 2, listed_.size() - 1)]));
    item = itemOf(listed_[nextListed_]);
    if (item.serial <= newestListed_) break;
    item = {};  // The id has gone to a new playback.
  }
  if (!late_.empty() && late_.front() < item) {
    item = {late_.front().moment, late_.front().serial, late_.front().id};
    if (late_.size() > 1) std::pop_heap(late_.begin(), late_.end(), std::greater<>());
    late_.pop_back();
  } else if (item.id != kNoPlayback) {
    ++nextListed_;
  }
  return item;
}

}  // namespace tween::detail
