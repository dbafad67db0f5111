package org.jmca.runtime.route;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jmca.base.Selected;
import org.jmca.runtime.progress.FutexDoorbell;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/** The route to one peer. Its state is guarded by the rank's lock. */
public final class PeerRoute implements Route {
  /** An endpoint, the module that made it, the address it goes to, and why that one was chosen. */
  public record Connection(
      BtlEndpoint endpoint, Selected<BtlModule> transport, String address, String reason) {}

  private final Peer peer;
  private final Router router;
  private FragmentHandler[] handlers;
  private final FutexDoorbell bell = new FutexDoorbell();

  // Never null, so that an open route costs its users no test.
  private BtlEndpoint endpoint = Closed.ENDPOINT;
  private Inlet inlet = Closed.ENDPOINT;
  // Whether the last fragment came that way. The peer may have moved to another transport.
  private boolean inletInUse;
  private @Nullable Connection connection;
  private boolean connecting;
  private boolean paused;
  private int suspensions;
  private volatile boolean retired;
  private long sent;
  private long received;

  PeerRoute(Peer peer, Router router, FragmentHandler[] handlers) {
    this.peer = peer;
    this.router = router;
    this.handlers = handlers;
  }

  @Override
  public Peer peer() {
    return peer;
  }

  @Override
  public boolean isOpen() {
    if (endpoint != Closed.ENDPOINT) {
      return true;
    }
    if (connection == null && !connecting && !isStopped()) {
      connecting = true;
      router.connectSoon(this);
    }
    return false;
  }

  @Override
  public long claim(int tag, int length) {
    return isOpen() ? endpoint.claim(tag, length) : FULL;
  }

  @Override
  public ModuleMemory buffer() {
    return endpoint.buffer();
  }

  @Override
  public void commit() {
    endpoint.commit();
    sent++;
  }

  @Override
  public boolean send(
      int tag, long first, long second, long third, Object base, long offset, int bytes) {
    if (isOpen() && endpoint.send(tag, first, second, third, base, offset, bytes)) {
      sent++;
      return true;
    }
    return false;
  }

  @Override
  public boolean lends() {
    return endpoint.lends();
  }

  @Override
  public boolean lend(int tag, MemorySegment fragment) {
    boolean taken = endpoint.lend(tag, fragment);
    sent += taken ? 1 : 0;
    return taken;
  }

  @Override
  public int longestNativeLoan() {
    return endpoint.longestNativeLoan();
  }

  @Override
  public boolean lendNative(int tag, MemorySegment memory, long offset, int bytes) {
    boolean taken = endpoint.lendNative(tag, memory, offset, bytes);
    sent += taken ? 1 : 0;
    return taken;
  }

  @Override
  public boolean findLanding(int tag, int length, Landing place) {
    return handlers[tag].findLanding(this, tag, length, place);
  }

  /** A pause does not end a loan. A route that has been drained has none. */
  @Override
  public boolean hasLoans() {
    return connection != null && connection.endpoint().hasLoans();
  }

  @Override
  public int eagerLimit() {
    return endpoint.eagerLimit();
  }

  @Override
  public int maxSendSize() {
    return endpoint.maxSendSize();
  }

  @Override
  public boolean deliver(int tag, ModuleMemory data, long offset, int length) {
    received++;
    inletInUse = data == inlet.memory();
    FragmentHandler handler = handlers[tag];
    handler.onFragment(this, tag, data, offset, length);
    return handler.expectsMore();
  }

  @Override
  public void offer(Inlet offered) {
    inlet = offered;
    inletInUse = false;
  }

  @Override
  public void withdraw(Inlet withdrawn) {
    if (inlet == withdrawn) {
      offer(Closed.ENDPOINT);
    }
  }

  @Override
  public long peek(int tag, int looks) {
    return inletInUse ? inlet.peek(tag, looks) : OTHER;
  }

  @Override
  public ModuleMemory memory() {
    return inlet.memory();
  }

  @Override
  public int length() {
    return inlet.length();
  }

  @Override
  public void skip() {
    received++;
    inlet.skip();
  }

  /** How many fragments have been committed, on any transport. */
  public long sent() {
    return sent;
  }

  /** How many fragments have been delivered, from any transport. */
  public long received() {
    return received;
  }

  /** Null until the first send, and while no transport reaches the peer. */
  public @Nullable Connection connection() {
    return connection;
  }

  /** Whether something may be waiting for it to connect, or to resume. */
  public boolean isHeldUp() {
    return !retired && (connecting || isStopped());
  }

  /** While paused it refuses every claim, and still delivers. */
  public void pause(boolean pause) {
    paused = pause;
    endpoint = isStopped() || connection == null ? Closed.ENDPOINT : connection.endpoint();
  }

  /** One end has finalized, so it takes no fragment ever again. Returns this route. */
  public PeerRoute retire() {
    retired = true;
    pause(paused);
    return this;
  }

  /** The peer has been declared dead, so whatever still comes from it is dropped. */
  void cutOff() {
    retire();
    handlers = new FragmentHandler[TAGS];
    Arrays.fill(handlers, (FragmentHandler) (_, _, _, _, _) -> {});
    offer(Closed.ENDPOINT);
  }

  /** Any thread may ask. */
  public boolean isRetired() {
    return retired;
  }

  /** Whether it has carried anything since it was made or reset, or may be about to. */
  boolean isInUse() {
    return connection != null || sent + received > 0 || (!retired && (connecting || isInDoubt()));
  }

  /** Makes it like a new one, as the peer does with its own. */
  void reset() {
    sent = 0;
    received = 0;
    connect(null);
  }

  /** Counts the changes of a peer's job for which it is stopped. */
  void suspend(int change) {
    suspensions += change;
    pause(paused);
  }

  /** Whether the peer's card may be out of date. */
  public boolean isInDoubt() {
    return suspensions > 0 || retired;
  }

  private boolean isStopped() {
    return paused || isInDoubt();
  }

  /** With null, the next send chooses anew. All that it has sent must have arrived. */
  void connect(@Nullable Connection newConnection) {
    if (connection != null && !connection.equals(newConnection)) {
      connection.endpoint().allHasArrived();
    }
    connection = newConnection;
    connecting = false;
    pause(paused);
  }

  FutexDoorbell bell() {
    return bell;
  }

  private enum Closed implements BtlEndpoint, Inlet {
    ENDPOINT;

    @Override
    public long peek(int tag, int looks) {
      return OTHER;
    }

    @Override
    public ModuleMemory memory() {
      return ModuleMemory.NONE;
    }

    @Override
    public int length() {
      return 0;
    }

    @Override
    public void skip() {
      throw new IllegalStateException("nothing was found");
    }

    @Override
    public long claim(int tag, int length) {
      return FULL;
    }

    @Override
    public ModuleMemory buffer() {
      return ModuleMemory.NONE;
    }

    @Override
    public void commit() {
      throw new IllegalStateException("nothing was claimed");
    }

    @Override
    public int eagerLimit() {
      return MIN_FRAGMENT;
    }

    @Override
    public int maxSendSize() {
      return MIN_FRAGMENT;
    }
  }
}
