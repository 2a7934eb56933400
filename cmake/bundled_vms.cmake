# Names the bundled VMs as an installed jvmkit does: jvmkit::vm_<configuration>, and jvmkit::jvm for the default.

get_directory_property(reference_targets DIRECTORY reference-vm BUILDSYSTEM_TARGETS)
set(bundled_vms)
foreach(target IN LISTS reference_targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
        list(APPEND bundled_vms ${target})
        add_library(jvmkit::${target} ALIAS ${target})
    endif()
endforeach()

list(GET bundled_vms 0 default_vm)
add_library(jvmkit::jvm ALIAS ${default_vm})
