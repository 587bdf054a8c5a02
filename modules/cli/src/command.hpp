// How a subcommand describes itself to main.cpp, the only file that knows the argument parser.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace carom::cli {

enum class ExitStatus : std::uint8_t { Success = 0, CheckFailed = 1, BadInput = 2 };

/// Typed as `WxH`; both are above 0.
struct PixelSize {
    int width = 0;
    int height = 0;
};

/// The least and the greatest value of a number.
struct Range {
    double least = 0;
    double greatest = 0;
};

struct Option {
    std::string names; ///< "FILE" for a positional argument; otherwise like "--steps" or "-o,--output".
    std::string help;
    /// Where the value goes. A bool is a flag. What it holds beforehand is the default, which the help shows.
    std::variant<bool*, int*, float*, std::string*, std::optional<int>*, std::optional<float>*,
                 std::optional<PixelSize>*, std::filesystem::path*, std::vector<std::filesystem::path>*>
        target;
    bool required = false;
    std::optional<Range> range{};
    std::vector<std::string> choices{};
};

struct Command {
    std::string name;
    std::string summary; ///< One line.
    std::string details; ///< Shown under the options: what it prints, and an example.
    std::vector<Option> options;
    /// Owns the options' targets. Results go to std::cout. An Error becomes its message and ExitStatus::BadInput.
    std::function<ExitStatus()> run;
};

/// Arguments and messages are UTF-8 on every system.
[[nodiscard]] std::string toUtf8(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path toPath(const std::string& utf8);

/// Prints a line on standard error.
void warn(const std::string& message);

// One file defines each, and commands.cpp lists them.

Command simulateCommand();
Command importCommand();
Command viewCommand();
Command fitCommand();
Command accuracyCommand();
Command validateCommand();

std::vector<Command> allCommands();

} // namespace carom::cli
