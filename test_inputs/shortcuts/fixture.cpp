// The call is in a header's fixture, which the test reaches only by inheriting it.
#include "fixture.h"

TEST_F(Inherited, DoesNothingItself) {}
