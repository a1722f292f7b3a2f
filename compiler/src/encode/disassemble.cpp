#include "tween/disassemble.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "check/model.hpp"
#include "format/serialize.hpp"
#include "format/verify.hpp"
#include "spelling.hpp"
#include "syntax/source.hpp"
#include "syntax/unicode.hpp"
#include "timeline/program_data.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

using format::Flicks;
using format::Instruction;
using format::kNone;
using format::Opcode;
using format::Operator;
using format::Slot;

std::string lengthText(Flicks length) { return length >= format::kEndless ? "forever" : timeText(length); }

std::string repeatText(const format::Repeat& repeat) {
  if (repeat.cycles == 1) return lengthText(repeat.length) + ", once";
  const std::string count = repeat.cycles == kForever ? "forever" : std::to_string(repeat.cycles) + " cycles";
  return lengthText(repeat.length) + (repeat.pingPong ? ", pingPong " : ", loop ") + count;
}

/// The lines of the files that a module came from, as far as they are at hand.
class SourceLines {
 public:
  SourceLines(const format::Module& module, std::string_view source) : module_(module) {
    for (const std::string& name : module.files) {
      const Result<std::string> text = decodeText(name.empty() ? source : standardSource(name));
      sources_.add(name, text && !source.empty() ? *text : std::string());
    }
  }

  [[nodiscard]] std::string describe(format::Location location) const {
    const std::string& name = module_.files[location.file];
    std::string text = (name.empty() ? "line " : name + ":") + std::to_string(location.line);
    const syntax::SourceFile& file = sources_[location.file];
    if (location.line == 0 || location.line > file.lineStarts.size()) return text;
    constexpr std::size_t kMaxShown = 120;
    std::string_view line = std::string_view(file.text).substr(file.lineStarts[location.line - 1], 8 * kMaxShown);
    line = line.substr(0, line.find('\n'));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.empty() ? text : text.append(": ").append(line.substr(0, syntax::skipCharacters(line, 0, kMaxShown)));
  }

 private:
  const format::Module& module_;
  syntax::Sources sources_;
};

class Disassembler {
 public:
  Disassembler(const detail::TimelineData& data, const SourceLines* lines, std::string& out)
      : module_(data.module()), timeline_(*data.code), constants_(data.constants), lines_(lines), out_(out) {
    nameRegisters();
  }

  void run() {
    heading();
    if (timeline_.setup.count > 0) {
      line(1, "at play");
      code(timeline_.setup, 0, 2);
      const std::size_t first = registers_.size() - timeline_.derived.size();
      for (std::size_t i = 0; i < timeline_.derived.size(); ++i)
        line(2, registers_[first + i] + " = " + slot(timeline_.derived[i]));
    }
    for (std::size_t i = 0; i < timeline_.trackers.size(); ++i) tracker(i);
    for (const format::Track& each : timeline_.tracks) track(each);
    for (const format::Track& each : timeline_.overlays) track(each);
    if (!timeline_.eventBlocks.empty()) {
      line(1, "events");
      events(timeline_.eventBlocks[0], 2);
    }
  }

 private:
  void line(std::size_t indent, std::string text) {
    // Names come from a file that anyone may have made, and this goes to a terminal.
    std::replace_if(
        text.begin(), text.end(), [](char c) { return static_cast<unsigned char>(c) < ' ' || c == 0x7F; }, ' ');
    out_.append(2 * indent, ' ').append(text).append("\n");
  }

  void source(format::Location location, std::size_t indent) {
    if (lines_ == nullptr || (location.file == shown_.file && location.line == shown_.line)) return;
    shown_ = location;
    line(indent, "// " + lines_->describe(location));
  }

  [[nodiscard]] std::string on(std::uint32_t entity) const { return entity == 0 ? "" : " on " + entities_[entity - 1]; }
  [[nodiscard]] std::string field(std::uint32_t index) const { return check::fieldName(module_, index); }

