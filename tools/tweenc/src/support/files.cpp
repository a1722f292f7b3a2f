#include "support/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "support/failure.hpp"
#include "support/terminal.hpp"

namespace tweenc {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
File open(const fs::path& path, const char* mode) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    errno = EISDIR;  // Windows would say that permission is denied.
    return nullptr;
  }
  return File(_wfopen(path.c_str(), fs::path(mode).c_str()));
}
/// Such as NUL, for which std::filesystem has no status.
bool isDeviceName(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).native().starts_with(LR"(\\.\)");
}
bool isWritable(const fs::path& path) { return _waccess(path.c_str(), 2) == 0; }
// The C library that MinGW uses refuses the mode "x".
File create(const fs::path& path) {
  const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"));
}
#else
File open(const fs::path& path, const char* mode) { return File(std::fopen(path.c_str(), mode)); }
bool isDeviceName(const fs::path& /*path*/) { return false; }
bool isWritable(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }
File create(const fs::path& path) { return open(path, "wbx"); }
#endif

/// Returns 0, or the number of the error.
int writeAndClose(File file, std::string_view bytes) {
  if (!file) return errno;
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return errno;
  return std::fclose(file.release()) == 0 ? 0 : errno;
}

fs::path followLinks(fs::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMaxLinks && fs::is_symlink(path, error); ++i) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// Writes beside the target and then renames, which is atomic within a folder.
int replace(const fs::path& target, const fs::file_status& old, std::string_view bytes) {
  // Renaming asks only the folder's permission, and would go over a file that is locked against writing.
  if (fs::exists(old) && !isWritable(target)) return errno;
  const fs::path draft = target.parent_path() / (".tweenc-" + std::to_string(std::random_device()()) + ".tmp");
  File file = create(draft);
  if (!file) return errno;
  std::error_code error;
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  int number = writeAndClose(std::move(file), bytes);
  if (number == 0) {
    fs::rename(draft, target, error);
    number = error.default_error_condition().value();
  }
  if (number != 0) fs::remove(draft, error);
  return number;
}

}  // namespace

fs::path toPath(std::string_view path) {
#ifdef _WIN32
  // std::filesystem would throw at bytes that are not UTF-8.
  std::wstring wide(path.size(), 0);
  const auto size = static_cast<int>(path.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, path.data(), size, wide.data(), size));
  return wide;
#else
  return path;
#endif
}

std::string fromPath(const fs::path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.native();
#endif
}

std::string displayName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

bool hasExtension(std::string_view path, std::string_view extension) {
  const auto same = [](char lower, char c) { return lower == (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); };
  return path.size() >= extension.size() && std::equal(extension.rbegin(), extension.rend(), path.rbegin(), same);
}

std::string readFile(const std::string& path, std::size_t limit) {
  const auto failure = [&](const std::string& why) { return Failure("cannot read " + displayName(path) + ": " + why); };
  const File opened = path == "-" ? nullptr : open(toPath(path), "rb");
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) throw failure(describeErrno(errno));

  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file)) {
    if (bytes.size() + size > limit) throw failure("it is past the limit of " + std::to_string(limit >> 20) + " MiB");
    bytes.append(block.data(), size);
  }
  if (std::ferror(file) != 0) throw failure(describeErrno(errno));
  return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
  if (path == "-") {
    writeOutput(bytes);
    flushOutput();
    return;
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(toPath(path), ignored);
  // A device or a pipe has no old contents to keep, and must not be replaced by a file.
  const bool special = (fs::exists(old) && !fs::is_regular_file(old)) || isDeviceName(toPath(path));
  const int number =
      special ? writeAndClose(open(toPath(path), "wb"), bytes) : replace(followLinks(toPath(path)), old, bytes);
  if (number == ENOENT) throw Failure("cannot write " + path + ": its folder does not exist");
  if (number != 0) throw Failure("cannot write " + path + ": " + describeErrno(number));
}

std::string outputPath(const std::string& given, const std::string& input, std::string_view extension) {
  if (input == "-") return given.empty() ? "-" : given;
  std::string output = given.empty() ? fromPath(toPath(input).replace_extension(extension)) : given;
  if (output != "-" && isSameFile(input, output)) {
    throw UsageError("the output would overwrite the input, " + input + "; name another file with -o");
  }
  return output;
}

bool isSameFile(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return false;
  if (a == "-" || b == "-") return a == b;
  std::error_code error;
  if (fs::equivalent(toPath(a), toPath(b), error)) return true;
  const auto place = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(followLinks(toPath(path)), error), error);
  };
  return place(a) == place(b) && !error;
}

void refuseToOverwrite(const std::vector<std::string>& loaded, const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) {
    for (const std::string& file : loaded) {
      if (output != "-" && isSameFile(file, output)) {
        throw UsageError("the output would overwrite " + file + ", which the input needs; name another file");
      }
    }
  }
}

FileStamp stampOf(const std::string& path) {
#ifdef _WIN32
  // MinGW's std::filesystem gives whole seconds.
  WIN32_FILE_ATTRIBUTE_DATA data{};
  GetFileAttributesExW(toPath(path).c_str(), GetFileExInfoStandard, &data);
  return {std::uint64_t{data.ftLastWriteTime.dwHighDateTime} << 32 | data.ftLastWriteTime.dwLowDateTime,
          data.nFileSizeLow};
#else
  std::error_code missing;
  return {static_cast<std::uint64_t>(fs::last_write_time(path, missing).time_since_epoch().count()),
          fs::file_size(path, missing)};
#endif
}

fs::path environmentPath(const char* name) {
#ifdef _WIN32
  const wchar_t* value = _wgetenv(fs::path(name).c_str());
#else
  const char* value = std::getenv(name);
#endif
  return value != nullptr ? value : fs::path();
}

std::string describeErrno(int number) {
  switch (number) {
    case ENOENT: return "there is no such file";
    case EISDIR: return "it is a folder";
    case ENOSPC: return "the disk is full (no space left on device)";
    case EPIPE: return "the pipe is closed (broken pipe)";
    default: return std::generic_category().message(number);
  }
}

}  // namespace tweenc
