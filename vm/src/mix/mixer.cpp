// From playheads to writes, and from writes to bases. Of the writes to a field, the one for the later moment stands,
// and on a tie that of the playback which was played later.

#include "mix/mixer.hpp"

#include <algorithm>
#include <tuple>

#include "format/sort.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {

Playhead Mixer::presentOf(const Playback& playback) const {
  if (!playback.isFadingOut() || playback.has(kPaused)) return playback.playheadAt(core_.now, core_.clocks);
  // It fires nothing any more, so only its end stops it.
  const Flicks time = playback.timeMap().at(core_.clockTime(playback));
  return {playback.has(kBackwards) ? std::max(time, playback.end()) : std::min(time, playback.end()), {}};
}

void Mixer::settle(const Playback& playback) {
  if (isDirect(playback)) {
    const Playhead present = playback.playheadAt(core_.now, core_.clocks);
    if (!isWritten(playback, present)) return advanceTo(playback.id, present);
    if (playback.hasTrackers()) refresh(playback.id);
  } else {
    settleInStacks(playback.id);
  }
}

HWY_NOINLINE void Mixer::settleInStacks(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  ++epoch_;
  catchUp(playback, Rewrite::kStandingStill);
  forEachStack(playback, [&](StackId stack) { touch(stack); });
  flush();
}

void Mixer::settle(const Playback& playback, const Move& move) {
  isDirect(playback) ? advance<true>(playback, move) : settleInStacks(playback.id, move);
}

HWY_NOINLINE void Mixer::advanceTo(PlaybackId id, Playhead to) {
  const Playback playback = core_.playbacks[id];
  advance<false>(playback, {to});
}

bool Mixer::mayBlendLater(const Playback& playback) {
  if (!playback.isBlended() || playback.hasOverlays() || core_.isHostLooking) return false;
  if (fades_.progress(fades_.of(playback)) == 1) return false;
  bool isAlone = true;
  forEachStack(playback, [&](StackId stack) { isAlone = isAlone && !stacks_[stack].isContested(); });
  return isAlone;
}

HWY_NOINLINE void Mixer::settleInStacks(PlaybackId id, Move move) {
  const Playback playback = core_.playbacks[id];
  advance<false>(playback, move);
  if (!move.isLeap && mayBlendLater(playback)) return playback.putIn(kUnwritten);
  moved_ = playback.id;
  catchUp(playback, Rewrite::kStandingStill);
  flush();
}

void Mixer::settleOthers(const Playback& playback) {
  if (!Playbacks::isAlone(playback) || stacks_.find(playback.entity()) != kNoStack) settleEntity(playback.entity());
}

HWY_NOINLINE void Mixer::settleEntity(Entity entity) {
  if (const StackId id = stacks_.find(entity); id != kNoStack) {
    const bool wasLooking = std::exchange(core_.isHostLooking, true);
    stacks_[touch(id)].isUnshown = true;
    flush();
    core_.isHostLooking = wasLooking;
    return;
  }
  core_.playbacks.forEachBusy(entity, kNoPlayback, [&](const Playback& playback, std::uint32_t role) {
    if (Playbacks::writesDirectly(playback, role)) settle(playback);
  });
}

void Mixer::tick(StackId stack) {
  touch(stack);
  stacks_[stack].isUnshown = true;
  catchUp(stacks_[stack].bases, Rewrite::kAll);
  catchUp(stacks_[stack].offsets, Rewrite::kAll);
  catchUp(stacks_[stack].overlays, Rewrite::kAll);
  flush();
}

