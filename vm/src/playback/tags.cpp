#include "playback/tags.hpp"

namespace tween::detail {

std::uint32_t Tags::find(Tag tag) {
  std::uint32_t found = format::kNone;
  walkRing(byTag_[tag.id], GroupRing{groups_}, [&](std::uint32_t group) {
    if (groups_[group].tag == tag) found = group;
    return found == format::kNone;
  });
  return found;
}

HWY_NOINLINE void Tags::add(PlaybackId id, Tag tag) {
  std::uint32_t group = find(tag);
  if (group == format::kNone) {
    const bool hasGrown = byTag_.growFor(groups_.count() + 1);
    for (std::uint32_t i = 0; hasGrown && i < groups_.end(); ++i) {
      if (groups_[i].tag) joinRing(byTag_[groups_[i].tag.id], i, true, GroupRing{groups_});
    }
    group = groups_.add({tag});
    joinRing(byTag_[tag.id], group, true, GroupRing{groups_});
  }
  if (id >= members_.size()) members_.resize(id + std::size_t{1});
  members_[id].tag = tag;
  joinRing(groups_[group].first, id, false, MemberRing{members_});
}

HWY_NOINLINE void Tags::remove(PlaybackId id) {
  const Tag tag = std::exchange(members_[id].tag, {});
  const std::uint32_t group = find(tag);
  leaveRing(groups_[group].first, id, MemberRing{members_});
  if (groups_[group].first != kNoPlayback) return;
  leaveRing(byTag_[tag.id], group, GroupRing{groups_});
  groups_.remove(group);
}

}  // namespace tween::detail
