#pragma once

#include <unordered_set>

#include "playback/arena.hpp"
#include "playback/record.hpp"
#include "tween/playback.hpp"

namespace tween::detail {

/// Finds the playbacks that have a tag. A plain value, for checkpoints.
class Tags {
 public:
  [[nodiscard]] Tag of(PlaybackId id) const { return id < members_.size() ? members_[id].tag : Tag(); }
  void add(PlaybackId id, Tag tag);
  /// It has one.
  void remove(PlaybackId id);

  /// Calls `visit` with each id, which must not add or remove one.
  template <class Visit>
  void forEach(Tag tag, Visit visit) {
    if (const std::uint32_t group = find(tag); group != format::kNone)
      walkRing(groups_[group].first, MemberRing{members_}, [&](PlaybackId id) { return visit(id), true; });
  }
  /// Whether `test` holds for one. The next search begins there, so a run of them passes over each other one once.
  template <class Test>
  bool any(Tag tag, Test test) {
    const std::uint32_t group = find(tag);
    bool found = false;
    walkRing(group != format::kNone ? groups_[group].first : format::kNone, MemberRing{members_}, [&](PlaybackId id) {
      found = test(id);
      if (found) groups_[group].first = id;
      return !found;
    });
    return found;
  }
  /// `visit` may remove playbacks.
  template <class Visit>
  void forEachTag(Visit visit) {
    for (std::uint32_t i = 0; i < groups_.end(); ++i) {
      if (groups_[i].tag) visit(groups_[i].tag);
    }
  }

 private:
  struct Member {
    Tag tag;
    Ring ring;
  };
  struct Group {
    Tag tag;
    PlaybackId first = kNoPlayback;
    /// Among the groups in its bucket.
    Ring ring;
  };
  struct MemberRing {
    std::vector<Member>& members;
    Ring& operator()(PlaybackId id) const { return members[id].ring; }
  };
  struct GroupRing {
    Slab<Group>& groups;
    Ring& operator()(std::uint32_t group) const { return groups[group].ring; }
  };

  /// kNone if no playback has it.
  std::uint32_t find(Tag tag);

  /// By id, as far as there have been playbacks with tags.
  std::vector<Member> members_;
  Slab<Group> groups_;
  Buckets byTag_;
};

/// The tags that scopes have had. No restore takes them back.
class ScopeTags {
 public:
  /// One that no playback has. A snapshot of another Vm may have brought some that would come next.
  Tag open(Tags& tags) {
    do {
      open_.insert(++last_);
    } while (tags.any({last_}, [](PlaybackId) { return true; }));
    return {last_};
  }
  void close(Tag tag) { open_.erase(tag.id); }
  [[nodiscard]] bool isClosed(Tag tag) const { return tag.id > kFirst && tag.id <= last_ && !open_.contains(tag.id); }
  [[nodiscard]] bool hasClosed() const { return last_ - kFirst > open_.size(); }

 private:
  static constexpr std::uint64_t kFirst = std::uint64_t{1} << 63;
  std::uint64_t last_ = kFirst;
  std::unordered_set<std::uint64_t> open_;
};

}  // namespace tween::detail
