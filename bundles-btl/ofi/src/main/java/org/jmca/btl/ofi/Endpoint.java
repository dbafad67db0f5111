package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.jmca.btl.ofi.Constants.FI_ADDR_UNSPEC;
import static org.jmca.btl.ofi.Constants.FI_AV_TABLE;
import static org.jmca.btl.ofi.Constants.FI_CQ_FORMAT_MSG;
import static org.jmca.btl.ofi.Constants.FI_EAGAIN;
import static org.jmca.btl.ofi.Constants.FI_EBUSY;
import static org.jmca.btl.ofi.Constants.FI_ENABLE;
import static org.jmca.btl.ofi.Constants.FI_RECV;
import static org.jmca.btl.ofi.Constants.FI_SEND;
import static org.jmca.btl.ofi.Constants.ROOM_FOR_ATTRIBUTES;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.base.Scope;
import org.jspecify.annotations.Nullable;

/**
 * An open endpoint, with its queue of completions and its peers' addresses. The calls that move
 * data return 0, {@link #BUSY} or another negative error. The rank's lock guards it.
 */
final class Endpoint {
  static final long BUSY = -FI_EAGAIN;

  private static final int LONGEST_NAME = 512;
  private static final String SHM_SCHEME = "fi_shm://";

  final Libfabric library;
  final Provider provider;
  final int prefix;
  final long domain;
  final long handle;
  final long queue;
  final Registrations registrations;
  final byte[] name;

  private final long addresses;
  private final MemorySegment result;
  private final MemorySegment inject;
  private final MemorySegment send;
  private final MemorySegment receive;

  /** Everything closes with the scope. */
  Endpoint(
      Libfabric library, Provider provider, Scope scope, Arena arena, int peers, int operations)
      throws IOException {
    this.library = library;
    this.provider = provider;
    this.prefix = provider.prefix();
    this.result = arena.allocate(JAVA_LONG);
    long info = provider.info;
    long fabric =
        own(
            scope,
            "fi_fabric",
            library.call("fi_fabric", Field.INFO_FABRIC_ATTR.get(info), result.address()));
    domain =
        open(
            scope,
            "fi_domain",
            Field.OPEN_DOMAIN.function(Field.OF_FABRIC_OPS.get(fabric)),
            fabric,
            info);
    long openers = Field.OF_DOMAIN_OPS.get(domain);

    long ofQueue = arena.allocate(ROOM_FOR_ATTRIBUTES, Long.BYTES).address();
    Field.CQ_SIZE.set(ofQueue, Math.max(operations, Math.min(provider.mostSends(), 4096)));
    Field.CQ_FORMAT.set(ofQueue, FI_CQ_FORMAT_MSG);
    queue = open(scope, "fi_cq_open", Field.OPEN_CQ.function(openers), domain, ofQueue);

    long ofAddresses = arena.allocate(ROOM_FOR_ATTRIBUTES, Long.BYTES).address();
    Field.AV_TYPE.set(ofAddresses, FI_AV_TABLE);
    Field.AV_COUNT.set(ofAddresses, provider.reachesOtherHosts() ? peers : 0);
    addresses = open(scope, "fi_av_open", Field.OPEN_AV.function(openers), domain, ofAddresses);

    try (JvmSignals _ =
        new JvmSignals()) { // At once, as the handler of shm would unlink what follows.
      library.check(
          "fi_endpoint",
          Calls.call(Field.OPEN_ENDPOINT.function(openers), domain, info, result.address()));
    }
    handle = result.get(JAVA_LONG, 0);
    registrations = new Registrations(this, arena);
    scope.onClose(this::closeWithRegistrations);
    library.check("fi_ep_bind", bind(handle, queue, FI_SEND | FI_RECV));
    library.check("fi_ep_bind", bind(handle, addresses, 0));
    library.check("fi_enable", enable(handle));
    long messages = Field.OF_ENDPOINT_MSG.get(handle);
    inject = Field.CALL_INJECT.function(messages);
    send = Field.CALL_SEND.function(messages);
    receive = Field.CALL_RECV.function(messages);
    name = ownName(arena);
  }

  static int bind(long object, long other, long flags) {
    return Calls.status(Field.OPS_BIND.function(Field.FID_OPS.get(object)), object, other, flags);
  }

  static int enable(long object) {
    return Calls.status(Field.OPS_CONTROL.function(Field.FID_OPS.get(object)), object, FI_ENABLE);
  }

  static int close(long object) {
    return Calls.status(Field.OPS_CLOSE.function(Field.FID_OPS.get(object)), object);
  }

  /** The number by which the calls know the endpoint of this name. */
  long insert(byte[] peerName) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      // A provider reads as much as its own names have.
      MemorySegment copy =
          arena
              .allocate(LONGEST_NAME + peerName.length, Long.BYTES)
              .copyFrom(MemorySegment.ofArray(peerName));
      MemorySegment insert = Field.CALL_INSERT.function(Field.OF_AV_OPS.get(addresses));
      int inserted = Calls.status(insert, addresses, copy.address(), 1, result.address());
      library.check("fi_av_insert", inserted);
      if (inserted != 1) {
        throw new IOException(provider + " takes no such address");
      }
      return result.get(JAVA_LONG, 0);
    }
  }

  /** No completion follows, and the buffer is free at once. */
  long inject(Buffer message, long to) {
    return Calls.call(inject, handle, message.address, prefix + message.length, to, 0, 0);
  }

  long send(Buffer message, long to) {
    return Calls.call(
        send,
        handle,
        message.address,
        prefix + message.length,
        message.descriptor,
        to,
        message.context);
  }

  long receive(Buffer room) {
    return Calls.call(
        receive,
        handle,
        room.address,
        room.memory.segment().byteSize(),
        room.descriptor,
        FI_ADDR_UNSPEC,
        room.context);
  }

  private byte[] ownName(Arena arena) throws IOException {
    MemorySegment room = arena.allocate(LONGEST_NAME, Long.BYTES);
    result.set(JAVA_LONG, 0, LONGEST_NAME);
    MemorySegment getName = Field.CALL_GETNAME.function(Field.OF_ENDPOINT_CM.get(handle));
    library.check("fi_getname", Calls.call(getName, handle, room.address(), result.address()));
    return room.asSlice(0, result.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
  }

  /**
   * The endpoint goes first, so that nothing uses the memory. A provider may insist on the other
   * order.
   */
  private void closeWithRegistrations() {
    boolean refused = close(handle) == -FI_EBUSY;
    registrations.closeAll();
    if (refused) {
      int _ = close(handle);
    }
  }

  private long open(Scope scope, String what, MemorySegment opener, long parent, long attributes)
      throws IOException {
    return own(scope, what, Calls.call(opener, parent, attributes, result.address()));
  }

  private long own(Scope scope, String what, long status) throws IOException {
    library.check(what, status);
    long object = result.get(JAVA_LONG, 0);
    scope.onClose(() -> close(object));
    return object;
  }

  /** The file that the provider shm keeps for this endpoint, and deletes only when that closes. */
  @Nullable Path sharedFile() {
    String text = new String(name, ISO_8859_1);
    if (!text.startsWith(SHM_SCHEME)) {
      return null;
    }
    Path file = Path.of("/dev/shm", text.substring(SHM_SCHEME.length()).split("\0", -1)[0]);
    return Files.isRegularFile(file) ? file : null;
  }
}
