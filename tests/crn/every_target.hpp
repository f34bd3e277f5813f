#pragma once

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <string>

namespace cairn::crn {

/// Runs a check on each instruction set that this machine has, down to the emulated one.
template <class Check>
void on_every_target(Check check) {
  for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    const auto target = targets & -targets;
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

}  // namespace cairn::crn
