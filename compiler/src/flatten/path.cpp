#include "flatten/path.hpp"

#include <algorithm>

#include "check/geometry.hpp"

namespace tween::flatten {
namespace {

struct Abscissa {
  float at;
  float weight;
};
/// Five-point Gauss-Legendre on -1..1.
constexpr std::array<Abscissa, 5> kGauss{{{-0.9061798459F, 0.2369268851F},
                                          {-0.5384693101F, 0.4786286705F},
                                          {0, 0.5688888889F},
                                          {0.5384693101F, 0.4786286705F},
                                          {0.9061798459F, 0.2369268851F}}};

class Spline {
 public:
  Spline(Graph& graph, std::span<const Nodes> points, std::size_t width)
      : math_(graph), points_(points), width_(width) {
    for (std::size_t i = 0; i + 1 < points.size(); ++i) chords_.push_back(norm(difference(points[i + 1], points[i])));
  }

  /// From a point to its control point in one of the spans beside it. As in a Catmull-Rom spline the curve runs there
  /// parallel to the line between the point's neighbours; scaling that to the span keeps a short one from looping.
  Nodes handle(std::size_t point, std::size_t span) {
    const std::size_t previous = std::max<std::size_t>(point, 1) - 1;
    const std::size_t next = std::min(point + 1, chords_.size());
    Node around;
    for (std::size_t i = previous; i < next; ++i) around = math_.add(around, chords_[i]);
    const Node share = math_.divide(chords_[span], math_.scale(math_.nonZero(around), 3));
    Nodes result = difference(points_[next], points_[previous]);
    for (Node& part : std::span(result).first(width_)) part = math_.multiply(part, share);
    return result;
  }

  /// With the quadrature that the VM inverts: one rule on each half.
  Node length(std::size_t span, const Nodes& out, const Nodes& in) {
    const Nodes middle = difference(difference(difference(points_[span + 1], points_[span]), out), in);
    Node sum;
    for (const float centre : {0.25F, 0.75F}) {
      for (const Abscissa& abscissa : kGauss) {
        const float t = centre + 0.25F * abscissa.at;
        Nodes velocity{};
        for (std::size_t i = 0; i < width_; ++i) {
          velocity[i] = math_.scale(out[i], (1 - t) * (1 - t));
          velocity[i] = math_.add(velocity[i], math_.scale(middle[i], 2 * (1 - t) * t));
          velocity[i] = math_.add(velocity[i], math_.scale(in[i], t * t));
        }
        sum = math_.add(sum, math_.scale(norm(velocity), 0.75F * abscissa.weight));
      }
    }
    return sum;
  }

 private:
  Node norm(const Nodes& vector) { return math_.length(std::span(vector).first(width_)); }

  Nodes difference(const Nodes& a, const Nodes& b) {
    Nodes result{};
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = math_.subtract(a[i], b[i]);
    return result;
  }

