// A crossfade into a clip that has its entities to itself needs no order among writes. So it is made a whole pose at a
// time, with the bits that Fades::blend would give.

#include "mix/mixer.hpp"
#include "timeline/poses.hpp"

namespace tween::detail {
namespace {

void samplePose(const Core& core, const Playback& side, Poses::Pose& pose) {
  const Playhead playhead = side.playhead();
  const Flicks time = split(side.repeat(), playhead.time, playhead.substep.endingSide).time;
  const Poses& poses = *side.timeline().poses;
  poses.sample(core.kernels, core.environment, poses.locate(time), pose.data());
}

}  // namespace

bool Mixer::isAloneOnPoses(const Fade& fade) {
  if (!fade.isOfPoses || fade.isPaused) return false;
  const Playback owner = core_.playbacks[fade.owner];
  owner.table.stores.update(core_.host.version());
  if (!owner.table.stores.hasAddresses() || fade.fields.size != owner.link.fieldCount()) return false;
  return std::ranges::all_of(owner.table.stores.batches(), [&](const StorePlan::Batch& batch) {
    if (owner.isGone(batch.role)) return false;
    const Stack& stack = stacks_[stacks_.find(owner.entity(batch.role))];
    return stack.layerCount() == 1 && stack.cells.empty() && stack.claims.empty() && stack.mutes.empty();
  });
}

bool Mixer::canWritePose(const Fade& fade) const {
  // Within an instant, a track may not yet have begun.
  const auto isPosed = [&](PlaybackId id) {
    const Playback side = core_.playbacks[id];
    return side.record.reads == side.link.tracks.size() && side.playhead().substep.isWhole();
  };
  const Playback owner = core_.playbacks[fade.owner];
  const bool awaitsOwner = owner.record.reads == 0 && !owner.has(kHasPrimed) && fade.isAligned;
  return (awaitsOwner || isPosed(fade.owner)) && (fade.outgoing == kNoPlayback || isPosed(fade.outgoing));
}

bool Mixer::writePose(const Fade& fade, float weight) const {
  const Playback owner = core_.playbacks[fade.owner];
  const std::span<const FadeField> fields = core_.arena[fade.fields];
  Poses::Pose from;
  Poses::Pose to;
  Poses::Pose mixed;
  std::fill_n(&from[fields.size()], 4, 0.0F);
  std::fill_n(&to[fields.size()], 4, 0.0F);
  if (owner.record.reads > 0) samplePose(core_, owner, to);
  for (std::size_t i = 0; owner.record.reads == 0 && i < fields.size(); ++i) to[i] = fields[i].rest;
  if (fade.outgoing != kNoPlayback) samplePose(core_, core_.playbacks[fade.outgoing], fade.isAligned ? from : mixed);
  const Registers registers = owner.registers();
  for (std::size_t i = 0; !fade.isAligned && i < fields.size(); ++i) {
    const FadeField& it = fields[i];
    from[i] = it.outgoing != format::kNone ? mixed[it.outgoing] : it.isFrozen ? it.from : registers[it.read];
  }

  if (weight == 0 || weight == 1) {
    std::copy_n((weight == 0 ? from : to).begin(), fields.size(), mixed.begin());
  } else {
    for (std::size_t i = 0; i < fields.size(); ++i) mixed[i] = from[i] + (to[i] - from[i]) * weight;
  }
  core_.kernels.slerpPoses(from.data(), to.data(), owner.timeline().poses->rotations(), weight, mixed.data());
  return owner.table.stores.writeAll(mixed.data(), &owner.entity(), owner.table.stride());
}

bool Mixer::writeAsPose(const Fade& fade) {
  if (!isAloneOnPoses(fade) || !canWritePose(fade) || !writePose(fade, fades_.progress(fade))) return false;
  notePose(fade);
  return true;
}

void Mixer::notePose(const Fade& fade) {
  const Playback owner = core_.playbacks[fade.owner];
  for (const StorePlan::Batch& batch :
       core_.host.listing().empty() ? std::span<const StorePlan::Batch>() : owner.table.stores.batches()) {
    if (batch.component->listsChanges()) batch.component->noteChange(owner.entity(batch.role));
  }
}

}  // namespace tween::detail
