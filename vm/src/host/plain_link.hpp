#pragma once

#include <cstdint>
#include <vector>

#include "host/component.hpp"

namespace tween::detail {

struct Link;

/// What the Shortcuts need of a plain timeline: one that only tweens one component of the entity that it is played on,
/// takes only numbers, and has no events.
struct PlainLink {
  struct Field {
    const HostField* host = nullptr;
    /// The register for the value read.
    std::uint32_t read = 0;
    /// As in Landing.
    format::Slot landing;
    Flicks landsAt = 0;
  };

  /// Null if the timeline is not plain.
  Component* component = nullptr;
  /// In the order of TimelineData::touches.
  std::vector<Field> fields;
  /// How many touches, and so fields, are read at time 0.
  std::uint32_t firstTouches = 0;
  std::uint32_t firstFields = 0;
  /// When the next is read; else format::kEndless.
  Flicks nextTouch = format::kEndless;
  bool readsRotations = false;
  bool hasLandings = false;
};

PlainLink plainLinkOf(const Link& link);

}  // namespace tween::detail