  check::Geometry<Graph> math_;
  std::span<const Nodes> points_;
  std::size_t width_;
  std::vector<Node> chords_;
};

}  // namespace

std::vector<Node> pathOperands(Graph& graph, std::span<const Nodes> points, const Nodes& origin, std::size_t width) {
  check::Geometry math(graph);
  Spline spline(graph, points, width);
  std::vector<Node> operands;
  Node length;
  for (std::size_t span = 0; span + 1 < points.size(); ++span) {
    const Nodes out = spline.handle(span, span);
    const Nodes in = spline.handle(span + 1, span);
    for (std::size_t i = 0; i < width; ++i) operands.push_back(math.add(origin[i], math.add(points[span][i], out[i])));
    for (std::size_t i = 0; i < width; ++i)
      operands.push_back(math.add(origin[i], math.subtract(points[span + 1][i], in[i])));
    for (std::size_t i = 0; i < width; ++i) operands.push_back(math.add(origin[i], points[span + 1][i]));
    length = math.add(length, spline.length(span, out, in));
    operands.push_back(length);
  }
  return operands;
}

namespace {

struct Headings {
  Node first;
  Node middle;  ///< All others are within half a turn of this one.
  Node last;
};

// The tangents of a cubic lie on an arc of a parabola. Seen from the origin, that arc takes up less than half a turn,
// and so any of its points will do for the middle; unless the origin lies between the arc and its chord, when it takes
// up nearly any direction but that in which the parabola opens.
Headings headingsOf(Graph& graph, const std::array<Nodes, 4>& cubic, Node before) {
  using format::Operator;
  using Vector = std::array<Node, 2>;
  check::Geometry math(graph);
  const auto each = [](auto part) {
    const Node x = part(0);
    return Vector{x, part(1)};
  };
  std::array<Vector, 3> legs;
  for (std::size_t k = 0; k < 3; ++k)
    legs[k] = each([&](std::size_t i) { return math.subtract(cubic[k + 1][i], cubic[k][i]); });
  const auto cross = [&](const Vector& a, const Vector& b) {
    const Node first = math.multiply(a[0], b[1]);
    return math.subtract(first, math.multiply(a[1], b[0]));
  };
  const auto angle = [&](const Vector& of, Node near, Node ifNone) {
    const Node found = graph.apply(Operator::kNearestAngle, near, graph.apply(Operator::kAtan2, of[1], of[0]));
    return graph.apply(Operator::kIfZero, math.length(of), ifNone, found);
  };
  // At an end whose handle has no length, the next leg gives the direction.
  const auto angleAtEnd = [&](std::size_t end, Node near) {
    return angle(legs[end], near, angle(legs[1], near, angle(legs[2 - end], near, near)));
  };

  // The origin's barycentric coordinates in the legs' triangle, scaled so that their products cannot overflow.
  const Node size =
      math.nonZero(math.length(std::array{legs[0][0], legs[0][1], legs[1][0], legs[1][1], legs[2][0], legs[2][1]}));
  std::array<Node, 3> weights;
  for (std::size_t k = 0; k < 3; ++k)
    weights[k] = math.divide(math.divide(cross(legs[(k + 1) % 3], legs[(k + 2) % 3]), size), size);
  const Node outer = math.scale(math.multiply(weights[0], weights[2]), 4);
  const Node withinParabola = math.subtract(outer, math.multiply(weights[1], weights[1]));
  const Node withinChord = math.multiply(weights[0], weights[1]);
  const Node isWithin = graph.apply(Operator::kMax, Node{}, graph.apply(Operator::kMin, withinParabola, withinChord));
  const Node sign = graph.apply(Operator::kIfZero, isWithin, graph.constant(1), graph.constant(-1));
  const Vector middle = each([&](std::size_t i) {
    const Node ends = math.multiply(math.add(legs[0][i], legs[2][i]), sign);
    return math.add(math.scale(legs[1][i], 2), ends);
  });

  Headings headings{angleAtEnd(0, before)};
  headings.middle = angle(middle, headings.first, headings.first);
  headings.last = angleAtEnd(2, headings.middle);
  return headings;
}

}  // namespace

Facing facingOf(Graph& graph, const format::Instruction& tween, std::span<const Node> operands, Node before) {
  const auto point = [&](std::size_t at) { return Nodes{operands[at], operands[at + 1]}; };
  if (tween.opcode == format::Opcode::kLinear) {
    const Node angle = headingsOf(graph, {point(0), point(2), point(2), point(2)}, before).first;
    return {angle, angle, {}};
  }
  const bool isPath = tween.opcode == format::Opcode::kPath;
  Facing facing{before, before, {operands[0], operands[1], {}, operands[2], operands[3], {}}};
  Nodes begin = point(0);
  for (std::size_t at = 4; at < operands.size(); at += 7) {
    const Nodes end = point(isPath ? at + 4 : 2);
    const Headings headings = headingsOf(graph, {begin, point(at), point(at + 2), end}, facing.last);
    if (at == 4) facing.first = headings.first;
    facing.last = headings.last;
    facing.operands.insert(facing.operands.end(),
                           {operands[at], operands[at + 1], headings.middle, operands[at + 2], operands[at + 3], {}});
    if (isPath) facing.operands.insert(facing.operands.end(), {end[0], end[1], {}, operands[at + 6]});
    begin = end;
  }
  facing.operands[2] = facing.first;
  facing.operands[5] = facing.last;
  return facing;
}

}  // namespace tween::flatten
