#include "tools/cli/shared_file.hpp"

#include "tools/cli/commands.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace leaven::cli {
namespace {

// Room that is only promised would fail later, as a signal. Gives an errno, or 0.
int reserve_file(int descriptor, size_t bytes) {
#if defined(__linux__)
  return posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
#else
  return ftruncate(descriptor, static_cast<off_t>(bytes)) == 0 ? 0 : errno;
#endif
}

}  // namespace

SharedFile::SharedFile(int descriptor) : descriptor_(descriptor) {
  if (descriptor >= 0) {
    struct stat status = {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDWR)
      throw BadUsage(fmt::format("--fd {} is not a file that is open for reading and writing", descriptor));
    return;
  }
#if defined(__linux__)
  descriptor_ = memfd_create("leaven", MFD_CLOEXEC);
  if (descriptor_ < 0) throw Failure(fmt::format("cannot make a file in memory: {}", std::strerror(errno)));
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
#else
  throw BadUsage("on this system, open a temporary file and pass it with --fd");
#endif
}

SharedFile::~SharedFile() {
  if (data_ != nullptr) munmap(data_, size_);
  close(descriptor_);
}

void SharedFile::grow_to(size_t bytes) {
  if (bytes <= size_) return;
  const int fault = reserve_file(descriptor_, bytes);
  void* mapped = fault != 0 ? MAP_FAILED : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (mapped == MAP_FAILED)
    throw Failure(fmt::format("cannot share {} bytes: {}", bytes, std::strerror(fault != 0 ? fault : errno)));
  if (data_ != nullptr) munmap(data_, size_);
  data_ = static_cast<uint8_t*>(mapped);
  size_ = bytes;
}

}  // namespace leaven::cli
