package org.jmca.btl.tcp;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;

/**
 * The module's thread, which sleeps unless a connection is being made or a sleeping rank must be
 * woken. It owns every channel that it watches. Only {@link #execute}, {@link #wake} and {@link
 * #close} are for other threads.
 */
final class EventLoop implements Runnable, AutoCloseable {
  private static final Duration LAST_TASK = Duration.ofSeconds(5);

  /** An action that is due later. */
  record Timer(long due, long number, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return due == other.due ? Long.compare(number, other.number) : Long.signum(due - other.due);
    }
  }

  private final Progress progress;
  private final Selector selector = Selector.open();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final TreeSet<Timer> timers = new TreeSet<>();
  private final Thread thread;
  private long timersMade;
  private volatile boolean closed;

  EventLoop(String name, Progress progress) throws IOException {
    this.progress = progress;
    this.thread = new Thread(null, this, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
  }

  void start() {
    thread.start();
  }

  void execute(Runnable task) {
    tasks.add(task);
    wake();
  }

  void wake() {
    selector.wakeup();
  }

  Timer after(Duration delay, Runnable action) {
    Timer timer = new Timer(System.nanoTime() + delay.toNanos(), timersMade++, action);
    timers.add(timer);
    return timer;
  }

  void cancel(Timer timer) {
    timers.remove(timer);
  }

  /** Runs the action whenever the channel is ready, in place of any earlier action. */
  void watch(SelectableChannel channel, int operations, Runnable action)
      throws ClosedChannelException {
    channel.register(selector, operations, action);
  }

  /** Runs the action once each time that somebody gives the key an interest and it is met. */
  SelectionKey watchOnce(SelectableChannel channel, Runnable action) throws ClosedChannelException {
    SelectionKey key = channel.register(selector, 0);
    Runnable once =
        () -> {
          key.interestOps(0);
          action.run();
        };
    key.attach(once);
    return key;
  }

  @Override
  public void run() {
    try {
      while (!closed) {
        selector.select(millisToNextTimer());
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
    } catch (IOException | RuntimeException | Error failure) {
      if (!closed) {
        progress.fail(new MpiError(ErrorClass.INTERN, "btl/tcp failed: " + failure, failure));
      }
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    wake();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(LAST_TASK.toMillis());
    } catch (InterruptedException _) {
      interrupted = true;
    }
    for (SelectionKey key : selector.keys()) {
      Sockets.close(key.channel());
    }
    selector.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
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
