// Watches the file's time. An editor may remove the file for a moment while it saves.
#include "asset_file.h"

#include <fstream>
#include <iostream>

AssetFile::AssetFile(scoria::DeferredPipelineRef target, std::filesystem::path file)
    : pipeline(target), path(std::move(file)) {
    load();
}

void AssetFile::refresh() {
    std::error_code is_missing;
    if (std::filesystem::last_write_time(path, is_missing) == saved || is_missing) return;
    try {
        load();
        std::cout << "Reloaded " << path.string() << std::endl;
    } catch (const std::exception &error) {
        std::cerr << error.what() << std::endl;
    }
}

void AssetFile::load() {
    std::error_code error;
    saved = std::filesystem::last_write_time(path, error);
    std::ifstream file(path, std::ios::binary);
    if (!file || !std::filesystem::is_regular_file(path)) throw std::runtime_error(path.string() + " cannot be read");
    pipeline.load_asset(path.string().c_str(), std::string(std::istreambuf_iterator<char>(file), {}));
}
