#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "tween/compiler.hpp"
#include "tween/editor.hpp"
#include "wire.hpp"

// A request and its reply are each JSON and some bytes. ../src/tools/protocol.ts describes them all.

namespace tween::studio {

using nlohmann::json;

struct Exchange {
  json request;
  std::string_view given;
  /// The bytes of the reply.
  std::string made{};

  [[nodiscard]] std::string path() const { return request.at("path"); }
  /// Of the file at `path`, among the request's `files`.
  [[nodiscard]] const std::string& source() const {
    return request.at("files").at(path()).get_ref<const std::string&>();
  }
  [[nodiscard]] Result<std::string> read(const std::string& file) const;
  /// For compiling one of the files, with imports from among the others.
  [[nodiscard]] CompileOptions optionsFor(const std::string& file) const;
};

/// What `answer` throws is a refusal.
void serve(web::Request& in, web::Reply& out, json (*answer)(Exchange&));

json describe(const std::vector<Diagnostic>& diagnostics);

/// JavaScript counts a text in UTF-16 units, and the compiler in bytes of UTF-8.
class Offsets {
 public:
  explicit Offsets(std::string_view text);

  /// `{from, to}`, or null if it is empty.
  [[nodiscard]] json describe(editor::Extent extent) const;
  [[nodiscard]] std::uint32_t byteAt(std::uint32_t unit) const;

 private:
  std::vector<std::uint32_t> units_;  // How many come before each byte.
};

}  // namespace tween::studio

/// Defines a tool for JavaScript. Its body has `it`, and returns the reply's JSON.
#define TWEEN_TOOL(name)                                        \
  static json answer_##name(Exchange& it);                      \
  TWEEN_EXPORT(name) { studio::serve(in, out, answer_##name); } \
  static json answer_##name(Exchange& it)
