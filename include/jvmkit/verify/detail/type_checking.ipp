#include <jvmkit/verify/detail/type_checking.hpp>

#include <algorithm>
#include <utility>

namespace jvmkit::verification {

bool type_checker::flow_to(std::uint32_t target, std::span<const type> stack) {
    const stack_maps::map* map = maps_.find(target);
    if (map == nullptr)
        return code_.types.fail("Expecting a stack map at offset {}", static_cast<std::int32_t>(target));
    return maps_.admits(*map, rules_.frame, stack);
}

JVMKIT_INLINE bool type_checker::check_handlers(std::uint32_t bci) {
    if (rules_.stores == checked_stores_ && bci < next_range_)
        return true;
    checked_stores_ = rules_.stores;
    next_range_ = ~0U;
    for (const auto& [range, caught] : code_.handlers) {
        if (range.start_pc > bci)
            next_range_ = std::min<std::uint32_t>(next_range_, range.start_pc);
        else if (range.covers(bci) && !flow_to(range.handler_pc, {&caught, 1}))
            return false;
    }
    return true;
}

JVMKIT_INLINE bool type_checker::check(const classfile::instruction& source) {
    type_frame& frame = rules_.frame;
    const bool was_before_super = frame.before_super;
    if (!check_handlers(source.bci) || !rules_.apply(source))
        return false;
    if (source.op != bytecode::invokespecial)
        return all_targets(source, [&](std::uint32_t target) { return flow_to(target, frame.stack); });

    // A constructor that throws leaves its object half made: a handler may take it neither for new nor for finished.
    const bool is_before_super = std::exchange(frame.before_super, was_before_super);
    const bool handlers_agree = check_handlers(source.bci);
    frame.before_super = is_before_super;
    return handlers_agree;
}

bool type_checker::run() {
    type_frame& frame = rules_.frame;
    rules_.enter();
    if (!maps_.read(frame.locals))
        return false;
    frame.locals.resize(std::max(code_.used_locals, maps_.used_locals()));
    next_range_ = 0;

    std::span<const stack_maps::map> ahead = maps_.all();
    bool is_reached = true;
    for (const classfile::instruction& source : code_.instructions) {
        code_.position = source.bci;
        if (!ahead.empty() && ahead.front().bci == source.bci) {
            if (is_reached && !maps_.admits(ahead.front(), frame, frame.stack))
                return false;
            maps_.load(ahead.front(), frame);
            ahead = ahead.subspan(1);
            ++rules_.stores;
        } else if (!is_reached) {
            return code_.types.fail("Expecting a stack map after a jump");
        }
        if (!check(source))
            return false;
        is_reached = falls_through(source.op);
    }
    return !is_reached || code_.types.fail("Control flow falls off the end of the code");
}

} // namespace jvmkit::verification
