package org.jmca.spi.osc;

import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jmca.spi.Communicator;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ElementKind;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** What an osc component is queried with: the MCA's services, and the window to serve. */
@ProviderType
public abstract class OscContext extends ForwardingContext {
  protected OscContext(Context base) {
    super(base);
  }

  public abstract RankView rank();

  /** The communicator that the window was made on. Only its members matter; it may be freed. */
  public abstract Communicator comm();

  /** The route to and from a member. */
  public abstract Route route(int member);

  /**
   * Outside the lock: remote access to all members, if a transport has that and is the choice for
   * one of them. That transport then stays for as long as this context's scope.
   */
  public @Nullable RemoteAccess remoteAccess() {
    return null;
  }

  public abstract Flavor flavor();

  /** The bytes in a member's part; 0 in a dynamic window. */
  public abstract long bytes(int member);

  /** What a member calls this window in the fragments that it receives. */
  public abstract int number(int member);

  /** Under the lock: the live region of this rank that holds all these bytes, if one does. */
  public abstract @Nullable Region find(long address, long bytes);

  /** Under the lock: what the program sees in a region of a dynamic window. */
  public abstract ElementKind kindOf(Region attached);
}
