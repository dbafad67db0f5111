package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_REMOTE_READ;
import static org.jmca.btl.ofi.Constants.FI_REMOTE_WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.support.thread.Deadline;
import org.jmca.support.wire.Decoder;
import org.jspecify.annotations.Nullable;

/** A module's remote access. The rank's lock guards it. */
final class Exposures implements RemoteAccess {
  private static final Duration LINGERING = Duration.ofSeconds(2);

  private final class Exposed extends RetryQueue.Retry implements Exposure {
    private final Registrations.Registration registration;
    private final AutoCloseable owner;
    private final byte[] handle;
    private @Nullable Deadline end;

    Exposed(Registrations.Registration registration, AutoCloseable owner) {
      this.registration = registration;
      this.owner = owner;
      this.handle =
          fabric
              .address
              .encode()
              .int64(registration.remoteAddress())
              .int64(registration.key())
              .toBytes();
    }

    @Override
    public byte[] handle() {
      return handle.clone();
    }

    @Override
    public void withdrawSoon() {
      end = Deadline.after(LINGERING);
      fabric.retries.add(this);
    }

    @Override
    boolean attempt() {
      boolean isDue = end != null && end.hasPassed();
      if (isDue) {
        withdraw();
      }
      return isDue;
    }

    @Override
    public void withdraw() {
      if (!fabric.stopped && exposed.remove(this)) {
        registration.close();
        release(owner);
      }
    }
  }

  private final Fabric fabric;
  private final Atomics atomics;
  private final Set<Exposed> exposed = new HashSet<>();

  Exposures(Fabric fabric, Atomics atomics) {
    this.fabric = fabric;
    this.atomics = atomics;
  }

  @Override
  public Exposure expose(MemorySegment memory, AutoCloseable owner) throws IOException {
    try {
      requireRunning();
      Exposed made =
          new Exposed(
              fabric.endpoint.registrations.register(
                  memory, memory.address(), memory.byteSize(), FI_REMOTE_READ | FI_REMOTE_WRITE),
              owner);
      exposed.add(made);
      return made;
    } catch (IOException refused) {
      release(owner);
      throw refused;
    }
  }

  @Override
  public RemoteMemory attach(Peer peer, byte[] handle) throws IOException {
    requireRunning();
    Decoder in = new Decoder(handle);
    Address address = Address.decode(in);
    if (!fabric.address.reaches(address, peer)) {
      throw new IOException(peer + " uses the provider " + address.provider());
    }
    return new RemoteRegion(
        fabric, atomics, fabric.destination(peer, address), in.int64(), in.int64());
  }

  /** Once the endpoint has closed. */
  void releaseAll() {
    exposed.forEach(left -> release(left.owner));
    exposed.clear();
  }

  private void requireRunning() throws IOException {
    if (fabric.stopped) {
      throw new IOException("btl/ofi has stopped");
    }
  }

  private void release(AutoCloseable owner) {
    try {
      owner.close();
    } catch (Exception failure) {
      fabric.log.warn("cannot free exposed memory: " + failure);
    }
  }
}