template <bool kIsDirect>
void Mixer::advance(const Playback& playback, const Move& move) {
  const Record& record = playback.record;
  const TimelineData& timeline = playback.timeline();
  const Playhead from = playback.playhead();
  const auto put = [&](const LinkedTrack& track, const Parts& values, Flicks time, bool isMoving) {
    kIsDirect ? writeDirectly(playback, track, values) : write(playback, track, values, time, isMoving, move);
  };
  if (playback.hasTrackers()) followTargets(core_.evaluator(playback), playback, move.to);
  if (!kIsDirect && playback.has(kInFade)) fades_.of(playback).blendedAt = kNever;
  if (!kIsDirect && (playback.has(kLayered) || playback.hasOverlays()))
    forEachStack(playback, [&](StackId stack) { stacks_[touch(stack)].isUnshown = true; });

  if (!kIsDirect && playback.isBlended()) {
    // Its fade evaluates it.
  } else if (move.isLast && !timeline.endValues.empty() && record.cycles == 1 && !playback.has(kBackwards) &&
             from.substep.isWhole()) {
    // What each track holds at the end was worked out when the program was loaded.
    const Frame frame{.curves = {.constants = timeline.constants}, .registers = playback.registers()};
    for (const FirstTouch& touch : timeline.touches) {
      const EndValue& end = timeline.endValues[touch.track];
      if (end.time <= from.time) continue;
      const LinkedTrack& track = playback.link.tracks[touch.track];
      Parts values{};
      for (std::size_t i = 0; i < track.run.width; ++i) values[i] = frame[end.values[i]];
      put(track, values, end.time, false);
    }
  } else {
    for (std::size_t touch = 0; touch < (playback.has(kHasPrimed) ? timeline.touches.size() : record.reads); ++touch) {
      const bool isForced = touch >= move.forcedFrom;
      if (!playback.hasRead(touch) || (touch >= record.reads && !isForced)) continue;
      const TrackTimes times = playback.times(timeline.touches[touch].track);
      Cursor cursor;
      times.locate(move.to, cursor);
      const Flicks time = isForced ? move.to.time : times.lastTouch(from, move.to, cursor);
      if (time == kNever) continue;
      const Parts values = core_.valueAt(playback, touch, cursor);
      put(playback.link.touched(touch), values, time, cursor.moving);
    }
  }
  playback.setPlayhead(move.to);
}

void Mixer::writeDirectly(const Playback& playback, const LinkedTrack& track, const Parts& values) {
  const std::uint32_t role = playback.roleOf(track);
  if (!playback.isGone(role) && !track.run.component->write(playback.entity(role), track.run, values))
    noteGone(playback.id, role);
}

void Mixer::write(const Playback& playback, const LinkedTrack& track, const Parts& values, Flicks time, bool isMoving,
                  const Move& move) {
  if (playback.isAdditive()) {
    for (std::size_t i = 0; i < track.run.width; ++i) playback.output(track.column + i) = values[i];
    return;
  }
  if (playback.isGone(track.role) || !playback.isStacked(track.role)) return writeDirectly(playback, track, values);
  const StackId stack = touch(stacks_.find(playback.entity(track.role)));
  const Flicks moment =
      move.isLeap || isMoving ? core_.now : std::min(playback.momentOf(time, core_.clocks), core_.now);
  // A slow or stopped clock may have shown the time of its anchor since before it began.
  const Flicks anchored = playback.timeMap().base;
  const bool isOverdue = moment < core_.now && (playback.has(kBackwards) ? time < anchored : time > anchored);
  for (std::size_t i = 0; i < track.run.width; ++i) {
    add({moment, playback.record.serial, 0, values[i], track.run.fields[i], stack, playback.id,
         !isMoving || move.isLast, false, isOverdue});
  }
}

HWY_NOINLINE void Mixer::refresh(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (!playback.isAdvancing()) return;
  if (playback.hasTrackers()) followTargets(core_.evaluator(playback), playback, playback.playhead());
  for (std::size_t touch = 0; playback.isAdditive() && touch < playback.record.reads; ++touch) {
    Cursor cursor;
    playback.times(playback.timeline().touches[touch].track).locate(playback.playhead(), cursor);
    if (cursor.moving)
      write(playback, playback.link.touched(touch), core_.valueAt(playback, touch, cursor), 0, true, {});
  }
}

void Mixer::rewrite(const Playback& playback, const LinkedTrack& track, const Parts& values, bool isMoving) {
  write(playback, track, values, playback.position(), isMoving, {.isLeap = true});
  moved_ = playback.id;
  flush();
}

void Mixer::bringUp(const Playback& side, Rewrite again) {
  if (side.id == moved_ || !side.isAdvancing()) return;
  const Playhead present = presentOf(side);
  if (again == Rewrite::kAll) side.putIn(kLeftOver, false);
  if (again == Rewrite::kAll || !(again == Rewrite::kNone ? side.isAt(present) : isWritten(side, present)))
    return advanceTo(side.id, present);
  if (side.link.hasTrackers) refresh(side.id);
}

void Mixer::catchUpSides(const Fade& fade, Rewrite again) {
  bringUp(core_.playbacks[fade.owner], again);
  if (fade.outgoing != kNoPlayback) bringUp(core_.playbacks[fade.outgoing], again);
}

