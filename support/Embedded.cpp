#include "support/Embedded.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace gpu_tidy {

/// Written by cmake/Embed.cmake: for each file its path, a null, its length in
/// four bytes, its contents and a null. An empty path ends the list.
extern "C" const char GpuTidyEmbedded[];

const StringMap<StringRef> &embeddedFiles() {
  static const StringMap<StringRef> Files = [] {
    StringMap<StringRef> Found;
    for (StringRef Path = GpuTidyEmbedded; !Path.empty();) {
      const char *Length = Path.end() + 1;
      const StringRef Contents(
          Length + sizeof(uint32_t),
          support::endian::read32(Length, endianness::native));
      Found[Path] = Contents;
      Path = Contents.end() + 1;
    }
    return Found;
  }();
  return Files;
}

} // namespace gpu_tidy
