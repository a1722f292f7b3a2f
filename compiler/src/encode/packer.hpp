#pragma once

#include <deque>

#include "format/keys.hpp"

namespace tween::encode {

/// Turns the timelines of a module that are nothing but many keys into clips.
class Packer {
 public:
  /// With a tolerance above 0, keys are dropped and rounded.
  Packer(format::Module& module, double tolerance);

  /// No field of a clip is ever further than this from its exact value.
  [[nodiscard]] double worstError() const { return worstError_; }

 private:
  /// What the module's clips view.
  std::deque<std::vector<std::uint8_t>> streams_;
  double worstError_ = 0;
};

}  // namespace tween::encode