void Mixer::catchUp(const Playback& playback, Rewrite again) {
  if (!playback.has(kInFade)) return bringUp(playback, again);
  Fade& fade = fades_.of(playback);
  catchUpSides(fade, again);
  if ((fade.isPaused && fade.owner != moved_) || (fade.blendedAt == core_.now && again != Rewrite::kAll)) return;
  fade.blendedAt = core_.now;
  blendedFade_ = nullptr;
  if (!writeAsPose(fade)) addFadeWrites(fade);
  if (const Playback owner = core_.playbacks[fade.owner]; owner.has(kLayered))
    forEachStack(owner, [&](StackId stack) { stacks_[touch(stack)].isUnshown = true; });
}

void Mixer::catchUp(Layers& layers, Rewrite again) {
  const bool isSettled = layers.settledAt == core_.now && layers.settledLook == looks_;
  layers.settledAt = core_.now;
  layers.settledLook = looks_;
  if (isSettled && layers.isDeep() && again != Rewrite::kAll) return;
  for (const Layer& layer : core_.arena[layers.list]) {
    if (layer.kind() != Layer::Kind::kVacant) catchUp(core_.playbacks[layer.id], again);
  }
}

/// All that it shows; or as a repeat, just one field of one stack. Returns whether there was any.
bool Mixer::addFadeWrites(const Fade& fade, StackId only, const HostField* repeated) {
  const Playback owner = core_.playbacks[fade.owner];
  const std::span<const FadeField> fields = core_.arena[fade.fields];
  const bool isLast = fades_.progress(fade) == 1;
  const std::size_t before = writes_.size();
  StackId stack = only;
  // Repeats come field by field, and a character has hundreds.
  if (repeated != nullptr && (stretch_.step != step_ || stretch_.stack != only || stretch_.owner != owner.id)) {
    const auto isHere = [entity = stacks_[only].entity](const FadeField& it) { return it.entity == entity; };
    stretch_ = {step_, only, owner.id,
                static_cast<std::size_t>(std::find_if(fields.begin(), fields.end(), isHere) - fields.begin()),
                static_cast<std::size_t>(fields.rend() - std::find_if(fields.rbegin(), fields.rend(), isHere))};
  }
  const std::size_t end = repeated != nullptr ? std::min(stretch_.end, fields.size()) : fields.size();
  for (std::size_t i = repeated != nullptr ? stretch_.first : 0; i < end; ++i) {
    const FadeField& it = fields[i];
    if (repeated != nullptr && (it.field != repeated || it.entity != stacks_[only].entity)) continue;
    if (!it.field->isBound || !(it.goesOut() || it.comesIn(owner))) continue;
    if (std::exchange(blendedFade_, &fade) != &fade) blended_ = fades_.blend(fade);
    if (stack == kNoStack || stacks_[stack].entity != it.entity) stack = touch(stacks_.find(it.entity));
    add({core_.now, owner.record.serial, 0, blended_[i], it.field, stack, owner.id, isLast, repeated != nullptr});
  }
  return writes_.size() > before;
}

bool Mixer::repeat(StackId id, const Layer& layer, const HostField& field) {
  const Playback playback = core_.playbacks[layer.id];
  catchUp(playback, Rewrite::kNone);
  if (layer.kind() == Layer::Kind::kFade)
    return !playback.has(kPaused) && addFadeWrites(fades_.of(playback), id, &field);
  if (!playback.isAdvancing()) return false;
  const std::size_t before = writes_.size();
  forEachTrack(playback, layer, stacks_[id].entity, [&](std::size_t touch, const LinkedTrack& track) {
    const auto part = static_cast<std::size_t>(std::find(track.run.fields.begin(), track.run.fields.end(), &field) -
                                               track.run.fields.begin());
    if (part >= track.run.width || touch >= playback.record.reads) return;
    Cursor cursor;
    playback.times(playback.timeline().touches[touch].track).locate(playback.playhead(), cursor);
    if (!cursor.moving) return;
    add({core_.now, layer.serial, 0, core_.valueAt(playback, touch, cursor)[part], &field, id, layer.id, false, true});
  });
  return writes_.size() > before;
}

