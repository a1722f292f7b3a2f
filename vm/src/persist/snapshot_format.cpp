#include "persist/snapshot_format.hpp"

#include <algorithm>
#include <unordered_map>

#include "format/floats.hpp"

namespace tween::detail {
namespace {

Error damaged(const char* what) {
  return Error(ErrorCode::kInvalidData, std::string("the snapshot is damaged: ") + what);
}

bool isWithin(Flicks time, Flicks low, Flicks high) { return time >= low && time <= high; }

/// With `mayBeSpent`, it may be the one whose end has been announced.
bool hasSoundFlags(const SavedPlayback& it, const TimelineData& timeline, bool mayBeSpent) {
  const bool hasEnded = it.phase == Phase::kFinished || it.phase == Phase::kCancelled;
  const bool owes = it.has(kOwesComplete) || it.has(kOwesCancel);
  const bool isKept = it.phase == Phase::kFinished && it.has(kKeep);
  return (it.isUnderWay() || hasEnded) && (it.flags & ~kSavedFlags) == 0 &&
         (!it.has(kQueued) || (it.phase == Phase::kWaiting && !timeline.code->channel.empty())) &&
         (!it.has(kExpired) || (hasEnded && !owes)) &&
         (!hasEnded || owes || isKept || it.has(kExpired) || mayBeSpent) &&
         (!it.has(kOwesCancel) || it.phase == Phase::kCancelled) &&
         (!it.has(kPaused) || it.phase != Phase::kFinished) && (!it.has(kLayered) || timeline.isAdditive) &&
         (!it.has(kWantsPrime) || (it.phase != Phase::kRunning && !isKept && !it.has(kHasPrimed))) &&
         (!it.has(kBackwards) || (it.has(kBelowZero) && !timeline.hasFollowers));
}

bool hasSoundTimes(const SavedPlayback& it, const format::Timeline& code, Flicks clockTime) {
  const Flicks cycle = code.repeat.length;
  if (it.cycles != 1 &&
      (it.cycles < 1 || cycle == 0 || cycle == kNever || (it.cycles != kForever && it.cycles > kMaxTime / cycle + 1)))
    return false;
  const Flicks length = format::totalLength({cycle, it.cycles, false});
  const Flicks low = it.cycles == kForever && it.has(kBelowZero) ? -kMaxTime : 0;
  const Flicks high = std::min(length, kMaxTime);
  const bool backwards = it.has(kBackwards);
  const double rate = it.timeMap.rate;
  if (!isWithin(it.playhead.time, low, high) || !isWithin(it.timeMap.base, low, high) || !format::isFinite(rate) ||
      (backwards ? rate > 0 : rate < 0) || (it.has(kNudged) && rate == 0) ||
      !isWithin(it.rounding, -TimeMap::kRoundingUnits, TimeMap::kRoundingUnits)) {
    return false;
  }
  if (it.has(kPaused) && it.timeMap.base != it.playhead.time) return false;
  const bool hasStarted = it.phase == Phase::kRunning;
  const Flicks latestAnchor = (it.has(kPaused) ? 0 : clockTime) + (hasStarted ? 0 : kMaxTime);
  if (!isWithin(it.timeMap.anchor, 0, latestAnchor)) return false;
  if (it.phase == Phase::kWaiting) return it.stop == it.playhead.time && it.fired == 0;
  if (!hasStarted) return isWithin(it.stop, -kNever, kNever);
  return backwards ? isWithin(it.stop, it.cycles == kForever ? -kNever : 0, it.playhead.time)
                   : isWithin(it.stop, it.playhead.time, length);
}

class Checker {
 public:
  Checker(Links& links, Snapshot& snapshot, std::vector<Link*>& played)
      : links_(links), snapshot_(snapshot), played_(played) {}

