#include "origin.hpp"

#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <initializer_list>
#include <sstream>
#include <string_view>

namespace gputest::audit {
namespace {

struct frame {
  std::string_view module;  ///< Empty for the executable.
  std::uintptr_t offset;
};

bool mentions(std::string_view path, std::initializer_list<std::string_view> parts)
{
  return std::any_of(parts.begin(), parts.end(), [path](std::string_view part) {
    return path.find(part) != std::string_view::npos;
  });
}

bool is_audit(frame at) { return mentions(at.module, {"libgputest_audit."}); }

bool is_shared_runtime(frame at) { return mentions(at.module, {"/libcudart"}); }

bool is_program(frame at) { return at.module.empty() || mentions(at.module, {"/libpython3"}); }

bool passes_calls_on(frame at)
{
  return is_audit(at) || is_shared_runtime(at) ||
         mentions(at.module,
                  {"/libcuda.so", "/libcupti.", "/libffi", "/_ctypes.", "/_cffi_backend.",
                   "/cuda/bindings/", "/cupy_backends/cuda/api/", "/libtorch_python."});
}

/// dladdr would also search for a symbol, which takes milliseconds in a large library.
frame frame_at(void* address)
{
  frame found{"?", reinterpret_cast<std::uintptr_t>(address)};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* data) {
        auto& wanted = *static_cast<frame*>(data);
        std::uintptr_t const offset = wanted.offset - module->dlpi_addr;
        auto const holds = [offset](ElfW(Phdr) const& segment) {
          return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
        };
        if (std::none_of(module->dlpi_phdr, module->dlpi_phdr + module->dlpi_phnum, holds)) {
          return 0;
        }
        wanted = {module->dlpi_name, offset};
        return 1;
      },
      &found);
  return found;
}

std::vector<frame> stack()
{
  std::array<void*, 48> addresses{};
  int const count = backtrace(addresses.data(), addresses.size());
  std::vector<frame> frames(static_cast<std::size_t>(count));
  std::transform(addresses.begin(), addresses.begin() + count, frames.begin(), frame_at);
  return frames;
}

std::string file_name(std::string_view path)
{ return std::string{path.substr(path.rfind('/') + 1)}; }

}  // namespace

origin find_origin(decltype(gputest_audit_hooks::locate) locate)
{
  origin found;
  std::vector<frame> frames = stack();
  // A sanitizer puts a frame of its own before ours.
  auto const ours = std::find_if(frames.begin(), frames.end(), is_audit);
  auto const caller = std::find_if_not(ours, frames.end(), passes_calls_on);
  found.shared_runtime = std::any_of(ours, caller, is_shared_runtime);
  frames.erase(frames.begin(), caller);
  if (frames.empty()) { return found; }
  if (!is_program(frames.front())) {
    found.site = found.library = file_name(frames.front().module);
    for (auto at = frames.begin(); at != frames.end() && at->module == frames.front().module;
         ++at) {
      found.site += ' ' + std::to_string(at->offset);
    }
  } else if (locate != nullptr) {
    // Never from within a native library, which may hold a lock that the interpreter waits for.
    std::array<char, PATH_MAX> place{};
    bool const in_library = locate(place.data(), place.size());
    found.site = found.place = place.data();
    if (in_library) { found.library = found.place; }
  }
  if (locate != nullptr) { return found; }
  for (frame const at : frames) {
    // A return address may belong to the line after the call.
    if (at.module.empty()) { found.program_frames.push_back(at.offset - 1); }
  }
  return found;
}

std::string place_of(origin const& caller)
{
  if (caller.program_frames.empty()) { return caller.place; }
  std::ostringstream command;
  command << "addr2line 2>/dev/null --inlines --exe=/proc/" << getpid() << "/exe" << std::hex;
  for (std::uintptr_t const offset : caller.program_frames) { command << ' ' << offset; }
  // NOLINTNEXTLINE(bugprone-command-processor): all that varies in the command is numbers.
  std::FILE* const output = popen(command.str().c_str(), "re");
  if (output == nullptr) { return {}; }
  std::string place;
  std::array<char, PATH_MAX> line{};
  while (std::fgets(line.data(), line.size(), output) != nullptr) {
    std::string_view const text{line.data()};
    bool const unknown = mentions(text, {"??", ":?", ":0\n"});
    bool const foreign =
        mentions(text, {"/include/c++/", "/include/cccl/", "/include/crt/", "/include/thrust/",
                        ".cudafe1.stub.c", "/include/cuda", "/include/gputest/", "/googletest/",
                        "/gtest/", "/catch2/"});
    if (place.empty() && !unknown && !foreign) {
      place = text.substr(0, std::min(text.find(" (discr"), text.find('\n')));
    }
  }
  pclose(output);
  return place;
}

}  // namespace gputest::audit
