#include "shell/menu.hpp"

#include <cmath>
#include <utility>

namespace game {

Rect Menu::row(std::size_t index) const {
    const Vec2 top = m_top + Vec2{0, 40 * static_cast<float>(index)};
    return {top - Vec2{150, 0}, top + Vec2{150, 38}};
}

bool Menu::update(const Input& input) {
    const float tilt = input.stick(Stick::Left).y + input.stick(Stick::DPad).y;
    const bool flicked = !std::exchange(m_tilted, std::abs(tilt) > 0.5F) && m_tilted;
    if (input.wasPressed(Key::Down) || input.wasPressed(Key::S) || (flicked && tilt > 0))
        m_selected = (m_selected + 1) % m_items.size();
    if (input.wasPressed(Key::Up) || input.wasPressed(Key::W) || (flicked && tilt < 0))
        m_selected = (m_selected + m_items.size() - 1) % m_items.size();

    const bool moved = std::exchange(m_mouse, input.mouse()) != input.mouse();
    const bool clicked = input.wasPressed(Mouse::Left);
    for (std::size_t i = 0; i < m_items.size(); ++i) {
        if ((moved || clicked) && row(i).contains(m_mouse))
            m_selected = i;
    }
    return (clicked && row(m_selected).contains(m_mouse)) || input.wasPressed(Key::Enter) || input.wasPressed(Pad::A);
}

void Menu::draw(Canvas& canvas) const {
    canvas.fillRect(row(m_selected), palette::gold.faded(0.14F));
    canvas.strokeRect(row(m_selected), palette::gold, 2);
    for (std::size_t i = 0; i < m_items.size(); ++i) {
        canvas.text(m_items[i], row(i).center() - Vec2{0, 14},
                    {28, i == m_selected ? palette::gold : palette::white, Align::Center});
    }
}

} // namespace game
