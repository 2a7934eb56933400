#include <openjdk/tuning_flags.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

// Each name has a space on both sides.

constexpr std::string_view switches =
    " AggressiveHeap AllowRedefinitionToAddDeleteMethods AllowUserSignalHandlers AlwaysActAsServerClassMachine "
    " AlwaysPreTouch AlwaysTenure AutoCreateSharedArchive BackgroundCompilation ClassUnloading "
    " ClassUnloadingWithConcurrentMark CompactStrings CreateCoredumpOnCrash DebugNonSafepoints "
    " DisableAttachMechanism DisplayVMOutputToStderr DisplayVMOutputToStdout DoEscapeAnalysis DontCompileHugeMethods "
    " EliminateAllocations EliminateAutoBox EliminateLocks EnableContended EnableDynamicAgentLoading "
    " ErrorFileToStderr ErrorFileToStdout ExplicitGCInvokesConcurrent ExtensiveErrorReports FlightRecorder "
    " G1PeriodicGCInvokesConcurrent G1UseAdaptiveConcRefinement G1UseAdaptiveIHOP HeapDumpAfterFullGC "
    " HeapDumpBeforeFullGC HeapDumpOnOutOfMemoryError IgnoreUnrecognizedVMOptions Inline LogVMOutput MaxFDLimit "
    " NeverActAsServerClassMachine NeverTenure OmitStackTraceInFastThrow OptimizeFill OptimizeStringConcat "
    " ParallelRefProcEnabled PerfDisableSharedMem PreserveFramePointer PrintClassHistogram PrintCodeCache "
    " PrintCommandLineFlags PrintConcurrentLocks PrintFlagsFinal PrintFlagsInitial PrintFlagsRanges PrintGC "
    " PrintGCDetails PrintInlining PrintStringTableStatistics PrintVMOptions PrintWarnings ResizePLAB ResizeTLAB "
    " RestrictContended SafepointTimeout ScavengeBeforeFullGC SegmentedCodeCache ShowHiddenFrames ShrinkHeapInSteps "
    " StartAttachListener TieredCompilation TrustFinalNonStaticFields UnlockDiagnosticVMOptions "
    " UnlockExperimentalVMOptions UseAES UseAESIntrinsics UseAdaptiveSizePolicy UseBiasedLocking "
    " UseCodeCacheFlushing UseCompressedClassPointers UseCompressedOops UseCondCardMark UseCountedLoopSafepoints "
    " UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads UseEpsilonGC UseFMA UseFastUnorderedTimeStamps "
    " UseG1GC UseGCOverheadLimit UseHugeTLBFS UseLargePages UseNUMA UseNUMAInterleaving UseOnStackReplacement "
    " UseParallelGC UsePerfData UseSHA UseSerialGC UseSharedSpaces UseShenandoahGC UseSignalChaining "
    " UseStringDeduplication UseSuperWord UseTLAB UseThreadPriorities UseTransparentHugePages UseZGC ZProactive "
    " ZUncommit ";

constexpr std::string_view settings =
    " AdaptiveSizePolicyWeight AllocatePrefetchStyle ArchiveClassesAtExit AutoBoxCacheMax BiasedLockingStartupDelay "
    " CICompilerCount CompilationMode CompileCommand CompileCommandFile CompileThreshold CompileThresholdScaling "
    " CompilerThreadStackSize CompressedClassSpaceSize ConcGCThreads DumpLoadedClassList ErrorFile "
    " FlightRecorderOptions FreqInlineSize G1ConcMarkStepDurationMillis G1ConcRefinementThreads G1ConfidencePercent "
    " G1HeapRegionSize G1HeapWastePercent G1MaxNewSizePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent "
    " G1NewSizePercent G1OldCSetRegionThresholdPercent G1PeriodicGCInterval G1PeriodicGCSystemLoadThreshold "
    " G1RSetUpdatingPauseTimePercent G1ReservePercent GCHeapFreeLimit GCLockerRetryAllocationCount "
    " GCPauseIntervalMillis GCTimeLimit GCTimeRatio GuaranteedSafepointInterval HeapDumpGzipLevel HeapDumpPath "
    " InitialCodeCacheSize InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent "
    " InlineSmallCode LargePageSizeInBytes LogFile LoopStripMiningIter LoopUnrollLimit MarkStackSize "
    " MarkStackSizeMax MaxGCMinorPauseMillis MaxGCPauseMillis MaxHeapFreeRatio MaxInlineLevel MaxInlineSize "
    " MaxMetaspaceExpansion MaxMetaspaceFreeRatio MaxMetaspaceSize MaxNewSize MaxNodeLimit MaxRecursiveInlineLevel "
    " MaxTenuringThreshold MaxTrivialSize MaxVectorSize MetaspaceReclaimPolicy MetaspaceSize MinHeapDeltaBytes "
    " MinHeapFreeRatio MinHeapSize MinMetaspaceExpansion MinMetaspaceFreeRatio MinSurvivorRatio MinTLABSize "
    " NativeMemoryTracking NewRatio NodeLimitFudgeFactor NonNMethodCodeHeapSize NonProfiledCodeHeapSize "
    " ObjectAlignmentInBytes OldSize OnError ParallelGCThreads PretenureSizeThreshold ProfiledCodeHeapSize "
    " ReservedCodeCacheSize SafepointTimeoutDelay SharedArchiveConfigFile SharedArchiveFile ShenandoahGCHeuristics "
    " ShenandoahGCMode SoftMaxHeapSize SoftRefLRUPolicyMSPerMB StackShadowPages StringDeduplicationAgeThreshold "
    " StringTableSize SurvivorRatio TLABSize TargetSurvivorRatio ThreadPriorityPolicy Tier0InvokeNotifyFreqLog "
    " Tier2CompileThreshold Tier2InvokeNotifyFreqLog Tier3CompileThreshold Tier3InvocationThreshold "
    " Tier3InvokeNotifyFreqLog Tier4CompileThreshold Tier4InvocationThreshold TieredStopAtLevel "
    " TrimNativeHeapInterval TypeProfileLevel TypeProfileWidth UseAVX UseSSE VMThreadStackSize "
    " ZAllocationSpikeTolerance ZCollectionInterval ZFragmentationLimit ZMarkStackSpaceLimit ZUncommitDelay ";

} // namespace

bool is_tuning_flag(std::string_view name, bool is_switch) {
    return !name.empty() && name.find(' ') == std::string_view::npos &&
           (is_switch ? switches : settings).find(fmt::format(" {} ", name)) != std::string_view::npos;
}

} // namespace jvmkit::openjdk