void Mixer::repeatNewest(StackId id, const HostField& field) {
  if (field.id >= searches_.size()) searches_.resize(core_.host.fieldCount());
  Search& search = searches_[field.id];
  const bool isKnown = search.stack == id && search.moment == core_.now && search.epoch == epoch_;
  if (isKnown && search.step == step_) return;
  const Stack& stack = stacks_[touch(id)];
  const std::span<const Layer> layers = core_.arena[stack.bases.list];
  std::size_t end = isKnown ? stacks_.countUpTo(stack.bases, search.serial) : layers.size();
  search = {id, core_.now, epoch_, step_, 0};
  // The layers under the one that is found, or under a claim, need not be brought up: nothing of theirs would show.
  const Claim* claimed = stacks_.find(stack.claims, field);
  for (const std::uint64_t oldest = claimed != nullptr && claimed->moment == core_.now ? claimed->serial : 0; end > 0;
       --end) {
    const Layer& layer = layers[end - 1];
    if (layer.serial < oldest ||
        (layer.kind() != Layer::Kind::kVacant && layer.id != moved_ && repeat(id, layer, field))) {
      search.serial = layer.serial;
      return;
    }
  }
}

StackId Mixer::touch(StackId id) {
  assert(id != kNoStack);
  if (!std::exchange(stacks_[id].isTouched, true)) touched_.push_back(id);
  return id;
}

HWY_NOINLINE void Mixer::flush() {
  // A playback that is brought up can write to the stacks of its other entities, so both lists may grow meanwhile.
  for (std::size_t stack = 0, write = 0; stack < touched_.size() || write < writes_.size();) {
    if (stack < touched_.size()) {
      Stack& it = stacks_[touched_[stack++]];
      if (core_.isHostLooking || !it.bases.isDeep()) catchUp(it.bases, Rewrite::kStandingStill);
      if (core_.isHostLooking) catchUp(it.offsets, Rewrite::kStandingStill);
      if (core_.isHostLooking && it.overlays.count > 0) catchUp(it.overlays, Rewrite::kStandingStill);
    } else if (const Write it = writes_[write++]; !it.isRepeat && stacks_[it.stack].bases.count > 1) {
      repeatNewest(it.stack, *it.field);
    }
  }
  // Where two roles of a playback name one entity, a tween under way stands, as it would if it were repeated.
  const auto isBefore = [](const Write& a, const Write& b) {
    return std::tie(a.moment, a.serial, b.isLast, a.sequence) < std::tie(b.moment, b.serial, a.isLast, b.sequence);
  };
  if (!std::is_sorted(writes_.begin(), writes_.end(), isBefore)) format::sort(writes_, isBefore);
  for (const Write& write : writes_) apply(write);
  for (const StackId id : touched_) {
    stacks_[id].isTouched = false;
    if (stacks_[id].isUnshown && !mayShowLater(stacks_[id])) show(id);
  }
  writes_.clear();
  touched_.clear();
  moved_ = kNoPlayback;
  blendedFade_ = nullptr;
  ++step_;
}

bool Mixer::claim(const Write& write) {
  Stack& stack = stacks_[write.stack];
  Claim* known = stacks_.find(stack.claims, *write.field);
  if (known != nullptr && std::tie(write.moment, write.serial) < std::tie(known->moment, known->serial))
    return !write.isOverdue && (known->moment < core_.now || write.serial >= known->serial);
  // Only in a deep stack can a write for an earlier moment still come.
  if (!write.isLast || (write.moment < core_.now && (core_.isHostLooking || !stack.bases.isDeep()))) return true;
  const Claim made{write.moment, write.serial, write.field->id};
  known != nullptr ? void(*known = made)
                   : core_.arena.insert(stack.claims, stacks_.placeOf(stack.claims, *write.field), made);
  stacks_.markDirty(write.stack);
  return true;
}

void Mixer::apply(const Write& write) {
  Stack& stack = stacks_[write.stack];
  if (!write.isLast && write.field->id < searches_.size())
    searches_[write.field->id].serial = std::max(searches_[write.field->id].serial, write.serial);
  if (stack.isContested() && !claim(write)) return;
  if (Cell* cell = stacks_.find(stack.cells, *write.field)) {
    if (look(stack, *cell)) {
      setBase(stack, *cell, write.value);
      stack.isUnshown = true;
      return;
    }
  } else if (write.field->component->write(stack.entity, FieldRun::of(*write.field), {write.value})) {
    return;
  }
  const Playback playback = core_.playbacks[write.id];
  noteDead(playback, stack.entity);
  if (Fade* fade = fades_.ownedBy(playback)) forgetInFade(*fade, stack.entity);
}

