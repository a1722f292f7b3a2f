#pragma once

#include <map>
#include <string>
#include <vector>

#include "flatten/schedule.hpp"

namespace tween::flatten {

/// What a timeline's parameters stand for in one run of it, and so what its terms come to.
class Frame {
 public:
  /// What the frames of one schedule have in common.
  struct Shared {
    const check::Model& model;
    Schedule& schedule;
    std::map<OpenCurve, std::uint32_t> curves{};
    std::string easeFault{};  ///< What was wrong with an ease since this was last cleared.
    std::array<Node, format::kPlaceRegisters> place{};
    std::map<std::uint32_t, Node> timed{};  ///< By step: its register.
    std::uint32_t draws = 0;
    std::uint32_t layers = 0;
  };

  struct Operand {
    Node node;
    double exact = 0;  ///< With the defaults.
    /// In Schedule::times, if the term is timed and depends on what a play gives.
    std::uint32_t step = kNone;
  };

  /// For a timeline that is played: its arguments are registers.
  Frame(Shared& shared, const check::Timeline& timeline);
  /// For a `run` in `parent`.
  Frame(Frame& parent, const check::Statement& statement);

  [[nodiscard]] const check::Timeline& timeline() const { return timeline_; }
  [[nodiscard]] std::uint32_t origin() const { return origin_; }
  /// From the numbering of this timeline to that of the one that is played.
  [[nodiscard]] std::uint32_t entity(std::uint32_t own) const { return own == 0 ? self_ : entities_[own - 1]; }
  [[nodiscard]] Node node(check::Term term) const { return operand(term).node; }
  [[nodiscard]] Operand operand(check::Term term) const {
    if (term.isFormula) return values_[term.index - timeline_.formulas.first];
    const check::Number number = shared_.model.terms.number(term);
    return {Node(std::bit_cast<std::uint32_t>(number.value)), number.exact};
  }
  EaseRef ease(check::EaseId id);

  /// Says that the run repeats, as this scope. Its draws then depend on that too.
  void repeatAs(std::uint32_t scope);
  /// As format::Target::layer.
  std::uint32_t layerOf(const check::Statement& statement);
  /// That of its overlays. 0 if it has had none.
  [[nodiscard]] std::uint32_t ownLayer() const { return ownLayer_; }

 private:
  Frame(Shared& shared, const check::Timeline& timeline, std::uint32_t self, std::uint32_t outerOrigin);
  Operand& slot(check::Term formula) { return values_[formula.index - timeline_.formulas.first]; }
  void bind(std::uint32_t parameter, const check::Typed& value, Frame& from);
  void evaluate();
  /// Of a register that the times may depend on. `trial` is the value that the timeline is laid out for.
  Operand ofRegister(Node node, float trial, check::Use use);
  Operand draw(std::uint32_t salt, check::Use use);
  Operand apply(const check::Formula& formula, const std::array<Operand, 3>& inputs);
  EaseRef addCurve(const OpenCurve& curve);

  Shared& shared_;
  const check::Timeline& timeline_;
  std::uint32_t origin_;
  std::vector<Operand> values_;  // By formula.
  std::vector<EaseRef> eases_;   // By parameter.
  std::uint32_t self_;
  std::vector<std::uint32_t> entities_;  // By entity parameter.
  std::uint32_t firstDraw_;
  std::vector<Node> periods_;     // Of the repeats around it, if it draws.
  std::uint32_t plainLayer_ = 0;  // Its plain statements join this.
  std::uint32_t ownLayer_ = 0;
};

}  // namespace tween::flatten
