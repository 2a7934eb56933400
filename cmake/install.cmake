# What `cmake --install` and CPack deliver. No file records the prefix, so an installed tree can be moved.

include(CMakePackageConfigHelpers)

# The launcher finds the VMs from its own real path, so they share a private folder, and bin/ has a link.
set(runtime_dir lib/jvmkit)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/jvmkit)

install(TARGETS jvmkit DESTINATION ${runtime_dir}/bin)
file(RELATIVE_PATH link_target /${CMAKE_INSTALL_BINDIR} /${runtime_dir}/bin/jvmkit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
file(CREATE_LINK ${link_target} ${PROJECT_BINARY_DIR}/package/jvmkit SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/package/jvmkit TYPE BIN)

foreach(target IN LISTS bundled_vms)
    get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
    cmake_path(GET folder FILENAME folder)
    install(TARGETS ${target} DESTINATION ${runtime_dir}/lib/${folder} OPTIONAL)
    string(APPEND vm_imports "jvmkit_import_vm(jvmkit::${target} ${folder})\n")
    if(target STREQUAL default_vm)
        string(APPEND vm_imports "jvmkit_import_vm(jvmkit::jvm ${folder})\n")
    endif()
endforeach()

# The least that can be installed: all the libraries, the launcher, and the default VM.
add_custom_target(sdk)
add_dependencies(sdk jvmkit ${default_vm})

# Installs each target jvmkit_<name>, as jvmkit::<name>.
function(jvmkit_export export_set)
    foreach(name IN LISTS ARGN)
        set_target_properties(jvmkit_${name} PROPERTIES EXPORT_NAME ${name})
        install(TARGETS jvmkit_${name} EXPORT ${export_set})
        add_dependencies(sdk jvmkit_${name})
    endforeach()
    install(EXPORT ${export_set} NAMESPACE jvmkit:: DESTINATION ${package_dir})
endfunction()

jvmkit_export(jvmkit-targets classfile options quick_start fmt headers core archive jit jni openjdk launcher embed)
if(TARGET jvmkit_testing)
    jvmkit_export(jvmkit-testing-targets test_vm suites testing)
endif()
install(DIRECTORY include/jvmkit TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(FILES reference-vm/launcher/launcher.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/jvmkit/launcher)
install(DIRECTORY docs/ TYPE DOC)

configure_package_config_file(cmake/jvmkit-config.cmake.in package/jvmkit-config.cmake
    INSTALL_DESTINATION ${package_dir} PATH_VARS runtime_dir NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/jvmkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/package/jvmkit-config.cmake ${PROJECT_BINARY_DIR}/package/jvmkit-config-version.cmake
    cmake/add_vm.cmake cmake/launcher_main.cpp.in cmake/libjvm.map cmake/system_libraries.cmake
    DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The jvmkit developers")
set(CPACK_PACKAGE_DESCRIPTION "A drop-in java for OpenJDK 17's class library, and the headers and libraries with which
to compose a VM from an object model, a collector and a dispatcher.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openjdk-17-jre-headless)
# Only for building a VM, or a program that embeds one.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "cmake (>= 3.25), g++, libboost1.81-dev, libffi-dev, libfmt-dev, libxxhash-dev, openjdk-17-jdk-headless, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS catch2)
include(CPack)
