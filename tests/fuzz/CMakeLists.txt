find_package(ZLIB REQUIRED)
# Beside the DICOM module.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(input_fuzzer input_fuzzer.cpp)
target_link_libraries(input_fuzzer PRIVATE gput_whole ZLIB::ZLIB -fsanitize=fuzzer)

add_executable(tiff_description_fuzzer tiff_description_fuzzer.cpp)
target_link_libraries(tiff_description_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)

add_executable(dicom_folder_fuzzer dicom_folder_fuzzer.cpp)
target_link_libraries(dicom_folder_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)

add_executable(zarr_metadata_fuzzer zarr_metadata_fuzzer.cpp)
target_link_libraries(zarr_metadata_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)

add_executable(zarr_shard_fuzzer zarr_shard_fuzzer.cpp)
target_link_libraries(zarr_shard_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)

add_executable(command_line_fuzzer command_line_fuzzer.cpp)
target_link_libraries(command_line_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)

add_executable(expression_fuzzer expression_fuzzer.cpp)
target_link_libraries(expression_fuzzer PRIVATE gput_whole -fsanitize=fuzzer)
