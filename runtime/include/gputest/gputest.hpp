#pragma once

// All of gputest but the audit. Only child.hpp, fixture.hpp and skip.hpp need GoogleTest.
#include <gputest/buffer.hpp>
#include <gputest/capabilities.hpp>
#include <gputest/child.hpp>
#include <gputest/context.hpp>
#include <gputest/copy.hpp>
#include <gputest/event.hpp>
#include <gputest/fixture.hpp>
#include <gputest/ipc.hpp>
#include <gputest/kernels.hpp>
#include <gputest/memory_pool.hpp>
#include <gputest/pattern.hpp>
#include <gputest/peer_access.hpp>
#include <gputest/pinned_buffer.hpp>
#include <gputest/simulator.hpp>
#include <gputest/skip.hpp>
#include <gputest/stream.hpp>
