package org.jmca.btl.sm;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.support.SharedFile;

/** Carries fragments between ranks of one host through a ring per pair. */
@McaComponent(framework = "btl", name = "sm", aliases = "vader", wire = 3)
public final class SmComponent implements BtlComponent {
  private static final int SMALLEST_SHARE = 64 * 1024;

  private static final Param<Integer> EXCLUSIVITY =
      Param.integer(
              "exclusivity", 65536, "Of the transports that reach a peer, the highest is used.")
          .level(7);
  private static final Param<Long> RING_SIZE =
      Param.bytes(
              "ring_size",
              "2m",
              "Bytes in each pair's ring, rounded down to a power of two. Long messages are fastest with twice a core's own cache.")
          .range(1024, 1 << 28)
          .level(5);
  private static final Param<Long> SEGMENT_SIZE =
      Param.bytes(
              "segment_size",
              "4m",
              "Bytes for all rings of one rank. With many ranks on a host, rings shrink to fit, down to 64k.")
          .atLeast(0)
          .level(5);
  private static final Param<Long> EAGER_LIMIT =
      Param.bytes(
              "eager_limit",
              "16k",
              "Longest message, with its header, sent before it is matched. The ring grows to hold four.")
          .range(BtlEndpoint.MIN_FRAGMENT, Ring.MAX_FRAGMENT)
          .level(4);
  private static final Param<Long> MAX_SEND_SIZE =
      Param.bytes(
              "max_send_size",
              "32k",
              "Size of the pieces of a longer message; at most a quarter of the ring.")
          .range(BtlEndpoint.MIN_FRAGMENT, Ring.MAX_FRAGMENT)
          .level(4);
  private static final Param<String> BACKING_DIRECTORY =
      Param.string(
              "backing_directory", "/dev/shm", "The file system that shared memory comes from.")
          .level(3);

  public SmComponent() {}

  @Override
  public Offer<BtlModule> query(BtlContext context) {
    RankView rank = context.rank();
    Shortage shortage =
        new Shortage(context.get(BACKING_DIRECTORY), rank.localSize() > 1, context.log());
    Path directory = Path.of(context.get(BACKING_DIRECTORY));
    try {
      SharedFile file = context.scope().own(SharedFile.create(directory, rank.jobFolder()));
      Arena arena = context.scope().own(Arena.ofShared());
      GuestRings guests = context.scope().own(new GuestRings(directory, rank.jobFolder()));
      return Offer.of(
          new SmModule(
              rank,
              context.routes(),
              arena,
              Inbox.create(file, arena, context.guarded()),
              guests,
              sizes(context),
              shortage,
              context.guarded()),
          context.get(EXCLUSIVITY));
    } catch (IOException failure) {
      return Offer.decline(shortage.report(failure));
    }
  }

  private static SmModule.Sizes sizes(BtlContext context) {
    int eagerLimit = context.get(EAGER_LIMIT).intValue();
    long share = context.get(SEGMENT_SIZE) / Math.max(1, context.rank().localSize() - 1);
    long wanted = Math.min(context.get(RING_SIZE), Math.max(share, SMALLEST_SHARE));
    int needed = Integer.highestOneBit(2 * Ring.FRAGMENTS_PER_AREA * eagerLimit - 1);
    return new SmModule.Sizes(
        Math.max((int) Long.highestOneBit(wanted), needed),
        eagerLimit,
        context.get(MAX_SEND_SIZE).intValue());
  }
}
