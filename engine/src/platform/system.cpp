#include "platform/system.hpp"

#include <carom/core/error.hpp>
#include <carom/core/limits.hpp>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
#endif
#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace carom::priv {

std::string fileBytes(const std::string& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(toPath(path), failure);
    if (failure)
        throw Error(path + ": " + failure.message());
    if (size > limits::fileBytes)
        throw Error(path + ": the file is larger than the limit of " + std::to_string(limits::fileBytes) + " bytes");
    std::string bytes(static_cast<std::size_t>(size), '\0');
    if (!std::ifstream{toPath(path), std::ios::binary}.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error(path + ": the file cannot be read");
    return bytes;
}

#ifdef _WIN32

std::filesystem::path programFile() {
    std::array<wchar_t, 32768> name{};
    GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size()));
    return name.data();
}

Hush::Hush() = default;
Hush::~Hush() = default;

#else

std::filesystem::path programFile() {
    std::error_code ignored;
#ifdef __APPLE__
    std::array<char, 4096> name{};
    auto size = static_cast<std::uint32_t>(name.size());
    _NSGetExecutablePath(name.data(), &size);
    return std::filesystem::canonical(name.data(), ignored);
#else
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

Hush::Hush() : m_standardError(dup(STDERR_FILENO)) {
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

Hush::~Hush() {
    dup2(m_standardError, STDERR_FILENO);
    close(m_standardError);
}

#endif

std::string nameOf(const std::type_info& type) {
#if __has_include(<cxxabi.h>)
    const std::unique_ptr<char, void (*)(void*)> name{abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free};
    return name ? name.get() : type.name();
#else
    return type.name(); // MSVC does not mangle it.
#endif
}

bool displayExists() {
#if defined(_WIN32) || defined(__APPLE__)
    return true;
#else
    // The connection stays open: an X server may reset when its last client leaves, and meanwhile refuse SFML.
    static const void* const connection = []() -> void* {
        void* const openDisplay = dlsym(dlopen("libX11.so.6", RTLD_LAZY), "XOpenDisplay");
        return openDisplay != nullptr ? reinterpret_cast<void* (*)(const char*)>(openDisplay)(nullptr) : nullptr;
    }();
    return connection != nullptr;
#endif
}

} // namespace carom::priv
