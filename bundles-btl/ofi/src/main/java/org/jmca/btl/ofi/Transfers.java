package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.jmca.btl.ofi.Constants.FI_COMPLETION;
import static org.jmca.btl.ofi.Constants.FI_CSWAP;
import static org.jmca.btl.ofi.Constants.FI_DELIVERY_COMPLETE;
import static org.jmca.btl.ofi.Constants.FI_RMA;
import static org.jmca.btl.ofi.Constants.SIZEOF_FI_MSG_RMA;
import static org.jmca.btl.ofi.Constants.SIZEOF_FI_RMA_IOV;
import static org.jmca.btl.ofi.Constants.SIZEOF_IOVEC;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An endpoint's reads, writes and atomics. Each takes a buffer for its context, and returns as
 * {@link Endpoint}'s calls do. The rank's lock guards it.
 */
final class Transfers {
  private final Endpoint endpoint;
  private final long[] ofRead = new long[8];
  private final MemorySegment read;
  private final long write;
  private final long local;
  private final long remote;
  private final MemorySegment word;

  Transfers(Endpoint endpoint, Arena arena) {
    this.endpoint = endpoint;
    this.read =
        endpoint.provider.offers(FI_RMA)
            ? Field.CALL_READ.function(Field.OF_ENDPOINT_RMA.get(endpoint.handle))
            : MemorySegment.NULL;
    this.write = arena.allocate(SIZEOF_FI_MSG_RMA, Long.BYTES).address();
    this.local = arena.allocate(SIZEOF_IOVEC, Long.BYTES).address();
    this.remote = arena.allocate(SIZEOF_FI_RMA_IOV, Long.BYTES).address();
    this.word = arena.allocate(JAVA_LONG);
  }

  long read(
      Buffer context, long to, long descriptor, long bytes, long peer, long address, long key) {
    ofRead[0] = endpoint.handle;
    ofRead[1] = to;
    ofRead[2] = bytes;
    ofRead[3] = descriptor;
    ofRead[4] = peer;
    ofRead[5] = address;
    ofRead[6] = key;
    ofRead[7] = context.context;
    return Calls.call(read, ofRead);
  }

  /** It completes once the bytes are in the peer's memory. */
  long write(
      Buffer context, long from, long descriptor, long bytes, long peer, long address, long key) {
    Field.IOV_IOV_BASE.set(local, from);
    Field.IOV_IOV_LEN.set(local, bytes);
    Field.REMOTE_ADDR.set(remote, address);
    Field.REMOTE_LEN.set(remote, bytes);
    Field.REMOTE_KEY.set(remote, key);
    word.set(JAVA_LONG, 0, descriptor);
    Field.WRITE_MSG_IOV.set(write, local);
    Field.WRITE_DESC.set(write, word.address());
    Field.WRITE_IOV_COUNT.set(write, 1);
    Field.WRITE_ADDR.set(write, peer);
    Field.WRITE_RMA_IOV.set(write, remote);
    Field.WRITE_RMA_IOV_COUNT.set(write, 1);
    Field.WRITE_CONTEXT.set(write, context.context);
    Field.WRITE_DATA.set(write, 0);
    MemorySegment call = Field.CALL_WRITEMSG.function(Field.OF_ENDPOINT_RMA.get(endpoint.handle));
    return Calls.call(call, endpoint.handle, write, FI_COMPLETION | FI_DELIVERY_COMPLETE, 0, 0, 0);
  }

  /** The most values of one such atomic operation, or 0 if the provider has none. */
  int mostValues(int datatype, int op) {
    Field query = op == FI_CSWAP ? Field.CALL_COMPWRITEVALID : Field.CALL_READWRITEVALID;
    return Calls.status(atomic(query), endpoint.handle, datatype, op, word.address()) == 0
        ? Math.clamp(word.get(JAVA_LONG, 0), 0, Integer.MAX_VALUE / Long.BYTES)
        : 0;
  }

  /**
   * The buffer has the operands, the former values and the expected ones, each {@code stride} after
   * the last.
   */
  long update(
      Buffer buffer,
      int stride,
      int count,
      int datatype,
      int op,
      long peer,
      long address,
      long key) {
    long operands = buffer.address;
    long desc = buffer.descriptor;
    return op == FI_CSWAP
        ? Calls.call(
            atomic(Field.CALL_COMPWRITE),
            endpoint.handle,
            operands,
            count,
            desc,
            operands + 2L * stride,
            desc,
            operands + stride,
            desc,
            peer,
            address,
            key,
            datatype,
            op,
            buffer.context)
        : Calls.call(
            atomic(Field.CALL_READWRITE),
            endpoint.handle,
            operands,
            count,
            desc,
            operands + stride,
            desc,
            peer,
            address,
            key,
            datatype,
            op,
            buffer.context);
  }

  private MemorySegment atomic(Field call) {
    return call.function(Field.OF_ENDPOINT_ATOMIC.get(endpoint.handle));
  }
}
