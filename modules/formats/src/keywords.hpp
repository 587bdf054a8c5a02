// The words that stand for enumerators in files.
#pragma once

#include "document.hpp"
#include "text.hpp"

#include <carom/collision/body.hpp>

namespace carom::formats {

inline constexpr int formatVersion = 1;

template <typename Enum>
struct Keyword {
    std::string_view word;
    Enum value;
};

template <typename Enum, std::size_t Count>
using Keywords = std::array<Keyword<Enum>, Count>;

inline constexpr Keywords<Role, 4> roleWords{
    {{"solid", Role::Solid}, {"sensor", Role::Sensor}, {"hit", Role::Hit}, {"hurt", Role::Hurt}}};
inline constexpr Keywords<Gate, 2> gateWords{{{"circle", Gate::Circle}, {"box", Gate::Box}}};
inline constexpr Keywords<Sweep, 3> sweepWords{
    {{"motion", Sweep::Motion}, {"none", Sweep::None}, {"poses", Sweep::Poses}}};
inline constexpr Keywords<ClipDirection, 4> directionWords{{{"forward", ClipDirection::Forward},
                                                            {"reverse", ClipDirection::Reverse},
                                                            {"pingpong", ClipDirection::PingPong},
                                                            {"pingpong_reverse", ClipDirection::PingPongReverse}}};
inline constexpr Keywords<BodyType, 3> bodyTypeWords{
    {{"static", BodyType::Static}, {"kinematic", BodyType::Kinematic}, {"dynamic", BodyType::Dynamic}}};
inline constexpr Keywords<Report, 2> reportWords{{{"contacts", Report::Contacts}, {"overlaps", Report::Overlaps}}};

template <typename Enum, std::size_t Count>
[[nodiscard]] std::optional<Enum> findKeyword(std::string_view word, const Keywords<Enum, Count>& keywords) {
    for (const Keyword<Enum>& keyword : keywords)
        if (keyword.word == word)
            return keyword.value;
    return std::nullopt;
}

template <typename Enum, std::size_t Count>
[[nodiscard]] Enum readKeyword(const Value& value, const Keywords<Enum, Count>& keywords) {
    if (const std::optional<Enum> found = findKeyword(value.raw(), keywords))
        return *found;
    std::string choices;
    for (const Keyword<Enum>& keyword : keywords)
        choices += (choices.empty() ? "" : &keyword == &keywords.back() ? " or " : ", ") + cited(keyword.word);
    value.mustBe(choices);
}

} // namespace carom::formats
