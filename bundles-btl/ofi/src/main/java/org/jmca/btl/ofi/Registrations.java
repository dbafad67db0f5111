package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.jmca.btl.ofi.Constants.FI_MR_ENDPOINT;
import static org.jmca.btl.ofi.Constants.FI_MR_LOCAL;
import static org.jmca.btl.ofi.Constants.FI_MR_VIRT_ADDR;
import static org.jmca.btl.ofi.Constants.FI_READ;
import static org.jmca.btl.ofi.Constants.FI_RECV;
import static org.jmca.btl.ofi.Constants.FI_SEND;
import static org.jmca.btl.ofi.Constants.FI_WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory that an endpoint may touch. Nothing is cached: a registration holds its memory, and
 * ends with the operation that needs it. The rank's lock guards it.
 */
final class Registrations {
  private static final long FOR_LOCAL_USE = FI_SEND | FI_RECV | FI_READ | FI_WRITE;

  /** It is reused after {@link #close}, so that a message makes no garbage. */
  final class Registration {
    private long region;
    private long address;

    @SuppressWarnings("UnusedVariable") // It keeps the memory from being collected.
    private @Nullable Object holder;

    private Registration() {}

    long descriptor() {
      return Field.MR_MEM_DESC.get(region);
    }

    long key() {
      return Field.MR_KEY.get(region);
    }

    /** What peers call its first byte. */
    long remoteAddress() {
      return usesVirtualAddresses ? address : 0;
    }

    void close() {
      if (region != 0) {
        closeRegion(region);
        region = 0;
        holder = null;
        unused.push(this);
      }
    }
  }

  private final Endpoint endpoint;
  private final MemorySegment register;
  private final MemorySegment result;
  private final boolean usesVirtualAddresses;
  private final boolean needsLocal;
  private final boolean needsBinding;
  private final long keyMask;
  private final List<Registration> all = new ArrayList<>();
  private final Deque<Registration> unused = new ArrayDeque<>();
  private final long[] arguments = new long[8];
  private MemorySegment closer = MemorySegment.NULL;

  // Counting from a secret start gives keys that differ, and that a stranger cannot guess.
  private long nextKey = Address.newSecret();

  Registrations(Endpoint endpoint, Arena arena) {
    Provider provider = endpoint.provider;
    this.endpoint = endpoint;
    this.register = Field.CALL_REG.function(Field.OF_DOMAIN_MR.get(endpoint.domain));
    this.result = arena.allocate(JAVA_LONG);
    this.usesVirtualAddresses = provider.demandsOfMemory(FI_MR_VIRT_ADDR);
    this.needsLocal = provider.demandsOfMemory(FI_MR_LOCAL);
    this.needsBinding = provider.demandsOfMemory(FI_MR_ENDPOINT);
    this.keyMask =
        (1L << Math.clamp((long) provider.keyBytes() * Byte.SIZE, Byte.SIZE, Long.SIZE - 2)) - 1;
  }

  /** For this rank's own operations. Null if the provider needs none. */
  @Nullable Registration forLocalUse(Object holder, long address, long bytes, boolean written)
      throws IOException {
    return needsLocal
        ? register(holder, address, bytes, written ? FOR_LOCAL_USE : FI_SEND | FI_WRITE)
        : null;
  }

  /** {@code holder} is whatever keeps the memory valid. */
  Registration register(Object holder, long address, long bytes, long access) throws IOException {
    arguments[0] = endpoint.domain;
    arguments[1] = address;
    arguments[2] = bytes;
    arguments[3] = access;
    arguments[5] = nextKey++ & keyMask;
    arguments[7] = result.address();
    endpoint.library.check("fi_mr_reg", Calls.call(register, arguments));
    if (unused.isEmpty()) {
      all.add(new Registration());
      unused.push(all.getLast());
    }
    Registration made = unused.pop();
    made.region = result.get(JAVA_LONG, 0);
    made.address = address;
    made.holder = holder;
    if (needsBinding) {
      bind(made);
    }
    return made;
  }

  void closeAll() {
    all.forEach(Registration::close);
  }

  static long descriptorOf(@Nullable Registration local) {
    return local == null ? 0 : local.descriptor();
  }

  /** As {@link Endpoint#close}, with no garbage. */
  private void closeRegion(long region) {
    long function = Field.OPS_CLOSE.get(Field.FID_OPS.get(region));
    closer = closer.address() == function ? closer : MemorySegment.ofAddress(function);
    long _ = Calls.call(closer, region, 0, 0, 0, 0, 0);
  }

  private void bind(Registration made) throws IOException {
    try {
      endpoint.library.check("fi_mr_bind", Endpoint.bind(made.region, endpoint.handle, 0));
      endpoint.library.check("fi_mr_enable", Endpoint.enable(made.region));
    } catch (IOException failure) {
      made.close();
      throw failure;
    }
  }
}
