import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

public class Metrics {
    static final BlockingQueue<GarbageCollectionNotificationInfo> received = new LinkedBlockingQueue<>();
    static volatile byte[] garbage;

    public static void main(String[] args) throws Exception {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        NotificationListener listener =
            (sent, handback) -> received.add(GarbageCollectionNotificationInfo.from((CompositeData) sent.getUserData()));
        for (var collector : collectors)
            ((NotificationEmitter) collector).addNotificationListener(listener, null, null);

        garbage = new byte[8 << 20];
        garbage = null;
        System.gc();
        GarbageCollectionNotificationInfo event;
        do
            event = received.poll(20, TimeUnit.SECONDS);
        while (!event.getGcCause().equals("System.gc()"));
        GcInfo info = event.getGcInfo();
        System.out.println(event.getGcAction());
        System.out.println("freed: " + (used(info.getMemoryUsageBeforeGc()) - used(info.getMemoryUsageAfterGc()) > 7 << 20));
        System.out.println("times: " + (info.getStartTime() > 0 && info.getDuration() >= 0));
        for (var collector : collectors) {
            if (collector.getName().equals(event.getGcName())) {
                GcInfo last = collector.getLastGcInfo();
                System.out.println("last: " + (last.getId() == collector.getCollectionCount() && last.getId() == info.getId()
                                               && used(last.getMemoryUsageAfterGc()) == used(info.getMemoryUsageAfterGc())));
                System.out.println("threads: " + ((Integer) last.get("GcThreadCount") > 0));
            }
        }
        System.out.println("live data: " + ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(
            pool -> pool.getCollectionUsage() != null && pool.getCollectionUsage().getUsed() > 0));

        for (int i = 0; i < 20_000; i++)
            garbage = new byte[10_000];
        System.out.println("implicit: " + !received.poll(20, TimeUnit.SECONDS).getGcCause().equals("System.gc()"));
        for (var collector : collectors)
            ((NotificationEmitter) collector).removeNotificationListener(listener);

        var threads = ManagementFactory.getThreadMXBean();
        System.out.println("started: " + (threads.getTotalStartedThreadCount() >= threads.getThreadCount()));
        System.out.println("states: " + (threads.getThreadInfo(threads.getAllThreadIds(), 0)[0].getThreadState() != null));
        System.out.println("deadlocks: " + threads.findDeadlockedThreads() + " " + threads.findMonitorDeadlockedThreads());
        System.out.println("time: " + (threads.isThreadCpuTimeEnabled() && threads.getCurrentThreadUserTime() >= 0));
    }

    static long used(Map<String, MemoryUsage> pools) {
        return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }
}
