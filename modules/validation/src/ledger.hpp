#pragma once

#include "moment.hpp"

#include <carom/validation/validation.hpp>

#include <sstream>

namespace carom::validation {

/// Joins words, numbers and vectors.
template <typename... Items>
[[nodiscard]] std::string text(const Items&... items) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(5);
    const auto write = [&]<typename Item>(const Item& item) {
        if constexpr (std::same_as<Item, Vec2>)
            stream << '(' << item.x + 0.0F << ", " << item.y + 0.0F << ')';
        else
            stream << item;
    };
    (write(items), ...);
    return stream.str();
}

/// A Difference before its bodies and parts are named.
struct Observation {
    Quantity quantity = Quantity::Velocity;
    Cause cause = Cause::Unexplained;
    Contact where{}; ///< Its second body may be null.
    float size = 0;
    float tolerance = 0;
    const JointMoment* joint = nullptr; ///< The joint whose replay shows it, if any.
};

/// Counts differences, and keeps the first of each cause in full.
class Ledger {
public:
    /// Of the subject, then the reference. Only their names and limits are used.
    Ledger(std::array<Outcome, 2> backends, bool strict) : m_backends(std::move(backends)), m_strict(strict) {}

    void startStep(std::size_t number);
    void countContacts(std::size_t count) { m_findings.contacts += count; }
    void countReplay() { ++m_findings.replays; }
    void countJointReplay() { ++m_findings.jointReplays; }

    /// `message` is called only for the first of a cause.
    void add(const Step& step, const Observation& observation, const std::function<std::string()>& message);
    /// A difference of a whole run of this scene.
    void add(const Difference& difference, const SceneDef& scene);

    [[nodiscard]] const Findings& findings() const { return m_findings; }

private:
    /// Returns where to keep the difference if it is the first of its cause.
    Difference* count(Cause cause);
    [[nodiscard]] bool fails(Cause cause) const { return m_strict || cause == Cause::Unexplained; }

    std::array<Outcome, 2> m_backends;
    bool m_strict;
    Findings m_findings;
    std::size_t m_step = 0;
};

} // namespace carom::validation
