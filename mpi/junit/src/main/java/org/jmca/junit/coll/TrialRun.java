package org.jmca.junit.coll;

import java.util.Arrays;
import java.util.Random;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.coll.Operand;
import org.jmca.runtime.coll.PersistentCollective;
import org.jmca.spi.Communicator;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/** One rank's part in a trial. */
final class TrialRun {
  private final Trial trial;
  private final SimulatedRank rank;
  private final Communicator comm;
  private final TrialBuffer send;
  private final TrialBuffer receive;
  private @Nullable PersistentCollective persistent;
  private @Nullable Request request;
  private int round;

  /** Makes the call: a blocking one completes, and a persistent one is not started yet. */
  TrialRun(Trial trial, SimulatedRank rank, Collectives collectives) {
    this(trial, rank, collectives, trial.op().on(rank));
  }

  /** The same, with an operation that stands in for the trial's. */
  TrialRun(Trial trial, SimulatedRank rank, Collectives collectives, Reduction op) {
    this.trial = trial;
    this.rank = rank;
    this.comm = collectives.comm();
    CollCall call = collectives.call(trial.function(), trial.rootOn(comm), trial.inPlace());
    Random random = new Random(trial.seed() * (rank.index + 1));
    send = buffer(call.send(), true, random);
    receive = buffer(call.receive(), trial.inPlace() && trial.scatters(), random);
    if (call.send().matters()) {
      send.describeTo(call.send(), true);
    }
    if (call.receive().matters()) {
      receive.describeTo(call.receive(), false);
    }
    call.op(op);
    fill();
    switch (trial.form()) {
      case BLOCKING -> call.run();
      case NON_BLOCKING -> request = call.start();
      case PERSISTENT -> persistent = call.persist();
    }
  }

  long bufferBytes() {
    return send.bytes() + receive.bytes();
  }

  /** Starts a persistent request, with new values each time. */
  void start() {
    if (persistent != null) {
      round++;
      fill();
      persistent.start();
      request = persistent;
    }
  }

  /** Waits for the call, and compares all memory with the model. */
  void verify() {
    if (request != null) {
      rank.await(request);
    }
    int results = trial.scatters() ? 1 : receive.blocks();
    if (trial.scatters() && trial.inPlace()) {
      receive.acceptAnyValues();
    }
    for (int block = 0; block < results; block++) {
      long[] values = trial.expected(comm, block, round);
      if (values != null) {
        receive.expect(block, values);
      }
    }
    send.verify("send");
    receive.verify("receive");
  }

  void free() {
    if (persistent != null) {
      persistent.free();
    }
  }

  private TrialBuffer buffer(Operand operand, boolean input, Random random) {
    int[] lengths = new int[operand.blocks()];
    Arrays.setAll(lengths, block -> trial.length(comm, input, block));
    return new TrialBuffer(trial, lengths, random);
  }

  private void fill() {
    send.wipe();
    receive.wipe();
    Collective function = trial.function();
    if (!trial.inPlace() || send.blocks() > 0) {
      fillAll(send);
    } else if (function.name().contains("GATHER")) {
      for (int index = 0; index < receive.length(comm.rank()); index++) {
        receive.put(comm.rank(), index, trial.given(rank.index, 0, index, round));
      }
    } else if (function.reduces() || !function.hasRoot()) {
      fillAll(receive);
    }
  }

  private void fillAll(TrialBuffer buffer) {
    int position = 0;
    for (int block = 0; block < buffer.blocks(); block++) {
      for (int index = 0; index < buffer.length(block); index++) {
        long value =
            trial.function().reduces()
                ? trial.given(rank.index, 0, position++, round)
                : trial.given(rank.index, block, index, round);
        buffer.put(block, index, value);
      }
    }
  }
}
