#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Paths are UTF-8 strings, and "-" is standard input or output.

namespace tweenc {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::filesystem::path toPath(std::string_view path);
std::string fromPath(const std::filesystem::path& path);

/// The path as messages give it: "<stdin>" for "-".
std::string displayName(const std::string& path);
/// Whatever the case of its letters. `extension` is in lower case, with its dot.
bool hasExtension(std::string_view path, std::string_view extension);

/// The bytes of a file. Throws Failure if it cannot be read or has more than `limit`, a whole number of MiB.
std::string readFile(const std::string& path, std::size_t limit = std::size_t{512} << 20);

/// Writes the file whole, or throws Failure and leaves it as it was. Links are followed and permissions kept.
void writeFile(const std::string& path, std::string_view bytes);

/// Where a command writes: `given` unless that is empty; else the input with another extension, or standard output for
/// standard input. Throws UsageError if that would overwrite the input.
std::string outputPath(const std::string& given, const std::string& input, std::string_view extension);

/// Whether two paths lead to one file, which need not exist yet. An empty path leads nowhere.
bool isSameFile(const std::string& a, const std::string& b);

/// Throws UsageError if an output is one of the files that the input has loaded. A command calls it before it writes.
void refuseToOverwrite(const std::vector<std::string>& loaded, const std::vector<std::string>& outputs);

/// Differs once the file at a path has been written, replaced, made or removed.
using FileStamp = std::pair<std::uint64_t, std::uintmax_t>;
FileStamp stampOf(const std::string& path);

/// The path in an environment variable; empty if it is not set.
std::filesystem::path environmentPath(const char* name);

/// The cause of a failed system call, to follow a colon.
std::string describeErrno(int number);

}  // namespace tweenc