  Result<> check(std::span<const Program> programs) {
    if (!isWithin(snapshot_.now, 0, kMaxTime) || snapshot_.serial > std::uint64_t{1} << 62)
      return damaged("its time is out of range");
    for (ClockState& clock : snapshot_.clocks) clock.timeMap.rate = rateFor(clock.rate);
    if (!Clocks::areValid(snapshot_.clocks, snapshot_.now)) return damaged("its clocks make no sense");
    clocks_.restore(snapshot_.clocks, snapshot_.now);
    if (Result<> found = findTimelines(programs); !found) return found;
    if (!numberPlaybacks()) return damaged("its ids do not match its playbacks");
    if (!takeEases()) return damaged("an ease makes no sense");
    if (!takeVariants()) return damaged("a playback's times make no sense");
    for (const Snapshot::Tagged& it : snapshot_.tags) {
      if (savedAs(it.id) == nullptr) return damaged("a tag has no playback");
      snapshot_.playbacks[places_[it.id]].saved.tag = it.tag;
    }
    if (!takeWeights() || !areOverlaysSound()) return damaged("an overlay makes no sense");
    for (std::size_t i = 0; i < played_.size(); ++i) {
      if (!isSound(snapshot_.playbacks[i].saved, *played_[i]->data))
        return damaged("a playback does not fit its timeline");
    }
    if (!areFadesSound()) return damaged("a crossfade makes no sense");
    const auto isEnd = [](const End& it) { return it.state == State::kFinished || it.state == State::kCancelled; };
    const bool isRestSound =
        snapshot_.announced.size() <= 1 && std::all_of(snapshot_.announced.begin(), snapshot_.announced.end(), isEnd) &&
        std::all_of(snapshot_.claims.begin(), snapshot_.claims.end(),
                    [&](auto& it) { return it.field < snapshot_.fields.size(); }) &&
        std::ranges::all_of(
            snapshot_.mutes,
            [&](auto& it) { return it.field < snapshot_.fields.size() && savedAs(it.id) != nullptr; }) &&
        std::all_of(snapshot_.skipped.begin(), snapshot_.skipped.end(), [&](auto& it) { return isSound(it); });
    return isRestSound ? Result<>() : damaged("it refers to something that is not in it");
  }

 private:
  Result<> findTimelines(std::span<const Program> programs) {
    std::unordered_map<std::uint64_t, const Program*> given;
    for (const Program& program : programs) {
      if (Access::data(program) != nullptr) given.emplace(Access::data(program)->fingerprint, &program);
    }
    std::vector<const Program*> found;
    for (const std::uint64_t fingerprint : snapshot_.programs) {
      const auto program = given.find(fingerprint);
      if (program == given.end()) {
        return Error(ErrorCode::kInvalidData,
                     "the snapshot is of other bytecode: it plays a program that is not among those given");
      }
      found.push_back(program->second);
    }
    for (const Snapshot::Playback& playback : snapshot_.playbacks) {
      const Timeline timeline =
          playback.program < found.size() ? found[playback.program]->timelineAt(playback.timeline) : Timeline();
      if (!timeline) return damaged("it plays a timeline that its program does not have");
      played_.push_back(&links_.of(timeline));
    }
    return {};
  }

  bool numberPlaybacks() {
    std::uint32_t next = 0;
    for (const std::uint8_t isUsed : snapshot_.ids) {
      if (isUsed > 1 || (isUsed != 0 && next == snapshot_.playbacks.size())) return false;
      if (isUsed != 0) snapshot_.playbacks[next].id = static_cast<PlaybackId>(places_.size());
      places_.push_back(isUsed != 0 ? next++ : format::kNone);
    }
    // Numbering anew only ever lowers an id.
    return next == snapshot_.playbacks.size() &&
           (snapshot_.handleIds.empty() || std::ranges::equal(snapshot_.handleIds, snapshot_.playbacks,
                                                              std::greater_equal(), {}, &Snapshot::Playback::id));
  }

