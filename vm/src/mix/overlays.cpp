// The scalar mixer's overlays: how they come into stacks and go, and what they show.
#include "mix/overlays.hpp"

#include <bit>

#include "mix/mixer.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {

/// The Sink that works on Mixer::sums_.
class Mixer::OverlaySums {
 public:
  OverlaySums(Mixer& mixer, const Stack& stack) : mixer_(mixer), core_(mixer.core_), stack_(stack) {}

  void keep(Bank bank) const {
    for (Sum& sum : mixer_.sums_) sum.banks[bank] = sum.value;
  }
  void swap() const {
    for (Sum& sum : mixer_.sums_) std::swap(sum.banks[kOutgoing], sum.value);
  }

  void apply(const Playback& playback, std::uint32_t role) const {
    const std::vector<std::uint32_t>& places = playback.link.roles[role].overlays;
    const auto runOf = [&](std::size_t k) -> const FieldRun& { return playback.link.overlay(places[k]).run; };
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (!sumOf(*runOf(k).fields[0]).isAlive) return mixer_.noteGone(playback.id, role);
    }
    const auto valueOf = [&](std::size_t k, std::size_t part) -> float& {
      Sum& sum = sumOf(*runOf(k).fields[part]);
      sum.hasLayer = true;
      return sum.value;
    };
    OverlayEvaluator(core_.kernels, core_.environment, playback.timeline(), playback.registers(), core_.scratch.data())
        .apply(
            playback.repeat(), playback.playhead(), playback.has(kHasPrimed), places.size(),
            [&](std::size_t k) { return places[k]; }, valueOf);
  }

  void pin(const FrozenOverlay& frozen) const {
    for (std::size_t i = 0; i < frozen.run.width; ++i) {
      Sum& sum = sumOf(*frozen.run.fields[i]);
      sum.value = frozen.values[i];
      sum.hasLayer = sum.isAlive;
    }
  }

  void weigh(const Playback& playback) { share_ = core_.weightOf(playback); }
  void weighFade(const Playback& playback) { share_ = mixer_.fades_.offsetWeight(playback); }

  void mix(Bank bank, const FieldRun& run, format::TrackKind kind) const {
    Parts first{};
    for (std::size_t i = 0; i < run.width; ++i) first[i] = sumOf(*run.fields[i]).banks[bank];
    const Parts mixed = core_.kernels.mix(kind, first, valuesOf(run), share_);
    for (std::size_t i = 0; i < run.width; ++i) {
      Sum& sum = sumOf(*run.fields[i]);
      sum.value = sum.banks[bank] = mixed[i];
    }
  }

  [[nodiscard]] Parts valuesOf(const FieldRun& run) const {
    Parts values{};
    for (std::size_t i = 0; i < run.width; ++i) values[i] = sumOf(*run.fields[i]).value;
    return values;
  }

 private:
  [[nodiscard]] Sum& sumOf(const HostField& field) const {
    assert(mixer_.stacks_.find(stack_.cells, field) != nullptr);
    return mixer_.sums_[mixer_.stacks_.placeOf(stack_.cells, field)];
  }

  Mixer& mixer_;
  Core& core_;
  const Stack& stack_;
  float share_ = 1;
};

void Mixer::addOverlays(const Stack& stack, PlaybackId frozen) {
  OverlaySums sums(*this, stack);
  const OverlayWalk walk(core_, stacks_, fades_, stack, sums);
  for (const Layer& layer : core_.arena[stack.overlays.list]) {
    if (layer.kind() == Layer::Kind::kVacant) continue;
    walk.walk(layer);
    if (layer.id != frozen) continue;
    walk.forEachRun(layer, [&](const FieldRun& run, format::TrackKind kind) {
      const auto isIt = [&](const FrozenOverlay& it) { return it.run == run && it.entity == stack.entity; };
      if (std::none_of(frozenOverlays_.rbegin(), frozenOverlays_.rend(), isIt))
        frozenOverlays_.push_back({stack.entity, run, sums.valuesOf(run), kind});
    });
  }
}

