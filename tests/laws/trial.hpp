/// One run of one law: its random numbers, its world, and what it measured.
#pragma once

#include <carom/collision/world.hpp>

#include <map>
#include <random>

namespace carom::laws {

inline constexpr float gravity = 980; ///< px/s², wherever a law has any.

/// How far something may be from the right answer.
struct Tolerance {
    double amount = 0;
    std::string_view unit{}; ///< Empty for a count.
};

struct Measure {
    std::string quantity;
    double error = 0; ///< In the tolerance's unit; infinite if the simulation gave no number.
    Tolerance tolerance;

    [[nodiscard]] bool holds() const { return error <= tolerance.amount; }
};

/// Adds a measure to a list, which keeps only the worst of each quantity.
void keepWorst(std::vector<Measure>& measures, const Measure& measure);

/// px. The length of level floor that the company needs.
inline constexpr float companyWidth = 3400;

/// Where a law is tried.
struct Conditions {
    int rate = 60;                                       ///< Steps per second.
    std::function<std::unique_ptr<Backend>()> backend{}; ///< Empty for Carom's own solver.
    bool sleep = true;
    bool company = false; ///< Whether every world also holds a thousand resting bodies that the law never touches.
};

class Trial {
public:
    Trial(Conditions conditions, unsigned seed) : m_conditions(std::move(conditions)), m_random(seed) {}

    // Random numbers, the same with every standard library. Each end of a range comes up one time in ten.

    float between(const std::string& name, float low, float high);
    /// As likely to be in one octave of the range as in another.
    float scaleBetween(const std::string& name, float low, float high);
    /// A whole number, with both ends included.
    int count(const std::string& name, int low, int high);
    /// From 0 to `count` - 1.
    unsigned choice(const std::string& name, unsigned count);
    /// From 0 to 1, and left out of summary().
    double fraction();
    /// Left out of summary(), for the many bodies of a crowd.
    float any(float low, float high) { return static_cast<float>(low + (high - low) * fraction()); }

    float radius(const std::string& name = "radius") { return scaleBetween(name, 2, 50); }
    float speed(float highest, const std::string& name = "speed") { return between(name, 100, highest); }
    float friction() { return between("friction", 0.1F, 0.8F); }
    float drop() { return scaleBetween("drop", 100, 1000); }
    Vec2 heading() { return direction(degrees(between("heading", 0, 360))); }

    /// An empty world but for the company, if there is any. That rests on the law's own floor, to the left of `floor`,
    /// if one is given. Otherwise it is far away or, in a world with walls, inside them on a layer of its own.
    [[nodiscard]] World world(WorldSettings settings = {}, std::optional<Vec2> floor = {}) const;
    [[nodiscard]] bool inCompany() const { return m_conditions.company; }
    [[nodiscard]] float stepSeconds() const { return 1 / static_cast<float>(m_conditions.rate); }
    /// Steps for at least this long, and returns for how long exactly.
    double run(World& world, double seconds, const std::function<void()>& afterStep = {}) const;

    void measure(const std::string& quantity, double error, Tolerance tolerance);
    /// Measures an error as a percentage of `scale`.
    void measureRelative(const std::string& quantity, double error, double scale, double percent);
    /// Counts something that must never happen.
    void forbid(const std::string& quantity, double count) { measure(quantity, count, {}); }

    /// Adds a figure to summary().
    void note(const std::string& name, double value) { m_parameters[name] = static_cast<float>(value); }
    /// Notes that the backend could not run the scene, which then does not hold.
    void refuse(std::string reason) { m_refusal = std::move(reason); }

    [[nodiscard]] bool wasRefused() const { return m_refusal.has_value(); }
    /// The worst of each quantity.
    [[nodiscard]] const std::vector<Measure>& measures() const { return m_measures; }
    [[nodiscard]] bool holds() const;
    /// The numbers drawn and the errors measured, for a message.
    [[nodiscard]] std::string summary() const;

private:
    double fractionFavoringEnds();

    Conditions m_conditions;
    std::mt19937 m_random;
    std::map<std::string, float> m_parameters;
    std::vector<Measure> m_measures;
    std::optional<std::string> m_refusal;
};

} // namespace carom::laws
