package org.jmca.runtime.progress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jmca.base.Scope;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** The rank's lock, and going to sleep against being woken. */
public final class WaitingStress {
  private WaitingStress() {}

  @JCStressTest
  @Outcome(id = "2", expect = ACCEPTABLE, desc = "One after the other.")
  @Outcome(expect = FORBIDDEN, desc = "Both held the lock, or one missed the other's write.")
  @State
  public static class Exclusion {
    private final RankLock lock = new RankLock();
    private int guarded;

    @Actor
    public void program() {
      lock.lock();
      guarded++;
      lock.unlock();
    }

    @Actor
    public void service() {
      lock.lockFirst();
      guarded++;
      lock.unlock();
    }

    @Arbiter
    public void count(I_Result result) {
      result.r1 = guarded;
    }
  }

  /** A rank that sleeps at once, on a real futex, while a peer sends and rings. */
  @JCStressTest(Mode.Termination)
  @Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "It woke.")
  @Outcome(expect = FORBIDDEN, desc = "It slept through the message.")
  @State
  public static class Waking {
    private static final Path MEMORY = Path.of("/dev/shm");
    private static final SleepingThreads SLEEPERS =
        new SleepingThreads(new Scope("stress"), MEMORY, MEMORY);
    private static final ProgressEngine RANK = new ProgressEngine(SLEEPERS, new Backoff(0, 0));
    private static final FutexDoorbell PEERS_VIEW = new FutexDoorbell();

    static {
      try {
        PEERS_VIEW.attach(SLEEPERS.address(), Arena.global());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private final AtomicBoolean sent = new AtomicBoolean();

    @Actor
    public void rank() {
      RANK.lock();
      RANK.await(sent::getAcquire);
      RANK.unlock();
    }

    @Signal
    public void peer() {
      sent.setRelease(true);
      PEERS_VIEW.ring();
    }
  }
}
