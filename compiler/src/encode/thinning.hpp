#pragma once

#include "format/keys.hpp"

namespace tween::encode {

struct Thinned {
  format::KeyTrack track;
  /// No field is ever further than this from the exact track's.
  double error = 0;
};

/// Some ways to keep an exact track within a tolerance with fewer and rounder keys. There are none for a track that has
/// jumps, eases or curves.
std::vector<Thinned> thin(const format::KeyTrack& exact, format::TrackKind kind, std::span<const format::Flicks> grid,
                          double tolerance);

}  // namespace tween::encode
