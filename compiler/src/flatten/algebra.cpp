#include "flatten/algebra.hpp"

namespace tween::flatten {

using format::Operator;

Value Algebra::affine(Value value) {
  if (value.scale.is(0)) return opaque(value.offset, value.compounds);
  value.node = math_.add(math_.multiply(value.base, value.scale), value.offset);
  value.isWholeTurns = value.isWholeTurns && value.scale.is(1);
  value.rotation = format::kNone;
  return value;
}

Level Algebra::compounds(const Value& value) const {
  return std::max(value.compounds, value.hasBase() && !value.scale.is(1) ? graph_.level(value.base) : kAtPlay);
}

Value Algebra::add(const Value& a, Node offset) {
  Value sum = a;
  sum.offset = math_.add(a.offset, offset);
  return sum.offset == a.offset ? a : affine(sum);
}

Value Algebra::add(const Value& a, const Value& b) {
  if (graph_.level(a.base) < graph_.level(b.base)) return add(b, a);
  if (!b.hasBase()) return add(a, b.node);
  Value sum = a;
  if (a.base == b.base) {
    sum.scale = math_.add(a.scale, b.scale);
    sum.offset = math_.add(a.offset, b.offset);
    sum.compounds = std::max(a.compounds, b.compounds);
  } else {
    sum.offset = math_.add(a.offset, b.node);
    sum.compounds = std::max(a.compounds, graph_.level(b.node));
  }
  return affine(sum);
}

Value Algebra::multiply(const Value& a, Node factor) {
  if (factor.is(1)) return a;
  Value product = a;
  product.scale = math_.multiply(a.scale, factor);
  product.offset = math_.multiply(a.offset, factor);
  return affine(product);
}

Value Algebra::nearestAngle(const Value& from, const Value& target) {
  Value result = from;
  if (from.base == target.base && from.scale == target.scale) {
    result.offset = graph_.apply(Operator::kNearestAngle, from.offset, target.offset);
    return result.offset == target.offset ? target : affine(result);
  }
  if (from.isWholeTurns && !target.hasBase()) {
    result.offset = graph_.apply(Operator::kNearestAngle, from.offset, target.node);
    result = affine(result);
    // The sum can be a bit off where the turns cancel, and the tween must end at exactly its target.
    result.node = graph_.apply(Operator::kNearestAngle, result.node, target.node);
    return result;
  }
  result = opaque(graph_.apply(Operator::kNearestAngle, from.node, target.node),
                  std::max(compounds(from), compounds(target)));
  if (!target.hasBase() && result.hasBase()) {
    result.base = math_.subtract(result.node, target.node);
    result.offset = target.node;
    result.isWholeTurns = true;
  }
  return result;
}

Value Algebra::orElse(Node preferred, const Value& fallback) {
  return opaque(graph_.apply(Operator::kOrElse, preferred, fallback.node), compounds(fallback));
}

Value Algebra::ifZero(Node test, const Value& then, Node otherwise) {
  return opaque(graph_.apply(Operator::kIfZero, test, then.node, otherwise), compounds(then));
}

Rotation Algebra::rotationOf(const Values& values, const Targets& targets, bool isUnit) {
  const std::uint32_t known = values[0].rotation;
  const auto isPart = [&](const Value& value) { return value.rotation == known; };
  if (known != format::kNone && std::all_of(values.begin(), values.end(), isPart) &&
      rotations_[known].targets == targets) {
    return rotations_[known];
  }
  const Nodes source = nodesOf(values);
  return {targets, source, isUnit ? source : math_.normalise(source), math_.identity()};
}

Values Algebra::turn(Rotation rotation, const Nodes& by) {
  rotation.factor = math_.product(rotation.factor, by);
  const Nodes nodes = math_.product(rotation.base, rotation.factor);
  // Taken field by field, a turn multiplies.
  Values values = makeValues(4, [&](std::size_t i) { return opaque(nodes[i], graph_.level(nodes[i])); });
  for (Value& value : values) value.rotation = static_cast<std::uint32_t>(rotations_.size());
  rotations_.push_back(rotation);
  return values;
}

}  // namespace tween::flatten
