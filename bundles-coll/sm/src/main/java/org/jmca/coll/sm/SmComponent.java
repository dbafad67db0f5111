package org.jmca.coll.sm;

import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.jmca.base.Counter;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.Communicator;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** The commonest blocking collectives, in memory that a communicator's members all map. */
@McaComponent(framework = "coll", name = "sm", priority = 32)
public final class SmComponent implements CollComponent {
  private static final int MOST_RANKS = 64;
  private static final int MOST_SHARED_LANES = 4;
  private static final int FEWEST_LANES = 4;
  private static final int MOST_LANES = 64;

  private static final Param<Integer> CALLS_BEFORE_USE =
      Param.integer(
              "calls_before_use",
              32,
              "Collectives that go by messages first, so that a short-lived communicator never"
                  + " pays for shared memory. The next blocking one without a root sets it up.")
          .atLeast(0)
          .level(6)
          .settable();
  private static final Param<Long> SEGMENT_SIZE =
      Param.bytes(
              "segment_size",
              "4m",
              "Shared memory for one communicator; at least 128k for each of its ranks.")
          .atLeast(0)
          .level(6);
  private static final Param<String> BACKING_DIRECTORY =
      Param.string(
              "backing_directory", "/dev/shm", "The file system that shared memory comes from.")
          .level(6);

  // Collectives must not take the shared memory that messages need.
  private final Semaphore allowance = new Semaphore(MOST_SHARED_LANES);

  public SmComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    Communicator comm = context.comm();
    RankView rank = context.rank();
    if (comm.isInter() || context.isTeam()) {
      return Offer.decline(comm.isInter() ? "it is an intercommunicator" : "it is a team");
    }
    if (comm.size() == 1 || comm.size() > MOST_RANKS) {
      return Offer.decline("it does not have 2 to " + MOST_RANKS + " ranks");
    }
    if (!comm.local().stream().allMatch(peer -> rank.peer(peer).sameHost())) {
      return Offer.decline("its ranks are on several hosts");
    }
    long fitting = context.get(SEGMENT_SIZE) / ((long) comm.size() * SharedLanes.PIECE);
    int lanes = Integer.highestOneBit(Math.clamp(fitting, FEWEST_LANES, MOST_LANES));
    Path directory = Path.of(context.get(BACKING_DIRECTORY));
    Attachment attachment =
        context.scope().own(new Attachment(context, directory, lanes, allowance));
    Counter served = context.counter("calls", "Calls that were served in shared memory.");
    return Offer.of(new SmModule(attachment, context.get(CALLS_BEFORE_USE), served));
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