  void nameRegisters() {
    const auto addParts = [&](const std::string& name, std::size_t parts) {
      for (std::size_t i = 0; i < parts; ++i) registers_.push_back(parts == 1 ? name : name + "." + "xyzw"[i]);
    };
    for (const format::Parameter& parameter : timeline_.parameters) {
      addParts(parameter.name, format::registersOf(parameter.value.type));
      if (parameter.value.type == Type::kEntity) entities_.push_back(parameter.name);
    }
    if (timeline_.hasPlace) registers_.insert(registers_.end(), {"index", "count", "seed0", "seed1"});
    for (std::size_t i = 0; i < timeline_.timing.registers.size(); ++i)
      registers_.push_back("timed" + std::to_string(i));
    for (const format::Target target : timeline_.fields)
      registers_.push_back((target.layer == 0 ? "read(" : "beneath(") + field(target.field) + on(target.entity) + ")");
    for (std::size_t i = 0; timeline_.hasVelocities && i < timeline_.fields.size(); ++i)
      registers_.push_back("velocity(" + field(timeline_.fields[i].field) + on(timeline_.fields[i].entity) + ")");
    for (std::size_t i = 0; i < timeline_.trackers.size(); ++i) {
      const format::Tracker& tracker = timeline_.trackers[i];
      const std::size_t end = registers_.size() + registersOf(tracker);
      for (const char* group : {"seen", "live", "kept", "velocity"}) addParts(group + std::to_string(i), tracker.width);
      registers_.resize(end, "state" + std::to_string(i));
    }
    for (std::size_t i = 0; i < timeline_.derived.size(); ++i) registers_.push_back("$" + std::to_string(i));
  }

  [[nodiscard]] std::string slot(Slot from) const {
    if (from.space() == Slot::Space::kConstant) return numberText(constants_[from.index()]);
    return from.space() == Slot::Space::kRegister ? registers_[from.index()] : "%" + std::to_string(from.index());
  }

  [[nodiscard]] std::string point(std::span<const Slot> slots) const {
    return tupleText(slots.size(), [&](std::size_t i) { return slot(slots[i]); });
  }

  [[nodiscard]] std::string curve(std::uint32_t index) const {
    return curveText(module_, index, [&](Slot number) { return slot(number); });
  }

  [[nodiscard]] std::string literal(const format::Literal& value) const {
    if (value.type == Type::kTime) return timeText(value.time);
    if (value.type == Type::kEase) return curve(value.curve);
    return tupleText(format::registersOf(value.type), [&](std::size_t i) { return numberText(value.numbers[i]); });
  }

  void heading() {
    std::string text = "timeline " + timeline_.name;
    for (const format::Parameter& parameter : timeline_.parameters) {
      text.append(&parameter == timeline_.parameters.data() ? "(" : ", ").append(parameter.name).append(": ");
      text.append(nameOf(parameter.value.type));
      if (parameter.hasDefault) text.append(" = ").append(literal(parameter.value));
    }
    line(0, text + (timeline_.parameters.empty() ? ": " : "): ") + repeatText(timeline_.repeat));
    for (const format::Parameter& parameter : timeline_.parameters) {
      if (parameter.value.type == Type::kTime && !parameter.isOpen) line(1, parameter.name + " is fixed");
    }
    if (!timeline_.canLoop) line(1, "cannot be looped");
    if (timeline_.additive) line(1, "additive");
    if (timeline_.takesOver) line(1, "takeOver");
    if (!timeline_.channel.empty())
      line(1, "channel " + timeline_.channel +
                  (timeline_.channelFade > 0 ? " fade " + timeText(timeline_.channelFade) : ""));
    if (timeline_.onComplete != kNone) line(1, "onComplete " + module_.events[timeline_.onComplete]);
    if (timeline_.onCancel != kNone) line(1, "onCancel " + module_.events[timeline_.onCancel]);
    if (timeline_.groups.size() > 1) {
      line(1, "groups at " +
                  tupleText(timeline_.groups.size(), [&](std::size_t i) { return timeText(timeline_.groups[i]); }));
    }
    for (const format::Label& label : timeline_.labels) line(1, "label " + label.name + " at " + timeText(label.time));
  }

