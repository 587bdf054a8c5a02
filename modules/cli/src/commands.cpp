#include "command.hpp"

#include <iostream>

namespace carom::cli {

std::string toUtf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path toPath(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

void warn(const std::string& message) {
    std::cerr << "carom: warning: " << message << '\n';
}

std::vector<Command> allCommands() {
    std::vector<Command> commands;

    // Files and scenes
    commands.push_back(simulateCommand());
    commands.push_back(importCommand());
    commands.push_back(viewCommand());

    // Fitting
    commands.push_back(fitCommand());
    commands.push_back(accuracyCommand());

    // Validation
    commands.push_back(validateCommand());

    return commands;
}

} // namespace carom::cli
