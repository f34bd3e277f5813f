#pragma once

#include <cairn/error.hpp>

#include <string>

namespace cairn::python {

/// A remedy as a Python programmer would write it. Needs the GIL.
std::string advice_for(const Remedy& remedy);

}  // namespace cairn::python
