package org.jmca.runtime.coll;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jmca.runtime.fault.Faults;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.Vote;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Carries the messages of one communicator's agreements, each of which begins with its agreement's
 * number. It listens only while one is under way. The rank's lock guards it.
 */
final class Agreements implements Progress.Source {
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Early(int member, byte[] message) {}

  private final TableSwitch tables;
  private final Communicator comm;
  private final ActivePml pml;
  private final Faults faults;
  private final Progress progress;
  private final Map<Long, List<Early>> early = new HashMap<>();
  private @Nullable ReceiveRequest listening;
  private long begun;
  private int deathsSeen;
  private boolean polled;

  Agreements(TableSwitch tables, Engine engine, Progress progress) {
    this.tables = tables;
    this.comm = tables.comm();
    this.pml = engine.pml;
    this.faults = engine.faults;
    this.progress = progress;
  }

  AgreementRequest begin(Supplier<Vote> vote, Function<Vote, @Nullable MpiError> conclusion) {
    Table table = tables.enterNewest();
    Agreement.Protocol protocol = table.agreement();
    if (protocol == null) {
      tables.ended(table);
      throw new MpiError(
          ErrorClass.UNSUPPORTED_OPERATION,
          "agree and shrink need coll/ftagree:" + table.selection().explain());
    }
    long number = begun++;
    AgreementRequest request =
        new AgreementRequest(
            comm, number, table, protocol.begin(new Numbered(number), vote.get()), conclusion);
    tables.agreements.add(request);
    advance(request);
    for (Early kept : requireNonNullElse(early.remove(number), List.<Early>of())) {
      deliver(number, kept.member(), kept.message());
    }
    attend();
    return request;
  }

  private void attend() {
    if (!polled) {
      polled = true;
      progress.activate(this);
    }
    int _ = poll();
  }

  @Override
  public int poll() {
    int events = 0;
    if (deathsSeen != faults.deaths()) {
      deathsSeen = faults.deaths();
      List.copyOf(tables.agreements).forEach(this::advance);
      events++;
    }
    while (takeMessage()) {
      events++;
    }
    if (listening == null && polled) {
      polled = false;
      progress.deactivate(this);
    }
    return events;
  }

  /** Takes the messages that have come after their agreement had ended here. */
  void dropLate() {
    while (listening == null
        && pml.module().probe(comm, Communicator.ANY_SOURCE, Faults.AGREEMENT_TAG) != null) {
      var _ = listen();
      attend();
    }
  }

  private ReceiveRequest listen() {
    ReceiveRequest receive = new ReceiveRequest();
    receive.prepareAllocating(comm, Communicator.ANY_SOURCE, Faults.AGREEMENT_TAG);
    listening = receive;
    pml.module().receive(receive);
    return receive;
  }

  /** Keeps a receive posted while one is needed, and returns whether it has completed. */
  private boolean takeMessage() {
    ReceiveRequest receive = listening;
    if (receive == null && tables.agreements.isEmpty()) {
      return false;
    } else if (receive == null) {
      receive = listen();
    } else if (tables.agreements.isEmpty() && !receive.isMet()) {
      pml.module().cancel(receive);
    }
    if (!receive.isMet()) {
      return false;
    }
    listening = null;
    MpiError error = receive.error();
    if (error != null && !error.errorClass().isFault()) {
      progress.fail(error); // The others would wait for ever.
      return false;
    } else if (error == null && !receive.isCancelled()) {
      byte[] bytes = (byte[]) receive.base();
      deliver(
          ByteBuffer.wrap(bytes).getLong(),
          receive.matchedSource(),
          Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
    }
    return true;
  }

  private void deliver(long number, int member, byte[] message) {
    if (number >= begun) {
      early.computeIfAbsent(number, _ -> new ArrayList<>()).add(new Early(member, message));
    }
    for (AgreementRequest request : tables.agreements) {
      if (request.number == number) {
        request.receive(member, message);
        advance(request);
        return;
      }
    }
  }

  private void advance(AgreementRequest request) {
    if (request.advance(faults)) {
      tables.agreements.remove(request);
      tables.ended(request.table);
      request.conclude();
      if (request.error() != null) {
        faults.collectiveInterrupted(); // A wait for several requests must hear of it.
      }
    }
  }

  /**
   * The members, for one agreement. Nobody waits for its sends: their receivers may have left it.
   */
  private final class Numbered implements Agreement.Group {
    private final long number;

    Numbered(long number) {
      this.number = number;
    }

    @Override
    public int rank() {
      return comm.rank();
    }

    @Override
    public int size() {
      return comm.size();
    }

    @Override
    public boolean hasFailed(int member) {
      return faults.hasDied(comm.local().peer(member));
    }

    @Override
    public void send(int member, byte[] message) {
      byte[] bytes =
          ByteBuffer.allocate(Long.BYTES + message.length).putLong(number).put(message).array();
      SendRequest send = new SendRequest();
      send.prepare(
          comm,
          member,
          Faults.AGREEMENT_TAG,
          bytes,
          0,
          bytes.length,
          TypeMap.BYTE,
          SendRequest.Mode.STANDARD);
      pml.module().send(send);
    }
  }
}
