#pragma once

namespace tween::detail {

/// The language's `pow`. Unlike the eases' power it is worked out in doubles, so that pow(10, 2) is 100 to the bit.
/// A negative base needs a whole exponent, and gives NaN otherwise.
float exactPower(float base, float exponent);

}  // namespace tween::detail
