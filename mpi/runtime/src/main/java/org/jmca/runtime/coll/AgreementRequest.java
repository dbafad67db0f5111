package org.jmca.runtime.coll;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.stream.IntStream;
import org.jmca.runtime.fault.Faults;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.Vote;
import org.jspecify.annotations.Nullable;

/** One agreement on this rank. It cannot be cancelled. The rank's lock guards it. */
public final class AgreementRequest extends Request {
  final long number;
  final Table table;
  private final Communicator comm;
  private final Agreement protocol;
  private final Function<Vote, @Nullable MpiError> conclusion;
  private @Nullable Vote decision;

  AgreementRequest(
      Communicator comm,
      long number,
      Table table,
      Agreement protocol,
      Function<Vote, @Nullable MpiError> conclusion) {
    this.comm = comm;
    this.number = number;
    this.table = table;
    this.protocol = protocol;
    this.conclusion = conclusion;
  }

  /** The index of a peer that it waits for, or -1 if it will end by itself. */
  public int awaitedPeer() {
    return decision == null ? comm.local().peer(protocol.awaited()) : -1;
  }

  void receive(int member, byte[] message) {
    if (decision == null) {
      protocol.receive(member, message);
    }
  }

  /** Returns whether it has its decision, and this rank knows of each death that is in it. */
  boolean advance(Faults faults) {
    if (decision == null) {
      decision = protocol.advance();
      if (decision != null) {
        unknownDeaths(decision, faults).forEach(faults::heardOfDeath);
      }
    }
    return decision != null && unknownDeaths(decision, faults).findAny().isEmpty();
  }

  void conclude() {
    MpiError error = conclusion.apply(requireNonNull(decision));
    if (error != null) {
      spoil(error);
    }
    complete();
  }

  private IntStream unknownDeaths(Vote decided, Faults faults) {
    return decided.failed().stream().map(comm.local()::peer).filter(peer -> !faults.hasDied(peer));
  }

  @Override
  public String toString() {
    return "an agreement on " + comm.whole();
  }
}
