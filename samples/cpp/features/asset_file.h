// Keeps a pipeline in step with its TOML file.
#pragma once

#include <scoria_deferred.hpp>

#include <filesystem>

class AssetFile {
  public:
    // Loads the file, or throws.
    AssetFile(scoria::DeferredPipelineRef pipeline, std::filesystem::path path);

    // Loads it again where it has been saved since. A fault is printed, and the former asset stays.
    void refresh();

  private:
    void load();

    scoria::DeferredPipelineRef pipeline;
    std::filesystem::path path;
    std::filesystem::file_time_type saved;
};
