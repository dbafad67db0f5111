package org.jmca.junit.coll;

import java.util.Arrays;
import org.jmca.coll.basic.BasicComponent;
import org.jmca.coll.han.HanComponent;
import org.jmca.coll.inter.InterComponent;
import org.jmca.coll.self.SelfComponent;
import org.jmca.coll.tuned.TunedComponent;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/** The components that ship. */
final class Ours {
  private Ours() {}

  static CollContract all() {
    return CollContract.of(
        BasicComponent.class,
        SelfComponent.class,
        InterComponent.class,
        TunedComponent.class,
        HanComponent.class);
  }

  static CollContract dynamic() {
    return all().with("coll_tuned_use_dynamic_rules", "true");
  }

  /** Sums the ranks' indexes, in each of so many longs. */
  static CollCall sumOfRanks(SimulatedRank rank, Collectives collectives, long[] result) {
    long[] own = new long[result.length];
    Arrays.fill(own, rank.index);
    CollCall call = collectives.call(Collective.ALLREDUCE, 0, false);
    call.send().set(own, 0, own.length, TypeMap.LONG);
    call.receive().set(result, 0, result.length, TypeMap.LONG);
    call.op(Predefined.SUM);
    return call;
  }
}
