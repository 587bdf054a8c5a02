/// The fields of a struct are listed once, as calls on an Archive. One kind of archive then writes them, another reads
/// them, and a third lists them so that two worlds can be compared.
#pragma once

#include "geometry/math.hpp"
#include "hitbox/part_table.hpp"

#include <carom/core/handle.hpp>

namespace carom::detail::saved {

/// Names a field in messages, such as {"velocity", "x"}.
struct Label {
    Label(const char* fieldName, const char* fieldDetail = "") : name(fieldName), detail(fieldDetail) {}

    [[nodiscard]] std::string text() const { return *detail != 0 ? std::string{name} + " (" + detail + ")" : name; }

    const char* name;
    const char* detail;
};

/// The values that a number may have. It is never infinite unless an end is, and never not-a-number.
struct Interval {
    double least = -std::numeric_limits<float>::max();
    double most = std::numeric_limits<float>::max();
};

constexpr Interval upTo(double most = std::numeric_limits<float>::max()) {
    return {0, most};
}

constexpr Interval within(double most) {
    return {-most, most};
}

class Archive {
public:
    Archive() = default;
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    virtual ~Archive() = default;

    // Each takes a field's value and, when reading, replaces it. A value that is out of range is an Error.

    void real(Label label, float& value, Interval range = {}) { transferFloat(label, value, range); }
    void real(Label label, double& value, Interval range = {}) { transferDouble(label, value, range); }
    virtual void text(Label label, std::string& value) = 0;
    virtual void part(Label label, PartRef& value) = 0;
    /// The length of a list.
    virtual std::size_t count(Label label, std::size_t size, std::size_t most) = 0;

    template <std::unsigned_integral Whole>
    void whole(Label label, Whole& value, std::uint64_t most = std::numeric_limits<Whole>::max()) {
        value = static_cast<Whole>(transferWhole(label, value, most));
    }
    template <typename Enum>
    void choice(Label label, Enum& value, Enum last) {
        value = static_cast<Enum>(
            transferWhole(label, static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(last)));
    }
    /// For a bit-field, which no reference can name.
    [[nodiscard]] bool bit(Label label, bool value) { return transferWhole(label, value ? 1 : 0, 1) != 0; }
    void flag(Label label, bool& value) { value = bit(label, value); }
    void integer(Label label, int& value);
    /// An index, or `none`.
    void place(Label label, std::uint32_t& value);
    /// Null if empty.
    void name(std::shared_ptr<const std::string>& value);
    template <typename Tag>
    void handle(const char* label, Handle<Tag>& value) {
        whole({label, "index"}, value.index);
        whole({label, "generation"}, value.generation);
    }

    void vector(const char* label, Vec2& value, Interval range = {});
    void point(const char* label, Point& value, Interval range);
    void angle(const char* label, Angle& value);
    void pose(const char* label, Pose& value);
    void transform(const char* label, Transform& value);
    void layers(Label label, std::optional<Layers>& value);
    void cell(const char* label, std::optional<Cell>& value);
    void real(Label label, std::optional<float>& value);

    /// Calls `fields(*value)` if there is a value.
    template <typename Value, typename Fields>
    void optional(Label label, std::optional<Value>& value, const Fields& fields) {
        if (!bit({label.name, "set"}, value.has_value()))
            return value.reset();
        fields(value ? *value : value.emplace());
    }
    /// Calls `fields(item)` for each. A list grows as it is read, so a false length cannot take much memory.
    template <typename Item, typename Fields>
    void list(Label label, std::vector<Item>& items, const Fields& fields, std::size_t most = none) {
        for (std::size_t i = 0, size = count(label, items.size(), most); i < size; ++i)
            fields(i < items.size() ? items[i] : items.emplace_back());
    }
    void indices(Label label, std::vector<std::uint32_t>& items);

private:
    virtual std::uint64_t transferWhole(Label label, std::uint64_t value, std::uint64_t most) = 0;
    virtual void transferFloat(Label label, float& value, Interval range) = 0;
    virtual void transferDouble(Label label, double& value, Interval range) = 0;
};

/// An archive that changes nothing, and keeps what it was shown.
class Listing final : public Archive {
public:
    void text(Label label, std::string& value) override { m_fields.push_back({label, Kind::Text, 0, value}); }
    void part(Label label, PartRef& value) override { m_fields.push_back({label, Kind::Text, 0, value->path}); }
    std::size_t count(Label label, std::size_t size, std::size_t most) override;

    void clear() { m_fields.clear(); }
    /// Says which field is the first whose bits differ, and gives both of its values.
    [[nodiscard]] std::optional<std::string> firstDifference(const Listing& second) const;
    /// A hash of the fields' labels and types. It changes whenever a list of fields does.
    [[nodiscard]] std::uint64_t layout() const;

private:
    enum class Kind : std::uint8_t { Whole, Float, Double, Text };
    struct Field {
        Label label;
        Kind kind = Kind::Whole;
        std::uint64_t bits = 0;
        std::string text{};

        [[nodiscard]] std::string shown() const;
    };

    std::uint64_t transferWhole(Label label, std::uint64_t value, std::uint64_t most) override;
    void transferFloat(Label label, float& value, Interval range) override;
    void transferDouble(Label label, double& value, Interval range) override;

    std::vector<Field> m_fields;
};

/// 64-bit FNV-1a (Fowler, Noll and Vo).
[[nodiscard]] std::uint64_t checksumOf(std::string_view bytes);

/// Throws Error with the complaint unless the condition holds.
inline void require(bool condition, const char* complaint) {
    if (!condition) [[unlikely]]
        throw Error(complaint);
}

struct AnyField {
    template <typename Field>
    operator Field() const;
};

template <typename Struct, typename... Given>
consteval std::size_t countFields() {
    if constexpr (requires { Struct{Given{}..., AnyField{}}; })
        return countFields<Struct, Given..., AnyField>();
    else
        return sizeof...(Given);
}

/// Stands in each list of fields, and stops the build when the struct gains or loses one. To mend that, decide what
/// the field is, and only then correct the number:
/// - If it follows from other fields, set it in rebuild.cpp.
/// - If it only helps the solver to go on, add it to a list of caches.
/// - Otherwise a game can observe it. Raise formatVersion, and list the field only for that version and later ones.
template <typename Struct, std::size_t Count>
constexpr void expectFields() {
    static_assert(countFields<Struct>() == Count, "a field was added or removed: see expectFields()");
}

} // namespace carom::detail::saved
