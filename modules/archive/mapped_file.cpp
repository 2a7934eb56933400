#include <archive/mapped_file.hpp>

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace jvmkit::archive {

result<mapped_file> mapped_file::open(const std::string& path) {
    const auto refused = [&] { return failure{fmt::format("{}: {}", path, std::generic_category().message(errno))}; };
    const auto map = [&](int descriptor) -> result<mapped_file> {
        struct stat status{};
        if (fstat(descriptor, &status) != 0)
            return refused();
        if (!S_ISREG(status.st_mode))
            return failure{fmt::format("{}: not a regular file", path)};
        const auto size = static_cast<std::size_t>(status.st_size);
        void* start = size == 0 ? nullptr : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (start == MAP_FAILED)
            return refused();
        return mapped_file{start, size};
    };

    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); // Opening a FIFO would block.
    if (descriptor < 0)
        return refused();
    auto file = map(descriptor);
    close(descriptor);
    return file;
}

void mapped_file::unmap::operator()(std::uint8_t* start) const {
    munmap(start, size);
}

} // namespace jvmkit::archive
