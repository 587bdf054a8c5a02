#pragma once

#include "model/body.hpp"

#include <core/src/direction.hpp>

#include <utility>

namespace carom::detail {

/// Turns bodies, and works out their rotations a vector at a time.
class Turns {
public:
    explicit Turns(const Kernels& kernels) : m_kernels(kernels) {}

    CAROM_INLINE void add(Body& body, float turned) {
        body.angle += turned;
        m_angles[m_count] = boundedRadians(radians(body.angle));
        m_bodies[m_count] = &body;
        if (++m_count == m_bodies.size()) [[unlikely]]
            finish();
    }

    CAROM_NOINLINE void finish() {
        const std::size_t count = std::exchange(m_count, 0);
        std::fill_n(&m_angles[count], lanes, 0);
        for (std::size_t i = 0; i < count; i += lanes)
            m_kernels.findDirections(&m_angles[i], &m_rotations[i]);
        for (std::size_t i = 0; i < count; ++i)
            m_bodies[i]->rotation = m_rotations[i];
    }

private:
    static constexpr std::size_t room = std::size_t{4} * lanes;

    const Kernels& m_kernels;
    std::size_t m_count = 0;
    std::array<double, room + lanes> m_angles;
    std::array<Vec2, room> m_rotations;
    std::array<Body*, room> m_bodies;
};

} // namespace carom::detail
