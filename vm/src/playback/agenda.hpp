#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "playback/playbacks.hpp"

namespace tween::detail {

/// Hands out the playbacks that have something to do within a tick: by moment, and at one moment the older first.
///
/// Each playback's next moment is in its page's `due` column. A tick finds the few that are due with a vector scan and
/// sorts just those, so moving a moment that is far off costs one store.
class Agenda {
 public:
  Agenda(const Tables& tables, const Playbacks& playbacks);

  void schedule(const Playback& playback, Flicks moment) {
    playback.page.cold->due[playback.lane] = moment;
    playback.page.earliest = std::min(playback.page.earliest, moment);
    playback.table.earliest = std::min(playback.table.earliest, moment);
    if (moment <= collectedTo_) addLate({moment, playback.record.serial, playback.id});
  }

  /// Calls `visit` with each playback that is due by the limit, having set `now` to its moment. It stays due until it
  /// is scheduled anew. If `visit` returns false, so does this, and the next call goes on from there.
  template <class Visit>
  bool drain(Flicks limit, Flicks& now, Visit visit) {
    for (bool goesOn = std::exchange(limit_, limit) == limit || collect(); goesOn;) {
      const Item item = takeFirst();
      if (item.id == kNoPlayback || horizon_ < item) {
        goesOn = (horizon_ < item || collectedTo_ < limit_) && collect();
        continue;
      }
      const Record& record = playbacks_.record(item.id);
      if (record.isFree() || record.serial != item.serial) continue;
      const Playback playback = playbacks_[item.id];
      if (playback.page.cold->due[playback.lane] != item.moment) continue;
      playbacks_.fetchBucket(playback.entity());
      assert(now <= item.moment && item.moment <= limit_);
      now = item.moment;
      visiting_ = item.id;
      const bool mayGoOn = visit(playback);
      visiting_ = kNoPlayback;
      if (!mayGoOn) return false;
    }
    close();
    return true;
  }
  /// After a drain that a callback has thrown out of, returns the playback that it was visiting.
  PlaybackId close();
  void reserve(Room& room, std::size_t playbacks) { room.make(listed_, std::min(playbacks, mostListed(playbacks))); }

 private:
  struct Item {
    Flicks moment = kNever;
    std::uint64_t serial = 0;
    PlaybackId id = kNoPlayback;

    friend bool operator<(const Item& a, const Item& b) {
      return a.moment != b.moment ? a.moment < b.moment : a.serial < b.serial;
    }
    friend bool operator>(const Item& a, const Item& b) { return b < a; }
  };

  /// If more than these are due at once, the horizon keeps the last of them for a second scan.
  static std::size_t mostListed(std::size_t playbacks) { return 1024 + playbacks / 2; }
  [[nodiscard]] Item itemOf(std::uint64_t key) const;
  void list(std::uint64_t key);
  void addLate(const Item& item);
  /// Returns whether it found anything.
  bool collect();
  void sortListed();
  void sortByAge(std::span<std::uint64_t> keys) const;
  /// Of those that are listed or late. It may have been scheduled anew since.
  Item takeFirst();
  /// A playback's state is spread over many cache lines, which are best asked for together.
  void fetch(const Table& table, const Page& page, std::size_t lane) const;

  const Tables& tables_;
  const Playbacks& playbacks_;
  const Kernels& kernels_ = kernels();
  Flicks limit_ = -1;
  /// What is due by this moment is listed, or late, or no earlier than the horizon.
  Flicks collectedTo_ = -1;
  Item horizon_;
  PlaybackId visiting_ = kNoPlayback;

  /// Sorted. Each is a moment less `base_` in its high half, and an id in its low half.
  std::vector<std::uint64_t> listed_;
  std::size_t nextListed_ = 0;
  Flicks base_ = 0;
  std::uint64_t newestListed_ = 0;
  /// A heap of what has been scheduled since. It never grows: what does not fit moves the horizon instead.
  std::vector<Item> late_;
};

}  // namespace tween::detail
