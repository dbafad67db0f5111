package org.jmca.btl.ofi;

import static java.util.Objects.requireNonNull;
import static org.jmca.btl.ofi.Constants.FI_REMOTE_READ;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/** The sending end of one direction. The rank's lock guards it. */
final class Outlet extends RetryQueue.Retry implements BtlEndpoint {
  private static final int MOST_LOANS = 8;

  final Peer peer;
  final Address address;

  private final Fabric fabric;
  private final PeerTimeout timeout;
  private final int eagerLimit;
  private final int maxSendSize;
  private final ArrayDeque<Registrations.Registration> loans = new ArrayDeque<>(MOST_LOANS);
  private @Nullable Destination destination;
  private @Nullable Buffer claimed;
  private int longestLoan;
  private long id;
  private long intake;
  private int number;
  private long creditUsed;
  private long creditBack = -Wire.WINDOW;
  private long loansBack;

  // Amounts of credit: up to which all is known to have arrived, and up to which the peer must
  // confirm that.
  private long arrived;
  private long doubted;

  private int dueKind = -1;

  /** From any thread. */
  Outlet(Fabric fabric, Peer peer, Address address) {
    this.fabric = fabric;
    this.peer = peer;
    this.timeout = new PeerTimeout(fabric, peer);
    this.address = address;
    this.maxSendSize = Math.min(fabric.settings.room(), address.room());
    this.eagerLimit = Math.min(fabric.settings.eagerLimit(), maxSendSize);
    this.longestLoan =
        fabric.mayTouchUserMemory
            ? Math.min(Wire.LONGEST_LOAN, fabric.endpoint.provider.longestMessage())
            : 0;
  }

  /** It has no credit until the peer has answered. */
  void open(Destination to, long ownId) {
    destination = to;
    id = ownId;
    dueKind = Wire.HELLO;
    timeout.awaitFirstAnswer();
    fabric.retries.attempt(this);
  }

  void onReply(Buffer reply) {
    intake = reply.word(Wire.FIRST);
    creditBack = Math.max(creditBack, reply.word(Wire.SECOND));
    if (creditBack >= doubted) {
      timeout.callOff();
    }
    for (; loansBack < reply.word(Wire.THIRD) && !loans.isEmpty(); loansBack++) {
      loans.removeFirst().close();
    }
  }

  /**
   * An error that names no peer may have been of one of its fragments. The peer tells whether all
   * have come.
   */
  void verify(String reason) {
    if (intake != 0 && creditUsed > Math.max(arrived, creditBack) && creditBack >= doubted) {
      doubted = creditUsed;
      timeout.awaitAnswer("after the error '" + reason + "', ");
      dueKind = Wire.PROBE;
      fabric.retries.attempt(this);
    }
  }

  @Override
  public void allHasArrived() {
    arrived = creditUsed;
    doubted = 0;
    if (intake != 0) {
      dueKind = -1;
      timeout.callOff();
    }
  }

  void release() {
    timeout.callOff();
    dueKind = -1;
    loans.forEach(Registrations.Registration::close);
    loans.clear();
  }

  @Override
  boolean attempt() {
    Destination to = requireNonNull(destination);
    Buffer message = dueKind < 0 ? null : dueKind == Wire.HELLO ? to.claim() : room();
    if (message == null) {
      return dueKind < 0;
    }
    if (dueKind == Wire.HELLO) {
      PeerId self = fabric.rank.self().id();
      byte[] hello =
          fabric.address.encode().text(self.job()).int32(self.rank()).int64(id).toBytes();
      Wire.putHeader(message, address.secret(), 0, Wire.HELLO, 0);
      message.memory.put(message.start + Wire.HEADER, hello, 0, hello.length);
      message.length = Wire.HEADER + hello.length;
    } else {
      Wire.putHeader(message, intake, number++, Wire.PROBE, 0);
      message.length = Wire.HEADER;
      creditUsed++;
    }
    dueKind = -1;
    to.send();
    return true;
  }

  @Override
  public long claim(int tag, int length) {
    Buffer message = room();
    if (message == null) {
      return FULL;
    }
    Wire.putHeader(message, intake, number, Wire.FRAGMENT, tag);
    message.length = Wire.HEADER + length;
    claimed = message;
    return (long) message.start + Wire.HEADER;
  }

  @Override
  public ModuleMemory buffer() {
    return requireNonNull(claimed).memory;
  }

  @Override
  public void commit() {
    sendNumbered(requireNonNull(claimed));
  }

  @Override
  public int longestNativeLoan() {
    return longestLoan;
  }

  @Override
  public boolean lendNative(int tag, MemorySegment memory, long offset, int bytes) {
    Buffer message = longestLoan == 0 || loans.size() == MOST_LOANS ? null : room();
    if (message == null) {
      return false;
    }
    Registrations.Registration loan;
    try {
      loan =
          fabric.endpoint.registrations.register(
              memory, memory.address() + offset, bytes, FI_REMOTE_READ);
    } catch (IOException refused) {
      fabric.log.warn(refused.getMessage() + "; long messages are copied where that happens");
      longestLoan = 0;
      return false;
    }
    loans.add(loan);
    Wire.putHeader(message, intake, number, Wire.LOAN, tag);
    Wire.putWords(message, loan.remoteAddress(), loan.key(), bytes);
    sendNumbered(message);
    return true;
  }

  @Override
  public boolean hasLoans() {
    return !loans.isEmpty();
  }

  @Override
  public int eagerLimit() {
    return eagerLimit;
  }

  @Override
  public int maxSendSize() {
    return maxSendSize;
  }

  private @Nullable Buffer room() {
    return destination == null || creditUsed - creditBack >= Wire.WINDOW
        ? null
        : destination.claim();
  }

  private void sendNumbered(Buffer message) {
    number++;
    creditUsed += Wire.cost(message.length);
    requireNonNull(destination).send();
  }
}
