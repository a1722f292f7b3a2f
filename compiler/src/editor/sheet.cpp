#include "tween/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "check/checker.hpp"
#include "flatten/schedule.hpp"

namespace tween::editor {
namespace {

using syntax::ClauseKind;
using syntax::Expr;
using syntax::ExprKind;

Extent extentOf(syntax::Span span) { return {span.begin, span.end}; }
Extent extentOf(const Expr* expr) { return expr != nullptr ? extentOf(expr->span) : Extent(); }

const Expr* valueOf(const syntax::Statement& statement, ClauseKind kind, std::size_t place = 0) {
  for (const syntax::Clause& clause : statement.clauses) {
    if (clause.kind == kind && place < clause.values.size()) return &clause.values[place];
  }
  return nullptr;
}

const Expr* periodOf(const Expr& spring) {
  for (const Expr& argument : spring.operands) {
    if (argument.kind == ExprKind::kNamed && argument.text == "period") return argument.operands.data();
  }
  return spring.operands[0].kind == ExprKind::kNamed ? nullptr : spring.operands.data();
}

/// The scheduler lays a timeline out for its defaults.
void giveDefaults(check::Timeline& timeline, const Arguments& arguments, check::Terms& terms) {
  for (check::Parameter& parameter : timeline.signature.parameters) {
    const Type type = parameter.symbol.type;
    const auto given = arguments.find(parameter.name);
    if (given == arguments.end() || type > Type::kTime || given->second.size() != check::partsOf(type)) continue;
    check::Typed& value = parameter.defaultValue.emplace(check::Typed{.type = type});
    std::ranges::transform(given->second, value.parts.begin(), [&](double number) {
      return type == Type::kTime ? terms.constant(check::Number{0, std::round(number * Time::kFlicksPerSecond)})
                                 : terms.constant(static_cast<float>(number));
    });
  }
}

/// Joins what the scheduler made of a timeline to what the parser saw.
class SheetMaker {
 public:
  SheetMaker(const syntax::Sources& sources, const check::Files& files, const check::Model& model,
             const check::Timeline& timeline)
      : sources_(sources), files_(files), model_(model), timeline_(timeline) {}

  std::optional<Sheet> make() {
    syntax::Reporter reporter;
    std::vector<flatten::Placement> placements;
    const std::vector<bool> noneFailed(model_.timelines.size());
    if (!flatten::schedule(model_, timeline_, noneFailed, schedule_, reporter, &placements)) return std::nullopt;
    const syntax::SourceFile& file = sources_[timeline_.span.file];
    sheet_ = {.file = file.path, .text = file.text, .tweens = schedule_.tweens.size()};
    double latest = 0;
    for (std::size_t i = 0; i < placements.size(); ++i) {
      Bar bar = barOf(timeline_.statements[i], placements[i], i > 0 ? placements[i - 1] : flatten::Placement());
      if (bar.word == "step") bar.begin = latest;
      latest = std::max(latest, bar.end);
      sheet_.bars.push_back(std::move(bar));
    }
    return std::move(sheet_);
  }

 private:
  [[nodiscard]] double seconds(format::Flicks time) const {
    if (time == format::kEndless) return std::numeric_limits<double>::infinity();
    return Time::fromFlicks(schedule_.times[time]).seconds();
  }

  [[nodiscard]] const std::vector<syntax::Declaration>& declarationsOf(syntax::Span span) const {
    return files_.files[span.file].tree.declarations;
  }

  [[nodiscard]] const syntax::Statement& written(const check::Statement& statement) const {
    const auto isBefore = [&](const auto& it) { return it.span.end <= statement.span.begin; };
    const syntax::Declaration& timeline = *std::ranges::partition_point(declarationsOf(statement.span), isBefore);
    return *std::ranges::partition_point(timeline.statements, isBefore);
  }

  [[nodiscard]] Extent easeOf(const Expr* ease) const {
    if (ease == nullptr || ease->kind != ExprKind::kName || timeline_.signature.places.contains(ease->text))
      return extentOf(ease);
    const std::vector<syntax::Declaration>& all = declarationsOf(ease->span);
    const auto declared = std::ranges::find_if(all, [&](const syntax::Declaration& it) {
      return it.kind == syntax::DeclarationKind::kEase && it.name.text == ease->text;
    });
    return extentOf(declared != all.end() ? declared->value : ease);
  }

