/// The way from a body to the game's own data.
#pragma once

#include <carom/collision/body.hpp>

#include <map>
#include <string>

namespace carom {

/// Gives a value of the game's own type for a body: a pointer, an index, an entity, a variant or a whole object.
/// A stale handle never finds the value of the body that took its slot. References last until their value is removed,
/// and a loop visits (body, value) pairs in the order of the handles, so it is the same on every machine.
template <typename Value>
class BodyMap {
public:
    /// Replaces any value that the body had.
    Value& set(BodyId body, Value value) { return m_values.insert_or_assign(body, std::move(value)).first->second; }
    /// Forgets a body's value, and returns false if it had none. The body itself stays.
    bool remove(BodyId body) { return m_values.erase(body) > 0; }
    /// Forgets every value.
    void clear() { m_values.clear(); }

    /// A body's value, or null if it has none.
    [[nodiscard]] Value* find(BodyId body) { return findIn(m_values, body); }
    /// The same, to read only.
    [[nodiscard]] const Value* find(BodyId body) const { return findIn(m_values, body); }
    /// A body's value. An Error if it has none.
    [[nodiscard]] Value& get(BodyId body) { return *required(find(body), body); }
    /// The same, to read only.
    [[nodiscard]] const Value& get(BodyId body) const { return *required(find(body), body); }

    /// The number of bodies that have a value.
    [[nodiscard]] std::size_t size() const { return m_values.size(); }
    /// The first pair of a body and its value, for a loop over all.
    [[nodiscard]] auto begin() { return m_values.begin(); }
    /// The end of that loop.
    [[nodiscard]] auto end() { return m_values.end(); }
    /// The first pair of a body and its value, for a loop over all.
    [[nodiscard]] auto begin() const { return m_values.begin(); }
    /// The end of that loop.
    [[nodiscard]] auto end() const { return m_values.end(); }

private:
    template <typename Values>
    static auto* findIn(Values& values, BodyId body) {
        const auto found = values.find(body);
        return found != values.end() ? &found->second : nullptr;
    }

    template <typename Found>
    static Found* required(Found* value, BodyId body) {
        if (value == nullptr)
            throw Error("the map has no value for the body " + std::to_string(body.index) + " of generation " +
                        std::to_string(body.generation));
        return value;
    }

    std::map<BodyId, Value> m_values;
};

} // namespace carom
