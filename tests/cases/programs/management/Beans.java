import java.lang.management.*;
import java.util.Arrays;
import javax.management.ObjectName;

/** What every VM's platform beans must report, whatever their numbers. */
public class Beans {
    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        check("start", runtime.getUptime() >= 0 && Math.abs(System.currentTimeMillis() - runtime.getStartTime()) < 600_000);
        check("process", runtime.getPid() == ProcessHandle.current().pid());
        check("classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 300);
        check("processors", ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0);

        long before = collections();
        System.gc();
        check("collections", collections() > before);
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        check("heap", heap.getUsed() > 0 && heap.getUsed() <= heap.getCommitted());
        check("pools", ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(
            pool -> pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed() && pool.getMemoryManagerNames().length > 0));

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long self = Thread.currentThread().getId();
        check("counts", threads.getDaemonThreadCount() < threads.getThreadCount()
                            && threads.getThreadCount() <= threads.getPeakThreadCount());
        check("ids", Arrays.stream(threads.getAllThreadIds()).anyMatch(id -> id == self));
        check("time", threads.getThreadCpuTime(self) > 0 && threads.getThreadCpuTime(1L << 40) == -1);
        ThreadInfo info = threads.getThreadInfo(self, 100);
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " "
                           + info.getStackTrace()[info.getStackTrace().length - 1].getMethodName());

        check("server", ManagementFactory.getPlatformMBeanServer().isRegistered(new ObjectName("java.lang:type=Memory")));
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    static void check(String what, boolean holds) {
        System.out.println(what + ": " + holds);
    }
}
