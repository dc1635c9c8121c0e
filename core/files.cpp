#include "core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.hpp"

namespace glyphsift {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_suffix = ".glyphsift-partial";

[[noreturn]] void fail(const Path& path, const char* action,
                       std::error_code cause = {errno, std::generic_category()}) {
  throw Error(to_utf8(path), ": cannot ", action, ": ", cause.message());
}

void make_folder(const Path& folder) {
  std::error_code cause;
  if (!folder.empty()) fs::create_directories(folder, cause);
  if (cause) fail(folder, "make the folder", cause);
}

bool is_locked_by_another(int descriptor) {
  return ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// Opens and empties the temporary file of `target`, which a killed run may have left behind.
std::FILE* claim(const Path& temporary, const Path& target) {
  const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW, 0666);
  if (descriptor < 0) fail(target, "write");
  // Between open and lock, another writer may have renamed this very file into its result.
  struct stat opened = {};
  struct stat named = {};
  if (is_locked_by_another(descriptor) || ::fstat(descriptor, &opened) != 0 ||
      ::stat(temporary.c_str(), &named) != 0 || opened.st_ino != named.st_ino) {
    ::close(descriptor);
    throw Error(to_utf8(target), ": another glyphsift is writing this file");
  }
  std::FILE* file = ::ftruncate(descriptor, 0) == 0 ? ::fdopen(descriptor, "wb") : nullptr;
  if (file == nullptr) fail(target, "write");
  return file;
}

/// A regular file, open for reading.
class InputFile {
 public:
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit InputFile(const Path& path) : descriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK)) {
    struct stat status = {};
    if (descriptor < 0 || ::fstat(descriptor, &status) != 0) fail(path, "read");
    size = static_cast<std::size_t>(status.st_size);
    if (S_ISREG(status.st_mode)) return;
    ::close(descriptor);
    throw Error(to_utf8(path),
                S_ISDIR(status.st_mode) ? ": is a folder, not a file" : ": is not a regular file");
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() { ::close(descriptor); }

  int descriptor;
  std::size_t size = 0;
};

}  // namespace

std::string to_utf8(const Path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

Path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

MappedFile::MappedFile(const Path& path) {
  const InputFile file(path);
  size_ = file.size;
  if (size_ == 0) return;
  void* start = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.descriptor, 0);
  if (start == MAP_FAILED) fail(path, "read");  // NOLINT(performance-no-int-to-ptr)
  start_.reset(static_cast<std::uint8_t*>(start),
               [size = size_](std::uint8_t* mapped) { ::munmap(mapped, size); });
}

std::string read_file(const Path& path, std::size_t most_bytes) {
  const InputFile file(path);
  if (file.size > most_bytes) {
    throw Error(to_utf8(path), ": is too large: ", file.size >> 20, " MB, and the limit is ",
                most_bytes >> 20, " MB");
  }
  std::string contents(file.size, '\0');
  for (std::size_t done = 0; done < contents.size();) {
    const auto count = ::read(file.descriptor, contents.data() + done, contents.size() - done);
    if (count < 0) fail(path, "read");
    if (count == 0) contents.resize(done);
    done += static_cast<std::size_t>(count);
  }
  return contents;
}

OutputFile::OutputFile(Path path) : path_(std::move(path)) {
  // Renaming would replace a link or a device such as /dev/null, not write to it.
  std::error_code ignored;
  if (fs::exists(path_, ignored)) {
    if (!fs::is_regular_file(path_)) {
      throw Error(to_utf8(path_), ": cannot write: it exists and is not a regular file");
    }
    if (fs::is_symlink(path_)) path_ = fs::canonical(path_);
  }
  make_folder(path_.parent_path());
  temporary_ = Path(path_) += temporary_suffix;
  file_ = claim(temporary_, path_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);  // While the lock is still held. After commit() it is empty.
  std::fclose(file_);
}

void OutputFile::write(Bytes bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(path_, "write");
}

void OutputFile::rewind() {
  if (std::fseek(file_, 0, SEEK_SET) != 0) fail(path_, "write");
}

MappedFile OutputFile::map() {
  if (std::fflush(file_) != 0) fail(path_, "write");
  return MappedFile(temporary_);
}

void OutputFile::commit() {
  // The bytes must be on the disk before the name is, or a power cut could leave an empty file.
  if (std::fflush(file_) != 0 || ::fsync(::fileno(file_)) != 0) fail(path_, "write");
  std::error_code cause;
  fs::rename(temporary_, path_, cause);
  if (cause) fail(path_, "write", cause);
  temporary_.clear();
}

void write_file(const Path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

FolderLock::FolderLock(const Path& folder) {
  make_folder(folder);
  descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY);
  if (descriptor_ < 0 || ::access(folder.c_str(), W_OK) != 0) fail(folder, "write");
  if (is_locked_by_another(descriptor_)) {
    ::close(descriptor_);
    throw Error(to_utf8(folder), ": another glyphsift is writing to this folder");
  }
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == temporary_suffix) fs::remove(entry, ignored);
  }
}

FolderLock::~FolderLock() { ::close(descriptor_); }

}  // namespace glyphsift
