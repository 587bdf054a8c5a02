/// Solves for an acceleration that depends on where it takes the body.
#pragma once

#include "geometry/convex.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// The rates at which a body's velocity and spin change.
struct Rates {
    Vec2 linear;
    float angular = 0;

    Rates operator+(const Rates& other) const { return {linear + other.linear, angular + other.angular}; }
    Rates operator-(const Rates& other) const { return {linear - other.linear, angular - other.angular}; }
    Rates operator*(double factor) const {
        return {linear * static_cast<float>(factor), angular * static_cast<float>(factor)};
    }
};

/// The dot product that weighs spin by the body's inertia, in (px/s²)².
inline double product(const MassProperties& mass, const Rates& a, const Rates& b) {
    return double{a.linear.x} * b.linear.x + double{a.linear.y} * b.linear.y +
           double{mass.inertia} / mass.mass * a.angular * b.angular;
}

/// Moves `rates` along `way` until the residual, respond(rates) - rates, is across it. It uses false position with the
/// Illinois rule. Since the response only resists, the answer is no further than it would be for a constant response.
template <typename Respond>
void searchAlong(const MassProperties& mass, const Rates& way, Rates& rates, Rates& residual, const Respond& respond) {
    const Rates start = rates;
    const double first = product(mass, residual, way);
    std::array<double, 2> ends{0, first / product(mass, way, way)};
    std::array<double, 2> values{first, 0};
    std::size_t lastSide = 0;
    for (int tries = 0; tries < tolerance::fieldTries; ++tries) {
        const double at = tries == 0 ? ends[1] : ends[0] + (ends[1] - ends[0]) * values[0] / (values[0] - values[1]);
        rates = start + way * at;
        residual = respond(rates) - rates;
        const double value = product(mass, residual, way);
        if (std::abs(value) <= tolerance::fieldError * first || (tries == 0 && value > 0))
            return;
        const std::size_t side = value > 0 ? 0 : 1;
        if (side == lastSide)
            values[1 - side] /= 2;
        ends[side] = at;
        values[side] = value;
        lastSide = side;
    }
}

/// The rates for which `respond(rates)` gives the same again, by conjugate gradients (Polak and Ribière).
/// `response` is what it gives for `guess`.
template <typename Respond>
Rates findFixedPoint(const MassProperties& mass, const Rates& guess, const Rates& response, const Respond& respond) {
    Rates rates = guess;
    Rates residual = response - guess;
    Rates way = residual;
    for (int round = 0; round < tolerance::fieldRounds && product(mass, residual, way) > 0; ++round) {
        const Rates before = residual;
        searchAlong(mass, way, rates, residual, respond);
        const double allowed = tolerance::fieldError * std::sqrt(product(mass, rates, rates)) + tolerance::fieldNoise;
        if (product(mass, residual, residual) <= allowed * allowed)
            break;
        const double kept = product(mass, residual, residual - before) / product(mass, before, before);
        way = residual + way * std::clamp(kept, 0., 1.);
        if (product(mass, residual, way) <= 0)
            way = residual;
    }
    return rates;
}

} // namespace carom::detail
