#pragma once

#include "ledger.hpp"

namespace carom::validation {

/// Runs a scene on one backend, and watches what physics conserves.
class FreeRunner {
public:
    FreeRunner(const SceneDef& scene, const BackendFactory& backend, const ValidationSettings& settings);

    [[nodiscard]] const World& world() const { return m_world; }
    void step();
    [[nodiscard]] FreeRun result() const;
    /// Where the run broke a law by more than the tolerance.
    [[nodiscard]] std::vector<Difference> breaches() const;

private:
    struct Body {
        BodyId id;
        BodyDef def;
        Vec2 start;
        bool works = false; ///< It can give energy to what it touches.
        bool inside = false;
        bool escaped = false;
    };

    /// The largest value so far, and when it came.
    struct Peak {
        double value = 0;
        std::size_t step = 0;
        bool measuring = true;
        Cause excuse = Cause::Unexplained;

        void offer(double candidate, std::size_t when);
    };

    struct Totals {
        std::array<double, 2> momentum{}; ///< Of the free bodies, less what gravity has added.
        double motion = 0;                ///< The sum of the sizes of their momenta.
        double kinetic = 0;
        double potential = 0;
        double weight = 0;
    };

    [[nodiscard]] Totals totals() const;
    [[nodiscard]] bool isFree(BodyId body) const;
    [[nodiscard]] bool doesWork(BodyId body) const;
    void allowFor(const JointMoment& joint);
    void watchContacts();
    void watchBodies();
    void watchTotals();
    void tracePaths();

    World m_world;
    BackendLimits m_limits;
    std::size_t m_steps;
    float m_seconds;
    float m_drift;
    std::size_t m_step = 0;
    std::map<BodyId, Body> m_bodies;
    FreeRun m_run;
    Totals m_first;
    double m_momentumScale = 0;
    double m_energyScale = 0;
    Peak m_momentum;
    Peak m_energy;
    std::optional<Difference> m_firstEscape;
};

} // namespace carom::validation