HWY_NOINLINE void Mixer::settleForReads(PlaybackId id, std::size_t first, std::size_t end) {
  const Playback playback = core_.playbacks[id];
  Fade* const fade = end - first == playback.link.tracks.size() ? fades_.ownedBy(playback) : nullptr;
  if (fade != nullptr && fade->isOfPoses && isAloneOnPoses(*fade)) {
    catchUpSides(*fade, Rewrite::kStandingStill);
    if (writeAsPose(*fade)) {
      fade->blendedAt = core_.now;
      return flush();
    }
  }
  for (std::size_t touch = first; touch < end; ++touch) {
    const LinkedTrack& track = playback.link.touched(touch);
    const StackId stack = stackOf(playback, track.role);
    for (std::size_t i = 0; stack != kNoStack && i < track.run.width; ++i) repeatNewest(stack, *track.run.fields[i]);
  }
  flush();
}

void Mixer::readBases(const Playback& playback, const LinkedTrack& track, Parts& values) {
  const std::uint32_t role = playback.roleOf(track);
  const bool isLayer = playback.isAdditive() && playback.has(kJoined);
  if (isLayer) playback.record.set(kLayered);
  if (playback.isGone(role) || !track.run.component->read(playback.entity(role), track.run, values))
    return readDefaults(playback.id, track, values);
  const StackId stack = isDirect(playback) && playback.has(kJoined) ? kNoStack : stacks_.find(playback.entity(role));
  if (stack == kNoStack || (!isLayer && stacks_[stack].cells.empty())) return;
  for (std::size_t i = 0; i < track.run.width; ++i) values[i] = baseOf(stack, *track.run.fields[i], values[i], isLayer);
}

HWY_NOINLINE void Mixer::readDefaults(PlaybackId id, const LinkedTrack& track, Parts& values) {
  const Playback playback = core_.playbacks[id];
  noteGone(playback.id, track.role);
  const TimelineData& timeline = playback.timeline();
  for (std::size_t i = 0; i < track.run.width; ++i)
    values[i] = timeline.fields[track.reads[i] - timeline.layout.reads].defaultValue;
}

void Mixer::readTrack(const Playback& playback, std::size_t touch) {
  const LinkedTrack& track = playback.link.touched(touch);
  Parts values{};
  readBases(playback, track, values);
  if (track.kind == format::TrackKind::kQuat) values = core_.kernels.normalize(values);
  const Registers registers = playback.registers();
  for (std::size_t i = 0; i < track.run.width; ++i) registers[track.reads[i]] = values[i];
  if (playback.hasTrackers()) lookAtTargets(core_.kernels, playback, Look::kAtFallbacks);
  for (std::size_t i = 0; playback.isAdditive() && i < track.run.width; ++i)
    playback.output(track.column + i) = values[i];
}

void Mixer::read(const Playback& playback, std::uint32_t count) {
  assert(count <= playback.timeline().touches.size());
  if (playback.record.reads >= count) return;
  if (playback.inherits()) inherit(playback.id, playback.record.reads, count);
  if (playback.has(kTakesOver)) takeOver(playback.id, playback.record.reads, count);
  if (!isDirect(playback)) settleForReads(playback.id, playback.record.reads, count);
  for (std::size_t touch = playback.record.reads; touch < count; ++touch) {
    if (!playback.hasRead(touch)) readTrack(playback, touch);
  }
  playback.record.reads = count;
  if (playback.isAdditive() || playback.has(kInFade)) invalidate(playback);
}

HWY_NOINLINE void Mixer::prime(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (playback.hasOverlays() && playback.hasTrackers()) readForOverlays(id);
  join(playback);
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  settleForReads(playback.id, 0, touches.size());
  for (std::size_t touch = 0; touch < touches.size(); ++touch) {
    if (touches[touch].hasFrom) readTrack(playback, touch);
  }
  playback.record.clear(kWantsPrime);
  playback.setPrimed();
  restack(playback);
  invalidate(playback);
  settle(playback, {.to = playback.playhead(), .forcedFrom = 0, .isLeap = true});
}

void Mixer::reserve(Room& room, std::size_t layers, std::size_t fields) {
  // Each may write a field once, and once more as a repeat.
  room.make(writes_, 2 * layers * fields);
  room.make(touched_, layers * fields);
  room.make(muted_, layers);
  room.make(frozenOverlays_, 4 * fields);
  room.make(sums_, core_.host.fieldCount());
  room.make(searches_, core_.host.fieldCount());
}

}  // namespace tween::detail