std::span<const FrozenOverlay> Mixer::freezeOverlays(const Playback& owner) {
  frozenOverlays_.clear();
  for (const PlaybackId side : {owner.id, fades_.of(owner).outgoing}) {
    if (side == kNoPlayback || !isCovering(core_.playbacks[side])) continue;
    const Playback playback = core_.playbacks[side];
    for (std::uint32_t role = 0; role < playback.roles(); ++role) {
      const StackId stack = stacks_.find(playback.entity(role));
      if (stack == kNoStack || (side != owner.id && stacks_.overlayOf(stacks_[stack], owner) != nullptr)) continue;
      settleEntity(playback.entity(role));
      show(stack, side);
    }
  }
  return frozenOverlays_;
}

void Mixer::cover(StackId id, const FieldRun& run) {
  Stack& stack = stacks_[id];
  for (const HostField* field : run.all()) {
    // Whatever the host holds will differ from this, and so be taken as the base.
    constexpr auto kUnknown = std::bit_cast<float>(kUntouched);
    if (stacks_.find(stack.cells, *field) == nullptr)
      core_.arena.insert(stack.cells, stacks_.placeOf(stack.cells, *field), {field->id, kUnknown, kUnknown});
    if (!field->isFinerThanFloat() || stacks_.find(stack.digits, *field) != nullptr) continue;
    const Cell cell = *stacks_.find(stack.cells, *field);
    core_.arena.insert(stack.digits, stacks_.placeOf(stack.digits, *field),
                       {field->id, bytesFor(*field, cell.base), bytesFor(*field, cell.stored)});
  }
}

void Mixer::unstackOverlays(const Playback& playback) {
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    const StackId stack = stacks_.find(playback.entity(role));
    if (stack != kNoStack) stacks_.removeLayer(stack, playback, Layer::Kind::kOverlay);
  }
}

void Mixer::stackOverlays(const Playback& playback) {
  const Fade* const fade = fades_.ownedBy(playback);
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    if (playback.isGone(role)) continue;
    StackId stack = kNoStack;
    const auto add = [&](const FieldRun& run) {
      if (stack == kNoStack)
        stacks_.addLayer(stack = openStack(playback.entity(role)), playback, role, Layer::Kind::kOverlay);
      cover(stack, run);
    };
    for (const std::uint32_t place : playback.link.roles[role].overlays) {
      if (playback.showsOverlays()) add(playback.link.overlay(place).run);
    }
    for (std::size_t i = 0; fade != nullptr && i < fade->overlays.size; ++i) {
      const FrozenOverlay it = core_.arena[fade->overlays][i];  // A copy, since the arena may move.
      if (it.entity == playback.entity(role) && std::ranges::all_of(it.run.all(), &HostField::isBound)) add(it.run);
    }
  }
}

HWY_NOINLINE void Mixer::restackOverlays(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  unstackOverlays(playback);
  stackOverlays(playback);
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    if (const StackId stack = stacks_.find(playback.entity(role)); stack != kNoStack)
      stacks_[touch(stack)].isUnshown = true;
  }
  flush();
}

HWY_NOINLINE void Mixer::readForOverlays(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  for (const LinkedTrack& track : playback.link.overlays) {
    if (!playback.isGone(track.role)) settleEntity(playback.entity(track.role));
    Parts values{};
    if (playback.isGone(track.role) || !track.run.component->read(playback.entity(track.role), track.run, values))
      readDefaults(id, track, values);
    const StackId stack = playback.isGone(track.role) ? kNoStack : stacks_.find(playback.entity(track.role));
    for (std::size_t i = 0; stack != kNoStack && i < track.run.width; ++i)
      values[i] = baseOf(stack, *track.run.fields[i], values[i], false);
    if (track.kind == format::TrackKind::kQuat) values = core_.kernels.normalize(values);
    for (std::size_t i = 0; i < track.run.width; ++i) playback.registers()[track.reads[i]] = values[i];
  }
  lookAtTargets(core_.kernels, playback, Look::kAtFallbacks);
}

}  // namespace tween::detail
