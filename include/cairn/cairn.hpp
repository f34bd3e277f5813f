#pragma once

#include <cairn/files.hpp>
#include <cairn/store.hpp>
