// Elementary functions from + - * / and sqrt alone. The C library's results vary with its version and with the CPU,
// and would change the baked bytes; these give the same bits everywhere, within a few units in the last place.
#pragma once

namespace rigbake::trig {

/// Accurate for angles up to about a million radians.
double sin(double radians);
double cos(double radians);
double tan(double radians);
double atan2(double y, double x);
/// Arguments outside -1 to 1 are clamped.
double asin(double sine);
double acos(double cosine);
double exp(double x);
double log(double x);
/// `base` must not be negative.
double pow(double base, double exponent);

}  // namespace rigbake::trig
