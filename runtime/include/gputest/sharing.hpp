#pragma once

namespace gputest {

/// Whether a pool or event can be exported to another process. The driver fixes this at creation.
enum class sharing { none, ipc };

}  // namespace gputest
