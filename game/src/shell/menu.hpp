#pragma once

#include "common/look.hpp"

#include <optional>

namespace game {

/// A column of choices, for keyboard, mouse and gamepad.
class Menu {
public:
    Menu() = default;
    /// `top` is the middle of the first row's top edge.
    Menu(std::vector<std::string> items, Vec2 top, const Input& input, std::size_t selected = 0)
        : m_items(std::move(items)), m_top(top), m_selected(selected), m_mouse(input.mouse()) {}

    /// Call it once a step. True if the selected item was chosen.
    bool update(const Input& input);
    void draw(Canvas& canvas) const;

    [[nodiscard]] std::size_t selected() const { return m_selected; }

private:
    [[nodiscard]] Rect row(std::size_t index) const;

    std::vector<std::string> m_items;
    Vec2 m_top;
    std::size_t m_selected = 0;
    Vec2 m_mouse;
    bool m_tilted = true; ///< A stick has to come back to the middle before it moves the selection again.
};

} // namespace game
