// Which playbacks are mixed, and which of them are settled together.

#include <algorithm>
#include <array>

#include "mix/mixer.hpp"

namespace tween::detail {
namespace {

/// Both are sorted by address.
bool overlap(std::span<const HostField* const> as, std::span<const HostField* const> bs) {
  while (!as.empty() && !bs.empty()) {
    if (as[0] == bs[0]) return true;
    auto& behind = std::less<>()(as[0], bs[0]) ? as : bs;
    behind = behind.subspan(1);
  }
  return false;
}

bool actsOn(const Playback& playback, std::uint32_t number) {
  return !playback.link.fieldsByEntity[number].empty() || (number == 0 && playback.record.hasFade());
}

/// The most playbacks on one entity that `reserve` allows for.
constexpr std::size_t kReservedGroup = 32;

}  // namespace

template <class Visit>
void Mixer::forEachRival(const Playback& playback, Visit visit) const {
  for (std::uint32_t number = 0; number < playback.timeline().entities; ++number) {
    const auto& fields = playback.link.fieldsByEntity[number];
    if (!actsOn(playback, number)) continue;
    const auto mayShare = [&](const Record& other) {
      return &other == &playback.record ? playback.timeline().entities > 1 : other.isInPlay();
    };
    stage_.playbacks.forEachDrivingIf(playback.entity(number), mayShare, [&](Slot slot, std::uint32_t otherNumber) {
      if (slot == playback.slot && otherNumber == number) return;
      // A fade may have fields that neither of its playbacks drives.
      const Record& other = stage_.playbacks.record(slot);
      if (playback.record.hasFade() || other.hasFade() ||
          overlap(fields, stage_.links[other.link].fieldsByEntity[otherNumber]))
        visit(slot);
    });
  }
}

bool Mixer::needsMixing(const Playback& playback) const {
  if (playback.link.needsMixer || playback.record.hasFade() || stage_.tables.scheduler() == Scheduler::kMixer)
    return true;
  if (claims_.at(stage_.now).empty()) return false;
  return std::any_of(playback.link.probes.begin(), playback.link.probes.end(),
                     [&](const TrackLink& probe) { return claims_.has(playback.entity(probe.entity)); });
}

void Mixer::mix(const Playback& playback) {
  listed_.add(playback.slot);
  hasChasers_ = hasChasers_ || !playback.code().chases.empty();
  playback.record.mixed = true;
  playback.updateActive();
}

void Mixer::admit(const Playback& playback) {
  bool isMixed = playback.record.mixed || needsMixing(playback);
  forEachRival(playback, [&](Slot slot) {
    isMixed = true;
    if (!stage_.playbacks.record(slot).mixed) mix(stage_.playbacks[slot]);
  });
  if (isMixed) mix(playback);
}

void Mixer::enter(const Playback& playback) {
  // What was written before it came makes a claim only if that happened to be mixed, so no claim may count against it.
  for (std::size_t i = 0; !claims_.at(stage_.now).empty() && i < playback.link.fields.size(); ++i) {
    claims_.yieldTo(
        {playback.entity(playback.code().fields[i].entity), playback.link.fields[i], playback.record.serial});
  }
  admit(playback);
}

void Mixer::unmixGroup() {
  // The search is quadratic, and in a large group it would find rivals anyway.
  constexpr std::size_t kLargestSearched = 8;
  if (group_.size() > kLargestSearched) return;
  for (const Slot slot : group_) {
    const Record& record = stage_.playbacks.record(slot);
    if (record.hasFade()) continue;
    const Playback member = stage_.playbacks[slot];
    bool staysMixed = needsMixing(member);
    if (!staysMixed) forEachRival(member, [&](Slot) { staysMixed = true; });
    member.record.mixed = staysMixed;
    member.updateActive();
  }
}

void Mixer::findGroup(const Playback& playback) {
  group_.clear();
  const auto add = [&](Slot slot, std::uint32_t /*number*/ = 0) {
    Record& record = stage_.playbacks.record(slot);
    if (record.grouped != 0 || !record.mixed) return;
    record.grouped = 1;
    group_.push_back(slot);
  };
  // Members tend to name the same entities under the same numbers, and each needs searching only once.
  std::array<std::optional<Entity>, 8> searched;
  add(playback.slot);
  for (std::size_t next = 0; next < group_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    const Playback member = stage_.playbacks[group_[next]];
    if (member.record.hasFade()) {
      poser_.takeBack(member.record);
      const Fade& fade = fades_[member.record.fade];
      add(fade.owner);
      if (fade.ghost != kNoSlot) add(fade.ghost);
    }
    for (std::uint32_t number = 0; number < member.timeline().entities; ++number) {
      const Entity entity = member.entity(number);
      if (!actsOn(member, number)) continue;
      if (std::exchange(searched[number % searched.size()], entity) != entity)
        stage_.playbacks.forEachDrivingIf(
            entity, [](const Record& it) { return it.mixed && it.grouped == 0; }, add);
    }
  }
  for (const Slot slot : group_) stage_.playbacks.record(slot).grouped = 0;
}

void Mixer::reserve(const Link& link, std::size_t count, std::size_t fades) {
  reserved_ += count + fades;
  reservedFields_ = std::max(reservedFields_, link.fields.size());
  const std::size_t members = std::min(reserved_, kReservedGroup);
  listed_.reserve(reserved_);
  group_.reserve(members);
  groupLayers_.reserve(members);
  writes_.reserve(2 * members * reservedFields_);
  wanted_.reserve(writes_.capacity());
  layers_.reserve(members * reservedFields_);
  poser_.takeBackAll();  // Their poses may move.
  fades_.reserve(fades, reservedFields_, link.tracks.size());
  poser_.reserve(reserved_, fades_.reserved());

  // Ties are to be expected between timelines that share fields and no channel keeps apart.
  std::size_t rivals = kReservedGroup;
  stage_.links.forEach([&](const Link& other) {
    if (&other == &link || (other.channel == link.channel && link.channel != 0)) return;
    if (overlap(link.fieldsByEntity[0], other.fieldsByEntity[0])) rivals += other.reserved;
  });
  claims_.reserve(std::min(count, rivals) * link.fields.size());
}

}  // namespace tween::detail
