// The declarations and headers that skin.h needs.
#pragma once
