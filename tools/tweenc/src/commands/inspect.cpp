#include <span>

#include "command.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/load.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"
#include "tween/disassemble.hpp"

namespace tweenc {
namespace {

std::string secondsText(tween::Time time) { return rounded(time.seconds(), 6) + "s"; }

std::string parameterText(const tween::ParameterInfo& parameter) {
  std::string text = std::string(parameter.name) + ": " + std::string(tween::nameOf(parameter.type));
  if (!parameter.defaultValue) return text;
  if (parameter.type == tween::Type::kTime)
    return text + " = " + secondsText(parameter.defaultValue->time()) + (parameter.isFixed ? " (fixed)" : "");
  const std::span<const float> numbers = parameter.defaultValue->numbers();
  return text + (numbers.empty() ? " (optional)" : " = " + valueText(numbers));
}

std::string lengthText(const tween::Timeline& timeline) {
  std::string whole = timeline.length() == tween::Time::forever() ? "endless" : secondsText(timeline.length());
  if (timeline.cycles() == 1) return whole;
  const std::string count = timeline.cycles() == tween::kForever ? "" : std::to_string(timeline.cycles()) + " ";
  return whole + ", in " + count + "cycles of " + secondsText(timeline.cycleLength()) +
         (timeline.pingPong() ? ", pingPong" : "");
}

std::string fieldText(const tween::FieldInfo& field) {
  return std::string(field.name) + (field.entity.empty() ? "" : " on " + std::string(field.entity));
}

std::string timelineText(const tween::Timeline& timeline, const tween::Listing& listing) {
  std::string text = "timeline " + std::string(timeline.name()) + "\n";
  const auto row = [&](std::string_view heading, std::string_view value) {
    if (!value.empty()) text += "  " + padRight(heading, 12) + std::string(value) + "\n";
  };
  const auto labelText = [](const auto& label) { return std::string(label.name) + " at " + secondsText(label.time); };
  row("length", lengthText(timeline));
  row("channel", timeline.channel());
  row("additive", timeline.additive() ? "yes" : "");
  row("parameters", join(timeline.parameters(), parameterText));
  row("fields", join(timeline.fields(), fieldText));
  row("events", join(timeline.events(), std::identity()));
  row("labels", join(timeline.labels(), labelText));
  row("size", counted(listing.bytes, "byte") + ", " + counted(listing.tracks, "track") + ", " +
                  counted(listing.instructions, "instruction"));
  return text;
}

std::string secondsJson(tween::Time time) { return time == tween::Time::forever() ? "null" : exact(time.seconds()); }

std::string parameterJson(const tween::ParameterInfo& parameter) {
  std::string text = "{\"name\": " + jsonString(parameter.name) + ", \"type\": " + jsonString(nameOf(parameter.type)) +
                     ", \"required\": " + (parameter.defaultValue ? "false" : "true");
  if (parameter.defaultValue && parameter.type == tween::Type::kTime) {
    text += ", \"default\": " + secondsJson(parameter.defaultValue->time());
    text += std::string(", \"fixed\": ") + (parameter.isFixed ? "true" : "false");
  } else if (parameter.defaultValue && !parameter.defaultValue->numbers().empty()) {
    const std::string parts = join(parameter.defaultValue->numbers(), jsonNumber);
    text += ", \"default\": " + (parameter.type == tween::Type::kFloat ? parts : "[" + parts + "]");
  }
  return text + "}";
}

std::string timelineJson(const tween::Timeline& timeline, const tween::Listing& listing) {
  std::string text = "  {\"name\": " + jsonString(timeline.name());
  const auto key = [&](std::string_view name, const std::string& value) {
    text += ",\n   " + jsonString(name) + ": " + value;
  };
  const auto list = [](const auto& items, const auto& describe) { return "[" + join(items, describe) + "]"; };
  const auto fieldJson = [](const tween::FieldInfo& field) {
    return "{\"name\": " + jsonString(field.name) +
           ", \"entity\": " + (field.entity.empty() ? "null" : jsonString(field.entity)) + "}";
  };
  const auto labelJson = [](const tween::LabelInfo& label) {
    return "{\"name\": " + jsonString(label.name) + ", \"time\": " + secondsJson(label.time) + "}";
  };
  key("length", secondsJson(timeline.length()));
  key("cycleLength", secondsJson(timeline.cycleLength()));
  key("cycles", timeline.cycles() == tween::kForever ? "null" : std::to_string(timeline.cycles()));
  key("pingPong", timeline.pingPong() ? "true" : "false");
  key("additive", timeline.additive() ? "true" : "false");
  key("channel", timeline.channel().empty() ? "null" : jsonString(timeline.channel()));
  key("parameters", list(timeline.parameters(), parameterJson));
  key("fields", list(timeline.fields(), fieldJson));
  key("events", list(timeline.events(), jsonString));
  key("labels", list(timeline.labels(), labelJson));
  key("bytes", std::to_string(listing.bytes));
  key("instructions", std::to_string(listing.instructions));
  key("disassembly", jsonString(listing.text));
  return text + "}";
}

int inspect(const Arguments& arguments) {
  const std::string path = arguments.value("FILE");
  const std::string bytes = readFile(path);
  const LoadedProgram loaded = loadProgram(path, bytes);
  logDiagnostics(loaded.diagnostics);
  if (!loaded.program) return kBadInput;

  const tween::Program& program = *loaded.program;
  const std::string_view source = isBytecode(path, bytes) ? std::string_view() : bytes;
  const std::vector<tween::Timeline> timelines = program.timelines();
  const std::vector<tween::Listing> listings = tween::listTimelines(program, {.source = source});
  const tween::ByteCounts counts = tween::countBytes(program);
  std::vector<std::pair<std::string, std::size_t>> shares{{"keys", counts.keys},
                                                          {"rigs", counts.rigs},
                                                          {"timelines", counts.timelines},
                                                          {"constants", counts.constants},
                                                          {"declarations", counts.declarations}};
  if (arguments.has("--json")) {
    const auto shareJson = [](const auto& it) { return jsonString(it.first) + ": " + std::to_string(it.second); };
    auto listing = listings.begin();
    const auto describe = [&](const tween::Timeline& timeline) { return timelineJson(timeline, *listing++); };
    writeOutput("{\"bytes\": " + std::to_string(program.bytes().size()) + ",\n \"bytesOf\": {" +
                join(shares, shareJson) + "},\n \"timelines\": [\n" + join(timelines, describe, ",\n") + "]}\n");
    return kSuccess;
  }
  std::erase_if(shares, [](const auto& it) { return it.second == 0; });
  writeOutput(counted(timelines.size(), "timeline") + " in " + counted(program.bytes().size(), "byte") +
              "\n  bytes of " +
              join(shares, [](const auto& it) { return it.first + " " + std::to_string(it.second); }) + "\n");
  for (std::size_t i = 0; i < timelines.size(); ++i) writeOutput("\n" + timelineText(timelines[i], listings[i]));
  for (const tween::Listing& listing : listings) writeOutput("\n" + listing.text);
  return kSuccess;
}

}  // namespace

Command inspectCommand() {
  return {.name = "inspect",
          .summary = "List a file's timelines, and show what the VM will do for each",
          .options = {positional("FILE", "A .tween or .twb file"), flag("--json", "Print JSON")},
          .examples = {"tweenc inspect door.tween", "tweenc inspect door.twb --json"},
          .run = inspect};
}

}  // namespace tweenc