  std::size_t rowOf(const flatten::Tween& tween) {
    const std::uint32_t entity = schedule_.targets[tween.targets[0]].entity;
    const auto [place, isNew] = rows_.try_emplace({entity, tween.property}, sheet_.rows.size());
    if (!isNew) return place->second;
    const syntax::Statement& statement = written(*tween.statement);
    const bool faces = tween.leader != format::kNone;
    Row& row = sheet_.rows.emplace_back();
    row.property = sources_.text((faces ? *valueOf(statement, ClauseKind::kFacing) : statement.operands[0]).span);
    for (const check::Parameter& parameter : timeline_.signature.parameters) {
      if (parameter.symbol.type == Type::kEntity && parameter.symbol.index == entity) row.entity = parameter.name;
    }
    for (const std::uint32_t field : model_.properties[tween.property].fields)
      row.fields.push_back(check::fieldName(model_.module, field));
    return place->second;
  }

  [[nodiscard]] Segment segmentOf(const flatten::Cue& cue, const syntax::Statement& statement) const {
    Segment segment{seconds(cue.begin), seconds(cue.begin) + seconds(cue.length)};
    const flatten::Tween& tween = schedule_.tweens[cue.index];
    const auto key = static_cast<std::size_t>(tween.stretch - tween.motion().stretches.data());
    if (key < statement.keys.size()) segment.time = extentOf(statement.keys[key].time.span);
    segment.ease =
        easeOf(key < statement.keys.size() ? statement.keys[key].ease : valueOf(statement, ClauseKind::kOver, 1));
    return segment;
  }

  Bar barOf(const check::Statement& checked, const flatten::Placement& place, const flatten::Placement& before) {
    using enum syntax::StatementKind;
    const syntax::Statement& statement = written(checked);
    const Expr* const spring = valueOf(statement, ClauseKind::kWith);
    const Expr* length = valueOf(statement, statement.kind == kRun ? ClauseKind::kFor : ClauseKind::kOver);
    if (spring != nullptr) length = periodOf(*spring);
    if (statement.kind == kStep && !statement.operands.empty()) length = statement.operands.data();
    Bar bar{.word = wordOf(statement.kind),
            .text = extentOf(statement.span),
            .begin = seconds(place.begin),
            .end = seconds(place.end),
            .after = extentOf(valueOf(statement, ClauseKind::kAfter)),
            .length = extentOf(length),
            .isSpring = spring != nullptr,
            .isOverlay = checked.isOverlay};

    for (std::size_t i = before.tweens; i < place.tweens; ++i) {
      const std::size_t row = rowOf(schedule_.tweens[i]);
      if (std::ranges::find(bar.rows, row) == bar.rows.end()) bar.rows.push_back(row);
    }
    if (statement.kind > kKeys) {
      const Expr* named = statement.kind == kStep ? valueOf(statement, ClauseKind::kEmit) : statement.operands.data();
      if (named != nullptr) bar.name = named->text;
      return bar;
    }
    for (std::size_t i = before.cues; i < place.cues; ++i) {
      const flatten::Cue& cue = schedule_.scopes[0].cues[i];
      if (schedule_.tweens[cue.index].leader == format::kNone) bar.segments.push_back(segmentOf(cue, statement));
    }
    return bar;
  }

  const syntax::Sources& sources_;
  const check::Files& files_;
  const check::Model& model_;
  const check::Timeline& timeline_;
  flatten::Schedule schedule_;
  Sheet sheet_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> rows_;  // By entity and property.
};

}  // namespace

std::optional<Sheet> layOut(std::string_view source, std::string_view timeline, const Arguments& arguments,
                            const CompileOptions& options) {
  syntax::Sources sources;
  syntax::Reporter reporter;
  const check::Files files = check::load(source, options, sources, reporter);
  check::Model model = check::check(files, sources, reporter);
  const auto found = std::ranges::find_if(
      model.timelines, [&](const check::Timeline& it) { return it.isVisible && it.signature.name == timeline; });
  if (reporter.errorCount() > 0 || found == model.timelines.end()) return std::nullopt;
  giveDefaults(*found, arguments, model.terms);
  return SheetMaker(sources, files, model, *found).make();
}

}  // namespace tween::editor
