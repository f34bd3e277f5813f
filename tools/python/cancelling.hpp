#pragma once

#include <cairn/cancel.hpp>

namespace cairn::python {

/// What may end a call that starts now: Ctrl-C, and any `cairn.timeout` block. Needs the GIL.
CancelOptions cancel_options();

}  // namespace cairn::python
