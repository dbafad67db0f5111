package org.jmca.spi.coll;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;

/**
 * What a rank leaves behind on one communicator when it abandons a call, so that no other rank
 * waits for it: a notice for those who would receive from it, and a receive that discards whatever
 * the others still send. Nobody waits for either. All of it runs under the rank's lock.
 */
public final class Withdrawal implements Request.Listener {
  private final ActivePml pml;
  private final Communicator comm;
  private final int tag;
  private final long signature;
  private final ReceiveRequest discarding = new ReceiveRequest();
  private final BitSet told = new BitSet();
  private boolean posting;

  /** Begins to discard the call's messages. */
  public Withdrawal(ActivePml pml, Communicator comm, int tag, Outcome outcome) {
    this.pml = pml;
    this.comm = comm;
    this.tag = tag;
    this.signature = outcome.signature();
    discarding.listen(this);
    completed(discarding);
  }

  /** Withdraws from the call's own communicator, and from that of each team in its schedule. */
  static void fromSteps(ActivePml pml, Schedule schedule, int tag) {
    Outcome outcome = schedule.outcome;
    Map<Communicator, Withdrawal> all = new HashMap<>();
    Function<Communicator, Withdrawal> begin = comm -> new Withdrawal(pml, comm, tag, outcome);
    Withdrawal own = all.computeIfAbsent(outcome.comm(), begin);
    if (outcome.isFirstToKnow()) {
      own.tellAll();
    }
    for (int i = 0; i < schedule.length; i++) {
      Step step = schedule.steps[i];
      if (step.kind == Step.SEND) {
        all.computeIfAbsent(step.comm, begin).tell(step.peer);
      } else if (step.kind == Step.RECEIVE) {
        all.computeIfAbsent(step.comm, begin);
      }
    }
  }

  /** Whether a pending transfer is only such a remnant, which no program has left undone. */
  public static boolean isRemnant(Transfer transfer) {
    return CallSignature.isFailure(transfer.signature())
        && !CallSignature.keepsInStep(transfer.signature());
  }

  /** Sends a rank the notice, unless it has had it. */
  public void tell(int destination) {
    if (told.get(destination)) {
      return;
    }
    told.set(destination);
    SendRequest notice = new SendRequest();
    notice.prepare(
        comm, destination, tag, Blocks.NOTHING, 0, 0, TypeMap.BYTE, SendRequest.Mode.STANDARD);
    notice.sign(signature);
    pml.module().send(notice);
  }

  /** Ranks that are in another call may wait for messages that this one never planned. */
  public void tellAll() {
    for (int other = 0; other < comm.remote().size(); other++) {
      if (comm.isInter() || other != comm.rank()) {
        tell(other);
      }
    }
  }

  /** A loop and no recursion, as thousands of messages may be there already. */
  @Override
  public void completed(Request request) {
    if (posting || isOver()) {
      return;
    }
    posting = true;
    do {
      discarding.prepare(comm, Communicator.ANY_SOURCE, tag, Blocks.NOTHING, 0, 0, TypeMap.BYTE);
      discarding.sign(signature);
      pml.module().receive(discarding);
    } while (discarding.isMet() && !isOver());
    posting = false;
  }

  private boolean isOver() {
    MpiError error = discarding.error();
    return discarding.isCancelled() || (error != null && error.errorClass().isFault());
  }
}
