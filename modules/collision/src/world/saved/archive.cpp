#include "world/saved/archive.hpp"

#include "geometry/check.hpp"

#include <charconv>

namespace carom::detail::saved {
namespace {

/// With as many digits as tell it from its neighbours.
template <typename Real>
std::string exactText(Real value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

} // namespace

void Archive::integer(Label label, int& value) {
    double wide = value;
    real(label, wide, {std::numeric_limits<int>::min(), std::numeric_limits<int>::max()});
    value = static_cast<int>(wide);
}

void Archive::place(Label label, std::uint32_t& value) {
    const bool isSet = bit({label.name, "set"}, value != none);
    value = isSet ? static_cast<std::uint32_t>(transferWhole(label, value, none - 1)) : none;
}

void Archive::name(std::shared_ptr<const std::string>& value) {
    std::string letters = value ? *value : std::string{};
    text("name", letters);
    if (!value && !letters.empty())
        value = std::make_shared<const std::string>(std::move(letters));
}

void Archive::vector(const char* label, Vec2& value, Interval range) {
    real({label, "x"}, value.x, range);
    real({label, "y"}, value.y, range);
}

void Archive::point(const char* label, Point& value, Interval range) {
    real({label, "x"}, value.x, range);
    real({label, "y"}, value.y, range);
}

void Archive::angle(const char* label, Angle& value) {
    double turned = value.asPreciseRadians();
    real({label, "radians"}, turned);
    value = radians(turned);
}

void Archive::pose(const char* label, Pose& value) {
    vector(label, value.position);
    angle(label, value.angle);
}

void Archive::transform(const char* label, Transform& value) {
    vector(label, value.xAxis);
    vector(label, value.yAxis);
    vector(label, value.translation);
}

void Archive::layers(Label label, std::optional<Layers>& value) {
    optional(label, value, [&](Layers& set) {
        std::uint32_t bits = set.bits();
        whole(label, bits);
        set = Layers::fromBits(bits);
    });
}

void Archive::cell(const char* label, std::optional<Cell>& value) {
    optional(label, value, [&](Cell& set) {
        integer({label, "column"}, set.column);
        integer({label, "row"}, set.row);
    });
}

void Archive::real(Label label, std::optional<float>& value) {
    optional(label, value, [&](float& set) { real(label, set); });
}

void Archive::indices(Label label, std::vector<std::uint32_t>& items) {
    list(label, items, [&](std::uint32_t& index) { whole(label, index); });
}

std::size_t Listing::count(Label label, std::size_t size, std::size_t /*most*/) {
    m_fields.push_back({{label.name, "number"}, Kind::Whole, size});
    return size;
}

std::uint64_t Listing::transferWhole(Label label, std::uint64_t value, std::uint64_t /*most*/) {
    m_fields.push_back({label, Kind::Whole, value});
    return value;
}

void Listing::transferFloat(Label label, float& value, Interval /*range*/) {
    m_fields.push_back({label, Kind::Float, std::bit_cast<std::uint32_t>(value)});
}

void Listing::transferDouble(Label label, double& value, Interval /*range*/) {
    m_fields.push_back({label, Kind::Double, std::bit_cast<std::uint64_t>(value)});
}

std::string Listing::Field::shown() const {
    return kind == Kind::Text     ? inQuotes(text)
           : kind == Kind::Float  ? exactText(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
           : kind == Kind::Double ? exactText(std::bit_cast<double>(bits))
                                  : std::to_string(bits);
}

std::optional<std::string> Listing::firstDifference(const Listing& second) const {
    // Whatever decides which fields follow is a field itself, so the two lists are in step up to this place.
    const auto [a, b] = std::ranges::mismatch(m_fields, second.m_fields, [](const Field& one, const Field& other) {
        return one.bits == other.bits && one.text == other.text;
    });
    if (a == m_fields.end() || b == second.m_fields.end())
        return std::nullopt;
    return a->label.text() + " is " + a->shown() + " in the first world and " + b->shown() + " in the second";
}

std::uint64_t Listing::layout() const {
    std::string description;
    for (const Field& field : m_fields)
        description.append(field.label.text()).push_back(static_cast<char>(field.kind));
    return checksumOf(description);
}

std::uint64_t checksumOf(std::string_view bytes) {
    std::uint64_t sum = 0xCBF29CE484222325ULL;
    for (const char byte : bytes)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
    return sum;
}

} // namespace carom::detail::saved
