// Runs the built `carom` command as a user would.
#pragma once

#include "formats/scratch.hpp"

#include <cstdlib>

namespace carom::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// `arguments` go through the shell, with `folder` as the working directory.
inline Outcome runCarom(const Scratch& folder, const std::string& arguments) {
    const std::string line =
        "cd \"" + (folder / "").string() + "\" && \"" CAROM_COMMAND "\" " + arguments + " >stdout.txt 2>stderr.txt";
    const int result = std::system(line.c_str());
#ifdef WEXITSTATUS
    const int status = WIFEXITED(result) ? WEXITSTATUS(result) : -1;
#else
    const int status = result;
#endif
    return {status, readFile(folder / "stdout.txt"), readFile(folder / "stderr.txt")};
}

} // namespace carom::test