  [[nodiscard]] std::string operation(const format::Operation& operation) const {
    const auto input = [&](std::size_t i) { return slot(operation.inputs[i]); };
    if (operation.op <= Operator::kDivide)
      return input(0) + " " + "+-*/"[static_cast<std::size_t>(operation.op)] + " " + input(1);
    const auto [name, count] = describe(operation.op);
    if (count == 0) return std::string(name);
    return std::string(name) + (count == 1 ? "(" + input(0) + ")" : tupleText(static_cast<std::size_t>(count), input));
  }

  void code(format::Range range, std::size_t stack, std::size_t indent) {
    for (const format::Operation& each : slice(timeline_.code, range))
      line(indent, "%" + std::to_string(stack++) + " = " + operation(each));
  }

  void tracker(std::size_t index) {
    const format::Tracker& tracker = timeline_.trackers[index];
    std::string text = "live" + std::to_string(index) + " follows ";
    if (tracker.entity != kNone) {
      text += tupleText(tracker.fields.size(), [&](std::size_t i) { return field(tracker.fields[i]); }) +
              on(tracker.entity);
      if (!tracker.value.empty()) text += " else ";
    }
    if (!tracker.value.empty()) text += point(tracker.value);
    if (tracker.spring.empty()) return line(1, text);
    line(1,
         text + " with damping " + slot(tracker.spring[0]) + ", settling in " + slot(tracker.spring[1]) + " seconds");
    const format::Block& root = timeline_.blocks[tracker.block];
    const Instruction& statement = timeline_.instructions[root.instructions.first];
    code(root.code, 0, 2);
    code(statement.code, root.code.count, 2);
    line(2, "begin at " + point(pointOf(statement, 0)) + ", velocity " + point(pointOf(statement, 2)));
  }

  void track(const format::Track& track) {
    constexpr std::array kKinds{"track ", "angle track ", "quat track ", "discrete track "};
    const auto fieldAt = [&](std::size_t i) { return field(timeline_.fields[track.fields[i]].field); };
    const format::Target& first = timeline_.fields[track.fields[0]];
    line(1, kKinds[static_cast<std::size_t>(track.kind)] + tupleText(track.fields.size(), fieldAt) + on(first.entity) +
                (first.layer == 0 ? "" : " in overlay " + std::to_string(first.layer)));
    shown_ = {};
    block(timeline_.blocks[track.block], track.fields.size(), 0, 2);
  }

  void block(const format::Block& block, std::size_t width, std::size_t stack, std::size_t indent) {
    const bool isRoot = indent == 2;
    code(block.code, stack, indent);
    stack += block.code.count;
    if (isRoot) line(indent, "begin at " + point(std::span(timeline_.operands).subspan(block.entry, width)));
    for (const Instruction& instruction : slice(timeline_.instructions, block.instructions)) {
      source(instruction.location, indent);
      if (instruction.opcode == Opcode::kRepeat) {
        const format::Block& inner = timeline_.blocks[instruction.extra];
        line(indent, when(instruction) + "repeat " + repeatText(inner.repeat));
        this->block(inner, width, stack, indent + 1);
      } else {
        code(instruction.code, stack, indent);
        tween(instruction, width, indent);
      }
    }
  }

  static std::string when(const Instruction& instruction) {
    if (instruction.length == 0) return timeText(instruction.begin) + "  ";
    return timeText(instruction.begin) + ".." + lengthText(instruction.begin + instruction.length) + "  ";
  }

  [[nodiscard]] std::span<const Slot> pointOf(const Instruction& instruction, std::size_t index,
                                              std::size_t skipped = 0) const {
    return std::span(timeline_.operands)
        .subspan(instruction.operands + index * instruction.width + skipped, instruction.width);
  }

