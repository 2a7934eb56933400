# jvmkit_core: every .ipp file, each compiled as a unit of its own. A folder is also a target (jvmkit_support,
# jvmkit_gc, ...), so that the lowest layers can be built and tested alone.

file(GLOB_RECURSE units CONFIGURE_DEPENDS jvmkit/*.ipp)
set_source_files_properties(${units} PROPERTIES LANGUAGE CXX)

file(GLOB sources CONFIGURE_DEPENDS jvmkit/*.ipp)
jvmkit_folders_with(layers ${CMAKE_CURRENT_SOURCE_DIR}/jvmkit *.ipp)
list(REMOVE_ITEM layers testing) # See cmake/testing.cmake.
foreach(layer IN LISTS layers)
    file(GLOB_RECURSE layer_units jvmkit/${layer}/*.ipp)
    jvmkit_add_library(${layer} OBJECT ${layer_units})
    list(APPEND sources $<TARGET_OBJECTS:jvmkit_${layer}>)
endforeach()

if(sources)
    jvmkit_add_library(core STATIC ${sources})
endif()
