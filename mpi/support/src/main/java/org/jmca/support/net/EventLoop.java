package org.jmca.support.net;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Serves sockets, tasks and timers on one thread: its own, or that which calls {@link #runOnce}. It
 * owns every channel that it watches. Only {@link #execute}, {@link #wake} and {@link #close} are
 * for other threads.
 */
public final class EventLoop implements Closeable {
  private static final Duration LAST_TASK = Duration.ofSeconds(5);

  /** An action that is due later. */
  public record Timer(long due, long number, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return due == other.due ? Long.compare(number, other.number) : Long.signum(due - other.due);
    }
  }

  private final Selector selector = Selector.open();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final TreeSet<Timer> timers = new TreeSet<>();
  private volatile @Nullable Thread thread;
  private long timersMade;
  private volatile boolean closed;

  public EventLoop() throws IOException {}

  /**
   * Gives it a thread.
   *
   * @param goesOnAfter hears of whatever an action throws, and says whether the loop is to go on
   */
  public void start(ThreadFactory threads, Predicate<Throwable> goesOnAfter) {
    Thread made = threads.newThread(() -> run(goesOnAfter));
    thread = made;
    made.start();
  }

  public void execute(Runnable task) {
    tasks.add(task);
    wake();
  }

  public void wake() {
    selector.wakeup();
  }

  public Timer after(Duration delay, Runnable action) {
    Timer timer = new Timer(System.nanoTime() + delay.toNanos(), timersMade++, action);
    timers.add(timer);
    return timer;
  }

  public void cancel(Timer timer) {
    timers.remove(timer);
  }

  /** Runs the action whenever the channel is ready, in place of any earlier action. */
  public void watch(SelectableChannel channel, int operations, Runnable action)
      throws ClosedChannelException {
    channel.register(selector, operations, action);
  }

  /** Runs the action once each time that somebody gives the key an interest and it is met. */
  public SelectionKey watchOnce(SelectableChannel channel, Runnable action)
      throws ClosedChannelException {
    SelectionKey key = channel.register(selector, 0);
    Runnable once =
        () -> {
          key.interestOps(0);
          action.run();
        };
    key.attach(once);
    return key;
  }

  /** Waits for something to do, at most so long or with 0 for ever, and does it. */
  public void runOnce(long millis) throws IOException {
    long timer = millisToNextTimer();
    selector.select(millis == 0 || timer == 0 ? millis + timer : Math.min(millis, timer));
    // Before the timers: after a pause of this process, an answer that has come is not late.
    for (SelectionKey key : selector.selectedKeys()) {
      serve(key);
    }
    selector.selectedKeys().clear();
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
    while (!timers.isEmpty() && timers.first().due() - System.nanoTime() <= 0) {
      timers.removeFirst().action().run();
    }
  }

  /** Stops watching a channel, which may then block and no longer closes with this. */
  public void release(SelectableChannel channel) {
    SelectionKey key = channel.keyFor(selector);
    if (key != null) {
      key.cancel();
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    wake();
    boolean interrupted = Thread.interrupted();
    Thread own = thread;
    try {
      if (own != null) {
        own.join(LAST_TASK.toMillis());
      }
    } catch (InterruptedException _) {
      interrupted = true;
    }
    for (SelectionKey key : selector.isOpen() ? selector.keys() : Set.<SelectionKey>of()) {
      if (key.isValid()) {
        Sockets.close(key.channel());
      }
    }
    selector.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Predicate<Throwable> goesOnAfter) {
    while (!closed) {
      try {
        var _ = Thread.interrupted(); // A program may interrupt all threads, and select would spin.
        runOnce(0);
      } catch (IOException | RuntimeException | Error failure) {
        if (closed || !goesOnAfter.test(failure)) {
          return;
        }
      }
    }
  }

  private static void serve(SelectionKey key) {
    try {
      if (key.isValid()) {
        ((Runnable) key.attachment()).run();
      }
    } catch (CancelledKeyException _) {
      // A polling thread has closed the channel meanwhile.
    }
  }

  /** Zero stands for no limit. */
  private long millisToNextTimer() {
    return timers.isEmpty()
        ? 0
        : Math.max(0, TimeUnit.NANOSECONDS.toMillis(timers.first().due() - System.nanoTime())) + 1;
  }
}
