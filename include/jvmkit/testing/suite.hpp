#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <boost/preprocessor/cat.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace jvmkit::testing {

/// A VM, behind `runtime` so that the tests are compiled once.
struct vm_policies {
    std::string_view name;
    vm_factory create;
};

/// Brings each test together with each `Subject`, whichever of the two a program's initializers come to first.
template <class Subject>
class suite {
public:
    using enrolment = std::function<void(const Subject&)>;

    static suite& instance() {
        static suite only;
        return only;
    }

    void add_test(enrolment enrol) {
        std::ranges::for_each(subjects_, std::ref(enrol));
        tests_.push_back(std::move(enrol));
    }
    /// Ignores a subject that it has already, as when two VMs share a heap.
    void add_subject(const Subject& subject) {
        if (std::ranges::count(subjects_, subject.create, &Subject::create) != 0)
            return;
        subjects_.push_back(subject);
        for (const enrolment& enrol : tests_)
            enrol(subject);
    }

private:
    std::vector<Subject> subjects_;
    std::vector<enrolment> tests_;
};

} // namespace jvmkit::testing

/// A new name each time.
#define JVMKIT_UNIQUE(stem) BOOST_PP_CAT(jvmkit_##stem##_, __COUNTER__)
