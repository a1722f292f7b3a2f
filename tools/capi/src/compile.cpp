#include <cstring>
#include <string>

#include "convert.hpp"
#include "tween/compiler.hpp"

using namespace tween;
using namespace tween::capi;

namespace {

tween_status deliver(const Compilation& compilation, const tween_compile_options& options, tween_program** program) {
  std::string message;
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    const std::string rendered = render(diagnostic);
    message += rendered;
    if (options.on_diagnostic == nullptr) continue;
    const tween_diagnostic given{.struct_size = sizeof(tween_diagnostic),
                                 .file = diagnostic.location.file.c_str(),
                                 .line = diagnostic.location.line,
                                 .column = diagnostic.location.column,
                                 .message = diagnostic.message.c_str(),
                                 .rendered = rendered.c_str(),
                                 .is_error = diagnostic.severity == Severity::kError};
    options.on_diagnostic(&given, options.user);
  }
  if (compilation) return create(Program::load(compilation.bytes), program);
  // Like every other message, it has no line end of its own.
  return fail(TWEEN_ERROR_COMPILE, message.substr(0, message.find_last_not_of('\n') + 1));
}

}  // namespace

tween_status tween_compile(const char* source, size_t size, const tween_compile_options* options,
                           tween_program** program) {
  return guarded({TWEEN_NEED_ARRAY(source, size), TWEEN_NEED(program)}, [&] {
    tween_compile_options given = TWEEN_COMPILE_OPTIONS_INIT;
    TWEEN_TRY(readStruct(options, given));
    CompileOptions translated;
    if (given.path != nullptr) translated.path = given.path;
    return deliver(compile({source, size}, translated), given, program);
  });
}

tween_status tween_compile_file(const char* path, const tween_compile_options* options, tween_program** program) {
  return guarded({TWEEN_NEED(path), TWEEN_NEED(program)}, [&] {
    tween_compile_options given = TWEEN_COMPILE_OPTIONS_INIT;
    TWEEN_TRY(readStruct(options, given));
    // As char8_t, so that Windows does not read it in the system's code page.
    return deliver(compileFile(std::u8string(path, path + std::strlen(path))), given, program);
  });
}
