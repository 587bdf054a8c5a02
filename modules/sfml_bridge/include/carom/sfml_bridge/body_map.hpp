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
    /// False if it had none. The body itself stays.
    bool remove(BodyId body) { return m_values.erase(body) > 0; }
    void clear() { m_values.clear(); }

    /// Null if it has none.
    [[nodiscard]] Value* find(BodyId body) { return findIn(m_values, body); }
    [[nodiscard]] const Value* find(BodyId body) const { return findIn(m_values, body); }
    /// An Error if it has none.
    [[nodiscard]] Value& get(BodyId body) { return *required(find(body), body); }
    [[nodiscard]] const Value& get(BodyId body) const { return *required(find(body), body); }

    [[nodiscard]] std::size_t size() const { return m_values.size(); }
    [[nodiscard]] auto begin() { return m_values.begin(); }
    [[nodiscard]] auto end() { return m_values.end(); }
    [[nodiscard]] auto begin() const { return m_values.begin(); }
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
