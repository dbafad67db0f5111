package org.jmca.btl.sm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import org.jmca.spi.PeerId;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** The two orderings that a ring rests on: data before its header, and reading before credit. */
public final class RingStress {
  private static final int AREA = 1024;
  private static final int BULK = AREA / Ring.FRAGMENTS_PER_AREA;

  private RingStress() {}

  /** Both ends of one ring. A fragment carries one number, in its last eight bytes. */
  private static final class Ends {
    private final RingWriter writer;
    private final RingReader reader;
    private long delivered;

    Ends() {
      ModuleMemory ring =
          ModuleMemory.owned(
              MemorySegment.ofArray(new long[(int) Ring.size(AREA) / Long.BYTES]), false);
      Ring.describe(ring, AREA, new PeerId("job", 0));
      Object route =
          Proxy.newProxyInstance(
              Route.class.getClassLoader(),
              new Class<?>[] {Route.class},
              (_, _, deliver) -> {
                delivered = ring.getLong((long) deliver[2] + (int) deliver[3] - Long.BYTES);
                return false;
              });
      writer = new RingWriter(ring, () -> {}, BULK, BULK);
      reader = new RingReader(ring, (Route) route, () -> {});
    }

    boolean write(int length, long number) {
      long at = writer.claim(0, length);
      if (at != BtlEndpoint.FULL) {
        writer.buffer().putLong(at + length - Long.BYTES, number);
        writer.commit();
      }
      return at != BtlEndpoint.FULL;
    }

    long read() {
      return reader.poll() == 0 ? -1 : delivered;
    }
  }

  @JCStressTest
  @Outcome(
      id = {"-1, -1", "-1, 1", "1, -1", "1, 2"},
      expect = ACCEPTABLE,
      desc = "Whole and in order.")
  @Outcome(expect = FORBIDDEN, desc = "A header came before its data.")
  @State
  public static class Publication {
    private final Ends ends = new Ends();

    @Actor
    public void writer() {
      ends.write(Long.BYTES, 1);
      ends.write(BULK, 2);
    }

    @Actor
    public void reader(JJ_Result result) {
      result.r1 = ends.read();
      result.r2 = ends.read();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"1, 0", "1, 1"},
      expect = ACCEPTABLE,
      desc = "Read before it was overwritten.")
  @Outcome(expect = FORBIDDEN, desc = "Credit went back too early.")
  @State
  public static class Reuse {
    private final Ends ends = new Ends();

    public Reuse() {
      for (int fragment = 0; fragment < Ring.FRAGMENTS_PER_AREA; fragment++) {
        ends.write(BULK, 1);
      }
    }

    @Actor
    public void reader(JJ_Result result) {
      result.r1 = ends.read();
    }

    @Actor
    public void writer(JJ_Result result) {
      result.r2 = ends.write(BULK, 2) ? 1 : 0;
    }
  }
}
