package org.jmca.coll.check;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jmca.coll.check.CallComparison.Witness;
import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.support.CallSite;

/**
 * Puts two exchanges before a collective. In the first, which is the same for every function so
 * that different ones meet, rank 0 hears all members and then lets them go on. Where amounts may
 * differ from pair to pair, each sender then tells each receiver what it will send.
 */
final class CheckModule implements CollModule {
  private final CallComparison comparison;

  CheckModule(CallComparison comparison) {
    this.comparison = comparison;
  }

  @Override
  public boolean provides(Collective collective) {
    return true;
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    CallDescription own = CallDescription.of(call, CallSite.here());
    boolean pairwise = Flows.differByPair(call);
    schedule.aside(
        "check",
        () -> {
          meet(call.comm(), own, !pairwise, schedule);
          if (pairwise) {
            comparePairs(Flows.of(call), own, schedule);
          }
        });
    next.plan(call, schedule);
  }

  /** On an intercommunicator, each group reports to rank 0 of the other. */
  private void meet(
      Communicator comm, CallDescription own, boolean withAmounts, Schedule schedule) {
    boolean reports = comm.isInter() || comm.rank() != 0;
    int first = comm.isInter() ? 0 : 1;
    if (reports) {
      send(0, own, schedule);
    }
    if (comm.rank() == 0) {
      List<byte[]> heard = new ArrayList<>();
      for (int member = first; member < comm.remote().size(); member++) {
        heard.add(receive(member, schedule));
      }
      afterwards(
          schedule,
          () -> {
            List<Witness> others = new ArrayList<>();
            for (byte[] bytes : heard) {
              others.add(comparison.remote(first + others.size(), CallDescription.decode(bytes)));
            }
            comparison.compareCalls(comparison.self(own), others, withAmounts);
          });
      for (int member = first; member < comm.remote().size(); member++) {
        schedule.send(member, schedule.nothing());
      }
    }
    if (reports) {
      schedule.receive(0, schedule.nothing());
    }
    schedule.await();
  }

  private void comparePairs(Flows flows, CallDescription own, Schedule schedule) {
    for (Flows.Flow out : flows.outgoing()) {
      send(out.partner(), own.sending(out.contents()), schedule);
    }
    List<byte[]> heard =
        flows.incoming().stream().map(in -> receive(in.partner(), schedule)).toList();
    afterwards(
        schedule,
        () -> {
          for (int i = 0; i < heard.size(); i++) {
            Flows.Flow in = flows.incoming().get(i);
            CallDescription sender = CallDescription.decode(heard.get(i));
            comparison.compareAmounts(
                new CallComparison.Amount(
                    comparison.remote(in.partner(), sender),
                    "sends",
                    requireNonNull(sender.sends())),
                new CallComparison.Amount(comparison.self(own), "receives", in.contents()));
          }
        });
  }

  private static void send(int member, CallDescription description, Schedule schedule) {
    byte[] bytes = description.encode();
    schedule.send(member, schedule.data(bytes, 0, bytes.length, TypeMap.BYTE));
  }

  private static byte[] receive(int member, Schedule schedule) {
    byte[] room = new byte[CallDescription.MOST_BYTES];
    schedule.receive(member, schedule.data(room, 0, room.length, TypeMap.BYTE));
    return room;
  }

  private static void afterwards(Schedule schedule, Runnable comparison) {
    schedule.await();
    schedule.run(
        () -> {
          comparison.run();
          return true;
        });
  }
}