  bool takeVariants() {
    for (const Snapshot::Variant& it : snapshot_.variants) {
      if (savedAs(it.id) == nullptr) return false;
      Link*& link = played_[places_[it.id]];
      if (link->variant != nullptr || it.key.size() != link->data->key.size()) return false;
      const Result<Link*> retimed = links_.retimed(it.isWeighted ? links_.weighted(*link) : *link, it.key);
      if (!retimed) return false;
      link = *retimed;
    }
    return true;
  }

  bool takeWeights() {
    for (const auto& [id, weight] : snapshot_.weights) {
      const SavedPlayback* saved = savedAs(id);
      if (saved == nullptr || saved->clock >= snapshot_.clocks.size() || !checkWeight(weight.from) ||
          !checkWeight(weight.to) || !isWithin(weight.begin, 0, clocks_.timeAt(saved->clock, snapshot_.now)) ||
          !isWithin(weight.length, 0, kMaxTime))
        return false;
      snapshot_.playbacks[places_[id]].saved.weight = weight;
    }
    return true;
  }

  [[nodiscard]] bool areOverlaysSound() const {
    const auto isField = [&](std::uint32_t field) { return field < snapshot_.fields.size(); };
    const auto isCell = [&](const Snapshot::Cell& it) {
      return isField(it.field) && (it.digits.empty() || it.digits.size() == 2 * sizeof(FieldBytes));
    };
    const auto isFrozen = [&](const Snapshot::FrozenOverlay& it) {
      const auto isInComponent = [&](std::uint32_t field) {
        return isField(field) && snapshot_.fields[field].component == snapshot_.fields[it.fields[0]].component;
      };
      return !it.fields.empty() && it.fields.size() <= 4 && it.values.size() == it.fields.size() &&
             it.kind <= format::TrackKind::kDiscrete && std::ranges::all_of(it.fields, isInComponent);
    };
    return std::ranges::all_of(snapshot_.cells, isCell) && std::ranges::all_of(snapshot_.frozenOverlays, isFrozen) &&
           std::ranges::is_sorted(snapshot_.frozenOverlays, {}, &Snapshot::FrozenOverlay::owner);
  }

  bool takeEases() {
    const auto curves = std::make_shared<const CurveSet>(std::move(snapshot_.curves));
    const auto needs = format::verifyCurves(curves->curves, curves->constants, curves->externEases.size());
    const auto isFinite = [](float number) { return format::isFinite(number); };
    if (!needs || !std::all_of(curves->constants.begin(), curves->constants.end(), isFinite)) return false;
    for (Snapshot::Playback& playback : snapshot_.playbacks) {
      for (const std::uint32_t index : playback.eases) {
        if (index >= needs->size() || (*needs)[index].registers > 0) return false;
        const format::Curve& curve = curves->curves[index];
        const bool isNamed = curve.kind == format::CurveKind::kNamed;
        playback.saved.eases.push_back(isNamed ? Access::makeEase(nullptr, curve.a) : Access::makeEase(curves, index));
      }
    }
    return true;
  }

  [[nodiscard]] bool isSound(const SavedPlayback& it, const TimelineData& timeline) const {
    std::size_t eases = 0;
    forEachEaseRegister(timeline, [&](std::size_t) { ++eases; });
    return it.serial >= 1 && it.serial <= snapshot_.serial && it.generation != 0 &&
           it.clock < snapshot_.clocks.size() && it.reads <= timeline.touches.size() &&
           it.entities.size() == timeline.entities && it.registers.size() == savedRegisters(timeline) &&
           it.eases.size() == eases && hasSoundFlags(it, timeline, !snapshot_.announced.empty()) &&
           hasSoundTimes(it, *timeline.code, clocks_.timeAt(it.clock, snapshot_.now));
  }

  /// Null if the id is not in use.
  [[nodiscard]] const SavedPlayback* savedAs(PlaybackId id) const {
    return id < places_.size() && places_[id] != format::kNone ? &snapshot_.playbacks[places_[id]].saved : nullptr;
  }

