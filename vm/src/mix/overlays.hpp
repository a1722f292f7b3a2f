#pragma once

#include "mix/fades.hpp"
#include "mix/stacks.hpp"
#include "timeline/overlays.hpp"

// What an overlay layer does to its stack's values, as a few steps. The scalar mixer carries them out at once, and the
// combiner writes them into a recipe.
namespace tween::detail {

/// Besides the values themselves there are two copies, for what a weight and a fade mix them with.
enum Bank : std::uint8_t { kBeneath, kOutgoing };

/// A Sink has these steps:
///
///   keep(bank)              copies the values into a bank
///   swap()                  exchanges them with kOutgoing
///   apply(playback, role)   passes them through a role's overlays
///   pin(frozen)             sets some of them
///   weigh(playback)         takes its weight as the share
///   weighFade(playback)     takes that of the fade that it is in
///   mix(bank, run, kind)    mixes some of them from a bank by the share, and leaves the result in both
template <class Sink>
class OverlayWalk {
 public:
  OverlayWalk(Core& core, Stacks& stacks, Fades& fades, const Stack& stack, Sink& sink)
      : core_(core), stacks_(stacks), fades_(fades), stack_(stack), sink_(sink) {}

  void walk(const Layer& layer) const {
    const Playback playback = core_.playbacks[layer.id];
    if (!playback.has(kInFade)) return show(&layer);
    // Both sides of a fade are shown in its owner's place, if that has one here.
    const Fade& fade = fades_.of(playback);
    const Layer* const incoming = layerOf(fade.owner);
    if (incoming != nullptr && incoming != &layer) return;
    sink_.keep(kOutgoing);
    show(layerOf(fade.outgoing));
    forEachFrozen(fade, [&](const FrozenOverlay& it) { sink_.pin(it); });
    sink_.swap();
    show(incoming);
    sink_.weighFade(playback);
    forEachRun(layer, [&](const FieldRun& run, format::TrackKind kind) { sink_.mix(kOutgoing, run, kind); });
  }

  /// Calls `visit(run, kind)` with all that a layer shows, by itself or through its fade. A field may come again.
  template <class Visit>
  void forEachRun(const Layer& layer, Visit visit) const {
    const Playback playback = core_.playbacks[layer.id];
    if (!playback.has(kInFade)) return forEachOwnRun(&layer, visit);
    const Fade& fade = fades_.of(playback);
    for (const PlaybackId side : {fade.owner, fade.outgoing}) forEachOwnRun(layerOf(side), visit);
    forEachFrozen(fade, [&](const FrozenOverlay& it) { visit(it.run, it.kind); });
  }

 private:
  [[nodiscard]] const Layer* layerOf(PlaybackId id) const {
    return id != kNoPlayback ? stacks_.overlayOf(stack_, core_.playbacks[id]) : nullptr;
  }

  template <class Visit>
  void forEachRole(const Layer* layer, Visit visit) const {
    if (layer == nullptr) return;
    const Playback playback = core_.playbacks[layer->id];
    if (!playback.showsOverlays()) return;
    const bool isOne = layer->role != Layer::kSeveralRoles;
    for (std::uint32_t role = isOne ? layer->role : 0; role < (isOne ? layer->role + 1U : playback.roles()); ++role) {
      if (playback.entity(role) == stack_.entity && !playback.isGone(role)) visit(playback, role);
    }
  }

  template <class Visit>
  void forEachOwnRun(const Layer* layer, Visit visit) const {
    forEachRole(layer, [&](const Playback& playback, std::uint32_t role) {
      for (const std::uint32_t place : playback.link.roles[role].overlays)
        visit(playback.link.overlay(place).run, playback.link.overlay(place).kind);
    });
  }

  /// One has no cells if its entity has been found dead, or the host has since bound its component without it.
  template <class Visit>
  void forEachFrozen(const Fade& fade, Visit visit) const {
    const auto hasCell = [&](const HostField* it) { return it->isBound && stacks_.find(stack_.cells, *it) != nullptr; };
    for (const FrozenOverlay& it : core_.arena[fade.overlays]) {
      if (it.entity == stack_.entity && std::ranges::all_of(it.run.all(), hasCell)) visit(it);
    }
  }

  void show(const Layer* layer) const {
    if (layer == nullptr || !core_.playbacks[layer->id].showsOverlays()) return;
    const Playback playback = core_.playbacks[layer->id];
    const bool isWhole = !core_.isWeightMoving(playback) && core_.playbacks.weight(playback).to == 1;
    if (!isWhole) sink_.keep(kBeneath);
    forEachRole(layer, [&](const Playback&, std::uint32_t role) { sink_.apply(playback, role); });
    if (isWhole) return;
    sink_.weigh(playback);
    forEachOwnRun(layer,
                  [&](const FieldRun& run, format::TrackKind kind) { sink_.mix(kBeneath, run, weighedAs(kind)); });
  }

  Core& core_;
  Stacks& stacks_;
  Fades& fades_;
  const Stack& stack_;
  Sink& sink_;
};

}  // namespace tween::detail
