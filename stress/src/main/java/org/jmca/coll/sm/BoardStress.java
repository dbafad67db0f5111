package org.jmca.coll.sm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Doorbell;
import org.jmca.spi.datatype.ModuleMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** A writer runs ahead through its lanes and round to the first, which a reader may be reading. */
@JCStressTest
@Outcome(
    id = {"-1", "1"},
    expect = ACCEPTABLE,
    desc = "Nothing yet, or the first round's data.")
@Outcome(expect = FORBIDDEN, desc = "Published too early, or overwritten.")
@State
public class BoardStress {
  private static final int LANES = 2;
  private static final Doorbell[] SILENT = {() -> {}};

  // Room for the heads alone: the data fits in them.
  private final ModuleMemory memory =
      ModuleMemory.owned(MemorySegment.ofArray(new long[64]), false);
  private final SharedLanes writing = new SharedLanes(memory, 0, LANES, SILENT, false);
  private final SharedLanes reading = new SharedLanes(memory, 1, LANES, SILENT, false);

  @Actor
  public void writer() {
    for (long round = 1; round <= LANES + 1 && writing.mayWrite(); round++) {
      memory.putLong(writing.data(0, Long.BYTES), round);
      writing.publish();
      writing.nextRound();
    }
  }

  @Actor
  public void reader(J_Result result) {
    reading.publish();
    result.r1 = -1;
    if (reading.hasArrived(0)) {
      result.r1 = memory.getLong(reading.data(0, Long.BYTES));
      reading.nextRound();
      reading.publish();
    }
  }
}
