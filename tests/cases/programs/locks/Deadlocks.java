import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** One deadlock of monitors, one of a monitor and a ReentrantLock, and threads that are stuck in neither. */
public class Deadlocks {
    static class Left {}
    static class Right {}
    static class Mixed {}
    static class Condition {}

    static final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    static final Phaser allHoldOne = new Phaser(4);

    public static void main(String[] args) throws Exception {
        System.out.println("at first: " + names(bean.findDeadlockedThreads()));
        Object left = new Left(), right = new Right(), mixed = new Mixed(), condition = new Condition();
        ReentrantLock lock = new ReentrantLock();
        List<Thread> threads = new ArrayList<>(List.of(
            start("left", () -> holding(left, () -> then(() -> holding(right, null)))),
            start("right", () -> holding(right, () -> holding(right, () -> then(() -> holding(left, null))))),
            start("parks", () -> holding(mixed, () -> then(lock::lock))),
            start("enters", () -> { lock.lock(); then(() -> holding(mixed, null)); })));
        while (names(bean.findDeadlockedThreads()).size() < 4) Thread.sleep(5);
        threads.add(start("behind", () -> holding(left, null)));
        threads.add(start("waits", () -> holding(condition, () -> await(condition))));
        while (threads.get(4).getState() != Thread.State.BLOCKED || threads.get(5).getState() != Thread.State.WAITING)
            Thread.sleep(5);

        System.out.println("monitors: " + names(bean.findMonitorDeadlockedThreads()));
        System.out.println("all: " + names(bean.findDeadlockedThreads()));
        for (ThreadInfo info : bean.getThreadInfo(threads.stream().mapToLong(Thread::getId).toArray(), true, true)) {
            boolean blocked = info.getThreadState() == Thread.State.BLOCKED;
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                + " of " + info.getLockOwnerName() + ", holds " + classes(info.getLockedMonitors())
                + classes(info.getLockedSynchronizers()) + ", counted "
                + ((blocked ? info.getBlockedCount() : info.getWaitedCount()) > 0));
        }

        System.out.println("dump");
        new ProcessBuilder("sh", "-c", "kill -QUIT " + ProcessHandle.current().pid()).start().waitFor();
        while (!Files.readString(Path.of("output")).contains("Found 2 deadlocks")) Thread.sleep(5);
    }

    static void holding(Object monitor, Runnable action) { synchronized (monitor) { action.run(); } }
    static void then(Runnable action) { allHoldOne.arriveAndAwaitAdvance(); action.run(); }

    static void await(Object monitor) {
        try {
            monitor.wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Set<String> names(long[] ids) {
        Set<String> names = new TreeSet<>();
        for (long id : ids == null ? new long[0] : ids) names.add(bean.getThreadInfo(id).getThreadName());
        return names;
    }

    static Set<String> classes(LockInfo[] locks) {
        Set<String> names = new TreeSet<>();
        for (LockInfo lock : locks) names.add(lock.getClassName());
        return names;
    }
}
