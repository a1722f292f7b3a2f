#include "flatten/tracks.hpp"
#include "flatten/sort.hpp"
#include "hash_index.hpp"

#include <algorithm>

namespace tween::flatten {
namespace {

/// By target: a number that it shares with just the other fields of its track.
std::vector<std::uint64_t> refine(const Schedule& schedule, const check::Model& model) {
  std::vector<std::uint64_t> classes;
  classes.reserve(schedule.targets.size());
  for (const format::Target target : schedule.targets) {
    classes.push_back(keyOf(target.entity + 1, model.module.fields[target.field].component));
  }
  // A tween moves its fields out of their classes, and those that were together stay together.
  std::uint64_t fresh = 0;
  const auto separate = [&](std::span<const std::uint32_t> targets) {
    std::array<std::uint64_t, 4> old{};
    for (std::size_t i = 0; i < targets.size(); ++i) {
      old[i] = classes[targets[i]];
      classes[targets[i]] = fresh + static_cast<std::uint64_t>(std::find(old.begin(), old.end(), old[i]) - old.begin());
    }
    fresh += 4;
  };
  for (const Tween& tween : schedule.tweens) {
    separate(targetsOf(tween, model));
    if (schedule.twins.empty()) continue;
    // An overlay counts as the read of its plain fields, and a track is read as one.
    Targets twins{};
    std::size_t count = 0;
    for (const std::uint32_t target : targetsOf(tween, model)) {
      if (schedule.twins[target] != kNone) twins[count++] = schedule.twins[target];
    }
    separate(std::span(twins).first(count));
  }
  return classes;
}

void collectTweens(const Schedule& schedule, const Scope& scope, Flicks origin,
                   std::vector<std::pair<Flicks, std::uint32_t>>& tweens) {
  for (const Cue& cue : scope.cues) {
    const Flicks begin = origin + schedule.times[cue.begin];
    if (cue.kind == Cue::Kind::kTween) tweens.emplace_back(begin, cue.index);
    if (cue.kind == Cue::Kind::kRepeat) collectTweens(schedule, schedule.scopes[cue.index], begin, tweens);
  }
}

}  // namespace

Partition partition(const Schedule& schedule, const check::Model& model) {
  const std::vector<std::uint64_t> classes = refine(schedule, model);
  std::vector<std::pair<Flicks, std::uint32_t>> tweens;
  tweens.reserve(schedule.tweens.size());
  collectTweens(schedule, schedule.scopes[0], 0, tweens);
  sortIfNeeded(tweens);

  Partition result{{}, std::vector<std::uint32_t>(classes.size(), kNone)};
  NumberMap<std::uint32_t> tracksByClass;
  for (const auto& [time, index] : tweens) {
    const check::Property& property = model.properties[schedule.tweens[index].property];
    const std::span<const std::uint32_t> targets = targetsOf(schedule.tweens[index], model);
    for (const std::uint32_t target : targets) {
      if (result.trackOf[target] != kNone) continue;
      const auto [place, isNew] = tracksByClass.add(classes[target], static_cast<std::uint32_t>(result.tracks.size()));
      if (isNew)
        result.tracks.push_back({property.type == Type::kQuat ? format::TrackKind::kQuat : format::TrackKind::kPlain});
      result.tracks[place].fields.push_back(target);
      result.trackOf[target] = place;
    }
    for (const std::uint32_t target : targets) {
      format::Track& track = result.tracks[result.trackOf[target]];
      const bool isWholeQuat = property.type == Type::kQuat &&
                               std::equal(targets.begin(), targets.end(), track.fields.begin(), track.fields.end());
      if (track.kind == format::TrackKind::kQuat && !isWholeQuat) track.kind = format::TrackKind::kPlain;
      if (property.isAngle) track.kind = format::TrackKind::kAngle;
      if (property.isDiscrete) track.kind = format::TrackKind::kDiscrete;
    }
  }
  return result;
}

}  // namespace tween::flatten
