#include "tool/Progress.h"
#include <gtest/gtest.h>

using namespace std::chrono_literals;

namespace gpu_tidy {

TEST(ProgressTest, ALogGetsAPlainLineEveryTenSeconds) {
  std::string Log;
  llvm::raw_string_ostream OS(Log);
  {
    Progress Shown(OS, /*IsTerminal=*/false);
    const Progress::Clock::time_point Start = Progress::Clock::now();
    for (unsigned File = 1; File != 6; ++File)
      Shown.update(File, 9, Start + File * 6s);
  }
  EXPECT_EQ(Log, "gpu-tidy: at file 2 of 9\ngpu-tidy: at file 4 of 9\n");
}

} // namespace gpu_tidy
