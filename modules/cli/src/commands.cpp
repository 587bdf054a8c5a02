#include "command.hpp"

#include <iostream>

namespace carom::cli {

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
