# jvmkit_add_vm(name source... [INTERPRETED])
#
# Builds the VM that a source exports with JVMKIT_EXPORT_JVM. In the top build folder, it makes lib/<name>/libjvm.so
# (the target <name>_libjvm, which a program links to embed that VM) and a launcher, bin/<name>, that takes java's
# arguments. INTERPRETED, which suits any dispatch but `jit_dispatch`, spares building the compiler.
function(jvmkit_add_vm name)
    jvmkit_add_libjvm(${name}_libjvm ${name} ${ARGN})
    jvmkit_add_launcher(${name} ${name})
    add_dependencies(${name} ${name}_libjvm)
endfunction()

# jvmkit_add_libjvm(target vm_name source... [INTERPRETED]) makes lib/<vm_name>/libjvm.so.
function(jvmkit_add_libjvm target vm_name)
    cmake_parse_arguments(PARSE_ARGV 2 vm INTERPRETED "" "")
    jvmkit_add_bare_libjvm(${target} ${vm_name} ${vm_UNPARSED_ARGUMENTS})
    if(NOT vm_INTERPRETED)
        set(compiler jvmkit::jit)
    endif()
    target_link_libraries(${target} PRIVATE jvmkit::openjdk jvmkit::jni ${compiler} jvmkit::core jvmkit::headers)
    # Nothing in the library refers to its own entry points, so the linker has to be told to keep them.
    foreach(module jvmkit_openjdk jvmkit_jni jvmkit::openjdk jvmkit::jni)
        set_property(TARGET ${target} PROPERTY LINK_LIBRARY_OVERRIDE_${module} WHOLE_ARCHIVE)
    endforeach()
endfunction()

# Makes a lib/<vm_name>/libjvm.so that has the name and exports that the JDK expects, and nothing but the sources in it.
function(jvmkit_add_bare_libjvm target vm_name)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libjvm.map)
    add_library(${target} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE jvmkit::quick_start PUBLIC jvmkit::jdk_headers)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic)
    jvmkit_vm_folder(folder ${vm_name})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME jvm
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${folder}
        LINK_DEPENDS ${exports}
        DEFINE_SYMBOL ""
        SKIP_BUILD_RPATH ON)
endfunction()

# Makes bin/<target>, a launcher that offers the named VMs to --vm. The first is the default.
function(jvmkit_add_launcher target)
    foreach(vm_name IN LISTS ARGN)
        jvmkit_vm_folder(folder ${vm_name})
        string(APPEND vm_table "{\"${vm_name}\", \"${folder}/libjvm.so\"}, ")
    endforeach()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launcher_main.cpp.in ${target}_main.cpp @ONLY)
    add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}_main.cpp)
    target_link_libraries(${target} PRIVATE jvmkit::launcher jvmkit::quick_start)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endfunction()

function(jvmkit_vm_folder variable vm_name)
    string(MAKE_C_IDENTIFIER ${vm_name} identifier)
    set(${variable} lib/${identifier} PARENT_SCOPE)
endfunction()
