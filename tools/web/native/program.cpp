// Programs, and what can be had of them without a Vm.

#include <malloc.h>

#include <cstdlib>

#include "items.hpp"

namespace tween::web {
namespace {

void describe(Reply& out, const FieldInfo& field) {
  out.text(field.component).text(field.field).text(field.name).number(field.defaultValue);
  out.number(field.isExtern).text(field.entity);
}

void describe(Reply& out, const ParameterInfo& parameter) {
  out.text(parameter.name).number(static_cast<int>(parameter.type)).number(parameter.isFixed);
  out.number(parameter.defaultValue.has_value());
  const Value value = parameter.defaultValue.value_or(Value());
  if (parameter.type == Type::kTime) {
    out.number(1).number(value.time().seconds());
  } else {
    out.list(value.numbers(), [&](float number) { out.number(number); });
  }
}

void describe(Reply& out, const Timeline& timeline) {
  const auto each = [&](const auto& item) { describe(out, item); };
  out.text(timeline.name()).number(timeline.length().seconds()).number(timeline.cycleLength().seconds());
  out.number(timeline.pingPong()).text(timeline.channel());
  out.list(timeline.parameters(), each);
  out.list(timeline.events(), [&](std::string_view name) { out.text(name); });
  out.list(timeline.labels(), [&](const LabelInfo& label) { out.text(label.name).number(label.time.seconds()); });
}

}  // namespace

TWEEN_EXPORT(loadProgram) {
  const Result<Program> program = Program::load(in.bytes());
  if (!out.accept(program)) return;
  out.object(new Program(*program));
  out.list(program->timelines(), [&](const Timeline& timeline) { describe(out, timeline); });
  out.list(program->fields(), [&](const FieldInfo& field) { describe(out, field); });
  out.list(program->externEases(), [&](std::string_view name) { out.text(name); });
}

TWEEN_EXPORT(destroyProgram) { delete &in.object<Program>(); }

// Apart from the rest, since it unpacks a clip.
TWEEN_EXPORT(timelineFields) {
  const Program& program = in.object<Program>();
  out.list(program.timelineAt(in.whole()).fields(), [&](const FieldInfo& field) { describe(out, field); });
}

TWEEN_EXPORT(ease) {
  const Result<Ease> ease = readEase(in);
  if (out.accept(ease)) out.number((*ease)(static_cast<float>(in.number())));
}

TWEEN_EXPORT(allocate) {
  void* const memory = std::calloc(in.whole() + std::size_t{1}, 1);
  memory != nullptr ? void(out.object(memory)) : out.refuse(Error(ErrorCode::kLimit, "there is not that much memory"));
}

TWEEN_EXPORT(free) { std::free(&in.object<char>()); }

TWEEN_EXPORT(bytesInUse) { out.number(static_cast<double>(mallinfo().uordblks)); }

}  // namespace tween::web