  [[nodiscard]] bool isSound(const Snapshot::Skipped& it) const {
    const SavedPlayback* saved = savedAs(it.id);
    return saved != nullptr && saved->has(kOwesComplete) && isWithin(it.skip.from, -kNever, kNever) &&
           isWithin(it.skip.to, 0, kMaxTime);
  }

  [[nodiscard]] bool isSound(const Snapshot::Fade& fade) const {
    const SavedPlayback& owner = *savedAs(fade.owner);
    const bool isAdditive = played_[places_[fade.owner]]->isAdditive;
    const Flicks clockTime = owner.has(kPaused) ? 0 : clocks_.timeAt(owner.clock, snapshot_.now);
    if (!isWithin(fade.length, 1, kMaxTime) || !isWithin(fade.begin, clockTime - fade.length, clockTime + kMaxTime) ||
        !(fade.leavingFrom >= 0 && fade.leavingFrom <= 1)) {
      return false;
    }
    if (owner.phase == Phase::kCancelled && (!isAdditive || fade.outgoing != kNoPlayback || owner.has(kPaused)))
      return false;
    if (fade.outgoing != kNoPlayback &&
        (savedAs(fade.outgoing)->phase != Phase::kCancelled || played_[places_[fade.outgoing]]->isAdditive))
      return false;
    for (std::size_t i = 0; i < fade.frozen.size(); ++i) {
      const Snapshot::Frozen& it = fade.frozen[i];
      if (it.field >= snapshot_.fields.size() || it.kind > FadeField::Kind::kDiscrete || fade.outgoing != kNoPlayback)
        return false;
      if (it.kind != FadeField::Kind::kQuat) continue;
      const auto isRest = [&](const Snapshot::Frozen& part) {
        return part.entity == it.entity && part.kind == FadeField::Kind::kPlain;
      };
      if (fade.frozen.size() - i < 4 || !std::all_of(&it + 1, &it + 4, isRest)) return false;
    }
    return true;
  }

  [[nodiscard]] bool areFadesSound() const {
    std::vector<bool> isInFade(places_.size());
    const auto take = [&](PlaybackId id) {
      if (savedAs(id) == nullptr || savedAs(id)->has(kQueued) || isInFade[id]) return false;
      isInFade[id] = true;
      return true;
    };
    for (const Snapshot::Fade& fade : snapshot_.fades) {
      if (!take(fade.owner) || (fade.outgoing != kNoPlayback && !take(fade.outgoing)) || !isSound(fade)) return false;
    }
    return std::all_of(snapshot_.playbacks.begin(), snapshot_.playbacks.end(), [&](const Snapshot::Playback& it) {
      const bool isLoneLayer = it.saved.has(kLayered) && !it.saved.isUnderWay();
      const bool hasStarted =
          it.saved.has(kPaused) || it.saved.timeMap.anchor <= clocks_.timeAt(it.saved.clock, snapshot_.now);
      if (isInFade[it.id]) return it.saved.phase == Phase::kWaiting || hasStarted;
      return !it.saved.has(kExpired) && !isLoneLayer;
    });
  }

  Links& links_;
  Snapshot& snapshot_;
  std::vector<Link*>& played_;
  Clocks clocks_;
  /// For each id: its place in Snapshot::playbacks, or kNone.
  std::vector<std::uint32_t> places_;
};

}  // namespace

Result<> openSnapshot(std::span<const std::uint8_t> bytes, std::span<const Program> programs, Links& links,
                      Snapshot& snapshot, std::vector<Link*>& played) {
  const auto contents = format::unseal(kSnapshotEnvelope, bytes);
  if (!contents) return contents.error();
  format::Reader reader(*contents);
  reader(snapshot);
  if (!reader.finished()) return damaged("it cannot be decoded");
  return Checker(links, snapshot, played).check(programs);
}

}  // namespace tween::detail
