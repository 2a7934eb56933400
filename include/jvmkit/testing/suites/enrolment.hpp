#pragma once

#include <jvmkit/testing/suite.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {

struct policy_pair;
struct vm_subject;

/// Each makes a Catch2 test of `body` for every subject, present or to come. A VM that has a compiler runs it a second
/// time, with every method compiled.
bool enrol_for_heaps(std::string_view name, Catch::SourceLineInfo place, void (*body)(const policy_pair&));
bool enrol_for_vms(std::string_view name, Catch::SourceLineInfo place, void (*body)(const vm_subject&));

} // namespace jvmkit::testing

#define JVMKIT_SUITE_TEST(function, name, enrol, Subject, subject)                                                     \
    static void function(const ::jvmkit::testing::Subject&);                                                           \
    [[maybe_unused]] static const bool JVMKIT_UNIQUE(enrolled) =                                                       \
        ::jvmkit::testing::enrol(name, {__FILE__, __LINE__}, function);                                                \
    static void function(const ::jvmkit::testing::Subject& subject)
