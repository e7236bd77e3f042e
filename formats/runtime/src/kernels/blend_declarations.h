// The declarations and headers that blend.h needs.
#pragma once

#include "../play/blend.h"
