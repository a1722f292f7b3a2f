// `takeOver`: a playback mutes the older ones on each field that it reaches. The mutes lie in the entity's stack, which
// stays for as long as there are any, so that no muted playback writes to the host directly.

#include "mix/mixer.hpp"

namespace tween::detail {

bool Mixer::isLive(const Mute& mute) const {
  if (mute.id >= core_.playbacks.state().records.size()) return false;
  const Record& record = core_.playbacks.record(mute.id);
  return !record.isFree() && record.serial == mute.serial && (record.isUnderWay() || record.has(kInFade));
}

bool Mixer::tidyMutes(Stack& stack) {
  if (stack.mutes.empty()) return false;
  core_.arena.eraseIf(stack.mutes, [&](const Mute& it) { return !isLive(it); });
  return std::ranges::any_of(core_.arena[stack.mutes],
                             [&](const Mute& it) { return !core_.playbacks.record(it.id).has(kJoined); });
}

void Mixer::mute(const Playback& playback, Entity entity, const HostField& field) {
  const StackId id = openStack(entity);
  Stack& stack = stacks_[id];
  if (stacks_.isMuted(stack, playback.record.serial, field)) return;
  const Mute made{field.id, playback.id, playback.record.serial};
  const std::span<const Mute> mutes = core_.arena[stack.mutes];
  core_.arena.insert(
      stack.mutes, static_cast<std::size_t>(std::lower_bound(mutes.begin(), mutes.end(), made) - mutes.begin()), made);
  stacks_.markDirty(id);
  ++epoch_;
}

HWY_NOINLINE void Mixer::takeOver(PlaybackId id, std::size_t first, std::size_t end) {
  const Playback taker = core_.playbacks[id];
  const auto writes = [&](const Playback& it, std::uint32_t role, const HostField* field) {
    if (!it.isBlended()) return !it.link.isAdditive && std::ranges::count(it.link.roles[role].fields, field) > 0;
    // A fade writes for both its sides, under its owner's name.
    const auto isIt = [&](const FadeField& each) { return each.entity == it.entity(role) && each.field == field; };
    return fades_.of(it).owner == it.id && std::ranges::any_of(core_.arena[fades_.of(it).fields], isIt);
  };
  for (std::size_t touch = first; touch < end; ++touch) {
    const LinkedTrack& track = taker.link.touched(touch);
    if (taker.isGone(track.role)) continue;
    const Entity entity = taker.entity(track.role);
    for (const HostField* field : std::span(track.run.fields).first(track.run.width)) {
      // Opening a stack reorders the list of those that name the entity, so they are picked out first.
      muted_.clear();
      core_.playbacks.forEachNaming(entity, [&](const Playback& it, std::uint32_t role) {
        const bool isSpared = it.record.serial >= taker.record.serial || it.length() == kNever || it.has(kKeep);
        if (!isSpared && (it.record.isUnderWay() || it.has(kInFade)) && !it.isGone(role) && writes(it, role, field))
          muted_.push_back(it.id);
        return true;
      });
      if (!muted_.empty()) settleEntity(entity);
      for (const PlaybackId older : muted_) mute(core_.playbacks[older], entity, *field);
    }
  }
}

}  // namespace tween::detail
