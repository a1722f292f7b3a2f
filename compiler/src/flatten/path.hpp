#pragma once

#include <span>
#include <vector>

#include "flatten/graph.hpp"
#include "format/bytecode.hpp"

namespace tween::flatten {

/// The operands of a kPath instruction that follow `from` and `to`, for a smooth curve through the points, each of
/// which has `width` parts and is taken from `origin`.
std::vector<Node> pathOperands(Graph& graph, std::span<const Nodes> points, const Nodes& origin, std::size_t width);

/// The angle of a tween's tangent, without a jump of a turn.
struct Facing {
  Node first;
  Node last;
  /// Those of the tween with a third part, for Opcode::kFacing or kFacingPath. None if it is straight.
  std::vector<Node> operands;
};
/// For a tween of two parts. It begins in the turn that is nearest to `before`, and keeps that where it has no length.
Facing facingOf(Graph& graph, const format::Instruction& tween, std::span<const Node> operands, Node before);

}  // namespace tween::flatten
