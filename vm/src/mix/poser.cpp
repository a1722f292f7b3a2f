#include "mix/poser.hpp"

#include <algorithm>

namespace tween::detail {
namespace {

bool standsAtEnd(const Playback& side) { return side.position() == side.end() && side.record.isGhost(); }

bool suitsSchedulers(const Playback& side) {
  if (side.link.needsMixer || side.record.paused || side.record.primed || !side.mark().cut.isWhole()) return false;
  return standsAtEnd(side) || side.position() != side.length();
}

template <class T>
void fetchFirstLines(const std::vector<T>& items) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
  for (std::size_t at = 0; at < std::min<std::size_t>(bytes.size(), 1024); at += 64) prefetchFar(&bytes[at]);
}

}  // namespace

void Poser::lend(std::uint32_t index) {
  Fade& fade = fades_[index];
  const Playback owner = stage_.playbacks[fade.owner];
  const auto hasAddresses = [](const FadeField& it) { return it.field->component->hasAddresses(); };
  if (stage_.tables.scheduler() == Scheduler::kMixer || !owner.record.isMoving() || !suitsSchedulers(owner) ||
      (fade.ghost != kNoSlot && !suitsSchedulers(stage_.playbacks[fade.ghost])) ||
      !std::all_of(fade.fields.begin(), fade.fields.end(), hasAddresses)) {
    return;
  }

  lent_.add(index);
  poses_.resize(std::max(poses_.size(), 2 * std::size_t{index} + 2));
  fade.clock = owner.clock();
  fade.lentUntil = kNever;
  for (const Slot slot : {fade.owner, fade.ghost}) {
    if (slot == kNoSlot) continue;
    const Playback side = stage_.playbacks[slot];
    sides_.add(slot);
    side.record.settled = 0;
    if (standsAtEnd(side) || side.link.tracks.empty()) continue;
    side.setPosed(true);
    poses_[poseIndexOf(side.record)] =
        fade.poses.data() + placeInPose(slot == fade.ghost ? owner.link.tracks.size() : 0, 0);
    if (slot == fade.ghost) fade.lentUntil = side.momentOf(side.end(), stage_.clocks);
  }
  earliest_ = std::min(earliest_, fade.lentUntil);
}

void Poser::takeBack(std::uint32_t index) {
  lent_.remove(index);
  for (const Slot slot : {fades_[index].owner, fades_[index].ghost}) {
    if (slot == kNoSlot) continue;
    sides_.remove(slot);
    stage_.playbacks.fetchLane(slot, kFetchedRegisters);
    stage_.playbacks[slot].setPosed(false);
  }
}

void Poser::takeBackEnded() {
  if (stage_.now < earliest_) return;
  earliest_ = kNever;
  lent_.forEach([&](std::uint32_t index) {
    if (fades_[index].lentUntil <= stage_.now) return takeBack(index);
    earliest_ = std::min(earliest_, fades_[index].lentUntil);
  });
}

void Poser::takeBackAll() {
  lent_.forEach([&](std::uint32_t index) { takeBack(index); });
}

void Poser::clear() {
  lent_.clear();
  sides_.clear();
}

void Poser::reserve(std::size_t slots, std::size_t fades) {
  if (fades == 0) return;
  sides_.reserve(slots);
  lent_.reserve(fades);
  poses_.reserve(2 * fades);
}

void Poser::fetchAfter(std::uint32_t index) const {
  // Most that follow are lent too, and it does no harm if they are not.
  if (index + std::size_t{6} >= poses_.size() / 2) return;
  fetchFirstLines(fades_[index + 6].fields);
  fetchFirstLines(fades_[index + 6].poses);
  const std::vector<FadeField>& fields = fades_[index + 2].fields;
  if (!fields.empty() && fields[0].field->component->array() != nullptr)
    prefetch(fields[0].field->component->address(fields[0].entity));
}

}  // namespace tween::detail
