#pragma once

#include <pybind11/pybind11.h>

#include <cxxabi.h>
#include <unistd.h>

namespace cairn::python {

namespace py = pybind11;

/// An interpreter that is exiting ends any daemon thread that asks for the GIL by unwinding its
/// stack, which would abort the process at the first destructor. Such a thread sleeps instead.
template <class Take>
auto take_gil_or_sleep(Take take) {
  try {
    return take();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

/// Runs `work`, which must touch no Python object, while other Python threads go on.
template <class Work>
auto without_gil(const Work& work) {
  struct Released {
    PyThreadState* state = PyEval_SaveThread();
    ~Released() {
      take_gil_or_sleep([this] { PyEval_RestoreThread(state); });
    }
  };
  const Released released;
  return work();
}

/// Runs `work` under the GIL, on any thread.
template <class Work>
auto with_gil(const Work& work) {
  struct Acquired {
    PyGILState_STATE state = take_gil_or_sleep(PyGILState_Ensure);
    ~Acquired() { PyGILState_Release(state); }
  };
  const Acquired held;
  return work();
}

}  // namespace cairn::python
