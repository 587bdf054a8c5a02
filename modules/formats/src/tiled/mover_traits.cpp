#include "tiled/mover_traits.hpp"

#include "keywords.hpp"

#include <carom/collision/mover.hpp>

namespace carom::formats::tiled {
namespace {

/// Sets one option, or throws Error. Returns false if no option has the key.
bool setMoverOption(MoverSettings& mover, std::string_view key, const Property& property) {
    const auto parsed = [&](auto parse, const char* wanted) {
        const auto value = parse(property.text);
        if (!value)
            throw Error(cited(property.text) + " is not " + wanted);
        return *value;
    };
    const auto number = [&] { return parsed(parseNumber<float>, "a number"); };
    const auto* const plain = std::ranges::find(moverNumbers, key, [](const auto& one) { return squeezed(one.word); });
    if (plain != moverNumbers.end())
        mover.*plain->value = number();
    else if (key == "maxslope")
        mover.maxSlope = degrees(number());
    else if (key == "strength") // The member of a class cannot be left unset.
        mover.strength = number() != 0 ? std::optional(number()) : std::nullopt;
    else if (key == "pushes")
        mover.pushes = parsed(parseBool, "true or false");
    else if (key == "up")
        mover.up = parsed(parsePair, "two numbers, such as 0, -1");
    else if (key == "upx" || key == "upy")
        (key == "upx" ? mover.up.x : mover.up.y) = number();
    else
        return false;
    return true;
}

} // namespace

std::optional<MoverSettings> readMover(const Properties& settings) {
    constexpr std::string_view prefix = "mover";
    std::optional<MoverSettings> mover;
    for (const auto& [key, property] : settings) {
        if (!key.starts_with(prefix) || trimmed(property.text).empty())
            continue;
        if (key == prefix && parseBool(property.text) == false)
            return std::nullopt;
        MoverSettings next = mover.value_or(MoverSettings{});
        try {
            if (key == prefix ? parseBool(property.text) == true
                              : setMoverOption(next, std::string_view(key).substr(prefix.size()), property))
                mover = Mover(next).settings(); // It knows each value's range.
        } catch (const Error& error) {
            property.source.warn(std::string("the property is not used for the mover, since ") + error.what());
        }
    }
    return mover;
}

} // namespace carom::formats::tiled