  void tween(const Instruction& instruction, std::size_t width, std::size_t indent) {
    if (instruction.length == 0) return line(indent, when(instruction) + "set " + point(pointOf(instruction, 1)));
    const auto [name, points] = describe(instruction.opcode);
    std::string text =
        when(instruction).append(name) + " " + point(pointOf(instruction, 0)) + " -> " + point(pointOf(instruction, 1));
    if (instruction.opcode == Opcode::kFollow) {
      text = when(instruction).append(name) + " " + point(pointOf(instruction, 0));
    } else if (isSpring(instruction.opcode)) {
      text += " push " + point(pointOf(instruction, 2)) + " damping " + slot(pointOf(instruction, 3).back());
    } else {
      if (points == 3) text += " by " + point(pointOf(instruction, 2));
      if (points == 4) text += " via " + point(pointOf(instruction, 2)) + " " + point(pointOf(instruction, 3));
      text += " " + curve(instruction.ease);
    }
    if (instruction.width != width || instruction.parts != format::kAllParts) {
      text += ", taking .";
      for (std::size_t i = 0; i < width; ++i) text += "xyzw"[instruction.parts >> 2 * i & 3];
    }
    line(indent, text);
    for (std::size_t span = 0; isPath(instruction.opcode) && span < instruction.extra; ++span) {
      const auto at = [&](std::size_t index) { return pointOf(instruction, 2 + 3 * span + index, span); };
      line(indent + 1, "via " + point(at(0)) + " " + point(at(1)) + " to " + point(at(2)) + ", " +
                           slot(*(at(2).data() + instruction.width)) + " along");
    }
  }

  void events(const format::EventBlock& block, std::size_t indent) {
    shown_ = {};
    for (const format::Emit& emit : slice(timeline_.emits, block.emits)) {
      source(emit.location, indent);
      code(emit.code, 0, indent);
      std::string values = emit.values.empty() ? "" : point(emit.values);
      if (emit.values.size() == 1) values.insert(0, "(").append(")");
      line(indent, timeText(emit.time) + "  emit " + module_.events[emit.name] + values + on(emit.entity));
    }
    for (const format::EventBlock& child : slice(timeline_.eventBlocks, block.children)) {
      line(indent, timeText(child.begin) + "  repeat " + repeatText(child.repeat));
      events(child, indent + 1);
    }
  }

  const format::Module& module_;
  const format::Timeline& timeline_;
  const float* constants_;
  const SourceLines* lines_;
  std::string& out_;
  std::vector<std::string> registers_;
  std::vector<std::string> entities_;
  format::Location shown_;
};

/// As a program stores them.
template <class... Parts>
std::size_t bytesOf(const Program& program, const Parts&... parts) {
  format::Writer writer(program.bytes()[4]);
  writer(parts...);
  return writer.bytes().size();
}

}  // namespace

std::vector<Listing> listTimelines(const Program& program, const DisassemblyOptions& options) {
  const format::Module& module = detail::moduleOf(program);
  const SourceLines lines(module, options.source);
  std::vector<Listing> listings;
  listings.reserve(module.timelines.size());
  for (const format::Timeline& stored : module.timelines) {
    const detail::TimelineData& data = *detail::playable(program.timelineAt(listings.size())).value();
    const format::Timeline& timeline = *data.code;
    listings.push_back({"", timeline.tracks.size() + timeline.overlays.size(),
                        timeline.instructions.size() + timeline.emits.size(), timeline.code.size(),
                        bytesOf(program, stored)});
    Disassembler(data, options.locations ? &lines : nullptr, listings.back().text).run();
  }
  return listings;
}

ByteCounts countBytes(const Program& program) {
  const format::Module& module = detail::moduleOf(program);
  ByteCounts counts{.constants = bytesOf(program, module.constants, module.curves)};
  for (const format::Rig& rig : module.rigs) counts.rigs += bytesOf(program, rig);
  for (const format::Timeline& timeline : module.timelines) {
    counts.keys += timeline.keys.size();
    counts.timelines += bytesOf(program, timeline) - timeline.keys.size();
  }
  counts.declarations = program.bytes().size() - counts.keys - counts.rigs - counts.timelines - counts.constants;
  return counts;
}

std::string disassemble(const Program& program, const DisassemblyOptions& options) {
  std::string out;
  for (const Listing& listing : listTimelines(program, options))
    out.append(out.empty() ? "" : "\n").append(listing.text);
  return out;
}

}  // namespace tween
