#pragma once

#include <cairn/files.hpp>
#include <cairn/options.hpp>
#include <cairn/report.hpp>
#include <cairn/store.hpp>
