#include "geometry/check.hpp"

#include <locale>
#include <sstream>

namespace carom::detail {

std::string text(double value) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out.precision(8);
    out << value;
    return out.str();
}

std::string inQuotes(std::string_view name) {
    return std::string{"\""}.append(name).append("\"");
}

std::string listed(std::span<const std::string> names) {
    constexpr std::size_t most = 64;
    std::string list = names.empty() ? "none" : "";
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
        list.append(i > 0 ? ", " : "").append(inQuotes(names[i]));
    if (names.size() > most)
        list += " and " + std::to_string(names.size() - most) + " more";
    return list;
}

void refuse(std::string_view what, double value, double least, double most) {
    const std::string subject{what};
    if (std::isnan(value))
        throw Error(subject + " is not a number");
    if (std::isinf(value))
        throw Error(subject + " is not finite");
    if (value < 0 && least >= 0)
        throw Error(subject + " is negative (" + text(value) + ")");
    throw Error(subject + " is " + text(value) + ", past the limit of " + text(value < least ? least : most));
}

void checkShape(const Shape& shape) {
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        checkVector("circle's center", circle->center);
        checkSize("circle's radius", circle->radius);
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        checkVector("box's center", box->center);
        checkSize("box's size", box->size.x);
        checkSize("box's size", box->size.y);
        checkRange("box's radius", box->radius, 0, std::min(box->size.x, box->size.y) / 2);
    } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        checkVector("capsule's end", capsule->from);
        checkVector("capsule's end", capsule->to);
        checkSize("capsule's radius", capsule->radius);
    } else if (const auto* segment = std::get_if<Segment>(&shape)) {
        checkVector("segment's end", segment->from);
        checkVector("segment's end", segment->to);
    }
}

void checkRect(std::string_view what, const Rect& rect) {
    checkVector(what, rect.min);
    checkVector(what, rect.max);
    if (rect.max.x < rect.min.x || rect.max.y < rect.min.y)
        throw Error(std::string{what} + " has a negative size: its max is less than its min");
}

void checkTransform(const Transform& transform) {
    constexpr double slack = 1.0001;
    checkVector("scale", transform.xAxis, limits::largestScale * static_cast<float>(slack));
    checkVector("scale", transform.yAxis, limits::largestScale * static_cast<float>(slack));
    checkVector("origin", transform.translation);
    const double a = transform.xAxis.x;
    const double b = transform.yAxis.x;
    const double c = transform.xAxis.y;
    const double d = transform.yAxis.y;
    const double most = (std::hypot(a + d, c - b) + std::hypot(a - d, c + b)) / 2;
    const double least = most > 0 ? std::abs(a * d - b * c) / most : 0;
    if (least * slack < limits::smallestScale)
        refuse("scale", least, limits::smallestScale, limits::largestScale);
}

} // namespace carom::detail
