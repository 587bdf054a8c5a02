// What the readers of Carom's own hitbox and scene files share.
#pragma once

#include "keywords.hpp"

#include <algorithm>

namespace carom::formats {

/// An object that notes which keys were asked for, so that it can warn of the rest.
class Fields {
public:
    explicit Fields(const Value& object) : m_object(object), m_unread(object.members()) {
        if (!object.is(Kind::Object))
            object.mustBe("an object in { }");
    }

    Value operator[](std::string_view key) {
        const Value member = m_object[key];
        if (member && std::erase_if(m_unread, [key](const Value& other) { return other.key() == key; }) > 1)
            m_object.members(key).back().fail("the key appears twice");
        return member;
    }

    /// A key that is missing is often there misspelt, so the message names what has not been read.
    Value at(std::string_view key) {
        if (const Value member = (*this)[key])
            return member;
        const auto alike = std::ranges::find_if(
            m_unread, [key](const Value& other) { return other.key().substr(0, 2) == key.substr(0, 2); });
        m_object.fail(cited(key) + " is missing" +
                      (alike == m_unread.end() ? "" : ", but there is " + cited(alike->key())));
    }

    std::optional<float> numberIfGiven(std::string_view key) {
        const Value member = (*this)[key];
        return member ? std::optional(member.number()) : std::nullopt;
    }

    [[nodiscard]] const Value& object() const { return m_object; }

    void warnOfUnread() const {
        for (const Value& member : m_unread)
            member.warn("unknown key " + cited(member.key()) + " is ignored");
    }

private:
    Value m_object;
    std::vector<Value> m_unread;
};

/// The rest of a file whose version is one that can be read.
[[nodiscard]] Fields readHeader(const Value& root);

[[nodiscard]] Hitbox readNode(Fields fields);

/// Some angles have no exact double in degrees. They come with radians, which count until the degrees are edited.
[[nodiscard]] Angle readAngle(const Value& inDegrees, const Value& inRadians);

/// One word, or a list of them.
template <typename Enum, std::size_t Count>
Enum readFlags(const Value& value, const Keywords<Enum, Count>& keywords) {
    Enum flags{};
    for (const Value& word : value.is(Kind::List) ? value.items() : std::vector{value})
        flags = flags | readKeyword(word, keywords);
    return flags;
}

} // namespace carom::formats
