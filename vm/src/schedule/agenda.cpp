#include "schedule/agenda.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace tween::detail {
namespace {

constexpr std::size_t kMaxLate = 512;
constexpr Flicks kWindow = 0xFFFFFFFF;

Slot slotOf(std::uint64_t key) { return static_cast<Slot>(key); }

/// Moments are spread over the tick, so a counting sort into about as many buckets leaves very little out of order.
void spread(std::span<std::uint64_t> keys, Flicks range) {
  constexpr std::size_t kMaxKeys = 2048;
  if (keys.size() < 16 || keys.size() > kMaxKeys) return;
  const int bits = static_cast<int>(std::bit_width(keys.size() - 1)) + 1;
  const int shift = 32 + std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(range))) - bits, 0);
  std::array<std::uint64_t, kMaxKeys> copy;
  std::array<std::uint16_t, 2 * kMaxKeys> places;
  const std::size_t buckets = (static_cast<std::size_t>(range) >> (shift - 32)) + 1;
  std::copy(keys.begin(), keys.end(), copy.begin());
  std::fill_n(places.begin(), buckets, std::uint16_t{0});
  for (const std::uint64_t key : keys) ++places[key >> shift];
  std::uint16_t sum = 0;
  for (std::size_t i = 0; i < buckets; ++i) sum = static_cast<std::uint16_t>(sum + std::exchange(places[i], sum));
  for (std::size_t i = 0; i < keys.size(); ++i) keys[places[copy[i] >> shift]++] = copy[i];
}

}  // namespace

Agenda::Agenda(const Tables& tables, const Playbacks& playbacks) : tables_(tables), playbacks_(playbacks) {
  late_.reserve(kMaxLate);
}

void Agenda::close() {
  limit_ = collectedTo_ = -1;
  horizon_ = {};
  listed_.clear();
  nextListed_ = 0;
  late_.clear();
}

void Agenda::addLate(const Item& item) {
  if (late_.size() == kMaxLate) {
    horizon_ = std::min(horizon_, item);
    return;
  }
  late_.push_back(item);
  if (late_.size() > 1) std::push_heap(late_.begin(), late_.end(), std::greater<>());
}

bool Agenda::collect() {
  const Flicks limit = limit_;
  close();
  limit_ = limit;
  base_ = kNever;
  for (const auto& table : tables_.all()) base_ = std::min(base_, table->earliest);
  collectedTo_ = std::min(limit, base_ + kWindow);
  if (base_ > limit) return false;

  newestListed_ = playbacks_.newestSerial();
  for (const auto& table : tables_.all()) {
    if (table->earliest > collectedTo_) continue;
    Flicks earliest = kNever;
    for (Page& page : table->pages()) {
      forEachLane(page.earliest <= collectedTo_ ? kernels_.findDue(page, collectedTo_) : 0, [&](std::size_t lane) {
        listed_.push_back(static_cast<std::uint64_t>(page.cold->due[lane] - base_) << 32 | page.cold->slot[lane]);
      });
      earliest = std::min(earliest, page.earliest);
    }
    table->earliest = earliest;
  }
  sortListed();
  return true;
}

void Agenda::sortListed() {
  const auto isBefore = [&](std::uint64_t a, std::uint64_t b) {
    if (a >> 32 != b >> 32) return a < b;
    return playbacks_.record(slotOf(a)).serial < playbacks_.record(slotOf(b)).serial;
  };
  spread(listed_, collectedTo_ - base_);
  // An insertion sort, for as long as that is cheap.
  std::size_t budget = 8 * listed_.size();
  for (std::size_t i = 1; i < listed_.size(); ++i) {
    const std::uint64_t key = listed_[i];
    std::size_t place = i;
    for (; place > 0 && isBefore(key, listed_[place - 1]); --place) listed_[place] = listed_[place - 1];
    listed_[place] = key;
    if (i - place > budget) return std::sort(listed_.begin(), listed_.end(), isBefore);
    budget -= i - place;
  }
}

void Agenda::fetchAhead() const {
  if (nextListed_ + 4 >= listed_.size()) return;
  playbacks_.fetchRecord(slotOf(listed_[nextListed_ + 4]));
  playbacks_.fetchLane(slotOf(listed_[nextListed_ + 2]), 4);
  playbacks_.fetchEntity(slotOf(listed_[nextListed_]));
}

Agenda::Item Agenda::takeFirst() {
  Item item;
  for (; nextListed_ < listed_.size(); ++nextListed_) {
    const std::uint64_t key = listed_[nextListed_];
    const std::uint64_t serial = playbacks_.record(slotOf(key)).serial;
    if (serial > newestListed_) continue;  // The slot has gone to a new playback.
    item = {base_ + static_cast<Flicks>(key >> 32), serial, slotOf(key)};
    break;
  }
  if (!late_.empty() && late_.front() < item) {
    item = late_.front();
    if (late_.size() > 1) std::pop_heap(late_.begin(), late_.end(), std::greater<>());
    late_.pop_back();
  } else if (item.slot != kNoSlot) {
    ++nextListed_;
    fetchAhead();
  }
  return item;
}

}  // namespace tween::detail
