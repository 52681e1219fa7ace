#include <gputest/fixture.hpp>

int main(int argc, char** argv)
{
  ::testing::InitGoogleTest(&argc, argv);
  gputest::listener::install();
  return RUN_ALL_TESTS();
}
